// `check journey`: its secrets, how each step went, and its screenshots.

import { labelled } from "../edit/controls.js";
import { h, update } from "../lib/dom.js";
import { duration } from "../lib/words.js";
import { badge, button, fold, toast } from "../parts/basics.js";
import { outputView, table } from "../parts/output.js";
import { lineField, textField } from "./fields.js";
import { pictureView, pngFile, sides } from "./visual.js";

const EXAMPLE = '{"name": "home", "steps": [{"wait": {"text": "Welcome"}}, {"screenshot": "home"}]}';

/** The names in `{"env": NAME}`. */
function secretNames(/** @type {string} */ text) {
  /** @type {Set<string>} */
  const names = new Set();
  try {
    JSON.parse(text, (key, value) => (key === "env" && names.add(String(value)), value));
  } catch {
    // It is still being typed.
  }
  return [...names];
}

/** The journeys, and a box for each secret that they name. No secret is kept in a draft. @returns {CheckField} */
function journeysField() {
  const [text, boxes] = [textField("journeys", "Journeys", { required: true, placeholder: EXAMPLE }), h("div.pair")];
  /** @type {Map<string, string>} */
  const values = new Map();
  const names = () => secretNames(text.element.querySelector("textarea")?.value ?? "");

  function secretBox(/** @type {string} */ name) {
    const box = h("input", { type: "password", autocomplete: "off", required: true, value: values.get(name) ?? "" });
    box.oninput = () => values.set(name, box.value);
    return labelled(`Secret ${name}`, box);
  }

  function draw() {
    update(boxes, names(), () => names().map(secretBox));
    boxes.hidden = !boxes.hasChildNodes();
  }

  draw();
  text.element.addEventListener("input", draw);
  const read = () => ({ ...text.read(), secrets: Object.fromEntries(names().map((name) => [name, values.get(name)])) });
  return { element: h("div.stack", text.element, boxes), read };
}

/** @type {(walked: Walked) => HTMLElement} */
function stepsFold({ name, ok, steps }) {
  /** @type {(step: Step) => HTMLElement[]} */
  const row = ({ index, kind, status, duration_ms: ms }) => [`${index}. ${kind}`, status, ms !== undefined && duration(ms)].map((it) => h("td", it));
  const inspected = () => steps.map(({ index, controls }) => controls && outputView(`Controls at step ${index}`, controls));
  return fold([name, ok ? badge("passed", "good") : badge("failed", "bad")], () => [table(["Step", "Result", "Time"], steps.map(row)), inspected()], !ok);
}

function screenshotView(/** @type {[string, string]} */ [name, base64]) {
  const png = pngFile(name, base64);
  const offers = sides.map(({ label, choose }) => {
    const use = () => {
      choose(png);
      toast(`${label} is ${png.name}.`, h("a", { href: "#/checks/visual" }, "Compare"));
    };
    return button(`Use as ${label.toLowerCase()}`, use, { class: "quiet" });
  });
  return pictureView(name, png, offers);
}

/** @type {Check<{ journeys: Walked[], screenshots: Record<string, string> }>} */
export const journey = {
  title: "Journey",
  about: "Takes written steps through a loopback page, for real, in a fresh Chromium.",
  fields: [
    journeysField(),
    lineField("url", "Page to start from", { placeholder: "Each journey's own start" }),
    lineField("timeout", "Seconds for each journey", { type: "number", placeholder: "120", min: 1, max: 600 }),
  ],
  long: true,
  view: async ({ journeys, screenshots }) => [h("div.folds", journeys.map(stepsFold)), await Promise.all(Object.entries(screenshots).map(screenshotView))],
};
