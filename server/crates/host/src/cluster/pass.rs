//! Seat passes. Only the lobby can sign one, and nodes need no secret to check it.

use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::{AreaId, Refusal, decode, encode};
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Serialize};

const SIGNATURE_BYTES: usize = 64;

/// What a pass says. It needs no expiry: it is good for one match, and only while the lobby lists its holder as a
/// player or a spectator.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Admission {
    /// The account that the pass was made for.
    pub who: Identity,
    /// The match that it lets them into.
    pub area: AreaId,
    /// True for a spectator, false for a player.
    pub watching: bool,
}

/// The lobby's private Ed25519 key, with which it makes passes.
pub struct Signer(Ed25519KeyPair);

/// Checks a lobby's passes, and tells one lobby from another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LobbyKey(#[serde(with = "hex")] [u8; 32]);

impl Signer {
    /// The same secret always gives the same key, so passes outlive a restart.
    pub fn new(secret: &[u8; 32]) -> Self {
        Self(Ed25519KeyPair::from_seed_unchecked(secret).expect("any 32 bytes are a seed"))
    }

    /// The public half, which the lobby advertises to its nodes.
    pub fn key(&self) -> LobbyKey {
        LobbyKey(self.0.public_key().as_ref().try_into().expect("a key has 32 bytes"))
    }

    /// Makes a pass: the signature and then the admission, in hex. It is not encrypted.
    pub fn sign(&self, admission: &Admission) -> String {
        let words = encode(admission);
        hex::encode([self.0.sign(&words).as_ref(), &words].concat())
    }
}

impl LobbyKey {
    /// What the pass says, if this lobby signed it. Whether it still holds is for the caller to check.
    pub fn check(&self, pass: &str) -> Result<Admission, Refusal> {
        let bytes = hex::decode(pass).unwrap_or_default();
        let key = UnparsedPublicKey::new(&ED25519, self.0);
        match bytes.split_at_checked(SIGNATURE_BYTES) {
            Some((signature, words)) if key.verify(words, signature).is_ok() => decode(words),
            _ => Err(Refusal::new(Refusal::BAD_TOKEN, "This is not a pass from this cluster's lobby.")),
        }
    }

    /// For subjects. Areas are counted by each lobby anew, so rooms of two lobbies must not meet.
    pub fn name(&self) -> String {
        hex::encode(&self.0[..8])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unchanged_pass_of_the_right_lobby_is_taken() {
        let who = Identity { id: 7, name: "Guest 7".into(), guest: true, session: 2 };
        let (admission, signer) = (Admission { who, area: 9, watching: true }, Signer::new(&[1; 32]));
        let pass = signer.sign(&admission);
        assert_eq!(signer.key().check(&pass), Ok(admission));
        assert!(Signer::new(&[2; 32]).key().check(&pass).is_err());
        let seated = format!("{}c2", pass.strip_suffix("c3").expect("it ends with `watching`"));
        for wrong in ["", "pass", &pass[..100], &pass[2..], &seated] {
            assert_eq!(signer.key().check(wrong).unwrap_err().code, Refusal::BAD_TOKEN);
        }
    }
}
