//! The outside of a datagram: link id, counter and AES-128-GCM seal.

use ring::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};

use super::{DATAGRAM_BYTES_MAX, Dropped};

const HEADER_BYTES: usize = 8;
const TAG_BYTES: usize = 16;
pub(super) const PAYLOAD_BYTES_MAX: usize = DATAGRAM_BYTES_MAX - HEADER_BYTES - TAG_BYTES;

/// The link that a datagram claims to belong to.
#[inline]
pub fn link_id(datagram: &[u8]) -> Result<u32, Dropped> {
    match datagram.first_chunk() {
        Some(id) if (HEADER_BYTES + TAG_BYTES + 1..=DATAGRAM_BYTES_MAX).contains(&datagram.len()) => {
            Ok(u32::from_le_bytes(*id))
        }
        _ => Err(Dropped::BadSize),
    }
}

/// A datagram whose payload is being written.
pub(super) struct Draft {
    bytes: [u8; DATAGRAM_BYTES_MAX],
    end: usize,
}

impl Draft {
    #[inline]
    pub fn new(first_byte: u8) -> Self {
        let mut draft = Self { bytes: [0; DATAGRAM_BYTES_MAX], end: HEADER_BYTES + 1 };
        *draft.first_byte() = first_byte;
        draft
    }

    #[inline]
    pub fn first_byte(&mut self) -> &mut u8 {
        &mut self.bytes[HEADER_BYTES]
    }

    #[inline]
    pub fn room(&self) -> usize {
        HEADER_BYTES + PAYLOAD_BYTES_MAX - self.end
    }

    #[inline]
    pub fn put(&mut self, bytes: &[u8]) {
        self.bytes[self.end..][..bytes.len()].copy_from_slice(bytes);
        self.end += bytes.len();
    }
}

/// One end's keys and counters.
pub(super) struct Cipher {
    link: u32,
    next_counter: u32,
    seen: ReplayWindow,
    sealing: LessSafeKey,
    opening: LessSafeKey,
}

impl Cipher {
    pub fn new(link: u32, sealing: &[u8; 16], opening: &[u8; 16]) -> Self {
        let key = |bytes| LessSafeKey::new(UnboundKey::new(&AES_128_GCM, bytes).expect("the key has 16 bytes"));
        Self { link, next_counter: 0, seen: ReplayWindow::default(), sealing: key(sealing), opening: key(opening) }
    }

    /// Falls silent when the counters run out, as a nonce must never repeat. The client then times out and resumes.
    #[inline]
    pub fn seal(&mut self, draft: &mut Draft, emit: &mut impl FnMut(&[u8])) {
        let Some(next_counter) = self.next_counter.checked_add(1) else { return };
        let (header, payload) = draft.bytes[..draft.end].split_at_mut(HEADER_BYTES);
        header[..4].copy_from_slice(&self.link.to_le_bytes());
        header[4..].copy_from_slice(&self.next_counter.to_le_bytes());
        self.next_counter = next_counter;
        let tag = self.sealing.seal_in_place_separate_tag(nonce(header), Aad::empty(), payload);
        draft.put(tag.expect("a datagram is far below the cipher's limit").as_ref());
        emit(&draft.bytes[..draft.end]);
    }

    /// Decrypts in place. Only a datagram with a valid seal changes anything.
    #[inline]
    pub fn open<'a>(&mut self, datagram: &'a mut [u8]) -> Result<&'a [u8], Dropped> {
        if link_id(datagram)? != self.link {
            return Err(Dropped::BadSeal);
        }
        let (header, sealed) = datagram.split_at_mut(HEADER_BYTES);
        let counter = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        if !self.seen.is_fresh(counter) {
            return Err(Dropped::Replayed);
        }
        let payload = self.opening.open_in_place(nonce(header), Aad::empty(), sealed).map_err(|_| Dropped::BadSeal)?;
        self.seen.insert(counter);
        Ok(payload)
    }
}

/// The header is the nonce, which authenticates it without associated data.
#[inline]
fn nonce(header: &[u8]) -> Nonce {
    let mut nonce = [0; 12];
    nonce[..HEADER_BYTES].copy_from_slice(header);
    Nonce::assume_unique_for_key(nonce)
}

/// Which of the newest 128 counters have been seen. Bit n stands for `newest - n`.
#[derive(Default)]
struct ReplayWindow {
    newest: u32,
    bits: u128,
}

impl ReplayWindow {
    #[inline]
    fn is_fresh(&self, counter: u32) -> bool {
        self.newest.checked_sub(counter).is_none_or(|age| age < u128::BITS && self.bits >> age & 1 == 0)
    }

    #[inline]
    fn insert(&mut self, counter: u32) {
        if counter > self.newest {
            self.bits = self.bits.unbounded_shl(counter - self.newest);
            self.newest = counter;
        }
        self.bits |= 1 << (self.newest - counter);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_admits_each_of_the_newest_128_counters_once() {
        let mut window = ReplayWindow::default();
        for counter in [0, 5, 3, 1000, 873, u32::MAX] {
            assert!(window.is_fresh(counter), "{counter}");
            window.insert(counter);
            assert!(!window.is_fresh(counter), "{counter}");
        }
        assert!(window.is_fresh(u32::MAX - 127));
        assert!(!window.is_fresh(u32::MAX - 128));
    }

    #[test]
    fn a_counter_is_never_used_twice() {
        let mut cipher = Cipher { next_counter: u32::MAX - 1, ..Cipher::new(1, &[1; 16], &[2; 16]) };
        let mut sent = 0;
        for _ in 0..3 {
            cipher.seal(&mut Draft::new(0), &mut |_| sent += 1);
        }
        assert_eq!(sent, 1);
    }
}
