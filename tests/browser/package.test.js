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
import { Client, Module, Timeline } from "pulsegate-client";

// @ts-expect-error
new Client("").on("no such event", () => {});
export type Named = import("pulsegate-client").Welcome["account"]["name"];

const loose = new Client("");
loose.on("entered", (room) => room.latest?.rows("any kind").get(0).anyField);
await loose.request(4, "any command", { at: 1 }, 7);
// @ts-expect-error
loose.room?.addInput("fire", 0);

const typed = new Client<import("./schema.js").Schema>("");
typed.on("entered", async (room) => {
  if (room.mode === "galaxy") room.on("event", ({ message }) => message.alarm satisfies boolean);
  if (room.mode !== "moba" || !room.latest) return;
  const me = room.latest.rows("body").get(1)!;
  me.hp satisfies number;
  await room.request("move", { to: [1, 2] });
  await room.request("stop");
  // @ts-expect-error
  room.latest.rows("figther");
  // @ts-expect-error
  room.latest.rows("tank");
  // @ts-expect-error
  me.hitpoints;
  // @ts-expect-error
  new Timeline(room).rows("body").get(1)?.hitpoints;
  // @ts-expect-error
  await room.request("mvoe", { to: [1, 2] });
  // @ts-expect-error
  await room.request("move", { to: 1 });
  // @ts-expect-error
  await room.request("move");
  // @ts-expect-error
  room.briefing.arena;
});
(await typed.request(Module.MATCH, "play", { mode: "tanks" })).area satisfies number;
// @ts-expect-error
(await typed.request(Module.MATCH, "play", { mode: "tanks" })).room;
// @ts-expect-error
await typed.request(Module.USER, "play", { mode: "tanks" });
// @ts-expect-error
typed.data.records.lokcer;
typed.on("event", (event) => {
  if (event.command === "said") event.message.from.name satisfies string;
  // @ts-expect-error
  if (event.command === "said") event.message.sender;
});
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
  assert.ok(example.split("\n").length < 40);
  const server = await startServer(t);
  await writeFile(join(project, "schema.ts"), await run(project, server.binary, "schema", "--ts"));
  await writeFile(join(project, "play.js"), example.replace("http://127.0.0.1:8080", server.url));
  await writeFile(join(project, "misuse.ts"), MISUSE);
  const strictly = ["--strict", "--noEmit", "--allowJs", "--checkJs", "--module", "nodenext", "--target", "es2023"];
  await run(project, join(ROOT, "node_modules/.bin/tsc"), ...strictly, "play.js", "misuse.ts");

  const lines = await run(project, process.execPath, "play.js");
  const places = [...lines.matchAll(/y = (-?\d+), among 10 tanks/g)].map(([, y]) => Number(y));
  assert.ok(Math.max(...places) - Math.min(...places) > 50, lines);
});
