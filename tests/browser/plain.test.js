import assert from "node:assert/strict";
import { test } from "node:test";
import { openPlayer } from "./kit/index.js";
import { drive, ownTank, startTankServer } from "./kit/tanks.js";

test("a mode that the page has no renderer for can be played as plain shapes", async (t) => {
  const player = await openPlayer((await startTankServer(t)).url);
  await player.read(async () => (await import("/games/index.js")).MODES.delete("tanks"));
  await player.play();
  await player.page.getByRole("group", { name: "Score" }).getByText("Stage 0").waitFor();
  const start = await ownTank(player);
  const moved = await drive(player, "KeyS");
  assert.ok(moved.y > start.y);

  const hasWhiteRing = () => {
    const canvas = document.querySelector(".plain canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).includes(0xffffffff);
  };
  await player.until(hasWhiteRing);
});
