//! The lobby's side of the store: the little that it keeps of each member, and what it does with replies.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_base::call::StoreCall;
use pulsegate_store::store::calls::{
    Change, GuildChange, GuildTies, PlayerRecord, PlayerRecords, ReadPlayers, SetAwards, SocialChange, Wanted,
};
use pulsegate_store::store::{Awards, STARTING_POINTS};
use pulsegate_wire::protocol::friends::Friend;
use pulsegate_wire::protocol::guilds::{GuildId, GuildTag};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{AccountId, Refusal};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom};
use pulsegate_world::world::{IndexEntry, Indexed, ModeApp, News, RoomWorld};
use serde::{Deserialize, Serialize};

use super::index::{Index, group};
use super::lobby_world::{LobbyApp, LobbyWorld};

const PLAYER_RECORDS_PER_QUESTION_MAX: usize = 32;
/// So that a storm of sign-ins leaves the store's queue free for results.
const QUESTIONS_IN_FLIGHT_MAX: u32 = 8;
/// The pause after the store has failed.
const RETRY_SECONDS: u32 = 1;

pub fn plugin(app: &mut App) {
    app.save::<CachedProfile>("lobby.card")
        .save::<Stale>("lobby.stale")
        .save::<StoreQuestions>("lobby.errands")
        .listen(follow_news);
    app.answer(take_change).on_reply(take_players).on_reply(take_awards);
}

/// On a member, once the store has answered.
#[derive(Debug, Clone, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct CachedProfile {
    pub experience: u32,
    points: BTreeMap<String, u32>,
    /// Those that the player has before their level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unlocked_heroes: Vec<u32>,
    pub guild: Option<GuildTag>,
    pub friends: BTreeSet<AccountId>,
    pub blocked: BTreeSet<AccountId>,
    /// Those with whom a request to be friends is open.
    asking: BTreeSet<AccountId>,
    /// The guilds with which an invitation or application is open.
    asking_guilds: BTreeSet<GuildId>,
}

impl CachedProfile {
    pub fn points(&self, mode: &str) -> u32 {
        self.points.get(mode).copied().unwrap_or(STARTING_POINTS)
    }
}

impl Indexed<Index> for CachedProfile {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        let known: BTreeSet<_> = self.friends.iter().chain(&self.blocked).chain(&self.asking).collect();
        known.into_iter().for_each(|other| entry.among(&mut index.known_by, *other));
        self.asking_guilds.iter().for_each(|guild| entry.among(&mut index.guild_askers, *guild));
        if let Some(guild) = &self.guild {
            entry.among(&mut index.guildmates, guild.id);
        }
    }
}

/// On a member: what must be read again, for the cached profile and for the client.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
struct Stale(Wanted);

impl Indexed<Index> for Stale {
    fn file(&self, entry: IndexEntry, index: &mut Index) {
        entry.under(&mut index.stale, entry.id);
    }
}

/// On the lobby's entity: the questions that it asks of its own accord.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct StoreQuestions {
    in_flight: u32,
    #[serde(rename = "dossiers_from_tick")]
    player_records_from_tick: u32,
    /// What the store has been given.
    awards: Option<Awards>,
    awards_from_tick: u32,
}

impl LobbyWorld<'_> {
    pub fn cached_profile(&self, account: AccountId) -> Result<&CachedProfile, Refusal> {
        self.of_member(account)
            .ok_or_else(|| Refusal::new(Refusal::UNAVAILABLE, "A profile is still loading. Try again."))
    }

    pub fn has_unlocked(&self, account: AccountId, hero: u32) -> bool {
        self.of_member::<CachedProfile>(account).is_some_and(|profile| profile.unlocked_heroes.contains(&hero))
    }

    pub fn guild_of(&self, account: AccountId) -> Option<GuildId> {
        Some(self.of_member::<CachedProfile>(account)?.guild.as_ref()?.id)
    }

    /// Does nothing for an account that is no member.
    pub fn mark_stale(&mut self, account: AccountId, wanted: Wanted) {
        if let Some(member) = self.member(account) {
            let wanted = self.get::<Stale>(member).map_or(wanted, |stale| stale.0.and(wanted));
            self.put(member, Stale(wanted));
        }
    }

    /// For an account that is gone or has a new name.
    pub fn refresh_all_who_know(&mut self, account: AccountId) {
        self.mark_all_stale(group(&self.index().known_by, account).collect(), Wanted::CONTACTS);
        let (index, own) = (self.index(), self.guild_of(account));
        let asked = self.of_member::<CachedProfile>(account).into_iter().flat_map(|it| it.asking_guilds.clone());
        let guildmates = asked.chain(own).flat_map(|guild| group(&index.guildmates, guild));
        // A guild ends with its last member.
        let askers = own.into_iter().flat_map(|guild| group(&index.guild_askers, guild));
        self.mark_all_stale(guildmates.chain(askers).collect(), Wanted::GUILD);
    }

    fn mark_all_stale(&mut self, members: Vec<Entity>, wanted: Wanted) {
        members.into_iter().for_each(|member| self.mark_stale(self.account(member), wanted));
    }

    fn take_player_records(&mut self, PlayerRecords { players, guilds, .. }: PlayerRecords) {
        let mut ties = Vec::new();
        for (account, player_record) in players {
            // A first cached profile is made from a whole player record, or chat could pass a block that has yet to be read.
            let is_whole = player_record.profile.is_some() && player_record.contacts.is_some();
            if self.member(account).is_some() && (is_whole || self.of_member::<CachedProfile>(account).is_some()) {
                ties.extend(self.take_player_record(account, player_record).map(|own| (account, own)));
            }
        }
        self.show_guilds(ties, &guilds);
    }

    /// Gives the part that is told together with other members'.
    fn take_player_record(&mut self, me: AccountId, player_record: PlayerRecord) -> Option<GuildTies> {
        let (before, guild_before) = (self.of_member::<CachedProfile>(me).cloned(), self.guild_of(me));
        let mut cached_profile = before.clone().unwrap_or_default();
        if let Some(profile) = player_record.profile {
            cached_profile.points =
                profile.ratings.iter().map(|(mode, rating)| (mode.clone(), rating.points)).collect();
            (cached_profile.experience, cached_profile.guild) = (profile.experience, profile.guild.clone());
            cached_profile.unlocked_heroes.clone_from(&profile.heroes);
            self.tell([me], &self.with_level(profile));
        }
        if let Some(result) = player_record.result {
            self.tell([me], &result);
        }
        if let Some(mut contacts) = player_record.contacts {
            cached_profile.friends = contacts.friends.iter().map(|friend| friend.account).collect();
            cached_profile.blocked = contacts.blocked.iter().map(|blocked| blocked.account).collect();
            cached_profile.asking =
                contacts.incoming.iter().chain(&contacts.outgoing).map(|other| other.account).collect();
            for &other in &cached_profile.blocked {
                self.drop_invitations(me, other);
                self.drop_invitations(other, me);
            }
            contacts.friends.iter_mut().for_each(|friend| friend.presence = self.presence(friend.account));
            self.tell([me], &contacts);
        }
        if let Some(ties) = &player_record.guild {
            cached_profile.asking_guilds =
                ties.invitations.iter().chain(&ties.applications).map(|guild| guild.id).collect();
        }
        if before.is_none() {
            // Until now it was not known whom to tell.
            self.tell(
                cached_profile.friends.clone(),
                &Friend { account: me, name: self.name(me), presence: self.presence(me) },
            );
        }
        if before.as_ref() != Some(&cached_profile) {
            self.put(self.member(me).expect("a member"), cached_profile);
        }
        if self.guild_of(me) != guild_before {
            self.follow_guild(me);
        }
        player_record.guild
    }

    fn run_own_question(&mut self, call: &impl StoreCall) {
        self.edit::<StoreQuestions>(self.hall).in_flight += 1;
        self.room_mut().ask(call, &());
    }
}

/// What a change is answered with: a new guild's tag, or nothing.
#[derive(Serialize)]
#[serde(untagged)]
enum Changed {
    Founded(GuildTag),
    Done(Empty),
}

fn take_change(
    lobby: &mut LobbyWorld,
    me: AccountId,
    call: Change,
    reply: <Change as StoreCall>::Reply,
) -> Result<Changed, Refusal> {
    // What the player asked about may have gone unnoticed, with an account that was not online.
    let shown = if let SocialChange::Contact { .. } = call.change { Wanted::CONTACTS } else { Wanted::GUILD };
    if reply.as_ref().is_err_and(|refusal| refusal.code == Refusal::NOT_FOUND) {
        lobby.mark_stale(me, shown);
    }
    let (mut player_records, guild) = reply?;
    let fresh: Vec<AccountId> = player_records.players.iter().map(|(account, _)| *account).collect();
    let tag = guild.and_then(|id| Some(GuildTag { id, name: player_records.guilds.get(&id)?.name.clone() }));
    let audience = player_records.seen_only_by.take();
    lobby.take_player_records(player_records);
    for mate in audience.or_else(|| guild.map(|guild| lobby.guildmates(guild))).unwrap_or_default() {
        if !fresh.contains(&mate) {
            lobby.mark_stale(mate, Wanted::GUILD);
        }
    }
    // A guild ends with its last member.
    if let (SocialChange::Guild { change: GuildChange::Leave, .. }, Some(guild)) = (&call.change, guild) {
        lobby.mark_all_stale(group(&lobby.index().guild_askers, guild).collect(), Wanted::GUILD);
    }
    Ok(match call.change {
        SocialChange::Guild { change: GuildChange::Create(_), .. } => Changed::Founded(tag.unwrap_or_default()),
        _ => Changed::Done(Empty {}),
    })
}

fn take_players(
    lobby: &mut LobbyWorld,
    ReadPlayers(wanted): ReadPlayers,
    (): (),
    reply: Result<PlayerRecords, Refusal>,
) {
    let retry_tick = lobby.tick_in(RETRY_SECONDS);
    let own_questions = lobby.edit::<StoreQuestions>(lobby.hall);
    own_questions.in_flight -= 1;
    if let Ok(player_records) = reply {
        return lobby.take_player_records(player_records);
    }
    own_questions.player_records_from_tick = retry_tick;
    wanted.into_iter().for_each(|(account, wanted)| lobby.mark_stale(account, wanted));
}

fn take_awards(lobby: &mut LobbyWorld, _: SetAwards, (): (), reply: Result<(), Refusal>) {
    let retry_tick = lobby.tick_in(RETRY_SECONDS);
    let own_questions = lobby.edit::<StoreQuestions>(lobby.hall);
    own_questions.in_flight -= 1;
    if reply.is_err() {
        (own_questions.awards, own_questions.awards_from_tick) = (None, retry_tick);
    }
}

/// Keeps the store's awards equal to the game data, and asks for the stale cached profiles, in batches.
pub fn refresh(lobby: &mut LobbyWorld) {
    let (tick, awards) = (lobby.tick(), lobby.rules().experience.awards());
    let own_questions = lobby.of::<StoreQuestions>(lobby.hall);
    if own_questions.awards != Some(awards) && tick >= own_questions.awards_from_tick {
        lobby.edit::<StoreQuestions>(lobby.hall).awards = Some(awards);
        lobby.run_own_question(&SetAwards(awards));
    }
    let may_ask = |own_questions: &StoreQuestions| {
        own_questions.in_flight < QUESTIONS_IN_FLIGHT_MAX && tick >= own_questions.player_records_from_tick
    };
    while !lobby.index().stale.is_empty() && may_ask(lobby.of(lobby.hall)) {
        let members: Vec<Entity> =
            lobby.index().stale.values().take(PLAYER_RECORDS_PER_QUESTION_MAX).copied().collect();
        let take = |member| (lobby.account(member), lobby.world.entity_mut(member).take::<Stale>().expect("indexed").0);
        let wanted = members.into_iter().map(take).collect();
        lobby.run_own_question(&ReadPlayers(wanted));
    }
}

fn follow_news(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    match notice {
        LobbyNotice::News(News::ProfilesChanged(accounts)) => {
            accounts.into_iter().for_each(|account| lobby.mark_stale(account, Wanted::PROFILE));
        }
        LobbyNotice::News(News::Saved(result)) => {
            for player in &result.players {
                lobby.mark_stale(player.account, Wanted { result: Some(result.area), ..Wanted::PROFILE });
            }
        }
        // The database may have been replaced by a backup.
        LobbyNotice::News(News::Booted { .. }) => lobby.edit::<StoreQuestions>(lobby.hall).awards = None,
        _ => {}
    }
}
