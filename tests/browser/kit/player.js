import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE_MS, eventually } from "./wait.js";

/** Small, because every pixel is drawn in software. */
const DESKTOP = { viewport: { width: 800, height: 500 } };
const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
/** At 60 frames a second, a few pages take both cores of a small machine. Inputs keep their own beat. */
const FRAME_MS = 60;

export function drawSeldom(frameMs) {
  const nextFrame = window.requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (draw) => setTimeout(() => nextFrame(draw), frameMs - (performance.now() % frameMs));
}

let browser;
const players = [];

// This runs before the test's own `after` hooks, so that no page sees its server go.
afterEach(async () => {
  const done = players.splice(0);
  const errors = done.flatMap((player) => player.errors);
  await Promise.all(done.map((player) => player.page.context().close()));
  assert.deepEqual(errors, [], "The console has errors");
});
after(async () => (await browser)?.close());

/** Opens the page in a browser profile of its own. Any error in its console fails the test. */
export const openPlayer = async (url, options) => (await newPlayer(options)).open(url);

/** Like `openPlayer`, with an empty tab. */
export async function newPlayer({ phone = false, ...options } = {}) {
  browser ??= chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu"],
  });
  const context = await (
    await browser
  ).newContext({ ...(phone ? PHONE : DESKTOP), reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(drawSeldom, FRAME_MS);
  return new Player(await context.newPage());
}

class Player {
  errors = [];
  #expected = [];
  #app;

  constructor(page) {
    this.page = page;
    players.push(this);
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("console", (message) => {
      const text = `${message.text()} (${message.location().url})`;
      if (message.type() === "error" && !this.#expected.some((pattern) => pattern.test(text))) this.errors.push(text);
    });
  }

  /** Loads the page, or without `url` loads it again, and waits until it is signed in. */
  async open(url) {
    await (url ? this.page.goto(url) : this.page.reload());
    return this.attach();
  }

  /** For a page that has just been loaded. */
  async attach() {
    this.#app = await this.page.evaluateHandle(async () => (await import("/main.js")).app);
    await this.until((app) => app.client.state === "online");
    return this;
  }

  /** Another tab of the same browser profile. */
  async openTab() {
    return new Player(await this.page.context().newPage()).open(this.page.url());
  }

  /** Chromium itself logs each refused call and failed connection. A test that causes one says so here. */
  expectError(pattern) {
    this.#expected.push(pattern);
  }

  /** Runs `look(app, argument)` in the page. */
  read(look, argument) {
    return this.#app.evaluate(look, argument);
  }

  /** Waits until `look(app, argument)` gives something truthy in the page, and returns that. */
  until(look, argument) {
    return eventually(() => this.read(look, argument), `${look}`);
  }

  /** Waits until the page shows this text. */
  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  click(name, role = "button") {
    return this.page.getByRole(role, { name, exact: true }).first().click();
  }

  /** Clicks Play on a game's card, and waits for the first snapshot. */
  async play(title = "Tanks") {
    await this.page.getByRole("article", { name: title }).getByRole("button", { name: "Play", exact: true }).click();
    await this.until((app) => app.client.room?.latest !== undefined);
  }

  register(name, password) {
    return this.#sendCredentials("Register", "Create account", name, password);
  }

  signIn(name, password) {
    return this.#sendCredentials("I have an account", "Sign in", name, password);
  }

  /** Waits until the link is up under this name. */
  signedInAs(name) {
    return this.until(({ client }, wanted) => client.state === "online" && client.account.name === wanted, name);
  }

  async #sendCredentials(tab, button, name, password) {
    const dialog = this.page.getByRole("dialog", { name: "Account" });
    if (!(await dialog.isVisible())) await this.click("Account");
    await dialog.getByRole("radio", { name: tab }).check();
    await dialog.getByLabel("Name").fill(name);
    await dialog.getByLabel("Password").fill(password);
    await dialog.getByRole("button", { name: button }).click();
  }
}
