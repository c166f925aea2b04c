// An input of the eight-way pad, as `Controls` in `shared/wire/src/pad.rs` reads it.

/** An input's bits, above the three of its direction. */
export const DRIVE = 8;
export const FIRE = 16;

/** One step in each direction: 0 is up, then clockwise in eighths. */
export const OFFSETS = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]]; // prettier-ignore

/** -1, 0 or 1 on each axis, as `Controls::step` gives. @param {number} controls */
export const stepOf = (controls) => (controls & DRIVE ? OFFSETS[controls & 7] : [0, 0]);
