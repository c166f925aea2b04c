// Takes the JavaScript client's CPU time on the streams that `main.rs` has written: `node decode.js FOLDER`.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Receiver } from "../../assets/web/net/receiver.js";

const RUNS = 30;
const folder = process.argv[2];
const { layout, incarnation } = JSON.parse(readFileSync(join(folder, "entered.json"), "utf8")).message;

for (const file of readdirSync(folder).filter((name) => name.endsWith(".snapshots"))) {
  const [rows, bytes, snapshots] = [parseInt(file), readFileSync(join(folder, file)), []];
  for (let at = 0; at < bytes.length;) snapshots.push(bytes.subarray(at + 4, (at += 4 + bytes.readUInt32LE(at))));
  const run = () => {
    const [receiver, start] = [new Receiver(layout, incarnation), process.cpuUsage()];
    for (const snapshot of snapshots) assert.equal(receiver.receive(snapshot).rows("body").size, rows);
    const { user, system } = process.cpuUsage(start);
    return user + system;
  };
  const fastestUs = Math.min(...Array.from({ length: RUNS }, run));
  console.log(`JavaScript, ${rows} rows: ${(fastestUs / snapshots.length).toFixed(2)} us`);
}
