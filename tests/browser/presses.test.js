import assert from "node:assert/strict";
import { test } from "node:test";
import { openPlayer, startServer } from "./kit/index.js";

/** Buttons that answer at once: each Accept gives way to the next, in the same place and with the focus. */
async function addButtons() {
  const { h } = await import("/shell/dom.js");
  const { actionButton, form, openDialog } = await import("/shell/widgets.js");
  const acts = (globalThis.acts = []);
  const accept = () => {
    const button = actionButton("Accept", () => {
      acts.push("accept");
      const next = accept();
      button.replaceWith(next);
      next.focus();
    });
    return button;
  };
  const request = (name) =>
    h(
      "li",
      {},
      actionButton("Admit", () => acts.push(name)),
    );
  const unanswered = () => new Promise(() => acts.push("slow"));
  globalThis.document.querySelector("main").replaceChildren(
    accept(),
    h("button", { "data-rapid": true, onclick: () => acts.push("step") }, "Step"),
    h("ul", { id: "requests" }, request("Bo"), request("Cy")),
    actionButton("Slow", unanswered),
    actionButton("Ask", () => openDialog("Sure?")),
    form("Post", () => acts.push("post"), h("input", { "aria-label": "Price" })),
  );
}

test("a double click, a double tap and a repeated Enter act once, except on a rapid button", async (t) => {
  const { page } = await openPlayer((await startServer(t)).url, { hasTouch: true });
  await page.evaluate(addButtons);
  const devtools = await page.context().newCDPSession(page);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const acts = () => page.evaluate(() => globalThis.acts.splice(0));

  // The events carry their own times, so that a busy machine does not stretch them.
  let timestamp = Date.now() / 1000;
  const send = (kind, event) => devtools.send(`Input.dispatch${kind}Event`, { ...event, timestamp });
  const mouse = async (at, clickCount) => {
    for (const type of ["mousePressed", "mouseReleased"])
      await send("Mouse", { type, ...at, button: "left", clickCount });
  };
  const finger = async (at) => {
    await send("Touch", { type: "touchStart", touchPoints: [at] });
    await send("Touch", { type: "touchEnd", touchPoints: [] });
  };
  const enter = async () => {
    await send("Key", { type: "keyDown", key: "Enter", text: "\r", windowsVirtualKeyCode: 13 });
    await send("Key", { type: "keyUp", key: "Enter" });
  };
  const twice = async (press, target, gapSeconds = 0.2) => {
    const { x, y, width, height } = await target.boundingBox();
    await target.focus();
    timestamp += 2;
    await press({ x: x + width / 2, y: y + height / 2 }, 1);
    timestamp += gapSeconds;
    await press({ x: x + width / 2, y: y + height / 2 }, gapSeconds < 0.5 ? 2 : 1);
    return acts();
  };

  for (const press of [mouse, enter, finger]) {
    assert.deepEqual(await twice(press, button("Accept")), ["accept"], press.name);
    assert.deepEqual(await twice(press, button("Accept"), 0.8), ["accept", "accept"], press.name);
    assert.deepEqual(await twice(press, button("Step")), ["step", "step"], press.name);
    await twice(press, button("Ask"));
    assert(await page.getByRole("dialog").isVisible(), press.name);
    await page.keyboard.press("Escape");
  }
  assert.deepEqual(await twice(enter, page.getByLabel("Price")), ["post"]);
  assert.deepEqual(await twice(mouse, button("Slow"), 3), ["slow"]);

  // The page's clock stands still but for these steps.
  const setClock = (ms) => page.evaluate((now) => void (performance.now = () => now), ms);
  const admit = () => button("Admit").first().click();
  await setClock(0);
  await admit();
  await setClock(2000);
  await page
    .locator("#requests li")
    .first()
    .evaluate((row) => row.remove());
  await setClock(2200);
  await admit();
  assert.deepEqual(await acts(), ["Bo"], "a late answer has only just put the next row there");
  await setClock(2600);
  await admit();
  assert.deepEqual(await acts(), ["Cy"]);
});
