// Text boxes and their kin. Each reports a value only when it is valid, and otherwise blocks its form.

import { h } from "../lib/dom.js";
import { parse, typeOf } from "../lib/json.js";

/** @type {(control: Box, message: string) => void} */
export function complain(control, message) {
  control.setCustomValidity(message);
  control.ariaInvalid = String(Boolean(message));
}

/**
 * A box that grows with its text. Browsers turn CRLF into LF, so text that had it gets it back.
 * @type {(label: string, text: string, set: (text: string, box: HTMLTextAreaElement) => void, more?: Attributes) => HTMLTextAreaElement}
 */
export function textBox(label, text, set, more) {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const box = h("textarea", { "aria-label": label, "data-key": label, rows: 1, spellcheck: "false", autocapitalize: "off", value: text, ...more });
  box.oninput = () => set(box.value.replaceAll("\n", lineEnd), box);
  return box;
}

/** @type {(label: string, text: string, set: (text: string) => void, more?: Attributes) => HTMLInputElement} */
export function lineBox(label, text, set, more) {
  const box = h("input", { "aria-label": label, "data-key": label, spellcheck: "false", autocapitalize: "off", autocomplete: "off", value: text, ...more });
  box.oninput = () => set(box.value);
  return box;
}

/** The value of JSON text, or undefined after a complaint. */
export function parsed(/** @type {Box} */ control) {
  try {
    complain(control, "");
    return parse(control.value);
  } catch (error) {
    complain(control, `This is not JSON: ${/** @type {Error} */ (error).message}`);
  }
}

/** @type {(label: string, value: unknown, set: (value: unknown) => void) => HTMLElement} */
export const jsonBox = (label, value, set) =>
  textBox(label, JSON.stringify(value, null, JSON.stringify(value).length > 60 ? 2 : 0), (_, box) => {
    const typed = parsed(box);
    if (typed !== undefined) set(typed);
  });

/** Not `type="number"`, which rounds. @type {typeof jsonBox} */
export function numberBox(label, value, set) {
  const box = lineBox(label, JSON.stringify(value), () => {
    const typed = parsed(box);
    if (typeOf(typed) === "number") set(typed);
    else complain(box, "Enter a number, such as 12 or 0.5.");
  });
  return box;
}

/** @type {(label: string, options: string[], chosen: number, choose: (index: number) => void) => HTMLSelectElement} */
export function select(label, options, chosen, choose) {
  const choices = options.map((text, index) => h("option", { selected: index === chosen }, text));
  const box = h("select", { "aria-label": label, "data-key": label }, choices);
  box.onchange = () => choose(box.selectedIndex);
  return box;
}

/** @type {(text: string, checked: boolean, set: (checked: boolean) => void, label?: string) => HTMLElement} */
export function checkbox(text, checked, set, label = text) {
  const box = h("input", { type: "checkbox", checked, "aria-label": label, "data-key": label });
  box.onchange = () => set(box.checked);
  return h("label.check", box, text);
}

/** @type {(title: string, control: HTMLElement) => HTMLElement} */
export const labelled = (title, control) => h("label.stack.tight", h("span.label", title), control);

/** Whether every box within `element` is valid. If not, the browser points at the first. */
export const allValid = (/** @type {Element} */ element) =>
  [...element.querySelectorAll("input, textarea")].every((box) => /** @type {Box} */ (box).reportValidity());

/**
 * A form that Ctrl+Enter submits from any box.
 * @type {(submit: () => unknown, ...body: Child[]) => HTMLFormElement}
 */
export function form(submit, ...body) {
  const element = h("form.stack", body);
  element.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  element.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    element.requestSubmit();
  };
  // A complaint about a box in a closed fold could not be shown.
  element.addEventListener("invalid", ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""), true);
  return element;
}
