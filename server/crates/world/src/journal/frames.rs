//! Checksummed frames, of which every file is made.

use super::{FORMAT_VERSION, FileError};

const FRAME_HEAD_BYTES: usize = 12;
const FILE_HEAD_BYTES: usize = 16;

/// Seeds a file's checksums. A journal's is random, so that no player's bytes inside it can pass for a frame.
#[derive(Debug, Clone, Copy, Default)]
pub struct Salt(pub u32);

/// A kind of file.
pub struct Magic {
    pub bytes: &'static [u8; 8],
    pub name: &'static str,
}

impl Magic {
    pub fn put_head(&self, salt: Salt, out: &mut Vec<u8>) {
        out.extend_from_slice(self.bytes);
        out.extend_from_slice(&FORMAT_VERSION.to_le_bytes());
        out.extend_from_slice(&salt.0.to_le_bytes());
    }

    pub fn frames<'a>(&self, file: &'a [u8]) -> Result<Frames<'a>, FileError> {
        let head = file.get(..FILE_HEAD_BYTES).filter(|head| head.starts_with(self.bytes));
        let head = head.ok_or(FileError::Foreign(self.name))?;
        match word(head, 8) {
            0 => Err(FileError::Foreign(self.name)),
            1..=FORMAT_VERSION => Ok(Salt(word(head, 12)).frames(&file[FILE_HEAD_BYTES..])),
            newer => Err(FileError::Newer(newer)),
        }
    }
}

impl Salt {
    /// Appends a frame whose payload `write` appends: its length, its checksum, a checksum of those two, and it.
    pub fn put_frame(self, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        let start = out.len();
        out.extend_from_slice(&[0; FRAME_HEAD_BYTES]);
        write(out);
        let (head, payload) = out[start..].split_at_mut(FRAME_HEAD_BYTES);
        head[..4].copy_from_slice(&u32::try_from(payload.len()).expect("a frame is below 4 GiB").to_le_bytes());
        head[4..8].copy_from_slice(&self.checksum(payload).to_le_bytes());
        let head_checksum = self.checksum(&head[..8]);
        head[8..].copy_from_slice(&head_checksum.to_le_bytes());
    }

    pub fn frames(self, bytes: &[u8]) -> Frames<'_> {
        Frames { salt: self, rest: bytes }
    }

    fn checksum(self, bytes: &[u8]) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(bytes);
        hasher.finalize()
    }
}

/// Bytes that were skipped to reach the next good frame or the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Damage {
    /// Whether they are the start of a frame that the file's end cuts short, as a crash leaves it.
    pub torn: bool,
}

pub struct Frames<'a> {
    salt: Salt,
    rest: &'a [u8],
}

impl<'a> Frames<'a> {
    /// The length that the head at this offset gives, if it is a head.
    fn length_at(&self, offset: usize) -> Option<usize> {
        let head = self.rest.get(offset..offset + FRAME_HEAD_BYTES)?;
        (self.salt.checksum(&head[..8]) == word(head, 8)).then(|| word(head, 0) as usize)
    }

    fn payload_at(&self, offset: usize) -> Option<&'a [u8]> {
        let length = self.length_at(offset)?;
        let payload = self.rest[offset + FRAME_HEAD_BYTES..].get(..length)?;
        (length > 0 && self.salt.checksum(payload) == word(self.rest, offset + 4)).then_some(payload)
    }
}

impl<'a> Iterator for Frames<'a> {
    type Item = Result<&'a [u8], Damage>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        if let Some(payload) = self.payload_at(0) {
            self.rest = &self.rest[FRAME_HEAD_BYTES + payload.len()..];
            return Some(Ok(payload));
        }
        let next = (1..self.rest.len()).find(|offset| self.payload_at(*offset).is_some());
        let cut_short = FRAME_HEAD_BYTES.saturating_add(self.length_at(0).unwrap_or(0)) > self.rest.len();
        // After a power cut a file can end in zeros where its last blocks were never written.
        let torn = next.is_none() && (cut_short || self.rest.ends_with(&[0; FRAME_HEAD_BYTES]));
        self.rest = &self.rest[next.unwrap_or(self.rest.len())..];
        Some(Err(Damage { torn }))
    }
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().expect("four bytes"))
}
