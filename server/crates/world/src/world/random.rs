//! A room's random numbers, as a generator of the `rand` crate.

use std::convert::Infallible;

use rand::{Rng, SeedableRng, TryRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::Seed;

/// [`Room::roll`](super::Room::roll) counts its streams up from 0, and the draw of heroes has the last.
const STREAM: u64 = u64::MAX - 1;

/// From [`Room::rng`](super::Room::rng). It is a [`rand::Rng`], whose place in its stream is saved with the room.
pub struct RoomRng<'a> {
    stream: &'a mut ChaCha8Rng,
    words: &'a mut u64,
}

/// How far a room has read its stream.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Drawn {
    words: u64,
    #[serde(skip)]
    stream: Option<Box<ChaCha8Rng>>,
}

impl Drawn {
    pub fn is_unused(&self) -> bool {
        self.words == 0
    }

    #[inline]
    pub fn rng(&mut self, seed: &Seed) -> RoomRng<'_> {
        let stream = self.stream.get_or_insert_with(|| {
            let mut stream = ChaCha8Rng::from_seed(*seed);
            stream.set_stream(STREAM);
            stream.set_word_pos(self.words.into());
            Box::new(stream)
        });
        RoomRng { stream, words: &mut self.words }
    }
}

impl TryRng for RoomRng<'_> {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        *self.words += 1;
        Ok(self.stream.next_u32())
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for chunk in bytes.chunks_mut(4) {
            chunk.copy_from_slice(&self.next_u32().to_le_bytes()[..chunk.len()]);
        }
        Ok(())
    }
}
