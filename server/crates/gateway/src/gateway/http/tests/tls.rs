use std::fs;
use std::path::Path;

use pulsegate_net::{Fingerprint, Server};
use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use tempfile::TempDir;

use super::*;

struct Issued {
    cert: String,
    key: String,
    fingerprint: Fingerprint,
}

fn issue(until_year: i32) -> Issued {
    let (mut params, key) = (CertificateParams::new(["localhost".to_string()]).unwrap(), KeyPair::generate().unwrap());
    params.not_after = date_time_ymd(until_year, 1, 1);
    let cert = params.self_signed(&key).unwrap();
    Issued { cert: cert.pem(), key: key.serialize_pem(), fingerprint: Fingerprint::of(cert.der()) }
}

fn install(folder: &Path, cert: &str, key: &str) {
    fs::write(folder.join("cert"), cert).and_then(|()| fs::write(folder.join("key"), key)).unwrap();
}

fn load(folder: &Path) -> anyhow::Result<Tls> {
    Tls::from_files(&folder.join("cert"), &folder.join("key"))
}

fn site(tls: &Tls, limits: Limits) -> Site {
    Site::exposed(limits, Exposure { tls: Some(tls.clone()), ..Exposure::default() })
}

fn self_signed() -> Tls {
    Tls::self_signed(&TempDir::new().unwrap().path().join("pem"), vec!["localhost".into()]).unwrap()
}

fn guest(site: &Site, pin: Fingerprint) -> Result<Value, Refusal> {
    Server::pinned(&site.address.to_string(), pin)?.post("guest", &())
}

#[test]
fn a_renewal_is_taken_up_and_a_bad_one_leaves_the_old_certificate() {
    let (folder, old, new, expired) = (TempDir::new().unwrap(), issue(3000), issue(3001), issue(2001));
    install(folder.path(), &old.cert, &old.key);
    let (tls, mut registry) = (load(folder.path()).unwrap(), Registry::default());
    tls.register_metrics(&mut registry);
    let shows = |line: &str| {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).unwrap();
        text.contains(&format!("\npulsegate_tls_{line}\n"))
    };
    let site = site(&tls, Limits::new(false));
    assert!(shows("expiry_timestamp_seconds 32503680000"));

    install(folder.path(), &new.cert, &old.key);
    wait_until(|| shows("renewal_failing 1"));
    guest(&site, old.fingerprint).unwrap();

    install(folder.path(), &new.cert, &new.key);
    wait_until(|| shows("renewal_failing 0"));
    guest(&site, new.fingerprint).unwrap();
    assert!(guest(&site, old.fingerprint).unwrap_err().reason.contains("pinned fingerprint"));
    assert!(shows("expiry_timestamp_seconds 32535216000"));

    install(folder.path(), &expired.cert, &expired.key);
    wait_until(|| shows("renewal_failing 1"));
    guest(&site, new.fingerprint).unwrap();
}

#[test]
fn a_pair_that_cannot_be_used_is_refused_with_its_cause_and_none_of_the_key() {
    let (folder, Issued { cert, key, .. }, other) = (TempDir::new().unwrap(), issue(3000), issue(3000));
    let fault = || format!("{:#}", load(folder.path()).err().unwrap());
    assert!(fault().contains("cannot read"));
    for (cert, key, cause) in [
        (&cert[..], &other.key[..], "does not belong"),
        (&cert[..200], &key, "cut short"),
        (&key, &cert, "no certificate"),
        (&cert, "", "no whole private key"),
        (&cert, &key.replace('\n', " "), "no whole private key"),
    ] {
        install(folder.path(), cert, key);
        assert!(fault().contains(cause) && !fault().contains("BEGIN"), "{}", fault());
    }
    let both = format!("\u{FEFF}Bag Attributes\n{key}{cert}").replace('\n', "\r\n");
    install(folder.path(), &both, &both);
    load(folder.path()).unwrap();
}

#[test]
fn plain_http_at_the_tls_port_is_pointed_to_https_and_does_nothing() {
    let site = site(&self_signed(), Limits::new(false));
    let page = site.send("GET /console?a=b", "", "").page();
    assert_eq!((page.status, page.header("location")), (307, Some("https://game.test/console?a=b")));
    site.post("guest", json!({})).assert_refused(400, "needs_tls");
    site.send_raw("GET / HTTP/1.0\r\n\r\n").page().assert_refused(400, "needs_tls");
    assert_eq!(site.send("GET /ws", UPGRADE, "").page().status, 307);
    assert!(site.door.tickets.lock().unwrap().is_empty() && site.door.sockets.lock().unwrap().is_empty());
}

#[test]
fn a_handshake_that_stalls_is_closed() {
    let site = site(&self_signed(), Limits { read_wait: Duration::from_millis(100), ..Limits::new(false) });
    assert_eq!(site.send_raw("").rest(), "");
    assert_eq!(site.send_raw(b"\x16\x03\x01\x02\x00\x01").rest(), "");
}

#[test]
fn stalled_handshakes_keep_nobody_out() {
    let tls = self_signed();
    let site = site(&tls, Limits { connections_max: 8, read_wait: Duration::from_secs(3600), ..Limits::new(false) });
    let _stalled: Vec<_> = (0..40).map(|_| site.send_raw(b"\x16\x03\x01\x02\x00\x01")).collect();
    guest(&site, tls.fingerprint()).unwrap();
}

#[test]
fn https_at_a_plain_port_is_explained() {
    let refusal = guest(&Site::new(), self_signed().fingerprint()).unwrap_err();
    assert!(refusal.reason.contains("try http://"), "{refusal}");
}
