//! A mode's heroes, packed into one block.
//!
//! The lobby's saved state holds them, and there may be thousands. As a block they cost the tick one copy to journal,
//! save or hash, and not a step for each hero.

use pulsegate_wire::bytes::{Reader, put_block, put_varint};
use pulsegate_wire::protocol::login::HeroOffer;
use serde::{Deserialize, Serialize, Serializer};
use serde_bytes::ByteBuf;

/// The heroes that a mode offers, encoded as one block. Empty in a mode without heroes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct HeroList(ByteBuf);

/// A [`HeroOffer`] where it lies in the block.
pub struct ListedHero<'a> {
    /// The number by which picks, lineups and results name the hero.
    pub code: u32,
    /// The account level from which it can be picked.
    pub unlock_level: u32,
    name: &'a [u8],
    about: &'a [u8],
}

impl HeroList {
    /// Packs the heroes, keeping their order.
    pub fn new(heroes: &[HeroOffer]) -> Self {
        let mut bytes = Vec::new();
        for HeroOffer { code, name, about, unlock_level } in heroes {
            put_varint(&mut bytes, *code);
            put_varint(&mut bytes, *unlock_level);
            put_block(&mut bytes, name.as_bytes());
            put_block(&mut bytes, about.as_bytes());
        }
        Self(bytes.into())
    }

    /// Whether the mode has no heroes to pick.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads the heroes in order, without allocating.
    pub fn iter(&self) -> impl Iterator<Item = ListedHero<'_>> {
        let mut reader = Reader(&self.0);
        std::iter::from_fn(move || {
            let (code, unlock_level) = (reader.varint().ok()?, reader.varint().ok()?);
            Some(ListedHero { code, unlock_level, name: reader.block().ok()?, about: reader.block().ok()? })
        })
    }

    /// Unpacks all the heroes, copying their texts.
    pub fn to_vec(&self) -> Vec<HeroOffer> {
        self.iter().map(HeroOffer::from).collect()
    }
}

impl From<ListedHero<'_>> for HeroOffer {
    fn from(ListedHero { code, unlock_level, name, about }: ListedHero) -> Self {
        let [name, about] = [name, about].map(|text| String::from_utf8_lossy(text).into_owned());
        Self { code, name, about, unlock_level }
    }
}

impl Serialize for HeroList {
    /// People who look at a saved state are shown the heroes.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() { self.to_vec().serialize(serializer) } else { self.0.serialize(serializer) }
    }
}
