// Written by `pulsegate schema`. Do not edit.

export const Stage = { PLAYING: 0, SCOREBOARD: 1 };
