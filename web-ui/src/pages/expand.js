// Expanding a routine's behaviour: new examples, a description, and perhaps an edited contract.

import { schemaEditor } from "../edit/contract.js";
import { checkbox, form, textBox } from "../edit/controls.js";
import { exampleDraft, exampleEditor, toExample } from "../edit/example.js";
import { fill, h } from "../lib/dom.js";
import { copy, same } from "../lib/json.js";
import { button, card, command, fold, iconButton, note, notice, segments } from "../parts/basics.js";
import { proposer } from "../parts/job.js";
import { expansionOf, freeName } from "./expansion.js";

/** @type {Tab} */
export function expand({ routine }) {
  if (routine.origin === "own") return editor(routine);
  const copying = routine.origin === "builtin" && command(`clearings export ${routine.name} ${routine.name} && clearings save ${routine.name}`);
  return { element: card("Read-only", null, h("p", "Only a project's own routines can be changed here.", copying && " Make your own copy first:"), copying) };
}

/** @type {(routine: Routine) => ReturnType<Tab>} */
function editor(routine) {
  const state = expansionOf(routine);
  const [examples, contract, writer, moved] = [h("div.stack"), h("div"), h("div.stack.tight"), h("div", { role: "status" })];
  const job = proposer({ key: routine.name, label: "Propose update", path: "propose", request, needsModel: () => !state.written });

  /** Schemas and source that were not edited follow the active version. */
  function rebase() {
    const { base } = state;
    const mine = [state.input?.value, state.output?.value, state.written ? state.source : base?.source];
    if (base && !same(mine, [base.input, base.output, base.source])) return;
    const { version, input, output, source } = routine;
    Object.assign(state, { base: { version, input, output, source }, input: { value: copy(input) }, output: { value: copy(output) }, source });
  }

  function request() {
    const named = Object.fromEntries(state.examples.map((example) => [example.name, toExample(example)]));
    if (Object.keys(named).length < state.examples.length) throw new Error("Two new examples have the same name.");
    return {
      name: routine.name,
      base_version: state.base?.version,
      change: state.change,
      examples: named,
      input: state.input?.value,
      output: state.output?.value,
      drop_examples: state.dropped.filter((name) => routine.examples.some((example) => example.name === name)),
      source: state.written ? state.source : undefined,
    };
  }

  function add() {
    const model = routine.examples.find((example) => example.expected?.status === "completed");
    state.examples.push(exampleDraft(freeName(routine), model ?? {}, routine));
    state.untouched = JSON.stringify(state.examples.at(-1));
    drawExamples();
  }

  function drawExamples() {
    const schemas = { input: state.input?.value, output: state.output?.value };
    const cards = state.examples.map((example, index) => {
      const title = state.examples.length > 1 ? `New example ${index + 1}` : "New example";
      const remove = iconButton("cross", `Remove ${title.toLowerCase()}`, () => {
        state.examples.splice(index, 1);
        drawExamples();
      });
      return card(title, remove, exampleEditor(example, routine, schemas));
    });
    fill(examples, cards, h("div", button(cards.length ? "Add another example" : "Add an example", add, { icon: "plus" })));
  }

  function drawContract() {
    const { input = { value: true }, output = { value: true } } = state;
    const leave = (/** @type {string} */ name) =>
      checkbox(name, state.dropped.includes(name), (on) => (state.dropped = on ? [...state.dropped, name] : state.dropped.filter((it) => it !== name)), `Leave ${name} behind`);
    const folds = h(
      "div.folds",
      fold("Input fields", () => schemaEditor("Input schema", input)),
      fold("Output fields", () => schemaEditor("Output schema", output)),
      fold("Leave examples behind", () => [note("Only for one that is wrong, or that no longer fits the contract."), routine.examples.map(({ name }) => leave(name))], state.dropped.length > 0),
    );
    fill(contract, card("Contract", note("Optional"), folds, note("What it may read, and its limits, cannot be changed here.")));
  }

  function drawWriter() {
    const choose = (/** @type {string} */ who) => {
      state.written = who === "Me";
      drawWriter();
      job.draw();
    };
    const source = state.written && textBox("Source", state.source ?? "", (text) => (state.source = text), { class: "tall", wrap: "off" });
    fill(
      writer,
      h("div.row", h("h3", "Source by"), segments("Source by", ["A model", "Me"], state.written ? "Me" : "A model", choose)),
      source || note("One new example is kept from the model and checked afterwards, so put the whole rule in words."),
    );
  }

  function draw() {
    rebase();
    const restart = () => {
      state.base = undefined;
      draw();
    };
    const stale = state.base?.version !== routine.version;
    fill(moved, stale && notice("warn", h("p", `Your contract or source edits were made on v${state.base?.version}, and v${routine.version} is active now.`), button("Drop those edits", restart)));
    drawExamples();
    drawContract();
    drawWriter();
  }

  // The examples' forms follow the schemas as they are edited.
  contract.onchange = contract.onclick = contract.onkeyup = () => {
    const schemas = JSON.stringify([state.input?.value, state.output?.value]);
    if (contract.dataset.drawn !== schemas) drawExamples();
    contract.dataset.drawn = schemas;
  };
  draw();
  if (state.examples.length === 0) add();

  const words = { required: true, class: "words", spellcheck: "true", placeholder: "Count lower-case levels too, as if they were upper-case." };
  const change = textBox("Describe the change", state.change, (text) => (state.change = text), words);
  const finish = card("Describe the change", null, change, writer, job.element, note("Nothing changes until you approve the review."));
  const show = (/** @type {Shown} */ shown) => {
    const changes = shown.routine.version !== routine.version;
    routine = shown.routine;
    if (changes) draw();
    void job.refresh();
  };
  return { element: form(job.start, moved, h("div.columns.even", examples, h("div.stack", contract, finish))), show };
}
