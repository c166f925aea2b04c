//! The Rust client and the bots against the real binary, over both transports.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use pulsegate_client::connection::Ended;
use pulsegate_client::tanks::Predictor;
use pulsegate_client::{Client, Options, Server, Transport};
use pulsegate_shared::link::lossy::Conditions;
use pulsegate_shared::protocol::account::Credentials;
use pulsegate_shared::protocol::login::{Goodbye, Ping};
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::{AreaId, LOBBY, Refusal, UnitId};
use pulsegate_shared::tanks::{Controls, TankRow};

const PULSEGATE: &str = env!("CARGO_BIN_EXE_pulsegate");
const TRANSPORTS: [Transport; 2] = [Transport::Udp, Transport::WebSocket];
/// A minute, which only a broken client takes.
const PATIENCE_TICKS: u32 = 1800;

/// Dropping it is a crash.
struct Serving {
    process: Child,
    url: String,
}

impl Serving {
    fn start(state: &Path, http: &str) -> Self {
        let mut command = Command::new(PULSEGATE);
        command.args(["serve", "--http", http, "--udp", "127.0.0.1:0", "--state"]).arg(state);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let ready = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, url: ready.split(' ').find_map(|word| word.strip_prefix("http=")).unwrap().into() }
    }

    fn server(&self) -> Server {
        Server::new(&self.url).unwrap()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn serve() -> (tempfile::TempDir, Serving) {
    let state = tempfile::tempdir().unwrap();
    let serving = Serving::start(state.path(), "127.0.0.1:0");
    (state, serving)
}

fn over(transport: Transport) -> Options {
    Options { transport, ..Options::default() }
}

fn play() -> Play {
    Play { mode: "tanks".into(), map: Some("open".into()) }
}

fn tick_until<T>(client: &mut Client, mut look: impl FnMut(&mut Client, Result<(), Ended>) -> Option<T>) -> T {
    let found = (0..PATIENCE_TICKS).find_map(|_| {
        let ticked = client.tick();
        look(client, ticked)
    });
    found.expect("it happens within a minute")
}

/// Waits until the client is in play.
fn seat(client: &mut Client) -> (AreaId, UnitId) {
    tick_until(client, |client, ticked| {
        ticked.unwrap();
        client.session().room().filter(|room| room.takes_input()).and_then(|room| Some((room.area(), room.seat()?)))
    })
}

#[test]
fn a_client_on_a_bad_network_ends_up_where_it_predicted() {
    let (_state, serving) = serve();
    let conditions = Conditions { loss: 0.1, delay: Duration::from_millis(75), ..Conditions::default() };
    for transport in TRANSPORTS {
        let mut client = Client::guest(&serving.server(), Options { transport, conditions, seed: 1 }).unwrap();
        client.call(LOBBY, &play()).unwrap();
        let ((_, seat), mut predictor) = (seat(&mut client), Predictor::default());
        let tank = |client: &Client| client.session().frame().unwrap().row::<TankRow>(seat).unwrap();
        // A bot may destroy the tank in between, which no client can foresee.
        let was_right = (0..20).any(|_| {
            let room = client.session_mut().room_mut().unwrap();
            let before = predictor.pose(room).unwrap();
            room.input(Controls { drive: Some(if before.x < 400 { 2 } else { 6 }), fire: false }.into()).unwrap();
            let predicted = predictor.pose(room).unwrap();
            tick_until(&mut client, |client, _| client.session().room()?.pending().is_empty().then_some(()));
            predicted.x != before.x && (predicted.x, predicted.y) == (tank(&client).x, tank(&client).y)
        });
        assert!(was_right, "{transport:?}");
        assert_eq!(client.session().counts().view_mismatches, 0);
        client.quit();
    }
}

#[test]
fn a_client_keeps_its_seat_through_a_new_socket_and_a_crash() {
    for transport in TRANSPORTS {
        let (state, serving) = serve();
        let mut client = Client::guest(&serving.server(), over(transport)).unwrap();
        client.call(LOBBY, &Ping {}).unwrap();

        // Carried out twice, this would be refused as already seated.
        let asked = client.session_mut().request(LOBBY, &play());
        client.send(std::time::Instant::now());
        client.reconnect();
        let placed = tick_until(&mut client, |_, _| asked.answer()).unwrap();
        let first = seat(&mut client);
        assert_eq!(first.0, placed.area);

        let http = serving.url.trim_start_matches("http://").trim_end_matches('/').to_owned();
        drop(serving);
        tick_until(&mut client, |client, _| (!client.session().is_online()).then_some(()));
        let _serving = Serving::start(state.path(), &http);
        assert_eq!(seat(&mut client), first, "{transport:?}");
        assert_eq!((client.connection().disconnects(), client.connection().resumes()), (2, 2));
    }
}

#[test]
fn a_second_login_takes_the_seat_for_good() {
    let (_state, serving) = serve();
    let server = serving.server();
    for (transport, name) in TRANSPORTS.into_iter().zip(["Ada", "Grace"]) {
        let guest = Client::guest(&server, over(transport)).unwrap();
        let token = Some(guest.connection().token().into());
        let credentials = Credentials { name: name.into(), password: "correct horse".into(), token };
        let mut first = Client::register(&server, over(transport), &credentials).unwrap();
        assert_eq!(first.connection().account().id, guest.connection().account().id);
        first.call(LOBBY, &play()).unwrap();
        let taken = seat(&mut first);

        let wrong = Client::login(&server, over(transport), name, "wrong horse").err().unwrap();
        assert_eq!(wrong.code, Refusal::WRONG_CREDENTIALS);
        let mut second = Client::login(&server, over(transport), name, "correct horse").unwrap();
        assert_eq!(seat(&mut second), taken);
        assert_eq!(tick_until(&mut first, |_, ticked| ticked.err()), Ended::Goodbye(Goodbye::Superseded));

        let mut third = Client::resume(&server, over(transport), second.connection().token()).unwrap();
        assert_eq!(seat(&mut third), taken);
        third.logout(false).unwrap();
        let revoked = Client::resume(&server, over(transport), third.connection().token()).err().unwrap();
        assert_eq!(revoked.code, Refusal::BAD_TOKEN);
    }
}

#[test]
fn the_bots_command_reports_a_real_game_or_why_it_cannot_play() {
    let (_state, serving) = serve();
    let bots = |more: &[&str]| {
        let common = ["bots", "--server", &serving.url, "--mode", "tanks", "--players", "10", "--seconds", "2"];
        Command::new(PULSEGATE).args(common).args(more).output().unwrap()
    };
    for transport in ["udp", "ws"] {
        let output = bots(&["--map", "open", "--brain", "wander", "--transport", transport, "--json"]);
        assert_eq!((output.status.success(), &*String::from_utf8_lossy(&output.stderr)), (true, "playing\n"));
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!([&report["players"], &report["rows"]["tank"]["fewest"], &report["view_mismatches"]], [10, 10, 0]);
        assert!(report["rows"]["tank"]["changing"]["x"].as_f64().unwrap() > 0.0, "{report}");
        assert!(report["input_to_snapshot_p99_ms"].is_number(), "{report}");
    }
    let output = bots(&["--map", "atlantis"]);
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("no such map"), "{output:?}");
}
