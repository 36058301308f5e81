// The project's checks, a tab each: a form, and the report beside it.

import { form } from "../edit/controls.js";
import { changed, follow, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, card, heading, note, notice, problem, prose, tabs } from "../parts/basics.js";
import { reportView } from "../parts/findings.js";
import { journey } from "./journey.js";
import { parity, provider, upgrade } from "./machine.js";
import { schema } from "./schema.js";
import { visual } from "./visual.js";

/** @type {Record<string, Check>} */
const CHECKS = { schema, upgrade, parity, journey, visual, provider };

/** Kept, so that work and reports outlast navigation. @type {Map<string, HTMLElement>} */
const panels = new Map();

/** @type {(path: string, check: Check) => HTMLElement} */
function panel(path, { title, about, fields, view, offer, long }) {
  const report = h("div.stack", { role: "status" }, note("Nothing is checked yet."));
  const outdated = notice("warn", "The form has changed since this check.");
  const submit = h("button.primary", "Check");
  let operation = "";
  const cancel = () => post("cancel", { operation });

  async function ask() {
    const stop = long && h("div", button("Cancel", () => (submit.focus(), cancel())));
    const show = (/** @type {string} */ step) => fill(report, h("ol.progress", h("li", h("span", prose(step)))), stop);
    show("Checking");
    const request = Object.assign({}, ...(await Promise.all(fields.map(({ read }) => read()))));
    const found = await (long ? follow(`check/${path}`, { ...request, operation }, show) : post(`check/${path}`, request));
    return [reportView(found, offer), await view?.(found)];
  }

  async function check() {
    if (submit.ariaDisabled) return;
    [submit.ariaDisabled, outdated.hidden, operation] = ["true", true, crypto.randomUUID()];
    fill(report, await ask().catch(problem));
    submit.ariaDisabled = null;
    changed();
  }

  addEventListener("pagehide", () => long && operation && cancel());
  outdated.hidden = true;
  const asking = form(check, fields.map(({ element }) => element), h("div", submit));
  asking.oninput = () => (outdated.hidden = !operation);
  return h("div.columns.even", card(title, null, note(prose(about)), asking), card("Report", null, outdated, report));
}

/** @type {(tab?: string) => Page} */
export function checksPage(tab) {
  const [path, check] = Object.entries(CHECKS).find(([name]) => name === tab) ?? ["schema", schema];
  panels.set(path, panels.get(path) ?? panel(path, check));
  const header = heading("Project checks", "Evidence before a change. Each routine's contract test is on its own page.");
  header.append(tabs("Checks", Object.entries(CHECKS).map(([name, { title }]) => [title, `#/checks/${name}`, name === path])));
  return { title: `${check.title} check`, element: h("div.stack", header, panels.get(path)) };
}
