//! What a mode adds to the command line and the console. Neither is game logic, so both may do I/O.

use pulsegate_wire::protocol::Refusal;
use serde_json::Value;

use super::Modes;

/// A subcommand named after its mode. Derive `Parser` from [`pulsegate::clap`](crate::clap), and name the type in
/// [`Mode::TOOL`](super::Mode::TOOL).
pub trait Tool: clap::Parser {
    /// Runs in place of the server, with the parsed arguments. An error makes the program fail.
    fn run(self, modes: &Modes) -> anyhow::Result<()>;
}

/// A [`Tool`] with its type erased.
#[derive(Clone, Copy)]
pub struct ToolEntry {
    /// Describes its arguments and its help.
    pub command: fn() -> clap::Command,
    /// Runs it with the arguments that `command` has matched.
    pub run: fn(&clap::ArgMatches, &Modes) -> anyhow::Result<()>,
}

impl ToolEntry {
    /// The entry for `T`, to put in [`Mode::TOOL`](super::Mode::TOOL).
    pub const fn of<T: Tool>() -> Self {
        Self { command: T::command, run: |matches, modes| T::from_arg_matches(matches)?.run(modes) }
    }
}

/// A call at `/api/console/MODE/NAME`, for designers and operators. It runs on a thread of its own, and changes nothing.
#[derive(Clone, Copy)]
pub struct ConsoleCall {
    /// The last part of its URL.
    pub name: &'static str,
    /// Takes the request's JSON object, and gives the answer.
    pub run: fn(Value) -> Result<Value, Refusal>,
}
