//! Guilds, their members, and who has asked whom to join. A trigger finds a guild its next leader.

use pulsegate_base::names;
use pulsegate_wire::protocol::guilds::{Guild, GuildId, GuildList, GuildMember, GuildSummary, GuildTag, Role};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::{Connection, Result, Row, params};

use super::calls::{GuildChange, GuildTies};
use super::contacts::blocked_among;
use super::profiles::{player, read_player};
use super::sql::{Denied, Sql, refused};

/// Open invitations, and as many open applications.
const REQUESTS_PER_GUILD_MAX: u32 = 100;
const REQUESTS_PER_PLAYER_MAX: u32 = 20;

fn read_tag(row: &Row) -> Result<GuildTag> {
    Ok(GuildTag { id: row.get("id")?, name: row.get("name")? })
}

fn read_role(row: &Row) -> Result<Role> {
    Ok([Role::Member, Role::Officer, Role::Leader][usize::from(row.get::<_, u8>("role")?)])
}

fn tag(db: &Connection, guild: GuildId) -> Result<GuildTag, Denied> {
    let found = db.row("SELECT id, name FROM guilds WHERE id = ?", [guild], read_tag)?;
    found.ok_or_else(|| refused(Refusal::NOT_FOUND, "There is no such guild."))
}

pub(super) fn membership(db: &Connection, account: AccountId) -> Result<Option<(GuildTag, Role)>> {
    let sql = "SELECT id, name, role FROM guild_members JOIN guilds ON id = guild WHERE account = ?";
    db.row(sql, [account], |row| Ok((read_tag(row)?, read_role(row)?)))
}

pub(super) fn ties(db: &Connection, account: AccountId) -> Result<GuildTies> {
    let sql = "SELECT id, name FROM guild_requests JOIN guilds ON id = guild WHERE account = ? AND invited = ?";
    let requests = |invited: bool| db.rows(sql, params![account, invited], read_tag);
    let member_of = membership(db, account)?.map(|(tag, _)| tag.id);
    Ok(GuildTies { member_of, invitations: requests(true)?, applications: requests(false)? })
}

/// All of it, as its leader sees it.
pub(super) fn read(db: &Connection, guild: GuildId) -> Result<Guild, Denied> {
    let GuildTag { id, name } = tag(db, guild)?;
    let members = db.rows(
        "SELECT id, name, role FROM guild_members JOIN accounts ON id = account WHERE guild = ?
         ORDER BY role DESC, seniority",
        [guild],
        |row| {
            let (account, name) = (row.get("id")?, row.get("name")?);
            Ok(GuildMember { account, name, role: read_role(row)?, presence: Default::default() })
        },
    )?;
    let sql = "SELECT id, name FROM guild_requests JOIN accounts ON id = account WHERE guild = ? AND invited = ?";
    let requests = |invited: bool| db.rows(sql, params![guild, invited], read_player);
    Ok(Guild { id, name, members_max: 0, members, applicants: requests(false)?, invited: requests(true)? })
}

/// Who must hear of a change that has been made, if not every member: only officers see who has asked whom.
pub(super) fn sole_audience(
    db: &Connection,
    guild: GuildId,
    by: AccountId,
    change: &GuildChange,
) -> Result<Option<Vec<AccountId>>> {
    let is_request = match *change {
        GuildChange::Decline(_) => true,
        GuildChange::Apply(_) => role_in(db, guild, by)?.is_none(),
        GuildChange::Invite(account) => role_in(db, guild, account)?.is_none(),
        _ => false,
    };
    is_request.then(|| officers(db, guild)).transpose()
}

/// With the leader.
pub(super) fn officers(db: &Connection, guild: GuildId) -> Result<Vec<AccountId>> {
    let sql = "SELECT account FROM guild_members WHERE guild = ? AND role >= ?";
    db.rows(sql, [guild, Role::Officer as u32], |row| row.get(0))
}

/// Whom the trigger makes the leader if the present one goes.
pub(super) fn heir(db: &Connection, guild: GuildId) -> Result<Option<AccountId>> {
    let sql = "SELECT account FROM guild_members WHERE guild = ? ORDER BY role DESC, seniority LIMIT 1 OFFSET 1";
    db.row(sql, [guild], |row| row.get(0))
}

/// Ends the request between one of two accounts and the guild that the other is an officer of. Gives that guild.
pub(super) fn drop_request_between(db: &Connection, one: AccountId, other: AccountId) -> Result<Option<GuildId>> {
    let sql = "DELETE FROM guild_requests WHERE account IN (?1, ?2)
               AND guild IN (SELECT guild FROM guild_members WHERE account IN (?1, ?2) AND role >= ?3) RETURNING guild";
    Ok(db.rows(sql, [one, other, Role::Officer as u32], |row| row.get(0))?.pop())
}

pub(super) fn list(db: &Connection, search: &str) -> Result<GuildList> {
    let select = "SELECT id, name, (SELECT count(*) FROM guild_members WHERE guild = guilds.id) FROM guilds";
    let read =
        |row: &Row| Ok(GuildSummary { id: row.get(0)?, name: row.get(1)?, members: row.get(2)?, members_max: 0 });
    let (key, len) = (names::key(search), GuildList::LEN_MAX as u32);
    let guilds = if key.is_empty() {
        db.rows(&format!("{select} ORDER BY id DESC LIMIT ?"), [len], read)?
    } else {
        // A range and not LIKE, which would read % and _ as patterns and could not use the index.
        let sql = format!("{select} WHERE name_key BETWEEN ? AND ? ORDER BY name_key LIMIT ?");
        db.rows(&sql, params![key, format!("{key}{}", char::MAX), len], read)?
    };
    Ok(GuildList { guilds })
}

/// Gives the guild that has changed.
pub(super) fn change(
    db: &Connection,
    by: AccountId,
    change: &GuildChange,
    members_max: u32,
    unix_s: i64,
) -> Result<GuildId, Denied> {
    let own = |least: Role| match membership(db, by)? {
        None => Err(refused(Refusal::NOT_IN_GUILD, "You are in no guild.")),
        Some((_, role)) if role < least => {
            let who = if least == Role::Leader { "leader" } else { "leader and officers" };
            Err(refused(Refusal::NOT_ALLOWED, format!("Only the guild's {who} can do that.")))
        }
        Some((tag, role)) => Ok((tag.id, role)),
    };
    match *change {
        GuildChange::Create(ref name) => create(db, by, name, unix_s),
        GuildChange::Apply(guild) => approach(db, tag(db, guild)?.id, by, false, members_max).map(|()| guild),
        GuildChange::Decline(guild) => drop_request(db, guild, by).map(|()| guild),
        GuildChange::Invite(account) => {
            let (guild, _) = own(Role::Officer)?;
            approach(db, guild, player(db, account)?.account, true, members_max).map(|()| guild)
        }
        GuildChange::Kick(account) => {
            let (guild, role) = own(Role::Officer)?;
            match role_in(db, guild, account)? {
                None => drop_request(db, guild, account)?,
                Some(theirs) if theirs < role => remove(db, account)?,
                Some(_) => return Err(refused(Refusal::NOT_ALLOWED, "You can kick only those of a lower role.")),
            }
            Ok(guild)
        }
        GuildChange::SetRole(account, role) => {
            let (guild, _) = own(Role::Leader)?;
            if account == by {
                return Err(refused(Refusal::NOT_ALLOWED, "To step down, make someone else the leader."));
            }
            role_in(db, guild, account)?.ok_or_else(|| refused(Refusal::NOT_FOUND, "They are not in your guild."))?;
            let sql = "UPDATE guild_members SET role = ? WHERE account = ?";
            db.run(sql, [role as u32, account])?;
            if role == Role::Leader {
                db.run(sql, [Role::Officer as u32, by])?;
            }
            Ok(guild)
        }
        GuildChange::Leave => {
            let (guild, _) = own(Role::Member)?;
            remove(db, by)?;
            Ok(guild)
        }
    }
}

fn create(db: &Connection, by: AccountId, name: &str, unix_s: i64) -> Result<GuildId, Denied> {
    refuse_if_in_a_guild(db, by, "You are in a guild already. Leave it first.")?;
    let name = names::checked(name).map_err(Denied::Refused)?;
    let key = names::key(&name);
    if db.value("SELECT count(*) FROM guilds WHERE name_key = ?", [&key])? {
        return Err(refused(Refusal::NAME_TAKEN, "Another guild has that name."));
    }
    let sql = "INSERT INTO guilds (name, name_key, created_at) VALUES (?, ?, ?) RETURNING id";
    let guild = db.value(sql, params![name, key, unix_s])?;
    add(db, guild, by, Role::Leader)?;
    Ok(guild)
}

/// The one way into a guild: one side asks the other. If that side has asked too, the player joins.
fn approach(
    db: &Connection,
    guild: GuildId,
    account: AccountId,
    invited: bool,
    members_max: u32,
) -> Result<(), Denied> {
    let in_one = if invited { "They are in a guild already." } else { "You are in a guild already. Leave it first." };
    refuse_if_in_a_guild(db, account, in_one)?;
    if !blocked_among(db, account, &officers(db, guild)?)?.is_empty() {
        let whom = if invited { "them" } else { "you" };
        return Err(refused(Refusal::BLOCKED, format!("There is a block between {whom} and one who runs the guild.")));
    }
    if db.value::<u32>("SELECT count(*) FROM guild_members WHERE guild = ?", [guild])? >= members_max {
        return Err(refused(Refusal::FULL, format!("The guild is full: it holds {members_max}.")));
    }
    let sql = "SELECT invited FROM guild_requests WHERE guild = ? AND account = ?";
    match db.row(sql, [guild, account], |row| row.get::<_, bool>(0))? {
        Some(earlier) if earlier == invited => return Ok(()),
        Some(_) => return Ok(add(db, guild, account, Role::Member)?),
        None => {}
    }
    let what = if invited { "invitations" } else { "applications" };
    for (column, id, max) in [("guild", guild, REQUESTS_PER_GUILD_MAX), ("account", account, REQUESTS_PER_PLAYER_MAX)] {
        let sql = format!("SELECT count(*) FROM guild_requests WHERE {column} = ? AND invited = ?");
        if db.value::<u32>(&sql, params![id, invited])? >= max {
            return Err(refused(Refusal::FULL, format!("One {column} can have at most {max} open {what}.")));
        }
    }
    db.run("INSERT INTO guild_requests VALUES (?, ?, ?)", params![guild, account, invited])?;
    Ok(())
}

fn refuse_if_in_a_guild(db: &Connection, account: AccountId, reason: &str) -> Result<(), Denied> {
    membership(db, account)?.map_or(Ok(()), |_| Err(refused(Refusal::ALREADY_IN_GUILD, reason)))
}

pub(super) fn role_in(db: &Connection, guild: GuildId, account: AccountId) -> Result<Option<Role>> {
    Ok(membership(db, account)?.filter(|(tag, _)| tag.id == guild).map(|(_, role)| role))
}

fn add(db: &Connection, guild: GuildId, account: AccountId, role: Role) -> Result<()> {
    db.run("DELETE FROM guild_requests WHERE account = ?", [account])?;
    db.run("INSERT INTO guild_members (account, guild, role) VALUES (?, ?, ?)", [account, guild, role as u32]).map(drop)
}

fn remove(db: &Connection, account: AccountId) -> Result<()> {
    db.run("DELETE FROM guild_members WHERE account = ?", [account]).map(drop)
}

/// A request that has gone with its guild or its account may still be on show, so dismissing it is no fault.
fn drop_request(db: &Connection, guild: GuildId, account: AccountId) -> Result<(), Denied> {
    let both_exist = "SELECT count(*) FROM guilds, accounts WHERE guilds.id = ? AND accounts.id = ?";
    match db.run("DELETE FROM guild_requests WHERE guild = ? AND account = ?", [guild, account])? {
        0 if db.value(both_exist, [guild, account])? => {
            Err(refused(Refusal::NOT_FOUND, "There is no such member, invitation or application."))
        }
        _ => Ok(()),
    }
}
