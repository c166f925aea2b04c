//! What the scenario kit says of the mistakes that a new mode can make.

use std::sync::atomic::{AtomicU32, Ordering};

use pulsegate::prelude::*;

/// Four runners on a track, to which each test adds its mistake.
struct Race;

#[derive(Component)]
#[require(Board)]
struct Track;

saved! {
    struct Board { leader: UnitId, total: u32 }
    struct Runner { metres: u32 }
    struct Stamina { #[serde(skip)] spent: u32 }
}

#[derive(Component)]
struct Boost {
    until_tick: u32,
}

row! { struct BoostRow = "boost" { until_tick: u32 = Tick(6), } }

impl Mode for Race {
    const NAME: &str = "race";
    const RULES: u32 = 1;
    type Data = ();
    type Setup = Track;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn setup(_: &Arc<()>, _: &Spec) -> Option<Track> {
        Some(Track)
    }

    fn briefing(_: &Track) -> serde_json::Value {
        json!(null)
    }

    fn plugin(app: &mut App) {
        app.save::<Board>("race.board").save::<Runner>("race.runner").save::<Stamina>("race.stamina");
        app.on_notice(line_up).add_rules(Phase::Act, run);
    }
}

fn line_up(In((_, notice)): In<(Entity, Notice)>, mut commands: Commands) {
    if let Notice::Seated(seat) = notice {
        commands.entity(seat).insert((Runner::default(), Stamina::default()));
    }
}

fn run(runners: Query<&mut Runner>) {
    runners.into_iter().for_each(|mut runner| runner.metres += 1);
}

fn race(mistake: fn(&mut App), ticks: u32) -> Game {
    let modes = Modes::default().with::<Race>().extend::<Race>("mistake", mistake);
    let mut game = Scenario::new(&modes, "race").fill_teams(2).start();
    game.run_ticks(ticks - 1);
    game
}

#[track_caller]
fn assert_says(mut game: Game, parts: &[&str]) {
    let message = game.try_check().unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

/// Gives unit 2 a boost at tick 500, which lasts for one more tick.
fn hand_out_boost(rooms: Query<(&Room, &Units)>, mut commands: Commands) {
    for (room, units) in rooms {
        match room.tick() {
            500 => _ = commands.entity(units.get(2).unwrap()).insert(Boost { until_tick: 501 }),
            502 => _ = commands.entity(units.get(2).unwrap()).remove::<Boost>(),
            _ => {}
        }
    }
}

fn use_boost(runners: Query<(&mut Runner, &Boost)>) {
    runners.into_iter().for_each(|(mut runner, _)| runner.metres += 5);
}

fn boosts(app: &mut App) {
    app.add_rules(Phase::Act, (hand_out_boost, use_boost).chain());
}

#[test]
fn a_mode_without_mistakes_passes() {
    race(|_| {}, 400).check_every_tick();
}

#[test]
fn a_component_that_is_not_saved_is_named() {
    assert_says(
        race(boosts, 1000),
        &[
            "not saved: `server::mistakes::Boost` on unit 2.",
            "At tick 501, after the system `server::mistakes::use_boost`, ",
            "unit 2's `race.runner` has `metres` 506 instead of 511",
            "app.save::<T>",
        ],
    );
}

#[test]
#[should_panic(expected = "`server::mistakes::Boost` on unit 2")]
fn restoring_at_every_tick_finds_what_lasts_a_moment() {
    let mut game = race(boosts, 1400);
    game.try_check().expect("restores seven ticks apart pass it by");
    game.check_every_tick();
}

#[test]
fn a_component_that_is_not_saved_is_named_when_it_is_only_shown() {
    let mistake = |app: &mut App| {
        app.add_rules(Phase::Act, hand_out_boost).replicate(|boost: &Boost| BoostRow { until_tick: boost.until_tick });
    };
    assert_says(race(mistake, 1000), &["mistakes::Boost` on unit 2", "At tick 501", "no row `boost` for unit 2"]);
}

#[test]
fn a_component_that_is_not_saved_is_named_when_a_rule_panics_without_it() {
    fn expect_boost(rooms: Query<(&Room, &Units)>, boosts: Query<&Boost>) {
        for (_, units) in rooms.iter().filter(|(room, _)| room.tick() == 501) {
            assert!(boosts.contains(units.get(2).unwrap()), "where is the boost?");
        }
    }
    let game = race(|app| _ = app.add_rules(Phase::Act, (hand_out_boost, expect_boost).chain()), 1000);
    assert_says(game, &["mistakes::Boost` on unit 2", "At tick 501, a rule panics", "where is the boost?"]);
}

#[test]
fn a_component_that_is_not_saved_is_named_when_a_restored_room_gets_a_new_one() {
    #[derive(Default, Component)]
    struct Laps(u32);
    fn count_laps(rooms: Query<(&mut Board, &mut Laps)>) {
        for (mut board, mut laps) in rooms {
            laps.0 += 1;
            board.total = laps.0;
        }
    }
    let mistake = |app: &mut App| {
        app.register_required_components::<Track, Laps>().add_rules(Phase::Resolve, count_laps);
    };
    assert_says(race(mistake, 30), &["::Laps` on unit 0.", "At tick 2", "::count_laps`", "`total` 1 instead of 2"]);
}

#[test]
fn a_rule_that_depends_on_query_order_is_named() {
    fn pick_leader(rooms: Query<(Entity, &Room, &mut Board)>, runners: Query<(&Unit, &Runner)>) {
        for (entity, _, mut board) in rooms.into_iter().filter(|(_, room, _)| room.tick() == 333) {
            let own = runners.iter().filter(|(unit, _)| unit.room == entity);
            board.leader = own.max_by_key(|(_, runner)| runner.metres).unwrap().0.id;
        }
    }
    assert_says(
        race(|app| _ = app.add_rules(Phase::Resolve, pick_leader), 1000),
        &["depends on query order", "At tick 333", "::pick_leader`, unit 0's `race.board` has `leader` 1 instead of 4"],
    );
}

#[test]
fn a_rule_that_reads_other_rooms_is_named() {
    fn count_runners(boards: Query<&mut Board>, runners: Query<&Runner>) {
        boards.into_iter().for_each(|mut board| board.total = runners.count() as u32);
    }
    assert_says(
        race(|app| _ = app.add_rules(Phase::Resolve, count_runners), 30),
        &["depends on another room", "At tick 1", "::count_runners`", "`total` 8 instead of 4"],
    );
}

#[test]
fn a_rule_that_reads_a_static_is_named() {
    static CLOCK: AtomicU32 = AtomicU32::new(0);
    fn read_clock(boards: Query<&mut Board>) {
        boards.into_iter().for_each(|mut board| board.total = CLOCK.fetch_add(1, Ordering::Relaxed));
    }
    let game = race(|app| _ = app.add_rules(Phase::Resolve, read_clock), 30);
    assert_says(game, &["outside the world", "::read_clock`", "`race.board` has `total`"]);
}

#[test]
fn state_in_a_system_or_a_skipped_field_is_found() {
    fn count_ticks(boards: Query<&mut Board>, mut ticks: Local<u32>) {
        *ticks += 1;
        boards.into_iter().for_each(|mut board| board.total = *ticks);
    }
    let game = race(|app| _ = app.add_rules(Phase::Resolve, count_ticks), 30);
    assert_says(game, &["not saved", "At tick 2", "::count_ticks`", "a `Local`"]);

    fn tire(runners: Query<(&mut Runner, &mut Stamina)>) {
        for (mut runner, mut stamina) in runners {
            stamina.spent += 1;
            runner.metres += stamina.spent;
        }
    }
    assert_says(race(|app| _ = app.add_rules(Phase::Resolve, tire), 30), &["not saved", "::tire`", "skipped field"]);
}
