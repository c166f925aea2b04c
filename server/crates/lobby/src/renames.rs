//! A guest who registers has a new name, which replaces each copy that the lobby holds or has sent.

use bevy_app::App;
use pulsegate_world::world::RoomWorld;
use pulsegate_world::world::lobby::LobbyNotice;

use super::directory::RoomMember;
use super::lobby_world::{LobbyApp, LobbyWorld};
use super::select::Draft;

pub fn plugin(app: &mut App) {
    app.listen(follow);
}

/// The link that brings the name also has the player's party and select shown again.
fn follow(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    let LobbyNotice::Renamed { account } = notice else { return };
    let name = lobby.name(account);
    if let Some(&seated) = lobby.index().room_member_of.get(&account) {
        lobby.modify(seated, |seated: &mut RoomMember| seated.name.clone_from(&name));
        let area = lobby.of::<RoomMember>(seated).area;
        lobby.unsent().rosters.entry(area).or_default();
    }
    if let Some(&select) = lobby.index().select_of.get(&account) {
        lobby.modify(select, |draft: &mut Draft| {
            let own = draft.places.iter_mut().filter(|place| place.slot.account == Some(account));
            own.for_each(|place| place.slot.name.clone_from(&name));
        });
    }
    lobby.rename_inviter(account);
    lobby.refresh_all_who_know(account);
}
