// Reads the JSON Schemas that the server derives from its tables' types.

/** @typedef {Record<string, any>} Schema */

/** Shown before a table's other fields. */
const LEADING = ["name", "title", "code", "about"];

/** @param {unknown} value @returns {value is Record<string, any>} */
export const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** What `own` says wins. @param {Schema} base @param {Schema} own @returns {Schema} */
const merged = (base, own) => ({
  ...base,
  ...own,
  properties: { ...base.properties, ...own.properties },
  required: [...(base.required ?? []), ...(own.required ?? [])],
});

/**
 * One schema with all that it refers to or flattens in. It has a single `type`, and `names` if only some texts are
 * allowed, or else `variants` if it is an enum.
 * @param {Schema | boolean} schema @param {Schema} root @returns {Schema}
 */
export function resolve(schema, root) {
  const { $ref, allOf = [], oneOf, anyOf, ...own } = isTable(schema) ? schema : {};
  const target = $ref && ($ref === "#" ? root : root.$defs[decodeURIComponent($ref.split("/").pop())]);
  // TOML has no null: an `Option` is a field that may be left out.
  const choices = (oneOf ?? anyOf ?? []).filter((/** @type {Schema} */ choice) => choice.type !== "null");
  const parts = [target ?? [], allOf, choices.length === 1 ? choices : []].flat();
  const shape = [...parts.map((part) => resolve(part, root)), own].reduce(merged, {});
  shape.type = [shape.type].flat()[0];
  const names = [shape.const ?? shape.enum].flat().filter((name) => typeof name === "string");
  if (names.length > 0) shape.names = names;
  if (choices.length < 2) return shape;
  /** @type {Schema[]} */
  const variants = choices.map((/** @type {Schema} */ choice) => resolve(choice, root));
  if (variants.every((variant) => variant.names)) {
    return { ...shape, type: "string", names: variants.flatMap((variant) => variant.names) };
  }
  const shared = { properties: shape.properties, required: shape.required };
  const unfolded = (/** @type {Schema} */ variant) =>
    variant.variants ?? variant.names?.map((/** @type {string} */ name) => ({ ...variant, names: [name] })) ?? variant;
  return { ...shape, variants: variants.flatMap(unfolded).map((variant) => merged(shared, variant)) };
}

/** The schema of a map's values. A struct has none. @param {Schema} shape @returns {Schema | undefined} */
export const entryOf = (shape) =>
  Object.values(shape.patternProperties ?? {})[0] ?? (shape.additionalProperties || undefined);

/** @param {Schema} shape @param {number} index @returns {Schema} */
export const itemOf = (shape, index) => shape.prefixItems?.[index] ?? shape.items ?? {};

/** The required fields stand in the order of their type's. @param {Schema} shape @returns {string[]} */
export function fieldsOf({ properties, required }) {
  return [...new Set([...LEADING, ...required, ...Object.keys(properties)])].filter((name) => name in properties);
}

/** The field whose text says which variant a table is. @param {Schema[]} variants @returns {string | undefined} */
export const tagOf = (variants) =>
  variants[0].required.find((/** @type {string} */ name) => variants.every((each) => each.properties[name]?.const));

/** @param {Schema[]} variants @param {any} value @returns {Schema | undefined} */
export function variantOf(variants, value) {
  const tag = tagOf(variants);
  if (tag) return variants.find((variant) => variant.properties[tag].const === value?.[tag]);
  const type = Array.isArray(value) ? "array" : typeof value;
  const alike = variants.filter((variant) => variant.type?.replace("integer", "number") === type);
  const fits = (/** @type {Schema} */ { names, required }) =>
    names?.includes(value) ?? required.every((/** @type {string} */ name) => name in value);
  return alike.find(fits) ?? alike[0];
}

/** @param {Schema} variant @param {string} [tag] @returns {string} */
export function variantName(variant, tag) {
  if (tag) return variant.properties[tag].const;
  if (variant.type === "array") return variant.minItems ? `list of ${variant.minItems}` : "list";
  return variant.names?.[0] ?? variant.required[0] ?? variant.type.replace("string", "text");
}

/**
 * The least that has a shape's form, keeping what fits of an earlier value.
 * @param {Schema} shape @param {Schema} root @param {any} [earlier] @returns {any}
 */
export function blank(shape, root, earlier) {
  const inner = (/** @type {Schema} */ schema, /** @type {any} */ value = undefined) =>
    blank(resolve(schema, root), root, value);
  if (shape.variants) return blank(variantOf(shape.variants, earlier) ?? shape.variants[0], root, earlier);
  if (shape.names) return shape.names.includes(earlier) ? earlier : shape.names[0];
  if (shape.type === "array") {
    if (Array.isArray(earlier)) return earlier;
    return Array.from({ length: shape.minItems ?? 0 }, (_, index) => inner(itemOf(shape, index), earlier));
  }
  if (shape.type === "object") {
    const old = isTable(earlier) ? earlier : {};
    const kept = fieldsOf(shape).filter((name) => shape.required.includes(name) || name in old);
    return Object.fromEntries(kept.map((name) => [name, inner(shape.properties[name], old[name])]));
  }
  const [first] = [earlier].flat();
  if (shape.type === "boolean") return first === true;
  if (shape.type === "string") return typeof first === "string" ? first : "";
  return typeof first === "number" ? first : Math.max(shape.minimum ?? 0, 0);
}

/** The first paragraph of its doc comment. @param {Schema} shape @returns {string} */
export const helpOf = (shape) => shape.description?.split("\n\n")[0] ?? "";
