//! Plays MOBA matches between bots with mirrored teams, to see that they finish, that neither side has an edge and
//! how much an early lead decides.

use pulsegate::offline::Scenario;
use pulsegate::world::Slot;
use pulsegate_shared::moba::{BodyRow, HeroRow, Kind, MODE};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::crowd::TICK_RATE;
use crate::moba_course::{self, Course};

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, default_value = "5v5")]
    queue: String,
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    matches: u64,
    /// That of the first match.
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(options: Options) {
    let modes = pulsegate::modes::built_in();
    let data = modes.get(MODE).expect("a built-in mode").load(&pulsegate::modes::built_in_data(), TICK_RATE);
    let data = data.unwrap_or_else(|faults| panic!("{faults}"));
    let queue = data.offer.mode.queues.iter().find(|queue| queue.name == options.queue).expect("a queue such as 3v3");
    let (mut wins, mut timeouts, mut lengths) = ([0_u32; 2], 0, Vec::new());
    let mut courses = Vec::new();
    for seed in options.seed..options.seed + options.matches {
        let mut scenario = Scenario::new(&modes, MODE).data(data.clone()).map(&queue.map).seed(seed).bots_play();
        let heroes = data.offer.heroes.to_vec();
        let picks = heroes.sample(&mut ChaCha8Rng::seed_from_u64(seed), queue.team_seats.into());
        let codes: Vec<u32> = picks.map(|hero| hero.code).collect();
        for team in 0..2 {
            for code in &codes {
                scenario = scenario.slot(Slot { hero: Some(*code), ..Slot::bot(team) });
            }
        }
        let mut game = scenario.start();
        courses.push(Course::follow(&mut game));
        let (result, frame) = (game.result().expect("it has ended"), game.spectator_frame());
        let heroes: Vec<_> = frame.rows::<HeroRow>().map(|(_, hero)| (hero.level, hero.last_hits)).collect();
        let razed = frame.rows::<BodyRow>().filter(|(_, body)| Kind::is_structure(body.kind) && body.hp == 0).count();
        eprintln!(
            "seed {seed}, heroes {codes:?}: {:?} after {} s, kills {:?}, {razed} razed, levels and last hits {heroes:?}",
            result.winner, result.seconds, result.scores
        );
        match result.winner.filter(|_| !result.timed_out) {
            Some(team) => wins[usize::from(team)] += 1,
            None => timeouts += u64::from(result.timed_out),
        }
        lengths.push(result.seconds);
    }
    lengths.sort();
    let sigmas = f64::from(wins[0].abs_diff(wins[1])) / f64::from(wins[0] + wins[1]).sqrt();
    println!(
        "{}: wins {wins:?} ({sigmas:.1} standard deviations from even), {timeouts} timeouts; {} to {} s, median {}",
        queue.name,
        lengths[0],
        lengths[lengths.len() - 1],
        lengths[lengths.len() / 2]
    );
    moba_course::report(&courses);
    assert!(timeouts * 20 <= options.matches && sigmas < 3.0, "the target is missed");
}
