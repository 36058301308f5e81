// The list of routines, with its search and its keys.

import { get } from "../lib/api.js";
import { byId, fill, find, h, icon, update } from "../lib/dom.js";
import { routineHref } from "../lib/words.js";
import { badge, button, note, problem } from "../parts/basics.js";

const PAGE = 100;
const GROUPS = { own: "This project", shared: "Shared with it", builtin: "Built in" };

/** @type {(routine: Listing) => HTMLElement} */
function entry({ name, description, origin, shared, paused }) {
  const marks = [paused && badge("paused", "warn"), shared && badge("shared", "accent"), origin === "builtin" && h("span.origin", "built in")];
  return item(routineHref(name), name, marks, description);
}

/** @type {(href: string, name: string, marks: Child, about: string) => HTMLElement} */
const item = (href, name, marks, about) =>
  h("a.entry", { href, "data-key": href, tabindex: -1 }, h("span.row", h("span.name", name), marks), h("span.note", about));

/** @type {(proposal: Review) => HTMLElement} */
const proposalEntry = ({ id, name, change, state }) =>
  item(`#/proposals/${id}`, name, state === "staged" ? badge("ready", "good") : badge(state, "bad"), change);

export function createSidebar() {
  const search = h("input", { type: "search", "aria-label": "Search routines", placeholder: "Search", autocomplete: "off" });
  const [list, project] = [h("div.entries"), h("span.project")];
  const menu = button("Routines", () => showList(menu.ariaExpanded !== "true"), { icon: "menu", class: "menu", "aria-expanded": "false" });
  const entries = () => [...list.querySelectorAll("a")];
  let [pages, reads] = [1, 0];
  /** @type {Promise<unknown>} */
  let searched = Promise.resolve();

  function showList(/** @type {boolean} */ shown) {
    menu.ariaExpanded = String(shown);
    document.body.classList.toggle("listing", shown);
  }

  /** @type {(query: string, background: boolean) => Promise<Listings>} */
  async function read(query, background) {
    const offsets = Array.from({ length: pages }, (_, page) => page * PAGE);
    const all = await Promise.all(offsets.map((offset) => get(`library?${new URLSearchParams({ query, offset: `${offset}`, limit: `${PAGE}` })}`, background)));
    const last = all.findIndex((page) => page.next === null);
    return { routines: all.slice(0, last + 1 || pages).flatMap((page) => page.routines), next: all.at(last).next };
  }

  async function refresh(background = true) {
    const [turn, query] = [++reads, search.value.trim()];
    const [{ routines, next }, { proposals }, { root }] = await Promise.all([read(query, background), get("proposals", true), get("session", true)]);
    if (turn !== reads) return;
    project.textContent = root.split("/").at(-1);
    project.title = root;
    update(list, [query, routines, proposals], () => [
      !query && proposals.length > 0 && [h("h2", "To review"), proposals.map(proposalEntry)],
      routines.map((routine, index) => [!query && routine.origin !== routines[index - 1]?.origin && h("h2", GROUPS[routine.origin]), entry(routine)]),
      routines.length === 0 && note("No routine matches."),
      next !== null && button("Show more", () => reload(pages + 1), { class: "quiet" }),
    ]);
    markCurrent();
  }

  function reload(/** @type {number} */ count) {
    pages = count;
    searched = refresh(false).catch((error) => error.code === "expired" || update(list, error.message, () => problem(error)));
  }

  /** The list is one stop for Tab, and arrows move within it. */
  function markCurrent() {
    const here = location.hash.split("/").slice(0, 3).join("/");
    for (const link of byId("sidebar").querySelectorAll("a")) link.ariaCurrent = link.hash === here ? "page" : null;
    const stop = entries().find((link) => link.ariaCurrent) ?? entries()[0];
    for (const link of entries()) link.tabIndex = link === stop ? 0 : -1;
  }

  /** @param {KeyboardEvent} event */
  async function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") search.focus();
    if (!step && !(event.key === "Enter" && event.target === search)) return;
    event.preventDefault();
    await searched;
    const at = entries().findIndex((link) => link === document.activeElement);
    if (step) (at + step < 0 ? search : entries()[at + step])?.focus();
    else entries()[0]?.click();
  }

  search.oninput = () => reload(1);
  search.onkeydown = list.onkeydown = onKey;
  addEventListener("keydown", (event) => {
    const typing = /** @type {Element} */ (event.target).matches("input, textarea, select");
    if (!(event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing)) return;
    event.preventDefault();
    showList(true);
    search.select();
    search.focus();
  });
  byId("sidebar").onclick = ({ target }) => /** @type {Element} */ (target).closest("a") && showList(false);

  const chooseTheme = async () => (await import("./themes.js")).chooseTheme();
  const skip = button("Skip to the page", () => (find(byId("page"), "button, a") ?? byId("page")).focus(), { class: "skip" });
  fill(
    byId("sidebar"),
    skip,
    h("div.brand", h("a", { href: "#/welcome" }, icon("logo"), "Clearings"), project, menu),
    h("label.search", icon("search"), search, h("kbd", { "aria-hidden": true }, "/")),
    list,
    h(
      "div.links",
      h("a", { href: "#/new" }, icon("plus"), "New routine"),
      h("a", { href: "#/checks" }, icon("shield"), "Project checks"),
      h("a", { href: "#/usage" }, icon("chart"), "Usage and learning"),
      button("Theme", chooseTheme, { icon: "theme" }),
    ),
  );
  return { refresh, arrive: markCurrent };
}
