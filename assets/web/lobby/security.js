import { Refusal } from "../net/protocol.js";
import { openAccount } from "../panels/account.js";
import { h } from "../shell/dom.js";
import { actionButton, form, openDialog, passwordField, toast } from "../shell/widgets.js";
import { live } from "./live.js";
import { actions, plainButton, section } from "./parts.js";

/** @import { App } from "../shell/app.js" */

/** How long the browser gets to begin saving a file. */
const DOWNLOAD_MS = 60_000;

/** Changing the password, and exporting and deleting the account. @param {App} app @param {AbortSignal} signal */
export function accountSection(app, signal) {
  const render = (/** @type {boolean} */ guest) =>
    section(
      "Account",
      guest && h("p", { class: "muted" }, "You are a guest, known only to this browser. Register to keep all this."),
      actions(
        guest
          ? plainButton("Register", () => openAccount(app), "primary")
          : plainButton("Change password", () => changePassword(app)),
        actionButton("Export my data", () => exportData(app)),
        plainButton("Delete account", () => deleteAccount(app, guest), "danger"),
      ),
    );
  return live(app, signal, () => app.client.account?.guest ?? true, render);
}

/** Saves it as a file. @param {App} app */
async function exportData({ client }) {
  const text = JSON.stringify(await client.exportData(), null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: `account-${client.account?.id}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** @param {App} app */
function changePassword({ client }) {
  /** @param {Record<string, string>} values */
  const change = async ({ password, wanted, again }) => {
    // A forgotten password cannot be reset, so a slip of the finger would lose the account.
    if (wanted !== again) throw new Refusal("bad_password", "The two new passwords differ.");
    await client.changePassword(password, wanted);
    dialog.close();
    toast("Password changed. Your other devices are signed out.");
  };
  const dialog = openDialog(
    "Change password",
    form(
      "Change",
      change,
      passwordField("Current password", "password", "current"),
      passwordField("New password", "wanted", "new"),
      passwordField("New password again", "again", "new"),
    ),
  );
}

const REMAINS = [
  "Your name and chat in journals and replays, until newer play takes their space.",
  "Your results, without your name, for good.",
  "What operators did about you, for two years of service, and after a ban or mute a hash of your address, for a day.",
  "Earlier backups, until they are deleted.",
];

/** @param {App} app @param {boolean} guest */
function deleteAccount({ session }, guest) {
  /** @param {Record<string, string>} values */
  const remove = async ({ password }) => {
    await session.deleteAccount(password);
    dialog.close();
    toast("The account is deleted. You are now a new guest.");
  };
  const lost = `${guest ? "" : "password, "}level, ratings, history, wallet, purchases, scores, inbox, friends and place in a guild`;
  const dialog = openDialog(
    "Delete account?",
    form(
      "Delete for good",
      remove,
      h("p", {}, `Your ${lost} are erased. This cannot be undone.`),
      h("p", { class: "muted" }, "This remains in the operator's files:"),
      h("ul", { class: "muted remains" }, ...REMAINS.map((line) => h("li", {}, line))),
      !guest && passwordField("Password", "password", "current"),
    ),
  );
  dialog.classList.add("grave");
}
