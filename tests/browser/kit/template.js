import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { BUILT } from "./server.js";

export const run = promisify(execFile);

/** Runs `pulsegate new`, and gives the crate's folder. */
export async function newGame(name, template) {
  const parent = await mkdtemp(join(tmpdir(), "pulsegate-"));
  process.on("exit", () => rmSync(parent, { recursive: true }));
  await run(join(BUILT, "pulsegate"), ["new", name, "--template", template], { cwd: parent });
  return join(parent, name);
}

/**
 * Compiles such a crate, or with `--test` its tests, and gives the program. It links the workspace's `pulsegate`, since
 * Cargo would spend minutes on another.
 */
export async function compile(folder, name, ...flags) {
  const program = join(folder, `program${flags.join("")}`);
  const library = ["--extern", `pulsegate=${join(BUILT, "libpulsegate.rlib")}`, "-L", join(BUILT, "deps")];
  const crate = ["--edition=2024", "--crate-name", name.replaceAll("-", "_"), "--deny=warnings", "src/main.rs"];
  const env = { ...process.env, CARGO_MANIFEST_DIR: folder };
  await run("rustc", [...crate, ...library, ...flags, "-o", program], { cwd: folder, env });
  return program;
}
