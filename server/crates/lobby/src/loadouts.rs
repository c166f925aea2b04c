//! The lobby's part in admitting players to a mode that gives loadouts.
//!
//! A request to play is tried out first, so that it can be refused with the mode's own reason. Admission itself comes
//! with the seat: a select asks for its lineup, and a running room for each newcomer.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_wire::protocol::{AccountId, Command, Refusal, decode, encode};
use pulsegate_world::meta::{AdmitLineup, CheckAdmission, NotAdmitted, RoomInfo};
use pulsegate_world::world::lobby::{LobbyNotice, LobbyRoom, handle_now_or_later};
use pulsegate_world::world::{Modes, Pending, Request, RoomWorld};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::lobby_world::{LobbyApp, LobbyWorld};

pub fn plugin(app: &mut App) {
    app.listen(free_refused_seat).on_reply(take_check);
}

/// A request that waits for its people to be tried out.
#[derive(Serialize, Deserialize)]
struct Waiting {
    pending: Pending,
    command: String,
    message: ByteBuf,
}

type Resume = Arc<dyn Fn(&mut LobbyWorld, Pending, &[u8]) + Send + Sync>;

/// What carries out a waiting request, by its command.
#[derive(Default, Resource)]
struct Resumes(BTreeMap<&'static str, Resume>);

/// Like [`LobbyApp::serve`], for a request that leads into a room. `entry` says who would enter what.
pub fn serve_entry<C: Command>(
    app: &mut App,
    entry: fn(&LobbyWorld, AccountId, &C) -> Option<AdmitLineup>,
    handler: fn(&mut LobbyWorld, AccountId, C) -> Result<C::Reply, Refusal>,
) {
    handle_now_or_later(app, move |world, Request { room: hall, command, .. }, pending| {
        let (lobby, me) = (&mut LobbyWorld { world, hall }, pending.account);
        let Some(entry) = entry(lobby, me, &command).filter(|entry| lobby.admits(&entry.room.mode)) else {
            return handler(lobby, me, command).map(Some);
        };
        lobby.pace_request(me)?;
        // One who has paid for the seat that they hold should hear that they hold it.
        lobby.refuse_unless_free(me, me)?;
        let waiting = Waiting { pending, command: C::NAME.into(), message: encode(&command).into() };
        lobby.room_mut().ask(&CheckAdmission(entry), &waiting);
        Ok(None)
    });
    let resume = move |lobby: &mut LobbyWorld, pending: Pending, message: &[u8]| {
        let reply = decode(message).and_then(|command| handler(lobby, pending.account, command));
        lobby.room_mut().answer(pending, reply);
    };
    app.world_mut().get_resource_or_init::<Resumes>().0.insert(C::NAME, Arc::new(resume));
}

impl LobbyWorld<'_> {
    /// Whether a mode decides who may enter its rooms.
    pub fn admits(&self, mode: &str) -> bool {
        self.world.resource::<Modes>().meta().admission(mode).is_some()
    }

    /// `me` and their party, for a match of one of a mode's queues.
    pub fn entry_by_queue(&self, me: AccountId, mode: &str, queue: &str) -> Option<AdmitLineup> {
        let room = RoomInfo::new(mode, &self.directory().queue(mode, queue).ok()?.map);
        Some(AdmitLineup { room, accounts: self.party(me).map_or_else(|| vec![me], |party| party.accounts()) })
    }
}

fn take_check(
    lobby: &mut LobbyWorld,
    _: CheckAdmission,
    waiting: Waiting,
    reply: Result<Result<(), NotAdmitted>, Refusal>,
) {
    let Waiting { pending, command, message } = waiting;
    let refusal = match reply {
        // Its session is over, and with it the wish to play.
        _ if lobby.member(pending.account).is_none() => return,
        Ok(Ok(())) => {
            let resume = lobby.world.resource::<Resumes>().0.get(&*command).cloned();
            return resume.into_iter().for_each(|resume| resume(lobby, pending.clone(), &message));
        }
        // The reason may tell what another player owns.
        Ok(Err(NotAdmitted(mate, Refusal { code, .. }))) if mate != pending.account => {
            Refusal { code, reason: format!("{} cannot enter this match.", lobby.name(mate)) }
        }
        Ok(Err(NotAdmitted(_, refusal))) | Err(refusal) => refusal,
    };
    lobby.room_mut().answer::<()>(pending, Err(refusal));
}

fn free_refused_seat(lobby: &mut LobbyWorld, notice: LobbyNotice) {
    if let LobbyNotice::NotAdmitted { area, account, reason } = notice
        && lobby.room_member(account).is_some_and(|member| member.area == area)
    {
        lobby.unseat(account, &reason);
    }
}
