import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually } from "./wait.js";

/** Starts `nats-server` with JetStream on a free port. Returns the flags that make a server join it in a role. */
export async function startNats(t) {
  const folder = await mkdtemp(join(tmpdir(), "pulsegate-nats-"));
  const args = ["-js", "-sd", folder, "-a", "127.0.0.1", "-p", "-1"];
  const child = spawn("nats-server", args, { stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn");
  t.after(async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
    await rm(folder, { recursive: true });
  });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const [, address] = await eventually(() => log.match(/client connections on (\S+)\n/), "NATS to listen");
  return (role) => ["--cluster", `nats://${address}`, "--role", role];
}
