// For tests of the server API: its caller, and a service for it to call.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

/** Gives the status and the JSON of an answer. */
export async function send(url, body, headers = {}) {
  const response = await fetch(url, { method: "POST", body, headers });
  return { status: response.status, body: await response.json() };
}

/** Makes calls under `base` with a token. `call` expects success, and `call.raw` gives the status too. */
export function caller(base, token) {
  const raw = (path, body = {}) => send(`${base}/${path}`, JSON.stringify(body), { authorization: `Bearer ${token}` });
  const call = async (path, body) => {
    const answer = await raw(path, body);
    assert.equal(answer.status, 200, `${path}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  };
  return Object.assign(call, { raw });
}

export const asOperator = async ({ url, state }) =>
  caller(`${url}/api/console`, (await readFile(join(state, "admin-token"), "utf8")).trim());

/** Listens on loopback until the test ends, and gives its address. `tls` has a `key` and a `cert`. */
export async function listen(t, handle, tls) {
  const server = (tls ? createTlsServer : createServer)(tls ?? {}, async (request, response) => {
    // The sender may have been killed.
    const body = await buffer(request).catch(() => undefined);
    if (body) await handle(request, body, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`;
}
