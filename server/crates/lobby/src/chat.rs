//! Chat: who hears a line, and how much one player may say.

use bevy_app::App;
use pulsegate_base::names::is_blank;
use pulsegate_wire::protocol::chat::{Channel, Said, Say, TEXT_CHARS_MAX};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::profile::Player;
use pulsegate_wire::protocol::{AccountId, Refusal};
use pulsegate_world::world::RoomWorld;

use super::lobby_world::{LobbyApp, LobbyWorld};
use super::select::Draft;

pub fn plugin(app: &mut App) {
    app.serve(say);
}

fn say(lobby: &mut LobbyWorld, me: AccountId, Say { channel, to, text }: Say) -> Result<Empty, Refusal> {
    let text = checked_line(&text)?;
    lobby.cached_profile(me)?;
    let mut audience = audience(lobby, me, channel, to)?;
    let (tick, tick_rate, rules) = (lobby.tick(), lobby.room().tick_rate(), lobby.rules());
    lobby.member_mut(me).chat.take(tick, tick_rate, rules.social.chat_burst, rules.social.chat_per_minute)?;
    audience.retain(|listener| lobby.hears(*listener, me));
    let player = |account| Player { account, name: lobby.name(account) };
    let to = to.filter(|_| channel == Channel::Whisper).map(player);
    lobby.tell(audience, &Said { channel, from: player(me), to, text });
    Ok(Empty {})
}

/// Trimmed, and fit to show.
pub fn checked_line(typed: &str) -> Result<String, Refusal> {
    let text = typed.trim();
    // Line breaks, and the marks that would turn around the text that a client shows after this.
    let is_control = |c: &char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if let Some(control) = text.chars().find(is_control) {
        let reason = format!("A line cannot hold control characters, such as U+{:04X}.", control as u32);
        return Err(Refusal::new(Refusal::BAD_TEXT, reason));
    }
    if is_blank(text) || text.chars().count() > TEXT_CHARS_MAX {
        return Err(Refusal::new(Refusal::BAD_TEXT, format!("A line has 1 to {TEXT_CHARS_MAX} characters.")));
    }
    Ok(text.into())
}

fn audience(
    lobby: &LobbyWorld,
    me: AccountId,
    channel: Channel,
    to: Option<AccountId>,
) -> Result<Vec<AccountId>, Refusal> {
    match channel {
        Channel::Room => Ok(in_match_with(lobby, me)?.into_iter().map(|(account, _)| account).collect()),
        Channel::Team => {
            let people = in_match_with(lobby, me)?;
            let team = people.iter().find(|(account, _)| *account == me).and_then(|(_, team)| *team);
            team.ok_or_else(|| Refusal::new(Refusal::WRONG_KIND, "You are on no team in this room."))?;
            Ok(people.into_iter().filter(|(_, theirs)| *theirs == team).map(|(account, _)| account).collect())
        }
        Channel::Party => Ok(lobby.own_party(me)?.1.accounts()),
        Channel::Guild => {
            let guild =
                lobby.guild_of(me).ok_or_else(|| Refusal::new(Refusal::NOT_IN_GUILD, "You are in no guild."))?;
            Ok(lobby.guildmates(guild))
        }
        Channel::Whisper => {
            let to = to.ok_or_else(|| Refusal::new(Refusal::MALFORMED, "A whisper needs `to`."))?;
            lobby.refuse_unless_reachable(me, to).map(|()| vec![me, to])
        }
    }
}

/// Everyone in the player's select or room, with their teams.
fn in_match_with(lobby: &LobbyWorld, me: AccountId) -> Result<Vec<(AccountId, Option<u8>)>, Refusal> {
    if let Some(select) = lobby.index().select_of.get(&me) {
        let places = &lobby.of::<Draft>(*select).places;
        return Ok(places.iter().filter_map(|place| Some((place.slot.account?, Some(place.slot.team)))).collect());
    }
    let room_member = lobby.room_member(me).ok_or_else(|| Refusal::new(Refusal::NOT_IN_ROOM, "You are in no room."))?;
    Ok(lobby.room_members(room_member.area).map(|room_member| (room_member.account, room_member.team)).collect())
}
