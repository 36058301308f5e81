// The fields of a check's form. Each reads as a part of the request, and an empty one is left out.

import { checkbox, labelled, lineBox, textBox } from "../edit/controls.js";
import { draft } from "../lib/drafts.js";
import { h } from "../lib/dom.js";

/** @type {(file: Blob, method: "readAsText" | "readAsDataURL") => Promise<string>} */
export const contents = (file, method) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader[method](file);
  });

const typed = (/** @type {string} */ label) => draft(`check:${label}`, () => ({ text: "" }));

/** Text that is typed, or opened from a file. @type {(key: string, label: string, more?: Attributes) => CheckField} */
export function textField(key, label, more) {
  const state = typed(label);
  const box = textBox(label, state.text, (text) => (state.text = text), { class: "tall", ...more });
  const file = h("input", { type: "file", "aria-label": `${label}, from a file` });
  file.onchange = async () => {
    const [chosen] = file.files ?? [];
    if (chosen) box.value = await contents(chosen, "readAsText");
    // So that choosing the same file again reads it again.
    file.value = "";
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const element = h("div.stack.tight", labelled(label, box), h("label.button.quiet.opener", "Open a file", file));
  return { element, read: () => ({ [key]: state.text.trim() ? state.text : undefined }) };
}

/** @type {(key: string, label: string, placeholder: string) => CheckField} */
export function lineField(key, label, placeholder) {
  const state = typed(label);
  const box = lineBox(label, state.text, (text) => (state.text = text), { placeholder });
  return { element: labelled(label, box), read: () => ({ [key]: state.text.trim() || undefined }) };
}

/** @type {(key: string, label: string, range: { placeholder: string, min: number, max: number, step?: "any" }) => CheckField} */
export function numberField(key, label, range) {
  const box = h("input", { type: "number", ...range });
  return { element: labelled(label, box), read: () => ({ [key]: box.value ? box.valueAsNumber : undefined }) };
}

/** One item a line. @type {(key: string, label: string, placeholder: string) => CheckField} */
export function listField(key, label, placeholder) {
  const state = typed(label);
  const box = textBox(label, state.text, (text) => (state.text = text), { placeholder });
  return { element: labelled(`${label}, one a line`, box), read: () => ({ [key]: state.text.split("\n").map((it) => it.trim()).filter(Boolean) }) };
}

/** @type {(key: string, label: string) => CheckField} */
export function flagField(key, label) {
  let on = false;
  return { element: checkbox(label, on, (checked) => (on = checked)), read: () => ({ [key]: on }) };
}
