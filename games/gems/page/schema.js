// Written by `pulsegate schema`. Do not edit.

export const Special = { PLAIN: 0, BOMB: 1, STAR: 2 };
export const Effect = { STRIKE: 0, BLAST: 1, DRAIN: 2, HEAL: 3, SHIELD: 4 };
