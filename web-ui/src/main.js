// Start-up, routing, and the pulse that brings in what other programs have done.

import { adoptToken, get, link } from "./lib/api.js";
import { byId, fill, h } from "./lib/dom.js";
import { routineHref } from "./lib/words.js";
import { routinePage } from "./pages/routine.js";
import { heading, notice, problem, updateTimes } from "./parts/basics.js";
import { watchLink } from "./shell/expired.js";
import { createSidebar } from "./shell/sidebar.js";

const PULSE_MS = 1500;

const [sidebar, frame] = [createSidebar(), byId("page")];
/** @type {Page | undefined} */
let page;
/** Counts navigations, so that a slow reply cannot take the place of a later page. */
let visits = 0;
let marker = "";

/** @type {(route: string[]) => Promise<Page>} */
async function open([section, name, tab]) {
  if (section === "routines" && name) return routinePage(name, tab);
  if (section === "proposals" && name) return (await import("./pages/review.js")).reviewPage(name);
  if (section === "new") return (await import("./pages/studio.js")).studioPage();
  if (section === "checks") return (await import("./checks/page.js")).checksPage(name);
  if (section === "usage") return (await import("./pages/usage.js")).usagePage();
  return (await import("./pages/welcome.js")).welcomePage();
}

async function navigate({ focus = true } = {}) {
  const visit = ++visits;
  const opened = await open(location.hash.split("/").slice(1)).catch(failedPage);
  if (visit !== visits) return;
  page = opened;
  document.title = `${page.title} · Clearings`;
  const onTab = frame.querySelector(".tabs")?.contains(document.activeElement);
  fill(frame, page.element);
  sidebar.arrive();
  scrollTo(0, 0);
  if (focus && !(onTab && frame.contains(document.activeElement))) frame.focus({ preventScroll: true });
}

/** @type {(error: any) => Page} */
function failedPage(error) {
  const dead = error.code === "expired" || error instanceof TypeError;
  const element = h("div.stack", heading(dead ? "Clearings" : "Nothing to show here", ""), !dead && problem(error));
  return { title: "Unavailable", element, refresh: () => navigate({ focus: false }) };
}

const refresh = () => Promise.allSettled([sidebar.refresh(), page?.refresh?.()]);

async function pulse() {
  const now = document.hidden ? null : await get("pulse", true).catch(() => null);
  if (now && now.marker !== marker) await refresh();
  marker = now?.marker ?? marker;
  updateTimes();
  setTimeout(pulse, PULSE_MS);
}

async function start() {
  if (adoptToken(location.hash)) history.replaceState(null, "", "#/");
  // Asked for apart from the list, so that the routine is on its way while the list is drawn.
  const leading = !location.hash.split("/")[1] && get("library?limit=1").catch(() => null);
  void sidebar.refresh().catch(() => {});
  const first = (await leading)?.routines?.[0];
  if (first?.origin === "own") history.replaceState(null, "", routineHref(first.name));
  await navigate({ focus: false });
  setTimeout(pulse, PULSE_MS);
}

addEventListener("hashchange", ({ oldURL }) => {
  if (!adoptToken(location.hash)) return void navigate();
  // A new link to the same port: the page carries on where it was.
  history.replaceState(null, "", new URL(oldURL).hash || "#/");
  void refresh();
});
link.addEventListener("changed", refresh);
watchLink();

if ("rawJSON" in JSON) await start();
else fill(frame, notice("bad", "This browser would round large numbers. Use Chrome 120, Firefox 135, Safari 18.4 or later."));
