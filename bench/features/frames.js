// Plays a game in Chromium, and prints the seconds of script that the page runs for each frame:
// `node frames.js URL MODE SECONDS`. Painting is left out, since without a GPU it says nothing of a player's machine.

import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const [url, mode, seconds] = process.argv.slice(2);
const WARM_UP_MS = 2000;

/** In the page: goes into a room, against bots. @param {string} name */
async function enter(name) {
  const { client, lobby, stage } = (await import("/main.js")).app;
  const { Module } = await import("/net/protocol.js");
  const until = async (holds) => {
    while (!holds()) await new Promise((resolve) => setTimeout(resolve, 50));
  };
  await until(() => lobby.known.profile);
  const queue = client.modes.find((offer) => offer.name === name).queues.at(-1)?.name;
  if (queue) {
    await client.request(Module.MATCH, "queue", { mode: name, queue, practice: true });
    await client.request(Module.SELECT, "pick", { hero: 1 });
    await client.request(Module.SELECT, "ready");
  } else {
    await client.request(Module.MATCH, "play", { mode: name });
  }
  await until(() => stage.room?.latest);
  const draw = stage.game.draw.bind(stage.game);
  globalThis.framesDrawn = 0;
  stage.game.draw = (now) => (globalThis.framesDrawn++, draw(now));
}

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(`${url}#/friends`);
  await page.evaluate(enter, mode);
  await sleep(WARM_UP_MS);
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () => ({
    frames: await page.evaluate(() => globalThis.framesDrawn),
    script: (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value,
  });
  const before = await read();
  await sleep(1000 * seconds);
  await page.waitForFunction((least) => globalThis.framesDrawn >= least, before.frames + 30, { timeout: 120_000 });
  const after = await read();
  console.log((after.script - before.script) / (after.frames - before.frames));
} finally {
  await browser.close();
}
