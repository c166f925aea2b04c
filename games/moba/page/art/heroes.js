// Each language as a figure, on a square of 100 around the origin.

import { monogram } from "../../../shell/dom.js";
import { INK, label, limb, oval, picture, regular, shape, slab, stroke } from "./ink.js";

/** @import { Pen } from "../../pen.js" */
/** @typedef {{ colour: string, draw: (pen: Pen) => void }} Look Its colour, as `#rrggbb`, is also that of its skills. */

const PORTRAIT_PIXELS = 128;
const SPARE_COLOURS = ["#ff8fc7", "#7fe0b0", "#ffb066", "#b9a2ff", "#b6e05c", "#6fd8e8", "#f08a8a"];

/** @type {(pen: Pen, x: number, y: number, apart: number, radius: number) => void} */
function eyes(pen, x, y, apart, radius) {
  for (const side of [x - apart, x + apart]) {
    shape(pen, "#fff", oval(side, y, radius), 2);
    shape(pen, INK, oval(side + radius * 0.15, y + radius * 0.1, radius * 0.48), 0);
  }
}

/** @type {(pen: Pen, colour: string) => void} */
const feet = (pen, colour) => shape(pen, colour, oval(-15, 41, 11, 6) + oval(15, 41, 11, 6));

/** By the hero's name in lower case. @type {Map<string, Look>} */
const LOOKS = new Map(
  Object.entries({
    "c++": {
      colour: "#5fa8f0",
      /** @param {Pen} pen */
      draw(pen) {
        feet(pen, "#123f73");
        shape(pen, "#1c62ad", "M0-46L39-24V20L0 42L-39 20V-24z");
        shape(pen, "#5fa8f0", "M0-44L37-23L-37 19V-23z", 0);
        stroke(pen, "#fff", 10, "M0-16A18 18 0 1 0 0 12");
        stroke(pen, "#fff", 4, "M5-2h12M11-8v12M22-2h12M28-8v12");
      },
    },
    python: {
      colour: "#ffd94a",
      /** @param {Pen} pen */
      draw(pen) {
        limb(pen, "#ffd94a", 17, "M-4 6C42 0 42 36 4 36H-22Q-36 36-38 24");
        limb(pen, "#3f86c9", 18, "M4-27C-36-32-38 8-2 6");
        stroke(pen, "#ffd94a", 17, "M-2 6Q6 5 12 6");
        stroke(pen, "#ff5d6c", 3, "M30-22h11l5-5M41-22l5 5");
        shape(pen, "#4f9be0", oval(9, -27, 24, 17));
        eyes(pen, 11, -31, 8, 6);
        shape(pen, "#c99a12", oval(22, 12, 3) + oval(20, 32, 3) + oval(2, 36, 3) + oval(-16, 36, 3), 0);
      },
    },
    java: {
      colour: "#ff9a3c",
      /** @param {Pen} pen */
      draw(pen) {
        shape(pen, "#4f86b0", oval(-2, 37, 40, 9));
        limb(pen, "#f4f1ea", 6, "M26-2C48-6 46 22 22 22");
        shape(pen, "#f4f1ea", "M-34-10H28C28 22 16 36-3 36S-34 22-34-10z");
        shape(pen, "#6b3d1f", oval(-3, -10, 31, 8));
        stroke(pen, "#4f86b0", 4, "M-22 23Q-3 30 16 23");
        limb(pen, "#ff7a2c", 5, "M-14-17C-26-28-4-32-13-44M6-17C-6-28 16-32 7-44");
        eyes(pen, -3, 10, 11, 6);
      },
    },
    php: {
      colour: "#a5a9ee",
      /** @param {Pen} pen */
      draw(pen) {
        shape(pen, "#6f73b8", slab(-34, 16, 17, 28, 5) + slab(-4, 16, 17, 28, 5));
        shape(pen, "#8f93d8", oval(-10, 2, 36, 29));
        limb(pen, "#a5a9ee", 10, "M33-12C44 2 34 16 42 26");
        shape(pen, "#a5a9ee", oval(20, -20, 21, 20));
        shape(pen, "#6f73b8", oval(2, -24, 13, 18));
        eyes(pen, 26, -24, 0, 6);
        label(pen, "#fff", 26, "php", -11, 10, 5);
      },
    },
    rust: {
      colour: "#ff7a3d",
      /** @param {Pen} pen */
      draw(pen) {
        limb(pen, "#c2481a", 4, "M-26 22l-14 8v10M-16 28l-7 14M26 22l14 8v10M16 28l7 14M-28 4l-7-18M28 4l7-18");
        shape(pen, "#ff7a3d", "M-35-10C-52-18-48-38-39-42L-35-28L-27-41C-18-32-20-16-35-10z");
        shape(pen, "#ff7a3d", "M35-10C52-18 48-38 39-42L35-28L27-41C18-32 20-16 35-10z");
        shape(pen, "#f2601f", "M-38 16l4-9-1-9 9-2 3-9 9 1 6-7 8 5 8-5 6 7 9-1 3 9 9 2-1 9 4 9C26 38-26 38-38 16z");
        eyes(pen, 0, 6, 11, 8);
        stroke(pen, INK, 3, "M-6 21q6 5 12 0");
      },
    },
    javascript: {
      colour: "#f7df1e",
      /** @param {Pen} pen */
      draw(pen) {
        feet(pen, "#a8940c");
        shape(pen, "#f7df1e", slab(-37, -38, 74, 76, 7));
        eyes(pen, -9, -19, 11, 7);
        label(pen, INK, 42, "JS", 7, 17);
      },
    },
    go: {
      colour: "#6ad7e5",
      /** @param {Pen} pen */
      draw(pen) {
        feet(pen, "#f0cfa0");
        shape(pen, "#6ad7e5", oval(-27, -35, 9) + oval(27, -35, 9));
        shape(pen, "#f0cfa0", oval(-34, 10, 8, 5) + oval(34, 10, 8, 5));
        shape(pen, "#6ad7e5", slab(-31, -44, 62, 85, 27));
        eyes(pen, 0, -21, 14, 11);
        shape(pen, "#fff", slab(-5, -3, 10, 11, 2), 2);
        shape(pen, "#f0cfa0", oval(0, -4, 9, 5), 2);
        shape(pen, INK, oval(0, -8, 4.5, 3), 0);
        label(pen, "#0b5566", 24, "GO", 0, 24);
      },
    },
    haskell: {
      colour: "#c58cf0",
      /** @param {Pen} pen */
      draw(pen) {
        shape(pen, "#5e4a99", "M-22-12H22L38 42Q0 50-38 42z");
        shape(pen, "#1d1533", oval(0, -11, 19, 12));
        shape(pen, "#9b5fc9", "M-38-16L-17-23L8-49L19-23L38-16Q0-10-38-16z");
        shape(pen, "#ffe9a8", oval(-7, -7, 3.5) + oval(7, -7, 3.5), 0);
        stroke(pen, "#fff", 7, "M-9 7Q-3 6 0 14L13 38M1 19L-12 38");
      },
    },
    erlang: {
      colour: "#ff6f8e",
      /** @param {Pen} pen */
      draw(pen) {
        shape(pen, "#c4103f", "M-18-20H18L38 30Q40 42 28 42H-28Q-40 42-38 30z");
        shape(pen, "#ee3563", "M-44-14C-48-50 48-50 44-14L22-12L19-25Q0-30-19-25L-22-12z");
        shape(pen, "#fff", oval(0, 14, 21));
        stroke(pen, "#c4103f", 6, "M-10 13H11A11 11 0 1 0 8 23");
      },
    },
    sql: {
      colour: "#4fdcb0",
      /** @param {Pen} pen */
      draw(pen) {
        shape(pen, "#1f9e7d", "M-35-31V33A35 12 0 0 0 35 33V-31z");
        stroke(pen, INK, 3, "M-35-12A35 12 0 0 0 35-12M-35 19A35 12 0 0 0 35 19");
        shape(pen, "#8ff0d2", oval(0, -31, 35, 12));
        eyes(pen, 0, -13, 11, 7);
        label(pen, "#fff", 25, "SQL", 0, 15, 5);
      },
    },
  }),
);

/** A hero that has no figure of its own is a badge with its initials. @param {{ code: number, name: string }} hero @returns {Look} */
export function lookOf({ code, name }) {
  const drawn = LOOKS.get(name.toLowerCase());
  if (drawn) return drawn;
  const initials = monogram(name);
  const colour = SPARE_COLOURS[code % SPARE_COLOURS.length];
  /** @param {Pen} pen */
  const draw = (pen) => {
    feet(pen, "#46525f");
    shape(pen, colour, regular(5 + (code % 4), 44));
    eyes(pen, 0, -15, 11, 7);
    label(pen, INK, initials.length > 2 ? 21 : 28, initials, 0, 13);
  };
  return { colour, draw };
}

/** For the page. @param {{ code: number, name: string }} hero */
export function portrait(hero) {
  const canvas = picture(PORTRAIT_PIXELS, 108, lookOf(hero).draw);
  canvas.className = "portrait";
  return canvas;
}
