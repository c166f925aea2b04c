//! `pulsegate replay`: runs replays and journals again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use pulsegate_data::Files;
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::journal::{JOURNAL, LogSpan, REPLAYS, Reading, Replay};
use pulsegate_world::offline::{Library, Rerun, Verified, verify};
use pulsegate_world::world::Modes;
use serde_json::json;

use super::say;

#[derive(Debug, clap::Subcommand)]
pub enum ReplayCommand {
    /// Run records again, and name the first hash that differs
    Verify {
        /// Replays, folders of replays, journal folders or state folders
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Print the outcome as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Run one room up to a tick, and print its state as JSON
    Show {
        /// A replay, a journal folder or a state folder
        path: PathBuf,
        /// Which room of a journal; 0 is the lobby
        #[arg(long)]
        area: Option<AreaId>,
        /// The room's own tick [default: its last]
        #[arg(long)]
        tick: Option<u32>,
    },
}

impl ReplayCommand {
    pub fn run(self, modes: &Modes) -> anyhow::Result<()> {
        match self {
            Self::Verify { paths, json } => verify_all(modes, &paths, json),
            Self::Show { path, area, tick } => {
                show(modes, &path, area, tick).with_context(|| path.display().to_string())
            }
        }
    }
}

fn verify_all(modes: &Modes, paths: &[PathBuf], as_json: bool) -> anyhow::Result<()> {
    let (mut rerun, mut reports, mut failures) = (Rerun::new(modes), Vec::new(), 0);
    for path in paths.iter().flat_map(|path| records_in(path)) {
        let (mut areas, mut versions, mut total) = (BTreeSet::new(), Vec::new(), Verified::default());
        let outcome = read_histories(&path, |history, data| {
            for version in history.iter().map(|span| data_version(span.checkpoint.data)) {
                if !versions.contains(&version) {
                    versions.push(version);
                }
            }
            let verified = verify(&mut rerun, &mut Library::new(modes, used_by(history, data)), history, u32::MAX);
            let verified = verified.with_context(|| format!("area {}", history[0].area()))?;
            areas.insert(history[0].area());
            (total.ticks, total.hashes) = (total.ticks + verified.ticks, total.hashes + verified.hashes);
            Ok(())
        });
        let (error, Verified { ticks, hashes }) = (outcome.err().map(|error| format!("{error:#}")), total);
        let (rooms, data) = (areas.len(), versions.join(" "));
        match &error {
            Some(error) if versions.is_empty() => eprintln!("FAILED {}: {error}", path.display()),
            Some(error) => eprintln!("FAILED {}: {error} (data {data})", path.display()),
            None if !as_json => {
                say(format_args!("ok {}: rooms {rooms}, ticks {ticks}, hashes {hashes}, data {data}", path.display()))?
            }
            None => {}
        }
        failures += usize::from(error.is_some());
        reports.push(
            json!({ "path": path.to_string_lossy(), "rooms": rooms, "ticks": ticks, "hashes": hashes, "data_versions": versions, "error": error }),
        );
    }
    if as_json {
        say(json!({ "ok": failures == 0, "checked": reports }))?;
    }
    ensure!(failures == 0, "{failures} of {} did not verify", reports.len());
    Ok(())
}

fn show(modes: &Modes, path: &Path, area: Option<AreaId>, tick: Option<u32>) -> anyhow::Result<()> {
    let path = if path.join(JOURNAL).is_dir() { &path.join(JOURNAL) } else { path };
    let (mut found, mut held) = (None, Vec::new());
    read_histories(path, |history, data| {
        let (first, last) = (&history[0], &history[history.len() - 1]);
        held.push(format!(
            "area {} ({}), ticks {} to {}",
            first.area(),
            first.checkpoint.spec.mode,
            first.first_tick(),
            last.last_tick()
        ));
        let has_tick = tick.is_none_or(|tick| (first.first_tick()..=last.last_tick()).contains(&tick));
        if has_tick && area.map_or(path.is_file(), |area| area == first.area()) {
            let start = history.iter().rposition(|span| tick.is_none_or(|tick| span.first_tick() <= tick)).unwrap_or(0);
            found = Some((history[start].clone(), used_by(history, data)));
        }
        Ok(())
    })?;
    let (mut span, data) =
        found.ok_or_else(|| anyhow!("choose an --area and a --tick that it holds:\n  {}", held.join("\n  ")))?;
    let (mut rerun, area) = (Rerun::new(modes), span.area());
    let (mut library, last_tick) = (Library::new(modes, data), tick.unwrap_or(u32::MAX));
    // Other rules lead from the checkpoint to other hashes.
    let approximate = rerun.check_rules(&span.checkpoint).is_err();
    if approximate {
        span.hashes.clear();
    }
    rerun.load(&span.checkpoint, &*library.data(&span.checkpoint)?)?;
    rerun.run(&span, last_tick)?;
    let hash = format!("{:016x}", rerun.state()?.hash()?);
    let units = rerun
        .shard
        .show(area)
        .unwrap_or_default()
        .into_iter()
        .map(|(unit, components)| json!({ "unit": unit, "components": components }));
    let shown = json!({
        "area": area,
        "tick": rerun.tick(),
        "hash": hash,
        "data_version": data_version(span.checkpoint.data),
        "approximate": approximate,
        "units": units.collect::<Vec<_>>(),
    });
    say(format_args!("{shown:#}"))
}

/// As the console's rooms and `data check` write it.
fn data_version(version: u64) -> String {
    format!("{version:016x}")
}

fn used_by(history: &[LogSpan], data: &BTreeMap<u64, Files>) -> BTreeMap<u64, Files> {
    let is_used = |version: u64| history.iter().any(|span| span.checkpoint.data == version);
    data.iter().filter(|(version, _)| is_used(**version)).map(|(version, files)| (*version, files.clone())).collect()
}

/// The files in a folder that have this extension, in order of name.
fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    paths.sort();
    paths
}

/// The replays and journal folders that a path stands for.
fn records_in(path: &Path) -> Vec<PathBuf> {
    if path.join(JOURNAL).is_dir() {
        return [path.join(JOURNAL)].into_iter().chain(files_in(&path.join(REPLAYS), "replay")).collect();
    }
    Some(files_in(path, "replay")).filter(|replays| !replays.is_empty()).unwrap_or_else(|| vec![path.into()])
}

/// Gives each room's history in a replay or a journal. A long journal comes in overlapping parts, to bound memory.
fn read_histories(
    path: &Path,
    mut each: impl FnMut(&[LogSpan], &BTreeMap<u64, Files>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let is_segment = path.extension().is_some_and(|extension| extension == "journal");
    if !path.is_dir() && !is_segment {
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(Replay::BYTES_MAX).read_to_end(&mut bytes)?;
        let replay = Replay::decode(&bytes)?;
        ensure!(replay.spans[0].first_tick() == 0, "its first {} ticks are missing", replay.spans[0].first_tick());
        return each(&replay.spans, &replay.data);
    }
    let (segments, mut reading) =
        (if is_segment { vec![path.into()] } else { files_in(path, "journal") }, Reading::default());
    ensure!(!segments.is_empty(), "it holds no journal and no replays");
    for segment in segments {
        let bytes = fs::read(&segment).with_context(|| segment.display().to_string())?;
        let condition = reading.add_segment(&bytes).with_context(|| segment.display().to_string())?;
        if condition.damaged > 0 {
            bail!("{} is damaged in {} places", segment.display(), condition.damaged);
        }
        for history in std::mem::take(&mut reading.gone).into_iter().chain(reading.take_settled()) {
            each(&history, &reading.data)?;
        }
    }
    reading.live.values().try_for_each(|history| each(history, &reading.data))
}
