//! Friends and blocks, which the store keeps, and joining a friend.

use bevy_app::App;
use pulsegate_store::store::calls::{Change, ContactChange, SocialChange};
use pulsegate_wire::protocol::friends::{AddFriend, Block, JoinFriend, RemoveFriend, Unblock};
use pulsegate_wire::protocol::parties::Joined;
use pulsegate_wire::protocol::{AccountId, Refusal};

use super::lobby_world::{LobbyApp, LobbyWorld};

pub fn plugin(app: &mut App) {
    app.refer(|_, me, AddFriend { account }| change(me, account, ContactChange::Befriend))
        .refer(|_, me, RemoveFriend { account }| change(me, account, ContactChange::Unfriend))
        .refer(|_, me, Block { account }| change(me, account, ContactChange::Block))
        .refer(|_, me, Unblock { account }| change(me, account, ContactChange::Unblock))
        .serve(join);
}

fn change(by: AccountId, other: AccountId, change: ContactChange) -> Result<Change, Refusal> {
    Ok(Change { by, change: SocialChange::Contact { other, change } })
}

fn join(lobby: &mut LobbyWorld, me: AccountId, JoinFriend { account: friend }: JoinFriend) -> Result<Joined, Refusal> {
    lobby.pace_request(me)?;
    if !lobby.cached_profile(me)?.friends.contains(&friend) {
        return Err(Refusal::new(Refusal::NOT_ALLOWED, "You can join only your friends."));
    }
    lobby.refuse_unless_reachable(me, friend)?;
    if let Some(area) = lobby.room_of(friend).filter(|listed| !listed.made).map(|listed| listed.area) {
        let pinned = lobby.room_member(friend).is_some_and(|friend| friend.pinned);
        return lobby.drop_in(me, area, pinned).map(|()| Joined { party: None, area: Some(area) });
    }
    lobby.refuse_if_selecting(me)?;
    let party = lobby.party_or_new(me, friend)?;
    lobby.join_party(me, party)
}
