// A schema's fields and their simple types. Each edit sets one keyword, so every other rule stays.

import { fill, h } from "../lib/dom.js";
import { isObject, withField } from "../lib/json.js";
import { button, iconButton, note } from "../parts/basics.js";
import { checkbox, lineBox, select } from "./controls.js";
import { twoWayEditor } from "./value.js";

const TYPES = ["string", "number", "integer", "boolean", "array", "object"];
const SHOWN = ["type", "properties", "required", "items", "description", "title"];

/** @type {(title: string, state: Editing) => HTMLElement} */
export const schemaEditor = (title, state) => twoWayEditor(title, state, (set) => node(title, state.value, set));

/**
 * One schema: its type, the rules that stay as they are, and what it holds.
 * @type {(path: string, start: Schema, put: (schema: Schema) => void, tools?: Child) => HTMLElement}
 */
function node(path, start, put, tools) {
  const element = h("div.stack.tight");
  let schema = start === true ? {} : start;
  const set = (/** @type {string} */ keyword, /** @type {unknown} */ value) => put((schema = withField(schema, keyword, value)));

  function draw() {
    if (!isObject(schema)) return fill(element, h("div.row", h("code", JSON.stringify(schema)), tools));
    const { type } = schema;
    const choices = TYPES.includes(type) ? TYPES : [type, ...TYPES];
    const names = choices.map((it) => (it === undefined ? "any" : [it].flat().join(" or ")));
    const choose = (/** @type {number} */ index) => {
      set("type", choices[index]);
      draw();
    };
    const kept = Object.keys(schema).filter((keyword) => !SHOWN.includes(keyword));
    const items = type === "array" && !Array.isArray(schema.items) && node(`${path}[]`, schema.items ?? {}, (it) => set("items", it));
    fill(
      element,
      h("div.row", select(`Type of ${path}`, names, choices.indexOf(type), choose), tools),
      kept.length > 0 && note("Also in force: ", kept.map((keyword) => [h("code", keyword), " "])),
      items && h("div.fields", field("each item", items)),
      (type === "object" || isObject(schema.properties)) && h("div.fields", Object.keys(schema.properties ?? {}).map(property), adder()),
    );
  }

  /** @type {(key: string, required: boolean) => void} */
  function require(key, required) {
    const others = [schema.required ?? []].flat().filter((name) => name !== key);
    if (required || schema.required) set("required", required ? [...others, key] : others);
  }

  /** @type {(key: string, value: Schema) => void} */
  const setProperty = (key, value) => set("properties", withField(schema.properties ?? {}, key, value));

  function property(/** @type {string} */ key) {
    const place = `${path}.${key}`;
    const remove = () => {
      require(key, false);
      setProperty(key, undefined);
      draw();
    };
    const required = checkbox("required", [schema.required].flat().includes(key), (on) => require(key, on), `${place} is required`);
    const switches = [required, iconButton("cross", `Remove ${place}`, remove)];
    return field(key, node(place, schema.properties[key], (it) => setProperty(key, it), switches));
  }

  function adder() {
    const add = () => {
      const key = box.value.trim();
      if (!key || Object.hasOwn(schema.properties ?? {}, key)) return box.focus();
      setProperty(key, { type: "string" });
      draw();
    };
    const box = lineBox(`New field of ${path}`, "", () => {}, { placeholder: "new field" });
    box.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      add();
    };
    return h("div.line.adder", box, button("Add", add, { icon: "plus", "aria-label": `Add field to ${path}`, "data-key": path }));
  }

  draw();
  return element;
}

/** @type {(name: string, editor: HTMLElement) => HTMLElement} */
const field = (name, editor) => h("div.field", h("div.name.mono", name), editor);
