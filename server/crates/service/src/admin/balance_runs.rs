//! The console's calls under `balance/`: one series of bot matches at a time, beside the ticks.

use std::sync::{Arc, OnceLock};

use pulsegate_gateway::gateway::http::Role;
use pulsegate_wire::protocol::Refusal;
use pulsegate_world::offline::catching;
use pulsegate_world::world::GameData;
use serde::Deserialize;
use serde_json::{Value, json};

use super::calls::{act, look};
use super::console::{failed, read};
use super::editor::refusal;
use super::{LiveData, Section};
use crate::balance::{self, Plan, Progress, Report, Series, Version};

pub struct BalanceRuns {
    live: Arc<LiveData>,
    latest: Option<Run>,
}

/// Stops when dropped.
struct Run {
    /// Tells one run's report from the next one's.
    id: u32,
    /// The version of its mode's data that it plays.
    data_version: Option<u64>,
    mode: String,
    matches: u32,
    progress: Arc<Progress>,
    outcome: Arc<OnceLock<Result<Report, String>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Start {
    mode: String,
    queue: Option<String>,
    matches: u32,
    #[serde(default)]
    seed: u64,
    /// The number of a past version.
    against: Option<u64>,
}

impl BalanceRuns {
    pub fn section(self) -> Section {
        let calls = vec![
            look("status", |it: &mut Self, _| Ok(it.status())),
            act("start", |it: &mut Self, body| it.start(read(body)?).map(|()| it.status())),
            act("stop", |it: &mut Self, _| {
                // A report that has come out meanwhile stays.
                it.latest.take_if(|run| run.outcome.get().is_none());
                Ok(it.status())
            }),
            look("report", |it: &mut Self, _| it.report()),
        ];
        Section::new("balance", Role::Designer, self, calls)
    }

    pub fn new(live: &Arc<LiveData>) -> Self {
        Self { live: live.clone(), latest: None }
    }

    fn status(&self) -> Value {
        let data = self.live.in_use().data;
        let modes: Vec<_> = balance::playable(&self.live.modes, &data).map(|offer| &offer.mode).collect();
        let run = self.latest.as_ref().map(|run| {
            let outcome = run.outcome.get();
            json!({
                "id": run.id,
                "played": run.progress.played(),
                "matches": run.matches,
                "done": outcome.is_some(),
                "outdated": run.data_version != version_of(&run.mode, &data),
                "failure": outcome.and_then(|outcome| outcome.as_ref().err()),
            })
        });
        json!({ "modes": modes, "matches_max": balance::MATCHES_MAX, "run": run })
    }

    fn start(&mut self, Start { mode, queue, matches, seed, against }: Start) -> Result<(), Refusal> {
        if self.latest.as_ref().is_some_and(|run| run.outcome.get().is_none()) {
            return Err(failed("Matches are being played already. Wait for them, or stop them."));
        }
        let LiveData { modes, tick_rate, .. } = &*self.live;
        let past = |number| {
            let data = modes.load(&self.live.past_files(number)?, *tick_rate);
            let data = data.map_err(|faults| refusal("This build cannot use that version.", &faults))?;
            Ok::<_, Refusal>(Version { label: format!("version {number}"), data })
        };
        let in_use = self.live.in_use();
        let data_version = version_of(&mode, &in_use.data);
        let now = Version { label: self.live.name_of(in_use.version), data: in_use.data };
        let plan = Plan { mode: mode.clone(), queue, matches, seed, tick_rate: *tick_rate };
        let series = Series::new(modes, plan, now, against.map(past).transpose()?).map_err(failed)?;
        let (id, matches) = (rand::random(), series.matches());
        let run = Run { id, data_version, mode, matches, progress: Arc::default(), outcome: Arc::default() };
        let (progress, outcome) = (run.progress.clone(), run.outcome.clone());
        // A core is left to the ticks, and the matches give way to them on the others.
        let threads = balance::cores().saturating_sub(1).max(1);
        let play = move || _ = outcome.set(catching(|| series.play(threads, true, &progress)).flatten());
        std::thread::Builder::new().name("balance".into()).spawn(play).map_err(failed)?;
        self.latest = Some(run);
        Ok(())
    }

    fn report(&self) -> Result<Value, Refusal> {
        let report = self.latest.as_ref().and_then(|run| run.outcome.get()?.as_ref().ok());
        let report = report.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "There is no report yet."))?;
        Ok(json!({ "article": report.article(), "page": report.page() }))
    }
}

fn version_of(mode: &str, data: &[Arc<GameData>]) -> Option<u64> {
    data.iter().find(|data| data.offer.mode.name == mode).map(|data| data.version)
}

impl Drop for Run {
    fn drop(&mut self) {
        self.progress.stop();
    }
}
