import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { Agent, get } from "node:http";
import { test } from "node:test";
import WebSocket from "ws";
import { Client } from "../../assets/web/net/client.js";
import { eventually } from "./kit/index.js";
import { startTankServer } from "./kit/tanks.js";

const PUPILS = 250;

/** Asks for every file as a browser does: over six connections, which it keeps. Gives the statuses. */
async function loadPage(url, files, agent) {
  const status = (file) =>
    new Promise((resolve, reject) => {
      const answered = (answer) => answer.resume().on("end", () => resolve(answer.statusCode));
      get(`${url}/${file}`, { agent }, answered).on("error", reject);
    });
  return Promise.all(files.map(status));
}

test("250 browsers behind one router load the page and get online together", async (t) => {
  const server = await startTankServer(t);
  const under = (folder) => readdir(new URL(`../../${folder}`, import.meta.url), { recursive: true });
  const pages = (await under("games")).filter((file) => /^[^/]+\/page\//.test(file));
  const all = [...(await under("assets/web")), ...pages.map((file) => `games/${file.replace("/page/", "/")}`)];
  const files = all.filter((file) => file.includes(".") && !file.startsWith("console"));
  const agents = Array.from({ length: PUPILS }, () => new Agent({ keepAlive: true, maxSockets: 6 }));
  const clients = agents.map(() => new Client(server.url, { WebSocket }));
  t.after(() => clients.forEach((client) => client.close()));
  t.after(() => agents.forEach((agent) => agent.destroy()));

  const statuses = await Promise.all(agents.map((agent) => loadPage(server.url, files, agent)));
  assert.deepEqual(new Set(statuses.flat()), new Set([200]));
  await Promise.all(clients.map((client) => client.guest()));
  await eventually(() => clients.every((client) => client.state === "online"), "everyone to be online");
  const metrics = await (await fetch(`${server.url}/metrics`)).text();
  assert.doesNotMatch(metrics, /code="(too_fast|full|unavailable)"/);
  t.diagnostic(`${statuses.flat().length} files were served`);
});
