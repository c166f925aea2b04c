//! Friends and blocks, which the store keeps, and joining a friend.

use bevy_app::App;
use pulsegate_shared::protocol::friends::{AddFriend, Block, JoinFriend, RemoveFriend, Unblock};
use pulsegate_shared::protocol::parties::Joined;
use pulsegate_shared::protocol::{AccountId, Refusal};

use super::cards::Card;
use super::desk::{Desk, LobbyApp};
use crate::store::{Change, ContactChange, Question};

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

impl Desk<'_> {
    /// Whether `listener` gets what `speaker` says. Nobody does until their blocks have been read.
    pub fn hears(&self, listener: AccountId, speaker: AccountId) -> bool {
        self.of::<Card>(listener).is_some_and(|card| !card.blocked.contains(&speaker))
    }

    /// Refuses unless `other` is someone else, who is online, with no block between the two.
    pub fn refuse_unless_reachable(&self, me: AccountId, other: AccountId) -> Result<(), Refusal> {
        if me == other {
            return Err(Refusal::new(Refusal::NOT_ALLOWED, "That is you."));
        }
        if !self.is_online(other) {
            return Err(Refusal::new(Refusal::OFFLINE, "That player is not online."));
        }
        if self.card(me)?.blocked.contains(&other) || self.card(other)?.blocked.contains(&me) {
            return Err(Refusal::new(
                Refusal::BLOCKED,
                format!("There is a block between you and {}.", self.name(other)),
            ));
        }
        Ok(())
    }
}
