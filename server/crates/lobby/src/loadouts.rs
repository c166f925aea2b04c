//! The lobby's part in admitting players to a mode that gives loadouts.

use bevy_app::App;
use pulsegate_world::world::lobby::LobbyNotice;

use super::lobby_world::{LobbyApp, LobbyWorld};

pub fn plugin(app: &mut App) {
    app.listen(free_refused_seat);
}

fn free_refused_seat(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    if let LobbyNotice::NotAdmitted { area, account, reason } = notice
        && lobby.room_member(account).is_some_and(|member| member.area == area)
    {
        lobby.unseat(account, &reason);
    }
}
