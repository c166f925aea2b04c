//! Players who use every part of the lobby at random, among bots that go from queue to queue.

use pulsegate_client::bot::Wish;
use pulsegate_shared::protocol::matches::Leave;
use pulsegate_shared::protocol::parties::LeaveParty;
use pulsegate_shared::protocol::queues::{self, CancelQueue, Dodge, JoinQueue};

use super::{Activity, TANKS, present};
use crate::whims::act_on_a_whim;
use crate::{TestServer, set};

const PEOPLE: usize = 6;
const BOTS: usize = 2;
const WHIMS_PER_SECOND: usize = 3;

pub const LOBBY: Activity = Activity {
    name: "lobby",
    modes: crate::built_in,
    shorten: |files| {
        (TANKS.shorten)(files);
        for key in ["bots", "enter", "pick", "load", "penalty"] {
            set(files, "lobby/rules.toml", &format!("{key}_seconds"), 5);
        }
        for (key, value) in [("countdown_seconds", 1), ("battle_seconds", 10), ("result_seconds", 1)] {
            set(files, "gems/rules.toml", key, value);
        }
    },
    begin: |server| {
        (0..PEOPLE).for_each(|_| _ = server.guest());
        (0..BOTS).for_each(|_| _ = server.bot(Wish { mode: "gems".into(), map: None }));
    },
    meddle: |server| {
        for player in &mut server.players[..PEOPLE] {
            for _ in 0..WHIMS_PER_SECOND {
                let accounts = (PEOPLE + BOTS) as u32;
                act_on_a_whim(&mut player.connection.session, &["gems", "tanks"], accounts, &mut server.random);
            }
        }
    },
    trouble_seconds: 30,
    check: nobody_is_stuck,
};

/// Whatever they were in the middle of, everyone can get out of it and begin a match.
fn nobody_is_stuck(server: &mut TestServer) {
    let area = pulsegate_shared::protocol::LOBBY;
    server.run_until("every request to be answered", 30, |server| {
        let is_served = |session: &pulsegate_client::session::Session| {
            session.lobby().profile.is_some() && session.unanswered_requests() == 0
        };
        present(server).filter(|player| player.bot.is_none()).all(|player| is_served(player.session()))
    });
    // Long enough to earn back the requests that this takes.
    server.run_seconds(1);
    for player in 0..PEOPLE {
        if server.players[player].connection.ended().is_some() {
            continue;
        }
        // Those that do not apply are refused.
        let session = &mut server.players[player].connection.session;
        session.request(area, &Dodge {});
        session.request(area, &CancelQueue {});
        session.request(area, &Leave {});
        session.request(area, &LeaveParty {});
        let practice = JoinQueue { mode: "gems".into(), queue: "guild".into(), practice: true };
        server.call(player, area, &practice).expect("a practice match");
        server.run_until("a select", 5, |server| {
            matches!(server.players[player].session().lobby().activity, Some(queues::Activity::Selecting(_)))
        });
    }
}
