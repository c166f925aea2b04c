use pulsegate::catalog::Files;
use pulsegate::physics::Physics;
use pulsegate::prelude::*;

use crate::data::RADIUS;
use crate::modes;
use crate::rules::{Bag, Body, FULL_HP, Kind, Loot, MEDKIT, Score};
use crate::shop::{BuyKit, Choice, SCRAP};
use crate::wire::{BagRow, BodyRow, Pad};

/// Along this line, the map is free from one side to the other.
const LANE: f32 = 15.0;
const RAIL: u8 = 3;
/// To the right.
const FIRE: Pad = Pad { stick: Vec2::ZERO, aim: 0.0, weapon: 0, fire: true, dash: false, heal: false };

fn duel() -> Scenario {
    Scenario::new(&modes(), "arena").player(0, None).player(1, None)
}

/// The two players stand on the lane without their shields.
fn start(scenario: Scenario, xs: [f32; 2]) -> Game {
    let mut game = scenario.start();
    for (player, x) in (0..).zip(xs) {
        let seat = game.seat(player);
        place(&mut game, seat, Vec2::new(x, LANE));
        change(&mut game, seat, |body: &mut Body| body.until_tick = 0);
    }
    game.run_ticks(15);
    game
}

fn place(game: &mut Game, unit: UnitId, at: Vec2) {
    change(game, 0, |physics: &mut Physics| physics.body_mut(unit).unwrap().set_translation(at, true));
}

fn change<T: Component<Mutability = bevy_ecs::component::Mutable>>(game: &mut Game, unit: UnitId, to: impl Fn(&mut T)) {
    game.edit(|world, room| to((&mut *world, room).edit::<T>(unit)));
}

fn of<T: Component + Clone>(game: &Game, player: u32) -> T {
    game.get::<T>(game.seat(player)).unwrap().clone()
}

fn first(game: &Game, kind: Kind) -> UnitId {
    (1..).find(|unit| game.get::<Body>(*unit).unwrap().kind == kind).unwrap()
}

fn hold(game: &mut Game, player: u32, pad: Pad, ticks: u32) {
    (0..ticks).for_each(|_| _ = game.send_input(player, pad).run_ticks(1));
}

fn walk(x: f32, y: f32) -> Pad {
    Pad { stick: Vec2::new(x, y), ..Pad::default() }
}

#[test]
fn its_physics_are_shown_by_unit() {
    let game = start(duel(), [-3.0, 3.0]);
    let shown = serde_json::to_value(game.get::<Physics>(0).unwrap()).unwrap();
    assert_eq!(shown["bodies"][game.seat(1).to_string()]["at"], json!([3.0, LANE]));
}

#[test]
fn it_replays_and_restores_at_every_tick() {
    check_mode(&modes(), "arena", 12);
}

#[test]
fn bots_fight_until_one_has_won() {
    let mut game = Scenario::new(&modes(), "arena").fill(8, 1).option("frags", 2).bots_play().start();
    game.run_until(120 * 30, Game::is_closed);
    let result = game.result().unwrap();
    assert!(!result.timed_out && result.scores.iter().any(|frags| *frags >= 2));
    game.check();
}

#[test]
fn a_crate_can_be_pushed_and_a_wall_stops_a_dash() {
    let mut game = start(duel(), [0.0, -20.0]);
    let chest = first(&game, Kind::Crate);
    place(&mut game, chest, Vec2::new(2.0, LANE));
    hold(&mut game, 0, walk(1.0, 0.0), 20);
    assert!(game.get::<Body>(chest).unwrap().at.x > 3.0);
    hold(&mut game, 1, Pad { dash: true, ..walk(0.0, 1.0) }, 20);
    assert!((of::<Body>(&game, 1).at.y - (18.0 - RADIUS)).abs() < 0.02);
    game.check_every_tick();
}

#[test]
fn inputs_that_come_in_bunches_lead_to_the_same_place() {
    let (mut even, mut bunched) = (start(duel(), [0.0, -20.0]), start(duel(), [0.0, -20.0]));
    hold(&mut even, 0, walk(1.0, 0.0), 12);
    for _ in 0..6 {
        bunched.run_ticks(1).send_input(0, walk(1.0, 0.0)).send_input(0, walk(1.0, 0.0)).run_ticks(1);
    }
    assert!(of::<Body>(&even, 0).at.x > 2.0);
    assert!(of::<Body>(&even, 0).at.distance(of::<Body>(&bunched, 0).at) < 0.001);
}

#[test]
fn a_shot_hits_where_the_shooter_saw_its_target() {
    let is_hit = |lag| {
        let mut game = start(duel(), [0.0, 8.0]);
        hold(&mut game, 1, walk(0.0, 1.0), 8);
        game.send_lagged_input(0, FIRE, lag).run_ticks(1).check();
        of::<Body>(&game, 1).hp < FULL_HP
    };
    assert_eq!([is_hit(0), is_hit(9)], [false, true]);
}

#[test]
fn a_wall_stops_a_shot() {
    let mut game = start(duel(), [0.0, 8.0]);
    for (seat, x) in [(game.seat(0), 13.0), (game.seat(1), 17.0)] {
        place(&mut game, seat, Vec2::new(x, 2.0));
    }
    hold(&mut game, 0, FIRE, 30);
    assert_eq!(of::<Body>(&game, 1).hp, FULL_HP);
}

#[test]
fn the_fallen_drop_their_bag_and_return_with_a_shield() {
    let mut game = start(duel(), [0.0, 3.0]);
    let (winner, loser) = (game.seat(0), game.seat(1));
    change(&mut game, winner, |bag: &mut Bag| bag.items[usize::from(RAIL)] = 2);
    change(&mut game, loser, |bag: &mut Bag| bag.items[MEDKIT] = 3);
    hold(&mut game, 0, Pad { weapon: RAIL, ..FIRE }, 40);
    assert_eq!((of::<Score>(&game, 0).frags, of::<Score>(&game, 1).killer), (1, winner));

    hold(&mut game, 0, walk(1.0, 0.0), 30);
    assert_eq!([of::<Bag>(&game, 0).items, of::<Bag>(&game, 1).items], [[3, 0, 0, 0], [0; 4]]);
    change(&mut game, winner, |body: &mut Body| body.hp = 10);
    hold(&mut game, 0, Pad { heal: true, ..Pad::default() }, 1);
    assert_eq!((of::<Body>(&game, 0).hp, of::<Bag>(&game, 0).items[MEDKIT]), (60, 2));

    game.run_until(90, |game| of::<Body>(game, 1).hp == FULL_HP);
    place(&mut game, loser, Vec2::new(14.0, LANE));
    hold(&mut game, 0, FIRE, 20);
    assert!(game.get::<Physics>(0).unwrap().body(loser).unwrap().linvel().x > 0.0, "the shots only push");
    assert_eq!(of::<Body>(&game, 1).hp, FULL_HP);
    game.check();
}

#[test]
fn a_barrel_breaks_a_crate_and_wins_the_match_for_who_shot_it() {
    let mut game = start(duel().option("frags", 1), [-6.0, 3.0]);
    let (barrel, chest, loser) = (first(&game, Kind::Barrel), first(&game, Kind::Crate), game.seat(1));
    place(&mut game, barrel, Vec2::new(1.0, LANE));
    place(&mut game, chest, Vec2::new(1.0, LANE + 2.0));
    change(&mut game, barrel, |body: &mut Body| body.hp = 1);
    change(&mut game, loser, |body: &mut Body| body.hp = 50);
    game.run_ticks(1).send_input(0, FIRE).run_ticks(1);
    let (world, room) = game.world();
    assert_eq!(world.get::<Units>(room).unwrap().iter().filter_map(|unit| world.get::<Loot>(unit)).count(), 1);
    let result = game.result().unwrap();
    assert_eq!((result.winner, result.players[0].stats["frags"], result.players[1].stats["deaths"]), (Some(0), 1, 1));
    game.check();
}

#[test]
fn a_player_sees_only_what_is_near_and_no_bag_but_their_own() {
    for (x, is_seen) in [(-15.0, true), (24.0, false)] {
        let game = start(duel(), [-24.0, x]);
        let frame = game.frame(0);
        assert_eq!(frame.row::<BodyRow>(game.seat(1)).is_some(), is_seen);
        assert_eq!(frame.rows::<BagRow>().map(|(seat, _)| seat).collect::<Vec<_>>(), [game.seat(0)]);
    }
}

#[test]
fn a_latecomer_gets_a_new_seat_or_starts_afresh_in_a_bots() {
    let mut game = start(duel(), [0.0, 8.0]);
    game.backfill(2, 2).run_ticks(2);
    assert_eq!(of::<Body>(&game, 2).hp, FULL_HP);

    let seat = game.seat(1);
    change(&mut game, seat, |score: &mut Score| score.frags = 7);
    game.leave(1).run_ticks(2).backfill(3, 1).run_ticks(2);
    assert_eq!((game.seat(3), of::<Score>(&game, 3).frags, of::<Body>(&game, 3).hp), (seat, 0, FULL_HP));
    game.check();
}

#[test]
fn a_running_match_keeps_its_map_and_a_spawn_in_a_wall_is_a_fault() {
    let edit = |files: &mut Files, spawn| {
        let map = files.get("arena/map.toml").unwrap().replace("spawns = [", &format!("spawns = [{spawn},"));
        files.insert("arena/map.toml", map);
    };
    assert!(duel().start().offer_data(|files| edit(files, "[1, 1]")).unwrap_err().contains("old map"));
    let mut files = modes().catalog(30).built_in().clone();
    edit(&mut files, "[15, 0]");
    assert!(modes().load(&files, 30).err().unwrap().to_string().contains("in a wall"));
}

#[test]
fn a_kit_is_bought_once_and_its_owner_returns_with_it() {
    let mut meta = MetaScenario::new(&modes());
    let (buy, choice) = (BuyKit { kit: "Sniper".into() }, Choice { kit: Some("Sniper".into()) });
    assert_eq!(meta.request(1, &buy).unwrap_err().code, "not_enough");
    assert_eq!(meta.choose(1, "arena", &choice).unwrap_err().code, "not_owned");
    meta.give(1, SCRAP, 600).request(1, &buy).unwrap();
    assert_eq!((meta.request(1, &buy).unwrap_err().code, meta.balance(1, SCRAP)), ("already_owned".into(), 350));
    meta.choose(1, "arena", &choice).unwrap();

    let mut game = duel().start_with(meta);
    assert_eq!([of::<Bag>(&game, 0).items, of::<Bag>(&game, 1).items], [[0; 4], [0, 0, 0, 2]]);
    let (seat, hit_by) = (game.seat(1), game.seat(0));
    change(&mut game, seat, |body: &mut Body| (body.hp, body.hit_by) = (0, hit_by));
    game.run_ticks(1);
    assert_eq!(of::<Bag>(&game, 1).items, [0; 4]);
    game.run_until(90, |game| of::<Body>(game, 1).hp == FULL_HP);
    assert_eq!(of::<Bag>(&game, 1).items, [0, 0, 0, 2]);
    game.check();
}

#[test]
fn a_match_pays_for_place_and_frags_but_not_for_idling() {
    let player = |account, team, idle| Participant {
        account,
        team,
        idle,
        stats: [("frags".into(), 5)].into(),
        ..Default::default()
    };
    let players = vec![player(1, 0, false), player(2, 1, false), player(3, 2, true)];
    let mut meta = MetaScenario::new(&modes());
    meta.finish(&MatchResult { mode: "arena".into(), players, ..MatchResult::by_places(&[1, 2, 3]) });
    // The second has beaten nobody who played.
    assert_eq!([0, 1, 2].map(|player| meta.balance(player, SCRAP)), [70, 30, 0]);
}

/// `PULSEGATE_REMAKE=1 cargo test` writes them again.
#[test]
fn the_page_has_the_types_of_the_wire() {
    pulsegate::schema::check_page(&modes(), "arena", std::path::Path::new(file!()).with_file_name("page"));
}
