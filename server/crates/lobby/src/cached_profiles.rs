//! The lobby's side of the store: the little that it keeps of each member, and what it does with replies.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_store::store::{
    Asked, Awards, Change, GuildChange, GuildTies, PlayerRecord, PlayerRecords, Question, Reply, STARTING_POINTS,
    Wanted,
};
use pulsegate_wire::protocol::friends::Friend;
use pulsegate_wire::protocol::guilds::{GuildId, GuildTag};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{AccountId, Refusal, decode};
use pulsegate_world::world::lobby::LobbyNotice;
use pulsegate_world::world::{IndexEntry, Indexed, ModeApp, News, Pending, RoomWorld};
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
        .listen(take_replies);
}

/// On a member, once the store has answered.
#[derive(Debug, Clone, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = Self::enter_index, on_discard = Self::leave_index)]
#[serde(default)]
pub struct CachedProfile {
    pub experience: u32,
    points: BTreeMap<String, u32>,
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

    pub fn refresh_all_who_knew(&mut self, gone: AccountId) {
        let contacts: Vec<AccountId> = group(&self.index().known_by, gone).map(|member| self.account(member)).collect();
        contacts.into_iter().for_each(|account| self.mark_stale(account, Wanted::CONTACTS));
        let asked = self
            .of_member::<CachedProfile>(gone)
            .into_iter()
            .flat_map(|cached_profile| cached_profile.asking_guilds.iter().copied());
        let guildmates: Vec<AccountId> = asked.chain(self.guild_of(gone)).flat_map(|id| self.guildmates(id)).collect();
        guildmates.into_iter().for_each(|account| self.mark_stale(account, Wanted::GUILD));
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

    fn answer(&mut self, pending: Pending, question: &Question, reply: Reply) {
        let me = pending.account;
        match reply {
            Reply::Player(player) => self.grant(pending, player),
            Reply::Profile(profile) => self.grant(pending, self.with_level(profile)),
            Reply::Deleted(deleted) => self.grant(pending, deleted),
            Reply::History(history) => self.grant(pending, history),
            Reply::Leaderboard(board) => self.grant(pending, board),
            Reply::Guild(guild) => self.grant(pending, self.guild_view(guild, me)),
            Reply::Guilds(mut list) => {
                list.guilds.iter_mut().for_each(|guild| guild.members_max = self.rules().social.guild_members);
                self.grant(pending, list);
            }
            Reply::Changed(mut player_records, guild) => {
                let fresh: Vec<AccountId> = player_records.players.iter().map(|(account, _)| *account).collect();
                let tag =
                    guild.and_then(|id| Some(GuildTag { id, name: player_records.guilds.get(&id)?.name.clone() }));
                let audience = player_records.seen_only_by.take();
                self.take_player_records(player_records);
                for mate in audience.or_else(|| guild.map(|guild| self.guildmates(guild))).unwrap_or_default() {
                    if !fresh.contains(&mate) {
                        self.mark_stale(mate, Wanted::GUILD);
                    }
                }
                match question {
                    Question::Change { change: Change::Guild { change: GuildChange::Create(_), .. }, .. } => {
                        self.grant(pending, tag.unwrap_or_default());
                    }
                    _ => self.grant(pending, Empty {}),
                }
            }
            Reply::PlayerRecords(_) | Reply::AwardsSet => unreachable!("no request asks for these"),
        }
    }

    fn grant(&mut self, pending: Pending, reply: impl Serialize) {
        self.room_mut().answer(pending, Ok(reply));
    }

    fn finish_own_question(&mut self, question: Question, reply: Result<Reply, Refusal>) {
        let retry_tick = self.tick_in(RETRY_SECONDS);
        let own_questions = self.edit::<StoreQuestions>(self.hall);
        own_questions.in_flight -= 1;
        match (question, reply) {
            (_, Ok(Reply::PlayerRecords(player_records))) => self.take_player_records(player_records),
            (_, Ok(_)) => {}
            (Question::PlayerRecords(wanted), Err(_)) => {
                own_questions.player_records_from_tick = retry_tick;
                wanted.into_iter().for_each(|(account, wanted)| self.mark_stale(account, wanted));
            }
            (_, Err(_)) => (own_questions.awards, own_questions.awards_from_tick) = (None, retry_tick),
        }
    }

    fn run_own_question(&mut self, question: Question) {
        self.edit::<StoreQuestions>(self.hall).in_flight += 1;
        self.ask(question, None);
    }
}

/// Keeps the store's awards equal to the game data, and asks for the stale cached profiles, in batches.
pub fn refresh(lobby: &mut LobbyWorld) {
    let (tick, awards) = (lobby.tick(), lobby.rules().experience.awards());
    let own_questions = lobby.of::<StoreQuestions>(lobby.hall);
    if own_questions.awards != Some(awards) && tick >= own_questions.awards_from_tick {
        lobby.edit::<StoreQuestions>(lobby.hall).awards = Some(awards);
        lobby.run_own_question(Question::SetAwards(awards));
    }
    let may_ask = |own_questions: &StoreQuestions| {
        own_questions.in_flight < QUESTIONS_IN_FLIGHT_MAX && tick >= own_questions.player_records_from_tick
    };
    while !lobby.index().stale.is_empty() && may_ask(lobby.of(lobby.hall)) {
        let members: Vec<Entity> =
            lobby.index().stale.values().take(PLAYER_RECORDS_PER_QUESTION_MAX).copied().collect();
        let take = |member| (lobby.account(member), lobby.world.entity_mut(member).take::<Stale>().expect("indexed").0);
        let wanted = members.into_iter().map(take).collect();
        lobby.run_own_question(Question::PlayerRecords(wanted));
    }
}

fn take_replies(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    match notice {
        LobbyNotice::Replied { question, reply } => {
            let Asked { question, context } = decode(&question).expect("the lobby's own question");
            let reply = reply.and_then(|reply| decode::<Result<Reply, Refusal>>(&reply)).flatten();
            match (context, reply) {
                (None, reply) => lobby.finish_own_question(question, reply),
                (Some(pending), Ok(reply)) => lobby.answer(pending, &question, reply),
                (Some(pending), Err(refusal)) => lobby.room_mut().answer::<Empty>(pending, Err(refusal)),
            }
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
