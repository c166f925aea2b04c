// For the console: a live picture of the galaxy that the generator's table makes, and of each of its layers.

import { call } from "../../console/api.js";
import { button, setOptions, spoken, withCode } from "../../console/parts.js";
import { fill, h } from "../../shell/dom.js";
import { attempt } from "../../shell/widgets.js";

/** @import { Fields } from "../../console/data/draft.js" */

const [GENERATOR, RESOURCES] = ["galaxy/generator", "galaxy/generator.resources"];
const REDUCED = "This is a smaller galaxy of the same shape and density.";

export default class GalaxyPreview {
  #layer = h("select", { "aria-label": "Layer", onchange: () => this.#update() });
  #picture = h("img", { alt: "The galaxy that these settings make", hidden: true });
  #note = h("p", { class: "muted", role: "status" });
  #reroll = button("Another seed", () => (this.#seed++, this.#update()));
  element = h(
    "div",
    { class: "preview stack" },
    h("div", { class: "row" }, h("h3", {}, "Preview"), this.#layer, this.#reroll),
    this.#note,
    this.#picture,
  );
  #seed = 1;
  /** @type {Fields} */
  #fields = {};
  #asked = "";
  #isWaiting = false;

  /** The one whose row is being edited, if it is not the whole table. @type {string | undefined} */
  #resource;
  /** The saved table, of which that row is a part. @type {Promise<Fields | undefined> | undefined} */
  #saved;

  /** None for a row of another table. @param {string} table @param {string} id */
  static of(table, id) {
    if (table !== GENERATOR && table !== RESOURCES) return undefined;
    const preview = new GalaxyPreview();
    preview.#resource = table === RESOURCES ? id : undefined;
    return preview;
  }

  /** @param {Fields} fields The row's. */
  async show(fields) {
    if (this.#resource === undefined) return this.#showTable(fields);
    this.#saved ??= call("data/row", { table: GENERATOR, id: "" }).then(
      ({ row }) => row?.fields,
      () => (this.#saved = undefined),
    );
    const saved = await this.#saved;
    return saved && this.#showTable({ ...saved, resources: { ...saved.resources, [this.#resource]: fields } });
  }

  /** @param {Fields} fields */
  #showTable(fields) {
    const names = Object.keys({ ...fields.layers, ...fields.resources });
    const options = [["", "Galaxy"], ...names.map((name) => [name, spoken(name)])];
    if (`${[...this.#layer.options].map(({ value }) => value)}` !== `${["", ...names]}`)
      setOptions(this.#layer, options, this.#resource);
    this.#fields = fields;
    this.#update();
  }

  /** One call at a time: what is typed meanwhile is asked for next. */
  async #update() {
    const wanted = { fields: this.#fields, seed: this.#seed, layer: this.#layer.value || null };
    if (this.#isWaiting || JSON.stringify(wanted) === this.#asked) return;
    [this.#isWaiting, this.#asked] = [true, JSON.stringify(wanted)];
    await attempt(
      async () => this.#draw(await call("galaxy/preview", wanted)),
      (why) => this.#draw({ why }),
    );
    this.#isWaiting = false;
    this.#update();
  }

  /** @param {{ svg?: string, reduced?: boolean, why?: string }} answer */
  #draw({ svg, reduced, why }) {
    if (svg) [this.#picture.src, this.#picture.hidden] = [`data:image/svg+xml,${encodeURIComponent(svg)}`, false];
    this.#picture.classList.toggle("stale", !svg);
    fill(this.#note, ...withCode(why ?? (reduced ? REDUCED : "")));
  }
}
