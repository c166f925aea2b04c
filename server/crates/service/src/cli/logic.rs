//! `pulsegate logic`: blocks on its one read, and takes a tick for each pulse.

use pulsegate_base::stream::Sends;
use pulsegate_gateway::relay::{FromGateway, LogicEnd};
use pulsegate_world::world::Modes;

use crate::service::{Logic, log, on_stop_signal};
use crate::settings::Settings;

/// Runs the logic behind the relay, on this thread, until a stop signal comes or it has drained.
pub fn run(modes: &Modes, settings: &Settings) -> anyhow::Result<()> {
    let mut logic = Logic::open(modes, settings, Default::default())?;
    let mut relay = LogicEnd::listen(&settings.into())?;
    let stopper = relay.stopper();
    on_stop_signal(move || stopper.stop())?;
    log::ready(format!("relay={}", relay.address()))?;
    let (handler, mut sends) = (logic.handler(), Sends::default());
    while !logic.is_drained() {
        match relay.read() {
            Some(FromGateway::Pulse(pulse)) => {
                logic.step(&pulse, &mut sends);
                relay.send(&sends);
            }
            Some(FromGateway::Call(call, reply)) => handler.call(call, reply),
            Some(FromGateway::Disconnected) => logic.forget_links(),
            Some(FromGateway::Connected) => {}
            None => break,
        }
    }
    logic.stop()?;
    tracing::info!("stopped, with everything saved");
    Ok(())
}
