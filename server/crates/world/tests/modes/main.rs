//! The API that a mode is written against, through the scenario kit.

extern crate pulsegate_world as pulsegate;

mod leaving;
mod refused;
mod supported;

use pulsegate::prelude::*;

/// A mode with no rules, to which each test adds its own.
struct Blank<const N: usize>;

#[derive(Component)]
#[require(Log)]
struct Page;

saved! {
    /// On the room: whatever a test's rules have noted.
    struct Log { notes: Vec<u32> }
    struct Fire { heat: u32, fed_by: UnitRef }
}

impl<const N: usize> Mode for Blank<N> {
    const NAME: &str = ["one", "two"][N];
    const RULES: u32 = 1;
    type Data = ();
    type Setup = Page;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        vec![MapOffer { name: "page".into(), title: "A page".into(), seats: 4, in_rotation: true }]
    }

    fn setup(_: &Arc<()>, _: &Spec) -> Option<Page> {
        Some(Page)
    }

    fn plugin(app: &mut App) {
        app.save::<Log>("log").save::<Fire>("fire");
    }
}

fn scenario(plugin: fn(&mut App)) -> Scenario {
    Scenario::new(&Modes::default().with::<Blank<0>>().extend::<Blank<0>>("test", plugin), "one")
}

fn play(plugin: fn(&mut App), ticks: u32) -> Game {
    let mut game = scenario(plugin).players(1).start();
    game.run_ticks(ticks - 1);
    game
}

fn notes(game: &Game) -> &[u32] {
    &game.get::<Log>(0).unwrap().notes
}
