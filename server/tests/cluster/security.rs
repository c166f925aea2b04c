//! Who gets into NATS and into a node, and what a machine says when it is set up wrongly.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;

use crate::bots::Bots;
use crate::machines::{Cluster, Machine, short_rounds};
use crate::nats::Nats;
use crate::process::{pulsegate, wait_until};

const PASSWORD: &str = "correct horse: battery";

/// Gives its path.
fn write_private(folder: &Path, name: &str, text: &str) -> String {
    let path = folder.join(name);
    fs::write(&path, text).and_then(|()| fs::set_permissions(&path, fs::Permissions::from_mode(0o600))).unwrap();
    path.to_str().unwrap().into()
}

/// An authority, and a certificate from it for loopback with its key.
fn certificates(folder: &Path) -> [String; 3] {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, "Test authority");
    let (authority, key) =
        (CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap(), KeyPair::generate().unwrap());
    let leaf = CertificateParams::new(["127.0.0.1".into()]).unwrap().signed_by(&key, &authority).unwrap();
    [("ca.pem", authority.pem()), ("cert.pem", leaf.pem()), ("key.pem", key.serialize_pem())]
        .map(|(name, text)| write_private(folder, name, &text))
}

/// What a server says that does not start in this folder.
fn failure_in(folder: &Path, arguments: &[&str]) -> String {
    let output = pulsegate(folder, arguments).args(["--http", "127.0.0.1:0", "--udp", "127.0.0.1:0"]).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

fn failure(arguments: &[&str]) -> String {
    failure_in(TempDir::new().unwrap().path(), arguments)
}

#[test]
fn a_match_is_played_over_a_nats_that_wants_tls_a_password_and_small_messages() {
    let folder = TempDir::new().unwrap();
    let [ca, cert, key] = certificates(folder.path());
    let right = write_private(folder.path(), "right", &format!("game:{PASSWORD}\n"));
    let wrong = write_private(folder.path(), "wrong", "game:guess");
    let config = format!(
        "max_payload: 1024\nauthorization {{ user: game, password: {PASSWORD:?} }}\n\
         tls {{ cert_file: cert.pem, key_file: key.pem, ca_file: ca.pem, verify: true }}"
    );
    let nats = Nats::start_in(folder, &config);
    let url = nats.url().replace("nats:", "tls:");
    let identity = ["--cluster", &url, "--cluster-cert", &cert, "--cluster-key", &key];
    let with = |more: &[&str]| failure(&[&identity[..], &["--role", "lobby"], more].concat());
    assert!(with(&["--cluster-ca", &ca, "--cluster-credentials", &wrong]).contains("authorization violation"));
    assert!(with(&["--cluster-credentials", &right]).contains("certificate"));

    let arguments = [&identity[..], &["--cluster-ca", &ca, "--cluster-credentials", &right, "--log", "debug"]].concat();
    let mut cluster = Cluster::start(&short_rounds(4), 1, &arguments);
    let bots = Bots::start(&cluster.server(), "tanks", Some("open"), 2);
    cluster.lobby.drain();
    cluster.assert_counted_once(&bots.finished());
    assert!(!(cluster.lobby.log() + &cluster.nodes[0].log()).contains(PASSWORD));
}

#[test]
fn the_lobbys_pages_may_call_its_nodes_and_no_other_page_may() {
    let nats = Nats::start();
    let cluster = Cluster::start(&short_rounds(600), 2, &["--cluster", &nats.url()]);
    let agent: ureq::Agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
    let page = agent.get(cluster.lobby.url()).call().unwrap();
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    for url in cluster.nodes.iter().map(Machine::url) {
        assert!(policy.contains(&format!(" {url} {}", url.replace("http:", "ws:"))), "{policy}");
        let call = |path: &str, origin: &str| {
            let answer = agent.post(format!("{url}{path}")).header("origin", origin).send(r#"{"pass":""}"#).unwrap();
            (
                answer.status().as_u16(),
                answer.headers().get("access-control-allow-origin").is_some_and(|it| it == origin),
            )
        };
        assert_eq!(call("/api/seat", &cluster.lobby.url()), (401, true));
        assert_eq!(call("/api/seat", "http://pages.test"), (403, false));
        assert_eq!(call("/api/console/data/status", &cluster.lobby.url()), (403, false));
    }
}

#[test]
fn a_machine_that_is_set_up_wrongly_says_how() {
    let nats = Nats::start();
    let (url, new) = (nats.url(), || TempDir::new().unwrap());
    assert!(failure(&["--cluster", &url]).contains("lobby or rooms"));
    assert!(failure(&["logic", "--cluster", &url, "--role", "rooms"]).contains("one process"));
    let with_password = failure(&["--cluster", &url.replace("//", "//me:hunter2@"), "--role", "rooms"]);
    assert!(with_password.contains("--cluster-credentials") && !with_password.contains("hunter2"));

    let node = Machine::start(new(), "rooms", &["--cluster", &url]);
    node.await_health("lobby");
    let mut first = Machine::start(new(), "lobby", &["--cluster", &url, "--tick-rate", "20"]);
    node.await_health("--tick-rate 20");
    first.await_health("no room node");
    let mut second = Machine::start(new(), "lobby", &["--cluster", &url]);
    second.await_health(&format!("another lobby, at {}", first.url()));

    first.kill();
    assert!(
        failure_in(first.folder.path(), &["--cluster", &url, "--role", "rooms"]).contains("a state folder of its own")
    );
    let health = second.get("/healthz").1;
    let name = &health.split_once("--replace-lobby ").expect("the way to take over").1[..16];
    second.kill();
    let second = Machine::start(new(), "lobby", &["--cluster", &url, "--replace-lobby", name]);
    wait_until("the second lobby to take over", || second.get("/healthz").0 == 200 && node.get("/healthz").0 == 200);
}
