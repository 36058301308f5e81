// What a form needs to know of a JSON Schema. The server alone decides what is valid.

import { isObject, typeOf, withField } from "../lib/json.js";

const MAX_DEPTH = 8;

/** @type {(root: Schema, reference: string) => Schema} */
const pointedAt = (root, reference) =>
  reference.split("/").slice(1).reduce((at, key) => at?.[key.replaceAll("~1", "/").replaceAll("~0", "~")], root);

/**
 * A schema with its reference followed and `null` set apart. `type` is one name, or missing.
 * @type {(schema: Schema, root: Schema, depth?: number) => Shape}
 */
export function shapeOf(schema, root, depth = 0) {
  if (!isObject(schema) || depth > MAX_DEPTH) return {};
  const { $ref, anyOf, oneOf, ...own } = schema;
  const over = (/** @type {Schema} */ inner) => ({ ...(isObject(inner) && inner), ...own });
  if (typeof $ref === "string" && /^#(\/|$)/.test($ref)) return shapeOf(over(pointedAt(root, $ref)), root, depth + 1);
  const options = [anyOf ?? oneOf ?? []].flat();
  const others = options.filter((option) => option?.type !== "null");
  if (options.length === 2 && others.length === 1) return { ...shapeOf(over(others[0]), root, depth + 1), nullable: true };
  const types = [own.type ?? (own.properties ? "object" : [])].flat();
  const named = types.filter((type) => type !== "null");
  const choices = own.enum ?? ("const" in own ? [own.const] : undefined);
  return { ...own, choices, type: named.length === 1 ? named[0] : undefined, nullable: !choices && types.includes("null") };
}

/** Whether a value is of the kind that the shape's own control can show. */
export const fits = (/** @type {Shape} */ { type }, /** @type {unknown} */ value) =>
  typeOf(value) === (type === "integer" ? "number" : type);

/**
 * A value to start from.
 * @type {(schema: Schema, root?: Schema, depth?: number) => any}
 */
export function blank(schema, root = schema, depth = 0) {
  const shape = shapeOf(schema, root);
  if (shape.default != null) return shape.default;
  if (shape.choices) return shape.choices[0] ?? null;
  if (depth > MAX_DEPTH || (depth > 0 && shape.nullable)) return null;
  if (shape.type !== "object") return { string: "", number: 0, integer: 0, boolean: false, array: [] }[shape.type ?? ""] ?? null;
  return (shape.required ?? []).reduce((all, key) => withField(all, key, blank(shape.properties?.[key], root, depth + 1)), {});
}
