// Floats as whole numbers of steps, to the bit as the server has them. Its floats are 32 bits wide, hence `fround`.

export const TURN = 2 * Math.PI;

/** The lowest `bits` of a word as a signed number. With 0, the whole word. @param {number} word @param {number} bits */
export const wrap = (word, bits) => (word << (32 - bits)) >> (32 - bits);

/** What a word is worth in an angle of this precision. @param {number} bits */
export const angleStep = (bits) => TURN / 2 ** bits;

/** Halves round away from zero, and NaN gives 0. @param {number} value @param {number} step */
export function stepsOf(value, step) {
  const steps = value / step;
  return Math.trunc(steps + Math.sign(steps) / 2) || 0;
}

/** The signed angle of the shortest turn between two others. @param {number} from @param {number} to */
export const turnBetween = (from, to) => to - from - TURN * Math.round((to - from) / TURN);
