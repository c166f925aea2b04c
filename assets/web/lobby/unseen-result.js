import { attempt } from "../shell/widgets.js";

/** The area of this tab's latest match, until the player is done with its result. */
const KEY = "pulsegate.unseen-result";

/**
 * The server tells a result once. After a reload, or a link that was down at the end, it is fetched from the history.
 * @param {import("../shell/app.js").App} app
 */
export function recoverUnseenResult({ client, lobby }) {
  const isAwaited = (/** @type {{ area: number } | undefined} */ match) =>
    match !== undefined && sessionStorage.getItem(KEY) === `${match.area}`;
  client.on("entered", ({ area, seat }) => seat !== undefined && sessionStorage.setItem(KEY, `${area}`));
  lobby.on("changed", () => {
    const { activity, result, resultSeen } = lobby.known;
    if (activity.state === "queued" || (resultSeen && isAwaited(result))) sessionStorage.removeItem(KEY);
  });
  const isMissing = () => sessionStorage.getItem(KEY) !== null && !isAwaited(lobby.known.result);
  const fetchResult = async () => {
    const result = (await lobby.user("history", { account: lobby.me })).matches.find(isAwaited);
    if (result && isMissing() && !lobby.select) lobby.change({ result, resultSeen: false });
  };
  // Only a lost link fails this, and the next link asks again.
  lobby.on("stale", () => isMissing() && attempt(fetchResult, () => {}));
}
