import { putVarint, putWideVarint, zigzag } from "./bytes.js";

/**
 * @template [Controls=any]
 * @typedef {object} Input
 * @property {number} number
 * @property {Controls} controls One word, or the fields of a typed input as the server's rules will see them.
 * @property {number} seenTick
 * @property {bigint} [packed] A typed input's bits, which are sent in place of `controls`.
 */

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
    if (input.packed === undefined) putVarint(out, input.controls);
    else putWideVarint(out, input.packed);
    putVarint(out, zigzag(ack.tick - input.seenTick));
  }
  return Uint8Array.from(out);
}
