//! `pulsegate bots`: real clients, played by a mode's brain.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::value_parser;
use pulsegate_net::bot::Wish;
use pulsegate_net::swarm::{self, Plan, SwarmError, Until};
use pulsegate_net::{Fingerprint, Options, Server, Transport};
use pulsegate_wire::brain::BrainKind;
use pulsegate_wire::link::lossy::Conditions;
use pulsegate_wire::protocol::Refusal;
use pulsegate_world::world::Modes;

use super::say;

/// Each player takes one of the machine's ports.
const PLAYERS_MAX: i64 = 20_000;
/// With more, the link's silence limit would end a handshake before it is through.
const DELAY_MS_MAX: u64 = 2000;
/// In place of a mode, for bots that only stay connected.
const LOBBY: &str = "lobby";
/// Open files beside the players' sockets.
const SPARE_FILES: u64 = 128;

/// Play real clients against a server
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("until").required(true))]
pub struct BotsCommand {
    /// The address that the server printed
    #[arg(long, value_name = "URL")]
    server: String,
    /// Trust only the certificate with this SHA-256 fingerprint [default: trust the system's roots]
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<Fingerprint>,
    /// The mode to play, or `lobby` to stay there and do nothing
    #[arg(long)]
    mode: String,
    /// How many bots play, each as a guest with a socket of its own
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=PLAYERS_MAX))]
    players: u32,
    /// Stop this long after all are in play
    #[arg(long, group = "until", value_name = "S", value_parser = positive_seconds)]
    seconds: Option<Duration>,
    /// Stop when this many matches have ended
    #[arg(long, group = "until", value_name = "K", value_parser = value_parser!(u32).range(1..))]
    matches: Option<u32>,
    /// The map to ask for [default: the server's rotation]
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// How the bots play [default: the brain that holds the mode's empty seats]
    #[arg(long, value_name = "NAME")]
    brain: Option<String>,
    #[arg(long, value_enum, default_value = "udp")]
    transport: TransportName,
    /// Lose this share of packets in each direction
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = percent)]
    loss: f64,
    /// Add this much to the round trip, half in each direction. With a range such as 20-200, each bot has its own
    #[arg(long, value_name = "MS", default_value = "0", value_parser = delays)]
    delay: RangeInclusive<Duration>,
    /// Only about 100 bots decode their views and the rest acknowledge them, for a brain that does not look
    #[arg(long)]
    skim: bool,
    /// Play for this many seconds before printing `playing` and starting to measure
    #[arg(long, value_name = "S", default_value_t = 0)]
    warmup: u32,
    /// Drives the brains' choices and the losses
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum TransportName {
    Udp,
    Ws,
}

impl BotsCommand {
    /// Plays until the time or the count of matches is reached, and prints the report.
    pub fn run(self, modes: &Modes) -> anyhow::Result<()> {
        let brains = |mode: &str| modes.get(mode).map(|mode| mode.brains).filter(|brains| !brains.is_empty());
        let other_brains = modes.iter().filter_map(|mode| Some((mode.name.into(), *mode.brains.first()?))).collect();
        let plan = Plan { other_brains, ..self.plan(&brains)? };
        let server =
            self.fingerprint.map_or_else(|| Server::new(&self.server), |pin| Server::pinned(&self.server, pin))?;
        let files = u64::from(self.players) + SPARE_FILES;
        let allowed = rlimit::increase_nofile_limit(files).context("cannot raise the limit on open files")?;
        anyhow::ensure!(
            allowed >= files,
            "{} bots need {files} open files, and only {allowed} are allowed",
            self.players
        );

        let report = swarm::run(&server, &plan, || eprintln!("playing")).map_err(|error| match &error {
            SwarmError::SignIn(refusal) if [Refusal::TOO_FAST, Refusal::FULL].contains(&&*refusal.code) => {
                anyhow!("{error} A server started with --load-test takes any number of players from one address.")
            }
            _ => error.into(),
        })?;
        let text = if self.json { serde_json::to_string(&report)? } else { report.to_string() };
        say(text)
    }

    fn game(&self, brains: &dyn Fn(&str) -> Option<&'static [BrainKind]>) -> anyhow::Result<(Wish, BrainKind)> {
        let Self { mode, brain, .. } = self;
        let kinds = brains(mode).with_context(|| format!("there is no mode called {mode:?}"))?;
        let kind = kinds.iter().find(|kind| brain.as_ref().is_none_or(|name| name == kind.name));
        let brain = *kind.with_context(|| match (brain, kinds.iter().map(|kind| kind.name).collect::<Vec<_>>()) {
            (Some(name), names) if !names.is_empty() => {
                format!("{mode} has no brain called {name:?}; it has {}", names.join(", "))
            }
            _ => format!("{mode} has no bots"),
        })?;
        Ok((Wish { mode: mode.clone(), map: self.map.clone() }, brain))
    }

    fn plan(&self, brains: &dyn Fn(&str) -> Option<&'static [BrainKind]>) -> anyhow::Result<Plan> {
        let game = (self.mode != LOBBY).then(|| self.game(brains)).transpose()?;
        anyhow::ensure!(game.is_some() || self.matches.is_none(), "no match ends in the lobby: give --seconds");
        let transport = match self.transport {
            TransportName::Udp => Transport::Udp,
            TransportName::Ws => Transport::WebSocket,
        };
        let delay = *self.delay.start() / 2;
        let conditions = Conditions { loss: self.loss / 100.0, delay, ..Conditions::default() };
        let matches = self.matches.map(|matches| Until::Matches(matches as usize));
        Ok(Plan {
            players: self.players as usize,
            game,
            other_brains: Vec::new(),
            skims: self.skim,
            delay_spread: *self.delay.end() / 2 - delay,
            options: Options { transport, conditions, seed: self.seed },
            warmup: Duration::from_secs(self.warmup.into()),
            until: self.seconds.map(Until::Elapsed).or(matches).context("give --seconds or --matches")?,
        })
    }
}

fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    let length = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    length.filter(|length| !length.is_zero()).ok_or("give a number of seconds above 0")
}

fn delays(text: &str) -> Result<RangeInclusive<Duration>, String> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most @ ..=DELAY_MS_MAX)) if least <= most => {
            Ok(Duration::from_millis(least)..=Duration::from_millis(most))
        }
        _ => Err(format!("give milliseconds up to {DELAY_MS_MAX}, or a range such as 20-200")),
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    percent.filter(|percent| (0.0..100.0).contains(percent)).ok_or("give a percentage from 0 to below 100")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        bots: BotsCommand,
    }

    fn plan(arguments: &str) -> Result<Plan, String> {
        let words = "bots --server 127.0.0.1:0 --players 3".split(' ').chain(arguments.split(' '));
        let Line { bots } = Line::try_parse_from(words).map_err(|error| error.to_string())?;
        bots.plan(&|mode| (mode == "tanks").then_some(pulsegate_tanks::bots::BRAINS)).map_err(|e| e.to_string())
    }

    #[test]
    fn loss_is_per_direction_and_delay_per_round_trip() {
        let plan = plan("--mode tanks --seconds 1.5 --loss 5% --delay 150 --transport ws").unwrap();
        let conditions = Conditions { loss: 0.05, delay: Duration::from_millis(75), ..Conditions::default() };
        assert_eq!(plan.options, Options { transport: Transport::WebSocket, conditions, seed: 0 });
        assert_eq!(plan.game.unwrap().1.name, "hunter");
    }

    #[test]
    fn a_range_of_delays_is_spread_over_every_room() {
        let plan = plan("--mode tanks --seconds 1 --delay 20-200").unwrap();
        for room in 0..100 {
            let trips = || (0..10).map(|seat| plan.options_of(room * 10 + seat).conditions.delay.as_millis() * 2);
            assert!((20..50).contains(&trips().min().unwrap()) && (170..=200).contains(&trips().max().unwrap()));
        }
    }

    #[test]
    fn a_wrong_command_line_is_refused_with_its_cause() {
        for (arguments, cause) in [
            ("--mode tanks", "--seconds"),
            ("--mode tanks --seconds 1 --matches 1", "cannot be used with"),
            ("--mode tanks --seconds 0", "above 0"),
            ("--mode tanks --seconds inf", "above 0"),
            ("--mode tanks --seconds 1 --loss 100", "below 100"),
            ("--mode tanks --seconds 1 --loss NaN", "below 100"),
            ("--mode tanks --seconds 1 --delay 200-20", "such as 20-200"),
            ("--mode tanks --seconds 1 --delay 2001", "up to 2000"),
            ("--mode lobby --matches 1", "give --seconds"),
            ("--mode chess --seconds 1", "no mode called \"chess\""),
            ("--mode tanks --seconds 1 --brain idle", "it has hunter, wander"),
        ] {
            let error = plan(arguments).unwrap_err();
            assert!(error.contains(cause), "{arguments}: {error}");
        }
    }
}
