//! Finds one waiting party a match, at a cost that does not grow with the queue. Knows nothing of the world.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::protocol::queues::WaitingFor;
use pulsegate_world::world::Side;

use super::rules::QueueRules;

/// How many parties of one size a search looks at. Above a guild's size, so that it sees past a whole guild.
const SCANNED_PER_SIZE_MAX: usize = 256;
/// How many ways of filling or of balancing two teams a search tries. Teams of five never need as many.
const STEPS_MAX: u32 = 1024;

/// A party in a queue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Waiting {
    /// Tells it from every other party in the pool, and orders those of equal rating.
    pub id: UnitId,
    /// How many seats it needs, all on one team.
    pub players: u8,
    /// The mean of its players'.
    pub rating: u32,
    /// The id of the guild that it plays for, if any.
    pub guild: Option<u32>,
    /// The lobby's tick at which its wait began.
    pub since_tick: u32,
}

/// One queue's parties, by size and then by rating.
#[derive(Debug, Default)]
pub struct Pool {
    by_size: BTreeMap<u8, BTreeMap<(u32, UnitId), Waiting>>,
    players: u32,
}

/// The two sides of a match, each a list of whole parties.
pub type Teams = [Vec<Waiting>; 2];

/// What makes a match in one queue, at one moment.
pub struct Terms<'a> {
    /// How the rating range widens with the wait, and when bots are due.
    pub rules: &'a QueueRules,
    /// The seats on each of the two teams.
    pub team_seats: u8,
    /// Whether each team is one guild's party, which meets another guild's.
    pub guild_teams: bool,
    /// The mode's say on whether two parties may be opponents. It is asked both ways round.
    pub may_meet: fn(&Side, &Side) -> bool,
    /// The lobby's tick now. No party's `since_tick` may be later.
    pub tick: u32,
    /// Ticks a second, for turning waits into seconds.
    pub tick_rate: u32,
}

/// The outcome of one search by [`Pool::find`].
#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    /// A match that needs no bots.
    People(Teams),
    /// With seats left for bots.
    WithBots(Teams),
    /// No match yet, and what the party is waiting for.
    Nothing(WaitingFor),
}

impl Terms<'_> {
    /// In whole seconds of game time, rounded down.
    pub fn waited_seconds(&self, party: &Waiting) -> u32 {
        (self.tick - party.since_tick) / self.tick_rate
    }

    fn allows(&self, one: &Waiting, other: &Waiting) -> bool {
        let side =
            |it: &Waiting| Side { players: it.players, guild: it.guild, waited_seconds: self.waited_seconds(it) };
        let (one, other) = (side(one), side(other));
        !(self.guild_teams && one.guild == other.guild)
            && (self.may_meet)(&one, &other)
            && (self.may_meet)(&other, &one)
    }

    fn allows_against(&self, party: &Waiting, team: &[Waiting]) -> bool {
        team.iter().all(|other| self.allows(party, other))
    }
}

impl Pool {
    /// Adds a party, which must not be in the pool already.
    pub fn insert(&mut self, party: Waiting) {
        self.players += u32::from(party.players);
        self.by_size.entry(party.players).or_default().insert((party.rating, party.id), party);
    }

    /// Takes a party out, if it is there. Its size and rating must be those that it was inserted with.
    pub fn remove(&mut self, party: &Waiting) {
        if self.by_size.get_mut(&party.players).and_then(|sized| sized.remove(&(party.rating, party.id))).is_some() {
            self.players -= u32::from(party.players);
        }
    }

    /// How many players wait, in all parties together.
    pub fn players(&self) -> u32 {
        self.players
    }

    /// A match for `anchor`, which is in the pool, among the parties within its range. Only its own range counts,
    /// or one that has waited long could be passed over for ever by newcomers who match each other at once.
    pub fn find(&self, anchor: &Waiting, terms: &Terms) -> Found {
        let waited = terms.waited_seconds(anchor);
        let range = terms.rules.range(waited).unwrap_or(u32::MAX);
        let bots_are_due = waited >= terms.rules.bots_seconds;
        let near = self.nearest(anchor, terms);
        let found = match terms.guild_teams {
            true => pair(anchor, &near, range, bots_are_due, terms),
            false => self.two_full_teams(anchor, &near, range, terms),
        };
        match found {
            Ok(teams) => Found::People(teams),
            Err(_) if bots_are_due && terms.guild_teams => Found::WithBots([vec![*anchor], Vec::new()]),
            Err(_) if bots_are_due => Found::WithBots(whoever_fits(anchor, &near, terms)),
            Err(waiting_for) => Found::Nothing(waiting_for),
        }
    }

    /// Of each size, as many as a match could use of those that may meet `anchor` and of those that may not.
    /// Nearest first, and of equals the one that has waited longest.
    fn nearest(&self, anchor: &Waiting, terms: &Terms) -> Vec<Waiting> {
        let mut near = Vec::new();
        for (size, sized) in self.by_size.range(..=terms.team_seats) {
            let usable = if terms.guild_teams { 1 } else { 2 * usize::from(terms.team_seats / size) };
            let mut below = sized.range(..(anchor.rating, 0)).rev().map(|(_, party)| party).peekable();
            let mut above = sized.range((anchor.rating, 0)..).map(|(_, party)| party).peekable();
            let outward = std::iter::from_fn(|| match (below.peek(), above.peek()) {
                (Some(low), Some(high)) if gap(low, anchor) < gap(high, anchor) => below.next(),
                _ => above.next().or_else(|| below.next()),
            });
            let mut taken = [0, 0];
            for party in outward.filter(|party| party.id != anchor.id).take(SCANNED_PER_SIZE_MAX) {
                let kind = &mut taken[usize::from(terms.allows(anchor, party))];
                near.extend((*kind < usable).then_some(*party));
                *kind += 1;
                if taken[1] == usable {
                    break;
                }
            }
        }
        near.sort_unstable_by_key(|party| (gap(party, anchor), party.since_tick, party.id));
        near
    }

    fn two_full_teams(
        &self,
        anchor: &Waiting,
        near: &[Waiting],
        range: u32,
        terms: &Terms,
    ) -> Result<Teams, WaitingFor> {
        if self.players < 2 * u32::from(terms.team_seats) {
            return Err(WaitingFor::Players);
        }
        let within = &near[..near.partition_point(|party| gap(party, anchor) <= range)];
        match fill(anchor, within, terms).map(|teams| balance(teams, terms)) {
            Some(teams) if strength(&teams[0]).abs_diff(strength(&teams[1])) / u32::from(terms.team_seats) <= range => {
                Ok(teams)
            }
            Some(_) => Err(WaitingFor::CloserRatings),
            None if within.len() < near.len() && fill(anchor, near, terms).is_some() => Err(WaitingFor::CloserRatings),
            None if fill(anchor, near, &Terms { may_meet: |_, _| true, ..*terms }).is_some() => {
                Err(WaitingFor::Opponents)
            }
            // Those that may not meet the anchor were not all kept, so there may be enough of them.
            None if near.iter().any(|party| !terms.allows(anchor, party)) => Err(WaitingFor::Opponents),
            None => Err(WaitingFor::PartySizes),
        }
    }
}

fn gap(one: &Waiting, other: &Waiting) -> u32 {
    one.rating.abs_diff(other.rating)
}

/// The seats that a team's parties fill.
pub fn players_in(team: &[Waiting]) -> u8 {
    team.iter().map(|party| party.players).sum()
}

/// The sum of a team's players' ratings.
pub fn strength(team: &[Waiting]) -> u32 {
    team.iter().map(|party| party.rating * u32::from(party.players)).sum()
}

/// Another guild's team: of the same size if one is there, else of the nearest size once both have waited.
fn pair(anchor: &Waiting, near: &[Waiting], range: u32, last_chance: bool, terms: &Terms) -> Result<Teams, WaitingFor> {
    let has_waited = |party: &Waiting| terms.waited_seconds(party) >= terms.rules.uneven_teams_seconds;
    let suits = |other: &&Waiting| {
        let size_will_do = other.players == anchor.players || last_chance || (has_waited(anchor) && has_waited(other));
        size_will_do && terms.allows(anchor, other)
    };
    match near.iter().filter(suits).min_by_key(|other| other.players.abs_diff(anchor.players)) {
        Some(other) if gap(other, anchor) <= range => Ok([vec![*anchor], vec![*other]]),
        Some(_) => Err(WaitingFor::CloserRatings),
        None => Err(WaitingFor::Opponents),
    }
}

/// The two full teams, with `anchor` in one, whose players are nearest to it in all.
fn fill(anchor: &Waiting, near: &[Waiting], terms: &Terms) -> Option<Teams> {
    let mut search = Filling { anchor, near, terms, teams: [vec![*anchor], Vec::new()], best: None, steps: 0 };
    search.extend(0, u8::MAX, 0);
    // The anchor's nearest teammates may be the only ones that it is allowed to meet.
    if search.best.is_none() {
        search.steps = 0;
        search.extend(1, u8::MAX, 0);
    }
    search.best.map(|(_, teams)| teams)
}

struct Filling<'a> {
    anchor: &'a Waiting,
    near: &'a [Waiting],
    terms: &'a Terms<'a>,
    teams: Teams,
    best: Option<(u32, Teams)>,
    steps: u32,
}

impl Filling<'_> {
    /// Tries every list of party sizes, largest first, and takes the nearest free party for each.
    fn extend(&mut self, team: usize, size_max: u8, distance: u32) {
        self.steps += 1;
        if self.steps > STEPS_MAX || self.best.as_ref().is_some_and(|(best, _)| *best <= distance) {
            return;
        }
        let free = |team: usize| self.terms.team_seats - players_in(&self.teams[team]);
        match (free(team), free(1 - team)) {
            (0, 0) => self.best = Some((distance, self.teams.clone())),
            (0, _) => self.extend(1 - team, u8::MAX, distance),
            (free, _) => {
                for size in (1..=free.min(size_max)).rev() {
                    let suits = |party: &&Waiting| {
                        party.players == size
                            && self.teams.iter().flatten().all(|placed| placed.id != party.id)
                            && self.terms.allows_against(party, &self.teams[1 - team])
                    };
                    let Some(party) = self.near.iter().find(suits) else { continue };
                    self.teams[team].push(*party);
                    self.extend(team, size, distance + gap(party, self.anchor) * u32::from(size));
                    self.teams[team].pop();
                }
            }
        }
    }
}

/// The same parties, split so that the teams' strengths are as close as they can be.
fn balance(teams: Teams, terms: &Terms) -> Teams {
    fn place(rest: &[Waiting], teams: &mut Teams, best: &mut Teams, steps: &mut u32, terms: &Terms) {
        let difference = |teams: &Teams| strength(&teams[0]).abs_diff(strength(&teams[1]));
        let Some((party, rest)) = rest.split_first() else {
            if difference(teams) < difference(best) {
                best.clone_from(teams);
            }
            return;
        };
        let weaker = usize::from(strength(&teams[1]) < strength(&teams[0]));
        for team in [weaker, 1 - weaker] {
            let fits = players_in(&teams[team]) + party.players <= terms.team_seats;
            if *steps < STEPS_MAX && fits && terms.allows_against(party, &teams[1 - team]) {
                *steps += 1;
                teams[team].push(*party);
                place(rest, teams, best, steps, terms);
                teams[team].pop();
            }
        }
    }
    let mut parties = teams.concat();
    parties.sort_unstable_by_key(|party| (Reverse((party.players, party.rating)), party.id));
    let mut best = teams;
    place(&parties[1..], &mut [vec![parties[0]], Vec::new()], &mut best, &mut 0, terms);
    best
}

/// As many of those waiting as fit, shared evenly between the teams.
fn whoever_fits(anchor: &Waiting, near: &[Waiting], terms: &Terms) -> Teams {
    let mut teams = [vec![*anchor], Vec::new()];
    for party in near {
        let smaller = usize::from(players_in(&teams[1]) < players_in(&teams[0]));
        let suits = |team: &usize| {
            party.players <= terms.team_seats - players_in(&teams[*team])
                && terms.allows_against(party, &teams[1 - team])
        };
        if let Some(team) = [smaller, 1 - smaller].into_iter().find(suits) {
            teams[team].push(*party);
        }
    }
    teams
}
