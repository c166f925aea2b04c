//! The messages that no handler or `sends` declares, since the server itself answers or sends them.

use pulsegate_wire::numbers;
use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::{
    Refusal, account, chat, friends, guilds, inbox, login, matches, moderation, module, parties, player_data, profile,
    queues,
};
use pulsegate_wire::schema::{Declared, Message, Probe};

/// Each with whether its area is a room's.
pub fn declared() -> [(Declared, bool); 2] {
    let requests = vec![
        Message::request::<login::Ping>(),
        Message::request::<matches::ListMatches>(),
        Message::request::<matches::ShowCode>(),
        Message::request::<matches::Spectate>(),
        Message::request::<matches::WatchReplay>(),
        Message::request::<matches::Steer>(),
        Message::request::<matches::StopWatching>(),
    ];
    let events = vec![
        Message::event::<login::Welcome>(),
        Message::event::<login::Hello>(),
        Message::event::<login::Unreadable>(),
        Message::event::<moderation::Moderated>(),
        Message::event::<profile::Profile>(),
        Message::event::<profile::ModesChanged>(),
        Message::event::<profile::PastMatch>(),
        Message::event::<friends::Contacts>(),
        Message::event::<friends::Friend>(),
        Message::event::<guilds::MyGuild>(),
        Message::event::<chat::Said>(),
        Message::event::<player_data::WalletState>(),
        Message::event::<player_data::RecordChanged>(),
        Message::event::<inbox::InboxChanged>(),
        Message::event::<queues::Activity>(),
        Message::event::<parties::MyParty>(),
        Message::event::<parties::TeamRooms>(),
        Message::event::<matches::Announcement>(),
    ];
    let of_rooms = vec![
        Message::event::<matches::Entered>(),
        Message::event::<matches::SeatPass>(),
        Message::event::<matches::Left>(),
        Message::event::<matches::PlayerLeft>(),
        Message::event::<matches::FreeToLeave>(),
        Message::event::<matches::Paused>(),
        Message::event::<matches::Following>(),
        Message::event::<matches::Playback>(),
    ];
    let follow = vec![Message::request::<matches::Follow>()];
    let numbers = vec![
        numbers!(module: LOGIN, USER, MATCH, SELECT, FIGHT, WATCH),
        numbers!(Goodbye: Quit, Superseded, SignedOut, Full, Misbehaved, TooSlow, TimedOut, Stopping, BadTicket, Removed),
    ];
    [
        (Declared { requests, events, numbers, ..Declared::default() }, false),
        (Declared { requests: follow, events: of_rooms, ..Declared::default() }, true),
    ]
}

/// What a sign-in gives, and what anything can be refused with.
pub fn answers() -> impl Iterator<Item = Probe> {
    [Probe::of::<account::SignedIn>(), Probe::of::<Refusal>()].into_iter()
}
