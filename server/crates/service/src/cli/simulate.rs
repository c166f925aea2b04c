//! `pulsegate simulate`: bots play in this process, as fast as the machine goes.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use pulsegate_base::result::MatchResult;
use pulsegate_world::offline::Exhibition;
use pulsegate_world::world::DataSource;
use pulsegate_world::world::{Lifetime, Modes};
use serde::Serialize;

use super::say;
use crate::settings::Settings;

#[derive(Debug, clap::Args)]
pub struct SimulateCommand {
    #[arg(long)]
    mode: String,
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    matches: u32,
    /// The same seed and data give the same matches
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The map or the queue to play [default: each of the mode's in turn]
    #[arg(long, value_name = "NAME", visible_alias = "queue")]
    map: Option<String>,
    /// The folder of game data [default: assets/data if that is there, else the built-in copy]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Write each match's replay to this folder
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// Fail unless each match replays, and goes the same way when restored beside another room
    #[arg(long)]
    check: bool,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    matches: u32,
    ticks: u64,
    /// By team. In co-op, the second is the game itself.
    wins: Vec<u32>,
    draws: u32,
    timeouts: u32,
}

impl SimulateCommand {
    pub fn run(self, modes: &Modes) -> anyhow::Result<()> {
        let tick_rate = Settings::default().tick_rate;
        let data = DataSource::choose(self.data.as_deref(), modes).load(modes, tick_rate)?;
        let exhibition =
            Exhibition::new(modes, &data, tick_rate, &self.mode, self.map.as_deref()).map_err(|why| anyhow!(why))?;
        // A persistent mode's match is an epoch, which has no teams.
        let has_teams = modes.get(&self.mode).is_some_and(|mode| mode.lifetime != Lifetime::Persistent);
        let mut report = Report { wins: vec![0; if has_teams { 2 } else { 0 }], ..Report::default() };
        for number in 1..=self.matches {
            let mut game =
                exhibition.play(self.seed, number).map_err(|why| anyhow!("match {number} has failed: {why}"))?;
            if self.check {
                game.try_check().map_err(|why| anyhow!("in match {number}, {why}"))?;
            }
            let result = game.result().cloned().unwrap_or(MatchResult { timed_out: true, ..MatchResult::default() });
            if has_teams {
                report.wins.resize(report.wins.len().max(result.scores.len()).max(result.teams().into()), 0);
                let wins = result.winner.and_then(|team| report.wins.get_mut(usize::from(team)));
                *wins.unwrap_or(&mut report.draws) += 1;
            }
            report.timeouts += u32::from(result.timed_out);
            report.matches += 1;
            report.ticks += u64::from(game.tick());
            if let Some(folder) = &self.replays {
                let path = folder.join(format!("{}-{}-{number:06}.replay", self.mode, self.seed));
                let written =
                    std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, game.replay().encode()));
                written.with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        if self.json {
            say(serde_json::to_string(&report)?)
        } else if !has_teams {
            let Report { matches, ticks, timeouts, .. } = report;
            let stopped = if timeouts > 0 { format!("; stopped for their length: {timeouts}") } else { String::new() };
            say(format_args!("epochs played to their end: {}, in {ticks} ticks{stopped}", matches - timeouts))
        } else {
            let Report { matches, ticks, wins, draws, timeouts } = report;
            say(format_args!(
                "matches {matches}, ticks {ticks}, wins by team {wins:?}, draws {draws}, ended by the time limit {timeouts}"
            ))
        }
    }
}
