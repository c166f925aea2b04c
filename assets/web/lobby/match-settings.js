import { h } from "../shell/dom.js";
import { attempt, toast } from "../shell/widgets.js";
import { follow, live } from "./live.js";
import { optionFields, optionsOf } from "./options.js";
import { section } from "./parts.js";
import { queueOffer, shapeOf } from "./shapes.js";

/** @import { MatchOption } from "../net/protocol.js" */
/** @import { App } from "../shell/app.js" */

/** @type {MatchOption} */
const FILL = { name: "fill", title: "Bots fill every seat", kind: "toggle", default: true };

/**
 * A private match's options, which its leader sets and the others see. It stays in place while members come and go.
 * @param {App} app @param {AbortSignal} signal
 */
export function matchSettings(app, signal) {
  const read = () => {
    const purpose = app.lobby.known.party?.purpose;
    if (purpose?.kind !== "private") return undefined;
    const { hasRange } = shapeOf(queueOffer(app, purpose));
    const declared = optionsOf(app, purpose.mode);
    return hasRange || declared.length > 0 ? { declared, hasRange, leads: app.lobby.leadsParty } : undefined;
  };
  return live(app, signal, read, (shown, until) => shown && settingsForm(app, shown, until));
}

/** @param {App} app @param {{ declared: MatchOption[], hasRange: boolean, leads: boolean }} shown @param {AbortSignal} signal */
function settingsForm(app, { declared, hasRange, leads }, signal) {
  const [options, bots] = [optionFields(declared), optionFields(hasRange ? [FILL] : [])];
  const settings = () => app.lobby.known.party?.settings;
  const show = () => {
    options.show(settings()?.options ?? {});
    bots.show({ fill: settings()?.fill ?? true });
  };
  const send = () => app.lobby.match("set_private", { options: options.read(), ...bots.read() });
  const refused = (/** @type {string} */ reason) => {
    toast(reason, "error");
    show();
  };
  const element = h(
    "form",
    {
      onchange: () => attempt(send, refused),
      onsubmit: (/** @type {Event} */ event) => event.preventDefault(),
      novalidate: true,
    },
    h("fieldset", { disabled: !leads }, options.element, bots.element),
  );
  // What is being typed must not be put back by the answer to the change before it.
  follow(app, signal, settings, () => element.querySelector("[type=number]:focus") ?? show());
  return section("Options", element, !leads && h("p", { class: "muted" }, "The leader sets these."));
}
