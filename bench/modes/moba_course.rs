//! The course of a MOBA match: who was ahead when, how long the towers stood, and what became of the gold.

use pulsegate::modes::moba::Champion;
use pulsegate::offline::Game;
use pulsegate_shared::moba::{BodyRow, Briefing, ITEM_SLOTS, Kind, MatchRow, PlayerRow};

use crate::crowd::TICK_RATE;

/// A team at one second of a match.
#[derive(Clone, Copy, Default)]
struct Standing {
    kills: u32,
    unspent: u32,
    /// The price of all that its heroes carry.
    carried: u32,
    /// What selling items for less than their price has cost so far.
    wasted: u32,
}

impl Standing {
    fn earned(&self) -> u32 {
        self.unspent + self.carried + self.wasted
    }
}

pub struct Course {
    /// By second, then by team.
    standings: Vec<[Standing; 2]>,
    first_tower_seconds: Option<usize>,
    winner: Option<usize>,
    team_seats: usize,
}

impl Course {
    /// Plays the match to its end.
    pub fn follow(game: &mut Game) -> Self {
        let briefing: Briefing = game.read_briefing();
        let item = |code: u32| briefing.items.iter().find(|item| item.code == code);
        let frame = game.run_ticks(1).spectator_frame();
        let mut heroes: Vec<_> =
            frame.rows::<PlayerRow>().map(|(seat, row)| (seat, usize::from(row.team), [0; ITEM_SLOTS])).collect();
        let (mut standings, mut first_tower_seconds, mut wasted) = (Vec::new(), None, [0; 2]);
        while game.run_ticks(TICK_RATE).result().is_none() {
            let frame = game.spectator_frame();
            let kills = frame.row::<MatchRow>(0).expect("the match").kills;
            let mut teams = kills.map(|kills| Standing { kills, ..Standing::default() });
            for (seat, team, bag) in &mut heroes {
                let hero = game.get::<Champion>(*seat).expect("a hero");
                let sold = bag.iter().zip(hero.items).filter(|(was, is)| *was != is).filter_map(|(was, _)| item(*was));
                wasted[*team] += sold.map(|item| item.price - item.refund).sum::<u32>();
                *bag = hero.items;
                teams[*team].unspent += hero.gold;
                teams[*team].carried += bag.iter().filter_map(|code| item(*code)).map(|item| item.price).sum::<u32>();
                teams[*team].wasted = wasted[*team];
            }
            standings.push(teams);
            if frame.rows::<BodyRow>().any(|(_, body)| Kind::is_structure(body.kind) && body.hp == 0) {
                first_tower_seconds.get_or_insert(standings.len());
            }
        }
        let winner = game.result().and_then(|result| result.winner).map(usize::from);
        Self { standings, first_tower_seconds, winner, team_seats: heroes.len() / 2 }
    }

    /// Whether the team that was ahead after a third of the match won. None if neither was ahead, or won.
    fn leader_won(&self, score: impl Fn(&Standing) -> u32) -> Option<bool> {
        let (winner, teams) = (self.winner?, self.standings.get(self.standings.len() / 3)?);
        let (won, lost) = (score(&teams[winner]), score(&teams[1 - winner]));
        (won != lost).then_some(won > lost)
    }

    /// The loser and the winner at the end.
    fn last(&self) -> Option<[Standing; 2]> {
        let (winner, teams) = (self.winner?, self.standings.last()?);
        Some([teams[1 - winner], teams[winner]])
    }
}

pub fn report(courses: &[Course]) {
    type Score = fn(&Standing) -> u32;
    let scores: [(_, Score); 2] = [("gold", Standing::earned), ("kills", |team| team.kills)];
    for (name, score) in scores {
        let led: Vec<_> = courses.iter().filter_map(|course| course.leader_won(score)).collect();
        let won = led.iter().filter(|won| **won).count();
        println!("the team ahead in {name} after a third of the match won {won} of {}", led.len());
    }
    let mut towers: Vec<_> = courses.iter().filter_map(|course| course.first_tower_seconds).collect();
    towers.sort();
    if let (Some(first), Some(median)) = (towers.first(), towers.get(towers.len() / 2)) {
        println!("the first tower fell after {median} s in the median, and {first} s at the soonest");
    }
    let ends: Vec<_> = courses.iter().filter_map(|course| Some((course.last()?, course.team_seats))).collect();
    let heroes = ends.iter().map(|(_, seats)| *seats as u32).sum::<u32>().max(1);
    for (side, name) in ["loser", "winner"].into_iter().enumerate() {
        let mean = |of: fn(&Standing) -> u32| ends.iter().map(|(teams, _)| of(&teams[side])).sum::<u32>() / heroes;
        println!(
            "a {name} ended with {} kills and earned {} gold: {} in items, {} unspent and {} lost by selling",
            mean(|team| team.kills),
            mean(Standing::earned),
            mean(|team| team.carried),
            mean(|team| team.unspent),
            mean(|team| team.wasted),
        );
    }
}
