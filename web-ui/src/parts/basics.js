// The small pieces that every page is made of.

import { Refusal } from "../lib/api.js";
import { byId, fill, h, icon } from "../lib/dom.js";
import { ago } from "../lib/words.js";

/** @type {(title: string, aside: Child, ...body: Child[]) => HTMLElement} */
export const card = (title, aside, ...body) =>
  h("section.card", { "aria-label": title }, h("header", h("h2", title), h("div.row", aside)), body);

/** @type {(title: Child, lead: Child) => HTMLElement} */
export const heading = (title, lead) => h("header.heading", h("h1", title), h("p.lead", lead));

/** @type {(text: string, tone?: Tone) => HTMLElement} */
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);

export const note = (/** @type {Child[]} */ ...text) => h("p.note", text);

export function when(/** @type {string} */ time) {
  const element = h("time", { datetime: time }, ago(time));
  element.onpointerenter = () => (element.title = new Date(time).toLocaleString());
  return element;
}

/** Keeps every "5 min ago" true on a page that stays open. */
export function updateTimes() {
  for (const time of document.querySelectorAll("time")) if (time.textContent !== ago(time.dateTime)) fill(time, ago(time.dateTime));
}

/** @type {(label: string, onclick: () => unknown, options?: Attributes & { icon?: Icon }) => HTMLButtonElement} */
export function button(label, onclick, { icon: name, ...attributes } = {}) {
  const act = async () => {
    try {
      await onclick();
    } catch (error) {
      toast(problem(error));
    }
  };
  return h("button", { type: "button", "data-key": label, onclick: act, ...attributes }, name && icon(name), label);
}

/** @type {(name: Icon, label: string, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (name, label, onclick) =>
  button("", onclick, { icon: name, class: "quiet square", "aria-label": label, title: label, "data-key": label });

export const copyButton = (/** @type {string} */ what, /** @type {() => string} */ text) =>
  iconButton("copy", `Copy ${what}`, () => navigator.clipboard.writeText(text()).then(() => toast("Copied.")));

export const command = (/** @type {string} */ line) => h("div.command", h("code", line), copyButton(line, () => line));

/**
 * Buttons of which one is pressed.
 * @type {<T extends string>(label: string, options: T[], chosen: T, choose: (option: T) => unknown) => HTMLElement}
 */
export const segments = (label, options, chosen, choose) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    options.map((it) => button(it, () => choose(it), { "aria-pressed": String(it === chosen), "data-key": label + it })),
  );

/** @type {(label: string, links: [text: string, href: string, current: boolean][]) => HTMLElement} */
export const tabs = (label, links) =>
  h("nav.tabs", { "aria-label": label }, links.map(([text, href, current]) => h("a", { href, "data-key": text, "aria-current": current && "page" }, text)));

export function download(/** @type {File} */ file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

/** The server's sentences mark names and commands with backquotes. */
export const prose = (/** @type {string} */ text) =>
  text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? h("code", piece) : piece));

/** @type {Record<Tone, Icon>} */
const TONE_ICONS = { plain: "info", accent: "info", good: "check", warn: "alert", bad: "cross" };

/** @type {(tone: Tone, ...body: Child[]) => HTMLElement} */
export const notice = (tone, ...body) => h(`div.notice.${tone}`, icon(TONE_ICONS[tone]), h("div", body));

/** @type {(problem: Problem) => Child} */
export const explained = ({ message, hint }) => [h("p", prose(message)), hint && note(prose(hint))];

export const problem = (/** @type {unknown} */ error) =>
  notice("bad", error instanceof Refusal ? explained(error) : String(error));

/** @type {(summary: Child, body: () => Child, open?: boolean) => HTMLDetailsElement} */
export function fold(summary, body, open = false) {
  const inside = h("div.stack", open && body());
  const ontoggle = () => inside.hasChildNodes() || fill(inside, body());
  return h("details", { open, ontoggle }, h("summary", summary), inside);
}

let toastTimer = 0;

export function toast(/** @type {Child[]} */ ...body) {
  const clear = () => fill(byId("toast"));
  fill(byId("toast"), h("div.row", body, iconButton("cross", "Dismiss", clear)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clear, 12_000);
}

/** @type {(title: string, ...body: Child[]) => HTMLDialogElement} */
export function dialog(title, ...body) {
  const close = iconButton("cross", "Close", () => element.close());
  /** @type {HTMLDialogElement} */
  const element = h("dialog", { "aria-label": title, closedby: "any", onclose: () => element.remove() });
  element.append(card(title, close, body));
  document.body.append(element);
  element.showModal();
  return element;
}
