// Written by `pulsegate schema`. Do not edit.

export const Kind = { FIGHTER: 0, CRATE: 1, BARREL: 2 };
