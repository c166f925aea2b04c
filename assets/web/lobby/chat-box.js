import { fill, h, setText } from "../shell/dom.js";
import { attempt, toast } from "../shell/widgets.js";
import { follow, liveList } from "./live.js";
import { includes } from "./parts.js";
import { openPlayerMenu } from "./player-menu.js";
import { isInFreeForAll } from "./shapes.js";

/** @import { App } from "../shell/app.js" */
/** @import { Line } from "./types.js" */
/** @import { Channel, Player } from "../net/schema.js" */
/** @typedef {{ label: string, channel: Channel, to?: number }} Audience */

const TEXT_CHARS_MAX = 300;
const WHISPER_PARTNERS_MAX = 8;
const CHANNELS = { room: "All", team: "Team", party: "Party", guild: "Guild", whisper: "Whisper" };
/** A reader this near the end of the log is following it. */
const FOLLOWING_PX = 40;
const NAME_CHECK_MS = 30_000;

/** One line of chat. @param {App} app @param {Line} line */
export function chatLine(app, { channel, from, to, text }) {
  const other = to && from.account === app.lobby.me ? to : from;
  return h(
    "li",
    { class: "chat-line", "data-channel": channel },
    h("small", {}, other === to ? "To" : CHANNELS[channel]),
    h("button", { type: "button", onclick: () => openPlayerMenu(app, other) }, h("bdi", {}, other.name)),
    " ",
    h("bdi", {}, text),
  );
}

/** The log of every channel, and a field that writes to one of them. */
export class ChatBox {
  #app;
  #log;
  #audience = h("select", { "aria-label": "Channel" });
  #input = h("input", { "aria-label": "Message", maxlength: `${TEXT_CHARS_MAX}`, autocomplete: "off" });
  #problem = h("p", { class: "problem", role: "alert" });
  /** @type {Audience[]} */
  #audiences = [];
  /** Whom the player last chose to whisper to. @type {Player | undefined} */
  #partner;
  /** The one on show, which may be out of reach. @type {import("./chat-log.js").Audience | undefined} */
  #shown;
  #following = true;

  /** @param {App} app @param {AbortSignal} [signal] @param {() => void} [finished] Called on sending, also nothing. */
  constructor(app, signal, finished) {
    this.#app = app;
    const { lobby } = app;
    const lines = () => lobby.chat.lines.filter(({ from }) => !includes(lobby.known.contacts.blocked, from.account));
    const attributes = { class: "chat-log", role: "log", "data-empty": "Nothing has been said yet." };
    const log = (this.#log = liveList(app, signal, attributes, lines, (line) => chatLine(app, line)));
    log.addEventListener("scroll", () => {
      this.#following = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOWING_PX;
    });
    follow(app, signal, lines, () => this.#scroll());
    new ResizeObserver(() => this.#scroll()).observe(log);
    const checkNames = () => void (log.checkVisibility() && lobby.checkChatNames());
    const timer = setInterval(checkNames, NAME_CHECK_MS);
    signal?.addEventListener("abort", () => clearInterval(timer));
    new IntersectionObserver(checkNames).observe(log);

    follow(
      app,
      signal,
      () => [this.#offered(), lobby.chat.audiences[this.#place]],
      () => this.#offer(),
    );
    this.#audience.addEventListener("change", () => {
      this.#choose(this.#audiences[Number(this.#audience.value)]);
      this.focus();
    });
    // What the player has seen when about to write counts as chosen.
    this.#input.addEventListener("focus", () => lobby.chat.audiences[this.#place] ?? this.#choose(this.#shown));
    lobby.on("whisper", (player) => this.#whisperTo(player), signal);

    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      void this.#send(finished);
    };
    const send = h("button", { class: "button" }, "Send");
    this.element = h(
      "div",
      { class: "chat-box" },
      log,
      this.#problem,
      h("form", { onsubmit }, this.#audience, this.#input, send),
    );
  }

  focus() {
    this.#input.focus();
  }

  get #place() {
    return ["selecting", "playing"].includes(this.#app.lobby.known.activity.state) ? "match" : "lobby";
  }

  #scroll() {
    if (this.#following) this.#log.scrollTop = this.#log.scrollHeight;
  }

  /** @returns {Audience[]} */
  #offered() {
    const { known, chat, guild, me } = this.#app.lobby;
    const inMatch = this.#place === "match";
    // The first is the default, which should reach someone.
    const isAlone = known.party?.members.length === 1;
    /** @type {[Channel, unknown][]} */
    const channels = [
      ["team", inMatch && !isInFreeForAll(this.#app)],
      ["room", inMatch],
      ["party", known.party && !isAlone],
      ["guild", guild],
      ["party", isAlone],
    ];
    const whispered = chat.lines.flatMap(({ from, to }) => (to ? [from.account === me ? to : from] : []));
    const partners = new Map([this.#partner ?? [], whispered.reverse()].flat().map((each) => [each.account, each]));
    return [
      ...channels.filter(([, open]) => open).map(([channel]) => ({ label: CHANNELS[channel], channel })),
      ...[...partners.values()]
        .filter(({ account }) => !includes(known.contacts.blocked, account))
        .slice(0, WHISPER_PARTNERS_MAX)
        .map(({ account, name }) => /** @type {Audience} */ ({ label: `To ${name}`, channel: "whisper", to: account })),
    ];
  }

  /** The audience never gives way to another: if it is gone, the player has to choose. */
  #offer() {
    const offered = (this.#audiences = this.#offered());
    // What is half typed stays with its audience.
    if (this.#input.value === "") this.#shown = this.#app.lobby.chat.audiences[this.#place] ?? offered[0];
    const at = offered.findIndex(({ channel, to }) => channel === this.#shown?.channel && to === this.#shown.to);
    fill(
      this.#audience,
      at < 0 && h("option", { value: "-1", selected: true, disabled: true }, "Choose…"),
      ...offered.map(({ label }, each) => h("option", { value: `${each}`, selected: each === at }, label)),
    );
    const nobody = offered.length === 0;
    this.#audience.hidden = this.#input.readOnly = nobody;
    // The list is too narrow for a long name.
    const hint = offered[at]?.channel === "whisper" ? offered[at].label : "Say something";
    this.#input.placeholder = nobody ? "Join a party, guild or match" : hint;
  }

  /** @param {import("./chat-log.js").Audience | undefined} audience */
  #choose(audience) {
    if (!audience) return;
    this.#shown = audience;
    setText(this.#problem, "");
    this.#app.lobby.chat.choose(this.#place, audience);
    this.#app.lobby.change();
  }

  /** @param {Player} player */
  #whisperTo(player) {
    this.#partner = player;
    this.#input.value = "";
    this.#choose({ channel: "whisper", to: player.account });
    this.focus();
  }

  /** @param {(() => void) | undefined} finished */
  async #send(finished) {
    const text = this.#input.value.trim();
    const audience = this.#audiences[Number(this.#audience.value)];
    if (text && !audience) return setText(this.#problem, "Choose who is to hear this.");
    this.#input.value = "";
    this.#following = true;
    finished?.();
    if (!text) return;
    this.#choose(audience);
    await attempt(
      () => this.#app.lobby.user("say", { channel: audience.channel, to: audience.to, text }),
      (reason) => {
        // The line comes back with its audience, which a whisper may have changed meanwhile.
        if (this.#input.value === "") [this.#input.value, this.#shown] = [text, audience];
        this.#offer();
        if (this.element.checkVisibility()) setText(this.#problem, reason);
        else toast(reason, "error");
      },
    );
  }
}
