// One JSON value, edited as a form or as text, with nothing lost between the two.

import { fill, h } from "../lib/dom.js";
import { pretty } from "../lib/json.js";
import { segments } from "../parts/basics.js";
import { allValid, parsed, textBox } from "./controls.js";
import { control } from "./fields.js";

/**
 * Edits `state` in place, with `asForm` drawing the form.
 * @type {(title: string, state: Editing, asForm: (set: (value: unknown) => void) => Child) => HTMLElement}
 */
export function twoWayEditor(title, state, asForm) {
  const element = h("div.stack.tight", { role: "group", "aria-label": title });

  function asText(/** @type {string} */ text) {
    const fault = h("p.fault");
    /** @type {(typed: string, box: HTMLTextAreaElement) => void} */
    const read = (typed, box) => {
      const value = parsed(box);
      Object.assign(state, { text: typed }, value !== undefined && { value });
      fill(fault, box.validationMessage);
    };
    const box = textBox(`${title} as JSON`, text, read, { class: "tall" });
    read(text, box);
    return [box, fault];
  }

  function choose(/** @type {"Form" | "JSON"} */ view) {
    if (!allValid(element)) return;
    state.text = view === "JSON" ? (state.text ?? pretty(state.value)) : undefined;
    draw();
  }

  function draw() {
    const views = segments(`${title} view`, ["Form", "JSON"], state.text === undefined ? "Form" : "JSON", choose);
    const body = state.text === undefined ? asForm((value) => (state.value = value)) : asText(state.text);
    fill(element, h("div.row.spread", h("h3", title), views), body);
  }
  draw();
  return element;
}

/** @type {(title: string, schema: Schema, state: Editing) => HTMLElement} */
export const valueEditor = (title, schema, state) =>
  twoWayEditor(title, state, (set) => control({ root: schema, schema, title, path: "", value: state.value, set }));
