// Written by `pulsegate schema`. Do not edit.

export const Kind = { HERO: 0, MELEE: 1, RANGED: 2, SIEGE: 3, MONSTER: 4, BOSS: 5, OUTER_TOWER: 6, MIDDLE_TOWER: 7, INNER_TOWER: 8, BASE: 9 };
export const Flag = { STUNNED: 1, SLOWED: 2, BOOSTED: 4, WEAKENED: 8, RECALLING: 16, PROTECTED: 32 };
export const Shape = { CAST: 0, IMPACT: 1, PROJECTILE: 2, WARNING: 3, BLAST: 4, LINGERING: 5, DASH: 6 };
export const Doing = { GUARDING: 0, STOPPED: 1, MOVING: 2, ATTACKING: 3, ATTACK_MOVING: 4, CASTING: 5, RECALLING: 6 };
export const Ending = { NONE: 0, BASE: 1, SURRENDER: 2, TIME: 3 };
