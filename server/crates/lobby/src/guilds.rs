//! Guilds. The store keeps them and knows who may do what; the lobby adds who is online.

use std::collections::BTreeMap;

use bevy_app::App;
use pulsegate_store::store::calls::{self, Change, GuildChange, GuildTies, ReadGuild, SocialChange};
use pulsegate_wire::protocol::guilds::{
    ApplyToGuild, CreateGuild, DeclineGuild, GetGuild, Guild, GuildId, InviteToGuild, KickFromGuild, LeaveGuild,
    ListGuilds, MyGuild, Role, SetGuildRole,
};
use pulsegate_wire::protocol::{AccountId, Refusal};

use super::index::group;
use super::lobby_world::{LobbyApp, LobbyWorld};

pub fn plugin(app: &mut App) {
    app.refer(|_, _, ListGuilds { search }| Ok(calls::ListGuilds { search }))
        .refer(|_, _, GetGuild { guild }| Ok(ReadGuild { guild }))
        .refer(|lobby, me, CreateGuild { name }| change(lobby, me, GuildChange::Create(name)))
        .refer(|lobby, me, ApplyToGuild { guild }| change(lobby, me, GuildChange::Apply(guild)))
        .refer(|lobby, me, DeclineGuild { guild }| change(lobby, me, GuildChange::Decline(guild)))
        .refer(|lobby, me, InviteToGuild { account }| change(lobby, me, GuildChange::Invite(account)))
        .refer(|lobby, me, KickFromGuild { account }| change(lobby, me, GuildChange::Kick(account)))
        .refer(|lobby, me, SetGuildRole { account, role }| change(lobby, me, GuildChange::SetRole(account, role)))
        .refer(|lobby, me, LeaveGuild {}| change(lobby, me, GuildChange::Leave));
    app.answer(|lobby, me, _: ReadGuild, guild| Ok(lobby.guild_view(guild, me)));
    app.answer(|lobby, _, _: calls::ListGuilds, mut list| {
        list.guilds.iter_mut().for_each(|guild| guild.members_max = lobby.rules().social.guild_members);
        Ok(list)
    });
}

fn change(lobby: &LobbyWorld, by: AccountId, change: GuildChange) -> Result<Change, Refusal> {
    Ok(Change { by, change: SocialChange::Guild { change, members_max: lobby.rules().social.guild_members } })
}

fn role_in(guild: &Guild, account: AccountId) -> Option<Role> {
    guild.members.iter().find(|member| member.account == account).map(|member| member.role)
}

impl LobbyWorld<'_> {
    /// Those of a guild who are members of the lobby.
    pub fn guildmates(&self, guild: GuildId) -> Vec<AccountId> {
        group(&self.index().guildmates, guild).map(|member| self.account(member)).collect()
    }

    /// What `viewer` may see of a guild.
    pub fn guild_view(&self, mut guild: Guild, viewer: AccountId) -> Guild {
        let role = role_in(&guild, viewer);
        if role.is_some() {
            guild.members.iter_mut().for_each(|member| member.presence = self.presence(member.account));
        }
        if role < Some(Role::Officer) {
            guild.applicants.clear();
            guild.invited.clear();
        }
        Guild { members_max: self.rules().social.guild_members, ..guild }
    }

    /// Tells players their guild and its team rooms. Those who see the same share one encoding, since a guild's
    /// size would otherwise count twice.
    pub fn show_guilds(&mut self, players: Vec<(AccountId, GuildTies)>, guilds: &BTreeMap<GuildId, Guild>) {
        let mut alike: BTreeMap<(GuildId, Option<Role>), Vec<AccountId>> = BTreeMap::new();
        for (me, GuildTies { member_of, invitations, applications }) in players {
            // Joining drops a player's invitations and applications.
            if let Some(guild) = member_of {
                alike.entry((guild, role_in(&guilds[&guild], me))).or_default().push(me);
            } else {
                self.tell([me], &MyGuild { guild: None, invitations, applications });
                self.tell([me], &self.team_rooms(None));
            }
        }
        for ((id, _), members) in alike {
            let guild = Some(self.guild_view(guilds[&id].clone(), members[0]));
            self.tell(members.iter().copied(), &MyGuild { guild, ..MyGuild::default() });
            self.tell(members, &self.team_rooms(Some(id)));
        }
    }

    /// A player's guild has changed, so their team room and their ticket no longer speak for them.
    pub fn follow_guild(&mut self, account: AccountId) {
        if self.party(account).is_some_and(|party| party.guild.is_some()) {
            self.drop_from_party(account, None, "You left the team room along with its guild.");
        }
        self.reissue_ticket(account);
    }
}
