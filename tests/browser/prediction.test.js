import assert from "node:assert/strict";
import { test } from "node:test";
import { openPlayer, slowLink } from "./kit/index.js";
import { atRest, ownTank, seesTank, startTankServer } from "./kit/tanks.js";

const ROUTE = [["KeyW"], ["KeyW", "KeyD"], ["KeyD"], ["KeyS", "KeyD"], ["KeyS"], ["KeyS", "KeyA"], ["KeyD"], ["KeyW"]];

for (const lossPercent of [0, 5]) {
  test(`at 150 ms and ${lossPercent}% loss the tank answers at once, and ends where the server has it`, async (t) => {
    // Bricks that others break cannot be foreseen.
    const server = await startTankServer(t, { brick_hits: 100 });
    const player = await openPlayer((await slowLink(t, server.url, { delayMs: 150, lossPercent })).url);
    await player.play();
    const start = await ownTank(player);
    await seesTank(player, start);

    await player.read(({ client: { room }, stage }, { y }) => {
      // Before the server has applied a step, the page has taken several.
      room.on("frame", (frame) => {
        if (frame.rows("tank").get(room.seat).y === y) window.lead = stage.game.battle.pilot.predictor.state.y - y;
      });
    }, start);
    await player.page.keyboard.press("KeyS", { delay: 500 });
    await atRest(player);
    assert.ok((await player.read(() => window.lead)) > 0);

    for (const keys of ROUTE) await player.page.keyboard.press(keys.join("+"), { delay: 600 });
    await seesTank(player, await atRest(player));

    const { corrections, pingMs, viewMismatches } = await player.read(({ client, stage }) => ({
      corrections: stage.game.battle.pilot.predictor.corrections,
      pingMs: client.pingMs,
      viewMismatches: client.viewMismatches,
    }));
    t.diagnostic(`corrections: ${JSON.stringify(corrections)}`);
    assert.ok(corrections.compared > 100);
    // After a stall the server skips inputs, which no prediction can foresee.
    assert.ok(corrections.count < corrections.compared / 5);
    assert.ok(pingMs >= 145);
    assert.equal(viewMismatches, 0);
  });
}
