//! A free-for-all, three teams and co-op, with people who come and go while the matches run.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use pulsegate_client::bot::Wish;
use rand::RngExt;

use super::{Activity, present};
use crate::coins::CoinRush;
use crate::whims::act_on_a_whim;
use crate::{TestServer, set};

const PEOPLE: usize = 3;
const QUEUES: [&str; 3] = ["ffa", "2v2v2", "coop"];

/// How many late joiners the results of all runs have listed.
pub static LATE_JOINERS: AtomicUsize = AtomicUsize::new(0);

pub const SHAPES: Activity = Activity {
    name: "shapes",
    modes: || pulsegate::modes::lobby().with::<CoinRush>(),
    shorten: |files| {
        for (key, seconds) in [("smaller_match", 1), ("bots", 4), ("load", 5), ("penalty", 2), ("escape", 5)] {
            set(files, "lobby/rules.toml", &format!("{key}_seconds"), seconds);
        }
        set(files, "coins/rules.toml", "match_seconds", 14);
        set(files, "coins/rules.toml", "goal", 99);
    },
    begin: |server| {
        (0..PEOPLE).for_each(|_| _ = server.guest());
        ["ffa", "ffa", "coop", "coop", "2v2v2"].into_iter().for_each(|queue| runner(server, queue));
    },
    meddle: |server| {
        let accounts = server.players.len() as u32;
        for player in &mut server.players[..PEOPLE] {
            act_on_a_whim(&mut player.connection.session, &["coins"], accounts, &mut server.random);
        }
        if server.random.random_ratio(1, 4) {
            let queue = QUEUES[server.random.random_range(0..QUEUES.len())];
            runner(server, queue);
        }
    },
    trouble_seconds: 30,
    check,
};

fn runner(server: &mut TestServer, queue: &str) {
    // A server that is down takes nobody.
    _ = server.bot(Wish { mode: "coins".into(), map: Some(queue.into()) });
}

/// Every bot gets into a match again, and every result lists each of its people once, on a team that played.
fn check(server: &mut TestServer) {
    let mut have_played = BTreeSet::new();
    server.run_until("every bot to play", 60, |server| {
        let bots = || present(server).filter(|player| player.bot.is_some()).enumerate();
        have_played.extend(bots().filter(|(_, bot)| bot.area().is_some()).map(|(index, _)| index));
        have_played.len() >= bots().count()
    });
    for saved in server.store.latest_results(u32::MAX).expect("in memory") {
        let result = saved.result;
        let accounts: BTreeSet<_> = result.players.iter().map(|player| player.account).collect();
        assert_eq!(accounts.len(), result.players.len(), "{result:?}");
        assert!(result.teams() <= 8 && result.players.iter().all(|it| it.team < result.teams()), "{result:?}");
        LATE_JOINERS.fetch_add(result.players.iter().filter(|it| it.late_seconds.is_some()).count(), Ordering::Relaxed);
    }
}
