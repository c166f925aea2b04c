//! No list, room or replay shows a deleted account's name, whatever its mode has done with it.

use pulsegate::accounts::{Check, Reply, Request as Call};
use pulsegate::modes::built_in;
use pulsegate::prelude::*;
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::account::{Credentials, Deletion};
use pulsegate_shared::protocol::matches::{Leave, ListMatches, Play, Spectate, Steer, WatchReplay};
use pulsegate_shared::protocol::profile::DELETED_NAME;
use pulsegate_shared::protocol::queues::{JoinQueue, Loaded};
use pulsegate_shared::tanks::CrewRow;
use pulsegate_tests::steps::{area_of, short_rounds};
use pulsegate_tests::{Setup, TestServer};

const PASSWORD: &str = "a long password";

/// A game from elsewhere, which copies names into its briefing, a short field and a sentence.
#[derive(Component)]
struct Heralds(Vec<String>);

row! { struct CryRow = "cry" { short: String = Text(7, 16), sentence: String = Text(7, 60), } }

impl Mode for Heralds {
    const NAME: &str = "heralds";
    const RULES: u32 = 1;
    type Data = ();
    type Setup = Self;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn queues(_: &()) -> Vec<QueueOffer> {
        vec![QueueOffer::versus(1, "square")]
    }

    fn setup(_: &Arc<()>, spec: &Spec) -> Option<Self> {
        Some(Self(spec.lineup.iter().map(|slot| slot.name.clone()).collect()))
    }

    fn briefing(setup: &Self) -> serde_json::Value {
        json!(setup.0)
    }

    fn plugin(app: &mut App) {
        app.replicate(|slot: &Slot| CryRow { short: slot.name.clone(), sentence: format!("Hail, {}!", slot.name) });
    }
}

fn register(server: &mut TestServer, name: &str) -> usize {
    let credentials = Credentials { name: name.into(), password: PASSWORD.into(), token: None };
    let player = server.sign_in(&Call::Check(Check::Registration(credentials))).unwrap();
    server.run_until("a profile", 5, |server| server.players[player].session().lobby().profile.is_some());
    player
}

fn delete(server: &mut TestServer, name: &str) {
    let credentials = Credentials { name: name.into(), password: PASSWORD.into(), token: None };
    let Ok(Reply::Entered(session)) = server.account_call(&Call::Check(Check::Login(credentials))) else { panic!() };
    let deletion = Deletion { token: session.token, password: Some(PASSWORD.into()) };
    server.account_call(&Call::Check(Check::Deletion(deletion))).unwrap();
}

/// The briefing and the rows, as text.
fn shown(server: &TestServer, player: usize) -> String {
    let room = server.players[player].session().room().unwrap();
    let cries = room.frame().unwrap().rows::<CryRow>().map(|(_, cry)| format!("{} {}", cry.short, cry.sentence));
    format!("{} {}", room.entered().briefing, cries.collect::<Vec<_>>().join(" "))
}

#[test]
fn an_outside_mode_shows_no_deleted_name_live_after_a_restart_or_in_its_replay() {
    const GONE: &str = "Adalbert of the North";
    for leaves_first in [false, true] {
        let mut server = Setup { modes: built_in().with::<Heralds>(), tick_rate: 10, ..Setup::default() }.start();
        let [gone, stayer] = [GONE, "Bea"].map(|name| register(&mut server, name));
        let queue = JoinQueue { mode: "heralds".into(), queue: "1v1".into(), practice: false };
        (gone..=stayer).for_each(|player| _ = server.call(player, LOBBY, &queue).unwrap());
        server.run_seconds(2);
        (gone..=stayer).for_each(|player| _ = server.call(player, LOBBY, &Loaded {}).unwrap());
        server.run_seconds(2);
        let (area, before) = (area_of(&server, stayer), shown(&server, stayer));
        assert_eq!(before.matches("Adalbert").count(), 3);
        let masked = before.replace(GONE, DELETED_NAME).replace(&GONE[..16], DELETED_NAME);
        if leaves_first {
            server.call(gone, LOBBY, &Leave {}).unwrap();
            server.run_seconds(1);
        }
        delete(&mut server, GONE);
        server.run_seconds(if leaves_first { 11 } else { 1 });
        let viewer = server.guest();
        server.call(viewer, LOBBY, &Spectate { area }).unwrap();
        server.run_seconds(1);
        assert_eq!(shown(&server, viewer), masked);

        server.kill();
        server.restart();
        server.run_seconds(12);
        assert_eq!(shown(&server, stayer), masked);
        server.call(stayer, LOBBY, &Leave {}).unwrap();
        server.run_seconds(3);
        let listing = server.call(viewer, LOBBY, &ListMatches {}).unwrap().replays.remove(0);
        assert!(listing.abandoned, "it has a result, but only since everyone left");
        let mut listed = listing.players;
        listed.sort();
        assert_eq!(listed, ["Bea", DELETED_NAME]);
        server.call(viewer, LOBBY, &WatchReplay { area }).unwrap();
        for seek_tick in [Some(15), Some(120), Some(1)] {
            server.call(viewer, LOBBY, &Steer { seek_tick, ..Steer::default() }).unwrap();
            server.run_seconds(1);
            assert_eq!(shown(&server, viewer), masked);
        }
    }
}

fn people(server: &TestServer, player: usize) -> Vec<String> {
    server.players[player].frame().rows::<CrewRow>().filter(|(_, crew)| !crew.bot).map(|(_, crew)| crew.name).collect()
}

#[test]
fn only_the_deleted_owner_of_a_name_loses_it_also_in_a_replay_that_is_being_watched() {
    let mut server = Setup { tick_rate: 10, ..short_rounds(12) }.start();
    let play = Play { mode: "tanks".into(), map: None };
    let [ada, king] = ["Ada", "Ada King"].map(|name| register(&mut server, name));
    let first = [ada, king].map(|player| server.call(player, LOBBY, &play).unwrap().area)[0];
    server.run_seconds(15);
    let viewer = server.guest();
    server.call(viewer, LOBBY, &WatchReplay { area: first }).unwrap();
    server.call(viewer, LOBBY, &Steer { seek_tick: Some(50), paused: Some(true), ..Steer::default() }).unwrap();
    server.run_seconds(1);
    assert_eq!(people(&server, viewer), ["Ada", "Ada King"]);

    delete(&mut server, "Ada");
    let heir = register(&mut server, "Ada");
    server.call(heir, LOBBY, &play).unwrap();
    server.run_seconds(1);
    assert_eq!(people(&server, heir), ["Ada King", "Ada"]);
    assert_eq!(people(&server, viewer), [DELETED_NAME, "Ada King"]);
    server.call(viewer, LOBBY, &Steer { paused: Some(false), ..Steer::default() }).unwrap();
    server.run_seconds(6);
    assert_eq!(people(&server, viewer), [DELETED_NAME, "Ada King"]);
    let credentials = Credentials { name: "deleted  PLAYER".into(), password: PASSWORD.into(), token: None };
    assert_eq!(server.sign_in(&Call::Check(Check::Registration(credentials))).unwrap_err().code, Refusal::BAD_NAME);
}
