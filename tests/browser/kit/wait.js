import { setTimeout as sleep } from "node:timers/promises";

/** Far longer than anything takes, so that only a fault, never a busy machine, runs it out. */
export const PATIENCE_MS = 60_000;
const POLL_MS = 50;

/** Waits until `look` gives something truthy, and returns that. */
export async function eventually(look, what = `${look}`) {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (performance.now() > deadline) throw new Error(`Waited in vain for ${what}`);
    await sleep(POLL_MS);
  }
}
