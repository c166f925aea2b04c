//! What players find in their inbox about friends, parties and guilds.

use pulsegate_base::clock::Now;
use pulsegate_base::effect;
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::guilds::Role;
use rusqlite::{Connection, Result, params};
use serde::{Deserialize, Serialize};

use super::{Change, ContactChange, GuildChange, SocialChange};
use crate::store::{Sql, contacts, guilds};

/// Tells a player of something that others have done. It does nothing if either account is gone.
#[derive(Debug, Serialize, Deserialize)]
pub struct SocialNotice {
    /// Whose inbox it goes to.
    pub to: AccountId,
    /// The player whose name goes before the title.
    pub about: Option<AccountId>,
    /// A sentence, or with `about` the rest of one.
    pub title: String,
}
effect!(SocialNotice, "notice", ());

impl SocialNotice {
    /// How long it stays in the inbox, in running time.
    pub const LIFE_SECONDS: u32 = 14 * 24 * 3600;
}

/// To be called before an account is deleted, which can happen while the lobby knows nothing of it. No event announces
/// this notice, and a full inbox takes it too.
pub(crate) fn tell_heir(db: &Connection, leaving: AccountId, now: Now) -> Result<()> {
    let sql = "INSERT INTO notices (account, title, text, sent_at, expires_run, unclaimed) VALUES (?, ?, '', ?, ?, 0)";
    let expires_run = now.run_s + i64::from(SocialNotice::LIFE_SECONDS);
    for SocialNotice { to, title, .. } in of_guild(db, leaving, &GuildChange::Leave)? {
        db.run(sql, params![to, title, now.unix_s, expires_run])?;
    }
    Ok(())
}

impl Change {
    /// Who is to be told what, if the change is made. To be called before it is.
    pub fn notices(&self, db: &Connection) -> Result<Vec<SocialNotice>> {
        match self.change {
            SocialChange::Contact { other, change } if contacts::has_asked(db, other, self.by)? => {
                let answer = match change {
                    ContactChange::Befriend => "accepted",
                    ContactChange::Unfriend => "declined",
                    ContactChange::Block | ContactChange::Unblock => return Ok(Vec::new()),
                };
                let title = format!("{answer} your friend request.");
                Ok(vec![SocialNotice { to: other, about: Some(self.by), title }])
            }
            SocialChange::Contact { .. } => Ok(Vec::new()),
            SocialChange::Guild { ref change, .. } => of_guild(db, self.by, change),
        }
    }
}

fn of_guild(db: &Connection, by: AccountId, change: &GuildChange) -> Result<Vec<SocialNotice>> {
    if let GuildChange::Decline(id) = *change {
        let Some(guild) = guilds::ties(db, by)?.invitations.into_iter().find(|guild| guild.id == id) else {
            return Ok(Vec::new());
        };
        let title = format!("declined the invitation to {}.", guild.name);
        let tell = |to| SocialNotice { to, about: Some(by), title: title.clone() };
        return Ok(guilds::officers(db, id)?.into_iter().map(tell).collect());
    }
    let Some((guild, own_role)) = guilds::membership(db, by)? else { return Ok(Vec::new()) };
    let (id, name) = (guild.id, guild.name);
    let has_applied = |account| guilds::ties(db, account).map(|ties| ties.applications.iter().any(|it| it.id == id));
    let appointed = |role| match role {
        Role::Member => format!("You are no longer an officer of {name}."),
        Role::Officer => format!("You are now an officer of {name}."),
        Role::Leader => format!("You are now the leader of {name}."),
    };
    let news = match *change {
        GuildChange::Invite(to) if has_applied(to)? => Some((to, format!("You are now in {name}."))),
        GuildChange::Kick(to) if has_applied(to)? => Some((to, format!("{name} declined your application."))),
        GuildChange::Kick(to) => guilds::role_in(db, id, to)?.map(|_| (to, format!("You are no longer in {name}."))),
        GuildChange::SetRole(to, role) if guilds::role_in(db, id, to)? != Some(role) => Some((to, appointed(role))),
        GuildChange::Leave if own_role == Role::Leader => guilds::heir(db, id)?.map(|to| (to, appointed(Role::Leader))),
        _ => None,
    };
    Ok(news.into_iter().map(|(to, title)| SocialNotice { to, about: None, title }).collect())
}
