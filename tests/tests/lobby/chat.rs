use pulsegate_shared::protocol::chat::*;
use pulsegate_shared::protocol::friends::Block;

use crate::steps::*;

fn say(channel: Channel, text: &str) -> Say {
    Say { channel, to: None, text: text.into() }
}

/// Who of the first five hear player 1.
fn hearers(lobby: &mut LobbyKit, line: Say) -> Vec<AccountId> {
    let before: Vec<usize> = (1..=5).map(|account| lobby.events::<Said>(account).len()).collect();
    lobby.run_seconds(2).ok(1, line);
    (1..=5)
        .zip(before)
        .filter(|(account, before)| lobby.events::<Said>(*account).len() > *before)
        .map(|it| it.0)
        .collect()
}

#[test]
fn each_channel_reaches_its_own_people() {
    let mut lobby = LobbyKit::new(5);
    assert_eq!(lobby.refusal(1, say(Channel::Room, "hi")), Refusal::NOT_IN_ROOM);
    assert_eq!(lobby.refusal(1, say(Channel::Party, "hi")), Refusal::NOT_IN_PARTY);
    assert_eq!(lobby.refusal(1, say(Channel::Guild, "hi")), Refusal::NOT_IN_GUILD);
    assert_eq!(lobby.refusal(1, say(Channel::Whisper, "hi")), Refusal::MALFORMED);
    lobby.party(&[1, 2]);
    lobby.guild("Reds", &[1, 5]);
    assert_eq!(hearers(&mut lobby, say(Channel::Party, "hi")), [1, 2]);
    assert_eq!(hearers(&mut lobby, say(Channel::Guild, "hi")), [1, 5]);
    assert_eq!(hearers(&mut lobby, Say { to: Some(4), ..say(Channel::Whisper, "hi") }), [1, 4]);
    lobby.queue_all(HEROES, "2v2", &[1, 3, 4]);
    for _in_select_and_then_in_the_room in 0..2 {
        assert_eq!(hearers(&mut lobby, say(Channel::Room, "hi")), [1, 2, 3, 4]);
        assert_eq!(hearers(&mut lobby, say(Channel::Team, "hi")), [1, 2]);
        lobby.start(1);
    }
}

#[test]
fn a_drop_in_room_has_team_chat_too() {
    let mut lobby = LobbyKit::new(5);
    (1..=4).for_each(|account| _ = lobby.ok(account, play()));
    assert_eq!(hearers(&mut lobby, say(Channel::Team, "hi")), [1, 3]);
}

#[test]
fn a_blocked_player_is_not_heard_even_after_signing_in_again() {
    let mut lobby = LobbyKit::new(5);
    lobby.guild("Reds", &[1, 2, 3]);
    lobby.ok(2, Block { account: 1 });
    lobby.quit(2).run_seconds(200).connect(2);
    assert_eq!(hearers(&mut lobby, say(Channel::Guild, "hi")), [1, 3]);
    assert_eq!(lobby.refusal(1, Say { to: Some(2), ..say(Channel::Whisper, "hi") }), Refusal::BLOCKED);
}

#[test]
fn the_rate_limit_allows_a_burst_and_survives_reconnecting() {
    let mut lobby = LobbyKit::new(1);
    lobby.ok(1, play());
    (0..5).for_each(|_| _ = lobby.ok(1, say(Channel::Room, "hi")));
    assert_eq!(lobby.disconnect(1).connect(1).run_ticks(1).refusal(1, say(Channel::Room, "hi")), Refusal::TOO_FAST);
    lobby.run_seconds(1).ok(1, say(Channel::Room, "hi"));
}

#[test]
fn text_arrives_as_it_was_typed_or_is_refused() {
    let mut lobby = LobbyKit::new(1);
    lobby.ok(1, play());
    for text in ["<img src=x onerror=alert(1)> '; --", "👩‍👩‍👧 שלום", &"é".repeat(TEXT_CHARS_MAX)] {
        lobby.ok(1, say(Channel::Room, text));
        assert_eq!(lobby.events::<Said>(1).pop().unwrap().text, text);
    }
    for text in
        [" ", "\u{200b}", "\u{3164} \u{fe0f}", "two\nlines", "\u{1b}[2J", "a\u{202e}b", &"é".repeat(TEXT_CHARS_MAX + 1)]
    {
        assert_eq!(lobby.refusal(1, say(Channel::Room, text)), Refusal::BAD_TEXT, "{text:?}");
    }
}
