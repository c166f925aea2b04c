//! Refuses queues and options that the lobby could not honour, when the game data is loaded.

use pulsegate_data::{Loader, Place};
use pulsegate_wire::protocol::login::ModeOffer;
use pulsegate_wire::protocol::options::MatchOption;

/// `None` once it has reported a fault. The data of a replay or a journal has passed already, under its own build.
pub(super) fn check(mode: &ModeOffer, loader: &mut Loader) -> Option<()> {
    let mut flaws = Vec::new();
    for (index, queue) in mode.queues.iter().enumerate() {
        flaws.extend(queue.flaw().map(|flaw| format!("the queue `{}` {flaw}", queue.name)));
        if mode.queues[..index].iter().any(|earlier| earlier.name == queue.name) {
            flaws.push(format!("two queues are named `{}`: tell them apart with `QueueOffer::named`", queue.name));
        }
    }
    for (index, option) in mode.options.iter().enumerate() {
        if let Err(refusal) = option.check(&option.default) {
            flaws.push(format!("the default of the option `{}` is not allowed: {}", option.name, refusal.reason));
        }
        if mode.options[..index].iter().any(|earlier| earlier.name == option.name) {
            flaws.push(format!("two options are named `{}`", option.name));
        }
    }
    if mode.options.len() > MatchOption::COUNT_MAX {
        flaws.push(format!("there are {} options, and {} are allowed", mode.options.len(), MatchOption::COUNT_MAX));
    }
    if flaws.is_empty() || loader.is_recorded() {
        return Some(());
    }
    flaws.into_iter().for_each(|flaw| loader.report(Place::file(format!("{}/", mode.name)).fault(flaw)));
    None
}
