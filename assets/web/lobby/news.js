// Tells the player what has happened away from the screen that they are looking at.

import { toast } from "../shell/widgets.js";
import { follow } from "./live.js";

/** @import { App } from "../shell/app.js" */

/** @param {App} app */
export function announceNews(app) {
  const { lobby } = app;
  /**
   * Calls `tell` on each change, but not for what an account already had when it signed in.
   * @template Value
   * @param {() => Value | undefined} read @param {(now: Value, before: Value) => unknown} tell
   */
  const onChange = (read, tell) => {
    /** @type {{ me: number, value: Value | undefined }} */
    let before = { me: 0, value: undefined };
    follow(
      app,
      undefined,
      () => ({ me: lobby.me, value: read() }),
      (now) => {
        if (now.me === before.me && now.value !== undefined && before.value !== undefined)
          tell(now.value, before.value);
        before = now;
      },
    );
  };

  onChange(
    () => (lobby.known.activity.state === "idle" ? lobby.known.activity.reason : null),
    (reason) => reason && toast(reason),
  );
  onChange(
    () => lobby.known.profile,
    (now, before) => {
      if (now.level <= before.level) return;
      const gained = now.heroes.length - before.heroes.length;
      toast(
        `You reached level ${now.level}${gained > 0 ? ` and unlocked ${gained === 1 ? "a hero" : "heroes"}` : ""}.`,
      );
    },
  );
  app.client.on("event", ({ command, message }) => {
    if (command === "inbox_changed" && message.arrived && app.screen?.path !== "inbox")
      toast(`In your inbox: ${message.arrived}`);
  });
  onChange(
    () => lobby.known.invitations,
    (now, before) => {
      const fresh = now.find(({ party }) => !before.some((old) => old.party === party));
      if (fresh && app.stage.game) toast(`${fresh.from.name} invites you to a party. Leave the match to answer.`);
    },
  );

  const { title } = document;
  follow(
    app,
    undefined,
    () => lobby.select !== undefined,
    (found) => (document.title = found ? `Match found · ${title}` : title),
  );
}
