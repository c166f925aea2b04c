//! Parties of every kind: who is in them, who leads, and invitations.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_store::store::calls::SocialNotice;
use pulsegate_wire::protocol::guilds::GuildId;
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::parties::{
    DeclineParty, Invitation, InviteToParty, JoinParty, Joined, KickFromParty, LeaveParty, MatchSettings, MyParty,
    Party as PartyView, PartyId, PartyMember, PromoteInParty, Purpose,
};
use pulsegate_wire::protocol::profile::Player;
use pulsegate_wire::protocol::{AccountId, Refusal};
use pulsegate_world::world::lobby::LobbyRoom;
use pulsegate_world::world::{IndexEntry, Indexed, ModeApp, RoomWorld};
use serde::{Deserialize, Serialize};

use super::admission::Company;
use super::index::{Index, up_to};
use super::lobby_world::{LobbyApp, LobbyWorld};

const INVITATION_SECONDS: u32 = 60;
/// Past this, a player's oldest invitation makes way.
const INVITATIONS_MAX: usize = 10;
/// Past this, a party forgets its earliest kick.
const KICKED_MAX: usize = 100;
const NOW_LEADING: &str = "You now lead the party.";

pub fn plugin(app: &mut App) {
    app.save::<Party>("lobby.party").save::<Invited>("lobby.invited");
    app.serve(invite).serve(join).serve(decline).serve(leave_own).serve(kick).serve(promote);
    // A notice that the store cannot take is not worth another try.
    app.on_reply(|_, _: SocialNotice, (): (), _| {});
}

/// Its entity's id is its [`PartyId`].
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct Party {
    pub purpose: Purpose,
    pub seats: u8,
    /// A team room's.
    pub guild: Option<GuildId>,
    /// The leader first. Never empty.
    pub places: Vec<Membership>,
    /// They stay out until the leader invites them.
    pub kicked: Vec<AccountId>,
    /// A private match's.
    #[serde(skip_serializing_if = "is_unset")]
    pub settings: MatchSettings,
}

fn is_unset(settings: &MatchSettings) -> bool {
    *settings == MatchSettings::default()
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Membership {
    pub account: AccountId,
    pub ready: bool,
    pub team: u8,
    /// In a private match, whom they have offered to trade teams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swap_with: Option<AccountId>,
}

impl Indexed<Index> for Party {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        self.places.iter().for_each(|place| entry.under(&mut index.party_of, place.account));
        if let Some(guild) = self.guild {
            entry.among(&mut index.team_rooms, guild);
        }
        if let Purpose::Private { code, .. } = &self.purpose {
            entry.under(&mut index.codes, code.clone());
        }
    }
}

impl Party {
    pub fn leader(&self) -> AccountId {
        self.places[0].account
    }

    pub fn accounts(&self) -> Vec<AccountId> {
        self.places.iter().map(|place| place.account).collect()
    }

    pub fn on_team(&self, team: u8) -> usize {
        self.places.iter().filter(|place| place.team == team).count()
    }

    /// To the smallest of so many teams.
    pub fn add(&mut self, account: AccountId, teams: u8) {
        let team = (0..teams).min_by_key(|team| self.on_team(*team)).unwrap_or(0);
        self.places.push(Membership { account, team, ..Membership::default() });
    }

    pub fn clear_marks(&mut self) {
        self.places.iter_mut().for_each(|place| (place.ready, place.swap_with) = (false, None));
        if let Purpose::TeamRoom { called, .. } = &mut self.purpose {
            *called = false;
        }
    }
}

/// On a member who has invitations: each with the tick at which it lapses, oldest first.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
struct Invited(Vec<(Invitation, u32)>);

impl Indexed<Index> for Invited {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.among(&mut index.invited, self.0[0].1);
    }
}

impl LobbyWorld<'_> {
    pub fn party(&self, account: AccountId) -> Option<&Party> {
        self.index().party_of.get(&account).map(|party| self.of(*party))
    }

    pub fn own_party(&self, me: AccountId) -> Result<(Entity, &Party), Refusal> {
        let party = self.index().party_of.get(&me).map(|party| (*party, self.of(*party)));
        party.ok_or_else(|| Refusal::new(Refusal::NOT_IN_PARTY, "You are in no party."))
    }

    pub fn led_party(&self, me: AccountId) -> Result<(Entity, &Party), Refusal> {
        let led = Some(self.own_party(me)?).filter(|(_, party)| party.leader() == me);
        led.ok_or_else(|| Refusal::new(Refusal::NOT_LEADER, "Only the party's leader can do that."))
    }

    /// Takes `leader` out of any queue or party, and makes a new party.
    pub fn found_party(&mut self, leader: AccountId, mut party: Party) -> Entity {
        self.leave_party(leader);
        self.withdraw(leader, None);
        party.add(leader, 1);
        let id = self.spawn(party);
        let party = self.entity(id);
        self.show_party(party);
        party
    }

    /// The party of `account`, if it can take someone now. One who has none gets a plain one.
    pub fn party_or_new(&mut self, me: AccountId, account: AccountId) -> Result<Entity, Refusal> {
        if self.room_member(account).is_none() {
            self.refuse_unless_free(me, account)?;
        }
        let new = Party { seats: self.rules().social.party_seats, ..Party::default() };
        Ok(self.index().party_of.get(&account).copied().unwrap_or_else(|| self.found_party(account, new)))
    }

    pub fn change_party(&mut self, party: Entity, change: impl FnOnce(&mut Party)) {
        self.modify(party, change);
        self.show_party(party);
    }

    pub fn show_party(&mut self, party: Entity) {
        let (accounts, guild) = (self.of::<Party>(party).accounts(), self.of::<Party>(party).guild);
        self.unsent().parties.extend(accounts);
        self.unsent().team_rooms.extend(guild);
    }

    /// `me` is the one who joins, or who invites.
    fn refuse_unless_it_takes(&self, me: AccountId, party: Entity, account: AccountId) -> Result<(), Refusal> {
        let own @ Party { seats, guild, places, kicked, .. } = self.of::<Party>(party);
        let (index, leader) = (self.index(), &places[0].account);
        if guild.is_some() && *guild != self.guild_of(account) {
            Err(Refusal::new(Refusal::NOT_ALLOWED, "A team room takes only members of its guild."))
        } else if index.party_of.get(&account) == Some(&party) {
            Err(Refusal::new(Refusal::NOT_ALLOWED, format!("{} is in that party already.", self.name(account))))
        } else if places.len() >= usize::from(*seats) {
            Err(Refusal::new(Refusal::FULL, format!("The party is full: it holds {seats}.")))
        } else if index.ticket_of.contains_key(leader) || index.select_of.contains_key(leader) {
            Err(Refusal::new(Refusal::BUSY, "That party is on its way into a match."))
        } else {
            let kicked = if me == *leader { &[] } else { &kicked[..] };
            self.refuse_unless_welcome(me, account, &Company { people: own.accounts(), kicked })
        }
    }

    pub fn join_party(&mut self, me: AccountId, party: Entity) -> Result<Joined, Refusal> {
        self.cached_profile(me)?;
        self.refuse_if_selecting(me)?;
        self.refuse_unless_it_takes(me, party, me)?;
        self.leave_party(me);
        self.withdraw(me, None);
        let teams = self.private_offer(self.of(party)).map_or(1, |offer| offer.teams);
        self.change_party(party, |party| {
            party.clear_marks();
            party.add(me, teams);
        });
        if let own @ Party { purpose: Purpose::Private { code, .. }, .. } = self.of(party) {
            self.follow_party(me, &own.accounts(), &code.clone());
        }
        let id = self.id(party);
        self.edit_invitations(me, |all| all.retain(|(invitation, _)| invitation.party != id));
        Ok(Joined { party: Some(id), area: None })
    }

    /// Does nothing for a player who is in none.
    pub fn leave_party(&mut self, account: AccountId) {
        let Some(&party) = self.index().party_of.get(&account) else { return };
        self.withdraw(account, Some(format!("{} left the party.", self.name(account))));
        self.show_party(party);
        if self.of::<Party>(party).places.len() == 1 {
            self.despawn(party);
            return;
        }
        if let [leader, heir, _, ..] = self.of::<Party>(party).places[..]
            && leader.account == account
        {
            self.notify(heir.account, None, NOW_LEADING);
        }
        self.modify(party, |party: &mut Party| {
            party.clear_marks();
            party.places.retain(|place| place.account != account);
        });
    }

    /// For a player who has not asked to leave, and so is told why. The name of `about` goes before `why`.
    pub fn drop_from_party(&mut self, account: AccountId, about: Option<AccountId>, why: &str) {
        if self.party(account).is_some_and(|party| party.places.len() > 1) {
            self.notify(account, about, why);
        }
        self.leave_party(account);
    }

    fn notify(&mut self, to: AccountId, about: Option<AccountId>, title: &str) {
        self.room_mut().ask(&SocialNotice { to, about, title: title.into() }, &());
    }

    fn edit_invitations(&mut self, account: AccountId, change: impl FnOnce(&mut Vec<(Invitation, u32)>)) {
        let mut member = self.world.entity_mut(self.member(account).expect("a member"));
        let mut invited = member.take::<Invited>().unwrap_or_default();
        change(&mut invited.0);
        if !invited.0.is_empty() {
            member.insert(invited);
        }
        self.unsent().parties.insert(account);
    }

    /// Ends the invitations that `account` has from `inviter`.
    pub fn drop_invitations(&mut self, account: AccountId, inviter: AccountId) {
        if self.invitations(account).any(|invitation| invitation.from.account == inviter) {
            self.edit_invitations(account, |all| all.retain(|(invitation, _)| invitation.from.account != inviter));
        }
    }

    pub fn drop_all_invitations_from(&mut self, inviter: AccountId) {
        for member in up_to(&self.index().invited, u32::MAX) {
            self.drop_invitations(self.account(member), inviter);
        }
    }

    pub fn rename_inviter(&mut self, inviter: AccountId) {
        let name = self.name(inviter);
        for member in up_to(&self.index().invited, u32::MAX) {
            let account = self.account(member);
            if self.invitations(account).any(|invitation| invitation.from.account == inviter) {
                self.edit_invitations(account, |all| {
                    let theirs = all.iter_mut().filter(|(invitation, _)| invitation.from.account == inviter);
                    theirs.for_each(|(invitation, _)| invitation.from.name.clone_from(&name));
                });
            }
        }
    }

    fn invitations(&self, account: AccountId) -> impl Iterator<Item = &Invitation> {
        self.of_member::<Invited>(account).into_iter().flat_map(|invited| &invited.0).map(|(invitation, _)| invitation)
    }

    pub fn party_view(&self, party: Entity) -> PartyView {
        let Party { purpose, seats, places, .. } = self.of(party);
        let member = |&Membership { account, ready, team, swap_with }| PartyMember {
            account,
            name: self.name(account),
            away: !self.is_online(account),
            ready,
            team,
            swap_with,
        };
        let members = places.iter().map(member).collect();
        PartyView {
            id: self.id(party),
            purpose: purpose.clone(),
            seats: *seats,
            members,
            settings: self.settings_view(self.of(party)),
        }
    }

    pub fn my_party(&self, account: AccountId) -> MyParty {
        let party = self.index().party_of.get(&account).map(|party| self.party_view(*party));
        MyParty { party, invitations: self.invitations(account).cloned().collect() }
    }
}

fn invite(lobby: &mut LobbyWorld, me: AccountId, InviteToParty { account }: InviteToParty) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    lobby.refuse_unless_reachable(me, account)?;
    let party = lobby.party_or_new(me, me)?;
    lobby.refuse_unless_it_takes(me, party, account)?;
    lobby.modify(party, |party: &mut Party| party.kicked.retain(|kicked| *kicked != account));
    let invitation = Invitation { party: lobby.id(party), from: Player { account: me, name: lobby.name(me) } };
    let lapses = lobby.tick_in(INVITATION_SECONDS);
    lobby.edit_invitations(account, |all| {
        // One from each player, so that nobody can crowd out the others'.
        all.retain(|(old, _)| old.party != invitation.party && old.from.account != me);
        all.push((invitation, lapses));
        all.drain(..all.len().saturating_sub(INVITATIONS_MAX));
    });
    Ok(Empty {})
}

fn join(lobby: &mut LobbyWorld, me: AccountId, JoinParty { party: id }: JoinParty) -> Result<Joined, Refusal> {
    lobby.pace_request(me)?;
    let is_invited = lobby.invitations(me).any(|invitation| invitation.party == id);
    let is_open = |party: &Party| is_invited || (party.guild.is_some() && party.guild == lobby.guild_of(me));
    match lobby.units().get(id).filter(|party| lobby.get::<Party>(*party).is_some_and(is_open)) {
        Some(party) => lobby.join_party(me, party),
        None => {
            forget_invitation(lobby, me, id);
            Err(Refusal::new(Refusal::NOT_FOUND, "That party has ended, or has not invited you."))
        }
    }
}

fn decline(lobby: &mut LobbyWorld, me: AccountId, DeclineParty { party }: DeclineParty) -> Result<Empty, Refusal> {
    let inviter = lobby.invitations(me).find(|invitation| invitation.party == party).map(|it| it.from.account);
    if let Some(inviter) = inviter {
        lobby.notify(inviter, Some(me), "declined your invitation to a party.");
    }
    forget_invitation(lobby, me, party);
    Ok(Empty {})
}

fn forget_invitation(lobby: &mut LobbyWorld, me: AccountId, party: PartyId) {
    lobby.edit_invitations(me, |all| all.retain(|(invitation, _)| invitation.party != party));
}

fn leave_own(lobby: &mut LobbyWorld, me: AccountId, _: LeaveParty) -> Result<Empty, Refusal> {
    lobby.own_party(me)?;
    lobby.refuse_if_selecting(me)?;
    lobby.leave_party(me);
    Ok(Empty {})
}

/// The party that `me` leads, and where another member is in it.
fn led_with(lobby: &LobbyWorld, me: AccountId, other: AccountId) -> Result<(Entity, usize), Refusal> {
    let (entity, party) = lobby.led_party(me)?;
    lobby.refuse_if_selecting(me)?;
    let position = party.places.iter().position(|place| place.account == other).filter(|_| other != me);
    Ok((entity, position.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "The party has no such other member."))?))
}

fn kick(lobby: &mut LobbyWorld, me: AccountId, KickFromParty { account }: KickFromParty) -> Result<Empty, Refusal> {
    let (party, _) = led_with(lobby, me, account)?;
    lobby.drop_from_party(account, Some(me), "removed you from the party.");
    lobby.modify(party, |party: &mut Party| {
        party.kicked.push(account);
        party.kicked.drain(..party.kicked.len().saturating_sub(KICKED_MAX));
    });
    Ok(Empty {})
}

fn promote(
    lobby: &mut LobbyWorld,
    me: AccountId,
    PromoteInParty { account }: PromoteInParty,
) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (party, position) = led_with(lobby, me, account)?;
    lobby.notify(account, None, NOW_LEADING);
    lobby.change_party(party, |party| party.places[..=position].rotate_right(1));
    lobby.reissue_ticket(me);
    Ok(Empty {})
}

pub fn lapse(lobby: &mut LobbyWorld) {
    let tick = lobby.tick();
    for member in up_to(&lobby.index().invited, tick) {
        lobby.edit_invitations(lobby.account(member), |all| all.retain(|(_, lapses)| *lapses > tick));
    }
}
