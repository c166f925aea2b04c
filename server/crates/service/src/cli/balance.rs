//! `pulsegate balance`: bots play on all cores, and a page shows how each hero did.

use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use pulsegate_world::world::DataSource;
use pulsegate_world::world::Modes;
use serde_json::json;

use super::say;
use crate::balance::{self, Plan, Progress, Report, Series, Version};
use crate::settings::Settings;

const REDRAW_EVERY: Duration = Duration::from_millis(100);

#[derive(Debug, clap::Args)]
pub struct BalanceCommand {
    /// A mode that has heroes [default: the first of them]
    #[arg(long)]
    mode: Option<String>,
    /// The kind of match [default: the mode's first]
    #[arg(long, value_name = "NAME")]
    queue: Option<String>,
    /// How many to play with each version of the data
    #[arg(long, value_name = "K", default_value_t = 1000)]
    matches: u32,
    /// The same seed and data give the same report
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The folder of game data [default: assets/data if that is there, else the built-in copy]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// An earlier version of the data, to compare with on the same seeds
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// The page to write
    #[arg(long, short, value_name = "FILE", default_value = "balance.html")]
    output: PathBuf,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

impl BalanceCommand {
    pub fn run(self, modes: &Modes) -> anyhow::Result<()> {
        let tick_rate = Settings::default().tick_rate;
        let load = |source: DataSource| {
            let label = source.0.as_ref().map_or("the built-in data".into(), |folder| folder.display().to_string());
            source.load(modes, tick_rate).map(|data| Version { label, data })
        };
        let now = load(DataSource::choose(self.data.as_deref(), modes))?;
        let against = self.against.map(|folder| load(DataSource(Some(folder)))).transpose()?;
        let first = || Some(balance::playable(modes, &now.data).next()?.mode.name.clone());
        let mode = self.mode.or_else(first).context("no mode of this build has heroes")?;
        let plan = Plan { mode, queue: self.queue, matches: self.matches, seed: self.seed, tick_rate };
        let series = Series::new(modes, plan, now, against).map_err(|why| anyhow!(why))?;
        // Opened first, so that a wrong path costs no matches, and emptied last, so that a failure costs no page.
        let cannot_write = || format!("cannot write {}", self.output.display());
        std::fs::File::options().create(true).append(true).open(&self.output).with_context(cannot_write)?;
        let report = play(&series, self.threads.map_or_else(balance::cores, usize::from))?;
        std::fs::write(&self.output, report.page()).with_context(cannot_write)?;
        let summary =
            format!("bots played {} matches of {}: open {}", series.matches(), report.mode, self.output.display());
        if self.json {
            eprintln!("{summary}");
            say(json!(report))?;
        } else {
            say(summary)?;
        }
        Ok(())
    }
}

/// The bar shows only on a terminal.
fn play(series: &Series, threads: usize) -> anyhow::Result<Report> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left")?;
    let (bar, progress) = (ProgressBar::new(series.matches().into()).with_style(style), Progress::default());
    let report = std::thread::scope(|scope| {
        let (playing, ended) = channel::<()>();
        let (bar, progress) = (&bar, &progress);
        scope.spawn(move || {
            while ended.recv_timeout(REDRAW_EVERY) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(progress.played().into());
            }
        });
        let report = series.play(threads, false, progress);
        drop(playing);
        report
    });
    bar.finish_and_clear();
    report.map_err(|why| anyhow!(why))
}
