import { Module } from "../net/protocol.js";
import { clockText, everyFrame, h, setText } from "../shell/dom.js";
import { attempt, iconButton } from "../shell/widgets.js";
import { ViewPicker } from "./view-picker.js";

/** @import { Steer } from "../net/protocol.js" */

const SPEEDS_PERCENT = [25, 50, 100, 200, 400, 800];
const APPROXIMATE = "An older version of the game recorded this replay, so it may differ from what happened.";

/** Under a game that is being watched: a spectator's badge, or a replay's controls. @type {import("../shell/app.js").Panel} */
export function playback(app) {
  const { client, stage } = app;
  const steer = (/** @type {Steer} */ message) => attempt(() => client.request(Module.WATCH, "steer", message));
  const atEnd = () => Number(position.value) >= Number(position.max);
  const play = iconButton("play", "Play", () => steer({ paused: false, seek_tick: atEnd() ? 0 : undefined }));
  const pause = iconButton("pause", "Pause", () => steer({ paused: true }));
  const clock = h("time");
  const approximate = h("span", { class: "badge warn", title: APPROXIMATE }, "Approximate");
  const speed = h(
    "select",
    { class: "speed", "aria-label": "Speed" },
    ...SPEEDS_PERCENT.map((percent) => h("option", { value: `${percent}` }, `${percent / 100}×`)),
  );
  const [replayView, liveView] = [new ViewPicker(app), new ViewPicker(app)];
  speed.addEventListener("change", () => steer({ speed_percent: Number(speed.value) }));

  // The slider is the viewer's from when they touch it until their last seek has been answered.
  let [dragging, seeks] = [false, 0];
  const position = h("input", { type: "range", min: "0", "aria-label": "Position", oninput: () => (dragging = true) });
  // A drag that ends where it began makes no change.
  position.addEventListener("pointerup", () => setTimeout(() => (dragging = false)));
  position.addEventListener("change", async () => {
    [dragging, seeks] = [false, seeks + 1];
    await steer({ seek_tick: Number(position.value) });
    seeks--;
  });

  const replay = h(
    "div",
    { class: "playback panel", role: "group", "aria-label": "Replay" },
    play,
    pause,
    h("div", { class: "position" }, position, clock),
    speed,
    replayView.element,
    approximate,
  );
  const live = h("span", { class: "badge live" }, "Spectating");
  const element = h("div", { class: "watching-bar", hidden: true }, replay, live, liveView.element);

  /** @type {unknown} */
  let shown;
  everyFrame(() => {
    const { room } = stage;
    element.hidden = !room || room.seat !== undefined;
    if (!room || element.hidden) return;
    const state = room.playback;
    [replay.hidden, live.hidden] = [!state, state !== undefined || !room.latest];
    replayView.show(state && room.following);
    liveView.show(state ? undefined : room.following);
    if (!state) return;
    if (state !== shown) {
      shown = state;
      [play.hidden, pause.hidden, approximate.hidden] = [!state.paused, state.paused, !state.approximate];
      [position.max, speed.value] = [`${state.last_tick}`, `${state.speed_percent}`];
    }
    if (room.latest && !dragging && seeks === 0) position.value = `${room.latest.tick}`;
    const [at, end] = [Number(position.value), state.last_tick].map((tick) => clockText(tick / room.tickRate));
    setText(clock, `${at} / ${end}`);
  });
  return element;
}
