//! The integers that binary frames are made of.

/// Bytes that do not follow their format. Says which part was wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("malformed {0}")]
pub struct Malformed(pub &'static str);

/// Appends `value` as an unsigned LEB128 varint.
#[inline]
pub fn put_varint(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Like [`put_varint`] for up to 128 bits. A value that fits in 32 has the same bytes.
#[inline]
pub fn put_wide_varint(out: &mut Vec<u8>, mut value: u128) {
    while value > u32::MAX.into() {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    put_varint(out, value as u32);
}

/// Appends `block` behind its length as a varint.
#[inline]
pub fn put_block(out: &mut Vec<u8>, block: &[u8]) {
    put_varint(out, u32::try_from(block.len()).expect("blocks are far below 4 GiB"));
    out.extend_from_slice(block);
}

/// Maps 0, -1, 1, -2 to 0, 1, 2, 3, so that small magnitudes stay small.
#[inline]
pub fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

/// The inverse of [`zigzag`].
#[inline]
pub fn unzigzag(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}

/// Reads from the front of a slice.
#[derive(Debug, Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// Whether every byte has been read.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The next `len` bytes. Fails if fewer are left.
    #[inline]
    pub fn take(&mut self, len: usize) -> Result<&'a [u8], Malformed> {
        self.0.split_off(..len).ok_or(Malformed("length"))
    }

    /// The next byte. Fails at the end.
    #[inline]
    pub fn u8(&mut self) -> Result<u8, Malformed> {
        self.0.split_off_first().copied().ok_or(Malformed("length"))
    }

    /// Little-endian, like every fixed-width integer of ours.
    #[inline]
    pub fn u16(&mut self) -> Result<u16, Malformed> {
        Ok(u16::from_le_bytes([self.u8()?, self.u8()?]))
    }

    /// Reads what [`put_varint`] wrote. Fails if it is cut short or exceeds 32 bits.
    #[inline]
    pub fn varint(&mut self) -> Result<u32, Malformed> {
        let mut value = 0u64;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.u8()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return u32::try_from(value).map_err(|_| Malformed("varint"));
            }
        }
        Err(Malformed("varint"))
    }

    /// Reads what [`put_wide_varint`] wrote. Fails if it is cut short or exceeds 128 bits.
    #[inline]
    pub fn wide_varint(&mut self) -> Result<u128, Malformed> {
        match self.u8()? {
            byte @ ..0x80 => Ok(byte.into()),
            byte => self.rest_of_wide_varint((byte & 0x7f).into()),
        }
    }

    fn rest_of_wide_varint(&mut self, mut value: u128) -> Result<u128, Malformed> {
        for shift in (7..u128::BITS).step_by(7) {
            let byte = self.u8()?;
            let digits = u128::from(byte & 0x7f);
            if digits.leading_zeros() < shift {
                break;
            }
            value |= digits << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Malformed("varint"))
    }

    /// Reads what [`put_block`] wrote, and gives the bytes without their length.
    #[inline]
    pub fn block(&mut self) -> Result<&'a [u8], Malformed> {
        let len = self.varint()?;
        self.take(len as usize)
    }
}
