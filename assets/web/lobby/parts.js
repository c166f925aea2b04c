// Small pieces that several of the lobby's screens are built from.

import { modeNamed, sharedArt } from "../games/index.js";
import { h } from "../shell/dom.js";
import { form, openDialog } from "../shell/widgets.js";
import { queueOffer } from "./shapes.js";

/** @import { App } from "../shell/app.js" */
/** @import { Child } from "../shell/dom.js" */
/** @import { HeroOffer, Player, Presence } from "../net/schema.js" */

/** In degrees. Steps of it keep neighbouring numbers' colours far apart. */
const GOLDEN_ANGLE = 137.5;
const letters = new Intl.Segmenter();

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** Whether a list of players has this account. @param {Player[] | undefined} players @param {number} id */
export const includes = (players, id) => players?.some(({ account }) => account === id) ?? false;

/** @param {string} kind @param {number} id @param {string} name */
function emblem(kind, id, name) {
  const initial = letters.segment(name).containing(0)?.segment;
  const element = h("span", { class: `sigil ${kind}`, "aria-hidden": "true", "data-initials": initial });
  element.style.setProperty("--hue", `${(id * GOLDEN_ANGLE) % 360}`);
  return element;
}

/** @param {Player} player */
export const avatar = ({ account, name }) => emblem("of-player", account, name);

/** @param {{ id: number, name: string }} guild */
export const banner = ({ id, name }) => emblem("of-guild", id, name);

/** @param {HeroOffer | undefined} hero */
export function heroSigil(hero) {
  if (!hero) return emblem("of-none", 0, "?");
  const portrait = sharedArt("portrait")?.(hero);
  return portrait ? h("span", { class: "sigil of-hero" }, portrait) : emblem("of-plain-hero", hero.code, hero.name);
}

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) =>
  h("section", { class: "panel stack", "aria-label": title }, h("h2", {}, title), ...content);

/** @param {Child[]} buttons */
export const actions = (...buttons) => h("div", { class: "lobby-actions" }, ...buttons);

/** @param {string} label @param {() => unknown} onclick @param {string} [classes] */
export const plainButton = (label, onclick, classes = "") =>
  h("button", { type: "button", class: `button ${classes}`, onclick }, label);

/** @param {string} label @param {string} path @param {string} [classes] */
export const linkButton = (label, path, classes = "") =>
  h("a", { class: `button ${classes}`, href: `#/${path}` }, label);

/** A picture, a name and a line under it. @param {Child} picture @param {string} name @param {Child} [note] @param {() => unknown} [onclick] */
export function nameplate(picture, name, note, onclick) {
  const words = h("span", {}, h("b", {}, h("bdi", {}, name)), note && h("small", {}, note));
  return onclick
    ? h("button", { type: "button", class: "nameplate", onclick }, picture, words)
    : h("span", { class: "nameplate" }, picture, words);
}

/** @param {Presence} presence */
export function presenceNote(presence) {
  const game = "mode" in presence && modeNamed(presence.mode).title;
  const words = { offline: "Offline", online: "Online", matching: `Waiting for ${game}`, playing: `Playing ${game}` };
  return h("span", { class: "presence", "data-state": presence.state }, words[presence.state]);
}

/** Such as "Chess · Ranked". @param {App} app @param {{ mode: string, queue: string }} names */
export function queueTitle(app, names) {
  return `${modeNamed(names.mode).title} · ${queueOffer(app, names)?.title ?? names.queue}`;
}

/**
 * One field and its button, on a line. It is cleared once the server agrees.
 * @param {string} label @param {string} button @param {(text: string) => Promise<unknown>} submit
 */
export function lineForm(label, button, submit) {
  const plain = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  const input = h("input", { name: "text", required: true, placeholder: label, "aria-label": label, ...plain });
  const element = form(button, ({ text }) => submit(text).then(() => (input.value = "")), input);
  element.className = "line-form";
  return element;
}

/** Asks before something that cannot be undone. @param {string} title @param {string} warning @param {string} label @param {() => unknown} work */
export function confirmFirst(title, warning, label, work) {
  const submit = async () => {
    await work();
    dialog.close();
  };
  const cancel = plainButton("Cancel", () => dialog.close());
  const dialog = openDialog(title, form(label, submit, h("p", { class: "muted" }, warning)), cancel);
  dialog.classList.add("grave");
}
