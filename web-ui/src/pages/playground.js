// A call as an agent would make it, and the answer as the agent would see it.

import { checkbox, form, labelled, lineBox, select } from "../edit/controls.js";
import { valueEditor } from "../edit/value.js";
import { changed, get, post } from "../lib/api.js";
import { draft } from "../lib/drafts.js";
import { fill, h, icon } from "../lib/dom.js";
import { copy } from "../lib/json.js";
import { duration, size } from "../lib/words.js";
import { badge, card, note, problem } from "../parts/basics.js";
import { block, jsonBlock } from "../parts/code.js";
import { receiptView } from "../parts/outcome.js";

const RUN = "clearings_run";
const SCOPES = ["read", "run", "write"];

/** @type {Record<string, Tone>} */
const TONES = { succeeded: "good", denied: "warn", failed: "bad" };

/** @type {(transcript: Transcript) => Child} */
const transcriptView = ({ status, elapsed_ms, result, result_bytes, trace }) => [
  h("div.row", badge(status, TONES[status]), note(`${size(result_bytes)} · ${duration(elapsed_ms)}`)),
  typeof result === "string" ? block(result) : jsonBlock(result),
  trace && h("div.folds", receiptView(trace)),
];

/** @type {Tab} */
export function playground({ routine }) {
  const { name } = routine;
  const state = draft(`play:${name}`, () => ({ tool: RUN, principal: "agent", scopes: ["read", "run"] }));
  const [chooser, editor] = [h("div"), h("div.stack")];
  const seen = h("div.stack", note("Make a call to see the reply, with secrets hidden and any cuts marked."));
  let turns = 0;

  /** What is typed for a tool: the routine's input for a run, and otherwise all the arguments. */
  const typed = (/** @type {unknown} */ value = {}) => draft(`play:${name}:${state.tool}`, () => ({ value }));

  function edit(/** @type {Tool} */ { name: tool, description, inputSchema }) {
    state.tool = tool;
    const fields =
      tool === RUN
        ? valueEditor("Input", routine.input, typed(copy(routine.examples[0]?.input)))
        : valueEditor("Arguments", inputSchema, typed("name" in inputSchema.properties ? { name } : {}));
    fill(editor, note(description), fields);
  }

  function offer(/** @type {Tool[]} */ tools) {
    const choose = (/** @type {number} */ index) => tools[index] && edit(tools[index]);
    const names = tools.map((tool) => tool.name);
    fill(chooser, labelled("Tool", select("Tool", names, names.indexOf(state.tool), choose)));
    choose(names.indexOf(state.tool));
  }

  async function call() {
    if (!editor.querySelector("[role=group]")) return;
    const [turn, { value }] = [++turns, typed()];
    const view = await post("play", { ...state, arguments: state.tool === RUN ? { name, input: value } : value }).then(transcriptView, problem);
    if (turn === turns) fill(seen, view);
    changed();
  }

  const scope = (/** @type {string} */ it) =>
    checkbox(it, state.scopes.includes(it), (on) => (state.scopes = on ? [...state.scopes, it] : state.scopes.filter((other) => other !== it)));
  void get("tools").then(offer, (error) => fill(editor, problem(error)));
  const asking = form(
    call,
    h("div.pair", chooser, labelled("Principal", lineBox("Principal", state.principal, (text) => (state.principal = text)))),
    h("div.row", { role: "group", "aria-label": "Scopes" }, h("span.label", "Scopes"), SCOPES.map(scope)),
    editor,
    h("div.row", h("button.primary", icon("play"), "Call as an agent"), note("A run counts as a test; a write is real.")),
  );
  return { element: h("div.columns.even", card("The call", null, asking), card("What the agent sees", null, seen)) };
}
