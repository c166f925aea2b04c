// What the package `pulsegate-client` exports. The page itself imports each file directly.

export { Client } from "./client.js";
export { blendRows } from "./fields.js";
export { Frame } from "./frame.js";
export { encodeInputFrame } from "./inputs.js";
export { Metronome } from "./metronome.js";
export { PlayerData } from "./player-data.js";
export { Predictor } from "./predictor.js";
export * from "./protocol.js";
export { Receiver } from "./receiver.js";
export { Room } from "./room.js";
export { Timeline } from "./timeline.js";
export { packInput } from "./typed-input.js";

/** @typedef {import("./inputs.js").Input} Input */
