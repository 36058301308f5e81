// The fields of a check's form. Each reads as a part of its request.

import { checkbox, labelled, lineBox, textBox } from "../edit/controls.js";
import { Refusal } from "../lib/api.js";
import { draft } from "../lib/drafts.js";
import { h } from "../lib/dom.js";
import { problem, toast } from "../parts/basics.js";

/** @type {(file: Blob, method: "readAsText" | "readAsDataURL") => Promise<string>} */
export const contents = (file, method) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Refusal({ message: "The file has changed or gone. Choose it again." }));
    reader[method](file);
  });

async function textOf(/** @type {File} */ file) {
  if (file.size > 4 << 20) throw new Refusal({ message: `${file.name} is over 4 MiB.` });
  const text = await contents(file, "readAsText");
  if (text.includes("\ufffd")) throw new Refusal({ message: `${file.name} is not UTF-8 text.` });
  return text;
}

/** A box whose text is kept as a draft. @type {(make: typeof textBox | typeof lineBox, label: string, more?: Attributes) => Box} */
function kept(make, label, more) {
  const state = draft(`check:${label}`, () => ({ text: "" }));
  return make(label, state.text, (text) => (state.text = text), more);
}

/** Text that is typed, or opened from a file. @type {FieldMaker<[more?: Attributes]>} */
export function textField(key, label, more) {
  const box = kept(textBox, label, { class: "tall", ...more });
  const file = h("input", { type: "file", "aria-label": `${label}, from a file` });
  file.onchange = async () => {
    const [chosen] = file.files ?? [];
    box.value = (chosen && (await textOf(chosen).catch((error) => toast(problem(error))))) ?? box.value;
    // So that the same file can be chosen again.
    file.value = "";
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const element = h("div.stack.tight", labelled(label, box), h("label.button.quiet.opener", "Open a file", file));
  return { element, read: () => ({ [key]: box.required || box.value.trim() ? box.value : undefined }) };
}

/** @type {FieldMaker<[more: Attributes]>} */
export function lineField(key, label, more) {
  const box = kept(lineBox, label, more);
  const value = () => box.value && more.type === "number" ? Number(box.value) : box.value.trim() || undefined;
  return { element: labelled(label, box), read: () => ({ [key]: value() }) };
}

/** @type {FieldMaker<[placeholder: string]>} */
export function listField(key, label, placeholder) {
  const box = kept(textBox, label, { placeholder });
  return { element: labelled(`${label}, one a line`, box), read: () => ({ [key]: box.value.match(/\S(.*\S)?/g) ?? [] }) };
}

/** @type {FieldMaker} */
export function flagField(key, label) {
  let on = false;
  return { element: checkbox(label, on, (checked) => (on = checked)), read: () => ({ [key]: on }) };
}
