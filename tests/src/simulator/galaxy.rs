//! The galaxy in the simulator, and what its other tests share.

use pulsegate::catalog::Files;
use pulsegate::modes::galaxy::audit;
use pulsegate::offline::{Library, Rerun};
use pulsegate_client::bot::Wish;
use pulsegate_shared::galaxy::{EpochRow, MODE, ScienceRow};

use super::{Activity, present};
use crate::{TestServer, set};

pub const UNIVERSE: &str = "galaxy/maps/universe.toml";

pub const GALAXY: Activity = Activity {
    name: "galaxy",
    modes: crate::built_in,
    shorten: |files| small_universe(files, 15, 2),
    begin: |server| (0..2).for_each(|_| venturer(server)),
    meddle: |_| {},
    trouble_seconds: 20,
    check: |server| {
        server.run_until("everyone to have a corporation in a later epoch", 90, |server| {
            present(server).all(|player| {
                let is_later = || player.frame().row::<EpochRow>(0).is_some_and(|epoch| epoch.number > 1);
                player.area().is_some() && is_later() && player.frame().rows::<ScienceRow>().count() == 1
            })
        });
        // After a restart at the very end, the room may still wait for a player, with no tick in the journal.
        server.run_seconds(pulsegate::host::PAUSE_SECONDS_MAX + 1);
        assert!(audit_journal(server) > 0);
    },
};

/// Forty stars and two cycles a second, with this many bot corporations and half as many bot pilots.
pub fn small_universe(files: &mut Files, epoch_seconds: u32, bots: u32) {
    files.insert(UNIVERSE, format!("stars = 40\n{}", files.get(UNIVERSE).expect("built in")));
    set(files, UNIVERSE, "cycle_seconds", 0.5);
    let counts = [("bot_corporations", bots), ("bot_pilots", bots / 2)];
    for (key, value) in [("epoch_seconds", epoch_seconds), ("history_seconds", 5)].into_iter().chain(counts) {
        set(files, UNIVERSE, key, value);
    }
}

pub fn venturer(server: &mut TestServer) {
    server.bot(Wish { mode: MODE.into(), map: None }).expect("a server that is up");
}

/// Runs the journal's galaxy again, and counts its money and goods each ten ticks. Gives how often that was.
pub fn audit_journal(server: &TestServer) -> usize {
    let (journal, mut rerun, mut audits) = (server.journal(), Rerun::new(&server.setup.modes), 0);
    let mut library = Library::new(&server.setup.modes, journal.data);
    for span in journal.live.values().flatten().filter(|span| span.checkpoint.spec.mode == MODE) {
        rerun.load(&span.checkpoint, &library.data(&span.checkpoint).expect("its data")).expect("its state");
        for (tick, items) in span.ticks() {
            rerun.step(items).expect("its rules");
            if tick.is_multiple_of(10) {
                let (world, room) = rerun.shard.world(span.area()).expect("loaded");
                audit(world, room).unwrap_or_else(|why| panic!("at tick {tick}, {why}"));
                audits += 1;
            }
        }
    }
    audits
}
