//! Guilds' team rooms: parties that only their guild sees, and that enter the queue when everyone is ready.

use bevy_app::App;
use pulsegate_wire::protocol::guilds::GuildId;
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::parties::{ConfirmReady, GoToBattle, Joined, OpenTeamRoom, Purpose, TeamRooms};
use pulsegate_wire::protocol::{AccountId, Refusal};
use pulsegate_world::world::RoomWorld;

use super::index::group;
use super::lobby_world::{LobbyApp, LobbyWorld};
use super::parties::Party;

pub fn plugin(app: &mut App) {
    app.serve(open).serve(go_to_battle).serve(confirm);
}

impl LobbyWorld<'_> {
    pub fn team_rooms(&self, guild: Option<GuildId>) -> TeamRooms {
        let rooms = guild.into_iter().flat_map(|guild| group(&self.index().team_rooms, guild));
        TeamRooms { rooms: rooms.map(|party| self.party_view(party)).collect() }
    }
}

fn open(lobby: &mut LobbyWorld, me: AccountId, OpenTeamRoom { mode, queue }: OpenTeamRoom) -> Result<Joined, Refusal> {
    lobby.pace_request(me)?;
    let offer = lobby.directory().queue(&mode, &queue)?;
    if !offer.guild_teams {
        return Err(Refusal::new(Refusal::WRONG_KIND, "This queue is not for guilds' teams."));
    }
    let (seats, guild) = (offer.team_seats, lobby.cached_profile(me)?.guild.as_ref().map(|guild| guild.id));
    guild.ok_or_else(|| Refusal::new(Refusal::NOT_IN_GUILD, "Join or found a guild first, or practise with bots."))?;
    lobby.refuse_if_selecting(me)?;
    let purpose = Purpose::TeamRoom { mode, queue, called: false };
    let party = lobby.found_party(me, Party { purpose, seats, guild, ..Party::default() });
    Ok(Joined { party: Some(lobby.id(party)), area: None })
}

fn go_to_battle(lobby: &mut LobbyWorld, me: AccountId, _: GoToBattle) -> Result<Empty, Refusal> {
    lobby.led_party(me)?;
    mark_ready(lobby, me)
}

fn confirm(lobby: &mut LobbyWorld, me: AccountId, ConfirmReady { ready }: ConfirmReady) -> Result<Empty, Refusal> {
    let (entity, party) = lobby.own_party(me)?;
    if !matches!(party.purpose, Purpose::TeamRoom { called: true, .. }) {
        return Err(Refusal::new(Refusal::WRONG_STAGE, "The leader has not called the team to battle."));
    }
    if ready {
        return mark_ready(lobby, me);
    }
    lobby.change_party(entity, Party::clear_marks);
    Ok(Empty {})
}

fn mark_ready(lobby: &mut LobbyWorld, me: AccountId) -> Result<Empty, Refusal> {
    lobby.pace_request(me)?;
    let (entity, party) = lobby.own_party(me)?;
    let Purpose::TeamRoom { mode, queue, .. } = &party.purpose else {
        return Err(Refusal::new(Refusal::WRONG_KIND, "You are not in a team room."));
    };
    // Made at every mark, so that whatever would keep the team out of the queue is told at once.
    let ticket = lobby.checked_ticket(me, mode, queue, true)?;
    if party.places.iter().all(|place| place.ready || place.account == me) {
        lobby.change_party(entity, Party::clear_marks);
        lobby.enqueue(ticket);
        return Ok(Empty {});
    }
    lobby.change_party(entity, |party| {
        party.places.iter_mut().for_each(|place| place.ready |= place.account == me);
        if let Purpose::TeamRoom { called, .. } = &mut party.purpose {
            *called = true;
        }
    });
    Ok(Empty {})
}
