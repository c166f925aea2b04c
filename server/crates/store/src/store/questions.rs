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
    /// The only part that the store reads.
    pub question: Question,
    /// Whatever the asker needs to act on the reply.
    pub context: Context,
}

/// A read or a write that the lobby wants of the store.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Looks a player up by name. Answered with [`Reply::Player`].
    Find {
        /// The name, as the asker typed it.
        name: String,
    },
    /// Reads one player's profile. Refused if there is no such player.
    Profile {
        /// Whose profile to read.
        account: AccountId,
    },
    /// Asks which of some accounts no longer exist.
    Deleted {
        /// The accounts to check.
        accounts: Vec<AccountId>,
    },
    /// Reads a page of a player's past matches, the newest first.
    History {
        /// Whose matches to list.
        account: AccountId,
        /// Who wants to see them. A private match is listed only if the asker played in it.
        #[serde(default)]
        asker: AccountId,
        /// Only matches with a lower area id, for paging. `None` starts at the newest.
        before: Option<AreaId>,
    },
    /// Reads a page of a leaderboard.
    Leaderboard {
        /// The mode whose players are ranked. `None` for the board of guilds.
        mode: Option<String>,
        /// Whose own place to look up, or whose guild's.
        asker: AccountId,
        /// Whether to show the places around the asker's and not the top, if the asker has one.
        around: bool,
    },
    /// Lists guilds by name.
    Guilds {
        /// What their names begin with. If it is empty, the newest guilds are listed.
        search: String,
    },
    /// Reads all of one guild, as its leader sees it.
    Guild {
        /// The guild to read. Refused if there is none.
        guild: GuildId,
    },
    /// Reads the wanted parts of several players' records at once.
    #[serde(rename = "dossiers")]
    PlayerRecords(Vec<(AccountId, Wanted)>),
    /// Sets the experience that results give from now on.
    SetAwards(Awards),
    /// Changes contacts or a guild for a player. Answered with [`Reply::Changed`].
    Change {
        /// The player who makes the change, and whose rights are checked.
        by: AccountId,
        /// What the player wants done.
        change: Change,
    },
}

impl Question {
    /// Whether it may change the database, and so must be asked as a write.
    pub fn writes(&self) -> bool {
        matches!(self, Self::SetAwards(_) | Self::Change { .. })
    }
}

/// What a player can change about friends, blocks and guilds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// A change between the player and one other.
    Contact {
        /// The other player, who must exist and be someone else.
        other: AccountId,
        /// What to do about them.
        change: ContactChange,
    },
    /// A change to a guild, or to the player's ties with one.
    Guild {
        /// What the player wants done.
        change: GuildChange,
        /// How many members a guild may have. It comes from the game data, which the store does not know.
        members_max: u32,
    },
}

/// What one player does about another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactChange {
    /// Asks to be friends, or accepts if the other has asked already.
    Befriend,
    /// Ends a friendship, or a request for one.
    Unfriend,
    /// Blocks the other, which also ends any friendship or request between the two.
    Block,
    /// Lifts the player's own block. One that the other has made stays.
    Unblock,
}

/// What a player does to a guild. Where none is named, it is the player's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GuildChange {
    /// Founds a guild with this name, led by the player.
    Create(String),
    /// Asks to join, or joins if invited.
    Apply(GuildId),
    /// Turns down an invitation, or withdraws an application.
    Decline(GuildId),
    /// Invites a player, or admits one who has applied. For officers and the leader.
    Invite(AccountId),
    /// Removes a member of a lower role, or ends an invitation or application. For officers and the leader.
    Kick(AccountId),
    /// For the leader alone, who becomes an officer on making someone else the leader.
    SetRole(AccountId, Role),
    /// Leaves the guild. If its leader leaves, another member takes over.
    Leave,
}

/// Which parts of a [`PlayerRecord`] to read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wanted {
    /// The player's profile.
    pub profile: bool,
    /// Friends, requests to be friends, and blocks.
    pub contacts: bool,
    /// The player's ties with guilds, and all of the guild that the player is in.
    pub guild: bool,
    /// A match whose outcome for this player to read. `None` for no match.
    pub result: Option<AreaId>,
}

impl Wanted {
    const NOTHING: Self = Self { profile: false, contacts: false, guild: false, result: None };
    /// Profile, contacts and guild, but no match's result.
    pub const ALL: Self = Self { profile: true, contacts: true, guild: true, result: None };
    /// Only friends, requests and blocks.
    pub const CONTACTS: Self = Self { contacts: true, ..Self::NOTHING };
    /// Only the ties with guilds.
    pub const GUILD: Self = Self { guild: true, ..Self::NOTHING };
    /// Only the profile.
    pub const PROFILE: Self = Self { profile: true, ..Self::NOTHING };

    /// What either wants. If both name a result, that of `more` wins.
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
    /// The player whom [`Question::Find`] has found.
    Player(Player),
    /// For [`Question::Profile`].
    Profile(Profile),
    /// Those of the accounts in [`Question::Deleted`] that no longer exist.
    Deleted(Deleted),
    /// One page of matches, for [`Question::History`].
    History(History),
    /// One page of standings, for [`Question::Leaderboard`].
    Leaderboard(Leaderboard),
    /// The guilds that [`Question::Guilds`] has found.
    Guilds(GuildList),
    /// For [`Question::Guild`], with the applicants and the invited, whom only officers may be shown.
    Guild(Guild),
    /// For [`Question::PlayerRecords`], in the order asked.
    #[serde(rename = "dossiers")]
    PlayerRecords(PlayerRecords),
    /// [`Question::SetAwards`] has been saved.
    AwardsSet,
    /// With the player records of those whom it names, as they are after it, and the guild that it concerns.
    Changed(PlayerRecords, Option<GuildId>),
}

/// The records of some players, with the guilds that they are in.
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

/// What the store has on one player. A part is `None` unless it was [`Wanted`].
#[derive(Debug, Serialize, Deserialize)]
pub struct PlayerRecord {
    /// What the player's results add up to.
    pub profile: Option<Profile>,
    /// Friends, requests to be friends, and blocks.
    pub contacts: Option<Contacts>,
    /// The player's guild, invitations and applications.
    pub guild: Option<GuildTies>,
    /// The wanted match as it went for this player. Also `None` if there is no such result.
    pub result: Option<PastMatch>,
}

/// Where one player stands with guilds.
#[derive(Debug, Serialize, Deserialize)]
pub struct GuildTies {
    /// `None` for a player who is in no guild.
    pub member_of: Option<GuildId>,
    /// The guilds that have invited the player, and await an answer.
    pub invitations: Vec<GuildTag>,
    /// The guilds that the player has asked to join, and that have yet to answer.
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
