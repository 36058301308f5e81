// `check contract` on a routine.

import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { badge, button, card, fold, note, problem, prose } from "../parts/basics.js";
import { reportView } from "../parts/findings.js";
import { table } from "../parts/output.js";
import { addExample } from "./expansion.js";

/** @type {Record<string, string>} */
const KINDS = { example: "Its examples", valid: "Valid inputs", invalid: "Invalid inputs", damaged: "Damaged files" };

/** @type {(group: [string, Case[]]) => HTMLElement} */
function casesFold([kind, cases]) {
  const ending = (/** @type {Case} */ { outcome }) => outcome.replaceAll("_", " ");
  const tally = [...Map.groupBy(cases, ending)].map(([words, { length }]) => badge(`${length} ${words}`));
  return fold([KINDS[kind] ?? kind, tally], () => table(["Case", "Outcome"], cases.map((it) => [h("td", prose(it.name)), h("td", ending(it))])));
}

/** @type {Tab} */
export function checks({ routine }) {
  const report = h("div.stack", { role: "status" });
  let seed = 0;

  /** @type {(finding: Finding) => Child} */
  function offer({ example, message }) {
    if (!example || routine.origin !== "own") return null;
    const keep = () => addExample(routine, example, `Hand off to the agent in cases like this one: ${message}`);
    return button("Turn into an example", keep, { icon: "plus" });
  }

  /** @type {(report: CheckReport & { cases: Case[] }) => Child} */
  const view = (found) => [reportView(found, offer), h("div.folds", [...Map.groupBy(found.cases, ({ kind }) => kind)].map(casesFold))];

  async function check() {
    const turn = ++seed;
    fill(report, h("ol.progress", h("li", "Running the cases")));
    const shown = await post("check/contract", { name: routine.name, seed }).then(view, problem);
    if (turn === seed) fill(report, shown);
  }

  void check();
  const about = note("Runs it on inputs made from its schema and on damaged copies of its examples' files. Nothing real is read, and nothing is counted.");
  return { element: card("Contract test", button("Try other cases", check), about, report) };
}
