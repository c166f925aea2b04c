//! Finds one waiting party a match, at a cost that does not grow with the queue. Knows nothing of the world.

mod teams;

use std::cell::Cell;
use std::collections::BTreeMap;

use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::protocol::login::QueueOffer;
use pulsegate_wire::protocol::queues::WaitingFor;
use pulsegate_world::world::Side;

use self::teams::{balance, fill, of_guilds, whoever_fits};
use super::rules::QueueRules;

/// How many parties of one size a search looks at. Above a guild's size, so that it sees past a whole guild.
const SCANNED_PER_SIZE_MAX: usize = 256;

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

/// The teams of a match, each a list of whole parties.
pub type Teams = Vec<Vec<Waiting>>;

/// What makes a match in one queue, at one moment.
pub struct Terms<'a> {
    /// How the rating range widens with the wait, and when bots are due.
    pub rules: &'a QueueRules,
    /// The shapes that a match may have.
    pub offer: &'a QueueOffer,
    /// The mode's say on whether two parties may be opponents. It is asked both ways round.
    pub may_meet: fn(&Side, &Side) -> bool,
    /// The lobby's tick now. No party's `since_tick` may be later.
    pub tick: u32,
    /// Ticks a second, for turning waits into seconds.
    pub tick_rate: u32,
    /// Counts the placings that searches have tried, so that the caller can keep to a budget.
    pub steps: &'a Cell<u32>,
}

/// The outcome of one search by [`Pool::find`].
#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    /// A match that needs no bots.
    People(Teams),
    /// As many teams as the queue allows, with seats left for bots.
    WithBots(Teams),
    /// No match yet, and what the party is waiting for.
    Nothing(WaitingFor),
}

impl Terms<'_> {
    /// In whole seconds of game time, rounded down.
    pub fn waited_seconds(&self, party: &Waiting) -> u32 {
        (self.tick - party.since_tick) / self.tick_rate
    }

    /// How far from a party's rating the others may be.
    pub fn range(&self, party: &Waiting) -> u32 {
        self.rules.range(self.waited_seconds(party)).unwrap_or(u32::MAX)
    }

    /// Whether a party has waited long enough to take less than the queue's largest match.
    pub fn takes_less(&self, party: &Waiting) -> bool {
        self.rules.takes_less(self.waited_seconds(party))
    }

    /// Whether two parties may be on different teams.
    pub fn allows(&self, one: &Waiting, other: &Waiting) -> bool {
        let side =
            |it: &Waiting| Side { players: it.players, guild: it.guild, waited_seconds: self.waited_seconds(it) };
        let (one, other) = (side(one), side(other));
        !(self.offer.guild_teams && one.guild == other.guild)
            && (self.may_meet)(&one, &other)
            && (self.may_meet)(&other, &one)
    }

    /// Whether a party may join one of `teams`, against all the others.
    fn allows_on(&self, party: &Waiting, team: usize, teams: &Teams) -> bool {
        let rivals = teams.iter().enumerate().filter(|(other, _)| *other != team).flat_map(|(_, parties)| parties);
        rivals.into_iter().all(|rival| self.allows(party, rival))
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
        let bots_are_due = terms.waited_seconds(anchor) >= terms.rules.bots_seconds;
        let found = match terms.offer.guild_teams {
            true => of_guilds(anchor, &self.nearest(anchor, terms), bots_are_due, terms),
            false => self.full_teams(anchor, terms),
        };
        match found {
            Ok(teams) => Found::People(teams),
            Err(_) if bots_are_due && terms.offer.guild_teams => Found::WithBots(whoever_fits(anchor, &[], terms)),
            Err(_) if bots_are_due => Found::WithBots(whoever_fits(anchor, &self.nearest(anchor, terms), terms)),
            Err(waiting_for) => Found::Nothing(waiting_for),
        }
    }

    /// For each size in `sizes`, that size and its parties from the nearest in rating to `anchor` outward.
    pub fn around(
        &self,
        anchor: &Waiting,
        sizes: std::ops::RangeInclusive<u8>,
    ) -> impl Iterator<Item = (u8, impl Iterator<Item = &Waiting>)> {
        self.by_size.range(sizes).map(move |(size, sized)| {
            let mut below = sized.range(..(anchor.rating, 0)).rev().map(|(_, party)| party).peekable();
            let mut above = sized.range((anchor.rating, 0)..).map(|(_, party)| party).peekable();
            let outward = std::iter::from_fn(move || match (below.peek(), above.peek()) {
                (Some(low), Some(high)) if gap(low, anchor) < gap(high, anchor) => below.next(),
                _ => above.next().or_else(|| below.next()),
            });
            (*size, outward)
        })
    }

    /// Of each size, as many as a match could use of those that may meet `anchor` and of those that may not.
    /// Nearest first, and of equals the one that has waited longest.
    fn nearest(&self, anchor: &Waiting, terms: &Terms) -> Vec<Waiting> {
        let (QueueOffer { teams, team_seats, guild_teams, .. }, mut near) = (terms.offer, Vec::new());
        for (size, outward) in self.around(anchor, 1..=*team_seats) {
            let usable = usize::from(*teams) * if *guild_teams { 1 } else { usize::from(team_seats / size) };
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

    fn full_teams(&self, anchor: &Waiting, terms: &Terms) -> Result<Teams, WaitingFor> {
        if self.players < terms.rules.seats_wanted(terms.offer, terms.waited_seconds(anchor)) {
            return Err(WaitingFor::Players);
        }
        let (near, range) = (&self.nearest(anchor, terms), terms.range(anchor));
        let within = &near[..near.partition_point(|party| gap(party, anchor) <= range)];
        match fill(anchor, within, terms).map(|teams| balance(teams, terms)) {
            Some(teams) if widest_gap(anchor, &teams) <= range => Ok(teams),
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

/// Between the mean rating of the anchor's team and that of any other.
fn widest_gap(anchor: &Waiting, teams: &Teams) -> u32 {
    let own = teams.iter().find(|team| team.contains(anchor)).expect("the anchor plays");
    teams.iter().map(|team| strength(team).abs_diff(strength(own))).max().unwrap_or(0) / u32::from(players_in(own))
}

/// How far apart two ratings are, in points.
pub fn gap(one: &Waiting, other: &Waiting) -> u32 {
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
