//! Chat: who hears a line, and how much one player may say.

use bevy_app::App;
use pulsegate_wire::protocol::chat::{Channel, Said, Say, TEXT_CHARS_MAX};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::profile::Player;
use pulsegate_wire::protocol::{AccountId, Refusal};

use super::desk::{Desk, LobbyApp};
use super::select::Draft;

pub fn plugin(app: &mut App) {
    app.serve(say);
}

fn say(desk: &mut Desk, me: AccountId, Say { channel, to, text }: Say) -> Result<Empty, Refusal> {
    let text = checked_line(&text)?;
    desk.card(me)?;
    let mut audience = audience(desk, me, channel, to)?;
    let (tick, tick_rate, rules) = (desk.tick(), desk.room().tick_rate(), desk.rules());
    desk.member_mut(me).chat.take(tick, tick_rate, rules.social.chat_burst, rules.social.chat_per_minute)?;
    audience.retain(|listener| desk.hears(*listener, me));
    let player = |account| Player { account, name: desk.name(account) };
    let to = to.filter(|_| channel == Channel::Whisper).map(player);
    desk.tell(audience, &Said { channel, from: player(me), to, text });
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
    if !(1..=TEXT_CHARS_MAX).contains(&text.chars().count()) {
        return Err(Refusal::new(Refusal::BAD_TEXT, format!("A line has 1 to {TEXT_CHARS_MAX} characters.")));
    }
    Ok(text.into())
}

fn audience(desk: &Desk, me: AccountId, channel: Channel, to: Option<AccountId>) -> Result<Vec<AccountId>, Refusal> {
    match channel {
        Channel::Room => Ok(in_match_with(desk, me)?.into_iter().map(|(account, _)| account).collect()),
        Channel::Team => {
            let people = in_match_with(desk, me)?;
            let team = people.iter().find(|(account, _)| *account == me).and_then(|(_, team)| *team);
            team.ok_or_else(|| Refusal::new(Refusal::WRONG_KIND, "You are on no team in this room."))?;
            Ok(people.into_iter().filter(|(_, theirs)| *theirs == team).map(|(account, _)| account).collect())
        }
        Channel::Party => Ok(desk.own_party(me)?.1.accounts()),
        Channel::Guild => {
            let guild = desk.guild_of(me).ok_or_else(|| Refusal::new(Refusal::NOT_IN_GUILD, "You are in no guild."))?;
            Ok(desk.guildmates(guild))
        }
        Channel::Whisper => {
            let to = to.ok_or_else(|| Refusal::new(Refusal::MALFORMED, "A whisper needs `to`."))?;
            desk.refuse_unless_reachable(me, to).map(|()| vec![me, to])
        }
    }
}

/// Everyone in the player's select or room, with their teams.
fn in_match_with(desk: &Desk, me: AccountId) -> Result<Vec<(AccountId, Option<u8>)>, Refusal> {
    if let Some(select) = desk.index().select_of.get(&me) {
        let places = &desk.get::<Draft>(*select).places;
        return Ok(places.iter().filter_map(|place| Some((place.slot.account?, Some(place.slot.team)))).collect());
    }
    let sitter = desk.sitter(me).ok_or_else(|| Refusal::new(Refusal::NOT_IN_ROOM, "You are in no room."))?;
    Ok(desk.sitters(sitter.area).map(|sitter| (sitter.account, sitter.team)).collect())
}
