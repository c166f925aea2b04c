// A line chart of the server's samples, whose legend reads the newest one or the one under the pointer.

import { fitCanvas, h, setText } from "../../shell/dom.js";

/**
 * @typedef {Record<string, number>} Sample
 * @typedef {object} Plan
 * @property {string} title
 * @property {Record<string, string>} lines Each one's label, by its key in a sample.
 * @property {(value: number) => string} [text]
 * @property {number} [least] The lowest that the top of the scale goes.
 */

const COLOURS = ["--team-0", "--team-1", "--good"];
/** Samples further apart than this have a stall or a restart between them. */
const GAP_MS = 4000;
const MARGIN = { left: 58, top: 8, bottom: 20 };

/** The first of 2, 4, 6, 10, 20… that is no less, so that its half is round too. @param {number} value */
function roundedUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 4, 6].find((step) => step * power >= value) ?? 10) * power;
}

export class Chart {
  #plan;
  #canvas = h("canvas", { "aria-hidden": "true" });
  #when = h("small");
  #values;
  /** @type {Sample[]} */
  #samples = [];
  #endMs = 0;
  #spanMs = 1;
  /** @type {number | undefined} */
  #pointerX;

  /** @param {Plan} plan */
  constructor(plan) {
    this.#plan = { text: (/** @type {number} */ value) => value.toLocaleString(), least: 4, ...plan };
    const labels = Object.values(plan.lines);
    this.#values = labels.map(() => h("dd", {}, "–"));
    const key = (/** @type {string} */ label, /** @type {number} */ at) =>
      h("div", { class: `line-${at}` }, h("dt", {}, label), this.#values[at]);
    this.element = h(
      "figure",
      { class: "panel live-chart", "aria-label": plan.title },
      h("figcaption", {}, h("h3", {}, plan.title), this.#when),
      h("dl", {}, ...labels.map(key)),
      this.#canvas,
    );
    const point = (/** @type {number | undefined} */ x) => {
      this.#pointerX = x;
      this.#draw();
    };
    this.#canvas.addEventListener("pointermove", (event) => point(event.offsetX));
    this.#canvas.addEventListener("pointerleave", () => point(undefined));
  }

  /** @param {Sample[]} samples @param {number} endMs @param {number} spanMs */
  show(samples, endMs, spanMs) {
    this.#samples = samples.filter(({ unix_ms }) => unix_ms >= endMs - spanMs);
    [this.#endMs, this.#spanMs] = [endMs, spanMs];
    this.#draw();
  }

  #draw() {
    const [{ lines, text, least }, samples] = [this.#plan, this.#samples];
    const [keys, style] = [Object.keys(lines), getComputedStyle(this.#canvas)];
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const pen = /** @type {CanvasRenderingContext2D} */ (fitCanvas(this.#canvas).getContext("2d"));
    const top = roundedUp(Math.max(least, ...samples.flatMap((sample) => keys.map((key) => sample[key]))));
    const xOf = (/** @type {Sample} */ { unix_ms }) =>
      width - ((this.#endMs - unix_ms) / this.#spanMs) * (width - MARGIN.left);
    const yOf = (/** @type {number} */ value) => MARGIN.top + (1 - value / top) * (height - MARGIN.top - MARGIN.bottom);
    const rule = (/** @type {string} */ colour, /** @type {[number, number, number, number]} */ ...box) => {
      pen.fillStyle = style.getPropertyValue(colour);
      pen.fillRect(...box);
    };

    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    const levels = [0, top / 2, top];
    for (const level of levels) rule("--line", MARGIN.left, Math.round(yOf(level)), width, 1);
    Object.assign(pen, { font: `11px ${style.fontFamily}`, textAlign: "right", textBaseline: "middle" });
    pen.fillStyle = style.getPropertyValue("--muted");
    for (const level of levels) pen.fillText(text(level), MARGIN.left - 7, yOf(level));
    pen.fillText("now", width, height - 7);
    pen.textAlign = "left";
    pen.fillText(`${this.#spanMs / 60_000} min ago`, MARGIN.left, height - 7);

    Object.assign(pen, { lineWidth: 1.75, lineJoin: "round" });
    for (const [at, key] of [...keys.entries()].reverse()) {
      pen.fillStyle = pen.strokeStyle = style.getPropertyValue(COLOURS[at]);
      for (const run of unbrokenRuns(samples)) {
        pen.beginPath();
        for (const sample of run) pen.lineTo(xOf(sample), yOf(sample[key]));
        pen.stroke();
        for (const end of [run[run.length - 1], run[0]]) pen.lineTo(xOf(end), yOf(0));
        pen.globalAlpha = 0.1;
        pen.fill();
        pen.globalAlpha = 1;
      }
    }

    const pointed = samples.find((sample) => xOf(sample) >= (this.#pointerX ?? Infinity));
    if (pointed) rule("--text", xOf(pointed), MARGIN.top, 1, yOf(0) - MARGIN.top);
    const shown = pointed ?? samples.at(-1);
    setText(this.#when, pointed ? new Date(pointed.unix_ms).toLocaleTimeString() : "");
    keys.forEach((key, at) => setText(this.#values[at], shown ? text(shown[key]) : "–"));
  }
}

/** @param {Sample[]} samples */
function unbrokenRuns(samples) {
  /** @type {Sample[][]} */
  const runs = [];
  samples.forEach((sample, at) => {
    if (at === 0 || sample.unix_ms - samples[at - 1].unix_ms > GAP_MS) runs.push([]);
    runs[runs.length - 1].push(sample);
  });
  return runs;
}
