//! `pulsegate gateway`: keeps the links and the beat, whether or not a logic is there.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use pulsegate_base::stream::Pulse;
use pulsegate_gateway::relay::{FromLogic, GatewayEnd};
use pulsegate_world::world::Modes;

use crate::service::{Front, on_stop_signal};
use crate::settings::{SELF_SIGNED, Settings};

pub fn run(modes: &Modes, settings: &Settings) -> anyhow::Result<()> {
    // The state folder is the logic's.
    let self_signed = settings.self_signed.clone().or_else(|| Some(settings.relay_key.with_file_name(SELF_SIGNED)));
    let settings = &Settings { self_signed, ..settings.clone() };
    let stopping = Arc::new(AtomicBool::new(false));
    let signalled = stopping.clone();
    on_stop_signal(move || signalled.store(true, Ordering::Relaxed))?;
    let (mut front, mut relay) = (Front::bind(settings)?, GatewayEnd::dial(settings.into())?);
    front.open(relay.logic(), modes)?;
    let mut pulse = Pulse::default();
    while !stopping.load(Ordering::Relaxed) {
        while let Some(news) = relay.receive(front.metronome.until_due(Instant::now())) {
            match news {
                FromLogic::Connected => front.gateway.logic_restarted(),
                FromLogic::Sends(sends) => {
                    if let Err(error) = front.gateway.deliver(Instant::now(), &sends) {
                        tracing::error!("the logic has sent something unreadable: {error}");
                    }
                }
                FromLogic::Disconnected => {}
            }
        }
        let now = Instant::now();
        front.metronome.tick(now);
        front.gateway.drain(now);
        if relay.is_ready() {
            front.gateway.pulse(now, &mut pulse);
            relay.send(&pulse);
        }
    }
    front.stop();
    Ok(())
}
