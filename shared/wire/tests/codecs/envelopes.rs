use proptest::collection::vec;
use proptest::prelude::*;
use pulsegate_wire::protocol::login::{Goodbye, Hello, Ping};
use pulsegate_wire::protocol::matches::{Placed, Play};
use pulsegate_wire::protocol::{Answer, Envelope, Header, MESSAGE_DEPTH_MAX, Refusal, decode, encode};
use serde_json::{Value, json};

#[test]
fn envelopes_have_these_bytes() {
    assert_eq!(
        Envelope::request(0, 5, &Ping {}),
        b"\x85\xa4type\x00\xa4area\x00\xa7command\xa4ping\xa7message\x80\xa2id\x05"
    );
    assert_eq!(
        Envelope::event(0, &Hello { greeting: 3 }),
        b"\x84\xa4type\x00\xa4area\x00\xa7command\xa5hello\xa7message\x81\xa8greeting\x03"
    );
}

#[test]
fn answers_map_onto_this_json() {
    let request = Envelope::request(0, 9, &Play { mode: "tanks".into(), map: None });
    let header: Header = decode(&request).unwrap();
    let expected = |message| json!({"type": 2, "area": 0, "command": "play", "message": message, "id": 9});
    assert_eq!(decode(&header.answer(Ok(Placed { area: 4 }))), Ok(expected(json!({"ok": {"area": 4}}))));
    assert_eq!(
        decode(&header.refuse(Refusal::new(Refusal::FULL, "No room."))),
        Ok(expected(json!({"refused": {"code": "full", "reason": "No room."}})))
    );
}

#[test]
fn goodbyes_keep_their_bytes() {
    use Goodbye::*;
    let known: Vec<_> = (0..=u8::MAX).map_while(Goodbye::from_byte).collect();
    assert_eq!(known, [Quit, Superseded, SignedOut, Full, Misbehaved, TooSlow, TimedOut, Stopping, BadTicket, Removed]);
}

#[test]
fn a_flood_of_open_brackets_is_too_deep() {
    let flood = [&b"\x81\xa7message"[..], &[0x91; 100_000]].concat();
    assert_eq!(decode::<Header>(&flood).unwrap_err().code, Refusal::TOO_DEEP);
}

#[test]
fn a_length_that_promises_gigabytes_is_malformed() {
    for marker in [0xc6, 0xdb, 0xdd, 0xdf] {
        assert_eq!(decode::<Value>(&[marker, 0xff, 0xff, 0xff, 0xff]).unwrap_err().code, Refusal::MALFORMED);
    }
}

proptest! {
    #[test]
    fn requests_and_answers_round_trip(area: u32, id in 1u32.., mode: String, map: Option<String>, reason: String) {
        let play = Play { mode, map };
        let bytes = Envelope::request(area, id, &play);
        let request: Envelope<Play> = decode(&bytes).unwrap();
        prop_assert!(request.is_command::<Play>());
        prop_assert_eq!((request.area, request.id, &request.message), (area, id, &play));
        prop_assert!((0..bytes.len()).all(|len| decode::<Header>(&bytes[..len]).is_err()));

        let refusal = Refusal::new(Refusal::NOT_FOUND, reason);
        let bytes = request.refuse(refusal.clone());
        let answer: Envelope<Answer<Placed>> = decode(&bytes).unwrap();
        prop_assert_eq!((answer.area, answer.id, answer.message), (area, id, Answer::Refused(refusal)));
    }

    /// The envelope itself is the first level.
    #[test]
    fn nesting_is_refused_exactly_past_the_limit(levels in vec(any::<bool>(), 0..2 * MESSAGE_DEPTH_MAX)) {
        let nest = |inner, as_map: &bool| if *as_map { json!({"in": inner}) } else { json!([inner]) };
        let message = levels.iter().fold(json!(1), nest);
        let bytes = encode(&Envelope { module: 0, area: 0, command: "nest".into(), message, id: 1 });
        let expected = (levels.len() >= MESSAGE_DEPTH_MAX).then_some(Refusal::TOO_DEEP.into());
        prop_assert_eq!(&decode::<Header>(&bytes).err().map(|refusal| refusal.code), &expected);
        prop_assert_eq!(&decode::<Envelope<Value>>(&bytes).err().map(|refusal| refusal.code), &expected);
    }

    #[test]
    fn a_damaged_envelope_is_read_or_refused_briefly(damage in vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
        let mut bytes = Envelope::request(3, 1, &Play { mode: "x".repeat(400), map: None });
        for (place, byte) in damage {
            bytes[place.index(50)] = byte;
        }
        if let Err(refusal) = decode::<Envelope<Play>>(&bytes) {
            prop_assert!(refusal.reason.chars().count() < 250, "{}", refusal.reason);
        }
    }
}
