//! Profiles, history and leaderboards, which the store reads; levels and owned heroes, which follow from game data.

use std::collections::BTreeSet;

use bevy_app::App;
use pulsegate_store::store::calls::{self, Find, ReadHistory, ReadLeaderboard, ReadProfile};
use pulsegate_wire::protocol::profile::{
    FindDeleted, FindPlayer, GetHistory, GetLeaderboard, GetProfile, Heroes, ListHeroes, Profile,
};
use pulsegate_wire::protocol::{AccountId, Refusal};

use super::cached_profiles::CachedProfile;
use super::lobby_world::{LobbyApp, LobbyWorld};

pub fn plugin(app: &mut App) {
    app.refer(|_, _, FindPlayer { name }| Ok(Find { name }))
        .refer(|_, me, GetProfile { account }| Ok(ReadProfile { account: account.unwrap_or(me), asker: me }))
        .refer(|_, me, GetHistory { account, before }| {
            Ok(ReadHistory { account: account.unwrap_or(me), asker: me, before })
        })
        .refer(find_deleted)
        .refer(leaderboard)
        .serve(|lobby, _, ListHeroes { mode }| Ok(Heroes { heroes: lobby.directory().offer(&mode)?.heroes.to_vec() }));
    app.answer(|_, _, _: Find, player| Ok(player))
        .answer(|lobby, _, _: ReadProfile, profile| Ok(lobby.with_level(profile)))
        .answer(|_, _, _: ReadHistory, history| Ok(history))
        .answer(|_, _, _: calls::FindDeleted, deleted| Ok(deleted))
        .answer(|_, _, _: ReadLeaderboard, board| Ok(board));
}

fn find_deleted(
    _: &mut LobbyWorld,
    _: AccountId,
    FindDeleted { accounts }: FindDeleted,
) -> Result<calls::FindDeleted, Refusal> {
    if accounts.len() > FindDeleted::LEN_MAX {
        return Err(Refusal::new(Refusal::TOO_BIG, format!("Ask for at most {} accounts.", FindDeleted::LEN_MAX)));
    }
    Ok(calls::FindDeleted { accounts })
}

fn leaderboard(lobby: &mut LobbyWorld, asker: AccountId, command: GetLeaderboard) -> Result<ReadLeaderboard, Refusal> {
    if let Some(mode) = &command.mode {
        lobby.directory().offer(mode)?;
    }
    Ok(ReadLeaderboard { mode: command.mode, asker, around: command.around_me })
}

impl LobbyWorld<'_> {
    pub fn level(&self, account: AccountId) -> u32 {
        self.rules()
            .experience
            .level(self.of_member::<CachedProfile>(account).map_or(0, |cached_profile| cached_profile.experience))
    }

    pub fn with_level(&self, profile: Profile) -> Profile {
        let rules = &self.rules().experience;
        let level = rules.level(profile.experience);
        let heroes = self.directory().offers.iter().flat_map(|offer| offer.heroes.iter());
        let owned = heroes.filter(|hero| hero.unlock_level <= level || profile.heroes.contains(&hero.code));
        let owned: BTreeSet<u32> = owned.map(|hero| hero.code).collect();
        Profile {
            level,
            level_experience: rules.start_of(level).expect("a level that was reached"),
            next_level_experience: rules.start_of(level + 1),
            heroes: owned.into_iter().collect(),
            ..profile
        }
    }
}
