//! `pulsegate serve`: the gateway and the logic on one thread, with nothing between them but a buffer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use pulsegate_base::stream::{Pulse, Sends};
use pulsegate_host::cluster::Address;
use pulsegate_world::world::Modes;

use crate::service::{Front, Logic, on_stop_signal};
use crate::settings::Settings;

/// Runs a whole server, ticking on this thread, until a stop signal comes or it has drained.
pub fn run(modes: &Modes, settings: &Settings) -> anyhow::Result<()> {
    let stopping = Arc::new(AtomicBool::new(false));
    let signalled = stopping.clone();
    on_stop_signal(move || signalled.store(true, Ordering::Relaxed))?;
    let mut front = Front::bind(settings)?;
    let address = Address { url: front.public_url.clone(), fingerprint: front.fingerprint.map(|it| it.to_string()) };
    let mut logic = Logic::open(modes, settings, address)?;
    front.open(logic.handler(), modes)?;
    let (mut pulse, mut sends) = (Pulse::default(), Sends::default());
    while !stopping.load(Ordering::Relaxed) && !logic.is_drained() {
        std::thread::sleep(front.metronome.until_due(Instant::now()));
        let now = Instant::now();
        front.metronome.tick(now);
        front.gateway.drain(now);
        front.gateway.pulse(now, &mut pulse);
        logic.step(&pulse, &mut sends);
        front.gateway.deliver(now, &sends).expect("the host writes whole items");
    }
    front.stop();
    logic.stop()?;
    tracing::info!("stopped, with everything saved");
    Ok(())
}
