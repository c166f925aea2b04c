//! Friends and blocks, which the store keeps, and joining a friend.

use bevy_app::App;
use pulsegate_store::store::{Change, ContactChange, Question};
use pulsegate_wire::protocol::friends::{AddFriend, Block, JoinFriend, RemoveFriend, Unblock};
use pulsegate_wire::protocol::parties::Joined;
use pulsegate_wire::protocol::{AccountId, Refusal};

use super::desk::{Desk, LobbyApp};

pub fn plugin(app: &mut App) {
    app.refer(|_, me, AddFriend { account }| change(me, account, ContactChange::Befriend))
        .refer(|_, me, RemoveFriend { account }| change(me, account, ContactChange::Unfriend))
        .refer(|_, me, Block { account }| change(me, account, ContactChange::Block))
        .refer(|_, me, Unblock { account }| change(me, account, ContactChange::Unblock))
        .serve(join);
}

fn change(by: AccountId, other: AccountId, change: ContactChange) -> Result<Question, Refusal> {
    Ok(Question::Change { by, change: Change::Contact { other, change } })
}

fn join(desk: &mut Desk, me: AccountId, JoinFriend { account: friend }: JoinFriend) -> Result<Joined, Refusal> {
    desk.pace_request(me)?;
    if !desk.card(me)?.friends.contains(&friend) {
        return Err(Refusal::new(Refusal::NOT_ALLOWED, "You can join only your friends."));
    }
    desk.refuse_unless_reachable(me, friend)?;
    if let Some(area) = desk.room_of(friend).filter(|listed| !listed.made).map(|listed| listed.area) {
        return desk.drop_in(me, area).map(|()| Joined { party: None, area: Some(area) });
    }
    desk.refuse_if_selecting(me)?;
    let party = desk.party_or_new(me, friend)?;
    desk.join_party(me, party)
}
