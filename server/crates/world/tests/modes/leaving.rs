//! `Notice::Leaving` comes once for each person, however they lose their seat, and their requests are answered. The
//! others are told.

use pulsegate::world::Pending;
use pulsegate_wire::protocol::matches::{Excuse, FreeToLeave, PlayerLeft};

use super::*;

saved! { struct Waiter { first: Option<Pending> } }

message! { struct End {} struct Wait {} }
command!(Wait, FIGHT, "wait", Empty);
command!(End, FIGHT, "end", Empty);

fn plugin(app: &mut App) {
    app.on_notice(note_leaver).handle(end).add_rules(Phase::Conclude, time_out);
}

fn note_leaver(In((room, notice)): In<(Entity, Notice)>, seats: Query<&Seat>, mut logs: Query<&mut Log>) {
    if let Notice::Leaving(seat) = notice {
        logs.get_mut(room).unwrap().notes.push(seats.get(seat).unwrap().account().unwrap());
    }
}

fn end(In(request): In<Request<End>>, mut rooms: Query<&mut Room>) -> Result<Empty, Refusal> {
    rooms.get_mut(request.room).unwrap().close();
    Ok(Empty {})
}

fn time_out(rooms: Query<&mut Room>) {
    rooms.into_iter().filter(|room| room.tick() == 10).for_each(|mut room| room.close());
}

#[test]
fn it_comes_to_one_who_leaves_and_to_the_rest_when_a_rule_closes_the_room() {
    let lineup = scenario(plugin).player(0, None).player(1, None).player(1, None).fill_teams(2);
    for scenario in [scenario(plugin).players(3), lineup] {
        let mut game = scenario.start();
        assert_eq!(notes(game.leave(1).disconnect(2).run_ticks(1)), [2]);
        assert_eq!(notes(game.run_ticks(20)), [2, 1, 3]);
        game.check_every_tick();
    }
}

#[test]
fn it_comes_when_a_handler_closes_the_room_and_when_the_last_person_goes() {
    let mut game = scenario(plugin).players(2).start();
    game.request(0, &End {}).unwrap();
    assert_eq!(notes(game.leave(0).run_ticks(3)), [1, 2]);

    let mut game = scenario(plugin).players(1).start();
    assert_eq!(notes(game.leave(0).run_ticks(3)), [1]);
    assert!(game.is_closed());
}

fn keep_first(In((request, pending)): In<(Request<Wait>, Pending)>, mut commands: Commands) -> Result<(), Refusal> {
    commands.entity(request.seat).insert_if_new(Waiter { first: Some(pending) });
    Ok(())
}

fn answer_first(
    In((room, notice)): In<(Entity, Notice)>,
    mut waiters: Query<&mut Waiter>,
    mut rooms: Query<&mut Room>,
) {
    if let Notice::Leaving(seat) = notice
        && let Some(pending) = waiters.get_mut(seat).ok().and_then(|mut waiter| waiter.first.take())
    {
        rooms.get_mut(room).unwrap().answer(pending, Ok(Empty {}));
    }
}

#[test]
fn requests_that_were_put_off_are_answered_when_the_seat_goes() {
    fn waiting(app: &mut App) {
        app.save::<Waiter>("waiter").handle_later(keep_first).on_notice(answer_first);
        app.add_rules(Phase::Conclude, time_out);
    }
    for leaves in [true, false] {
        let lineup = scenario(waiting).player(0, None).player(1, None).fill_teams(2);
        for scenario in [scenario(waiting).players(2), lineup] {
            let mut game = scenario.start();
            let [kept, dropped] = [(); 2].map(|()| game.send(0, &Wait {}));
            assert!(game.run_ticks(2).answer::<Wait>(dropped).is_none());
            _ = if leaves { game.leave(0).run_ticks(1) } else { game.run_ticks(20) };
            assert!(game.answer::<Wait>(kept).unwrap().is_ok());
            assert_eq!(game.answer::<Wait>(dropped).unwrap().unwrap_err().code, "outcome_unknown");
            game.check_every_tick();
        }
    }
}

/// Each seat scores a point a tick, whoever holds it.
fn score_and_finish(rooms: Query<&mut Room>) {
    for mut room in rooms.into_iter().filter(|room| room.tick() == 10) {
        let line = |slot: &Slot| Some(Participant { stats: [("points".into(), 10)].into(), ..slot.participant()? });
        let players = room.spec().lineup.iter().filter_map(line).collect();
        room.finish(MatchResult { players, ..MatchResult::default() });
    }
}

#[test]
fn a_leaver_is_not_credited_with_what_the_bot_does() {
    fn keep(In((room, notice)): In<(Entity, Notice)>, mut rooms: Query<&mut Room>, seats: Query<&Seat>) {
        if let Notice::Leaving(seat) = notice {
            let mut room = rooms.get_mut(room).unwrap();
            let stats = [("points".into(), room.tick().into())].into();
            room.keep_stats(seats.get(seat).unwrap(), stats);
        }
    }
    let careless: fn(&mut App) = |app| _ = app.add_rules(Phase::Conclude, score_and_finish);
    let careful: fn(&mut App) = |app| _ = app.on_notice(keep).add_rules(Phase::Conclude, score_and_finish);
    for (plugin, kept) in [(careless, None), (careful, Some(2))] {
        let mut game = scenario(plugin).player(0, None).player(1, None).player(1, None).start();
        let seat = game.seat(1);
        game.leave(1).run_ticks(10);
        let points = game.result().unwrap().players.iter().map(|player| player.stats.get("points").copied());
        assert_eq!(points.collect::<Vec<_>>(), [Some(10), kept, Some(10)]);
        assert_eq!(game.get::<Seat>(seat).unwrap().name, "Bot");
        let seat = game.seat(2);
        assert_eq!(game.leave(2).run_ticks(1).get::<Seat>(seat).unwrap().name, "Player 2", "who saw it to its end");
        game.check_every_tick();
    }
}

#[test]
fn the_others_are_told_who_has_left_and_when_they_may_go_themselves() {
    let mut game = scenario(|_| {}).player(0, None).player(1, None).player(1, None).start();
    let seat = game.seat(1);
    game.leave(1).run_ticks(2);
    let left = |teammate| vec![PlayerLeft { seat, name: "Player 1".into(), teammate, bot: false }];
    assert_eq!(
        [0, 1, 2].map(|player| game.events::<PlayerLeft>(player)),
        [left(Some(false)), vec![], left(Some(true))]
    );
    assert_eq!(game.events::<FreeToLeave>(0), []);
    let forfeit = FreeToLeave { why: Excuse::Forfeit };
    assert_eq!(game.leave(2).run_ticks(2).events::<FreeToLeave>(0), std::slice::from_ref(&forfeit));
    assert_eq!(game.disconnect(0).connect(0).run_ticks(1).events::<FreeToLeave>(0), [forfeit.clone(), forfeit]);

    let mut game = scenario(|_| {}).players(2).start();
    assert_eq!(game.leave(1).run_ticks(1).events::<PlayerLeft>(0), left(None));
}
