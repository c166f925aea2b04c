import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, readFile, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startServer } from "./kit/index.js";
import { PATIENCE_MS } from "./kit/wait.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const MISUSE = `
// @ts-expect-error
client.on("no such event", () => {});
// @ts-expect-error
client.room?.addInput("fire", 0);
export type Named = import("pulsegate-client").Welcome["account"]["name"];
`;

/** Gives its standard output, and fails with it. */
const run = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd, timeout: 3 * PATIENCE_MS }).then(
    ({ stdout }) => stdout,
    (error) => assert.fail(`${error.message}${error.stdout}`),
  );

test("the npm package installs into an empty folder, where its README's example is typed and plays", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "pulsegate-package-"));
  t.after(() => rm(folder, { recursive: true }));
  const [clone, project] = [join(folder, "clone"), join(folder, "project")];
  // Packing writes beside the sources, which would have the server built again.
  for (const path of ["assets/web/net", "tsconfig.json", "LICENSE-MIT", "LICENSE-APACHE"]) {
    await cp(join(ROOT, path), join(clone, path), { recursive: true });
  }
  await symlink(join(ROOT, "node_modules"), join(clone, "node_modules"));
  const tarball = (await run(clone, "npm", "pack", "./assets/web/net")).trim().split("\n").at(-1);
  assert.deepEqual(await readdir(join(clone, "assets/web/net")), await readdir(join(ROOT, "assets/web/net")));

  await mkdir(project);
  await writeFile(join(project, "package.json"), '{ "type": "module" }');
  await run(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", join(clone, tarball));
  const installed = (name) => readFile(join(project, "node_modules/pulsegate-client", name), "utf8");
  assert.match(await installed("LICENSE-MIT"), /The Pulsegate authors/);
  const { version } = JSON.parse(await installed("package.json"));
  assert.ok((await readFile(join(ROOT, "Cargo.toml"), "utf8")).includes(`\nversion = "${version}"`));

  const [, example] = (await installed("README.md")).match(/```js\n(.*?)```/s);
  await writeFile(join(project, "typed.ts"), example + MISUSE);
  const strictly = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2023"];
  await run(project, join(ROOT, "node_modules/.bin/tsc"), ...strictly, "typed.ts");

  const server = await startServer(t);
  await writeFile(join(project, "play.js"), example.replace("http://127.0.0.1:8080", server.url));
  assert.match(await run(project, process.execPath, "play.js"), /#\d+ sees 10 tanks/);
});
