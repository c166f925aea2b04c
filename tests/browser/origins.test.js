import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";
import { openPlayer, startServer } from "./kit/index.js";

const CLIENT = new URL("../../assets/web/net/", import.meta.url);

/** Another site, with its own copy of the client. */
async function startSite(t) {
  const site = createServer(async ({ url }, response) => {
    const isScript = url.endsWith(".js");
    response.setHeader("content-type", isScript ? "text/javascript" : "text/html");
    response.end(isScript ? await readFile(new URL(url.slice(1), CLIENT)) : "<title>Site</title>");
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  return `http://localhost:${site.address().port}`;
}

async function play(server) {
  const { Client, Module } = await import("/index.js");
  const client = new Client(server);
  try {
    await client.guest();
    const entered = new Promise((resolve) => client.on("entered", (room) => room.on("frame", resolve)));
    await client.request(Module.MATCH, "play", { mode: "tanks" });
    return `${(await entered).rows("tank").size} tanks`;
  } catch (refusal) {
    return `${refusal.code}: ${refusal.message}`;
  } finally {
    client.close();
  }
}

test("a page of another origin plays where it is allowed, and is told what to do where it is not", async (t) => {
  const site = await startSite(t);
  const behindProxy = ["--behind-proxy", "127.0.0.1"];
  const onLoopback = await startServer(t);
  const allowing = await startServer(t, { args: [...behindProxy, "--allow-origin", site] });
  const refusing = await startServer(t, { args: behindProxy });
  const player = await openPlayer(onLoopback.url);
  const { page } = player;
  player.expectError(/CORS policy|net::ERR_/);
  await page.goto(site);
  assert.equal(await page.evaluate(play, onLoopback.url), "10 tanks");
  assert.equal(await page.evaluate(play, allowing.url), "10 tanks");
  assert.match(await page.evaluate(play, refusing.url), new RegExp(`^cross_origin: .*--allow-origin ${site}$`));
  await refusing.stop("SIGTERM");
  assert.match(await page.evaluate(play, refusing.url), /^unreachable/);
});
