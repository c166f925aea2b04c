//! Both ends of a journey in the scenario kit.

use pulsegate::offline::Departure;
use pulsegate::prelude::*;
use pulsegate::world::PAYLOAD_BYTES_MAX;
use pulsegate_tests::realm::{Purse, Realm};

use super::*;

fn coins(game: &Game, player: u32) -> &[u32] {
    &game.get::<Purse>(game.seat(player)).unwrap().coins
}

fn town(players: u32) -> Game {
    Scenario::new(&realm::modes(), "realm").players(players).start()
}

#[test]
fn travellers_go_from_one_game_to_another_and_both_pass_the_check() {
    let (mut town, mut cave) = (town(2), Scenario::new(&realm::modes(), "cave").start());
    town.request(1, &Go { to: own_cave(), all: false }).unwrap();
    assert_eq!(town.departures(), [Departure { player: 1, to: own_cave(), payload: Purse { coins: vec![3, 4, 5] } }]);
    town.travel_to(&mut cave);
    assert_eq!((coins(&cave, 1), town.get::<Units>(0).unwrap().seats().len()), (&[3, 4, 5][..], 1));
    cave.run_until(300, Game::is_closed);
    cave.travel_to(&mut town);
    assert_eq!(coins(&town, 1), [3, 4, 5]);
    assert_eq!(town.events::<Arrived>(1), [Arrived { from: "depths".into(), turned_back: None }]);
    town.check_every_tick();
    cave.check_every_tick();
}

#[test]
fn a_traveller_can_do_nothing_until_turned_back() {
    fn count_inputs(rooms: Query<&Room>, mut purses: Query<&mut Purse>) {
        rooms.iter().flat_map(Room::inputs).for_each(|(seat, _)| purses.get_mut(*seat).unwrap().coins.push(9));
    }
    let modes = realm::modes().extend::<Realm>("inputs", |app| _ = app.add_rules(Phase::Act, count_inputs));
    let (mut town, go) = (Scenario::new(&modes, "realm").players(2).start(), Go { to: forest(), all: false });
    town.request(0, &go).unwrap();
    assert_eq!(town.input(0, 1).request(0, &go).unwrap_err().code, "busy");
    assert_eq!(town.request(1, &Go { to: forest(), all: true }).unwrap_err().code, "busy");
    town.turn_back(Refusal::new("full", "No room."));
    assert_eq!(town.events::<Arrived>(0)[0].turned_back.as_ref().unwrap().code, "full");
    assert_eq!(coins(town.input(0, 1).run_ticks(1), 0), [0, 1, 2, 9]);
    town.check_every_tick();
}

#[test]
fn a_payload_past_the_limit_is_refused_and_stays() {
    let mut town = town(0);
    town.arrive(0, "forest", &Purse { coins: vec![7; PAYLOAD_BYTES_MAX] });
    assert_eq!(town.request(0, &Go { to: forest(), all: false }).unwrap_err().code, "too_big");
    assert_eq!((coins(&town, 0).len(), town.departures::<Purse>()), (PAYLOAD_BYTES_MAX + 3, vec![]));
}

#[test]
#[should_panic(expected = "must call `app.on_arrival`")]
fn a_payload_that_the_mode_does_not_take_is_named() {
    message! { struct Horse {} }
    impl Payload for Horse {
        const NAME: &str = "horse";
    }
    town(0).arrive(0, "forest", &Horse {});
}
