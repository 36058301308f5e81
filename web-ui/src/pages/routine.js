// A routine's frame: its name, its controls and its tabs.

import { form, labelled, lineBox } from "../edit/controls.js";
import { changed, get, post } from "../lib/api.js";
import { fill, h, update } from "../lib/dom.js";
import { routineHref } from "../lib/words.js";
import { badge, button, dialog, notice, problem, prose, tabs, toast } from "../parts/basics.js";
import { overview } from "./overview.js";

/** @type {Record<string, { label: string, load: () => Promise<Tab> }>} */
const TABS = {
  "": { label: "Overview", load: async () => overview },
  expand: { label: "Expand its behaviour", load: async () => (await import("./expand.js")).expand },
  checks: { label: "Checks", load: async () => (await import("./checks.js")).checks },
  playground: { label: "Playground", load: async () => (await import("./playground.js")).playground },
};

/** @type {(name: string, tab?: string) => Promise<Page>} */
export async function routinePage(name, tab = "") {
  /** @type {[Shown, Tab]} */
  const [first, makeTab] = await Promise.all([get(`routines/${name}`), TABS[tab]?.load() ?? overview]);
  const [header, trouble] = [h("header.heading"), h("div", { role: "status" })];
  const body = makeTab(first);
  let reads = 0;

  const draw = (/** @type {Shown} */ { routine }) => {
    const { description, revision, paused, shared, origin } = routine;
    update(header, [description, revision, paused, shared, origin], () => [titleOf(routine), tabsOf(routine, tab)]);
  };

  async function refresh() {
    const turn = ++reads;
    const shown = await get(`routines/${name}`, true).catch((error) => error);
    if (turn !== reads || shown.code === "expired") return;
    fill(trouble, shown instanceof Error && problem(shown));
    if (shown instanceof Error) return;
    draw(shown);
    body.show?.(shown);
  }

  draw(first);
  return { title: name, element: h("div.stack", header, trouble, body.element), refresh };
}

/** @type {(routine: Routine, current: string) => HTMLElement} */
function tabsOf({ name, origin }, current) {
  const offered = Object.entries(TABS).filter(([tab]) => origin !== "shared" || !["expand", "checks"].includes(tab));
  return tabs("Routine", offered.map(([tab, { label }]) => [label, routineHref(name, tab), tab === current]));
}

function titleOf(/** @type {Routine} */ routine) {
  const { name, description, version, origin, owner, paused, shared, capabilities } = routine;
  const marks = [
    badge(`v${version}`),
    paused && badge("Paused", "warn"),
    shared && badge("Shared", "accent"),
    origin === "builtin" && badge("Built in"),
    capabilities.length > 0 && badge(`reads ${capabilities.join(", ")}`),
  ];
  const pause = button(paused ? "Resume" : "Pause", () => control(routine, paused ? "resume" : "pause"), { icon: paused ? "play" : "pause", "data-key": "pause" });
  const owned = origin === "own" && [
    button(shared ? "Unshare" : "Share", () => control(routine, shared ? "unshare" : "share"), { "data-key": "share" }),
    button("Rename", () => rename(routine)),
    button("Remove", () => control(routine, "remove")),
  ];
  return [
    h("div.row.spread", h("div.row", h("h1.mono", name), marks), h("div.row", pause, owned)),
    description && h("p.lead", description),
    owner && notice("accent", prose(`Shared from \`${owner}\`, and read-only here. It runs with this project's grants, and a pause here stays here.`)),
    paused && notice("warn", "Agents and scripts cannot call it while it is paused. You can still try it."),
  ];
}

/**
 * Applies a control to the revision on show, and follows the routine to wherever that leaves it.
 * @type {(routine: { name: string, revision: number }, action: string | object) => Promise<void>}
 */
export async function control({ name, revision }, action) {
  const from = location.hash;
  const after = await post("control", { name, revision, action }).catch((error) => {
    changed();
    throw error;
  });
  const href = after.removed ? "#/welcome" : routineHref(after.name);
  const moves = after.removed || after.name !== name || !from.startsWith("#/routines/");
  if (moves && location.hash === from) location.hash = href;
  if (after.removed) {
    const back = () => control(after, action === "undo" ? "redo" : "undo").then(() => toast(`${name} is back.`));
    toast(`Removed ${name}.`, button("Bring it back", back));
  }
  changed();
}

function rename(/** @type {Routine} */ routine) {
  const box = lineBox("New name", routine.name, () => fill(fault), { required: true, autofocus: true });
  const fault = h("div", { role: "status" });
  const submit = () => control(routine, { rename: box.value }).then(() => shown.close(), (error) => fill(fault, problem(error)));
  const shown = dialog("Rename", form(submit, labelled("New name", box), fault, h("div", h("button.primary", "Rename"))));
  box.select();
}
