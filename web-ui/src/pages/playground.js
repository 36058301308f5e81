// A call as an agent would make it, and the answer as the agent would see it.

import { checkbox, form, labelled, lineBox, select } from "../edit/controls.js";
import { valueEditor } from "../edit/value.js";
import { changed, post } from "../lib/api.js";
import { draft } from "../lib/drafts.js";
import { fill, h, icon } from "../lib/dom.js";
import { copy } from "../lib/json.js";
import { duration, size } from "../lib/words.js";
import { badge, card, note, problem } from "../parts/basics.js";
import { block, jsonBlock } from "../parts/code.js";
import { receiptView } from "../parts/outcome.js";

const TOOLS = ["clearings_run", "clearings_library"];
const SCOPES = ["read", "run"];

/** @type {Record<string, Tone>} */
const TONES = { succeeded: "good", denied: "warn", failed: "bad" };

/** @type {(transcript: { status: string, elapsed_ms: number, result: unknown, result_bytes: number, trace?: Receipt }) => Child} */
const transcriptView = ({ status, elapsed_ms, result, result_bytes, trace }) => [
  h("div.row", badge(status, TONES[status]), note(`${size(result_bytes)} · ${duration(elapsed_ms)}`)),
  typeof result === "string" ? block(result) : jsonBlock(result),
  trace && h("div.folds", receiptView(trace)),
];

/** @type {Tab} */
export function playground({ routine }) {
  const { name } = routine;
  const fresh = () => ({ tool: 0, principal: "agent", scopes: SCOPES, input: { value: copy(routine.examples[0]?.input) } });
  const state = draft(`play:${name}`, fresh);
  const input = valueEditor("Input", routine.input, state.input);
  const seen = h("div.stack", note("Make a call to see the reply, with secrets hidden and any cuts marked."));
  let turns = 0;

  async function call() {
    const { tool, principal, scopes } = state;
    const [turn, given] = [++turns, tool === 0 ? { name, input: state.input.value } : { name }];
    const view = await post("play", { tool: TOOLS[tool], arguments: given, principal, scopes }).then(transcriptView, problem);
    if (turn === turns) fill(seen, view);
    changed();
  }

  const chooseTool = (/** @type {number} */ tool) => (input.hidden = (state.tool = tool) !== 0);
  const scope = (/** @type {string} */ it) =>
    checkbox(it, state.scopes.includes(it), (on) => (state.scopes = on ? [...state.scopes, it] : state.scopes.filter((other) => other !== it)));
  chooseTool(state.tool);
  const asking = form(
    call,
    h("div.pair", labelled("Tool", select("Tool", TOOLS, state.tool, chooseTool)), labelled("Principal", lineBox("Principal", state.principal, (text) => (state.principal = text)))),
    h("div.row", { role: "group", "aria-label": "Scopes" }, h("span.label", "Scopes"), SCOPES.map(scope)),
    input,
    h("div.row", h("button.primary", icon("play"), "Call as an agent"), note("A run counts as a test.")),
  );
  return { element: h("div.columns.even", card("The call", null, asking), card("What the agent sees", null, seen)) };
}
