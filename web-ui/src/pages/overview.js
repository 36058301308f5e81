// All of a routine on one screen.

import { otherFixtures } from "../edit/example.js";
import { h, update } from "../lib/dom.js";
import { parse } from "../lib/json.js";
import { brief, counted, duration, number } from "../lib/words.js";
import { badge, button, card, copyButton, fold, note, when } from "../parts/basics.js";
import { block, jsonBlock, sourceBlock } from "../parts/code.js";
import { outcomeBlock, statusMark, titled } from "../parts/outcome.js";
import { plot } from "../parts/plot.js";
import { control } from "./routine.js";
import { tryPanel } from "./try.js";

const PURPOSES = { reuse: "Reuse", test: "Tests", unclassified: "Unclassified" };
const ACTIONS = { save: "Saved", rename: "Renamed", remove: "Removed", undo: "Undid a change", redo: "Redid a change" };

/** @type {Tab} */
export function overview(first) {
  const trial = tryPanel(first.routine);
  const [examples, source, use, calls, log] = [h("div"), h("div"), h("div"), h("div"), h("div")];

  function show(/** @type {Shown} */ { routine, activity, history }) {
    trial.show(routine);
    update(examples, routine.contract, () => examplesCard(routine));
    update(source, [routine.source, routine.signature], () => sourceCard(routine));
    update(use, [routine.counts, activity.days], () => useCard(routine, activity.days));
    update(calls, activity.calls, () => callsCard(activity.calls, trial.recall));
    update(log, history, () => historyCard(routine, history));
  }

  show(first);
  return { element: h("div.columns", h("div.stack", trial.element, examples, source), h("div.stack", use, calls, log)), show };
}

function examplesCard(/** @type {Routine} */ { examples, origin }) {
  const folds = examples.map(({ name, input, files = {}, piped, expected, captured, ...rest }) => {
    const others = otherFixtures(rest);
    const summary = [name, expected?.status === "needs_agent" && badge("handoff", "warn"), captured && badge("captured")];
    const fixture = (/** @type {Fixture} */ content) => (typeof content === "string" ? block(content) : jsonBlock(content));
    return fold([summary, h("span.preview", brief(input))], () => [
      h("div.pair", titled("Input", jsonBlock(input)), expected && titled("Expected", outcomeBlock(expected))),
      Object.entries(files).map(([path, content]) => h("div.stack.tight", h("h3.mono", path), fixture(content))),
      piped && titled("Piped text", fixture(piped.text)),
      Object.keys(others).length > 0 && titled("Other fixtures", jsonBlock(others)),
    ]);
  });
  const withheld = origin === "shared" && note("Their files and answers stay with the owning project.");
  return card("Examples", note(counted(examples.length, "example")), h("div.folds", folds), withheld);
}

function sourceCard(/** @type {Routine} */ { source, signature, input, output, limits }) {
  const terms = () => [block(signature), jsonBlock({ input, output, limits })];
  return card("Source", copyButton("source", () => source), sourceBlock(source), h("div.folds", fold("Contract", terms)));
}

/** @type {(routine: Routine, days: Day[]) => HTMLElement} */
function useCard({ counts }, days) {
  const count = (/** @type {[string, string]} */ [purpose, label]) =>
    h("div", h(`dt.${purpose}`, label), h("dd", number(counts[/** @type {Purpose} */ (purpose)])));
  const meaning = "Calls of the current contract, not savings. Unclassified ones are older calls with no recorded purpose.";
  return card("Use", null, h("dl.counts", Object.entries(PURPOSES).map(count)), plot(days), note(meaning));
}

/** The server cuts a long input short, which leaves it no longer JSON. */
function briefText(/** @type {string} */ input) {
  try {
    return brief(parse(input));
  } catch {
    return input;
  }
}

/** @type {(calls: CallSummary[], recall: (run: string) => unknown) => HTMLElement} */
function callsCard(calls, recall) {
  const rows = calls.map(({ run, at, version, purpose, status, elapsed_ms, input }) => {
    const row = button("", () => recall(run), { class: "call", "data-key": run });
    const facts = h("span.note", `${purpose} · v${version} · ${duration(elapsed_ms)} · `, when(at));
    row.append(statusMark(status), h("span.mono", input === null ? "a large call" : briefText(input)), facts);
    return h("li", row);
  });
  return card("Recent calls", null, rows.length ? h("ol.calls", rows) : note("None yet. Calls from agents and terminals appear here as they happen."));
}

/** @type {(routine: Routine, history: Shown["history"]) => HTMLElement} */
function historyCard(routine, { operations, can_undo, can_redo }) {
  const steps = routine.origin === "own" && [
    button("Undo", () => control(routine, "undo"), { icon: "undo", class: "quiet", disabled: !can_undo }),
    button("Redo", () => control(routine, "redo"), { icon: "redo", class: "quiet", disabled: !can_redo }),
  ];
  const entries = operations.toReversed().map(({ action, version, name, at }) =>
    h("li", h("span", ACTIONS[action], action === "rename" && ` to ${name}`), badge(`v${version}`), when(at)),
  );
  return card("History", steps, entries.length ? h("ol.log", { tabindex: 0 }, entries) : note("It changes only with Clearings itself."));
}
