//! The matchmaker beside first come, first served, on the same arrivals, in simulated time.

use pulsegate::catalog::Loader;
use pulsegate::lobby::matchmaker::{Found, Pool, Teams, Terms, Waiting, strength};
use pulsegate::lobby::{QueueRules, Rules};
use pulsegate::prelude::QueueOffer;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PLAYERS: u32 = 6000;
const TICK_RATE: u32 = 30;

struct Made {
    tick: u32,
    teams: Teams,
    with_bots: bool,
}

pub fn compare() {
    let rules =
        Rules::load(&mut Loader::new(&pulsegate::modes::built_in_data(), TICK_RATE)).expect("the built-in rules");
    println!("\n| Queue | Arrivals a minute | Matching | Mean wait, s | 95% wait, s | Team gap | Spread | With bots |");
    println!("|---|---|---|---|---|---|---|---|");
    for offer in &[QueueOffer::teams(2, 3), QueueOffer::teams(3, 2), QueueOffer::teams(8, 1)] {
        for per_minute in [12, 60, 600] {
            let arrivals = arrivals(per_minute);
            report(offer, per_minute, "Pulsegate", &by_rating(&arrivals, &rules.queue, offer));
            report(offer, per_minute, "First come", &first_come(&arrivals, offer));
        }
    }
}

/// Single players, at random moments.
fn arrivals(per_minute: u32) -> Vec<Waiting> {
    let (mut rng, mut since_tick) = (ChaCha8Rng::seed_from_u64(3), 0);
    let arrive = |id| {
        while !rng.random_ratio(per_minute, 60 * TICK_RATE) {
            since_tick += 1;
        }
        since_tick += 1;
        Waiting { id, players: 1, rating: crate::draw_points(&mut rng), guild: None, since_tick }
    };
    (1..=PLAYERS).map(arrive).collect()
}

/// A round each second, oldest first, as in the lobby.
fn by_rating(arrivals: &[Waiting], rules: &QueueRules, offer: &QueueOffer) -> Vec<Made> {
    let (mut pool, mut queue, mut made) = (Pool::default(), Vec::new(), Vec::new());
    let (mut coming, mut tick) = (arrivals.iter().peekable(), 0);
    while coming.peek().is_some() || !queue.is_empty() {
        tick += TICK_RATE;
        while let Some(party) = coming.next_if(|party| party.since_tick <= tick) {
            pool.insert(*party);
            queue.push(*party);
        }
        let terms =
            Terms { rules, offer, may_meet: |_, _| true, tick, tick_rate: TICK_RATE, steps: &Default::default() };
        for anchor in queue.clone() {
            let (teams, with_bots) = match queue.contains(&anchor).then(|| pool.find(&anchor, &terms)) {
                Some(Found::People(teams)) => (teams, false),
                Some(Found::WithBots(teams)) => (teams, true),
                _ => continue,
            };
            teams.iter().flatten().for_each(|party| pool.remove(party));
            queue.retain(|party| !teams.iter().any(|team| team.contains(party)));
            made.push(Made { tick, teams, with_bots });
        }
    }
    made
}

/// As soon as there are enough, team by team in the order in which they came.
fn first_come(arrivals: &[Waiting], offer: &QueueOffer) -> Vec<Made> {
    let made = |all: &[Waiting]| {
        let teams = all.chunks(offer.team_seats.into()).map(Vec::from).collect();
        Made { tick: all[all.len() - 1].since_tick, teams, with_bots: false }
    };
    arrivals.chunks_exact(*offer.seats().end() as usize).map(made).collect()
}

fn report(offer: &QueueOffer, per_minute: u32, title: &str, made: &[Made]) {
    let mean = |values: &[u32]| f64::from(values.iter().sum::<u32>()) / values.len() as f64;
    let waits = made.iter().flat_map(|made| made.teams.iter().flatten().map(|party| made.tick - party.since_tick));
    let mut waits: Vec<u32> = waits.collect();
    waits.sort_unstable();
    let (mut gaps, mut spreads) = (Vec::new(), Vec::new());
    for Made { teams, .. } in made.iter().filter(|made| !made.with_bots) {
        let ratings = || teams.iter().flatten().map(|party| party.rating);
        let strengths = || teams.iter().map(|team| strength(team));
        gaps.push(strengths().max().unwrap() - strengths().min().unwrap());
        spreads.push(ratings().max().unwrap() - ratings().min().unwrap());
    }
    let [wait, long_wait] = [mean(&waits), waits[waits.len() * 95 / 100].into()].map(|it| it / f64::from(TICK_RATE));
    let (gap, spread) = (mean(&gaps) / f64::from(offer.team_seats), mean(&spreads));
    let with_bots = 100.0 * (made.len() - gaps.len()) as f64 / made.len() as f64;
    let queue = &offer.name;
    println!(
        "| {queue} | {per_minute} | {title} | {wait:.1} | {long_wait:.1} | {gap:.0} | {spread:.0} | {with_bots:.0}% |"
    );
}
