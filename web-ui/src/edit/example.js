// A new example: an input, its made-up files and what should come of them.

import { fill, find, h } from "../lib/dom.js";
import { copy } from "../lib/json.js";
import { badge, button, iconButton, note, segments } from "../parts/basics.js";
import { complain, labelled, lineBox, select, textBox } from "./controls.js";
import { blank } from "./schema.js";
import { twoWayEditor, valueEditor } from "./value.js";

/** @type {(example: Partial<Example>) => object} */
export const otherFixtures = ({ root, now, git, history, http }) => copy({ root, now, git, history, http });

/**
 * An example as the editor holds it. Fixtures that it has no control for are kept in `world`.
 * @type {(name: string, example: Partial<Example>, routine: Routine) => ExampleDraft}
 */
export function exampleDraft(name, example, routine) {
  const { input, expected, files = {}, piped } = copy(example);
  const handoff = expected?.status === "needs_agent";
  return {
    name,
    input: { value: input === undefined ? blank(routine.input) : input },
    files: Object.entries(files).map(([path, content]) => ({ path, content })),
    piped,
    world: { value: otherFixtures(example) },
    handoff,
    context: handoff ? expected.context : undefined,
    output: { value: expected?.status === "completed" ? expected.output : blank(routine.output) },
  };
}

/** @type {(draft: ExampleDraft) => Example} */
export function toExample({ input, files, piped, world, handoff, context, output }) {
  const paths = files.map(({ path }) => path);
  const twice = paths.find((path, index) => paths.indexOf(path) !== index);
  if (twice) throw new Error(`An example has two files named ${twice}.`);
  return {
    ...world.value,
    input: input.value,
    files: Object.fromEntries(files.map(({ path, content }) => [path, content])),
    piped,
    expected: handoff ? { status: "needs_agent", context } : { status: "completed", output: output.value },
  };
}

/** @type {(label: string, content: Fixture, set: (text: string) => void) => Child} */
function contentBox(label, content, set) {
  if (typeof content === "string") return textBox(label, content, set, { class: "tall", wrap: "off" });
  return h("div", badge(content.error ? `Its read ends in: ${content.error}` : "Binary content, kept as it is"));
}

/** @param {ExampleDraft["files"]} files */
function filesEditor(files) {
  const element = h("div.stack.tight");
  /** @type {(file: (typeof files)[number], index: number) => Child} */
  const fileBox = (file, index) => {
    const label = `file ${index + 1}`;
    const path = lineBox(`Path of ${label}`, file.path, (text) => (file.path = text), { required: true, placeholder: "path/in/project.txt" });
    const remove = iconButton("cross", `Remove ${label}`, () => {
      files.splice(index, 1);
      draw();
    });
    return h("div.file", h("div.line", path, remove), contentBox(`Text of ${label}`, file.content, (text) => (file.content = text)));
  };
  const add = () => {
    files.push({ path: "", content: "" });
    draw();
    find(element, ".file:last-child input")?.focus();
  };
  const draw = () =>
    fill(
      element,
      h("div.row.spread", h("h3", "Files"), button("Add file", add, { icon: "plus", class: "quiet" })),
      files.length ? files.map(fileBox) : note("An example sees only the files that you make up here."),
    );
  draw();
  return element;
}

/** Piped text and the exit code of the command that wrote it, edited in `holder.piped`. */
export function pipedEditor(/** @type {{ piped?: Piped }} */ holder) {
  const set = (/** @type {Partial<Piped>} */ part) => (holder.piped = { text: "", ...holder.piped, ...part });
  const setCode = (/** @type {string} */ text) => {
    complain(code, /^(-?\d{1,9})?$/.test(text) ? "" : "Enter a whole number, or nothing.");
    if (code.validity.valid) set({ exit_code: text ? Number(text) : undefined });
  };
  const code = lineBox("Exit code", String(holder.piped?.exit_code ?? ""), setCode, { placeholder: "exit code", class: "short" });
  const text = contentBox("Piped text", holder.piped?.text ?? "", (typed) => set({ text: typed }));
  return h("div.stack.tight", h("div.row.spread", h("h3", "Piped text"), code), text);
}

/** @type {(draft: ExampleDraft, schema: Schema) => HTMLElement} */
function expectationEditor(draft, schema) {
  const element = h("div.stack.tight");
  const choose = (/** @type {string} */ ending) => {
    draft.handoff = ending === "A handoff";
    draw();
  };
  const compared = draft.context !== undefined && [" Its context must be ", h("code", JSON.stringify(draft.context)), "."];
  const draw = () =>
    fill(
      element,
      h("div.row", h("h3", "It should give"), segments("Outcome", ["A value", "A handoff"], draft.handoff ? "A handoff" : "A value", choose)),
      draft.handoff ? note("The routine must pass this case to the agent.", compared) : valueEditor("Desired value", schema, draft.output),
    );
  draw();
  return element;
}

/** @type {(draft: ExampleDraft, routine: Routine, schemas: { input: Schema, output: Schema }) => HTMLElement} */
export function exampleEditor(draft, routine, schemas) {
  const element = h("div.stack");
  const asks = (/** @type {string} */ capability) => routine.capabilities.some((it) => it.startsWith(capability));
  const startFrom = (/** @type {number} */ index) => {
    Object.assign(draft, exampleDraft(draft.name, routine.examples[index - 1] ?? {}, routine));
    draw();
  };
  const worldNote = () => note(`It has: ${Object.keys(draft.world.value ?? {}).join(", ") || "none"}. Edit them as JSON.`);
  function draw() {
    const name = lineBox("Example name", draft.name, (text) => (draft.name = text), { required: true, maxlength: 64 });
    const starts = select("Start from", ["Choose an example…", ...routine.examples.map((it) => it.name)], 0, startFrom);
    const hasWorld = asks("git") || asks("http") || Object.keys(draft.world.value ?? {}).length > 0;
    fill(
      element,
      h("div.pair", labelled("Example name", name), labelled("Start from", starts)),
      valueEditor("Input", schemas.input, draft.input),
      (asks("files") || draft.files.length > 0) && filesEditor(draft.files),
      asks("piped") && pipedEditor(draft),
      hasWorld && twoWayEditor("Clock, git and http fixtures", draft.world, worldNote),
      expectationEditor(draft, schemas.output),
    );
  }
  draw();
  return element;
}
