// The server API with real processes, sockets and kills. The game is `server/examples/payments.rs`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { X509Certificate, createHash, createHmac } from "node:crypto";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { Client } from "../../assets/web/net/client.js";
import { Module } from "../../assets/web/net/protocol.js";
import { eventually, startServer } from "./kit/index.js";
import { startNats } from "./kit/nats.js";
import { asOperator, caller, listen, send } from "./kit/services.js";

const SECRET = "the provider's secret";
const example = "payments";

async function guest(t, { url }) {
  const client = new Client(url, { WebSocket });
  t.after(() => client.close());
  await client.guest();
  await eventually(() => client.state === "online");
  await client.data.loaded;
  return client;
}

/** With spacing that no parser would keep, since the signature is of the very bytes. */
function pay({ url }, id, account, coins, secret = SECRET) {
  const body = `{ "coins":${coins},  "id": "${id}", "account": ${account} }\n`;
  return send(`${url}/hooks/pay`, body, { "x-signature": createHmac("sha256", secret).update(body).digest("hex") });
}

function isSigned(secret, { headers }, body) {
  const key = Buffer.from(secret.slice("whsec_".length), "base64");
  const signed = createHmac("sha256", key).update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`);
  return headers["webhook-signature"] === `v1,${signed.digest("base64")}`;
}

test("behind a gateway, each webhook counts once, in and out, while the logic is killed", async (t) => {
  const [seed, payments] = [process.env.PULSEGATE_SEED ?? "1", 40];
  let rolls = 0;
  const roll = (bound) => createHash("sha256").update(`${seed}/${rolls++}`).digest()[0] % bound;
  const server = await startServer(t, { example, split: true });
  const [operator, player] = [await asOperator(server), await guest(t, server)];
  const seen = { batches: new Set(), events: [], repeats: 0, unsigned: 0 };
  let calm = false;
  const url = await listen(t, async (request, body, response) => {
    const id = request.headers["webhook-id"];
    const fault = calm ? 3 : seen.batches.size === 0 ? 1 : roll(4);
    if (!isSigned(secret, request, body)) seen.unsigned++;
    if (fault === 0) return response.writeHead(503).end();
    if (seen.batches.has(id)) seen.repeats++;
    else seen.events.push(...JSON.parse(body).events);
    seen.batches.add(id);
    if (fault === 2) await sleep(300);
    return fault === 1 ? response.destroy() : response.end();
  });
  const { secret } = await operator("endpoints/set", { name: "studio", url, events: ["wallet"] });
  await operator("secrets/set", { name: "provider", secret: SECRET });

  for (let coins = 1; coins <= payments; coins++) {
    const payment = () => pay(server, `p${coins}`, player.account.id, coins);
    const copies = Promise.all([payment(), payment()]);
    await sleep(roll(20));
    if (coins % 8 === 0) await server.stop("SIGKILL").then(() => server.start());
    await copies;
    await eventually(async () => (await payment()).status === 200, `payment ${coins}`);
  }
  calm = true;
  await operator("endpoints/retry", { name: "studio" });
  const feed = await operator("feed/read");
  await eventually(async () => (await operator("endpoints/list")).endpoints[0].cursor === feed.next);
  assert.deepEqual(
    feed.events.map(({ change }) => change),
    Array.from({ length: payments }, (_, at) => at + 1),
  );
  assert.deepEqual([seen.events, seen.unsigned, seen.repeats > 0], [feed.events, 0, true], `seed ${seed}`);
  await eventually(() => player.data.wallet.coins === (payments * (payments + 1)) / 2);
});

test("on a cluster's lobby, a service does what its scopes allow, and the game asks a store", async (t) => {
  const as = await startNats(t);
  const [lobby, node] = [
    await startServer(t, { example, args: as("lobby") }),
    await startServer(t, { example, args: as("rooms") }),
  ];
  const [operator, player] = [await asOperator(lobby), await guest(t, lobby)];
  const account = player.account.id;
  const status = async (answer) => (await answer).status;

  assert.equal(await status(pay(lobby, "a", account, 70)), 503);
  await operator("secrets/set", { name: "provider", secret: SECRET });
  assert.equal(await status(pay(lobby, "a", account, 70, "a guess")), 403);
  assert.equal(await status(pay(node, "a", account, 70)), 404);
  assert.equal(await status(send(`${lobby.url}/hooks/other`, "")), 404);
  assert.equal(await status(send(`${lobby.url}/hooks/pay`, "x".repeat(65_537))), 413);
  assert.deepEqual((await pay(lobby, "a", account, 70)).body, { balance: 70 });

  for (const scopes of [[], ["*"], ["tokens/*"], ["tokens/create"], ["players/grnat"]])
    assert.equal(await status(operator.raw("tokens/create", { name: "shop", scopes })), 400, `${scopes}`);
  const { token } = await operator("tokens/create", { name: "shop", scopes: ["players/grant", "game/*"] });
  await lobby.stop("SIGKILL").then(() => lobby.start());
  const shop = caller(`${lobby.url}/api/server`, token);
  const grant = { account, currency: "coins", amount: 30, key: "order 1" };
  const grants = await Promise.all([shop("players/grant", grant), shop("players/grant", grant)]);
  assert.deepEqual(grants.map(({ balance, repeated }) => [balance, repeated]).sort(), [
    [100, false],
    [100, true],
  ]);
  assert.equal((await shop.raw("players/grant", { ...grant, amount: 31 })).body.code, "key_reused");
  assert.equal((await shop.raw("players/grant", { ...grant, amount: -101, key: "2" })).body.code, "not_enough");
  assert.equal(await shop("game/refund", { id: "a", account, coins: 70 }), 70);
  assert.equal(await status(shop.raw("players/ban", { account, reason: "No." })), 403);
  assert.equal(await status(caller(`${lobby.url}/api/console`, token).raw("players/grant", grant)), 403);
  await operator("tokens/revoke", { name: "shop" });
  assert.equal(await status(shop.raw("players/grant", grant)), 401);

  const asked = [];
  const url = await listen(t, ({ method, url: path, headers }, _, response) => {
    asked.push([method, path, headers.authorization, headers["idempotency-key"]]);
    if (path.includes("moved")) response.writeHead(302, { location: "/followed" }).end();
    else response.writeHead(asked.length === 1 ? 500 : 200).end('{"purchase":"one"}');
  });
  const redeem = (receipt) => player.request(Module.USER, "redeem", { receipt });
  await assert.rejects(redeem("a&b"), { code: "unavailable" });
  await operator("endpoints/set", { name: "store", url: `${url}/hidden`, headers: { authorization: "hidden" } });
  await redeem("a&b");
  await eventually(() => player.data.inboxWaiting === 1);
  assert.deepEqual(asked, Array(2).fill(["GET", "/hidden/verify?receipt=a%26b", "hidden", asked[0][3]]));
  await redeem("moved");
  await eventually(() => player.data.inboxWaiting === 2);
  assert.equal(asked.length, 3);
  const { notices } = await player.request(Module.USER, "inbox");
  await player.request(Module.USER, "claim_gift", { notice: notices[1].id });
  await eventually(() => player.data.wallet.coins === 530);

  const { entries } = await operator("audit/list");
  assert(entries.some(({ actor, action }) => actor === "service shop" && action === "game/refund"));
  const shown = JSON.stringify([entries, await operator("endpoints/list"), await operator("tokens/list")]) + lobby.log;
  for (const secret of [SECRET, token, "hidden"]) assert(!shown.includes(secret), secret);
});

test("a webhook goes only to a certificate that is trusted, and a silent endpoint holds up no other", async (t) => {
  const making = "req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout - -addext basicConstraints=CA:FALSE";
  const pem = execFileSync("openssl", making.split(" "), { stdio: "pipe" });
  const server = await startServer(t);
  const [operator, player, received] = [await asOperator(server), await guest(t, server), []];
  const take = ({ url: path }, body, response) => {
    received.push([path, JSON.parse(body).events.map(({ change }) => change)]);
    response.end();
  };
  const url = await listen(t, take, { key: pem, cert: pem });
  const endpoints = [
    { name: "pinned", url: `${url}/pinned`, fingerprint: new X509Certificate(pem).fingerprint256 },
    { name: "silent", url: await listen(t, () => {}) },
    { name: "unknown", url: `${url}/unknown` },
    { name: "wrong", url: `${url}/wrong`, fingerprint: "0".repeat(64) },
  ];
  for (const endpoint of endpoints) await operator("endpoints/set", { ...endpoint, events: ["wallet"] });
  for (const amount of [1, 2]) {
    await operator("players/grant", { account: player.account.id, currency: "coins", amount, key: `${amount}` });
    await eventually(() => received.length === amount);
  }
  const problems = async () => (await operator("endpoints/list")).endpoints.map(({ problem }) => problem);
  await eventually(async () => (await problems()).slice(1).every(Boolean));
  assert.match((await problems()).join("\n"), /^\n.*timeout.*\n.*no authority.*\n.*pinned fingerprint/);
  assert.deepEqual(received, [
    ["/pinned", [1]],
    ["/pinned", [2]],
  ]);
});
