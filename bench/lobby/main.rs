//! How the lobby's costs grow, and how good its matches are. `bench/lobby/README.md` explains the tables.

mod quality;
mod scale;

use std::process::ExitCode;

use rand::{Rng, RngExt};

const TICKETS_DEFAULT: u32 = 100_000;
const TICKETS_MIN: u32 = 100;

fn main() -> ExitCode {
    let tickets = std::env::args().nth(1).map_or(Some(TICKETS_DEFAULT), |text| text.parse().ok());
    let Some(tickets) = tickets.filter(|tickets| *tickets >= TICKETS_MIN) else {
        eprintln!("usage: lobby-bench [TICKETS], from {TICKETS_MIN}; it takes ten times as many profiles");
        return ExitCode::FAILURE;
    };
    scale::queues(tickets);
    scale::crowd(tickets / 20);
    scale::leaderboards(tickets * 10);
    quality::compare();
    ExitCode::SUCCESS
}

/// Close to a normal distribution around 1500, with a deviation of 250.
fn draw_points(rng: &mut impl Rng) -> u32 {
    (0..12).map(|_| rng.random_range(0..=250)).sum()
}
