import { h } from "../../../shell/dom.js";
import { attempt, field, form } from "../../../shell/widgets.js";
import { amountField, button, card, entry, fields, note, picker, scopedDialog, unitList } from "../parts.js";
import { GRADES } from "../universe.js";
import { TASKS, phrases } from "../words.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Colony } from "./colony.js" */
/** @import { DefineRole, RoleRow } from "../schema.js" */
/** @typedef {Omit<RoleRow, "effort"> & { effort: Iterable<number> }} Role */

/** @param {Colony} colony */
export const idleAt = ({ row }) => [...row().assigned].reduce((rest, people) => rest - people, row().people);

/** @param {Universe} universe @param {Scope} scope @param {Colony} colony */
export function rolesCard(universe, scope, colony) {
  const describe = (/** @type {Role} */ { effort, resource }) =>
    phrases(
      ...[...effort].map((percent, task) => percent > 0 && `${percent}% ${TASKS[task].toLowerCase()}`),
      resource > 0 && `only ${universe.goodName(resource * GRADES)}`,
    );
  const freeSlot = () =>
    [...colony.row().assigned.keys()].find((slot) => universe.units("role", (it) => it.slot === slot).length === 0);
  const create = (/** @type {number} */ slot) =>
    editRole(universe, scope, { slot, name: "", effort: TASKS.map(() => 100 / TASKS.length), resource: 0 });
  return card(
    "Roles",
    note(scope.text(() => `Idle people: ${idleAt(colony)}. Change a number to put them to work.`)),
    unitList(universe, scope, "role", "", (role, _unit, inner) =>
      entry(
        inner.text(() => role().name, h("bdi")),
        [inner.text(() => describe(role()))],
        headcount(universe, inner, colony, role),
        button("Edit", () => editRole(universe, inner, role())),
      ),
    ),
    scope.part(freeSlot, (slot) => slot !== undefined && button("New role", () => create(slot))),
  );
}

/** @param {Universe} universe @param {Scope} scope @param {Colony} colony @param {() => Role} role */
function headcount(universe, scope, { unit, row }, role) {
  const input = h("input", { type: "number", min: "0", required: true });
  const { slot } = role();
  input.addEventListener("change", () => {
    if (!input.reportValidity()) return;
    void attempt(() => universe.room.request("assign", { colony: unit, slot, people: input.valueAsNumber }));
  });
  scope.keep(() => {
    input.ariaLabel = `People as ${role().name}`;
    if (document.activeElement !== input) input.value = `${row().assigned[slot]}`;
  });
  return input;
}

/** @param {Universe} universe @param {Scope} scope @param {Role} role */
function editRole(universe, scope, { slot, name, effort, resource }) {
  /** @type {[number, string][]} */
  const resources = universe.rules.items.filter((item) => item.resource).map((item) => [item.code, item.name]);
  const save = async (/** @type {Record<string, string>} */ values) => {
    const shares = /** @type {DefineRole["effort"]} */ (TASKS.map((task) => Number(values[task])));
    await universe.room.request("define_role", {
      slot,
      name: values.name,
      effort: shares,
      resource: Number(values.resource),
    });
    dialog.close();
  };
  const shares = [...effort].map((percent, task) => amountField(TASKS[task], TASKS[task], percent, 0, 100));
  const dialog = scopedDialog(
    scope,
    "Role",
    form(
      "Save",
      save,
      field("Name", { name: "name", value: name, autocomplete: "off" }),
      note("Share out 100% of their effort. A role is the same in all your colonies."),
      fields(...shares),
      picker(scope, "Gathers", "resource", () => [[0, "Every resource"], ...resources], resource).element,
    ),
  );
}
