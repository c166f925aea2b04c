//! The gateway side of a server: its ports, its HTTP thread and the tick's clock.

use std::io::IsTerminal;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use prometheus_client::registry::Registry;
use pulsegate_gateway::gateway::http::{self, Exposure, HttpServer, Tls};
use pulsegate_gateway::gateway::sockets::{BUFFER_BYTES, SystemSockets};
use pulsegate_gateway::gateway::{Gateway, Limits};
use pulsegate_net::Fingerprint;
use pulsegate_world::world::Modes;

use super::exposure::{addresses_of, exposure};
use super::{Metronome, log};
use crate::settings::{Settings, is_loopback};

/// The half of a server that faces the network, in `serve` and in `gateway` alike.
pub struct Front {
    /// Holds the links. The tick's thread drains it and delivers to it.
    pub gateway: Gateway,
    /// Says when the next tick is due.
    pub metronome: Metronome,
    /// Where players open the game, without a closing slash.
    pub public_url: String,
    /// The `host:port` that tickets name.
    pub public_udp: String,
    /// What native clients pin, if the certificate is self-signed.
    pub fingerprint: Option<Fingerprint>,
    exposure: Exposure,
    /// With `lan`: the public URL, then the machine's others.
    to_share: Option<Vec<String>>,
    listener: Option<TcpListener>,
    http: Option<HttpServer>,
    udp: SocketAddr,
    http_limits: http::Limits,
}

impl Front {
    /// Takes the ports. Nothing is answered until [`Front::open`].
    pub fn bind(settings: &Settings) -> anyhow::Result<Self> {
        let Settings { http, udp, lane, load_test, players_per_address, .. } = *settings;
        // Each WebSocket is an open file, and the usual soft limit is 1,024.
        rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
        let listener =
            http::bind(http).with_context(|| format!("cannot listen for HTTP on {http} (--http sets another)"))?;
        let limits = Limits::new(lane, load_test).with_players_per_address(players_per_address);
        let sockets = SystemSockets::bind(udp, settings.shards, limits.udp_links_max, BUFFER_BYTES);
        let sockets = sockets.with_context(|| format!("cannot listen for UDP on {udp} (--udp sets another)"))?;
        let (udp, now) = (sockets[0].address(), Instant::now());
        let (gateway, metronome) = (Gateway::new(sockets, lane, limits, now)?, Metronome::new(settings.tick_rate, now));
        let exposure = exposure(settings)?;
        let fingerprint = exposure.tls.as_ref().filter(|_| settings.tls_cert.is_none()).map(Tls::fingerprint);
        let urls: Vec<String> = match &settings.public_url {
            Some(url) => vec![url.clone()],
            None => addresses_of(listener.local_addr()?)?.into_iter().map(|at| url(&exposure, at)).collect(),
        };
        if settings.lan && addresses_of(http)?.into_iter().all(is_loopback) {
            tracing::warn!("this machine is on no network, so nobody else can join; connect it and start again");
        }
        let (public_url, to_share) = (urls[0].clone(), settings.lan.then_some(urls));
        let public_udp = settings.public_udp.clone().unwrap_or(udp.to_string());
        gateway.advertise_udp(&public_udp);
        Ok(Self {
            gateway,
            metronome,
            public_url,
            public_udp,
            fingerprint,
            exposure,
            to_share,
            listener: Some(listener),
            http: None,
            udp,
            http_limits: http::Limits::new(load_test).with_players_per_address(players_per_address),
        })
    }

    /// Serves HTTP, starts the clock and says where to play.
    pub fn open(&mut self, logic: Arc<dyn http::Logic>, modes: &Modes) -> anyhow::Result<()> {
        let listener = self.listener.take().expect("opened once");
        let (address, mut registry) = (listener.local_addr()?, Registry::default());
        self.gateway.register_metrics(&mut registry);
        self.metronome.register_metrics(&mut registry);
        let config = http::Config {
            door: self.gateway.door(),
            logic: self.metronome.heartbeat.before(logic),
            registry,
            limits: self.http_limits,
            exposure: self.exposure.clone(),
            pages: http::Pages::new(modes.shell(), modes.iter().map(|mode| (mode.name, mode.page))),
        };
        self.http = Some(HttpServer::start(listener, config)?);
        self.metronome.start(Instant::now());
        self.announce(&url(&self.exposure, address))
    }

    /// One line for programs, and a few for people.
    fn announce(&self, bound_url: &str) -> anyhow::Result<()> {
        let Self { public_url: url, udp, fingerprint, .. } = self;
        let public = if url == bound_url { String::new() } else { format!(" public={url}") };
        let pin = fingerprint.map(|fingerprint| format!(" fingerprint={fingerprint}")).unwrap_or_default();
        log::ready(format!("http={bound_url} udp={udp}{public}{pin}"))?;
        match self.to_share.as_deref() {
            Some([first, others @ ..]) => {
                log::plain(format_args!(
                    "\n  Pulsegate is running until Ctrl-C. Share this address:\n\n      {first}/\n"
                ));
                others
                    .iter()
                    .for_each(|other| log::plain(format_args!("  On this machine's other network, it is {other}/")));
            }
            _ if std::io::stderr().is_terminal() => {
                log::plain(format_args!("\n  Pulsegate is running. Play at {url}/ and stop it with Ctrl-C."));
            }
            _ => return Ok(()),
        }
        if let Some(fingerprint) = fingerprint {
            log::plain(format_args!(
                "  Browsers warn once, because the certificate is self-signed. Its SHA-256 fingerprint is"
            ));
            log::plain(format_args!("  {fingerprint}"));
        }
        log::plain(format_args!("  Run it and edit the game at {url}/console, with the state folder's admin-token.\n"));
        Ok(())
    }

    /// Tells every client to come back, and closes the ports.
    pub fn stop(mut self) {
        self.gateway.stop(Instant::now());
    }
}

fn url(exposure: &Exposure, address: SocketAddr) -> String {
    let (scheme, usual_port) = if exposure.tls.is_some() { ("https", ":443") } else { ("http", ":80") };
    // As a browser writes an origin, with which room nodes compare it.
    format!("{scheme}://{}", address.to_string().trim_end_matches(usual_port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_leaves_out_its_usual_port() {
        let plain = |address: &str| url(&Exposure::default(), address.parse().unwrap());
        assert_eq!([plain("[::80]:80"), plain("10.0.0.1:8080")], ["http://[::80]", "http://10.0.0.1:8080"]);
    }
}
