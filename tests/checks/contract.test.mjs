import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { answer, project } from "../authoring/fixture.mjs";
import { sandbox } from "../support/sandbox.mjs";

const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const completes = (input, output, files) => ({ input, files, expected: { status: "completed", output } });
const kinds = (findings) => [...new Set(findings.map(({ kind }) => kind))];

const reader = (body) => ({
  input: object({ path: { type: "string" } }),
  source: `import { file, handoff } from "clearings";\nexport default ({ path }) => { ${body} };`,
  examples: { clean: completes({ path: "a.log" }, 0, { "a.log": "INFO a\nINFO b\n" }) },
});

test("valid cases satisfy patterns, formats, bounds and references, and the seed fixes them", async (t) => {
  const box = sandbox(t);
  const input = {
    ...object({
      code: { type: "string", pattern: "^[A-Z]{3}-\\d{2}$" },
      day: { type: "string", format: "date" },
      debt: { type: "integer", maximum: 0 },
      pair: { type: "array", minItems: 2, uniqueItems: true, items: { $ref: "#/$defs/item" } },
    }),
    $defs: { item: { oneOf: [{ type: "boolean" }, { type: "integer", multipleOf: 7 }] } },
  };
  const example = { code: "ABC-12", day: "2024-02-29", debt: -1, pair: [true, 7] };
  const folder = box.routine("echo", { input, source: "export default (input) => input;", examples: { one: completes(example, example) } });
  const report = await box.json(0, ["check", "contract", folder]);
  assert.deepEqual(report.findings, []);
  const outcomes = (kind) => report.cases.filter((it) => it.kind === kind).map((it) => it.outcome);
  assert.ok(outcomes("valid").length > 10 && outcomes("valid").every((it) => it === "completed"));
  assert.ok(outcomes("invalid").length > 10 && outcomes("invalid").every((it) => it === "rejected"));
  assert.deepEqual(await box.json(0, ["check", "contract", folder]), report);
});

test("two kinds of crash on one line are two findings", async (t) => {
  const box = sandbox(t);
  const source = 'export default ({ n }) => { if (n === 0) throw new Error("zero"); return n === 9 ? null.x : n; };';
  const input = object({ n: { type: "integer", minimum: 0, maximum: 9 } });
  const { findings } = await box.json(1, ["check", "contract", box.routine("edges", { input, source, examples: { one: completes({ n: 1 }, 1) } })]);
  assert.deepEqual(findings.map(({ message }) => /\w*Error/.exec(message)[0]).sort(), ["Error", "TypeError"]);
});

test("a crash is told from a handoff, and becomes an example that the routine then fails", async (t) => {
  const box = sandbox(t);
  const first = (guard) =>
    box.routine("first", {
      input: object({ words: { type: "array", items: { type: "string" } } }),
      source: `import { handoff } from "clearings";\nexport default ({ words }) => ${guard} words[0].length;`,
      examples: { one: completes({ words: ["ab"] }, 2) },
    });
  const careful = await box.json(0, ["check", "contract", first('words.length === 0 ? handoff("None.") :')]);
  assert.ok(careful.outcomes.handed_off > 0);
  const folder = first("");
  await box.json(0, ["save", folder]);
  const report = await box.json(1, ["check", "contract", "first", "--examples", join(folder, "examples")]);
  assert.deepEqual(kinds(report.findings), ["crash"]);
  assert.deepEqual(report.findings[0].example.input.words, []);
  await box.json(1, ["test", folder]);
  assert.deepEqual((await box.json(0, ["show", "first"])).counts, { reuse: 0, test: 0, unclassified: 0 });
});

test("the same success on an emptied fixture, and an ignored input, are flagged", async (t) => {
  const box = sandbox(t);
  const check = async (status, body) => kinds((await box.json(status, ["check", "contract", box.routine("count", reader(body))])).findings);
  assert.deepEqual(await check(1, 'return file(path).text().split("ERROR").length - 1;'), ["same-success"]);
  assert.deepEqual(await check(1, "return 0;"), ["ignores-input", "ignores-fixtures"]);
  assert.deepEqual(await check(0, 'const text = file(path).text(); return text.endsWith("b\\n") ? 0 : handoff("Cut short.");'), []);
});

test("an exception on a damaged fixture is noted, and passes", async (t) => {
  const box = sandbox(t);
  const examples = { one: completes({ path: "a.json" }, [1], { "a.json": "[1]" }) };
  const report = await box.json(0, ["check", "contract", box.routine("load", { ...reader("return file(path).json();"), examples })]);
  assert.deepEqual(kinds(report.findings), ["fails-on-damage"]);
});

test("every starter passes", async (t) => {
  const box = sandbox(t);
  for (const name of readdirSync(join(import.meta.dirname, "../../clearings-core/starters"))) {
    await box.json(0, ["check", "contract", name]);
  }
});

test("a proposal's review shows what the check finds", async (t) => {
  const source = `import { file } from "clearings";
export default function ({ path }) {
  if (path.length < 2) throw new Error("too short");
  return { errors: file(path).text().match(/ERROR|FATAL/g)?.length ?? 0 };
}`;
  const { box, propose } = await project(t, [answer(source)]);
  const review = await propose(0);
  assert.ok(kinds(review.checks).includes("crash"));
  assert.match((await box.run(["review", review.id])).stdout, /error +It crashes on a valid input.*too short/);
});
