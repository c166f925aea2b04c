//! A server that others could reach. Wildcard binds are dialled through loopback.

use std::fs::{self, File};
use std::net::UdpSocket;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use pulsegate_client::{Client, Options, Server, Transport, crypto_provider};
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::account::{Credentials, SignedIn};
use pulsegate_shared::protocol::login::Ping;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::tls::TlsConfig;

use crate::process::{Process, pulsegate, wait_until};
use crate::{FREE_PORTS, run};

const DUAL_STACK: [&str; 4] = ["--http", "[::]:0", "--udp", "[::]:0"];

fn url(server: &Process, host: &str) -> String {
    format!("https://{host}:{}", server.address("http").rsplit(':').next().unwrap())
}

fn pinned(server: &Process, host: &str) -> Server {
    Server::pinned(&url(server, host), server.address("fingerprint").parse().unwrap()).unwrap()
}

fn assert_answers_over_both_transports(server: &Server) {
    for transport in [Transport::Udp, Transport::WebSocket] {
        let mut client = Client::guest(server, Options { transport, ..Options::default() }).unwrap();
        client.call(LOBBY, &Ping {}).unwrap();
    }
}

fn bots(url: &str) -> Vec<&str> {
    vec!["bots", "--server", url, "--mode", "tanks", "--players", "2", "--seconds", "1", "--transport", "ws", "--json"]
}

fn start_logged(folder: &Path, arguments: &[&str]) -> Process {
    Process::start_with(pulsegate(folder, arguments).stderr(File::create(folder.join("log")).unwrap()))
}

fn log(folder: &Path) -> String {
    fs::read_to_string(folder.join("log")).unwrap()
}

#[test]
fn beyond_loopback_a_certificate_is_made_once_and_pinned_over_ipv4_and_ipv6() {
    let folder = TempDir::new().unwrap();
    let first_fingerprint = Process::start(folder.path(), &DUAL_STACK).address("fingerprint");
    let server = Process::start(folder.path(), &DUAL_STACK);
    assert_eq!(server.address("fingerprint"), first_fingerprint);
    assert!(server.address("http").starts_with("https://[::]:"));
    for host in ["127.0.0.1", "[::1]", "localhost"] {
        assert_answers_over_both_transports(&pinned(&server, host));
    }

    let url = url(&server, "[::1]");
    let (played, report) = run(folder.path(), &[&bots(&url)[..], &["--fingerprint", &first_fingerprint]].concat());
    assert!(played && report.contains("\"view_mismatches\":0"), "{report}");
    let (played, output) = run(folder.path(), &bots(&url));
    assert!(!played && output.contains("pin the fingerprint"), "{output}");
    let (played, output) = run(folder.path(), &bots(&url.replace("https", "http")));
    assert!(!played && output.contains(&format!("Use {url}")), "{output}");

    drop(server);
    fs::set_permissions(folder.path().join("state/self-signed.pem"), fs::Permissions::from_mode(0o644)).unwrap();
    let (started, output) = run(folder.path(), &DUAL_STACK);
    assert!(!started && output.contains("self-signed.pem: other users have access"), "{output}");
}

#[test]
fn an_operators_certificate_is_checked_against_the_systems_roots() {
    let (folder, mut authority) = (TempDir::new().unwrap(), CertificateParams::default());
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "A test's authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let cert = CertificateParams::new(["localhost".to_string()]).unwrap().signed_by(&key, &authority).unwrap();
    for (name, pem) in [("roots", authority.pem()), ("cert", cert.pem()), ("key", key.serialize_pem())] {
        fs::write(folder.path().join(name), pem).unwrap();
    }
    let server = start_logged(folder.path(), &[&FREE_PORTS[..], &["--tls-cert", "cert", "--tls-key", "key"]].concat());
    let play = |host| pulsegate(folder.path(), &bots(&url(&server, host))).env("SSL_CERT_FILE", "roots").output();

    fs::write(folder.path().join("key"), KeyPair::generate().unwrap().serialize_pem()).unwrap();
    wait_until("a warning", || log(folder.path()).contains("stays in use: cannot use cert with key: the key does not"));
    assert!(play("localhost").unwrap().status.success());
    assert!(String::from_utf8(play("127.0.0.1").unwrap().stderr).unwrap().contains("not valid for name"));
}

#[test]
fn a_lan_gateway_prints_an_address_to_share_and_keeps_out_of_the_state_folder() {
    let folder = TempDir::new().unwrap();
    let logic = Process::start(folder.path(), &["logic", "--relay", "127.0.0.1:0", "--state", "logic"]);
    let relay = logic.address("relay");
    let gateway = start_logged(folder.path(), &[&["gateway", "--lan", "--relay", &relay][..], &FREE_PORTS].concat());
    let (shared, server) = (gateway.address("public"), pinned(&gateway, "127.0.0.1"));
    assert!(gateway.address("udp").starts_with("0.0.0.0:") && !shared.contains("//0.0.0.0"));
    wait_until("the address", || log(folder.path()).contains(&format!("Share this address:\n\n      {shared}/")));
    wait_until("the two to meet", || server.post::<Value>("guest", &()).is_ok());
    assert_answers_over_both_transports(&server);
    assert!(folder.path().join("self-signed.pem").exists() && !folder.path().join("state").exists());
}

#[test]
fn clients_dial_the_advertised_udp_address() {
    let (folder, advertised) = (TempDir::new().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let name = format!("localhost:{}", advertised.local_addr().unwrap().port());
    let flags = ["--public-udp", &name, "--public-url", "http://play.test"];
    let server = Process::start(folder.path(), &[&FREE_PORTS[..], &flags].concat());
    assert_eq!(server.address("public"), "http://play.test");
    let mut client = Client::guest(&Server::new(&server.address("http")).unwrap(), Options::default()).unwrap();
    advertised.set_nonblocking(true).unwrap();
    wait_until("a knock", || client.tick().is_ok() && advertised.recv(&mut [0; 2048]).is_ok());
}

#[test]
fn no_secret_reaches_the_log_at_any_level() {
    let folder = TempDir::new().unwrap();
    let flags = ["--http", "0.0.0.0:0", "--behind-proxy", "127.0.0.1", "--udp", "127.0.0.1:0"];
    let log_all = ["--log", "trace,tungstenite::protocol=trace"];
    let mut process = start_logged(folder.path(), &[&flags[..], &log_all].concat());
    let plain = process.address("http").replace("0.0.0.0", "127.0.0.1");
    let server = Server::new(&plain).unwrap();
    let credentials = Credentials { name: "Ada".into(), password: "correct horse".into(), token: None };
    let SignedIn { token, ticket, .. } = server.post("register", &credentials).unwrap();
    let (up_key, down_key) = (hex::encode(ticket.up_key), hex::encode(ticket.down_key));
    let (mut socket, _) = tungstenite::connect(plain.replace("http", "ws") + "/ws").unwrap();
    socket.send(json!({ "link": ticket.link, "key": up_key }).to_string().into()).unwrap();
    assert!(!socket.read().unwrap().is_close());
    assert!(Client::login(&server, Options::default(), "Ada", "wrong horse").is_err());
    let change = json!({ "token": token, "password": "correct horse", "new_password": "another horse" });
    server.post::<Value>("password", &change).unwrap();
    let admin_token = fs::read_to_string(folder.path().join("state/admin-token")).unwrap();
    let console = ureq::post(plain + "/api/console/nothing").config().proxy(None).http_status_as_error(false).build();
    let answer = console.header("authorization", format!("Bearer {}", admin_token.trim())).send("{}").unwrap();
    assert_eq!(answer.status(), 404);
    process.signal("TERM");
    assert!(process.wait().success());

    let log = log(folder.path());
    assert!(log.contains("stopped, with everything saved"));
    for secret in ["horse", "$argon2", &token, &up_key, &down_key, admin_token.trim()] {
        assert!(!log.contains(secret) && !log.contains(&hex::encode(secret)), "{secret} is in the log:\n{log}");
    }
}

#[test]
fn a_running_server_deletes_expired_guests_and_keeps_members() {
    let folder = TempDir::new().unwrap();
    let process = Process::start(folder.path(), &FREE_PORTS);
    let server = Server::new(&process.address("http")).unwrap();
    server.post::<Value>("guest", &()).unwrap();
    server.post::<Value>("register", &json!({ "name": "Ada", "password": "correct horse" })).unwrap();
    let database = rusqlite::Connection::open(folder.path().join("state/pulsegate.db")).unwrap();
    database.execute_batch("PRAGMA busy_timeout = 60000; UPDATE tokens SET expires_at = 0").unwrap();
    let names = || database.query_one("SELECT group_concat(name) FROM accounts", [], |row| row.get::<_, String>(0));
    wait_until("the guest to go", || names().unwrap() == "Ada");
}

#[test]
fn the_alerts_name_metrics_that_the_server_has() {
    let folder = TempDir::new().unwrap();
    let process = Process::start(folder.path(), &DUAL_STACK);
    // A labelled counter has no series until it counts: here a refusal and a goodbye.
    let server = pinned(&process, "127.0.0.1");
    server.post::<Value>("login", &()).unwrap_err();
    let mut client = Client::guest(&server, Options::default()).unwrap();
    client.call(LOBBY, &Ping {}).unwrap();
    client.quit();
    let tls = TlsConfig::builder().disable_verification(true).unversioned_rustls_crypto_provider(crypto_provider());
    let agent = ureq::Agent::config_builder().proxy(None).tls_config(tls.build()).build().new_agent();
    let scrape = || agent.get(url(&process, "127.0.0.1") + "/metrics").call()?.body_mut().read_to_string();
    let words = include_str!("../../../docs/deploy/alerts.yml").split(|c: char| !c.is_alphanumeric() && c != '_');
    // The cluster suite has the others.
    let is_any_servers = |word: &&str| word.starts_with("pulsegate_") && !word.starts_with("pulsegate_cluster_");
    let names: Vec<_> = words.filter(is_any_servers).collect();
    assert!(names.len() >= 10);
    for name in names {
        wait_until(name, || scrape().unwrap().lines().any(|line| line.split([' ', '{']).next() == Some(name)));
    }
}
