// A player in Firefox or WebKit. It reads the page as the browser suite's does, so that suite's kits work on it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Builder, By, error } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { drawSeldom } from "../browser/kit/player.js";
import { BUILT } from "../browser/kit/server.js";
import { PATIENCE_MS, eventually } from "../browser/kit/wait.js";

const SCREENSHOTS = join(BUILT, "../screenshots");
/** Small and seldom, because every pixel is drawn in software. */
const WINDOW = { width: 900, height: 620 };
const FRAME_MS = 250;
/** The page has redrawn an element, or does not show it yet. */
const PASSING = [
  error.StaleElementReferenceError,
  error.ElementNotInteractableError,
  error.ElementClickInterceptedError,
];

const pathOf = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

export const BROWSERS = {
  Firefox: {
    program: "geckodriver",
    capabilities: {
      browserName: "firefox",
      webSocketUrl: true,
      "moz:firefoxOptions": { args: ["-headless"], prefs: { "layout.frame_rate": 10 } },
    },
  },
  WebKit: { program: "WebKitWebDriver", capabilities: { browserName: "MiniBrowser" } },
};

/** Starts one of `BROWSERS`, which ends with the test. */
export async function startBrowser(t, name) {
  const { program, capabilities } = BROWSERS[name];
  const service = new DriverService.Builder(pathOf(program)).setHostname("127.0.0.1").build();
  const starting = service.start().then((url) => new Builder().usingServer(url).withCapabilities(capabilities).build());
  t.after(() => starting.then((started) => started.quit()).finally(() => service.kill()));
  const driver = await starting;
  await driver.manage().window().setRect(WINDOW);
  await driver.manage().setTimeouts({ script: PATIENCE_MS });
  return new Player(driver, name);
}

/** In the page. WebDriver has no log of errors. */
function noteErrors() {
  window.errors ??= [];
  const note = (why) => window.errors.push(`${why} ${why?.stack ?? ""}`);
  addEventListener("error", (event) => note(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => note(event.reason));
  addEventListener("securitypolicyviolation", (event) => note(event.violatedDirective));
}

class Player {
  #browser;

  constructor(driver, browser) {
    this.driver = driver;
    this.#browser = browser;
  }

  /** Loads a page, or without `url` loads it again. */
  async open(url) {
    await (url ? this.driver.get(url) : this.driver.navigate().refresh());
    await this.driver.executeScript(drawSeldom, FRAME_MS);
    await this.driver.executeScript(noteErrors);
  }

  /** Lets `read` reach the game's page, once it has been loaded. */
  async attach() {
    const expression = `import("/main.js").then(({ app }) => void (window.app = app))`;
    if (this.#browser === "WebKit") return this.driver.executeScript(`return ${expression}`);
    // Firefox gives each of WebDriver's scripts modules of its own, which would start a second app.
    const params = { expression, target: { context: await this.driver.getWindowHandle() }, awaitPromise: true };
    return (await this.driver.getBidi()).send({ method: "script.evaluate", params });
  }

  /** Runs `look(app, argument)` in the page. */
  read(look, argument) {
    return this.driver.executeScript(`return (${look})(window.app, arguments[0])`, argument);
  }

  /** Waits until `look(app, argument)` gives something truthy in the page, and returns that. */
  until(look, argument) {
    return eventually(() => this.read(look, argument), `${look}`);
  }

  /** Waits until the page shows this text. */
  sees(text) {
    const shows = (wanted) => document.body.innerText.toLowerCase().includes(wanted.toLowerCase());
    return eventually(() => this.driver.executeScript(shows, text), text);
  }

  /** Clicks what has this text or label, if need be within the part that has the label `part`. */
  click(name, part) {
    const named = `*[self::button or self::a or self::label][@aria-label="${name}" or .//text()="${name}"]`;
    return this.#use(`${part ? `//*[@aria-label="${part}"]` : ""}//${named}`, (element) => element.click());
  }

  /** Presses keys in the field that has this label. */
  type(label, ...keys) {
    const field = `//input[@aria-label="${label}" or ancestor::label//text()="${label}"]`;
    return this.#use(field, (element) => element.sendKeys(...keys));
  }

  /** Keeps a picture of the page, and fails if the page has had an error. */
  async check(name) {
    await mkdir(SCREENSHOTS, { recursive: true });
    await writeFile(join(SCREENSHOTS, `${this.#browser}-${name}.png`), await this.driver.takeScreenshot(), "base64");
    assert.deepEqual(await this.driver.executeScript(() => window.errors), []);
  }

  #use(xpath, act) {
    return eventually(async () => {
      try {
        for (const element of await this.driver.findElements(By.xpath(xpath))) {
          if ((await element.isDisplayed()) && (await element.isEnabled())) return await act(element).then(() => true);
        }
      } catch (why) {
        if (!PASSING.some((kind) => why instanceof kind)) throw why;
      }
      return false;
    }, xpath);
  }
}
