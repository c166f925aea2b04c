//! An impossible order is refused with a reason, and changes nothing.

use pulsegate::offline::Game;
use pulsegate_shared::protocol::login::Empty;
use pulsegate_shared::protocol::{Command, Refusal};
use serde::{Deserialize, Serialize};

use crate::yard::*;

/// A move that tries to name the unit that should obey.
#[derive(Serialize, Deserialize)]
struct MoveUnit {
    unit: u32,
    to: Point,
}
pulsegate_shared::command!(MoveUnit, FIGHT, "move", Empty);

/// Two copies of one game, of which only the first is given the refused orders.
struct Twins([Game; 2]);

impl Twins {
    /// Player 0 is walking. Player 1 is its enemy nearby, 2 an ally, and 3 an enemy in the fog.
    fn new(yard: fn() -> Yard) -> Self {
        let players = [(0, open(3000)), (1, open(3300)), (0, open(2700)), (1, open(500))];
        let mut twins = Self([yard().start(&players), yard().start(&players)]);
        twins.both(|game| _ = game.order(0, &Move { to: Point(3000, 1200) }));
        twins
    }

    fn both(&mut self, act: impl FnMut(&mut Game)) {
        self.0.iter_mut().for_each(act);
    }

    #[track_caller]
    fn refuse<C: Command>(&mut self, order: C, code: &str) -> Refusal {
        let [given, spared] = &mut self.0;
        let refusal = given.request(0, &order).err().expect("a refusal");
        spared.run_ticks(1);
        assert_eq!((&*refusal.code, refusal.reason.is_empty()), (code, false));
        assert!((0..4).all(|player| given.frame(player) == spared.frame(player)));
        refusal
    }
}

#[test]
fn impossible_places_targets_and_slots() {
    let mut twins = Twins::new(Yard::new);
    for to in [Point(-1, 5), Point(6100, 5), Point(5, 2100), Point(i32::MAX, i32::MIN)] {
        twins.refuse(Move { to }, Refused::OFF_MAP);
        twins.refuse(AttackMove { to }, Refused::OFF_MAP);
    }
    assert!(twins.refuse(MoveUnit { unit: 3, to: open(100) }, Refusal::MALFORMED).reason.contains("unit"));
    let hidden = twins.refuse(Attack { target: 4 }, Refused::UNSEEN);
    for target in [0, 9999, u32::MAX] {
        assert_eq!(twins.refuse(Attack { target }, Refused::UNSEEN), hidden);
    }
    assert_eq!(twins.refuse(cast_on(4), Refused::UNSEEN), hidden);
    let tower = twins.0[0].seen(0, 1, Kind::OUTER_TOWER)[0].0;
    for target in [1, 3] {
        twins.refuse(Attack { target }, Refused::WRONG_TARGET);
    }
    for cast in [cast_on(3), cast_on(tower), Cast::default(), cast_at(open(3100))] {
        twins.refuse(cast, Refused::WRONG_TARGET);
    }
    twins.refuse(Cast { slot: 1, ..cast_on(2) }, Refused::NOT_LEARNED);
    twins.refuse(Cast { slot: 4, ..cast_on(2) }, Refused::NO_SUCH_SLOT);
    twins.refuse(Raise { slot: 255 }, Refused::NO_SUCH_SLOT);
    twins.refuse(Buy { item: 1 }, Refused::NOT_AT_SHOP);
    twins.both(|game| game.edit_hero(0, |hero| hero.mana = 34_999));
    twins.refuse(cast_on(2), Refused::NO_MANA);
    twins.0[0].check();
}

#[test]
fn a_skill_off_the_map() {
    const BLINK: &str = "cast = 'point'\nrange = 500\ncooldown_seconds = 1\neffects = [{ kind = 'dash', speed = 900 }]";
    let mut twins = Twins::new(|| Yard::new().skill(BLINK));
    twins.refuse(cast_at(Point(3000, i32::MAX)), Refused::OFF_MAP);
    twins.refuse(cast_on(2), Refused::WRONG_TARGET);
    twins.0[0].check();
}

#[test]
fn the_dead_can_only_shop_and_raise() {
    let mut twins = Twins::new(Yard::new);
    twins.both(|game| {
        game.order(0, &Stop {}).wound(1, 1);
        game.order(1, &Attack { target: 1 }).run_ticks(25);
    });
    twins.refuse(Move { to: open(100) }, Refused::DEAD);
    twins.refuse(AttackMove { to: open(100) }, Refused::DEAD);
    twins.refuse(Attack { target: 2 }, Refused::DEAD);
    twins.refuse(cast_on(2), Refused::DEAD);
    twins.refuse(Recall {}, Refused::DEAD);
    twins.refuse(Stop {}, Refused::DEAD);
    twins.refuse(Buy { item: 0 }, Refused::NO_SUCH_ITEM);
    twins.refuse(Sell { slot: 6 }, Refused::NO_SUCH_SLOT);
    twins.0[0].check();
}
