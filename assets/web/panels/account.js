import { fill, h } from "../shell/dom.js";
import { savedAccounts } from "../shell/saved-accounts.js";
import { actionButton, choice, field, form, openDialog, passwordField, toast } from "../shell/widgets.js";

/** @import { App } from "../shell/app.js" */
/** @import { Child } from "../shell/dom.js" */

/** Signing out, or for a guest registering and signing in. @param {App} app */
export function openAccount(app) {
  const { account } = app.client;
  const name = account && h("b", {}, h("bdi", {}, account.name));
  const close = () => dialog.close();
  const signOut = () => app.session.signOut().then(close);
  const dialog = openDialog(
    "Account",
    ...(account && !account.guest
      ? [h("p", {}, "Signed in as ", name, "."), actionButton("Sign out", signOut)]
      : registerOrSignIn(app, name, close)),
    ...otherAccounts(app, account?.id, close),
  );
  /** @type {HTMLElement | null} */ (dialog.querySelector("[name=name]"))?.focus();
}

/** @param {App} app @param {Child} guest @param {() => void} done */
function registerOrSignIn(app, guest, done) {
  const notes = {
    register: ". Choose a name and a password to keep this account and all it has earned.",
    login: ". Signing in leaves this guest behind.",
  };
  const credentials = (/** @type {"register" | "login"} */ call) =>
    credentialsForm(app, call, done, guest && h("p", { class: "muted" }, "You are playing as ", guest, notes[call]));
  const slot = h("div", {}, credentials("register"));
  /** @type {[string, "register" | "login"][]} */
  const options = [
    ["Register", "register"],
    ["I have an account", "login"],
  ];
  return [choice("Register or sign in", options, (call) => fill(slot, credentials(call))), slot];
}

/** @param {App} app @param {"register" | "login"} call @param {() => void} done @param {Child} [note] */
export function credentialsForm({ client, session }, call, done, note) {
  const registers = call === "register";
  const typing = { autocomplete: "username", autocapitalize: "none", spellcheck: "false" };
  return form(
    registers ? "Create account" : "Sign in",
    async ({ name, password }) => {
      await session[call](name, password);
      done();
      toast(`Signed in as ${client.account?.name}.`);
    },
    note,
    field("Name", { name: "name", value: session.registering ?? undefined, ...typing }),
    passwordField("Password", "password", registers ? "new" : "current"),
  );
}

/** A button for each account that the browser is signed in to besides this one. @param {App} app @param {number | undefined} own @param {() => void} done */
export function otherAccounts({ session }, own, done) {
  const buttons = savedAccounts()
    .filter(({ id }) => id !== own)
    .map(({ name, token }) =>
      actionButton(h("span", {}, "Play as ", h("bdi", {}, name)), () => session.start(token).then(done)),
    );
  return buttons.length > 0 ? [h("p", { class: "muted" }, "Also signed in on this browser:"), ...buttons] : [];
}
