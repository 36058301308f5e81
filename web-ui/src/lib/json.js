// JSON without loss. A number that JavaScript would round or respell is kept as its own text.

/** @type {(text: string) => any} */
export const parse = (text) =>
  JSON.parse(text, (_key, value, /** @type {any} */ context = {}) =>
    typeof value === "number" && String(value) !== context.source ? JSON.rawJSON(context.source) : value,
  );

export const pretty = (/** @type {unknown} */ value) => JSON.stringify(value, null, 2);

/** @type {<T>(value: T) => T} */
export const copy = (value) => parse(JSON.stringify(value));

/** @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** A value's type, as JSON Schema names it. */
export function typeOf(/** @type {unknown} */ value) {
  if (value === null) return "null";
  if (JSON.isRawJSON(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

/** @returns {value is Record<string, any>} */
export const isObject = (/** @type {unknown} */ value) => typeOf(value) === "object";

/**
 * A copy with one field set, or without it when `value` is undefined. Any key is safe.
 * @type {(object: Record<string, any>, key: string, value: unknown) => Record<string, any>}
 */
export function withField(object, key, value) {
  const changed = { ...object, [key]: value };
  if (value === undefined) delete changed[key];
  return changed;
}
