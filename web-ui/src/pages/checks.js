// `check contract` on a routine.

import { exampleDraft } from "../edit/example.js";
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, card, note, notice, problem, prose } from "../parts/basics.js";
import { findingList } from "../parts/findings.js";
import { addExample } from "./expansion.js";

/** @type {Tab} */
export function checks({ routine }) {
  const report = h("div.stack", { role: "status" });
  let seed = 0;

  /** @type {(finding: Finding) => Child} */
  function offer({ example, message }) {
    if (!example || routine.origin !== "own") return null;
    const keep = () => addExample(routine, (name) => exampleDraft(name, example, routine), `Hand off to the agent in cases like this one: ${message}`);
    return button("Turn into an example", keep, { icon: "plus" });
  }

  /** @type {(report: { ok: boolean, summary: string, findings: Finding[] }) => Child} */
  function view({ ok, summary, findings }) {
    const doubtful = findings.some(({ severity }) => severity === "warning");
    return [notice(ok ? (doubtful ? "warn" : "good") : "bad", prose(summary)), findings.length > 0 && findingList(findings, offer)];
  }

  async function check() {
    const turn = ++seed;
    fill(report, h("ol.progress", h("li", "Running the cases")));
    const shown = await post("check", { name: routine.name, seed }).then(view, problem);
    if (turn === seed) fill(report, shown);
  }

  void check();
  const about = note("Runs it on inputs made from its schema and on damaged copies of its examples' files. Nothing real is read, and nothing is counted.");
  return { element: card("Contract test", button("Try other cases", check), about, report) };
}
