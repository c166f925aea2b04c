//! The sprint as a newcomer's first game.

use std::ops::Range;

use super::*;

const TICK_RATE: u32 = 2;
const READING_SECONDS: u32 = 30;
const SECONDS_PER_ORDER: u32 = 15;
/// Several share a sprint, to save time. Each is measured against the richest bot.
const PLAYING: u32 = 6;
const IDLE: u32 = 3;

fn found(game: &mut Game, player: u32) {
    _ = game.request(player, &Found { name: format!("Newcomer {player}") });
}

/// The next of the first steps, round and round. It never flies, hauls, settles, compares prices or plans.
fn take_a_step(game: &mut Game, rules: &Briefing, player: u32, step: u32) {
    let Some((colony, row)) = game.frame(player).rows::<ColonyRow>().next() else { return found(game, player) };
    let (star, science, frame) = (row.star, own::<ScienceRow>(game, player).1, game.frame(player));
    let knows = |code: &Code| science.known[usize::from(*code)];
    let held = |item| i64::from(stored(&frame, star, good(item, 0)));
    let round = (step / 5) as usize;
    match step % 5 {
        0 => {
            let (slot, idle) = ([0, 3, 4][round % 3], row.people - row.assigned.iter().sum::<u32>());
            _ = game.request(player, &Assign { colony, slot, people: (row.assigned[usize::from(slot)] + idle).into() });
        }
        1 => {
            let plan = &rules.blueprints[round % 2];
            let batches = plan.needs.iter().map(|&(item, units)| held(item) / i64::from(units)).min().unwrap();
            _ = game.request(player, &Produce { colony, blueprint: plan.code, batches: batches / 2, grade: 0 });
        }
        2 => {
            let item = rules.items.iter().filter(|item| !item.resource).max_by_key(|item| held(item.code)).unwrap();
            let (good, amount) = (good(item.code, 0), held(item.code));
            _ = game.request(player, &Trade { star, good, side: Side::Sell, amount, price: item.price.into() });
        }
        3 => {
            let next = rules.technologies.iter().find(|it| !knows(&it.code) && it.requires.iter().all(knows));
            _ = next.map(|next| game.request(player, &Research { technology: next.code }));
        }
        // A mine, a turret, a habitat.
        _ => _ = game.request(player, &Build { colony, building: [2, 5, 1][round % 3] }),
    }
}

/// By player: whether they have beaten every bot.
fn play(seed: u64) -> Vec<bool> {
    let scenario = Scenario::new(&built_in(), MODE).map("sprint").tick_rate(TICK_RATE).seed(seed);
    let (mut game, everyone) = (scenario.players(PLAYING + IDLE).start(), 0..PLAYING + IDLE);
    let rules: Briefing = game.run_ticks(READING_SECONDS * TICK_RATE).read_briefing();
    everyone.clone().for_each(|player| found(&mut game, player));
    for step in 0.. {
        let next_tick = game.tick() + SECONDS_PER_ORDER * TICK_RATE;
        (0..PLAYING).for_each(|player| take_a_step(&mut game, &rules, player, step));
        if epoch(game.run_ticks(next_tick - game.tick())).number > 1 {
            break;
        }
    }
    run_to_epoch(&mut game, 2);
    let richest = game.request(0, &ReadRanking {}).unwrap().hall_of_fame.remove(0).richest;
    let to_beat = richest.iter().find(|standing| standing.bot).unwrap().worth;
    let worths: Vec<u64> = everyone.map(|player| game.meta().get::<PastEpochs>(player).results[0].worth).collect();
    println!("seed {seed}: {worths:?} against {to_beat}");
    worths.into_iter().map(|worth| worth > to_beat).collect()
}

#[test]
fn a_newcomer_who_follows_the_first_steps_can_win_a_sprint_and_one_who_only_founds_cannot() {
    let seeds: usize = std::env::var("PULSEGATE_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    let sprints: Vec<_> = (0..).take(seeds).map(play).collect();
    let wins = |players: Range<u32>| players.flat_map(|at| sprints.iter().filter(move |won| won[at as usize])).count();
    let (played, idled) = (wins(0..PLAYING), wins(PLAYING..PLAYING + IDLE));
    assert!(3 * played >= seeds * PLAYING as usize && 5 * idled < seeds * IDLE as usize, "{played}, {idled}");
}
