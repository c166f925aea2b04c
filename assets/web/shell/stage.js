import { modeNamed } from "../games/index.js";
import { Emitter } from "../net/emitter.js";
import { Module, Refusal } from "../net/protocol.js";
import { everyFrame, fill, h } from "./dom.js";
import { addressedViewing, bookmark, dropAddress, showAddress, startViewing, viewingOf } from "./watching.js";
import { attempt, toast } from "./widgets.js";

/** @import { Game } from "../games/index.js" */
/** @import { Left } from "../net/protocol.js" */
/** @import { Room } from "../net/room.js" */
/** @import { App } from "./app.js" */
/** @typedef {{ opened: void, closed: void }} StageEvents */

/**
 * Shows the game of the room that the client is in. It stays up between rounds and while reconnecting.
 * @extends {Emitter<StageEvents>}
 */
export class Stage extends Emitter {
  element = h("div", { class: "stage" });
  /** The room on show, which is the client's or else the last that it had. @type {Room | undefined} */
  room;
  /** @type {Game | undefined} */
  game;
  #app;
  #showing = new AbortController();
  #leaving = false;
  /** The modes whose `load` is done. @type {Set<string>} */
  #loaded = new Set();

  /** @param {App} app */
  constructor(app) {
    super();
    this.#app = app;
    const { client } = app;
    client.on("entered", (room) => this.#leaving || this.#enter(room));
    client.on("left", (left) => this.#left(left));
    client.on("ended", () => this.#close());
    client.on("welcome", ({ seated }) => seated || this.#comeBack());
    // Only this says that a room is a replay.
    client.on("event", ({ command }) => command === "playback" && this.#watched && showAddress(this.#watched));
    addEventListener("pagehide", () => this.#watched && bookmark(this.#watched));
    addEventListener("hashchange", () => this.#followAddress());
    let accountId = 0;
    client.on("signedIn", ({ account }) => {
      if (account.id !== accountId) this.#close();
      accountId = account.id;
    });
    addEventListener("mouseup", () => this.game && blurButton(), { capture: true });
  }

  /** The room on show, if the player has no seat in it. */
  get #watched() {
    return this.room?.seat === undefined ? this.room : undefined;
  }

  /** Gives up the seat, or stops watching. The stage closes at once, even if the server is out of reach. */
  async leave() {
    const watching = this.room?.seat === undefined;
    this.#leaving = true;
    this.#close();
    const { client } = this.#app;
    try {
      await (watching ? client.request(Module.WATCH, "stop") : client.request(Module.MATCH, "leave"));
    } catch (refusal) {
      // Without a room, it was over already.
      if (!client.room) return;
      toast(/** @type {Error} */ (refusal).message, "error");
      this.#enter(client.room);
    } finally {
      this.#leaving = false;
    }
  }

  /** Fetches a mode's game. Fails with a `Refusal`. @param {string} name */
  async load(name) {
    try {
      await modeNamed(name).load?.();
    } catch (error) {
      console.error(error);
      throw new Refusal("unreachable", "The game could not be loaded. Reload the page to try again.");
    }
    this.#loaded.add(name);
  }

  /** @param {Room} room */
  #enter(room) {
    if (modeNamed(room.mode).load && !this.#loaded.has(room.mode)) {
      // A reload or a watcher comes here without passing the lobby's loading stage.
      void attempt(() => this.load(room.mode).then(() => room.open && this.#enter(room)));
      return;
    }
    if (room.mode !== this.room?.mode) this.#close(room);
    this.room = room;
    if (!this.game) {
      this.#showing = new AbortController();
      const game = (this.game = modeNamed(room.mode).start(this.#app, this.#showing.signal));
      fill(this.element, game.element);
      everyFrame((now) => game.draw(now), this.#showing.signal);
      this.emit("opened", undefined);
    }
    if (this.#watched) showAddress(room);
    else dropAddress();
    this.game.enter(room);
    room.repeatLatest();
  }

  /** Back, or another address, leads away from what is being watched. */
  #followAddress() {
    const wanted = addressedViewing();
    if (!this.#watched || wanted?.area === this.#watched.area) return;
    void (wanted ? attempt(() => startViewing(this.#app.client, wanted)) : this.leave());
  }

  /** @param {Left} left */
  #left({ why, next_round, reason }) {
    if (!this.#leaving && (why === "voided" || (this.room && !next_round))) toast(reason);
    if (!next_round) this.#close();
  }

  /** The server holds a player's seat over a dropped link, but a watcher has to ask again. */
  async #comeBack() {
    if (!this.room) return;
    const { room } = this;
    const giveUp = (/** @type {string} */ reason) => this.#left({ why: "withdrew", next_round: false, reason });
    if (room.seat !== undefined) return giveUp("The match went on without you while you were away.");
    return attempt(() => startViewing(this.#app.client, viewingOf(room)), giveUp);
  }

  /** @param {Room} [next] Takes the stage at once, and decides the address. */
  #close(next) {
    if (!this.game) return;
    this.#showing.abort();
    if (!next) dropAddress();
    this.room = this.game = undefined;
    fill(this.element);
    if (!next) this.emit("closed", undefined);
  }
}

/** A clicked button that kept the focus, or got it back from its dialog, would take the space bar from the game. */
function blurButton() {
  const focused = document.activeElement;
  if (focused instanceof HTMLButtonElement && !focused.closest("dialog")) focused.blur();
}
