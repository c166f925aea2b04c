import { Lobby } from "../lobby/state.js";
import { Client } from "../net/client.js";
import { fill, h } from "./dom.js";
import { reloadForNewNodes } from "./policy.js";
import { ignoreDoublePresses } from "./presses.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";

/** @import { Schema } from "../net/schema.js" */

/**
 * A page of the lobby. One is open at a time, and none while a game is on the stage.
 * @typedef {object} Screen
 * @property {string} path Its address is `#/path`, or `#/path/argument`.
 * @property {string} [tab] Its name in the top bar, if it is there.
 * @property {(app: App) => number} [waiting] How many things wait there for the player, shown on its tab.
 * @property {(app: App, signal: AbortSignal, argument: string) => Element} open The signal closes it.
 */

/**
 * Something that is made once and lies over every screen and game. It shows and hides itself.
 * @typedef {(app: App) => Element} Panel
 */

/** What every screen, panel and game is handed. */
export class App {
  /** It knows the lobby. A game's own requests go through its room. @type {Client<Schema>} */
  client = new Client(location.origin);
  session = new Session(this.client);
  lobby = new Lobby(this.client);
  stage = new Stage(this);
  /** @type {Screen | undefined} */
  screen;
  #main = h("main");
  #opened = new AbortController();

  /** @param {Screen[]} screens The first is the home screen. @param {Panel[]} panels */
  constructor(screens, panels) {
    this.screens = screens;
    fill(document.body, this.#main, this.stage.element, ...panels.map((panel) => panel(this)));
    addEventListener("hashchange", () => this.#route());
    this.stage.on("opened", () => this.#route());
    this.stage.on("closed", () => this.#route());
    this.#route();
    ignoreDoublePresses();
    reloadForNewNodes(this.client);
    void this.session.start();
  }

  /** Opens a screen, now or when the game on the stage ends. @param {string} path */
  go(path) {
    location.hash = `/${path}`;
  }

  #route() {
    this.#opened.abort();
    this.#opened = new AbortController();
    const [, path, argument = ""] = location.hash.split("/");
    this.screen = this.stage.game
      ? undefined
      : (this.screens.find((screen) => screen.path === path) ?? this.screens[0]);
    document.body.classList.toggle("in-game", !this.screen);
    fill(this.#main, this.screen?.open(this, this.#opened.signal, argument));
  }
}
