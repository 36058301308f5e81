// A saved routine, a scripted model and the pieces of a change to it, for every test of authoring.

import { startModel } from "../support/model.mjs";
import { sandbox } from "../support/sandbox.mjs";

export const KEY = "dummy-key-for-tests";

const counter = (pattern) => `import { file, handoff } from "clearings";

export default function ({ path }: { path: string }) {
  const lines = file(path).lines().toArray();
  if (lines.length === 0) return handoff("The log is empty.");
  return { errors: lines.filter((line) => ${pattern}.test(line)).length };
}
`;
export const OLD_SOURCE = counter("/ERROR/");
export const NEW_SOURCE = counter("/ERROR|FATAL/");
export const WRONG_SOURCE = counter("/NEVER/");
export const CHANGE = "Count FATAL lines as errors too.";

export const example = (path, text, errors) => ({
  input: { path },
  files: { [path]: text },
  expected: { status: "completed", output: { errors } },
});

export const TERMS = {
  input: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
  output: { type: "object", properties: { errors: { type: "integer" } }, required: ["errors"] },
  capabilities: ["files"],
};

/** The example that is withheld. Every part of it can be looked for in a request. */
export const WITHHELD = example("quokka.log", "FATAL wombat\n".repeat(173), 173);
export const TRACES = /quokka|wombat|\b173\b|zebra/;

export const answer = (source, questions = []) => JSON.stringify({ source, questions });

export const INTENT = "Count the ERROR and FATAL lines of a log.";
export const BLUEPRINT = {
  name: "severe",
  description: INTENT,
  ...TERMS,
  examples: { shown: example("b.log", "ERROR visible\n", 1), zebra: WITHHELD },
  questions: ["Does case matter?"],
};

/** A blueprint as a model gives it. */
export function designed(changes = {}) {
  const { input, output, examples, ...rest } = { ...BLUEPRINT, ...changes };
  const listed = Object.entries(examples).map(([name, it]) => ({ name, example: JSON.stringify(it) }));
  return JSON.stringify({ ...rest, input: JSON.stringify(input), output: JSON.stringify(output), examples: listed });
}

/** A project with the routine `errors`, connected to a model that follows `script`. */
export async function project(t, script = [], { kind = "openai", options = [] } = {}) {
  const [box, model] = [sandbox(t), await startModel(script)];
  t.after(() => model.close());
  box.env.MODEL_KEY = KEY;
  const examples = { plain: example("a.log", "ERROR a\nINFO b\n", 1) };
  await box.json(0, ["save", box.routine("errors", { ...TERMS, source: OLD_SOURCE, examples })]);
  if (kind) {
    await box.json(0, ["connect", kind, "--url", model.url, "--model", "m", "--key-env", "MODEL_KEY", ...options]);
  }
  const proposal = ["propose", "errors", "--example", box.write("zebra.json", WITHHELD), "--change", CHANGE];
  return {
    box,
    model,
    proposal,
    propose: (status, ...more) => box.json(status, [...proposal, ...more]),
    version: async () => (await box.json(0, ["show", "errors"])).version,
    allowance: async () => (await box.json(0, ["connect"])).allowance,
  };
}
