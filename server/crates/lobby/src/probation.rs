//! Keeps an account on probation out of rated matches, whoever leads its party. The host says who is, with each link.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::{AccountId, Refusal};
use pulsegate_world::world::lobby::LobbyNotice;
use pulsegate_world::world::{ModeApp, News, Notice, RoomWorld};
use serde::{Deserialize, Serialize};

use super::lobby_world::{LobbyApp, LobbyWorld};

pub fn plugin(app: &mut App) {
    app.save::<Probation>("lobby.probation").listen(follow);
}

/// On a member.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
struct Probation {}

impl LobbyWorld<'_> {
    pub fn refuse_if_on_probation(&self, me: AccountId, players: &[AccountId]) -> Result<(), Refusal> {
        let Some(&player) = players.iter().find(|player| self.of_member::<Probation>(**player).is_some()) else {
            return Ok(());
        };
        let who = if player == me { "You are".into() } else { format!("{} is", self.name(player)) };
        Err(Refusal::new(Refusal::PROBATION, format!("{who} too new to play rated matches. Practice is open.")))
    }
}

fn follow(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    let (account, holds) = match notice {
        LobbyNotice::Common(Notice::Connected { who, .. }) => (who.id, false),
        LobbyNotice::News(News::Probation { account, holds }) => (account, holds),
        _ => return,
    };
    let Some(member) = lobby.member(account) else { return };
    if holds {
        lobby.put(member, Probation {});
        lobby.withdraw(account, Some(format!("{} is too new to play rated matches.", lobby.name(account))));
    } else {
        lobby.strip::<Probation>(member);
    }
}
