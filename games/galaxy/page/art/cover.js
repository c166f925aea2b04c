import { h } from "../../../shell/dom.js";
import { TAU } from "../../pen.js";
import { INK, dart, disc, glow, scatter } from "./ink.js";

const [WIDTH, HEIGHT] = [840, 420];
const [STARS, ARMS] = [1600, 4];

/** A spiral, for the game's card. */
export function drawCover() {
  const canvas = h("canvas", { width: `${WIDTH}`, height: `${HEIGHT}` });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = INK.space;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  pen.translate(WIDTH / 2, HEIGHT / 2);
  pen.rotate(-0.18);
  glow(pen, { x: 0, y: 0 }, 400, "#5a4bd666");
  for (let star = 0; star < STARS; star++) {
    const out = scatter(star);
    const angle = (TAU * star) / ARMS + out * 4.5 + scatter(star + 0.3) * 0.6;
    const at = { x: Math.cos(angle) * out * 430, y: Math.sin(angle) * out * 190 };
    disc(pen, at, 0.7 + 2 * scatter(star + 0.6) ** 4, out < 0.3 ? "#ffe9bd" : "#a9cdff");
  }
  glow(pen, { x: 0, y: 0 }, 100, "#ffe2a8dd");
  dart(pen, { x: -260, y: 30 }, -0.2, 36, INK.own);
  return canvas;
}
