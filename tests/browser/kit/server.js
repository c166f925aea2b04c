import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { eventually } from "./wait.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BUILT = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");

/**
 * Starts the debug binary on free ports, with a new state folder and a copy of the game data.
 * `data` sets keys in that copy, by file: `{ "tanks/rules.toml": { round_seconds: 5 } }`.
 * `example` names one of `server/examples` to run instead.
 */
export async function startServer(t, { data = {}, args = [], example } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "pulsegate-"));
  const server = new Server(folder, args);
  if (example) server.binary = join(BUILT, "examples", example);
  t.after(async () => {
    await server.stop("SIGKILL");
    await rm(folder, { recursive: true });
  });
  if (example) execFileSync(server.binary, ["data", "init", server.data]);
  else await cp(join(ROOT, "assets/data"), server.data, { recursive: true });
  for (const [file, values] of Object.entries(data)) await setKeys(join(server.data, file), values);
  await server.start();
  return server;
}

class Server {
  url;
  binary = join(BUILT, "pulsegate");
  /** All that it has written to standard error. */
  log = "";
  #args;
  #process;

  constructor(folder, args) {
    this.state = join(folder, "state");
    this.data = join(folder, "data");
    this.#args = args;
  }

  /** A later start takes the same address, since pages come back to it. */
  async start() {
    const http = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const args = ["serve", "--state", this.state, "--data", this.data, "--http", http, "--udp", "127.0.0.1:0"];
    const child = (this.#process = spawn(this.binary, [...args, ...this.#args], { stdio: ["ignore", "pipe", "pipe"] }));
    await once(child, "spawn");
    let url;
    let closed = false;
    child.on("close", () => (closed = true));
    child.stderr.on("data", (text) => (this.log += text));
    createInterface(child.stdout).on("line", (line) => (url ??= line.match(/^ready http=(\S+)/)?.[1]));
    await eventually(() => url || closed, "the server to start");
    assert(url, `The server did not start:\n${this.log}`);
    this.url = url;
  }

  signal(name) {
    this.#process.kill(name);
  }

  /** `SIGKILL` is a crash, and `SIGTERM` a clean stop. */
  async stop(signal) {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }
}

async function setKeys(file, values) {
  let text = await readFile(file, "utf8");
  for (const [key, value] of Object.entries(values)) {
    const line = new RegExp(`^${key} = .*$`, "m");
    assert.match(text, line, `${file} has no key ${key}`);
    text = text.replace(line, () => `${key} = ${JSON.stringify(value)}`);
  }
  await writeFile(file, text);
}
