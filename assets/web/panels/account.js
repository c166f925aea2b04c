import { fill, h } from "../shell/dom.js";
import { actionButton, choice, field, form, openDialog, toast } from "../shell/widgets.js";

/** @import { App } from "../shell/app.js" */

/** Signing out, or for a guest registering and signing in. @param {App} app */
export function openAccount({ client, session }) {
  const { account } = client;
  const body = h("div", { class: "stack" });
  const dialog = openDialog("Account", body);

  if (account && !account.guest) {
    const signOut = () => session.signOut().then(() => dialog.close());
    fill(
      body,
      h("p", {}, "Signed in as ", h("b", {}, h("bdi", {}, account.name)), "."),
      actionButton("Sign out", signOut),
    );
    return;
  }

  /** @param {"register" | "login"} call */
  const credentials = (call) => {
    const registers = call === "register";
    const guest = account && h("b", {}, h("bdi", {}, account.name));
    const note = registers
      ? ". Choose a name and a password to keep this account and all it has earned."
      : ". Signing in leaves this guest behind.";
    return form(
      registers ? "Create account" : "Sign in",
      async ({ name, password }) => {
        await client[call](name, password);
        dialog.close();
        toast(`Signed in as ${client.account?.name}.`);
      },
      guest && h("p", { class: "muted" }, "You are playing as ", guest, note),
      field("Name", { name: "name", autocomplete: "username", autocapitalize: "none", spellcheck: "false" }),
      field("Password", {
        name: "password",
        type: "password",
        autocomplete: registers ? "new-password" : "current-password",
      }),
    );
  };
  const slot = h("div", {}, credentials("register"));
  /** @type {[string, "register" | "login"][]} */
  const options = [
    ["Register", "register"],
    ["I have an account", "login"],
  ];
  fill(
    body,
    choice("Register or sign in", options, (call) => fill(slot, credentials(call))),
    slot,
  );
  slot.querySelector("input")?.focus();
}
