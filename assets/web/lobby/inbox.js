import { h } from "../shell/dom.js";
import { actionButton, toast } from "../shell/widgets.js";
import { answered } from "./live.js";
import { amountsText, coin, pageButtons, whenText } from "./money.js";
import { actions } from "./parts.js";

/** @import { App, Screen } from "../shell/app.js" */
/** @import { InboxNotice } from "../net/schema.js" */

/** Notices and their gifts. What is shown counts as read. @type {Screen} */
export const inboxScreen = {
  path: "inbox",
  open(app, signal) {
    const { lobby } = app;
    /** @type {(number | undefined)[]} */
    const starts = [undefined];
    /** They keep their mark for as long as the screen is open. @type {Set<number>} */
    const fresh = new Set();
    const ask = async () => {
      /** @type {{ notices: InboxNotice[], more: boolean }} */
      const { notices, more } = await lobby.user("inbox", { before: starts.at(-1) });
      const unread = notices.filter(({ read }) => !read);
      for (const { id } of unread) fresh.add(id);
      if (unread.length > 0 && !signal.aborted) await lobby.user("read_inbox", { through: unread[0].id });
      return { more, notices: notices.map((notice) => ({ ...notice, read: !fresh.has(notice.id) })) };
    };
    const empty = "Nothing yet. Prizes and news wait here while you are away.";
    /** @type {ReturnType<typeof answered>} */
    const page = answered(app, signal, ask, ({ notices, more }) => [
      h("ul", { class: "list inbox", "data-empty": empty }, ...notices.map((notice) => row(app, notice))),
      pageButtons(starts, more && notices[notices.length - 1].id, page.refresh),
    ]);
    app.client.data.on("inbox", page.refresh, signal);
    return h("div", { class: "page" }, h("h1", {}, "Inbox"), h("section", { class: "panel stack" }, page.element));
  },
};

/** @param {App} app @param {InboxNotice} notice */
function row({ lobby }, { id, title, text, sent_unix_s, expires_unix_s, read, gift, claimed }) {
  const claim = async () => {
    const { currencies, items } = await lobby.user("claim_gift", { notice: id });
    toast(`You got ${amountsText(currencies, items)}.`);
  };
  const until = expires_unix_s === null ? "" : ` · kept until ${whenText(expires_unix_s)}`;
  // An English sentence can begin with a name that is written from the right.
  const dir = /[a-z]+ [a-z]+/.test(title) ? "ltr" : "auto";
  return h(
    "li",
    { "aria-label": title },
    h(
      "div",
      {},
      h("b", {}, h("bdi", { dir }, title), " ", !read && h("span", { class: "badge warn" }, "New")),
      text && h("p", { dir: "auto" }, text),
      gift && h("p", { class: "price" }, coin(), amountsText(gift.currencies, gift.items)),
      h("small", {}, whenText(sent_unix_s), until),
    ),
    actions(
      claimed && h("span", { class: "badge good" }, "Claimed"),
      gift && !claimed
        ? actionButton("Claim", claim, "primary")
        : actionButton("Delete", () => lobby.user("delete_notice", { notice: id })),
    ),
  );
}
