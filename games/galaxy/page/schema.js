// Written by `pulsegate schema`. Do not edit.

export const Controls = { UP: 1, DOWN: 2, LEFT: 4, RIGHT: 8, FIRE: 16, MINE: 32 };
export const Task = { GATHER: 0, BUILD: 1, RESEARCH: 2, CRAFT: 3, GUARD: 4 };
