// Builds the page. A string is always text here, never markup, so players' words are safe to pass.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** Matches if the player has asked for less motion. */
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Makes an element: `h("button", { class: "primary", onclick: play }, "Play")`. What is `false` or missing is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/** Replaces an element's children. @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/** Cheap enough for every frame. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Gives a canvas a pixel for each of the screen's. @param {HTMLCanvasElement} canvas */
export function fitCanvas(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  return canvas;
}

/** Calls `draw` before each of the screen's frames. @param {(now: number) => void} draw @param {AbortSignal} [signal] */
export function everyFrame(draw, signal) {
  requestAnimationFrame(() => {
    if (signal?.aborted) return;
    everyFrame(draw, signal);
    draw(performance.now());
  });
}

/** As `m:ss`. @param {number} seconds */
export const clockText = (seconds) => `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;

/** Such as "C++", "JS" or "Py". @param {string} name */
export function monogram(name) {
  const letters = [...name];
  const capitals = name.match(/\p{Lu}/gu) ?? [];
  return letters.length <= 3 ? name : (capitals.length > 1 ? capitals : letters).slice(0, 2).join("");
}
