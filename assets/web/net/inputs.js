import { putVarint, zigzag } from "./bytes.js";

/** @typedef {{ number: number, controls: number, seenTick: number }} Input */

const INPUTS_PER_FRAME_MAX = 8;

/**
 * An input frame: a snapshot acknowledgement and the newest of `inputs`, whose numbers must be consecutive.
 * @param {{ incarnation: number, tick: number }} ack
 * @param {Input[]} inputs
 */
export function encodeInputFrame(ack, inputs) {
  const newest = inputs.slice(-INPUTS_PER_FRAME_MAX);
  const out = [ack.incarnation & 0xff, ack.incarnation >> 8];
  putVarint(out, ack.tick);
  if (newest.length > 0) putVarint(out, newest[0].number);
  for (const input of newest) {
    putVarint(out, input.controls);
    putVarint(out, zigzag(ack.tick - input.seenTick));
  }
  return Uint8Array.from(out);
}
