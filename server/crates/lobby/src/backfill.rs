//! Backfill: gives those who wait the free and bot-held seats of running matches.
//!
//! A party's places are held from the moment that it is chosen, and it goes through a select of its own to load.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::login::QueueOffer;
use pulsegate_wire::protocol::{AccountId, AreaId};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom};
use pulsegate_world::world::{Effect, IndexEntry, Indexed, ModeApp, Privacy, RoomMessage, RoomWorld, Slot, Spec};
use serde::{Deserialize, Serialize};

use super::cached_profiles::CachedProfile;
use super::directory::RoomMember;
use super::index::Index;
use super::lobby_world::{LobbyApp, LobbyWorld};
use super::matchmaker::{Terms, Waiting, gap};
use super::queue::Ticket;
use super::select::{Making, Origin};

/// A match takes no more once it has had this many late joiners.
const JOINERS_MAX: usize = 255;
/// How many matches with a vacancy of one size a search looks at.
const SCANNED_PER_SIZE_MAX: usize = 16;

pub fn plugin(app: &mut App) {
    app.save::<Opening>("lobby.opening").listen(|lobby, notice| {
        if let LobbyNotice::BackfillOver { area } = notice {
            lobby.edit_opening(area, |opening| opening.is_over = true);
        }
    });
}

/// On the listed room of a match that takes late joiners.
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
struct Opening {
    area: AreaId,
    mode: String,
    queue: String,
    rated: bool,
    /// A private match takes only those who join its party.
    code: Option<String>,
    /// The mean of those who began it.
    rating: u32,
    is_over: bool,
    /// How many teams the room has, and may have.
    teams: u8,
    teams_max: u8,
    team_seats: u8,
    /// Those who are in the room or on their way, with their teams.
    places: Vec<(AccountId, u8)>,
    /// Nobody comes back to a match that they have left.
    starters: Vec<AccountId>,
    joiners: Vec<Slot>,
}

impl Indexed<Index> for Opening {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        let vacancy = self.vacancies().map(|(_, free)| free).max().unwrap_or(0);
        if vacancy > 0 && self.code.is_none() {
            let pool = index.openings.entry((self.mode.clone(), self.queue.clone(), self.rated)).or_default();
            let room = Waiting { id: self.area, players: vacancy, rating: self.rating, guild: None, since_tick: 0 };
            if entry.enters { pool.insert(room) } else { pool.remove(&room) }
        }
    }
}

impl Opening {
    /// Each team that the room has or may have, with the seats that no person holds.
    fn vacancies(&self) -> impl Iterator<Item = (u8, u8)> {
        let takes_more = !self.is_over && self.joiners.len() < JOINERS_MAX;
        let mut free = vec![if takes_more { self.team_seats } else { 0 }; self.teams_max.into()];
        for (_, team) in &self.places {
            free[usize::from(*team)] = free[usize::from(*team)].saturating_sub(1);
        }
        (0..=u8::MAX).zip(free)
    }

    /// The teams that take a party, from the one with the fewest people. A new team must be whole, and comes before
    /// a seat in which someone else has played.
    fn teams_for(&self, party: &[AccountId]) -> Vec<u8> {
        let has_been = |account: &AccountId| {
            self.starters.contains(account) || self.joiners.iter().any(|slot| slot.account == Some(*account))
        };
        let size = party.len() as u8;
        let fits = |(team, free): &(u8, u8)| *free >= size && (*team < self.teams || size == self.team_seats);
        let mut teams: Vec<(u8, u8)> = self.vacancies().filter(fits).collect();
        teams.sort_by_key(|(team, free)| (std::cmp::Reverse(*free), *team < self.teams));
        if party.iter().any(has_been) { Vec::new() } else { teams.into_iter().map(|(team, _)| team).collect() }
    }

    /// Gives the team that is held for `account`. A new one gets the next number, whoever was chosen first.
    fn settle_team(&mut self, account: AccountId) -> Option<u8> {
        let (held, next) = (self.places.iter().find(|(other, _)| *other == account)?.1, self.teams);
        if held < next {
            return Some(held);
        }
        for (_, team) in self.places.iter_mut().filter(|(_, team)| [held, next].contains(team)) {
            *team = if *team == held { next } else { held };
        }
        self.teams += 1;
        Some(next)
    }
}

impl LobbyWorld<'_> {
    fn opening(&self, area: AreaId) -> Option<&Opening> {
        self.get(*self.index().rooms.get(&area)?)
    }

    /// None for a room that has gone, or has no backfill.
    fn edit_opening<R>(&mut self, area: AreaId, change: impl FnOnce(&mut Opening) -> R) -> Option<R> {
        self.opening(area)?;
        Some(self.modify(self.index().rooms[&area], change))
    }

    fn points(&self, account: AccountId, mode: &str) -> u32 {
        self.of_member::<CachedProfile>(account).map_or(0, |profile| profile.points(mode))
    }

    /// For a match that has just been listed.
    pub fn open_for_backfill(&mut self, area: AreaId, spec: &Spec, offer: &QueueOffer) {
        let places: Vec<_> = spec.lineup.iter().filter_map(|slot| Some((slot.account?, slot.team))).collect();
        let starters: Vec<AccountId> = places.iter().map(|(account, _)| *account).collect();
        let teams = spec.lineup.last().map_or(1, |slot| slot.team + 1);
        let team_seats = (spec.lineup.len() / usize::from(teams)) as u8;
        // A room's setup and briefing are made for the heroes of its lineup, so it can have no further seats.
        let may_grow = self.heroes(&spec.mode).next().is_none();
        let opening = Opening {
            area,
            mode: spec.mode.clone(),
            queue: offer.name.clone(),
            rated: spec.rated,
            code: spec.private.as_ref().map(|privacy| privacy.code.clone()),
            rating: starters.iter().map(|it| self.points(*it, &spec.mode)).sum::<u32>() / starters.len().max(1) as u32,
            teams,
            teams_max: if may_grow { offer.teams.max(teams) } else { teams },
            // A team that grew would outnumber its rivals.
            team_seats: if may_grow && offer.teams == 1 { offer.team_seats.max(team_seats) } else { team_seats },
            places,
            starters,
            ..Opening::default()
        };
        self.put(self.index().rooms[&area], opening);
    }

    /// The running match within range that is nearest in rating, and the team to join. One with bots is unrated, so
    /// it will do only for a party that has waited.
    pub fn find_opening(&self, ticket: &Ticket, party: &Waiting, terms: &Terms) -> Option<(AreaId, u8)> {
        let team_in = |room: &Waiting| {
            let opening = self.opening(room.id)?;
            let may_join = |team: &u8| {
                let mut rivals = opening.places.iter().filter(|(_, other)| other != team);
                rivals.all(|(rival, _)| {
                    let players = self.party(*rival).map_or(1, |party| party.places.len() as u8);
                    terms.allows(party, &Waiting { players, guild: self.guild_of(*rival), ..*party })
                })
            };
            terms.steps.update(|steps| steps + opening.places.len() as u32);
            Some((gap(room, party), room.id, opening.teams_for(&ticket.players).into_iter().find(may_join)?))
        };
        let nearest = |rated: bool| {
            let pool = self.index().openings.get(&(ticket.mode.clone(), ticket.queue.clone(), rated))?;
            let by_size = pool.around(party, party.players..=u8::MAX).filter_map(|(_, outward)| {
                let within = outward.take(SCANNED_PER_SIZE_MAX).take_while(|it| gap(it, party) <= terms.range(party));
                within.into_iter().find_map(team_in)
            });
            by_size.min().map(|(_, area, team)| (area, team))
        };
        let kinds: &[bool] = if terms.takes_less(party) { &[true, false] } else { &[true] };
        kinds.iter().filter(|_| terms.offer.backfill).find_map(|rated| nearest(*rated))
    }

    /// Gives the work that it took.
    pub fn backfill_ticket(&mut self, ticket: Entity, area: AreaId, team: u8) -> u32 {
        let ticket = self.take_ticket(ticket, None);
        let (people, rated) = (ticket.players.clone(), self.opening(area).is_some_and(|opening| opening.rated));
        self.begin_joining(area, team, &people, Origin::Queue { tickets: vec![ticket], rated });
        people.len() as u32
    }

    /// Sends someone who has joined a private match's party after the others, if they are playing and it has room.
    pub fn follow_party(&mut self, me: AccountId, mates: &[AccountId], code: &str) {
        let openings = mates.iter().filter_map(|mate| self.opening(self.room_member(*mate)?.area));
        let opening = openings.into_iter().find(|opening| opening.code.as_deref() == Some(code));
        if let Some((area, team)) = opening.and_then(|it| Some((it.area, *it.teams_for(&[me]).first()?)))
            && self.refuse_unless_all_can_start(me, &[me]).is_ok()
        {
            self.begin_joining(area, team, &[me], Origin::Code(Privacy::default()));
        }
    }

    fn begin_joining(&mut self, area: AreaId, team: u8, people: &[AccountId], origin: Origin) {
        self.edit_opening(area, |opening| opening.places.extend(people.iter().map(|account| (*account, team))));
        let (listed, opening) = self.listed(area).zip(self.opening(area)).expect("just found");
        let offer = QueueOffer { name: opening.queue.clone(), map: listed.map.clone(), ..QueueOffer::default() };
        let mut teams = vec![(Vec::new(), 0); team.into()];
        teams.push((people.into(), people.len() as u8));
        self.begin_select(Making { teams, joins: Some(area), ..Making::new(listed.mode.clone(), &offer, origin) });
    }

    /// Seats a party whose places are held. False if the match has ended meanwhile, or takes no more.
    pub fn seat_joiners(&mut self, area: AreaId, mut slots: Vec<Slot>) -> bool {
        let seated = self.edit_opening(area, |opening| {
            let team = slots[0].account.filter(|_| !opening.is_over).and_then(|first| opening.settle_team(first))?;
            slots.iter_mut().for_each(|slot| slot.team = team);
            opening.joiners.extend(slots.iter().cloned());
            Some(())
        });
        if seated.flatten().is_none() {
            return false;
        }
        for Slot { account, name, team, .. } in slots {
            self.seat(RoomMember {
                account: account.expect("a person's place"),
                name,
                area,
                team: Some(team),
                pinned: false,
            });
        }
        true
    }

    /// Frees the place of someone who has left the room, or will not come. One who has a seat there keeps it.
    pub fn release_place(&mut self, area: AreaId, account: AccountId) {
        if self.room_member(account).is_none_or(|member| member.area != area) {
            self.edit_opening(area, |opening| opening.places.retain(|(other, _)| *other != account));
        }
    }

    /// Goes before each roster, so that a room which a recovery has set back knows where its late joiners sit.
    pub fn send_joiners(&mut self, area: AreaId) {
        let is_there =
            |slot: &&Slot| slot.account.and_then(|it| self.room_member(it)).is_some_and(|it| it.area == area);
        let joiners = self.opening(area).into_iter().flat_map(|opening| &opening.joiners);
        let slots: Vec<Slot> = joiners.filter(is_there).cloned().collect();
        if !slots.is_empty() {
            self.room_mut().effect(Effect::Send { to: area, message: RoomMessage::Joiners(slots) });
        }
    }
}
