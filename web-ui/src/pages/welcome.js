// The first step, for a project that has no routine of its own yet.

import { get } from "../lib/api.js";
import { h, icon, update } from "../lib/dom.js";
import { routineHref } from "../lib/words.js";
import { card, command, heading, note } from "../parts/basics.js";

/** @type {() => Promise<Page>} */
export async function welcomePage() {
  const element = h("div.stack");
  /** @type {(library: Listings) => void} */
  const draw = ({ routines }) => update(element, routines, () => view(routines));
  draw(await get("library"));
  return { title: "Welcome", element, refresh: () => get("library", true).then(draw) };
}

function view(/** @type {Listing[]} */ routines) {
  const own = routines.filter(({ origin }) => origin === "own");
  const tile = (/** @type {Listing} */ { name, description }) =>
    h("a.tile", { href: routineHref(name) }, h("span.mono", name), h("span.note", description));
  return [
    heading(own.length ? "Do it once, then call it" : "Save your first routine", "A routine is a small tested program for a job that your agent keeps redoing. It runs confined, and can only read."),
    h(
      "div.tiles.ways",
      card("Ask your agent", null, note("Connect it once. After a chore, say: “Save that as a routine.”"), command("clearings setup")),
      card("Describe one", null, note("A model drafts the contract, examples and source, and you review them."), h("a.button.primary", { href: "#/new" }, icon("plus"), "Open the studio")),
      card("Write one", null, note("A folder with contract.json, routine.ts and examples."), command("clearings save DIR")),
    ),
    h("h2", own.length ? "Routines" : "Or try one that is ready"),
    h("div.tiles", routines.slice(0, 12).map(tile)),
  ];
}
