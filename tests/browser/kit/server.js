import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { eventually } from "./wait.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const BUILT = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");

/**
 * Starts the debug binary on free ports, with a new state folder and a copy of the game data.
 * `data` sets keys in that copy, by file: `{ "tanks/rules.toml": { round_seconds: 5 } }`. A text replaces the file.
 * `example` names one of `server/examples` to run instead, or is the path of another game's program.
 * `dataFolder` is served as it is, in place of a copy. With `split`, a gateway stays up while the logic is stopped.
 * With `https`, it has a certificate of its own, which a browser must be told to accept.
 */
export async function startServer(t, { data = {}, args = [], example, dataFolder, split, https } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "pulsegate-"));
  const server = new Server(folder, args, split);
  if (example) server.binary = resolve(BUILT, "examples", example);
  t.after(async () => {
    await server.stop("SIGKILL");
    await end(server.gateway, "SIGKILL");
    await rm(folder, { recursive: true });
  });
  if (dataFolder) server.data = dataFolder;
  else if (example) execFileSync(server.binary, ["data", "init", server.data]);
  else await cp(join(ROOT, "assets/data"), server.data, { recursive: true });
  for (const [file, values] of Object.entries(data)) await setKeys(join(server.data, file), values);
  if (https) await server.useHttps(join(folder, "tls.pem"));
  await server.start();
  return server;
}

class Server {
  url;
  binary = join(BUILT, "pulsegate");
  /** All that it has written to standard error. */
  log = "";
  gateway;
  #args;
  #split;
  #relay = "127.0.0.1:0";
  #process;

  constructor(folder, args, split) {
    this.state = join(folder, "state");
    this.data = join(folder, "data");
    this.#args = args;
    this.#split = split;
  }

  /** Before the first start. It needs its public address, so it picks the port. */
  async useHttps(file) {
    const making = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout - -addext basicConstraints=CA:FALSE";
    await writeFile(file, execFileSync("openssl", making.split(" "), { stdio: "pipe" }), { mode: 0o600 });
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    this.url = `https://127.0.0.1:${probe.address().port}`;
    await once(probe.close(), "close");
    this.#args = [...this.#args, "--tls-cert", file, "--tls-key", file, "--public-url", this.url];
  }

  /** A later start takes the same address, since pages come back to it. */
  async start() {
    const http = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const ports = ["--http", http, "--udp", "127.0.0.1:0"];
    const own = this.#split ? ["logic", "--relay", this.#relay] : ["serve", ...ports];
    this.#process = this.#spawn([...own, "--data", this.data, ...this.#args]);
    if (!this.#split) return void (this.url = await this.#ready(this.#process, "http"));
    this.#relay = await this.#ready(this.#process, "relay");
    this.gateway ??= this.#spawn(["gateway", "--relay", this.#relay, ...ports]);
    this.url ??= await this.#ready(this.gateway, "http");
    await eventually(async () => (await fetch(`${this.url}/readyz`)).ok, "the two to meet");
  }

  #spawn(args) {
    return spawn(this.binary, [...args, "--state", this.state], { stdio: ["ignore", "pipe", "pipe"] });
  }

  /** Gives what the ready line says of `name`. */
  async #ready(child, name) {
    await once(child, "spawn");
    let address;
    let closed = false;
    child.on("close", () => (closed = true));
    child.stderr.on("data", (text) => (this.log += text));
    createInterface(child.stdout).on("line", (line) => (address ??= line.match(`^ready .*?${name}=(\\S+)`)?.[1]));
    await eventually(() => address || closed, "the server to start");
    assert(address, `The server did not start:\n${this.log}`);
    return address;
  }

  signal(name) {
    this.#process.kill(name);
  }

  /** `SIGKILL` is a crash, and `SIGTERM` a clean stop. */
  async stop(signal) {
    await end(this.#process, signal);
  }
}

async function end(child, signal) {
  if (child?.kill(signal)) await once(child, "exit");
}

async function setKeys(file, values) {
  if (typeof values === "string") return writeFile(file, values);
  let text = await readFile(file, "utf8");
  for (const [key, value] of Object.entries(values)) {
    const line = new RegExp(`^${key} = .*$`, "m");
    assert.match(text, line, `${file} has no key ${key}`);
    text = text.replace(line, () => `${key} = ${JSON.stringify(value)}`);
  }
  await writeFile(file, text);
}
