//! Gem battles of six in one shard, against a quarter of a tick.

use std::time::Duration;

use pulsegate_shared::gems::{BoardRow, MODE};

use crate::crowd::{Crowd, TICK_RATE};

/// Long enough for the rooms' turns to drift apart.
const WARM_UP_SECONDS: u32 = 15;
/// Short enough that no turn times out.
const QUIET_SECONDS: u32 = 2;

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    battles: u32,
    /// Of play, after the warm-up. No battle ends within the limit.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=30))]
    seconds: u32,
}

pub fn run(Options { battles, seconds }: Options) {
    let mut crowd = Crowd::new(MODE, &pulsegate::modes::built_in_data(), battles);
    crowd.run(WARM_UP_SECONDS);
    let lines_before = lines(&crowd);
    let busy = crowd.run(seconds);
    let lines_per_second = (lines(&crowd) - lines_before) / seconds;
    crowd.players_act = false;
    crowd.run(1);
    let quiet = crowd.run(QUIET_SECONDS);

    let (budget, player_seconds) = (Duration::from_secs(1) / TICK_RATE / 4, f64::from(6 * battles * seconds));
    println!("{battles} battles, {lines_per_second} lines a second; a quarter of a tick is {budget:.2?}");
    println!(
        "playing: {:.2?} a tick (median {:.2?}, p99 {:.2?})",
        busy.mean(),
        busy.percentile(50),
        busy.percentile(99)
    );
    println!(
        "         {:.1} snapshots and {:.0} bytes a second for each player",
        busy.snapshots_sent as f64 / player_seconds,
        busy.snapshot_bytes as f64 / player_seconds
    );
    println!("quiet:   {:.2?} a tick, {} snapshots", quiet.mean(), quiet.snapshots_sent);
    assert!(busy.mean() < budget && quiet.snapshots_sent == 0, "the target is missed");
}

fn lines(crowd: &Crowd) -> u32 {
    let frames = crowd.shard.areas().map(|area| crowd.shard.frame(area, None).expect("a room"));
    frames.map(|frame| frame.rows::<BoardRow>().map(|(_, board)| board.version).sum::<u32>()).sum()
}
