//! The lobby's side of the store: the little that it keeps of each member, and what it does with replies.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_store::store::{
    Asked, Awards, Change, Dossier, Dossiers, GuildChange, GuildTies, Question, Reply, STARTING_POINTS, Wanted,
};
use pulsegate_wire::protocol::friends::Friend;
use pulsegate_wire::protocol::guilds::{GuildId, GuildTag};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{AccountId, Refusal, decode};
use pulsegate_world::world::{ModeApp, News, Notice, Pending};
use serde::{Deserialize, Serialize};

use super::desk::{Desk, LobbyApp};
use super::index::{Entry, Index, Indexed, enter, group, leave};

const DOSSIERS_PER_QUESTION_MAX: usize = 32;
/// So that a storm of sign-ins leaves the store's queue free for results.
const QUESTIONS_IN_FLIGHT_MAX: u32 = 8;
/// The pause after the store has failed.
const RETRY_SECONDS: u32 = 1;

pub fn plugin(app: &mut App) {
    app.save::<Card>("lobby.card").save::<Stale>("lobby.stale").save::<Errands>("lobby.errands").listen(take_replies);
}

/// On a member, once the store has answered.
#[derive(Debug, Clone, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = enter::<Self>, on_discard = leave::<Self>)]
#[serde(default)]
pub struct Card {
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

impl Card {
    pub fn points(&self, mode: &str) -> u32 {
        self.points.get(mode).copied().unwrap_or(STARTING_POINTS)
    }
}

impl Indexed for Card {
    fn file(&self, entry: Entry, index: &mut Index) {
        let known: BTreeSet<_> = self.friends.iter().chain(&self.blocked).chain(&self.asking).collect();
        known.into_iter().for_each(|other| entry.among(&mut index.known_by, *other));
        if let Some(guild) = &self.guild {
            entry.among(&mut index.guildmates, guild.id);
        }
    }
}

/// On a member: what must be read again, for the card and for the client.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[component(immutable, on_insert = enter::<Self>, on_discard = leave::<Self>)]
struct Stale(Wanted);

impl Indexed for Stale {
    fn file(&self, entry: Entry, index: &mut Index) {
        entry.under(&mut index.stale, entry.id);
    }
}

/// On the lobby's entity: the questions that it asks of its own accord.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Errands {
    in_flight: u32,
    dossiers_from_tick: u32,
    /// What the store has been given.
    awards: Option<Awards>,
    awards_from_tick: u32,
}

impl Desk<'_> {
    pub fn card(&self, account: AccountId) -> Result<&Card, Refusal> {
        self.of(account).ok_or_else(|| Refusal::new(Refusal::UNAVAILABLE, "A profile is still loading. Try again."))
    }

    pub fn guild_of(&self, account: AccountId) -> Option<GuildId> {
        Some(self.of::<Card>(account)?.guild.as_ref()?.id)
    }

    /// Does nothing for an account that is no member.
    pub fn mark_stale(&mut self, account: AccountId, wanted: Wanted) {
        if let Some(member) = self.member(account) {
            let wanted = self.world.get::<Stale>(member).map_or(wanted, |stale| stale.0.and(wanted));
            self.world.entity_mut(member).insert(Stale(wanted));
        }
    }

    pub fn refresh_all_who_knew(&mut self, gone: AccountId) {
        let contacts: Vec<AccountId> = group(&self.index().known_by, gone).map(|member| self.account(member)).collect();
        contacts.into_iter().for_each(|account| self.mark_stale(account, Wanted::CONTACTS));
        let asked = self.of::<Card>(gone).into_iter().flat_map(|card| card.asking_guilds.iter().copied());
        let guildmates: Vec<AccountId> = asked.chain(self.guild_of(gone)).flat_map(|id| self.guildmates(id)).collect();
        guildmates.into_iter().for_each(|account| self.mark_stale(account, Wanted::GUILD));
    }

    fn take_dossiers(&mut self, Dossiers { players, guilds, .. }: Dossiers) {
        let mut ties = Vec::new();
        for (account, dossier) in players {
            // A first card is made from a whole dossier, or chat could pass a block that has yet to be read.
            let is_whole = dossier.profile.is_some() && dossier.contacts.is_some();
            if self.member(account).is_some() && (is_whole || self.of::<Card>(account).is_some()) {
                ties.extend(self.take_dossier(account, dossier).map(|own| (account, own)));
            }
        }
        self.show_guilds(ties, &guilds);
    }

    /// Gives the part that is told together with other members'.
    fn take_dossier(&mut self, me: AccountId, dossier: Dossier) -> Option<GuildTies> {
        let (before, guild_before) = (self.of::<Card>(me).cloned(), self.guild_of(me));
        let mut card = before.clone().unwrap_or_default();
        if let Some(profile) = dossier.profile {
            card.points = profile.ratings.iter().map(|(mode, rating)| (mode.clone(), rating.points)).collect();
            (card.experience, card.guild) = (profile.experience, profile.guild.clone());
            self.tell([me], &self.with_level(profile));
        }
        if let Some(result) = dossier.result {
            self.tell([me], &result);
        }
        if let Some(mut contacts) = dossier.contacts {
            card.friends = contacts.friends.iter().map(|friend| friend.account).collect();
            card.blocked = contacts.blocked.iter().map(|blocked| blocked.account).collect();
            card.asking = contacts.incoming.iter().chain(&contacts.outgoing).map(|other| other.account).collect();
            for &other in &card.blocked {
                self.drop_invitations(me, other);
                self.drop_invitations(other, me);
            }
            contacts.friends.iter_mut().for_each(|friend| friend.presence = self.presence(friend.account));
            self.tell([me], &contacts);
        }
        if let Some(ties) = &dossier.guild {
            card.asking_guilds = ties.invitations.iter().chain(&ties.applications).map(|guild| guild.id).collect();
        }
        if before.is_none() {
            // Until now it was not known whom to tell.
            self.tell(card.friends.clone(), &Friend { account: me, name: self.name(me), presence: self.presence(me) });
        }
        if before.as_ref() != Some(&card) {
            self.world.entity_mut(self.member(me).expect("a member")).insert(card);
        }
        if self.guild_of(me) != guild_before {
            self.follow_guild(me);
        }
        dossier.guild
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
            Reply::Changed(mut dossiers, guild) => {
                let fresh: Vec<AccountId> = dossiers.players.iter().map(|(account, _)| *account).collect();
                let tag = guild.and_then(|id| Some(GuildTag { id, name: dossiers.guilds.get(&id)?.name.clone() }));
                let audience = dossiers.seen_only_by.take();
                self.take_dossiers(dossiers);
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
            Reply::Dossiers(_) | Reply::AwardsSet => unreachable!("no request asks for these"),
        }
    }

    fn grant(&mut self, pending: Pending, reply: impl Serialize) {
        self.room_mut().answer(pending, Ok(reply));
    }

    fn finish_errand(&mut self, question: Question, reply: Result<Reply, Refusal>) {
        let retry_tick = self.tick_in(RETRY_SECONDS);
        let errands = self.get_mut::<Errands>(self.hall);
        errands.in_flight -= 1;
        match (question, reply) {
            (_, Ok(Reply::Dossiers(dossiers))) => self.take_dossiers(dossiers),
            (_, Ok(_)) => {}
            (Question::Dossiers(wanted), Err(_)) => {
                errands.dossiers_from_tick = retry_tick;
                wanted.into_iter().for_each(|(account, wanted)| self.mark_stale(account, wanted));
            }
            (_, Err(_)) => (errands.awards, errands.awards_from_tick) = (None, retry_tick),
        }
    }

    fn run_errand(&mut self, question: Question) {
        self.get_mut::<Errands>(self.hall).in_flight += 1;
        self.ask(question, None);
    }
}

/// Keeps the store's awards equal to the game data, and asks for the stale cards, in batches.
pub fn refresh(desk: &mut Desk) {
    let (tick, awards) = (desk.tick(), desk.rules().experience.awards());
    let errands = desk.get::<Errands>(desk.hall);
    if errands.awards != Some(awards) && tick >= errands.awards_from_tick {
        desk.get_mut::<Errands>(desk.hall).awards = Some(awards);
        desk.run_errand(Question::SetAwards(awards));
    }
    let may_ask = |errands: &Errands| errands.in_flight < QUESTIONS_IN_FLIGHT_MAX && tick >= errands.dossiers_from_tick;
    while !desk.index().stale.is_empty() && may_ask(desk.get(desk.hall)) {
        let members: Vec<Entity> = desk.index().stale.values().take(DOSSIERS_PER_QUESTION_MAX).copied().collect();
        let take = |member| (desk.account(member), desk.world.entity_mut(member).take::<Stale>().expect("indexed").0);
        let wanted = members.into_iter().map(take).collect();
        desk.run_errand(Question::Dossiers(wanted));
    }
}

fn take_replies(desk: &mut Desk, notice: Notice) {
    match notice {
        Notice::Replied { question, reply } => {
            let Asked { question, context } = decode(&question).expect("the lobby's own question");
            let reply = reply.and_then(|reply| decode::<Result<Reply, Refusal>>(&reply)).flatten();
            match (context, reply) {
                (None, reply) => desk.finish_errand(question, reply),
                (Some(pending), Ok(reply)) => desk.answer(pending, &question, reply),
                (Some(pending), Err(refusal)) => desk.room_mut().answer::<Empty>(pending, Err(refusal)),
            }
        }
        Notice::News(News::Saved(result)) => {
            for player in &result.players {
                desk.mark_stale(player.account, Wanted { result: Some(result.area), ..Wanted::PROFILE });
            }
        }
        // The database may have been replaced by a backup.
        Notice::News(News::Booted { .. }) => desk.get_mut::<Errands>(desk.hall).awards = None,
        _ => {}
    }
}
