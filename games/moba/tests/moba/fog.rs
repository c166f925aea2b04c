//! Nothing in a client's bytes tells of what its team cannot see.

use std::collections::BTreeSet;

use pulsegate::offline::{Game, Scenario};
use pulsegate::world::{Slot, Units};
use pulsegate_moba::Body;
use pulsegate_shared::protocol::UnitId;
use pulsegate_shared::snapshot::{Frame, Receiver};

use crate::yard::*;

#[test]
fn snapshots_are_the_same_byte_for_byte_whatever_the_enemy_does_in_the_fog() {
    let start = || {
        let yard =
            Yard::new().rule("first_wave_seconds", 2).rule("monster_respawn_seconds", 1).rule("recall_seconds", 1);
        yard.set(HEROES[1], "sight_range", 1500)
            .set(HEROES[1], "attack", 400)
            .start(&[(0, open(3000)), (1, CAMP - Point(300, 0))])
    };
    let (mut calm, mut busy) = (start(), start());
    let monsters = busy.seen(1, NEUTRAL, Kind::MONSTER);
    let mut has_watched = false;
    for tick in 0..400 {
        match tick {
            0 => busy.send(1, &cast_on(monsters[0].0)),
            15 => busy.send(1, &AttackMove { to: CAMP }),
            90 => busy.send(1, &Move { to: open(4100) }),
            200 => busy.send(1, &Recall {}),
            240 => busy.send(1, &Buy { item: 1 }),
            _ => 0,
        };
        let baseline = Some(calm.tick()).filter(|_| tick % 10 != 0);
        assert_eq!(calm.run_ticks(1).snapshot(0, baseline), busy.run_ticks(1).snapshot(0, baseline), "in tick {tick}");
        has_watched |= !busy.seen(1, 0, Kind::HERO).is_empty();
    }
    let hero = busy.mine::<HeroRow>(1);
    assert!(has_watched && hero.last_hits >= 2 && hero.items[0] == 1 && !calm.seen(0, 1, Kind::MELEE).is_empty());
    busy.check();
}

#[test]
fn a_unit_that_comes_back_into_sight_appears_once_with_current_values() {
    let mut game = Yard::new().duel(1000);
    let mut client = Client::new(&game);
    let rows = |frame: Frame| {
        frame.rows::<BodyRow>().filter(|(id, _)| *id == 2).map(|(_, row)| (row.x, row.hp)).collect::<Vec<_>>()
    };
    assert_eq!(rows(client.receive(&mut game)), [(4000, 500)]);
    assert_eq!(rows(client.receive(game.order(1, &Move { to: open(4001) }))), []);
    game.wound(2, 77);
    assert_eq!(rows(client.receive(game.order(1, &Move { to: open(3999) }))), [(3999, 77)]);
    game.check();
}

#[test]
fn a_chase_ends_where_the_target_was_last_seen() {
    let mut game = Yard::new().set(HEROES[1], "move_speed", 900).duel(990);
    game.order(0, &Attack { target: 2 }).order(1, &Move { to: Point(5500, 2050) }).run_ticks(100);
    assert_eq!((game.at(0), game.mine::<TaskRow>(0).target), (open(3990), 0));
    game.check();
}

#[test]
fn a_shot_that_follows_its_target_into_the_fog_is_hidden_from_its_caster() {
    let shot = "{ kind = 'projectile', speed = 600, radius = 20, effects = [{ kind = 'damage', amount = 9 }] }";
    let mut game = Yard::new()
        .skill(&format!("cast = 'target'\nrange = 1000\ncooldown_seconds = 1\neffects = [{shot}]"))
        .duel(990);
    let flying =
        |game: &Game, player| game.frame(player).rows::<SpellRow>().any(|(_, spell)| spell.shape == Shape::PROJECTILE);
    assert!(flying(game.order(0, &cast_on(2)), 0));
    game.order(1, &Move { to: open(4100) }).run_ticks(15);
    assert_eq!((flying(&game, 0), flying(&game, 1)), (false, true));
    game.check();
}

#[test]
fn through_a_battle_a_client_holds_exactly_what_its_team_sees() {
    let scenario =
        Scenario::new(&pulsegate_tests::built_in(), MODE).map("mainframe").tick_rate(10).bots_play().player(0, None);
    let mut game = (1..10).fold(scenario, |scenario, seat| scenario.slot(Slot::bot(seat % 2))).start();
    let (mut client, mut shown_to_all) = (Client::new(&game), BTreeSet::new());
    let is_ally = |game: &Game, id| game.get::<Body>(id).is_some_and(|body| body.team == 0);
    while game.tick() < 450 {
        let lived: Vec<UnitId> = bodies(&game).filter(|(_, body)| body.hp > 0).map(|(id, _)| id).collect();
        let frame = client.receive(game.run_ticks(1));
        // Those who died in this tick had their look first.
        let eyes: Vec<_> =
            bodies(&game).filter(|(id, body)| body.team == 0 && (body.hp > 0 || lived.contains(id))).collect();
        let is_seen = |body: &Body| {
            body.team == 0
                || Kind::is_structure(body.kind)
                || eyes.iter().any(|(_, eye)| eye.at.is_within(eye.sight, body.at))
        };
        let mut held: Vec<UnitId> = frame.rows::<BodyRow>().map(|(id, _)| id).collect();
        held.sort();
        assert_eq!(held, bodies(&game).filter(|(_, body)| is_seen(body)).map(|(id, _)| id).collect::<Vec<_>>());
        let named = frame.rows::<StrikeRow>().flat_map(|(id, strike)| [id, strike.target]);
        let named = named.chain(frame.rows::<SpellRow>().map(|(_, spell)| spell.on));
        let named = named.chain(frame.rows::<TaskRow>().map(|(_, task)| task.target));
        assert!(named.chain(frame.rows::<HeroRow>().map(|(id, _)| id)).all(|id| id == 0 || held.contains(&id)));
        assert!(frame.rows::<OwnRow>().all(|(id, _)| is_ally(&game, id)) && frame.rows::<RouteRow>().count() == 5);
        let public = game.spectator_frame();
        assert_eq!(
            public.rows::<OwnRow>().count() + public.rows::<StatsRow>().count() + public.rows::<TaskRow>().count(),
            0
        );
        shown_to_all.extend(public.rows::<BodyRow>().map(|(_, body)| body.kind));
    }
    assert!(shown_to_all.is_superset(&[Kind::HERO, Kind::MELEE, Kind::BASE].into()));
}

fn bodies(game: &Game) -> impl Iterator<Item = (UnitId, &Body)> {
    let (world, room) = game.world();
    world.get::<Units>(room).unwrap().iter_with_ids().filter_map(|(id, entity)| Some((id, world.get(entity)?)))
}

/// Player 0's end of the snapshots.
struct Client(Receiver);

impl Client {
    fn new(game: &Game) -> Self {
        Self(Receiver::new((*game.frame(0).layout).clone(), 0))
    }

    fn receive(&mut self, game: &mut Game) -> Frame {
        let baseline = self.0.latest().map(|frame| frame.tick);
        self.0.receive(&game.snapshot(0, baseline)).unwrap().clone()
    }
}
