// The dock's cards about the queue.

import { clockText, h } from "../shell/dom.js";
import { actionButton } from "../shell/widgets.js";
import { live, ticking } from "./live.js";
import { counted, queueTitle } from "./parts.js";

/** @import { App } from "../shell/app.js" */
/** @import { Queued } from "./types.js" */

/** The wait so far, what it is for, and the way out. @param {App} app */
export function queueCard(app) {
  const { lobby } = app;
  const status = () => (lobby.known.activity.state === "queued" ? lobby.known.activity : undefined);
  const title = () => {
    const queued = status();
    return queued && queueTitle(app, queued);
  };
  return live(app, undefined, title, (heading, signal) => {
    /** @param {HTMLElement} element @param {(queued: Queued, ageSeconds: number) => string} text */
    const part = (element, text) =>
      ticking(element, signal, () => {
        const queued = status();
        return queued ? text(queued, lobby.activityAgeSeconds) : "";
      });
    return (
      heading &&
      h(
        "section",
        { class: "dock-card queue-card", "aria-label": "Queue" },
        part(h("time", { class: "dial" }), (queued, age) => clockText(queued.waited_seconds + age)),
        h(
          "div",
          {},
          h("b", {}, heading),
          part(h("p", { class: "caution" }), (queued) => queued.reason ?? ""),
          part(h("p"), (queued) => queued.explanation),
          part(h("small"), facts),
        ),
        actionButton("Cancel", () => lobby.match("cancel")),
      )
    );
  });
}

/** @param {Queued} queued @param {number} ageSeconds */
function facts({ players, range, bots_in_seconds }, ageSeconds) {
  const botsIn = Math.ceil(bots_in_seconds - ageSeconds);
  return [
    `${counted(players, "player")} in the queue`,
    range === null ? "any rating" : `rating ±${range}`,
    botsIn > 0 ? `bots fill in after ${clockText(botsIn)}` : "bots are filling in",
  ].join(" · ");
}

/** Counts a penalty down. @param {App} app */
export function penaltyCard(app) {
  const { lobby } = app;
  const secondsLeft = () => {
    const { activity } = lobby.known;
    return activity.state === "idle" ? Math.ceil(activity.penalty_seconds - lobby.activityAgeSeconds) : 0;
  };
  return live(
    app,
    undefined,
    () => secondsLeft() > 0,
    (waits, signal) => {
      if (!waits) return false;
      const clock = () => {
        if (secondsLeft() <= 0) lobby.change();
        return clockText(Math.max(0, secondsLeft()));
      };
      return h(
        "section",
        { class: "dock-card penalty-card", "aria-label": "Penalty" },
        ticking(h("time", { class: "dial" }), signal, clock),
        h(
          "div",
          {},
          h("b", {}, "Penalty"),
          h("p", {}, "You left or missed a match that others were waiting for. You can queue again after this wait."),
        ),
      );
    },
  );
}
