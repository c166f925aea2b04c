import Ajv from "ajv/dist/2020.js";
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import WebSocket from "ws";
import { Client, Module } from "../../assets/web/net/index.js";
import { eventually, startServer } from "./kit/index.js";
import { BUILT } from "./kit/server.js";
import { run } from "./kit/template.js";

const print = async (program, ...args) => (await run(join(BUILT, program), ["schema", ...args])).stdout;

/** Fails on a document that is not valid JSON Schema, or has a keyword that is not the draft's or ours. */
function checkerOf(schema) {
  const ajv = new Ajv({ keywords: ["x-modes", "x-layout"] }).addSchema(schema, "schema");
  for (const name of Object.keys(schema.$defs)) ajv.getSchema(`schema#/$defs/${name}`);
  return (value, { $ref = "" } = {}) => ajv.validate(`schema${$ref}`, value);
}

test("all that crosses a link fits the JSON Schema, and what the server refuses does not", async (t) => {
  const schema = JSON.parse(await print("pulsegate"));
  const [fits, envelopes] = [checkerOf(schema), []];
  const note = (data) => typeof data === "string" && data.includes('"command"') && envelopes.push(JSON.parse(data));
  class Tapped extends WebSocket {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => note(data));
    }
    send(data) {
      note(data);
      super.send(data);
    }
  }
  const client = new Client((await startServer(t)).url, { WebSocket: Tapped });
  t.after(() => client.close());
  await client.guest();
  await eventually(() => envelopes.some(({ command }) => command === "profile"));
  for (const command of ["shop", "claim_daily", "ledger", "history", "leaderboard", "boards", "list_guilds"]) {
    await client.request(Module.USER, command);
  }
  await client.request(Module.MATCH, "open_private", { mode: "moba", queue: "1v1" });
  await client.request(Module.MATCH, "start_private");
  await client.request(Module.SELECT, "dodge");
  await client.request(Module.MATCH, "leave_party");
  for (const mode of ["tanks", "galaxy"]) {
    await client.request(Module.MATCH, "play", { mode });
    const room = await eventually(() => client.room?.mode === mode && client.room);
    assert.ok(fits(room.briefing, schema["x-modes"][mode].briefing) && !fits({}, schema["x-modes"][mode].briefing));
    if (mode === "galaxy") await Promise.all([room.request("ranking"), room.request("zone", { star: 0 })]);
    await client.request(Module.MATCH, "leave");
  }
  await assert.rejects(client.request(Module.MATCH, "play", { mode: "chess" }), { code: "not_found" });
  assert.ok(new Set(envelopes.map(({ command }) => command)).size > 25);
  for (const envelope of envelopes) assert.ok(fits(envelope), JSON.stringify(envelope));

  for (const message of [{}, { mode: 7 }, { mode: "tanks", map: [] }]) {
    await assert.rejects(client.request(Module.MATCH, "play", message), { code: "malformed" });
    assert.ok(!fits({ type: Module.MATCH, area: 0, command: "play", message, id: 1 }));
  }
});

test("an outside game has the command, for its own modes", async () => {
  const schema = JSON.parse(await print("examples/hill", "--json"));
  checkerOf(schema);
  const { hill, ...others } = schema["x-modes"];
  assert.deepEqual(Object.keys(others), ["lobby"]);
  assert.deepEqual([hill.requests[0].command, hill.requests[0].in_room], ["shove", true]);
  assert.deepEqual(schema.$defs.HillClimberRow.required, ["team", "x", "y"]);
  assert.match(await print("examples/hill", "--ts", "--mode", "hill"), /rows: \{ climber: ClimberRow, name: NameRow/);
  await assert.rejects(print("examples/hill", "--mode", "tanks"), /there is no mode `tanks`, only lobby, hill/);
  await assert.rejects(print("examples/hill", "--ts", "--json"), /cannot be used with/);
});
