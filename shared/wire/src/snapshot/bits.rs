//! Bit streams, least significant bit first, and the exponential Golomb code.

use crate::bytes::Malformed;

pub struct BitWriter<'a> {
    out: &'a mut Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl<'a> BitWriter<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, pending: 0, pending_bits: 0 }
    }

    /// `value` must fit in `count` bits, at most 32.
    #[inline]
    pub fn bits(&mut self, value: u32, count: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += count;
        if self.pending_bits >= 32 {
            self.out.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    #[inline]
    pub fn flag(&mut self, flag: bool) -> bool {
        self.bits(flag.into(), 1);
        flag
    }

    /// Values below `2^order` take `order + 1` bits, and each doubling takes two more.
    #[inline]
    pub fn golomb(&mut self, value: u32, order: u32) {
        let shifted = u64::from(value) + (1 << order);
        let width = shifted.ilog2();
        let (zeros, rest) = (width - order, (shifted - (1 << width)) as u32);
        if zeros + 1 + width <= 32 {
            return self.bits((rest << 1 | 1) << zeros, zeros + 1 + width);
        }
        self.bits(0, zeros);
        self.bits(1, 1);
        self.bits(rest, width);
    }

    pub fn written_bits(&self) -> usize {
        8 * self.out.len() + self.pending_bits as usize
    }

    pub fn finish(self) {
        self.out.extend_from_slice(&self.pending.to_le_bytes()[..self.pending_bits.div_ceil(8) as usize]);
    }
}

pub struct BitReader<'a> {
    bytes: &'a [u8],
    pending: u64,
    pending_bits: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, pending: 0, pending_bits: 0 }
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> Result<u32, Malformed> {
        while self.pending_bits < count {
            let byte = self.bytes.split_off_first().ok_or(Malformed("view length"))?;
            self.pending |= u64::from(*byte) << self.pending_bits;
            self.pending_bits += 8;
        }
        let value = self.pending & ((1 << count) - 1);
        self.pending >>= count;
        self.pending_bits -= count;
        Ok(value as u32)
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.bits(1)? == 1)
    }

    #[inline]
    pub fn golomb(&mut self, order: u32) -> Result<u32, Malformed> {
        let mut width = order;
        while width <= 32 {
            if self.flag()? {
                let value = (1u64 << width) + u64::from(self.bits(width)?) - (1 << order);
                return u32::try_from(value).map_err(|_| Malformed("number"));
            }
            width += 1;
        }
        Err(Malformed("number"))
    }
}
