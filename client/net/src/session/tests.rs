use pulsegate_wire::inputs::Ack;
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::matches::{Announcement, Parting, Placed, Play};
use pulsegate_wire::protocol::module::MATCH;

use super::*;
use crate::script::*;

fn play() -> Play {
    Play { mode: "tanks".into(), map: None }
}

fn code<C: Command>(asked: &Asked<C>) -> Option<String> {
    Some(asked.answer()?.err()?.code.into())
}

fn in_room(last_input: u32) -> Session {
    let mut session = online();
    session.receive_envelope(entered(5, last_input, ()));
    session.receive_snapshot(&snapshot(10, &tank(last_input))).unwrap();
    session
}

/// The ack's tick and the numbers of the inputs.
fn end_tick(session: &mut Session) -> Option<(u32, Vec<u32>)> {
    session.tick();
    input_frame(session).map(|frame| (frame.ack.tick, frame.inputs().iter().map(|input| input.number).collect()))
}

#[test]
fn answers_are_typed_and_may_come_in_any_order() {
    let mut session = online();
    let (first, second) = (session.request(LOBBY, &play()), session.request(LOBBY, &play()));
    let requests = sent(&mut session);
    answer(&mut session, &requests[1], Ok(Placed { area: 8 }));
    assert_eq!((first.answer(), second.answer()), (None, Some(Ok(Placed { area: 8 }))));
    answer(&mut session, &requests[0], Err::<(), _>(Refusal::new(Refusal::FULL, "Full.")));
    assert_eq!(first.answer(), Some(Err(Refusal::new(Refusal::FULL, "Full."))));
}

#[test]
fn a_request_waits_for_the_answer_sixteen_before_it() {
    let mut session = online();
    (0..20).for_each(|_| drop(session.request(LOBBY, &Ping {})));
    let requests = sent(&mut session);
    assert_eq!(requests.len(), 16);
    answer(&mut session, &requests[1], Ok(Empty {}));
    assert!(sent(&mut session).is_empty());
    answer(&mut session, &requests[0], Ok(Empty {}));
    assert_eq!(sent_ids(&mut session), [17, 18]);
}

#[test]
fn unanswered_requests_follow_the_hello_if_the_server_remembers_them() {
    let mut session = online();
    (0..3).for_each(|_| drop(session.request(LOBBY, &Ping {})));
    let requests = sent(&mut session);
    answer(&mut session, &requests[1], Ok(Empty {}));
    session.lose_link();
    session.request(LOBBY, &Ping {});
    assert!(sent(&mut session).is_empty());
    session.receive_envelope(welcome(true, false));
    assert_eq!(sent_ids(&mut session), [0, 1, 3, 4]);
}

#[test]
fn a_server_that_forgot_the_session_gets_only_what_was_never_sent() {
    let mut session = online();
    let before = session.request(LOBBY, &play());
    sent(&mut session);
    // The repeat that this welcome allows never leaves, and the first sending still counts.
    session.receive_envelope(welcome(true, false));
    let after = session.request(LOBBY, &play());
    session.receive_envelope(welcome(false, false));
    assert_eq!(sent_ids(&mut session), [0, 2]);
    assert_eq!((code(&before).as_deref(), after.answer()), (Some(Refusal::OUTCOME_UNKNOWN), None));
}

#[test]
fn too_big_and_too_many_requests_are_refused_at_once() {
    let mut session = online();
    let big = session.request(LOBBY, &Play { mode: "x".repeat(5000), map: None });
    (0..REQUESTS_WAITING_MAX).for_each(|_| assert_eq!(session.request(LOBBY, &Ping {}).answer(), None));
    assert_eq!(code(&session.request(LOBBY, &Ping {})).as_deref(), Some(Refusal::TOO_FAST));
    assert_eq!(code(&big).as_deref(), Some(Refusal::TOO_BIG));
    assert_eq!(sent_ids(&mut session)[0], 1);
}

#[test]
fn the_end_answers_every_request() {
    let mut session = online();
    let was_sent = session.request(LOBBY, &Ping {});
    sent(&mut session);
    let waited = session.request(LOBBY, &Ping {});
    session.end(Refusal::new("over", "Over."));
    let codes = [was_sent, waited, session.request(LOBBY, &Ping {})].map(|asked| code(&asked).unwrap());
    assert_eq!(codes, [Refusal::OUTCOME_UNKNOWN, "over", "over"]);
}

#[test]
fn inputs_are_repeated_until_a_snapshot_includes_them() {
    let mut session = in_room(40);
    session.room_mut().unwrap().input(1);
    assert_eq!(end_tick(&mut session), Some((10, vec![41])));
    assert_eq!(input_frame(&mut session), None);
    session.room_mut().unwrap().input(1);
    assert_eq!(end_tick(&mut session), Some((10, vec![41, 42])));
    session.receive_snapshot(&snapshot(11, &tank(41)));
    assert_eq!(end_tick(&mut session), Some((11, vec![42])));
    // An input of the stay before was applied late.
    session.receive_snapshot(&snapshot(12, &tank(50)));
    assert_eq!(session.room_mut().unwrap().input(1).unwrap().number, 51);
}

#[test]
fn a_client_without_inputs_acknowledges_snapshots_and_otherwise_pings() {
    let mut session = in_room(0);
    assert_eq!(end_tick(&mut session), Some((10, vec![])));
    // The server repeats itself when an ack is lost.
    assert!(session.receive_snapshot(&snapshot(10, &tank(0))).is_none());
    assert_eq!(end_tick(&mut session), Some((10, vec![])));
    for _ in 0..29 {
        assert_eq!((end_tick(&mut session), sent_ids(&mut session)), (None, vec![]));
    }
    session.tick();
    assert!(sent(&mut session)[0].is_command::<Ping>());
}

#[test]
fn a_paused_or_deaf_room_takes_no_input() {
    let mut session = in_room(0);
    session.receive_envelope(Envelope::event(5, &Paused { waiting_for: 2, seconds_left: 9 }));
    assert_eq!(session.room_mut().unwrap().input(1), None);
    session.receive_snapshot(&snapshot(11, &tank(0)));
    assert_eq!((0..100).filter_map(|_| session.room_mut().unwrap().input(1)).count(), 30);
}

#[test]
fn a_wrong_view_is_counted_and_the_whole_one_asked_for() {
    let mut session = in_room(0);
    let mut wrong = snapshot(11, &tank(0));
    *wrong.iter_mut().nth_back(1).unwrap() ^= 1;
    assert!(session.receive_snapshot(&wrong).is_none());
    session.tick();
    assert_eq!(input_frame(&mut session).unwrap().ack, Ack { incarnation: INCARNATION, tick: 0 });
    session.receive_snapshot(&snapshot(12, &tank(0)));
    assert_eq!(end_tick(&mut session), Some((12, vec![])));
    assert_eq!(session.counts(), Counts { snapshots: 2, view_mismatches: 1, ..Counts::default() });
}

#[test]
fn a_room_ends_with_its_own_left_or_any_welcome() {
    let mut session = in_room(0);
    session.receive_envelope(left(4, Parting::Voided, true));
    assert!(session.frame().is_some());
    session.receive_envelope(left(5, Parting::Finished, true));
    assert!(session.room().is_none());
    session.receive_envelope(entered(6, 0, ()));
    session.receive_envelope(welcome(true, true));
    assert!(session.room().is_none());
}

#[test]
fn unread_events_and_garbage_are_bounded_and_counted() {
    let mut session = Session::default();
    session.receive_envelope(vec![0xc1, 3]);
    for number in 0..=EVENTS_WAITING_MAX {
        session.receive_envelope(Envelope::event(LOBBY, &Announcement { text: number.to_string() }));
    }
    assert_eq!(session.next_event().unwrap().get(), Some(Announcement { text: "1".into() }));
    assert_eq!(session.counts(), Counts { unreadable_messages: 1, events_dropped: 1, ..Counts::default() });
}

#[test]
fn a_lobby_event_with_an_unknown_variant_is_counted_and_handed_on() {
    let mut session = Session::default();
    let message = serde_json::json!({ "state": "on_holiday" });
    let envelope = serde_json::json!({ "type": MATCH, "area": 0, "command": "activity", "message": message });
    session.receive_envelope(pulsegate_wire::protocol::encode(&envelope));
    assert_eq!(session.next_event().unwrap().command, "activity");
    assert_eq!(session.counts().unreadable_messages, 1);
}
