import { Module } from "../net/protocol.js";
import { fill, h } from "../shell/dom.js";
import { attempt } from "../shell/widgets.js";

/** @import { Following } from "../net/protocol.js" */

/** Lets a spectator or a replay's viewer choose whose view to see. It is hidden while there is no choice. */
export class ViewPicker {
  element = h("select", { class: "view-picker", "aria-label": "View", title: "Whose view to show", hidden: true });
  /** @type {Following | undefined} */
  #shown;

  /** @param {import("../shell/app.js").App} app */
  constructor({ client, stage }) {
    let byKeys = false;
    this.element.addEventListener("keydown", () => (byKeys = true));
    this.element.addEventListener("pointerdown", () => (byKeys = false));
    this.element.addEventListener("change", () => {
      const seat = this.element.value ? Number(this.element.value) : null;
      // After a click, the game's own keys would otherwise change the choice.
      if (!byKeys) this.element.blur();
      void attempt(() => client.request(Module.WATCH, "follow", { seat }, stage.room?.area));
    });
  }

  /** @param {Following | undefined} following */
  show(following) {
    if (following === this.#shown) return;
    this.#shown = following;
    this.element.hidden = !following?.seats.length;
    if (!following) return;
    const everything = following.may_see_all && h("option", { value: "" }, "Everything");
    fill(this.element, everything, ...optionsOf(following.seats));
    this.element.value = `${following.seat ?? ""}`;
  }
}

/** Seats that share a name are numbered, and those that share a team are grouped. @param {Following["seats"]} seats */
function optionsOf(seats) {
  const teams = [...new Set(seats.map(({ team }) => team))];
  const option = (/** @type {Following["seats"][number]} */ entry) => {
    const namesakes = seats.filter(({ name }) => name === entry.name);
    // In a free-for-all, a team's number stays the same when others come and go.
    const index = teams.length === seats.length ? (entry.team ?? 0) : namesakes.indexOf(entry);
    const number = namesakes.length > 1 ? ` ${index + 1}` : "";
    return h("option", { value: `${entry.seat}` }, entry.name + number);
  };
  if (teams.length === 1 || teams.length === seats.length) return seats.map(option);
  const members = (/** @type {number | null} */ team) => seats.filter((seat) => seat.team === team).map(option);
  return teams.map((team) => h("optgroup", { label: `Team ${(team ?? 0) + 1}` }, ...members(team)));
}
