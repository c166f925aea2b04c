//! The command line, a file per command.

mod accept_loss;
mod backup;
mod balance;
pub mod bots;
pub mod data;
mod drain;

mod gateway;

pub mod logic;
mod new;
mod replay;
mod schema;
pub mod serve;
mod simulate;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use pulsegate_world::world::Modes;

use crate::service::log;
use crate::settings::{Settings, SettingsArgs};

/// An authoritative game server. Without a command, it serves.
#[derive(Debug, Parser)]
#[command(name = "pulsegate", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Write a game's crate of your own, from a template
    New(new::NewCommand),
    /// Print the types of every mode's messages, rows and records, for clients
    Schema(schema::SchemaCommand),
    /// Run the gateway and the logic in one process
    Serve(SettingsArgs),
    /// Run the gateway alone, which keeps players connected while the logic restarts
    Gateway(SettingsArgs),
    /// Run the logic alone, behind a gateway
    Logic(SettingsArgs),
    /// Have a running server start no more matches, and stop when the last has ended
    Drain(drain::DrainCommand),
    /// Copy a state folder consistently, even while it is being served
    Backup(backup::BackupCommand),
    /// Have a stopped server go on without what its state folder has lost, or give up a room
    AcceptLoss(accept_loss::AcceptLossCommand),
    /// Play real clients against a server
    Bots(bots::BotsCommand),
    /// Have bots play matches in this process, as fast as the machine goes
    Simulate(simulate::SimulateCommand),
    /// Have bots play many matches, and write a page on how each hero did
    Balance(balance::BalanceCommand),
    /// Run replays and journals again
    #[command(subcommand)]
    Replay(replay::ReplayCommand),
    /// A designer's tools for game data
    #[command(subcommand)]
    Data(data::DataCommand),
}

/// The whole command line, for a binary that brings its own modes.
pub fn main(modes: &Modes) -> ExitCode {
    let _flush = log::FlushOnDrop;
    let tools = modes.iter().filter_map(|mode| Some((mode.tool?.command)().name(mode.name)));
    let matches = Cli::command().subcommands(tools).get_matches();
    let outcome = match matches.subcommand().and_then(|(name, matches)| Some((modes.get(name)?.tool?, matches))) {
        Some((tool, matches)) => (tool.run)(matches, modes),
        None => {
            let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
            run(cli.command.unwrap_or(Command::Serve(cli.settings)), modes)
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has left, as `head` does. A shell gives that this status, and no message.
        Err(error)
            if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::from(141)
        }
        Err(error) => {
            log::error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// `println!` panics on a closed pipe.
fn say(line: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

fn run(command: Command, modes: &Modes) -> anyhow::Result<()> {
    match command {
        Command::New(command) => command.run(),
        Command::Schema(command) => command.run(modes),
        Command::Serve(flags) => serve::run(modes, &settings_with_log(&flags)?),
        Command::Gateway(flags) => gateway::run(modes, &of_half(&flags)?),
        Command::Logic(flags) => logic::run(modes, &of_half(&flags)?),
        Command::Drain(command) => command.run(),
        Command::Backup(command) => command.run(),
        Command::AcceptLoss(command) => command.run(),

        Command::Bots(command) => command.run(modes),
        Command::Simulate(command) => command.run(modes),
        Command::Balance(command) => command.run(modes),
        Command::Replay(command) => command.run(modes),
        Command::Data(command) => command.run(modes, Settings::default().tick_rate),
    }
}

/// For a gateway or a logic on its own.
fn of_half(flags: &SettingsArgs) -> anyhow::Result<Settings> {
    let settings = settings_with_log(flags)?;
    anyhow::ensure!(settings.cluster.is_none(), "a cluster's machine is one process: use `pulsegate serve`");
    Ok(settings)
}

fn settings_with_log(flags: &SettingsArgs) -> anyhow::Result<Settings> {
    let settings = flags.resolve()?;
    log::start(&settings)?;
    Ok(settings)
}
