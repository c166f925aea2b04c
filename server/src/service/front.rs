//! The gateway side of a server: its ports, its HTTP thread and the tick's clock.

use std::io::IsTerminal;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use prometheus_client::registry::Registry;

use super::Metronome;
use crate::gateway::http::{self, HttpServer};
use crate::gateway::sockets::{BUFFER_BYTES, SystemSockets};
use crate::gateway::{Gateway, Limits};
use crate::settings::Settings;

pub struct Front {
    pub gateway: Gateway,
    pub metronome: Metronome,
    /// Where players open the game, without a closing slash.
    pub public_url: String,
    /// The `host:port` that tickets name.
    pub public_udp: String,
    listener: Option<TcpListener>,
    http: Option<HttpServer>,
    udp: SocketAddr,
    load_test: bool,
}

impl Front {
    /// Takes the ports. Nothing is answered until [`Front::open`].
    pub fn bind(settings: &Settings) -> anyhow::Result<Self> {
        let Settings { http, udp, lane, load_test, .. } = *settings;
        // Each WebSocket is an open file, and the usual soft limit is 1,024.
        rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
        let listener = TcpListener::bind(http)
            .with_context(|| format!("cannot listen for HTTP on {http} (--http sets another)"))?;
        let limits = Limits::new(lane, load_test);
        let sockets = SystemSockets::bind(udp, settings.shards, limits.udp_links_max, BUFFER_BYTES);
        let sockets = sockets.with_context(|| format!("cannot listen for UDP on {udp} (--udp sets another)"))?;
        let (udp, now) = (sockets[0].address(), Instant::now());
        let (gateway, metronome) = (Gateway::new(sockets, lane, limits, now)?, Metronome::new(settings.tick_rate, now));
        let public_url = settings.public_url.clone().unwrap_or(format!("http://{}", listener.local_addr()?));
        let public_udp = settings.public_udp.clone().unwrap_or(udp.to_string());
        gateway.advertise_udp(&public_udp);
        Ok(Self { gateway, metronome, public_url, public_udp, listener: Some(listener), http: None, udp, load_test })
    }

    /// Serves HTTP, starts the clock and says where to play.
    pub fn open(&mut self, logic: Arc<dyn http::Logic>) -> anyhow::Result<()> {
        let listener = self.listener.take().expect("opened once");
        let (address, mut registry) = (listener.local_addr()?, Registry::default());
        self.gateway.register_metrics(&mut registry);
        self.metronome.register_metrics(&mut registry);
        let config =
            http::Config { door: self.gateway.door(), logic, registry, limits: http::Limits::new(self.load_test) };
        self.http = Some(HttpServer::start(listener, config)?);
        self.metronome.start(Instant::now());
        println!("ready http=http://{address} udp={}", self.udp);
        if std::io::stderr().is_terminal() {
            let url = &self.public_url;
            eprintln!("\n  Pulsegate is running. Play at {url}/ and stop it with Ctrl-C.");
            eprintln!("  Edit the game at {url}/console, with the state folder's admin-token.\n");
        }
        Ok(())
    }

    /// Tells every client to come back, and closes the ports.
    pub fn stop(mut self) {
        self.gateway.stop(Instant::now());
    }
}
