use pulsegate_wire::brain::Order;
use pulsegate_wire::protocol::Header;
use pulsegate_wire::protocol::matches::{Leave, Placed, Play};
use pulsegate_wire::snapshot::Frame;

use super::*;
use crate::script::*;

/// Its controls are the tick of its last thought.
struct Driver;

impl Brain for Driver {
    fn think(&mut self, frame: &Frame) -> u32 {
        frame.tick
    }
}

struct Commander;

impl Brain for Commander {
    fn think(&mut self, _: &Frame) -> u32 {
        0
    }

    fn orders(&mut self) -> Vec<Order> {
        vec![Order::new(&Leave {}); 9]
    }
}

const DRIVER: BrainKind = BrainKind { name: "driver", make: |_| Ok(Box::new(Driver)) };
const COMMANDER: BrainKind = BrainKind { name: "commander", make: |_| Ok(Box::new(Commander)) };

fn bot(kind: BrainKind) -> Bot {
    Bot::new(Wish { mode: "tanks".into(), map: None }, kind, 1)
}

/// The tick in which the bot next asks for a seat, and its request. Pings are answered.
fn next_play(bot: &mut Bot, session: &mut Session) -> (u32, Header<'static>) {
    let play = (1..1000).find_map(|tick| {
        bot.tick(session, |_| {}).unwrap();
        let (plays, pings): (Vec<_>, _) = sent(session).into_iter().partition(Header::is_command::<Play>);
        pings.iter().filter(|ping| ping.id != 0).for_each(|ping| answer(session, ping, Ok(())));
        Some((tick, plays.into_iter().next()?))
    });
    play.expect("the bot asks for a seat")
}

#[test]
fn a_bot_thinks_every_third_tick_and_repeats_its_controls() {
    let (mut bot, mut session) = (bot(DRIVER), online());
    session.receive_envelope(entered(5, 0, ()));
    let controls = (1..=7).map(|tick| {
        session.receive_snapshot(&snapshot(tick, &tank(tick - 1)));
        bot.tick(&mut session, |_| {}).unwrap();
        input_frame(&mut session).unwrap().inputs()[0].controls
    });
    assert_eq!(controls.collect::<Vec<_>>(), [1, 1, 1, 4, 4, 4, 7]);
}

#[test]
fn orders_go_to_the_room_and_never_queue() {
    let (mut bot, mut session) = (bot(COMMANDER), online());
    session.receive_envelope(entered(5, 0, ()));
    session.receive_snapshot(&snapshot(1, &tank(0)));
    bot.tick(&mut session, |_| {}).unwrap();
    assert_eq!(sent(&mut session).iter().map(|order| order.area).collect::<Vec<_>>(), [5; ORDERS_PER_THOUGHT_MAX]);
    assert_eq!(input_frame(&mut session).unwrap().inputs(), []);
    (0..90).for_each(|_| bot.tick(&mut session, |_| {}).unwrap());
    assert_eq!(session.unanswered_requests(), REQUESTS_IN_FLIGHT_MAX);
}

#[test]
fn a_bot_waits_for_a_promised_seat_and_otherwise_asks_again() {
    let (mut bot, mut session) = (bot(DRIVER), online());
    let mut request = next_play(&mut bot, &mut session).1;
    for (event, ticks) in [
        (left(5, Parting::Finished, true), 301),
        (left(5, Parting::Finished, false), 1),
        (left(6, Parting::Voided, false), 1),
        (welcome(true, true), 301),
        (welcome(true, false), 1),
    ] {
        answer(&mut session, &request, Ok(Placed { area: 5 }));
        session.receive_envelope(event);
        let waited;
        (waited, request) = next_play(&mut bot, &mut session);
        assert_eq!(waited, ticks);
    }
    assert_eq!((bot.matches_finished(), bot.matches_voided()), (1, 1));
}

#[test]
fn a_bot_gives_up_only_on_a_refusal_that_cannot_pass() {
    let (mut bot, mut session) = (bot(DRIVER), online());
    let refuse = |session: &mut _, request, code| answer(session, &request, Err::<(), _>(Refusal::new(code, "No.")));
    let (_, request) = next_play(&mut bot, &mut session);
    refuse(&mut session, request, Refusal::DRAINING);
    let (waited, request) = next_play(&mut bot, &mut session);
    assert_eq!((waited, &*bot.last_refusal().unwrap().code), (31, Refusal::DRAINING));
    refuse(&mut session, request, Refusal::NOT_FOUND);
    assert!(matches!(bot.tick(&mut session, |_| {}), Err(BotError::NoSeat(_))));
}
