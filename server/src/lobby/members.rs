//! Everyone who is online or was a moment ago: welcoming them, and holding their seats while they are away.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_shared::protocol::AccountId;
use pulsegate_shared::protocol::login::Welcome;
use pulsegate_shared::protocol::matches::Announcement;
use serde::{Deserialize, Serialize};

use super::directory::Lobby;
use crate::world::{ModeApp, News, Notice, Phase};

/// How long a seat in a room waits for a player whose link has dropped.
pub const SEAT_HELD_SECONDS: u32 = 20;
/// How long the lobby remembers an absent session's requests. Longer than clients keep trying to resume.
const REMEMBERED_SECONDS: u32 = 180;

pub fn plugin(app: &mut App) {
    app.save::<Absences>("lobby.absences").on_notice(follow_links).add_rules(Phase::Prepare, give_up_on_the_absent);
    app.register_required_components::<super::Hall, Absences>();
}

/// On the lobby's entity: since which tick each absent account has been away.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
struct Absences(BTreeMap<AccountId, u32>);

fn follow_links(In((hall, notice)): In<(Entity, Notice)>, mut lobby: Lobby, mut absences: Query<&mut Absences>) {
    let mut desk = lobby.desk();
    let (mut absences, tick) = (absences.get_mut(hall).expect("the lobby"), desk.room.tick());
    match notice {
        Notice::Connected { seat, who, greeting, resumed } => {
            absences.0.remove(&who.id);
            let seat = desk.seats.get(seat).expect("a seat");
            let seated = desk.directory.seated.contains_key(&who.id);
            let modes = desk.directory.offers.iter().map(|offer| offer.mode.clone()).collect();
            let tick_rate = desk.room.tick_rate();
            desk.room.tell(seat, &Welcome { account: who, greeting, resumed, seated, tick_rate, modes });
            if let Some(text) = desk.directory.draining.clone() {
                desk.room.tell(seat, &Announcement { text });
            }
        }
        Notice::Disconnected { seat, quit } => {
            let account = desk.person(seat).account;
            absences.0.insert(account, tick);
            if quit {
                desk.unseat(account, "You quit.");
            }
        }
        // Nobody has a link yet, and the time that the server was down is not held against anyone.
        Notice::News(News::Booted { .. }) => {
            let members = desk.units.seats().map(|seat| desk.person(seat).account);
            absences.0 = members.chain(desk.directory.seated.keys().copied()).map(|account| (account, tick)).collect();
        }
        Notice::News(News::Draining { reason: text } | News::Announcement(text)) => {
            let announcement = Announcement { text };
            for seat in desk.units.seats() {
                desk.room.tell(desk.seats.get(seat).expect("a seat"), &announcement);
            }
        }
        _ => {}
    }
}

fn give_up_on_the_absent(mut lobby: Lobby, mut absences: Query<&mut Absences>, mut commands: Commands) {
    let (Some(mut desk), Ok(mut absences)) = (lobby.try_desk(), absences.single_mut()) else { return };
    let (tick, tick_rate) = (desk.room.tick(), desk.room.tick_rate());
    if !tick.is_multiple_of(tick_rate) || absences.0.is_empty() {
        return;
    }
    absences.0.retain(|account, since| {
        let seconds = (tick - *since) / tick_rate;
        if seconds >= SEAT_HELD_SECONDS {
            desk.unseat(*account, "You were away for too long.");
        }
        let forgotten = seconds >= REMEMBERED_SECONDS;
        if let Some(seat) = desk.units.seat_of(*account).filter(|_| forgotten) {
            commands.entity(seat).despawn();
        }
        !forgotten
    });
}
