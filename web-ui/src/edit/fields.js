// A form made from a schema. What no control can show without loss is edited as JSON, in place.

import { fill, find, h } from "../lib/dom.js";
import { same, withField } from "../lib/json.js";
import { button, iconButton, note } from "../parts/basics.js";
import { allValid, checkbox, jsonBox, numberBox, select, textBox } from "./controls.js";
import { blank, fits, shapeOf } from "./schema.js";

const MAX_ITEMS = 50;

/** @type {(slot: Slot) => HTMLElement} */
export function control(slot) {
  const { value, set } = slot;
  const [shape, label] = [shapeOf(slot.schema, slot.root), slot.path || slot.title];
  const chosen = shape.choices?.findIndex((choice) => same(choice, value)) ?? -1;
  if (shape.choices && chosen >= 0) {
    const names = shape.choices.map((choice) => (typeof choice === "string" ? choice : JSON.stringify(choice)));
    return select(label, names, chosen, (index) => set(shape.choices?.[index]));
  }
  const type = fits(shape, value) && shape.type;
  if (type === "string" && !value.includes("\r")) return textBox(label, value, set);
  if (type === "number" || type === "integer") return numberBox(label, value, set);
  if (type === "boolean") return select(label, ["true", "false"], value ? 0 : 1, (index) => set(index === 0));
  if (type === "object" && shape.properties) return objectFields(slot, shape);
  if (type === "array" && !shape.prefixItems && value.length <= MAX_ITEMS) return listItems(slot, shape);
  return jsonBox(label, value, set);
}

/**
 * A name, a control and its switches. A value of undefined is a field that is left out.
 * @type {(name: string, slot: Slot, options: { optional?: boolean, remove?: () => void }) => HTMLElement}
 */
function row(name, slot, { optional, remove }) {
  const [element, shape] = [h("div.field"), shapeOf(slot.schema, slot.root)];
  let { value } = slot;
  const set = (/** @type {unknown} */ typed) => slot.set((value = typed));
  const replace = (/** @type {unknown} */ fresh) => {
    set(fresh);
    draw();
    if (!element.contains(document.activeElement)) find(element, "textarea, input, select, button")?.focus();
  };
  const start = () => replace(blank(slot.schema, slot.root));

  function draw() {
    const type = [shape.choices ? "choice" : ((shape.format !== name && shape.format) || (shape.type ?? "JSON")), optional && "optional"];
    const title = h("div.name", h("span.mono", name), h("span.note", type.filter(Boolean).join(", ")));
    const about = typeof shape.description === "string" && note(shape.description);
    if (value === undefined) {
      const add = button("Set", start, { icon: "plus", class: "quiet", "aria-label": `Set ${slot.path}`, "data-key": null });
      const usual = "default" in shape && note("Default: ", h("code", JSON.stringify(shape.default)));
      return fill(element, title, h("div.value", h("div.row", add, usual), about));
    }
    const isNull = value === null && !!shape.nullable;
    const switches = [
      shape.nullable && checkbox("null", isNull, (on) => (on ? replace(null) : start()), `${slot.path} is null`),
      (optional || remove) && iconButton(remove ? "trash" : "cross", `Remove ${slot.path}`, remove ?? (() => replace(undefined))),
    ];
    fill(element, title, h("div.value", h("div.line", !isNull && control({ ...slot, value, set }), switches), about));
  }
  draw();
  return element;
}

/** @type {(slot: Slot, shape: Shape) => HTMLElement} */
function objectFields(slot, { properties = {}, required = [] }) {
  let { value } = slot;
  const rows = [...new Set([...Object.keys(properties), ...Object.keys(value)])].map((key) => {
    const set = (/** @type {unknown} */ field) => slot.set((value = withField(value, key, field)));
    const path = slot.path ? `${slot.path}.${key}` : key;
    const field = { ...slot, schema: properties[key], path, value: Object.hasOwn(value, key) ? value[key] : undefined, set };
    return row(key, field, { optional: !required.includes(key) });
  });
  return h("div.fields", rows.length ? rows : note("It has no fields."));
}

/** @type {(slot: Slot, shape: Shape) => HTMLElement} */
function listItems(slot, { items }) {
  const element = h("div.fields.items");
  /** @type {unknown[]} */
  let list = slot.value;
  const replace = (/** @type {unknown[]} */ fresh) => {
    if (!allValid(element)) return;
    slot.set((list = fresh));
    draw();
    find(element, ":scope > div:last-child > button")?.focus();
  };
  const item = (/** @type {unknown} */ value, /** @type {number} */ index) => {
    const set = (/** @type {unknown} */ typed) => slot.set((list = list.with(index, typed)));
    const remove = () => replace(list.toSpliced(index, 1));
    return row(String(index + 1), { ...slot, schema: items, path: `${slot.path}[${index}]`, value, set }, { remove });
  };
  const add = () => replace([...list, blank(items, slot.root)]);
  const more = h("div", button("Add item", add, { icon: "plus", class: "quiet", "aria-label": `Add item to ${slot.path || slot.title}` }));
  const draw = () => fill(element, list.map(item), more);
  draw();
  return element;
}
