//! The datagram's seal as `docs/developers/link.md` describes it, apart from the link's own code, and keys that are no
//! secret.

use pulsegate_shared::link::{LaneKind, LinkKeys};
use pulsegate_shared::protocol::PROTOCOL_VERSION;
use pulsegate_shared::protocol::account::Ticket;
use ring::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};

pub const KEYS: LinkKeys =
    LinkKeys { link: 0x0403_0201, up_key: [0x11; 16], down_key: [0x22; 16], challenge_key: [0x33; 16] };

pub fn ticket(lane: LaneKind) -> Ticket {
    let (LinkKeys { link, up_key, down_key, .. }, udp) = (KEYS, "127.0.0.1:1".into());
    let (ws, lane) = (String::new(), lane.name().into());
    Ticket { protocol: PROTOCOL_VERSION, link, up_key, down_key, udp, ws, lane, expires_in_s: 30 }
}

pub fn seal(key: &[u8; 16], counter: u32, payload: &[u8]) -> Vec<u8> {
    let (header, mut sealed) = ([KEYS.link, counter].map(u32::to_le_bytes).concat(), payload.to_vec());
    cipher(key).seal_in_place_append_tag(nonce(&header), Aad::empty(), &mut sealed).expect("a short payload");
    [header, sealed].concat()
}

pub fn unseal(key: &[u8; 16], datagram: &[u8]) -> Vec<u8> {
    let (header, sealed) = datagram.split_at(8);
    cipher(key).open_in_place(nonce(header), Aad::empty(), &mut sealed.to_vec()).expect("a valid seal").to_vec()
}

fn cipher(key: &[u8; 16]) -> LessSafeKey {
    LessSafeKey::new(UnboundKey::new(&AES_128_GCM, key).expect("16 bytes"))
}

fn nonce(header: &[u8]) -> Nonce {
    Nonce::try_assume_unique_for_key(&[header, &[0; 4]].concat()).expect("12 bytes")
}
