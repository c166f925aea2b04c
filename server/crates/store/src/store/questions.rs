//! What the lobby asks the store, and what it gets back.

use std::collections::BTreeMap;

use pulsegate_base::result::RollCall;
use pulsegate_wire::protocol::friends::Contacts;
use pulsegate_wire::protocol::guilds::{Guild, GuildId, GuildList, GuildTag, Role};
use pulsegate_wire::protocol::profile::{Deleted, History, Leaderboard, PastMatch, Player, Profile};
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal, decode, encode};
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::profiles::Awards;
use super::{Store, StoreError, contacts, guilds, profiles, standings};

/// How many writes are remembered. Far more than can be unanswered at a crash.
const ANSWERS_KEPT: i64 = 65_536;

/// A question as it travels. `context` is the asker's own, and comes back to it with the reply.
#[derive(Debug, Serialize, Deserialize)]
pub struct Asked<Context> {
    pub question: Question,
    pub context: Context,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Find {
        name: String,
    },
    Profile {
        account: AccountId,
    },
    Deleted {
        accounts: Vec<AccountId>,
    },
    History {
        account: AccountId,
        #[serde(default)]
        asker: AccountId,
        before: Option<AreaId>,
    },
    Leaderboard {
        mode: Option<String>,
        asker: AccountId,
        around: bool,
    },
    Guilds {
        search: String,
    },
    Guild {
        guild: GuildId,
    },
    #[serde(rename = "dossiers")]
    PlayerRecords(Vec<(AccountId, Wanted)>),
    SetAwards(Awards),
    Change {
        by: AccountId,
        change: Change,
    },
}

impl Question {
    pub fn writes(&self) -> bool {
        matches!(self, Self::SetAwards(_) | Self::Change { .. })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Contact { other: AccountId, change: ContactChange },
    Guild { change: GuildChange, members_max: u32 },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactChange {
    Befriend,
    Unfriend,
    Block,
    Unblock,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GuildChange {
    Create(String),
    Apply(GuildId),
    Decline(GuildId),
    Invite(AccountId),
    Kick(AccountId),
    SetRole(AccountId, Role),
    Leave,
}

/// Which parts of a [`PlayerRecord`] to read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wanted {
    pub profile: bool,
    pub contacts: bool,
    pub guild: bool,
    pub result: Option<AreaId>,
}

impl Wanted {
    const NOTHING: Self = Self { profile: false, contacts: false, guild: false, result: None };
    pub const ALL: Self = Self { profile: true, contacts: true, guild: true, result: None };
    pub const CONTACTS: Self = Self { contacts: true, ..Self::NOTHING };
    pub const GUILD: Self = Self { guild: true, ..Self::NOTHING };
    pub const PROFILE: Self = Self { profile: true, ..Self::NOTHING };

    pub fn and(self, more: Self) -> Self {
        Self {
            profile: self.profile || more.profile,
            contacts: self.contacts || more.contacts,
            guild: self.guild || more.guild,
            result: more.result.or(self.result),
        }
    }
}

/// It travels as a `Result<Reply, Refusal>`. What follows from game data or from who is online, such as levels and
/// presence, is left for the lobby to fill in.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Player(Player),
    Profile(Profile),
    Deleted(Deleted),
    History(History),
    Leaderboard(Leaderboard),
    Guilds(GuildList),
    Guild(Guild),
    #[serde(rename = "dossiers")]
    PlayerRecords(PlayerRecords),
    AwardsSet,
    /// With the player records of those whom it names, as they are after it, and the guild that it concerns.
    Changed(PlayerRecords, Option<GuildId>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PlayerRecords {
    /// Deleted accounts are left out.
    pub players: Vec<(AccountId, PlayerRecord)>,
    /// Each once, however many of its members are among the players.
    pub guilds: BTreeMap<GuildId, Guild>,
    /// After a change to a guild that not all its members can see: those who can.
    #[serde(default)]
    pub seen_only_by: Option<Vec<AccountId>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PlayerRecord {
    pub profile: Option<Profile>,
    pub contacts: Option<Contacts>,
    pub guild: Option<GuildTies>,
    pub result: Option<PastMatch>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GuildTies {
    pub member_of: Option<GuildId>,
    pub invitations: Vec<GuildTag>,
    pub applications: Vec<GuildTag>,
}

/// Why a question has no reply. A change is refused before it writes anything.
pub(super) enum Denied {
    Refused(Refusal),
    Failed(rusqlite::Error),
}

impl From<rusqlite::Error> for Denied {
    fn from(error: rusqlite::Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) fn refused(code: &'static str, reason: impl Into<String>) -> Denied {
    Denied::Refused(Refusal::new(code, reason))
}

fn split<T>(outcome: Result<T, Denied>) -> rusqlite::Result<Result<T, Refusal>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Denied::Refused(refusal)) => Ok(Err(refusal)),
        Err(Denied::Failed(error)) => Err(error),
    }
}

impl Store {
    /// Answers an encoded [`Asked`] or [`RollCall`]. A write that comes again from the same `asker`, an area and
    /// the sequence number of its effect, gets its first outcome and changes nothing.
    pub fn answer(
        &mut self,
        asker: (AreaId, u64),
        question: &[u8],
        writes: bool,
        unix_s: i64,
    ) -> Result<Vec<u8>, StoreError> {
        if let Ok(RollCall { accounts }) = decode(question) {
            return Ok(encode(&profiles::deleted_among(&self.db, &accounts)?));
        }
        let asked = decode::<Asked<serde::de::IgnoredAny>>(question).ok().filter(|it| it.question.writes() == writes);
        let asked = asked.ok_or_else(|| StoreError::Failed("it does not know this question".into()))?;
        let key = (asker.0, asker.1.cast_signed(), xxh3_64(question).cast_signed());
        let reply = |db: &Connection| split(reply(db, asked.question, key, unix_s));
        Ok(encode(&if writes { self.write(reply)? } else { reply(&self.db)? }))
    }
}

type AnswerKey = (AreaId, i64, i64);

fn reply(db: &Connection, question: Question, key: AnswerKey, unix_s: i64) -> Result<Reply, Denied> {
    Ok(match question {
        Question::Find { name } => Reply::Player(profiles::find(db, &name)?),
        Question::Profile { account } => Reply::Profile(profiles::read(db, profiles::player(db, account)?)?),
        Question::Deleted { accounts } => Reply::Deleted(Deleted { accounts: profiles::deleted_among(db, &accounts)? }),
        Question::History { account, asker, before } => {
            Reply::History(profiles::history(db, profiles::player(db, account)?.account, asker, before)?)
        }
        Question::Leaderboard { mode, asker, around } => {
            Reply::Leaderboard(standings::leaderboard(db, mode.as_deref(), asker, around)?)
        }
        Question::Guilds { search } => Reply::Guilds(guilds::list(db, &search)?),
        Question::Guild { guild } => Reply::Guild(guilds::read(db, guild)?),
        Question::PlayerRecords(wanted) => Reply::PlayerRecords(player_records(db, wanted)?),
        Question::SetAwards(awards) => profiles::set_awards(db, awards).map(|()| Reply::AwardsSet)?,
        Question::Change { by, change } => {
            let guild = once(db, key, || apply(db, by, &change, unix_s))?;
            let seen_only_by = match (&change, guild) {
                (Change::Guild { change, .. }, Some(guild)) => guilds::sole_audience(db, guild, by, change)?,
                _ => None,
            };
            let (other, wanted) = match change {
                Change::Contact { other, .. } if guild.is_some() => (Some(other), Wanted::CONTACTS.and(Wanted::GUILD)),
                Change::Contact { other, .. } => (Some(other), Wanted::CONTACTS),
                Change::Guild { change: GuildChange::Invite(other) | GuildChange::Kick(other), .. } => {
                    (Some(other), Wanted::GUILD.and(Wanted::PROFILE))
                }
                Change::Guild { .. } => (None, Wanted::GUILD.and(Wanted::PROFILE)),
            };
            let named = player_records(db, [by].into_iter().chain(other).map(|account| (account, wanted)))?;
            Reply::Changed(PlayerRecords { seen_only_by, ..named }, guild)
        }
    })
}

fn apply(db: &Connection, by: AccountId, change: &Change, unix_s: i64) -> Result<Option<GuildId>, Denied> {
    profiles::player(db, by)?;
    match change {
        Change::Contact { other, change } => contacts::change(db, by, *other, *change),
        Change::Guild { change, members_max } => guilds::change(db, by, change, *members_max, unix_s).map(Some),
    }
}

fn once<T: Serialize + DeserializeOwned>(
    db: &Connection,
    key: AnswerKey,
    work: impl FnOnce() -> Result<T, Denied>,
) -> Result<T, Denied> {
    let mut select =
        db.prepare_cached("SELECT outcome FROM answered WHERE (area, sequence, question_hash) = (?, ?, ?)")?;
    if let Some(recorded) = select.query_row(key, |row| row.get::<_, Vec<u8>>(0)).optional()? {
        return decode::<Result<T, Refusal>>(&recorded).flatten().map_err(Denied::Refused);
    }
    let outcome = split(work())?;
    db.prepare_cached("INSERT INTO answered (area, sequence, question_hash, outcome) VALUES (?, ?, ?, ?)")?
        .execute(params![key.0, key.1, key.2, encode(&outcome)])?;
    db.prepare_cached("DELETE FROM answered WHERE id <= ?")?.execute([db.last_insert_rowid() - ANSWERS_KEPT])?;
    outcome.map_err(Denied::Refused)
}

fn player_records(
    db: &Connection,
    wanted: impl IntoIterator<Item = (AccountId, Wanted)>,
) -> Result<PlayerRecords, Denied> {
    let mut all = PlayerRecords::default();
    for (account, wanted) in wanted {
        let Ok(player) = split(profiles::player(db, account))? else { continue };
        let player_record = PlayerRecord {
            profile: wanted.profile.then(|| profiles::read(db, player)).transpose()?,
            contacts: wanted.contacts.then(|| contacts::read(db, account)).transpose()?,
            guild: wanted.guild.then(|| guilds::ties(db, account)).transpose()?,
            result: wanted.result.map(|area| profiles::past_match(db, account, area)).transpose()?.flatten(),
        };
        if let Some(guild) = player_record.guild.as_ref().and_then(|ties| ties.member_of)
            && !all.guilds.contains_key(&guild)
        {
            all.guilds.insert(guild, guilds::read(db, guild)?);
        }
        all.players.push((account, player_record));
    }
    Ok(all)
}
