//! What the games cost without sockets, and how their bots play.

mod crowd;
mod gems;
mod moba;
mod moba_course;
mod moba_sides;

use clap::Parser;

#[derive(Parser)]
enum Benchmark {
    /// Gem battles in one shard, against a quarter of a tick
    Gems(gems::Options),
    /// 5v5 matches in mid-game: cost, bytes, growth with the units, and replay speed
    Moba(moba::Options),
    /// MOBA matches between mirrored teams of bots: wins by side, and timeouts
    MobaSides(moba_sides::Options),
}

fn main() {
    match Benchmark::parse() {
        Benchmark::Gems(options) => gems::run(options),
        Benchmark::Moba(options) => moba::run(options),
        Benchmark::MobaSides(options) => moba_sides::run(options),
    }
}
