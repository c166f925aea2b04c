//! Tickets: parties that wait for a match, and take turns at looking for one.

use std::cell::Cell;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::guilds::GuildId;
use pulsegate_wire::protocol::login::{Empty, QueueOffer};
use pulsegate_wire::protocol::parties::{PartyId, Purpose};
use pulsegate_wire::protocol::queues::{CancelQueue, JoinQueue, QueueStatus, WaitingFor};
use pulsegate_wire::protocol::{AccountId, Refusal, UnitId};
use pulsegate_world::meta::AdmitLineup;
use pulsegate_world::world::{IndexEntry, Indexed, ModeApp, Modes, RoomWorld};
use serde::{Deserialize, Serialize};

use super::cached_profiles::CachedProfile;
use super::index::Index;
use super::loadouts::serve_entry;
use super::lobby_world::{LobbyApp, LobbyWorld};
use super::matchmaker::{Found, Teams, Terms, Waiting, players_in};
use super::select::{Making, Origin};

/// What a tick may spend on matching, however long the queues are. A turn costs the people whom it concerns.
const WORK_PER_TICK_MAX: u32 = 200;
/// A long search costs more: one for so many of its steps.
const STEPS_PER_WORK: u32 = 64;
const DRAINED_PER_TICK_MAX: usize = 500;

pub fn plugin(app: &mut App) {
    app.save::<Ticket>("lobby.ticket").save::<Hindrance>("lobby.hindrance").save::<Round>("lobby.round");
    serve_entry(app.serve(cancel), entry, join);
}

#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct Ticket {
    pub mode: String,
    pub queue: String,
    party: Option<PartyId>,
    /// The whole of the party, the leader first.
    pub players: Vec<AccountId>,
    rating: u32,
    /// The guild that all of them are in.
    guild: Option<GuildId>,
    since_tick: u32,
    /// Why it is back in the queue.
    reason: Option<String>,
}

impl Ticket {
    fn waiting(&self, id: UnitId) -> Waiting {
        let Self { rating, guild, since_tick, .. } = *self;
        Waiting { id, players: self.players.len() as u8, rating, guild, since_tick }
    }

    fn pool(&self) -> (String, String) {
        (self.mode.clone(), self.queue.clone())
    }
}

impl Indexed<Index> for Ticket {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        self.players.iter().for_each(|player| entry.under(&mut index.ticket_of, *player));
        entry.among(&mut index.tickets, self.since_tick);
        let (pool, waiting) = (index.pools.entry(self.pool()).or_default(), self.waiting(entry.id));
        if entry.enters { pool.insert(waiting) } else { pool.remove(&waiting) }
    }
}

/// On a ticket: what its last turn found missing.
#[derive(Debug, PartialEq, Component, Serialize, Deserialize)]
struct Hindrance(WaitingFor);

/// On the lobby's entity. Each round gives every ticket a turn, from the one that has waited longest.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    /// The key in [`Index::tickets`] to go on from. None between rounds.
    next: Option<(u32, UnitId)>,
}

impl LobbyWorld<'_> {
    pub fn refuse_unless_all_can_start(&self, me: AccountId, players: &[AccountId]) -> Result<(), Refusal> {
        self.directory().refuse_if_draining()?;
        for &player in players {
            self.refuse_unless_free(me, player)?;
            self.cached_profile(player)?;
            if !self.is_online(player) {
                return Err(Refusal::new(Refusal::BUSY, format!("{} has lost their connection.", self.name(player))));
            }
        }
        Ok(())
    }

    /// A ticket for `me` and their party, if nothing keeps them out. Penalties hold only `with_strangers`.
    pub fn checked_ticket(
        &self,
        me: AccountId,
        mode: &str,
        queue: &str,
        with_strangers: bool,
    ) -> Result<Ticket, Refusal> {
        let players = self.party(me).map_or_else(|| vec![me], |party| party.accounts());
        let offer = self.directory().queue(mode, queue)?;
        // Friends may practise a free-for-all, but would team up against strangers.
        if with_strangers || !(offer.team_seats == 1 && offer.teams > 2 && players.len() <= offer.teams.into()) {
            refuse_if_too_big(offer, players.len())?;
        }
        self.refuse_unless_all_can_start(me, &players)?;
        if with_strangers {
            self.refuse_if_on_probation(me, &players)?;
        }
        let penalties = players.iter().map(|player| (self.penalty_seconds(*player), *player));
        if let Some((seconds @ 1.., player)) = penalties.max().filter(|_| with_strangers) {
            let who = if player == me { "You".into() } else { self.name(player) };
            let reason = format!("{who} left or missed a match, and can queue again in {seconds} s.");
            return Err(Refusal::new(Refusal::PENALISED, reason));
        }
        let (mode, queue, since_tick) = (mode.into(), queue.into(), self.tick());
        Ok(Ticket { mode, queue, party: self.party_id(me), players, since_tick, ..Ticket::default() })
    }

    fn party_id(&self, account: AccountId) -> Option<PartyId> {
        self.index().party_of.get(&account).map(|party| self.id(*party))
    }

    /// Takes the ticket's rating and guild from its players' cached profiles as they are now.
    pub fn enqueue(&mut self, mut ticket: Ticket) {
        let cached_profiles = ticket.players.iter().filter_map(|player| self.of_member::<CachedProfile>(*player));
        ticket.rating = cached_profiles.map(|cached_profile| cached_profile.points(&ticket.mode)).sum::<u32>()
            / ticket.players.len() as u32;
        let is_shared = |guild: &GuildId| ticket.players.iter().all(|player| self.guild_of(*player) == Some(*guild));
        ticket.guild = self.guild_of(ticket.players[0]).filter(is_shared);
        ticket.players.iter().for_each(|player| self.unsent().activity(*player));
        self.spawn(ticket);
    }

    /// Puts those of a ticket back who are still in its party, with the time that they have waited.
    pub fn requeue(&mut self, mut ticket: Ticket, without: &[AccountId], reason: &str) {
        ticket.players.retain(|player| !without.contains(player) && self.party_id(*player) == ticket.party);
        if !ticket.players.is_empty() {
            self.enqueue(Ticket { reason: Some(reason.into()), ..ticket });
        }
    }

    /// Brings a player's ticket, if any, up to date with their party's leader and their guilds.
    pub fn reissue_ticket(&mut self, account: AccountId) {
        if let Some(ticket) = self.withdraw(account, None) {
            let players = self.party(account).map_or_else(|| vec![account], |party| party.accounts());
            self.enqueue(Ticket { players, ..ticket });
        }
    }

    /// A ticket's reason is told again with each of its turns.
    pub fn drop_reasons_naming(&mut self, name: &str) {
        let names = |ticket: &&Entity| self.of::<Ticket>(**ticket).reason.as_ref().is_some_and(|it| it.contains(name));
        for ticket in self.index().tickets.values().filter(names).copied().collect::<Vec<_>>() {
            self.modify(ticket, |ticket: &mut Ticket| ticket.reason = None);
        }
    }

    /// Takes a player's ticket, if any, out of the queue. `reason` is for the rest of their party.
    pub fn withdraw(&mut self, account: AccountId, reason: Option<String>) -> Option<Ticket> {
        let ticket = self.take_ticket(*self.index().ticket_of.get(&account)?, reason);
        self.unsent().activities.insert(account, None);
        Some(ticket)
    }

    pub fn take_ticket(&mut self, entity: Entity, reason: Option<String>) -> Ticket {
        let ticket = self.of::<Ticket>(entity).clone();
        self.despawn(entity);
        self.unsent().activities.extend(ticket.players.iter().map(|player| (*player, reason.clone())));
        ticket
    }

    pub fn queue_status(&self, entity: Entity) -> QueueStatus {
        let (ticket, rules) = (self.of::<Ticket>(entity), &self.rules().queue);
        let (waited_seconds, players) =
            (self.seconds_since(ticket.since_tick), self.index().pools[&ticket.pool()].players());
        let waiting_for = self.get::<Hindrance>(entity).map_or(WaitingFor::Turn, |hindrance| hindrance.0);
        let offer = self.directory().queue(&ticket.mode, &ticket.queue).ok();
        let missing = offer.map_or(0, |offer| *offer.seats().start()).saturating_sub(players);
        let wanted = offer.map_or(0, |offer| rules.seats_wanted(offer, waited_seconds));
        let explanation = match waiting_for {
            WaitingFor::Players if missing == 0 && wanted > players => "Waiting a moment for a fuller match.",
            WaitingFor::Players if missing == 1 => "Waiting for 1 more player.",
            WaitingFor::Players if missing > 1 => &format!("Waiting for {missing} more players."),
            WaitingFor::Players | WaitingFor::Turn => "Looking for a match.",
            WaitingFor::CloserRatings => "Waiting for players closer to your rating.",
            WaitingFor::PartySizes => "Waiting for players who make the teams whole: parties are never split.",
            WaitingFor::Opponents if offer.is_some_and(|offer| offer.guild_teams) => {
                "Waiting for another guild's team."
            }
            WaitingFor::Opponents => "Waiting for opponents whom you may meet.",
            WaitingFor::Room => "Waiting for the server to have room for another match.",
        };
        QueueStatus {
            mode: ticket.mode.clone(),
            queue: ticket.queue.clone(),
            waited_seconds,
            players,
            waiting_for,
            explanation: explanation.into(),
            range: rules.range(waited_seconds),
            bots_in_seconds: rules.bots_seconds.saturating_sub(waited_seconds),
            reason: ticket.reason.clone(),
        }
    }

    /// Gives the work that it took.
    fn take_turn(&mut self, entity: Entity) -> u32 {
        let ticket = self.of::<Ticket>(entity);
        // Edited data may have taken the queue away, or made its teams smaller.
        let offer = self.directory().queue(&ticket.mode, &ticket.queue);
        let offer = match offer.and_then(|offer| refuse_if_too_big(offer, ticket.players.len()).map(|()| offer)) {
            Ok(offer) => offer,
            Err(refusal) => return self.take_ticket(entity, Some(refusal.reason)).players.len() as u32,
        };
        let (waiting, steps) = (ticket.waiting(self.id(entity)), Cell::new(0));
        let terms = Terms {
            rules: &self.rules().queue,
            offer,
            may_meet: self.world.resource::<Modes>().get(&ticket.mode).expect("an offered mode").may_meet,
            tick: self.tick(),
            tick_rate: self.room().tick_rate(),
            steps: &steps,
        };
        let found = match self.refuse_if_no_room() {
            Ok(()) => self.index().pools[&ticket.pool()].find(&waiting, &terms),
            Err(_) => Found::Nothing(WaitingFor::Room),
        };
        let is_matched = matches!(found, Found::People(_));
        let opening = if is_matched { None } else { self.find_opening(ticket, &waiting, &terms) };
        let work = match (opening, found) {
            (Some((area, team)), _) => self.backfill_ticket(entity, area, team),
            (_, Found::People(teams)) => self.make_match(ticket.mode.clone(), offer.clone(), teams, true),
            (_, Found::WithBots(teams)) => self.make_match(ticket.mode.clone(), offer.clone(), teams, false),
            (_, Found::Nothing(waiting_for)) => {
                let players = ticket.players.clone();
                if self.get(entity) != Some(&Hindrance(waiting_for)) {
                    self.put(entity, Hindrance(waiting_for));
                }
                players.iter().for_each(|player| self.unsent().activity(*player));
                players.len() as u32
            }
        };
        work + steps.get() / STEPS_PER_WORK
    }

    fn make_match(&mut self, mode: String, offer: QueueOffer, found: Teams, rated: bool) -> u32 {
        let (mut tickets, mut teams, first_size) = (Vec::new(), Vec::new(), players_in(&found[0]));
        for team in found {
            // A guild's team plays as it stands, and meets as many bots as it has players.
            let seats_with_bots = if offer.guild_teams { first_size } else { offer.team_seats };
            let mut people = Vec::new();
            for waiting in &team {
                let ticket = self.take_ticket(self.entity(waiting.id), None);
                people.extend(&ticket.players);
                tickets.push(ticket);
            }
            teams.push((people, if rated { players_in(&team) } else { seats_with_bots }));
        }
        let people = tickets.iter().map(|ticket| ticket.players.len() as u32).sum();
        self.begin_select(Making { teams, ..Making::new(mode, &offer, Origin::Queue { tickets, rated }) });
        people
    }
}

fn refuse_if_too_big(offer: &QueueOffer, players: usize) -> Result<(), Refusal> {
    if players > offer.team_seats.into() {
        let reason = format!("A party of {players} is too big for {}: a team holds {}.", offer.title, offer.team_seats);
        return Err(Refusal::new(Refusal::PARTY_TOO_BIG, reason));
    }
    Ok(())
}

fn entry(lobby: &LobbyWorld, me: AccountId, JoinQueue { mode, queue, practice }: &JoinQueue) -> Option<AdmitLineup> {
    let mut entry = lobby.entry_by_queue(me, mode, queue)?;
    entry.room.practice = *practice;
    Some(entry)
}

fn join(
    lobby: &mut LobbyWorld,
    me: AccountId,
    JoinQueue { mode, queue, practice }: JoinQueue,
) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let offer = lobby.directory().queue(&mode, &queue)?.clone();
    let purpose = lobby.party(me).map(|_| lobby.led_party(me)).transpose()?.map(|(_, party)| &party.purpose);
    let wrong_kind = match purpose {
        Some(Purpose::Private { .. }) => Some("Leave the private match first."),
        Some(Purpose::TeamRoom { .. }) if !practice => {
            Some("A team room queues by going to battle. Or leave it first.")
        }
        _ if offer.guild_teams && !practice => Some("This queue takes guilds' teams: open a team room, or practise."),
        _ => None,
    };
    if let Some(reason) = wrong_kind {
        return Err(Refusal::new(Refusal::WRONG_KIND, reason));
    }
    let ticket = lobby.checked_ticket(me, &mode, &queue, !practice)?;
    if practice {
        lobby.refuse_if_no_room()?;
        let mut people = ticket.players.chunks(offer.team_seats.into());
        let teams = (0..offer.teams).map(|_| (people.next().unwrap_or_default().into(), offer.team_seats)).collect();
        lobby.begin_select(Making { teams, ..Making::new(mode, &offer, Origin::Practice) });
    } else {
        lobby.enqueue(ticket);
    }
    Ok(Empty {})
}

fn cancel(lobby: &mut LobbyWorld, me: AccountId, _: CancelQueue) -> Result<Empty, Refusal> {
    if lobby.index().select_of.contains_key(&me) || lobby.room_of(me).is_some_and(|listed| listed.made) {
        return Err(Refusal::new(Refusal::ALREADY_MATCHED, "Too late: your match has been made."));
    }
    let ticket = lobby.withdraw(me, Some(format!("{} left the queue.", lobby.name(me))));
    ticket.map(|_| Empty {}).ok_or_else(|| Refusal::new(Refusal::NOT_QUEUED, "You are in no queue."))
}

/// A round begins each second, unless the last is still going on.
pub fn give_turns(lobby: &mut LobbyWorld) {
    if let Some(reason) = lobby.directory().draining.clone() {
        return empty_the_queues(lobby, &reason);
    }
    let going_on = lobby.of::<Round>(lobby.hall).next;
    let begins = lobby.begins_a_second() && !lobby.index().tickets.is_empty();
    let Some(mut from) = going_on.or(begins.then_some((0, 0))) else { return };
    let mut work = 0;
    let next = loop {
        let Some((&key, &ticket)) = lobby.index().tickets.range(from..).next() else { break None };
        if work >= WORK_PER_TICK_MAX {
            break Some(key);
        }
        work += lobby.take_turn(ticket);
        from = (key.0, key.1 + 1);
    };
    lobby.edit::<Round>(lobby.hall).next = next;
}

fn empty_the_queues(lobby: &mut LobbyWorld, reason: &str) {
    let tickets: Vec<Entity> = lobby.index().tickets.values().take(DRAINED_PER_TICK_MAX).copied().collect();
    for ticket in tickets {
        lobby.take_ticket(ticket, Some(reason.into()));
    }
}
