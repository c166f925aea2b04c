// What ties the server to a studio's other systems: service tokens, endpoints, secrets and the games' own calls.

import { h } from "../../shell/dom.js";
import { field } from "../../shell/widgets.js";
import { call } from "../api.js";
import { action, counted } from "../parts.js";
import { badge, dateText, heading, jsonField, list, listRow, live, panel, readJson } from "./kit.js";
import { sheet, showSecret } from "./kit.js";

const EVENTS = { result: "Results", wallet: "Wallet changes", account_deleted: "Deleted accounts" };

const nameField = () => field("Name", { name: "name", maxlength: "64", autocomplete: "off", autocapitalize: "none" });

/** @param {string} path @param {string} label @param {string} name @param {string} about */
const removal = (path, label, name, about) =>
  action({ label, title: `${label} ${name}`, about, grave: true }, () => call(path, { name }).then(() => {}));

/** @param {{ tokens: { name: string, scopes: string[], created_unix_s: number }[] }} answer */
function tokens({ tokens: all }) {
  const fields = () => [nameField(), field("Scopes", { name: "scopes", placeholder: "players/grant feed/*" })];
  const about = "A scope is a call, or a section and a star. The token makes those calls under /api/server/.";
  const create = action(
    { label: "New token", submit: "Create", title: "New service token", about, fields },
    async (typed) => {
      const { token } = await call("tokens/create", { name: typed.name, scopes: typed.scopes.match(/[^\s,]+/g) ?? [] });
      showSecret("New token", "It is shown once.", token);
    },
  );
  const rows = all.map(({ name, scopes, created_unix_s }) =>
    listRow(
      name,
      `${scopes.join(", ")} · ${dateText(created_unix_s)}`,
      removal("tokens/revoke", "Revoke", name, "It stops working at once."),
    ),
  );
  return [panel("Service tokens", list("None has been made.", rows), h("div", {}, create))];
}

/** @param {any} endpoint */
function endpointRow({ name, url, events, events_waiting, calls_waiting, failures, problem }) {
  const sends = events.length > 0 ? `${events.join(", ")}: ${events_waiting ? "some wait" : "all sent"}` : "No events";
  const about = h(
    "span",
    {},
    `${url} · ${sends} · ${counted(calls_waiting, "call")} waiting`,
    problem && h("span", { class: "problem" }, ` ${problem}`),
  );
  const retry = action({ label: "Retry", title: `Retry ${name}`, about: "What waits is sent now." }, () =>
    call("endpoints/retry", { name }).then(() => {}),
  );
  const remove = removal("endpoints/remove", "Remove", name, "Its events stop, and the calls that wait for it fail.");
  return listRow(
    name,
    about,
    failures > 0 && badge(`Failed ${counted(failures, "time")}`, "bad"),
    failures > 0 && retry,
    remove,
  );
}

/** @param {{ endpoints: any[] }} answer */
function endpoints({ endpoints: all }) {
  const fields = () => [
    nameField(),
    field("Address", { name: "url", type: "url", placeholder: "https://" }),
    field("Authorization header, if it needs one", { name: "authorization", required: false, autocomplete: "off" }),
    ...Object.entries(EVENTS).map(([name, label]) =>
      h("label", { class: "row" }, h("input", { type: "checkbox", name }), label),
    ),
  ];
  const about = "Games call it by name, and it is sent the events that you tick. One with the same name is replaced.";
  const set = action(
    { label: "Set an endpoint", submit: "Save", title: "Set an endpoint", about, fields },
    async (typed) => {
      const { name, url, authorization } = typed;
      const [events, headers] = [
        Object.keys(EVENTS).filter((kind) => typed[kind]),
        authorization ? { authorization } : {},
      ];
      const { secret } = await call("endpoints/set", { name, url, events, headers });
      if (secret) showSecret("Signing secret", "The endpoint checks signatures with it. It is shown once.", secret);
    },
  );
  return [panel("Endpoints and webhooks", list("None has been set.", all.map(endpointRow)), h("div", {}, set))];
}

/** @param {{ names: string[] }} answer */
function secrets({ names }) {
  const fields = () => [nameField(), field("Secret", { name: "secret", type: "password", autocomplete: "off" })];
  const about =
    "A game's routes read it by name, to check a provider's signatures. It is never shown again, and replaces one of the same name.";
  const set = action({ label: "Set a secret", submit: "Save", title: "Set a secret", about, fields }, (typed) =>
    call("secrets/set", typed).then(() => "Saved."),
  );
  const rows = names.map((name) =>
    listRow(name, "", removal("secrets/remove", "Remove", name, "Routes that need it refuse.")),
  );
  return [panel("Secrets", list("None has been set.", rows), h("div", {}, set))];
}

/** @param {{ calls: string[] }} answer */
function gameCalls({ calls }) {
  const rows = calls.map((path) => {
    const about = "It runs in a transaction, and is audited.";
    const run = action(
      { label: "Call", title: path, about, fields: () => [jsonField("Body", "body", {})] },
      async ({ body }) => showSecret("Answer", path, JSON.stringify(await call(path, readJson(body)), null, 2)),
    );
    return listRow(path, about, run);
  });
  return [rows.length > 0 && panel("The games' own calls", list("", rows))];
}

/** @param {AbortSignal} signal */
export const servicesScreen = (signal) =>
  sheet(
    heading("Services", "Who may call this server, and whom it calls."),
    live(() => ["tokens/list"], tokens, signal).element,
    live(() => ["endpoints/list"], endpoints, signal).element,
    live(() => ["secrets/list"], secrets, signal).element,
    live(() => ["game/calls"], gameCalls, signal).element,
  );
