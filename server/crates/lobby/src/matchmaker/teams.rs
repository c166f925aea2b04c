//! Makes teams out of the parties that are near one that waits.

use std::cmp::Reverse;

use pulsegate_wire::protocol::queues::WaitingFor;

use super::{Teams, Terms, Waiting, gap, players_in, strength};

/// How many ways of filling or of balancing teams a search tries. Two teams of five never need as many, and the first
/// way that it tries is a good one.
const STEPS_MAX: u32 = 1024;

fn fewest_teams(anchor: &Waiting, terms: &Terms) -> usize {
    usize::from(if terms.takes_less(anchor) { *terms.offer.team_counts().start() } else { terms.offer.teams })
}

/// Other guilds' teams: of the same size if they are there, else of the nearest size once both have waited.
pub fn of_guilds(anchor: &Waiting, near: &[Waiting], last_chance: bool, terms: &Terms) -> Result<Teams, WaitingFor> {
    let has_waited = |party: &Waiting| terms.waited_seconds(party) >= terms.rules.uneven_teams_seconds;
    let size_will_do =
        |other: &&Waiting| other.players == anchor.players || last_chance || (has_waited(anchor) && has_waited(other));
    let mut others: Vec<&Waiting> = near.iter().filter(size_will_do).collect();
    others.sort_by_key(|other| other.players.abs_diff(anchor.players));
    let mut teams = vec![vec![*anchor]];
    for other in others {
        if teams.len() < terms.offer.teams.into() && terms.allows_on(other, teams.len(), &teams) {
            teams.push(vec![*other]);
        }
    }
    if teams.len() < fewest_teams(anchor, terms) {
        return Err(WaitingFor::Opponents);
    }
    teams.retain(|team| gap(&team[0], anchor) <= terms.range(anchor));
    if teams.len() < fewest_teams(anchor, terms) { Err(WaitingFor::CloserRatings) } else { Ok(teams) }
}

/// The largest match of full and equal teams that `anchor` takes by now, whose players are nearest to it in all.
pub fn fill(anchor: &Waiting, near: &[Waiting], terms: &Terms) -> Option<Teams> {
    let (offer, fewest) = (terms.offer, fewest_teams(anchor, terms));
    let smallest = if terms.takes_less(anchor) { *offer.team_sizes().start() } else { offer.team_seats };
    let players: usize = near.iter().chain([anchor]).map(|party| usize::from(party.players)).sum();
    let mut largest: Option<(usize, Teams)> = None;
    for team_seats in (smallest.max(anchor.players)..=offer.team_seats).rev() {
        let (seats, seats_to_beat) = (usize::from(team_seats), largest.as_ref().map_or(0, |(seats, _)| *seats));
        let counts = fewest.max(seats_to_beat / seats + 1)..=usize::from(offer.teams).min(players / seats);
        // The anchor's nearest teammates may be the only ones that it is allowed to meet, so rivals may choose first.
        let starts = [vec![vec![*anchor]], vec![Vec::new(), vec![*anchor]]];
        let found =
            starts.into_iter().filter(|teams| !counts.is_empty() && teams.len() <= *counts.end()).find_map(|teams| {
                let (taken, counts) = (vec![false; near.len()], counts.clone());
                let mut search =
                    Filling { anchor, near, taken, terms, team_seats, counts, teams, best: None, steps: 0 };
                search.extend(0, u8::MAX, 0);
                terms.steps.update(|steps| steps + search.steps);
                search.best
            });
        largest = found.map(|(_, teams)| (teams.len() * seats, teams)).or(largest);
    }
    largest.map(|(_, teams)| teams)
}

struct Filling<'a> {
    anchor: &'a Waiting,
    near: &'a [Waiting],
    /// Which of `near` are in `teams`.
    taken: Vec<bool>,
    terms: &'a Terms<'a>,
    team_seats: u8,
    /// How many teams will do.
    counts: std::ops::RangeInclusive<usize>,
    teams: Teams,
    /// With its players' distance from the anchor.
    best: Option<(u32, Teams)>,
    steps: u32,
}

impl Filling<'_> {
    /// Whether so many teams at this distance would be no better than the best.
    fn is_outdone(&self, count: usize, distance: u32) -> bool {
        self.best.as_ref().is_some_and(|(best, teams)| (Reverse(teams.len()), *best) <= (Reverse(count), distance))
    }

    /// Fills one team after another. Tries every list of party sizes, largest first, and takes the nearest free party
    /// for each.
    fn extend(&mut self, team: usize, size_max: u8, distance: u32) {
        if self.steps >= STEPS_MAX || self.is_outdone(*self.counts.end(), distance) {
            return;
        }
        self.steps += 1;
        let free = self.team_seats - players_in(&self.teams[team]);
        if free == 0 {
            return self.go_to(team + 1, distance);
        }
        for size in (1..=free.min(size_max)).rev() {
            let suits = |index: &usize| {
                let party = &self.near[*index];
                party.players == size && !self.taken[*index] && self.terms.allows_on(party, team, &self.teams)
            };
            let Some(index) = (0..self.near.len()).find(suits) else { continue };
            self.taken[index] = true;
            self.teams[team].push(self.near[index]);
            self.extend(team, size, distance + gap(&self.near[index], self.anchor) * u32::from(size));
            self.teams[team].pop();
            self.taken[index] = false;
        }
    }

    /// All the teams before `team` are full.
    fn go_to(&mut self, team: usize, distance: u32) {
        if team < self.teams.len() {
            return self.extend(team, u8::MAX, distance);
        }
        if team < *self.counts.end() {
            self.teams.push(Vec::new());
            self.extend(team, u8::MAX, distance);
            self.teams.pop();
        }
        if self.counts.contains(&team) && !self.is_outdone(team, distance) {
            self.best = Some((distance, self.teams.clone()));
        }
    }
}

/// The same parties, split so that the strongest team and the weakest are as close as they can be.
pub fn balance(teams: Teams, terms: &Terms) -> Teams {
    let mut parties = teams.concat();
    if teams.len() == 1 || teams.len() == parties.len() {
        return teams;
    }
    parties.sort_unstable_by_key(|party| (Reverse((party.players, party.rating)), party.id));
    let (team_seats, empty) = (players_in(&teams[0]), vec![Vec::new(); teams.len()]);
    let mut search = Balancing { terms, team_seats, teams: empty, best: teams, steps: 0 };
    search.place(&parties);
    terms.steps.update(|steps| steps + search.steps);
    search.best
}

struct Balancing<'a> {
    terms: &'a Terms<'a>,
    team_seats: u8,
    teams: Teams,
    best: Teams,
    steps: u32,
}

impl Balancing<'_> {
    /// Tries each party on every team, the weakest first.
    fn place(&mut self, parties: &[Waiting]) {
        let Some((party, rest)) = parties.split_first() else {
            if spread(&self.teams) < spread(&self.best) {
                self.best.clone_from(&self.teams);
            }
            return;
        };
        // One empty team is like another.
        let begun = self.teams.iter().position(Vec::is_empty).map_or(self.teams.len(), |empty| empty + 1);
        let mut order: Vec<usize> = (0..begun).collect();
        order.sort_by_key(|team| strength(&self.teams[*team]));
        for team in order {
            let fits = party.players <= self.team_seats - players_in(&self.teams[team]);
            if self.steps < STEPS_MAX && fits && self.terms.allows_on(party, team, &self.teams) {
                self.steps += 1;
                self.teams[team].push(*party);
                self.place(rest);
                self.teams[team].pop();
            }
        }
    }
}

fn spread(teams: &Teams) -> u32 {
    let strengths = || teams.iter().map(|team| strength(team));
    strengths().max().unwrap_or(0) - strengths().min().unwrap_or(0)
}

/// As many of those waiting as fit into the largest match, shared evenly between its teams.
pub fn whoever_fits(anchor: &Waiting, near: &[Waiting], terms: &Terms) -> Teams {
    let mut teams = vec![Vec::new(); terms.offer.teams.into()];
    for party in [anchor].into_iter().chain(near) {
        let has_room = |team: &usize| party.players <= terms.offer.team_seats - players_in(&teams[*team]);
        let mut order: Vec<usize> = (0..teams.len()).filter(has_room).collect();
        order.sort_by_key(|team| players_in(&teams[*team]));
        if let Some(team) = order.into_iter().find(|team| terms.allows_on(party, *team, &teams)) {
            teams[team].push(*party);
        }
    }
    teams
}
