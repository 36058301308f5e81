// Trying an input on the active version, and looking at an earlier call.

import { form } from "../edit/controls.js";
import { pipedEditor } from "../edit/example.js";
import { blank } from "../edit/schema.js";
import { valueEditor } from "../edit/value.js";
import { changed, get, post } from "../lib/api.js";
import { draft } from "../lib/drafts.js";
import { fill, h, icon, update } from "../lib/dom.js";
import { copy, same } from "../lib/json.js";
import { duration } from "../lib/words.js";
import { button, card, note, problem, when } from "../parts/basics.js";
import { jsonBlock } from "../parts/code.js";
import { runView, statusBadge, titled } from "../parts/outcome.js";
import { addExample } from "./expansion.js";

/** @type {(routine: Routine, example?: Partial<Example>) => { input: Editing, piped?: Piped }} */
function startingFrom(routine, example) {
  const input = { value: example ? copy(example.input) : blank(routine.input) };
  return { input, piped: typeof example?.piped?.text === "string" ? { ...example.piped } : undefined };
}

/** Each panel belongs to one routine, and a reply lands only in the panel that asked for it. */
export function tryPanel(/** @type {Routine} */ routine) {
  const usual = routine.examples.find((example) => example.expected?.status !== "needs_agent");
  const state = draft(`try:${routine.name}`, () => startingFrom(routine, usual));
  const [starts, editor, result] = [h("div.row.chips"), h("div.stack"), h("div.result.stack")];
  const announced = h("span.note", { role: "status" });
  let turns = 0;

  function drawEditor() {
    fill(editor, valueEditor("Input", routine.input, state.input), routine.capabilities.includes("piped") && pipedEditor(state));
  }

  function startFrom(/** @type {Partial<Example>} */ example) {
    Object.assign(state, startingFrom(routine, example));
    drawEditor();
  }

  /** @type {(asked: Promise<Run>) => Promise<void>} */
  async function present(asked) {
    const turn = ++turns;
    result.ariaBusy = "true";
    const view = await asked.then(resultView, problem);
    if (turn !== turns) return;
    result.ariaBusy = null;
    fill(result, view);
    fill(announced, h("span.unseen", result.querySelector(".badge, .notice")?.textContent));
  }

  async function run() {
    const input = state.input.value;
    const piped = routine.capabilities.includes("piped") ? state.piped : undefined;
    fill(announced, "Running…");
    await present(post("run", { name: routine.name, input, piped }).then((ran) => ({ ...ran, input })));
    changed();
  }

  async function recall(/** @type {string} */ id) {
    await present(get(`runs/${id}`));
    result.scrollIntoView({ block: "nearest" });
  }

  function resultView(/** @type {Run} */ ran) {
    const facts = note(`v${ran.version} · ${duration(ran.elapsed_ms)} · `, ran.at ? [`${ran.purpose} · `, when(ran.at)] : ran.recorded && "counted as a test");
    const madeUp = ran.error?.code === "read_failed" && routine.examples.some(({ input }) => same(input, ran.input));
    const reuse = ran.at && button("Use its input", () => startFrom({ input: ran.input }), { class: "quiet" });
    return [
      h("div.row.spread", h("div.row", statusBadge(ran.status), facts), reuse),
      ran.at && titled("Input", jsonBlock(ran.input)),
      runView(ran),
      madeUp && note("An example's files are made up, and a test reads real ones. Enter a path of your project."),
      routine.origin === "own" && keepOffer(routine, ran),
    ];
  }

  function show(/** @type {Routine} */ fresh) {
    routine = fresh;
    update(starts, routine.contract, () => {
      drawEditor();
      return [h("span.label", "Start from"), routine.examples.map((it) => button(it.name, () => startFrom(it)))];
    });
  }

  const submit = h("div.row", h("button.primary", icon("play"), "Run test"), h("kbd", "Ctrl+Enter"), announced);
  const element = card("Try input", note("On your current files"), form(run, starts, editor, submit), result);
  return { element, show, recall };
}

/** @type {(routine: Routine, ran: Run) => Child} */
function keepOffer(routine, { capture, input, status, output }) {
  if (capture?.unavailable) {
    return note(`It cannot become an example. ${capture.unavailable} Ask your agent for a small example of this case.`);
  }
  if (!capture?.fixtures) return status !== "completed" && note("Test its input to capture its reads as an example.");
  const expected = status === "failed" ? undefined : { status, output };
  const keep = () => addExample(routine, { ...capture.fixtures, input, expected });
  return h("div.row", button("Turn into an example", keep, { icon: "plus" }), note("Keeps what it read. You can correct the answer."));
}
