//! Everyone who is online or was a moment ago: welcoming them, and holding their places while they are away.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_store::store::calls::Wanted;
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::friends::Presence;
use pulsegate_wire::protocol::login::{ModeOffer, Welcome};
use pulsegate_wire::protocol::matches::{Announcement, Left};
use pulsegate_wire::protocol::profile::DELETED_NAME;
use pulsegate_wire::protocol::{AccountId, AreaId, Envelope, Refusal};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom};
use pulsegate_world::world::{IndexEntry, Indexed, ModeApp, News, Notice, RoomWorld, Seat};
use serde::{Deserialize, Serialize};

use super::cached_profiles::CachedProfile;
use super::index::{Index, up_to};
use super::lobby_world::{LobbyApp, LobbyWorld};

/// How long a place in a drop-in room, a queue or a party waits for a player whose link has dropped.
pub const SEAT_HELD_SECONDS: u32 = 20;
/// How long the lobby remembers an absent session's requests. Longer than clients keep trying to resume.
const REMEMBERED_SECONDS: u32 = 180;
/// For requests that reach the store or other players, make an entity or try a code.
const REQUEST_BURST: u32 = 30;
const REQUESTS_PER_MINUTE: u32 = 180;

pub fn plugin(app: &mut App) {
    app.save::<Member>("lobby.member").save::<Away>("lobby.away").listen(follow_links);
}

/// Beside the [`Seat`] that an account has in the lobby.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Member {
    pub penalty_until_tick: u32,
    /// What friends were last told.
    pub presence: Presence,
    pub chat: Pace,
    requests: Pace,
    /// How their stay in a room ended while they had no link.
    pub missed_parting: Option<(AreaId, Left)>,
}

/// A rate limit: the tick by which all that was used has been earned back.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Pace(u32);

impl Pace {
    pub fn take(&mut self, tick: u32, tick_rate: u32, burst: u32, per_minute: u32) -> Result<(), Refusal> {
        let cost_ticks = (60 * tick_rate).div_ceil(per_minute);
        let earned_back = self.0.max(tick) + cost_ticks;
        if earned_back > tick + burst * cost_ticks {
            return Err(Refusal::new(Refusal::TOO_FAST, "That is too fast. Wait a moment."));
        }
        self.0 = earned_back;
        Ok(())
    }
}

/// On a member without a link, or on a room member who is no member.
#[derive(Debug, Clone, Copy, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
struct Away {
    account: AccountId,
    since_tick: u32,
}

impl Indexed<Index> for Away {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.absences, self.since_tick);
    }
}

impl LobbyWorld<'_> {
    /// Every member's.
    pub fn accounts(&self) -> Vec<AccountId> {
        self.units().seats().map(|member| self.account(member)).collect()
    }

    pub fn modes(&self) -> Vec<ModeOffer> {
        self.directory()
            .offers
            .iter()
            .filter(|offer| !offer.is_for_travellers_only())
            .map(|offer| offer.mode.clone())
            .collect()
    }

    pub fn is_online(&self, account: AccountId) -> bool {
        self.member(account).is_some_and(|member| self.get::<Away>(member).is_none())
    }

    /// Panics if the account is no member.
    pub fn member_mut(&mut self, account: AccountId) -> &mut Member {
        self.edit(self.member(account).expect("a member"))
    }

    pub fn penalty_seconds(&self, account: AccountId) -> u32 {
        self.of_member::<Member>(account).map_or(0, |member| self.seconds_until(member.penalty_until_tick))
    }

    pub fn pace_request(&mut self, me: AccountId) -> Result<(), Refusal> {
        let (tick, tick_rate) = (self.tick(), self.room().tick_rate());
        self.member_mut(me).requests.take(tick, tick_rate, REQUEST_BURST, REQUESTS_PER_MINUTE)
    }

    /// Refuses if `account` is in a room, a select or a queue, in words for `me`.
    pub fn refuse_unless_free(&self, me: AccountId, account: AccountId) -> Result<(), Refusal> {
        let (code, doing) = if self.room_member(account).is_some() {
            (if account == me { Refusal::ALREADY_IN_ROOM } else { Refusal::BUSY }, "in a room")
        } else if self.index().select_of.contains_key(&account) {
            (Refusal::BUSY, "about to start a match")
        } else if self.index().ticket_of.contains_key(&account) {
            (Refusal::BUSY, "in a queue")
        } else {
            return Ok(());
        };
        let who = if account == me { "You are".into() } else { format!("{} is", self.name(account)) };
        Err(Refusal::new(code, format!("{who} {doing} already.")))
    }

    fn welcome(&mut self, who: Identity, greeting: u32, resumed: bool) {
        let (me, member) = (who.id, self.member(who.id).expect("just seated"));
        self.world.entity_mut(member).insert_if_new(Member::default()).remove::<Away>();
        let room_member = self.index().room_member_of.get(&me).copied();
        if let Some(room_member) = room_member {
            self.strip::<Away>(room_member);
        }
        let (seated, tick_rate, modes) = (room_member.is_some(), self.room().tick_rate(), self.modes());
        self.tell([me], &Welcome { account: who, greeting, resumed, seated, tick_rate, modes });
        if let Some((area, left)) = self.member_mut(me).missed_parting.take().filter(|_| resumed) {
            self.with_seat(me, |room, seat| room.send(seat, Envelope::event(area, &left)));
        }
        if let Some(text) = self.directory().draining.clone() {
            self.tell([me], &Announcement { text });
        }
        self.mark_stale(me, Wanted::ALL);
        self.show_link(me);
    }

    fn mark_away(&mut self, account: AccountId) {
        if let Some(entity) = self.member(account).or_else(|| self.index().room_member_of.get(&account).copied()) {
            let since_tick = self.tick();
            self.put(entity, Away { account, since_tick });
            self.show_link(account);
        }
    }

    /// Tells the player what they are doing, and those around them whether they are there.
    fn show_link(&mut self, account: AccountId) {
        self.unsent().activity(account);
        self.unsent().parties.insert(account);
        if let Some(&party) = self.index().party_of.get(&account) {
            self.show_party(party);
        }
        if let Some(&select) = self.index().select_of.get(&account) {
            self.show_select(select);
        }
    }

    fn give_up_places(&mut self, account: AccountId, reason: &str) {
        self.dodge(account);
        self.unseat(account, reason);
        self.withdraw(account, Some(format!("{} has gone.", self.name(account))));
        self.leave_party(account);
    }
}

fn follow_links(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    match notice {
        LobbyNotice::Common(Notice::Connected { who, greeting, resumed, .. }) => lobby.welcome(who, greeting, resumed),
        LobbyNotice::Common(Notice::Disconnected { seat, quit }) => {
            let account = lobby.account(seat);
            if quit {
                lobby.give_up_places(account, "You quit.");
            }
            lobby.mark_away(account);
        }
        // Nobody has a link yet, and the time that the server was down is not held against anyone.
        LobbyNotice::News(News::Booted { .. }) => {
            let room_members: Vec<AccountId> = lobby.index().room_member_of.keys().copied().collect();
            lobby.accounts().into_iter().chain(room_members).for_each(|account| lobby.mark_away(account));
        }
        LobbyNotice::News(News::AccountDeleted(account)) => {
            // First, since the others are told who has gone.
            if let Some(member) = lobby.member(account) {
                let name = std::mem::replace(&mut lobby.edit::<Seat>(member).name, DELETED_NAME.into());
                lobby.drop_all_invitations_from(account);
                lobby.drop_reasons_naming(&name);
            }
            lobby.give_up_places(account, "The account was deleted.");
            lobby.refresh_all_who_know(account);
            lobby.mark_away(account);
            if let Some(member) = lobby.member(account) {
                lobby.strip::<CachedProfile>(member);
            }
        }
        LobbyNotice::News(News::Expelled(account)) => lobby.give_up_places(account, "An operator has removed you."),
        LobbyNotice::News(News::Draining { reason: text } | News::Announcement(text)) => {
            lobby.tell(lobby.accounts(), &Announcement { text });
        }
        _ => {}
    }
}

pub fn give_up_on_the_absent(lobby: &mut LobbyWorld) {
    if !lobby.begins_a_second() {
        return;
    }
    let escape_seconds = lobby.rules().select.escape_seconds;
    let shortest_ticks = SEAT_HELD_SECONDS.min(escape_seconds) * lobby.room().tick_rate();
    for entity in up_to(&lobby.index().absences, lobby.tick().saturating_sub(shortest_ticks)) {
        let Away { account, since_tick } = *lobby.of(entity);
        let seconds = lobby.seconds_since(since_tick);
        let in_made_match = lobby.room_of(account).is_some_and(|listed| listed.made);
        // A select has deadlines of its own.
        let selecting = lobby.index().select_of.contains_key(&account);
        if selecting || seconds < if in_made_match { escape_seconds } else { SEAT_HELD_SECONDS } {
            continue;
        }
        lobby.drop_from_party(account, None, "You were away for too long, and are no longer in the party.");
        lobby.give_up_places(account, "You were away for too long.");
        // Signing out is no way around a penalty.
        if seconds >= REMEMBERED_SECONDS && lobby.penalty_seconds(account) == 0 && lobby.member(account).is_some() {
            lobby.despawn(entity);
        }
    }
}
