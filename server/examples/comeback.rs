//! One more system for the MOBA: a fallen hero earns gold while waiting to come back.

use pulsegate::modes::built_in;
use pulsegate::modes::moba::{Body, Champion, Moba};
use pulsegate::prelude::*;

const GOLD_PER_SECOND: u32 = 10;

fn main() -> std::process::ExitCode {
    pulsegate::cli::main(&modes())
}

fn modes() -> Modes {
    built_in().extend::<Moba>("comeback.1", |app| _ = app.add_rules(Phase::Resolve, pay_the_fallen))
}

fn pay_the_fallen(heroes: Query<(&Unit, &Body, &mut Champion)>, rooms: Query<&Room>) {
    for (unit, body, mut champion) in heroes {
        let room = rooms.get(unit.room).unwrap();
        if body.hp == 0 && !room.is_finished() && room.tick().is_multiple_of(room.tick_rate()) {
            champion.earn(GOLD_PER_SECOND, room.tick());
        }
    }
}

#[test]
fn only_a_fallen_hero_earns_more() {
    let gold_after_a_fall = |modes: &Modes| {
        let mut game = Scenario::new(modes, "moba").map("pipeline").player(0, None).player(1, None).start();
        let (fallen, other) = (game.seat(0), game.seat(1));
        // The enemy's fountain burns whoever stands in it.
        let fountain = game.get::<Body>(other).unwrap().at;
        game.edit(|world, room| {
            let hero = world.get::<Units>(room).unwrap().get(fallen).unwrap();
            let mut body = world.get_mut::<Body>(hero).unwrap();
            (body.at, body.hp) = (fountain, 1);
        });
        game.run_until(90, |game| game.get::<Body>(fallen).unwrap().hp == 0);
        let gold = |game: &Game| [fallen, other].map(|seat| game.get::<Champion>(seat).unwrap().gold);
        let before = gold(&game);
        game.run_ticks(2 * 30).check();
        [0, 1].map(|player| gold(&game)[player] - before[player])
    };
    let [fallen, other] = gold_after_a_fall(&built_in());
    assert_eq!(gold_after_a_fall(&modes()), [fallen + 2 * GOLD_PER_SECOND, other]);
}
