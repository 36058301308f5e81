// The fields of a check's form. Each reads as a part of the request, and an empty one is left out.

import { checkbox, labelled, lineBox, textBox } from "../edit/controls.js";
import { Refusal } from "../lib/api.js";
import { draft } from "../lib/drafts.js";
import { h } from "../lib/dom.js";
import { problem, toast } from "../parts/basics.js";

const MAX_TEXT_BYTES = 4 << 20;

/** @type {(file: Blob, method: "readAsText" | "readAsDataURL") => Promise<string>} */
export const contents = (file, method) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Refusal({ message: "A file has changed or gone since it was chosen. Choose it again." }));
    reader[method](file);
  });

async function textOf(/** @type {File} */ file) {
  if (file.size > MAX_TEXT_BYTES) throw new Refusal({ message: `${file.name} is over 4 MiB. The command line takes larger files.` });
  const text = await contents(file, "readAsText");
  if (text.includes("\ufffd")) throw new Refusal({ message: `${file.name} is not UTF-8 text.` });
  return text;
}

const typed = (/** @type {string} */ label) => draft(`check:${label}`, () => ({ text: "" }));

/** Text that is typed, or opened from a file. @type {FieldMaker<[more?: Attributes]>} */
export function textField(key, label, more) {
  const state = typed(label);
  const box = textBox(label, state.text, (text) => (state.text = text), { class: "tall", ...more });
  const file = h("input", { type: "file", "aria-label": `${label}, from a file` });
  file.onchange = async () => {
    const [chosen] = file.files ?? [];
    const text = chosen && (await textOf(chosen).catch((error) => toast(problem(error))));
    box.value = text ?? box.value;
    // So that choosing the same file again reads it again.
    file.value = "";
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const element = h("div.stack.tight", labelled(label, box), h("label.button.quiet.opener", "Open a file", file));
  return { element, read: () => ({ [key]: box.required || state.text.trim() ? state.text : undefined }) };
}

/** @type {FieldMaker<[placeholder: string]>} */
export function lineField(key, label, placeholder) {
  const state = typed(label);
  const box = lineBox(label, state.text, (text) => (state.text = text), { placeholder });
  return { element: labelled(label, box), read: () => ({ [key]: state.text.trim() || undefined }) };
}

/** @type {FieldMaker<[range: Attributes]>} */
export function numberField(key, label, range) {
  const state = typed(label);
  const box = lineBox(label, state.text, (text) => (state.text = text), { type: "number", ...range });
  return { element: labelled(label, box), read: () => ({ [key]: box.value ? box.valueAsNumber : undefined }) };
}

/** One item a line. @type {FieldMaker<[placeholder: string, option?: string]>} */
export function listField(key, label, placeholder, option) {
  const state = typed(label);
  const box = textBox(label, state.text, (text) => (state.text = text), { placeholder });
  return { element: labelled(`${label}, one a line${option ? ` (${option})` : ""}`, box), read: () => ({ [key]: state.text.split("\n").map((it) => it.trim()).filter(Boolean) }) };
}

/** @type {FieldMaker} */
export function flagField(key, label) {
  let on = false;
  return { element: checkbox(label, on, (checked) => (on = checked)), read: () => ({ [key]: on }) };
}
