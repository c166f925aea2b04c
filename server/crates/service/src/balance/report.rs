//! What a series' matches add up to.

use std::collections::{BTreeMap, BTreeSet};

use pulsegate_wire::protocol::login::HeroOffer;
use serde::Serialize;

use super::Series;
use super::series::Match;
use super::statistics::{Estimate, Sample};

/// Beyond this many heroes, the grid has the strongest and the weakest.
pub const GRID_HEROES_MAX: usize = 24;

/// The outcome of a balance run, for one version of the game data or for two side by side.
#[derive(Debug, PartialEq, Serialize)]
pub struct Report {
    /// The name of the mode that was played.
    pub mode: String,
    /// The title of the queue whose matches were played.
    pub queue: String,
    /// With the same game data, the same seed gives the same report.
    pub seed: u64,
    /// With each version.
    pub matches: usize,
    /// The totals for the version under test.
    pub data: Overview,
    /// The totals for the version that it is compared with. `None` if there is none.
    pub against: Option<Overview>,
    /// The strongest first.
    pub heroes: Vec<HeroLine>,
    #[serde(skip)]
    pub(super) grid: Grid,
}

/// One version's matches as a whole.
#[derive(Debug, PartialEq, Serialize)]
pub struct Overview {
    pub label: String,
    pub first_team_win_rate: Estimate,
    pub draws: usize,
    pub timeouts: usize,
    pub median_seconds: u32,
    /// The shortest first.
    #[serde(skip)]
    pub(super) seconds: Vec<u32>,
}

/// A rate is None for a hero that has not played.
#[derive(Debug, PartialEq, Serialize)]
pub struct HeroLine {
    pub code: u32,
    pub name: String,
    /// The name of this code's hero in the version that is compared with, if it was another.
    pub name_against: Option<String>,
    pub win_rate: Option<Estimate>,
    pub win_rate_against: Option<Estimate>,
    /// Over the seeds that it has played with both versions.
    pub change: Option<Estimate>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Grid {
    /// Indices of [`Report::heroes`].
    pub heroes: Vec<usize>,
    /// By the codes of a hero and its enemy.
    pub win_rates: BTreeMap<(u32, u32), Estimate>,
}

impl Match {
    /// 1 for coming before the other team, and half of that for a tie.
    fn score_against(&self, team: usize, other: usize) -> f64 {
        f64::from(1 + self.places[other].cmp(&self.places[team]) as i8) / 2.0
    }

    /// The mean over the other teams, so that a half is even in a match of any shape.
    fn score(&self, team: usize) -> f64 {
        let others = (0..self.places.len()).filter(|other| *other != team);
        others.map(|other| self.score_against(team, other)).sum::<f64>() / (self.places.len() - 1) as f64
    }

    fn is_draw(&self) -> bool {
        self.places.iter().filter(|place| **place == 1).count() > 1
    }

    /// Each hero once, with the mean score of its teams. One that is on all of them says nothing, and is left out.
    fn scores(&self) -> BTreeMap<u32, f64> {
        let mean =
            |teams: &BTreeSet<usize>| teams.iter().map(|team| self.score(*team)).sum::<f64>() / teams.len() as f64;
        self.sides().iter().map(|(code, teams)| (*code, mean(teams))).collect()
    }

    /// Those heroes, each with its teams.
    fn sides(&self) -> BTreeMap<u32, BTreeSet<usize>> {
        let mut sides = BTreeMap::<u32, BTreeSet<usize>>::new();
        for (team, codes) in self.teams.iter().enumerate() {
            codes.iter().for_each(|code| _ = sides.entry(*code).or_default().insert(team));
        }
        sides.retain(|_, teams| teams.len() < self.places.len());
        sides
    }

    /// The mean score of one hero's teams against another's. None if they were only teammates.
    fn meeting(&self, own: &BTreeSet<usize>, enemy: &BTreeSet<usize>) -> Option<f64> {
        let pairs = own.difference(enemy).flat_map(|team| enemy.difference(own).map(move |other| (*team, *other)));
        let scores: Vec<f64> = pairs.map(|(team, other)| self.score_against(team, other)).collect();
        (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
    }
}

impl Report {
    /// `before` is empty, or has the same seeds as `now`.
    pub(super) fn new(series: &Series, now: &[Match], before: &[Match]) -> Self {
        let heroes = hero_lines(series.entrants.iter().rev().flat_map(|entrant| &entrant.heroes), now, before);
        Self {
            mode: series.plan.mode.clone(),
            queue: series.queue_title.clone(),
            seed: series.plan.seed,
            matches: now.len(),
            data: Overview::new(&series.entrants[0].label, now),
            against: series.entrants.get(1).map(|entrant| Overview::new(&entrant.label, before)),
            grid: Grid::new(&heroes, now),
            heroes,
        }
    }
}

/// Of two offers with one code, the later gives the name.
pub(super) fn hero_lines<'a>(
    offers: impl Iterator<Item = &'a HeroOffer>,
    now: &[Match],
    before: &[Match],
) -> Vec<HeroLine> {
    let mut names = BTreeMap::<u32, [&str; 2]>::new();
    offers.for_each(|hero| names.entry(hero.code).or_insert([&hero.name; 2])[1] = &hero.name);
    let [rates, rates_before] = [now, before].map(|matches| sampled(matches.iter().flat_map(Match::scores)));
    let changes = sampled(now.iter().zip(before).flat_map(|(new, old)| {
        let old_scores = old.scores();
        new.scores().into_iter().filter_map(move |(code, score)| Some((code, score - old_scores.get(&code)?)))
    }));
    let line = |(code, [old_name, name]): (u32, [&str; 2])| HeroLine {
        code,
        name: name.into(),
        name_against: (old_name != name).then(|| old_name.into()),
        win_rate: rates.get(&code).and_then(Sample::rate),
        win_rate_against: rates_before.get(&code).and_then(Sample::rate),
        change: changes.get(&code).and_then(Sample::difference),
    };
    let mut lines: Vec<_> = names.into_iter().map(line).collect();
    let strength = |line: &HeroLine| line.win_rate.map_or(-1.0, |rate| rate.value);
    lines.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
    lines
}

impl Overview {
    fn new(label: &str, matches: &[Match]) -> Self {
        let mut first_team = Sample::default();
        matches.iter().for_each(|one| first_team.add(one.score(0)));
        let mut seconds: Vec<u32> = matches.iter().map(|one| one.seconds).collect();
        seconds.sort_unstable();
        Self {
            label: label.into(),
            first_team_win_rate: first_team.rate().expect("a series has matches"),
            draws: matches.iter().filter(|one| one.is_draw()).count(),
            timeouts: matches.iter().filter(|one| one.timed_out).count(),
            median_seconds: seconds[seconds.len() / 2],
            seconds,
        }
    }
}

impl Grid {
    pub fn new(lines: &[HeroLine], matches: &[Match]) -> Self {
        let (played, half) = (lines.iter().filter(|line| line.win_rate.is_some()).count(), GRID_HEROES_MAX / 2);
        let heroes: Vec<usize> = (0..played).filter(|rank| *rank < half || rank + half >= played).collect();
        let shown: BTreeSet<u32> = heroes.iter().map(|rank| lines[*rank].code).collect();
        let meetings = sampled(matches.iter().flat_map(|one| {
            let sides: Vec<_> = one.sides().into_iter().filter(|(code, _)| shown.contains(code)).collect();
            let pairs = sides.iter().flat_map(|own| sides.iter().map(move |enemy| (own, enemy)));
            pairs
                .filter_map(|(own, enemy)| Some(((own.0, enemy.0), one.meeting(&own.1, &enemy.1)?)))
                .collect::<Vec<_>>()
        }));
        Self { heroes, win_rates: meetings.iter().filter_map(|(pair, met)| Some((*pair, met.rate()?))).collect() }
    }
}

fn sampled<K: Ord>(values: impl Iterator<Item = (K, f64)>) -> BTreeMap<K, Sample> {
    let mut samples = BTreeMap::<K, Sample>::new();
    values.for_each(|(key, value)| samples.entry(key).or_default().add(value));
    samples
}
