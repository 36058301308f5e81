// Try, then keep; and what an agent's save may not do by itself.

import assert from "node:assert/strict";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";
import { INVOICE_TOTAL, billing, completed, serve } from "./fixtures.mjs";

const LEVELS = `import { file } from "clearings";
  export default ({ path }) => Object.fromEntries(
    file(path).match(/^(?<level>[A-Z]+)/).group(["level"], { n: "count" }).map((row) => [row.level, row.n]));`;

test("one save makes a try a routine that takes other data", async (t) => {
  const box = sandbox(t);
  box.write("a.log", "ERROR x\nERROR y\n");
  box.write("b.log", "WARN z\n");
  const server = await serve(t, box);
  const tried = await server.call("try", { source: LEVELS, input: { path: "a.log" }, limits: { wall_ms: 60_000 } });
  assert.deepEqual([tried.body.output, tried.body.captured, tried.body.capture], [{ ERROR: 2 }, true, undefined]);

  box.write("a.log", "INFO changed since\n");
  const saved = await server.call("save", { name: "levels", description: "Count levels.", from_run: tried.body.run });
  assert.deepEqual([saved.body.ok, saved.body.version], [true, 1]);
  assert.match(saved.body.notes.join(), /no proof of general correctness/);
  assert.deepEqual((await server.call("run", { name: "levels", input: { path: "b.log" } })).body.output, { WARN: 1 });

  const shown = await box.json(0, ["show", "levels"]);
  assert.deepEqual([shown.capabilities, shown.limits.wall_ms], [["files"], 60_000]);
  assert.equal(shown.examples[0].root, undefined);
  assert.deepEqual([shown.examples[0].captured, shown.examples[0].files], [true, { "a.log": "ERROR x\nERROR y\n" }]);
});

test("a try that was given an absolute path can be kept, and its tests replayed", async (t) => {
  const box = sandbox(t);
  const input = { path: box.write("logs/a.log", "ERROR x\n") };
  const server = await serve(t, box);
  const { body } = await server.call("try", { source: LEVELS, input });
  assert.equal((await server.call("save", { name: "levels", from_run: body.run })).body.version, 1);
  const shown = await box.json(0, ["show", "levels"]);
  assert.deepEqual([shown.input.properties.path.format, shown.examples[0].root], ["path", box.project]);

  await server.call("run", { name: "levels", input: { path: box.write("b.log", "WARN x\n") }, test: true });
  const change = { source: "export default () => ({ ERROR: 1 })", contract: { capabilities: ["files", "git"] } };
  const { body: staged } = await server.call("save", { name: "levels", base_version: 1, ...change });
  const { replay } = await box.json(0, ["review", staged.id]);
  assert.deepEqual(replay.changed.map(({ before }) => before.output), [{ WARN: 1 }]);
});

test("reads too large to capture are said to be, and a written example stands in", async (t) => {
  const box = sandbox(t);
  box.write("big.log", "INFO fine\n".repeat(20_000));
  const server = await serve(t, box);
  const { body } = await server.call("try", { source: LEVELS, input: { path: "big.log" } });
  assert.equal(body.captured, false);
  assert.match(body.not_captured, /larger than 128 KiB.*written example/);

  const save = { name: "levels", from_run: body.run };
  assert.match((await server.call("save", save)).body.error.hint, /written example/);
  const small = { input: { path: "s.log" }, files: { "s.log": "INFO a\n" }, expected: completed({ INFO: 1 }) };
  assert.equal((await server.call("save", { ...save, examples: [small] })).body.version, 1);
});

test("an update inherits what it leaves out, and must pass the stored examples from the right version", async (t) => {
  const box = await billing(t);
  const server = await serve(t, box);
  const update = (fields) => server.call("save", { name: "invoice-total", ...fields });
  const source = `${INVOICE_TOTAL.source}\n// Changed.`;
  assert.match((await update({ source })).body.error.hint, /base_version: 1/);

  const wrong = await update({ base_version: 1, source: "export default () => ({ total: 0 })" });
  assert.deepEqual([wrong.isError, wrong.body.version], [true, 1]);
  assert.deepEqual(wrong.body.failures, [{ example: "two", cause: "at /output/total expected 3, got 0" }]);

  assert.equal((await update({ base_version: 1, source })).body.version, 2);
  assert.equal((await update({ base_version: 1, source })).body.error.code, "stale");
  const shown = await box.json(0, ["show", "invoice-total"]);
  assert.deepEqual([shown.description, shown.input], [INVOICE_TOTAL.description, INVOICE_TOTAL.input]);
  assert.equal((await server.call("manage", { name: "invoice-total", action: "undo" })).body.version, 1);
});

test("a save that adds a capability or leaves an example behind waits for a person", async (t) => {
  const box = await billing(t);
  const server = await serve(t, box);
  const zero = { ...INVOICE_TOTAL.examples.two, expected: completed({ total: 0 }) };
  const source = "export default () => ({ total: 0 })";
  for (const [fields, added, dropped] of [
    [{ contract: { capabilities: ["files", "git"] } }, ["git"], []],
    [{ source, examples: { two: zero } }, [], ["two"]],
    [{ source, examples: { two: null, zero } }, [], ["two"]],
  ]) {
    const { body } = await server.call("save", { name: "invoice-total", base_version: 1, ...fields });
    assert.deepEqual([body.staged, body.added_capabilities, body.dropped_examples], [true, added, dropped]);
    assert.equal((await box.json(0, ["show", "invoice-total"])).version, 1);
  }
});

test("a failed try cannot be kept", async (t) => {
  const server = await serve(t, sandbox(t));
  const { body } = await server.call("try", { source: LEVELS, input: { path: "missing.log" } });
  assert.match((await server.call("save", { name: "levels", from_run: body.run })).body.error.message, /failed/);
});
