// For tests of the console.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { newPlayer } from "./player.js";
import { eventually } from "./wait.js";

export const DESK = { viewport: { width: 1280, height: 800 } };

/** Opens the console at `path` and gets in as a designer does, or with the token of another file. */
export async function openConsole(server, path = "", { token = "designer-token", ...options } = DESK) {
  const designer = await newPlayer(options);
  await designer.page.goto(`${server.url}/console#/${path}`);
  await box(designer, "Token").fill(await readFile(join(server.state, token), "utf8"));
  await designer.click("Open the console");
  return designer;
}

export const box = (designer, label) => designer.page.getByLabel(label, { exact: true });

/** The labelled part of the form that holds a field's control and its faults. */
export const fieldAt = (designer, path) => designer.page.locator(`.field[data-path="${path}"]`);

/** Saves the row, and waits until new matches get it. */
export async function save(designer) {
  await designer.click("Save");
  await designer.page.getByRole("button", { name: "Revert", disabled: true }).waitFor();
  await eventually(async () => {
    const status = await designer.page.evaluate(async () => (await import("/console/api.js")).call("data/status"));
    return status.saved === status.in_use;
  });
}
