import { Module } from "../net/protocol.js";
import { clockText, everyFrame, fill, h, setText } from "../shell/dom.js";
import { attempt, icon, iconButton } from "../shell/widgets.js";
import { ViewPicker } from "./view-picker.js";

/** @import { Steer } from "../net/protocol.js" */
/** @import { App } from "../shell/app.js" */

const SPEEDS_PERCENT = [25, 50, 100, 200, 400, 800];
const SKIP_SECONDS = 5;
const APPROXIMATE = "An older version of the game recorded this replay, so it may differ from what happened.";

/** For the help. @type {Pick<import("../games/index.js").Mode, "title" | "goal" | "controls">} */
export const REPLAY_HELP = {
  title: "Replay",
  goal: "The match as it was played, at any speed.",
  controls: [
    { action: "Play or pause", keys: ["Space"], touch: "Tap the button" },
    { action: `Skip ${SKIP_SECONDS} seconds`, keys: ["← →"], touch: "Drag the slider" },
    { action: "To the start or the end", keys: ["Home End"], touch: "" },
    { action: "Slower or faster", keys: ["- +"], touch: "Tap the speed" },
  ],
};

/** Under a game that is being watched: a spectator's badge, or a replay's controls. @type {import("../shell/app.js").Panel} */
export function playback(app) {
  const { client, stage } = app;
  const steer = (/** @type {Steer} */ message) => attempt(() => client.request(Module.WATCH, "steer", message));
  const atEnd = () => Number(position.value) >= Number(position.max);
  const isPaused = () => stage.room?.playback?.paused ?? false;
  const playOrPause = () =>
    steer(isPaused() ? { paused: false, seek_tick: atEnd() ? 0 : undefined } : { paused: true });
  // One button for both, so that it keeps the focus.
  const toggle = iconButton("pause", "Pause", playOrPause);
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
  let [dragging, seeking] = [false, false];
  const position = h("input", { type: "range", min: "0", "aria-label": "Position", oninput: () => (dragging = true) });
  /** One at a time, so that a held key leaves no backlog on a slow link. @param {number} tick */
  const seek = async (tick) => {
    [dragging, position.value] = [false, `${tick}`];
    if (seeking) return;
    seeking = true;
    for (let sent; sent !== position.value && !dragging;) await steer({ seek_tick: Number((sent = position.value)) });
    seeking = false;
  };
  // A drag that ends where it began makes no change.
  position.addEventListener("pointerup", () => setTimeout(() => (dragging = false)));
  position.addEventListener("change", () => seek(Number(position.value)));

  const skip = (/** @type {number} */ seconds) => seek(Number(position.value) + seconds * (stage.room?.tickRate ?? 0));
  const shift = (/** @type {number} */ by) => {
    const percent = SPEEDS_PERCENT[speed.selectedIndex + by];
    if (percent) void steer({ speed_percent: Number((speed.value = `${percent}`)) });
  };
  onReplayKeys(app, {
    " ": playOrPause,
    ArrowLeft: () => skip(-SKIP_SECONDS),
    ArrowRight: () => skip(SKIP_SECONDS),
    Home: () => seek(0),
    End: () => seek(Number(position.max)),
    "-": () => shift(-1),
    "+": () => shift(1),
    "=": () => shift(1),
  });

  const replay = h(
    "div",
    { class: "playback panel", role: "group", "aria-label": "Replay" },
    toggle,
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
      toggle.title = toggle.ariaLabel = state.paused ? "Play" : "Pause";
      fill(toggle, icon(state.paused ? "play" : "pause"));
      approximate.hidden = !state.approximate;
      [position.max, speed.value] = [`${state.last_tick}`, `${state.speed_percent}`];
    }
    if (room.latest && !dragging && !seeking) position.value = `${room.latest.tick}`;
    const [at, end] = [Number(position.value), state.last_tick].map((tick) => clockText(tick / room.tickRate));
    setText(clock, `${at} / ${end}`);
    if (position.ariaValueText !== at) position.ariaValueText = at;
  });
  return element;
}

/** In a replay these keys, and Tab, are the page's before they are the game's. @param {App} app @param {Record<string, (() => unknown) | undefined>} actions */
function onReplayKeys({ stage }, actions) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    const { key, target } = event;
    if (!stage.room?.playback || event.ctrlKey || event.altKey || event.metaKey) return;
    if (key === "Tab") return event.stopPropagation();
    // A game may have its own use for the arrows, which Shift leaves to it.
    if (!actions[key] || (event.shiftKey && key.startsWith("Arrow")) || !(target instanceof Element)) return;
    if (target.closest("dialog, select, textarea, input:not([type=range]), .select")) return;
    event.stopPropagation();
    if (key === " " && target.matches("button")) return;
    event.preventDefault();
    if (key !== " " || !event.repeat) actions[key]();
  };
  addEventListener("keydown", press, { capture: true });
}
