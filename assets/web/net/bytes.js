// The integers that binary frames are made of.

/** Bytes that do not follow their format. The message names the part that was wrong. */
export class Malformed extends Error {}

/** Maps 0, -1, 1, -2 to 0, 1, 2, 3. @param {number} value */
export const zigzag = (value) => ((value << 1) ^ (value >> 31)) >>> 0;

/** @param {number} value */
export const unzigzag = (value) => (value >>> 1) ^ -(value & 1);

/** Appends an unsigned LEB128 varint. @param {number[]} out @param {number} value */
export function putVarint(out, value) {
  for (; value >= 0x80; value >>>= 7) out.push((value & 0x7f) | 0x80);
  out.push(value);
}

/** The same for more than 32 bits. @param {number[]} out @param {bigint} value */
export function putWideVarint(out, value) {
  for (; value >= 0x80n; value >>= 7n) out.push(Number(value & 0x7fn) | 0x80);
  out.push(Number(value));
}

/** Reads bits, least significant first, and the integers built from them. */
export class Reader {
  #bytes;
  #bit = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get done() {
    return this.#bit >= this.#bytes.length * 8;
  }

  flag() {
    if (this.done) throw new Malformed("length");
    const at = this.#bit++;
    return ((this.#bytes[at >> 3] >> (at & 7)) & 1) === 1;
  }

  /** @param {number} count At most 32. */
  bits(count) {
    let value = 0;
    for (let place = 0; place < count; place++) if (this.flag()) value |= 1 << place;
    return value >>> 0;
  }

  varint() {
    let value = 0;
    for (let shift = 0; shift <= 28; shift += 7) {
      value += this.bits(7) * 2 ** shift;
      if (!this.flag()) return checked(value);
    }
    throw new Malformed("varint");
  }

  /** The exponential Golomb code. @param {number} order */
  golomb(order) {
    for (let width = order; width <= 32; width++) {
      if (this.flag()) return checked(2 ** width + this.bits(width) - 2 ** order);
    }
    throw new Malformed("number");
  }

  /** Bytes behind their length. Blocks start on a byte boundary. */
  block() {
    const length = this.varint();
    const start = this.#bit / 8;
    if (start + length > this.#bytes.length) throw new Malformed("length");
    this.#bit += length * 8;
    return this.#bytes.subarray(start, start + length);
  }
}

/** @param {number} value */
function checked(value) {
  if (value >= 2 ** 32) throw new Malformed("number");
  return value;
}
