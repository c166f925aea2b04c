use pulsegate::offline::catching;
use pulsegate::prelude::*;

use super::{Body, Gallery, Hall, Pad, Seen, modes};

/// Player 0 takes one step to the right in each of these ticks.
fn walk(game: &mut Game, ticks: u32) {
    for _ in 0..ticks {
        game.send_input(0, Pad { stick: Vec2::X, ..Pad::default() }).run_ticks(1);
    }
}

/// What player 0 sees by firing in the next tick.
fn shoot(game: &mut Game, lag: u8) -> Seen {
    game.send_lagged_input(0, Pad { fire: true, ..Pad::default() }, lag).run_ticks(1);
    game.get::<Seen>(game.seat(0)).unwrap().clone()
}

fn saved_bytes(game: &mut Game) -> usize {
    let replay = game.replay();
    let mut rerun = pulsegate::offline::Rerun::new(&modes());
    let span = replay.spans.last().unwrap();
    let data = pulsegate::offline::Library::new(&modes(), replay.data.clone()).data(&span.checkpoint).unwrap();
    rerun.finish(span, &data).unwrap().0.len()
}

#[test]
fn a_shot_sees_its_tick_and_no_further_back_than_the_window() {
    for (tick_rate, window) in [(30, 6.0), (60, 12.0), (12, 2.0)] {
        let seen_x = |lag| {
            let mut game = Scenario::new(&modes(), "gallery").tick_rate(tick_rate).players(1).start();
            walk(&mut game, 20);
            shoot(&mut game, lag).own.unwrap().x
        };
        assert_eq!([0, 1, 2, window as u8, 255].map(seen_x), [20.0, 20.0, 19.0, 21.0 - window, 21.0 - window]);
    }
}

#[test]
fn a_window_shorter_than_a_tick_still_has_the_last_tick() {
    let mut game = Scenario::new(&modes(), "gallery").tick_rate(4).players(1).start();
    walk(&mut game, 5);
    assert_eq!(shoot(&mut game, 2).own.unwrap().x, 5.0);
}

#[test]
fn a_unit_is_seen_only_between_its_birth_and_its_death_also_after_a_restore() {
    let mut game = Scenario::new(&modes(), "gallery").players(1).start();
    walk(&mut game, 10);
    game.join(1).run_ticks(1);
    let (born, visitor, own) = (game.tick(), game.seat(1), game.seat(0));
    game.run_ticks(1).leave(1).run_ticks(1);
    let mut units_at = |tick: u32| {
        let lag = game.tick() + 1 - tick;
        shoot(&mut game, lag as u8).bodies.iter().map(|(id, _)| *id).collect::<Vec<_>>()
    };
    let seen = [born - 1, born, born + 1, born + 2].map(&mut units_at);
    assert_eq!(seen, [vec![own], vec![own, visitor], vec![own, visitor], vec![own]]);
    game.run_ticks(1);
    assert_eq!(shoot(&mut game, 255).bodies.len(), 1, "the visitor has left the window");
    game.check_every_tick();
}

#[test]
fn what_stands_still_or_has_gone_takes_no_room() {
    let mut game = Scenario::new(&modes(), "gallery").players(1).start();
    walk(&mut game, 200);
    let moving = saved_bytes(&mut game);
    walk(&mut game, 30);
    assert!(saved_bytes(&mut game) <= moving + 8, "it does not grow");
    game.run_ticks(7);
    assert!(saved_bytes(&mut game) + 5 * 50 < moving, "five of six bodies are forgotten");
}

saved! {
    struct Cloak { at: Vec2, is_on: bool }
    struct Sightings { xs: Vec<Option<f32>> }
}

/// The room's own cloak moves each tick, and is on in ticks 4 and 5. Each tick looks two back.
fn cloaks(app: &mut App) {
    app.save::<Cloak>("cloak").save::<Sightings>("sightings");
    app.register_required_components::<Hall, Cloak>().register_required_components::<Hall, Sightings>();
    app.history_of(TicksFrom(|_: &Hall| 2), |cloak: &Cloak| (!cloak.is_on).then_some(cloak.at.x));
    app.add_rules(Phase::Resolve, |rooms: Query<(&Room, &Unit, &mut Cloak, &mut Sightings)>, past: History<f32>| {
        for (room, unit, mut cloak, mut sightings) in rooms {
            *cloak = Cloak { at: cloak.at + Vec2::X, is_on: [4, 5].contains(&room.tick()) };
            sightings.xs.push(past.at(0, unit).copied().filter(|_| room.tick() > 2));
        }
    });
}

#[test]
fn a_history_of_a_part_has_gaps_where_that_is_none() {
    let mut game = Scenario::new(&modes().extend::<Gallery>("cloaks", cloaks), "gallery").players(1).start();
    game.run_ticks(8);
    let expected = [None, None, Some(1.0), Some(2.0), Some(3.0), None, None, Some(6.0), Some(7.0)];
    assert_eq!(game.get::<Sightings>(0).unwrap().xs, expected);
    game.check_every_tick();
}

#[test]
fn mistakes_say_what_to_call() {
    let says = |plugin: fn(&mut App), part| {
        let modes = modes().extend::<Gallery>("mistake", plugin);
        let message = catching(|| _ = Scenario::new(&modes, "gallery").players(1).start()).unwrap_err();
        assert!(message.contains(part), "{message}");
    };
    says(|app| _ = app.history::<Cloak>(Seconds(0.5)), "call `app.save::<");
    says(|app| _ = app.history::<Body>(Seconds(0.5)), "two histories hold");
    says(|app| _ = app.history::<Seen>(Seconds(500.0)), "0 to 4 seconds");
    says(|app| _ = app.add_rules(Phase::Resolve, |_: History<Seen>| {}), "CallAppHistoryFirst");
}
