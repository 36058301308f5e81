// Building elements. A string always becomes a text node; nothing here can parse markup.

/**
 * `h("a.button.quiet", { href, onclick }, "Open")`. Attributes that are false or missing are left out.
 * @template {string} Tag
 * @param {Tag} tag
 * @param {Attributes | Child} [first]
 * @param {Child[]} children
 * @returns {ElementOf<Tag>}
 */
export function h(tag, first, ...children) {
  const [name = "", ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (first?.constructor === Object) assign(element, /** @type {Attributes} */ (first));
  else children.unshift(/** @type {Child} */ (first));
  if (classes.length) element.classList.add(...classes);
  element.append(...nodes(children));
  return /** @type {ElementOf<Tag>} */ (element);
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  assign(element, attributes);
  element.append(...nodes(children));
  return element;
}

/** @type {(element: Element, attributes: Attributes) => void} */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (typeof value === "function" || name === "value") Reflect.set(element, name, value);
    else element.setAttribute(name, String(value));
  }
}

/** @type {(children: Child[]) => (Node | string)[]} */
const nodes = (children) => children.flatMap((it) => (Array.isArray(it) ? nodes(it) : it ? [it] : []));

/**
 * Replaces an element's children. Focus moves to the new element with the same `data-key`.
 * @type {(element: Element, ...children: Child[]) => void}
 */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-key");
  element.replaceChildren(...nodes(children));
  if (key) find(element, `[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** @type {(within: ParentNode, selector: string) => HTMLElement | null} */
export const find = (within, selector) => within.querySelector(selector);

/** One of the fixed elements of `index.html`. */
export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Redraws an element only if `data` has changed, so that a refresh disturbs nothing else.
 * @type {(element: Element, data: unknown, draw: () => Child) => void}
 */
export function update(element, data, draw) {
  const text = JSON.stringify(data);
  if (drawn.get(element) === text) return;
  drawn.set(element, text);
  fill(element, draw());
}

const ICONS = {
  logo: "M19 6.3a9 9 0 1 0 0 11.4M12 10.5a1.5 1.5 0 1 0 .01 0",
  search: "M11 4a7 7 0 1 0 .01 0M16 16l5 5",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  plus: "M12 5v14M5 12h14",
  check: "M4 13l5 5L20 6",
  cross: "M6 6l12 12M18 6L6 18",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  shield: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6zM9 12l2 2 4-4",
  handoff: "M4 12h15M13 6l6 6-6 6",
  alert: "M12 3L2 20h20zM12 10v4M12 17v.1",
  info: "M12 3a9 9 0 1 0 .01 0M12 11v5M12 8v.1",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  chart: "M5 20v-8M12 20V4M19 20V9",
  theme: "M12 3a9 9 0 1 0 .01 0M12 3v18M12 9h8M12 15h8",
  menu: "M4 6h16M4 12h16M4 18h16",
};

/** @typedef {keyof typeof ICONS} Icon */

export const icon = (/** @type {Icon} */ name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
