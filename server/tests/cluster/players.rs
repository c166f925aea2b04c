//! What players and designers expect of one server, across machines.

use pulsegate_client::{Client, Options, Server};
use pulsegate_shared::gems::PlayerRow;
use pulsegate_shared::protocol::account::{ShownPass, Ticket};
use pulsegate_shared::protocol::login::Goodbye;
use pulsegate_shared::protocol::matches::{
    Leave, Left, ListMatches, Parting, Play, ShowCode, Spectate, StopWatching, WatchReplay,
};
use pulsegate_shared::protocol::parties::{JoinByCode, OpenPrivate, Purpose, StartPrivate};
use pulsegate_shared::protocol::queues::{Activity, EnterSelect, Loaded, Pick, Ready};
use pulsegate_shared::protocol::{LOBBY, Refusal};
use pulsegate_tests::set;
use serde_json::json;

use crate::admin::Admin;
use crate::machines::{Cluster, MAP, short_rounds, write_data};
use crate::nats::Nats;
use crate::process::wait_until;

#[track_caller]
pub fn tick_until(clients: &mut [&mut Client], what: &str, mut done: impl FnMut(&mut [&mut Client]) -> bool) {
    wait_until(what, || {
        clients.iter_mut().for_each(|client| client.tick().unwrap());
        done(clients)
    });
}

pub fn guest(server: &Server) -> Client {
    Client::guest(server, Options::default()).unwrap()
}

/// Gives the area, once the player has a view of it.
pub fn play(player: &mut Client) -> u32 {
    let area = player.call(LOBBY, &Play { mode: "tanks".into(), map: Some("open".into()) }).unwrap().area;
    tick_until(&mut [player], "a view", |all| area_of(all[0]) == Some(area));
    area
}

pub fn area_of(client: &Client) -> Option<u32> {
    client.session().room().filter(|room| room.frame().is_some()).map(|room| room.area())
}

#[test]
fn a_match_on_a_node_is_watched_from_the_lobby_and_so_is_its_replay() {
    let nats = Nats::start();
    let cluster = Cluster::start(&short_rounds(8), 1, &["--cluster", &nats.url()]);
    let (mut player, mut spectator) = (guest(&cluster.server()), guest(&cluster.server()));
    let area = play(&mut player);
    let live = spectator.call(LOBBY, &ListMatches {}).unwrap().live;
    assert_eq!((live[0].area, &live[0].players[..]), (area, &[player.connection().account().name.clone()][..]));
    for _ in 0..2 {
        spectator.call(LOBBY, &Spectate { area }).unwrap();
        tick_until(&mut [&mut spectator, &mut player], "the spectator's view", |all| area_of(all[0]) == Some(area));
        let session = spectator.session();
        assert_eq!(
            (session.room().unwrap().seat(), &session.visit().unwrap().pass.node),
            (None, &cluster.nodes[0].url())
        );
        spectator.call(LOBBY, &StopWatching {}).unwrap();
        tick_until(&mut [&mut spectator, &mut player], "the visit to end", |all| all[0].session().visit().is_none());
    }

    tick_until(&mut [&mut spectator, &mut player], "the replay to be listed", |all| {
        all[0].call(LOBBY, &ListMatches {}).unwrap().replays.iter().any(|listing| listing.area == area)
    });
    spectator.call(LOBBY, &WatchReplay { area }).unwrap();
    tick_until(&mut [&mut spectator], "the replay to play", |all| area_of(all[0]) == Some(area));
    assert!(spectator.session().visit().is_none());
}

#[test]
fn a_private_match_on_a_node_takes_its_code_and_so_does_its_replay() {
    let nats = Nats::start();
    let cluster = Cluster::start(&short_rounds(8), 1, &["--cluster", &nats.url()]);
    let [mut player, mut holder, mut stranger] = [(); 3].map(|()| guest(&cluster.server()));
    let area = player
        .call(LOBBY, &OpenPrivate { mode: "tanks".into(), queue: None, map: Some("open".into()) })
        .unwrap()
        .area
        .unwrap();
    tick_until(&mut [&mut player], "the player's view", |all| area_of(all[0]) == Some(area));
    let Some(Activity::Playing { code: Some(code), .. }) = player.session().lobby().activity.clone() else { panic!() };
    assert!(stranger.call(LOBBY, &Spectate { area }).is_err());
    holder.call(LOBBY, &ShowCode { code }).unwrap();
    holder.call(LOBBY, &Spectate { area }).unwrap();
    tick_until(&mut [&mut holder, &mut player, &mut stranger], "the view", |all| area_of(all[0]) == Some(area));
    tick_until(&mut [&mut holder, &mut player, &mut stranger], "the replay to be listed", |all| {
        assert_eq!(all[2].call(LOBBY, &ListMatches {}).unwrap(), Default::default());
        all[0].call(LOBBY, &ListMatches {}).unwrap().replays.iter().any(|listing| listing.area == area)
    });
    assert!(stranger.call(LOBBY, &WatchReplay { area }).is_err());
    holder.call(LOBBY, &WatchReplay { area }).unwrap();
}

#[test]
fn a_match_on_a_node_loses_the_name_of_a_player_who_is_deleted() {
    let nats = Nats::start();
    let cluster = Cluster::start(&short_rounds(600), 1, &["--cluster", &nats.url()]);
    let [mut stayer, mut gone] = [(); 2].map(|()| guest(&cluster.server()));
    tick_until(&mut [&mut stayer, &mut gone], "profiles", |all| {
        all.iter().all(|it| it.session().lobby().profile.is_some())
    });
    stayer.call(LOBBY, &OpenPrivate { mode: "gems".into(), queue: Some("guild".into()), map: None }).unwrap();
    tick_until(&mut [&mut stayer], "the party", |all| all[0].session().lobby().party.party.is_some());
    let lobby = stayer.session().lobby().clone();
    let Purpose::Private { code, .. } = lobby.party.party.unwrap().purpose else { panic!("not private") };
    gone.call(LOBBY, &JoinByCode { code }).unwrap();
    stayer.call(LOBBY, &StartPrivate {}).unwrap();
    let mut both = [&mut stayer, &mut gone];
    both.iter_mut().for_each(|client| _ = client.call(LOBBY, &EnterSelect {}).unwrap());
    for client in &mut both {
        client.call(LOBBY, &Pick { hero: lobby.profile.as_ref().unwrap().heroes[0] }).unwrap();
        client.call(LOBBY, &Ready {}).unwrap();
    }
    both.iter_mut().for_each(|client| _ = client.call(LOBBY, &Loaded {}).unwrap());
    tick_until(&mut both, "the battle", |all| all.iter().all(|client| area_of(client).is_some()));
    let name = gone.session().lobby().profile.as_ref().unwrap().name.clone();
    let shows_name = |client: &Client| {
        client.session().frame().map(|frame| frame.rows::<PlayerRow>().any(|(_, player)| player.name == name))
    };
    tick_until(&mut [&mut stayer, &mut gone], "the name", |all| shows_name(all[0]) == Some(true));
    gone.delete_account(None).unwrap();
    tick_until(&mut [&mut stayer], "the name to go", |all| shows_name(all[0]) == Some(false));
}

#[test]
fn an_edit_at_the_lobby_reaches_every_node() {
    let (nats, mut files) = (Nats::start(), short_rounds(600));
    let cluster = Cluster::start(&files, 2, &["--cluster", &nats.url()]);
    set(&mut files, MAP, "title", r#""Edited Field""#);
    set(&mut files, MAP, "seats", 2);
    write_data(cluster.lobby.folder.path(), &files);
    Admin::new(cluster.lobby.folder.path(), &cluster.lobby).await_live();
    let mut players: Vec<Client> = Vec::new();
    let plays_on = |player: &Client, url: String| player.session().visit().is_some_and(|visit| visit.pass.node == url);
    while !cluster.nodes.iter().all(|node| players.iter().any(|player| plays_on(player, node.url()))) {
        assert!(players.len() < 8, "matches go to the least loaded node");
        let player = players.push_mut(guest(&cluster.server()));
        play(player);
        assert!(player.session().room().unwrap().entered().briefing.to_string().contains("Edited Field"));
    }
}

#[test]
fn a_seat_is_for_the_newest_session_and_a_pass_for_its_own_match() {
    let nats = Nats::start();
    let cluster = Cluster::start(&short_rounds(600), 1, &["--cluster", &nats.url()]);
    let (mut first, mut other) = (guest(&cluster.server()), guest(&cluster.server()));
    let (area, node) = (play(&mut first), Server::new(&cluster.nodes[0].url()).unwrap());
    play(&mut other);
    let pass_of = |client: &Client| client.session().visit().unwrap().pass.pass.clone();
    let show =
        |pass: &str| node.post::<Ticket>("seat", &ShownPass { pass: pass.into() }).map(drop).map_err(|why| why.code);
    let (old_pass, seat) = (pass_of(&first), first.session().room().unwrap().seat());
    assert_eq!([show(&old_pass), show(&old_pass[2..])], [Ok(()), Err(Refusal::BAD_TOKEN.into())]);
    assert!(Client::guest(&node, Options::default()).err().unwrap().reason.contains(&cluster.lobby.url()));

    let mut second = Client::resume(&cluster.server(), Options::default(), first.connection().token()).unwrap();
    tick_until(&mut [&mut second, &mut other], "the seat", |all| area_of(all[0]) == Some(area));
    assert_eq!((second.session().room().unwrap().seat(), show(&old_pass)), (seat, Err(Refusal::SUPERSEDED.into())));

    second.call(LOBBY, &Leave {}).unwrap();
    assert_eq!(play(&mut second), area, "one can come back");
    let pass = pass_of(&second);
    [second, other].iter_mut().for_each(|player| _ = player.call(LOBBY, &Leave {}).unwrap());
    wait_until("the empty match to close", || show(&pass) == Err(Refusal::NOT_FOUND.into()));
}

#[test]
fn the_lobbys_operator_finds_a_match_on_its_node_and_voids_it() {
    let nats = Nats::start();
    let cluster = Cluster::start(&short_rounds(600), 1, &["--cluster", &nats.url()]);
    let (admin, mut player) = (Admin::new(cluster.lobby.folder.path(), &cluster.lobby), guest(&cluster.server()));
    let area = play(&mut player);
    assert_eq!(admin.call("rooms/show", json!({ "area": area }))["room"]["node"], cluster.nodes[0].url());
    admin.call("rooms/void", json!({ "area": area, "reason": "A test" }));
    let mut left = None;
    tick_until(&mut [&mut player], "the player to be told", |all| {
        left = std::iter::from_fn(|| all[0].session_mut().next_event()).find_map(|event| event.get::<Left>());
        left.is_some()
    });
    assert!(left.is_some_and(|left| left.why == Parting::Voided && left.reason.contains("A test")));
    assert!(cluster.lobby.state().join(format!("voided/{area:010}.replay")).exists());
    wait_until("the log to be purged", || nats.logged_areas().is_empty());
}

#[test]
fn a_ban_ends_a_spectators_pass_and_the_link_that_it_has_opened() {
    let nats = Nats::start();
    let cluster = Cluster::start(&short_rounds(600), 1, &["--cluster", &nats.url()]);
    let (mut player, mut spectator) = (guest(&cluster.server()), guest(&cluster.server()));
    let (area, node) = (play(&mut player), Server::new(&cluster.nodes[0].url()).unwrap());
    spectator.call(LOBBY, &Spectate { area }).unwrap();
    tick_until(&mut [&mut spectator, &mut player], "the spectator's view", |all| area_of(all[0]) == Some(area));
    let pass = ShownPass { pass: spectator.session().visit().unwrap().pass.pass.clone() };
    let show = || node.post::<Ticket>("seat", &pass).map_err(|why| why.code);

    // A client that takes no notice of what the lobby tells it.
    let ticket = show().unwrap();
    let (mut socket, _) = tungstenite::connect(cluster.nodes[0].url().replace("http", "ws") + "/ws").unwrap();
    socket.send(json!({ "link": ticket.link, "key": hex::encode(ticket.up_key) }).to_string().into()).unwrap();
    assert!(!socket.read().unwrap().is_close());
    let ban = json!({ "account": spectator.connection().account().id, "reason": "A test" });
    Admin::new(cluster.lobby.folder.path(), &cluster.lobby).call("players/ban", ban);
    let mut goodbye = None;
    tick_until(&mut [&mut player], "the node to end the link", |_| {
        if let tungstenite::Message::Close(frame) = socket.read().unwrap() {
            goodbye = frame;
        }
        goodbye.is_some()
    });
    assert_eq!(goodbye.unwrap().reason.as_str(), Goodbye::Removed.to_string());
    assert_eq!(show().err(), Some(Refusal::NOT_ALLOWED.into()));
}
