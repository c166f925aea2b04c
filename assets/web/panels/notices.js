import { everyFrame, fill, h, setText } from "../shell/dom.js";
import { closeDialog, iconButton, toasts } from "../shell/widgets.js";
import { farewell } from "./farewell.js";

/** @import { Refusal } from "../net/protocol.js" */
/** @import { App, Panel } from "../shell/app.js" */

/** A wait shorter than this is over before it could be read. */
const STATUS_DELAY_MS = 300;
/** Fewer are usual while a match moves to another room node. */
const NODE_FAILURES_WORTH_TELLING = 8;

/** What the player should know about the connection and the server. @type {Panel} */
export function notices(app) {
  const status = h("p", { class: "status toast", role: "status", hidden: true });
  const ended = h("div", { class: "ended" });

  let fineAt = performance.now();
  /** @type {Refusal | undefined} */
  let shown;
  everyFrame((now) => {
    const text = statusText(app);
    if (!text) fineAt = now;
    setText(status, text);
    status.hidden = now - fineAt < STATUS_DELAY_MS;

    const problem = app.session.retrying ? undefined : app.session.problem;
    if (problem === shown) return;
    shown = problem;
    const dialog = problem && farewell(app, problem);
    fill(ended, dialog);
    if (dialog) closeDialog();
    dialog?.showModal();
  });
  const banners = [banner(app, "announcement"), banner(app, "moderated")];
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || document.querySelector("dialog[open]")) return;
    fill(toasts);
    for (const element of banners) element.hidden = true;
  });
  return h("div", {}, ended, h("div", { class: "notices" }, status, ...banners, toasts));
}

/** An operator's words. @param {App} app @param {"announcement" | "moderated"} event */
function banner({ client }, event) {
  const element = h("div", { class: "announcement toast", role: "alert", hidden: true });
  const hide = () => (element.hidden = true);
  client.on(event, (text) => {
    fill(element, h("p", {}, text), h("kbd", { "aria-hidden": "true" }, "Esc"), iconButton("close", "Dismiss", hide));
    element.hidden = !text;
  });
  // Word of a restart must not outlast it. A server that is still draining says so again.
  client.on("welcome", hide);
  client.on("ended", hide);
  return element;
}

/** @param {App} app */
function statusText({ client, session, stage }) {
  if (session.problem) return session.retrying ? `${session.problem.message} Trying again…` : "";
  if (client.state === "reconnecting" && client.room) return "The lobby is out of reach. Your match goes on.";
  if (client.state === "reconnecting") return "Connection lost. Reconnecting…";
  if (client.state !== "online") return "Connecting…";
  if (client.room?.paused) {
    const { waiting_for, seconds_left } = client.room.paused;
    const players = waiting_for === 1 ? "1 player" : `${waiting_for} players`;
    const cause = client.visit ? "The match was interrupted." : "The server restarted.";
    return `${cause} Waiting for ${players}, ${seconds_left} s at most…`;
  }
  if (client.visit && !client.room && client.visit.failures >= NODE_FAILURES_WORTH_TELLING) {
    return `The match's server, ${client.visit.pass.node}, cannot be reached. Trying again…`;
  }
  if (client.stalled) return "Waiting for the server…";
  return (stage.room ?? client.visit) && !client.room ? "Joining the match…" : "";
}
