// Written by `pulsegate schema`. Do not edit.

export const Module = { LOGIN: 0, USER: 1, MATCH: 2, SELECT: 3, FIGHT: 4, WATCH: 5 };
export const Goodbye = { QUIT: 0, SUPERSEDED: 1, SIGNED_OUT: 2, FULL: 3, MISBEHAVED: 4, TOO_SLOW: 5, TIMED_OUT: 6, STOPPING: 7, BAD_TICKET: 8, REMOVED: 9 };
