import assert from "node:assert/strict";
import { test } from "node:test";

import { fromWindows } from "../support/sandbox.mjs";
import { answer, example, KEY, NEW_SOURCE, project, TERMS, TRACES, WITHHELD, WRONG_SOURCE } from "./fixture.mjs";

test("a change is staged with its evidence, approved and undone", async (t) => {
  const { box, model, propose, version } = await project(t, [answer(NEW_SOURCE, ["Does PANIC count?"])]);
  const before = await box.json(0, ["show", "errors"]);
  const review = await propose(0);
  assert.match(review.source_diff, /^-.*\/ERROR\/.*\n\+.*\/ERROR\|FATAL\//m);
  assert.match(review.contract_diff, /\+\+\+ b\/examples\/zebra.json/);
  assert.deepEqual(
    review.examples.map((it) => [it.name, it.new, it.withheld, it.expected.output.errors, it.actual.output.errors]),
    [
      ["plain", false, false, 1, 1],
      ["zebra", true, true, 173, 173],
    ],
  );
  assert.deepEqual(review.questions, ["Does PANIC count?"]);
  assert.deepEqual(review.spent, { requests: 1, unreported: 0, input_tokens: 100, output_tokens: 20, usd: null });
  assert.equal(await version(), 1);

  assert.deepEqual(await box.json(0, ["review", review.id]), review);
  const shown = (await box.run(["review", review.digest])).stdout;
  for (const part of ["withheld from the model", "Does PANIC count?", `clearings approve ${review.digest}`]) {
    assert.ok(shown.includes(part), shown);
  }
  assert.equal((await box.json(0, ["approve", review.digest])).version, 2);
  box.write("live.log", "FATAL a\nERROR b\n");
  assert.deepEqual((await box.json(0, ["run", "errors", "path=live.log"])).output, { errors: 2 });

  await box.json(0, ["undo", "errors"]);
  const after = await box.json(0, ["show", "errors"]);
  assert.deepEqual([after.version, after.contract, after.source], [1, before.contract, before.source]);
  assert.equal(model.requests.length, 1);
});

test("the withheld example is in no request, and repairs are bounded", async (t) => {
  const { box, model, propose } = await project(t, () => answer(WRONG_SOURCE));
  const shown = box.write("shown.json", example("b.log", "FATAL visible\n", 1));
  const review = await propose(1, "--example", shown, "--example", box.write("copy.json", WITHHELD));
  assert.deepEqual([review.withheld, review.state, model.requests.length], ["zebra", "failed", 3]);
  for (const request of model.requests) {
    assert.doesNotMatch(request.text, TRACES);
    assert.match(request.text, /FATAL visible/);
  }
  assert.match(model.requests[1].text, /Example `shown`: at \/output\/errors expected 1, got 0/);
});

test("source that hard-codes the visible examples fails, and is given no hint", async (t) => {
  const { box, model, propose, version } = await project(t, () => answer("export default () => ({ errors: 1 });"));
  const review = await propose(1, "--example", box.write("shown.json", example("b.log", "FATAL\n", 1)));
  assert.deepEqual(review.examples.filter((it) => !it.ok).map((it) => it.name), ["zebra"]);
  assert.equal(model.requests.length, 1);
  assert.equal((await box.json(2, ["approve", review.digest])).error.code, "proposal_failed");
  assert.equal(await version(), 1);
});

test("a new example may be a handoff, and one that tests nothing is pointed out", async (t) => {
  const { box } = await project(t, [answer(NEW_SOURCE)]);
  const empty = { input: { path: "e.log" }, files: { "e.log": "" }, expected: { status: "needs_agent" } };
  const review = await box.json(0, ["propose", "errors", "--example", box.write("empty.json", empty), "--change", "Hand off"]);
  assert.equal(review.examples[0].actual.status, "needs_agent");
  assert.match(review.notices.join(), /already passes `empty`/);
});

test("a schema edit that contradicts a stored example is refused until it is named", async (t) => {
  const source = NEW_SOURCE.replace("return { errors", "return { lines: lines.length, errors");
  const { box, model } = await project(t, [answer(source)]);
  const grown = { ...WITHHELD, expected: { status: "completed", output: { errors: 173, lines: 173 } } };
  const schema = box.write("output.json", { ...TERMS.output, required: ["errors", "lines"] });
  const args = ["propose", "errors", "--example", box.write("grown.json", grown), "--change", "Add lines", "--output-schema", schema];
  const { error } = await box.json(2, args);
  assert.match(error.message, /`plain`.*lines/);
  assert.match(error.hint, /--drop-example 'plain'/);
  assert.equal(model.requests.length, 0);

  const review = await box.json(0, [...args, "--drop-example", "plain"]);
  assert.deepEqual(review.dropped_examples, ["plain"]);
  assert.match(review.notices.join(), /leaves the stored example `plain` behind/);
});

test("requests that cannot succeed are refused before one is spent", async (t) => {
  const { box, model } = await project(t);
  for (const [name, file, contents, cause] of [
    ["errors", "clash", example("a.log", "ERROR a\nINFO b\n", 2), /`plain` expects another result than `clash`/],
    ["errors", "again", example("a.log", "ERROR a\nINFO b\n", 1), /at least one new example/],
    ["errors", "plain", WITHHELD, /differs from the stored example/],
    ["errors", "typed", example("b.log", "", "none"), /output schema refuses/],
    ["errors", "typo", { ...WITHHELD, file: {} }, /unknown field `file`/],
    ["errors", "cut", '{"input":', /cut.json.*line 1/],
    ["eror", "fine", WITHHELD, /no routine `eror`/],
  ]) {
    const args = ["propose", name, "--example", box.write(`${file}.json`, contents), "--change", "Anything"];
    assert.match((await box.json(2, args)).error.message, cause);
  }
  assert.equal(model.requests.length, 0);
});

test("source that imports more than the contract asks for fails", async (t) => {
  const { box, propose } = await project(t, [], { kind: null });
  const greedy = `import { git } from "clearings";\n${NEW_SOURCE}\nconst later = () => git.tags();`;
  const review = await propose(1, "--source", box.write("greedy.ts", greedy));
  assert.match(review.error.message, /imports `git`/);
  assert.deepEqual(review.capabilities, ["files"]);
});

test("written source needs no connection, and how its files were saved makes no difference", async (t) => {
  const { box, propose } = await project(t, [], { kind: null });
  assert.match((await propose(2)).error.hint, /clearings connect/);
  const plain = await propose(0, "--source", box.write("new.ts", NEW_SOURCE));
  assert.deepEqual([plain.author, plain.withheld, plain.spent.requests], ["person", null, 0]);
  for (const encoding of ["utf8", "utf16le"]) {
    const saved = (text) => Buffer.from(fromWindows(text), encoding);
    box.write("zebra.json", saved(JSON.stringify(WITHHELD, null, 2)));
    assert.equal((await propose(0, "--source", box.write("new.ts", saved(NEW_SOURCE)))).digest, plain.digest);
  }
  assert.equal((await box.json(0, ["review"])).proposals.length, 1);
});

test("fixtures that look like secrets are flagged before they are sent", async (t) => {
  const { box, model, propose } = await project(t, [answer(NEW_SOURCE)]);
  const leaky = box.write("leaky.json", example("b.log", `FATAL password=hunter2 ${KEY}\n`, 1));
  const { error } = await propose(2, "--example", leaky);
  assert.equal(error.code, "looks_secret");
  assert.match(error.message, /example `leaky`, file `b.log`/);
  assert.doesNotMatch(error.message, /hunter2/);
  assert.equal(model.requests.length, 0);

  await propose(0, "--example", leaky, "--send-secrets");
  assert.match(model.requests[0].text, /hunter2/);
  assert.ok(!model.requests[0].text.includes(KEY));
});

test("a review shows which recent tests change their answer, and what breaks callers", async (t) => {
  const { box, propose } = await project(t, [answer(NEW_SOURCE)]);
  box.write("same.log", "ERROR a\n");
  box.write("moves.log", "FATAL a\n");
  for (const path of ["same.log", "moves.log", "moves.log"]) await box.json(0, ["run", "errors", `path=${path}`, "--test"]);
  // A replay reads what was captured, not what is there now.
  box.write("moves.log", "INFO a\n");
  const narrowed = { ...TERMS.input, properties: { path: { type: "string", minLength: 5 } } };
  const { id, replay, findings } = await propose(0, "--input-schema", box.write("input.json", narrowed));
  assert.equal(replay.runs, 2);
  assert.deepEqual(
    replay.changed.map((it) => [it.input.path, it.before.output, it.after.output, it.difference.path]),
    [["moves.log", { errors: 0 }, { errors: 1 }, "/output/errors"]],
  );
  assert.equal(findings[0].safety, "destructive");
  assert.match((await box.run(["review", id])).stdout, /changes in 1 of 2 recent tests[^]*destructive/);
  assert.equal((await box.json(0, ["show", "errors"])).counts.test, 3);
});

test("a model's words cannot drive the terminal", async (t) => {
  const { box, proposal } = await project(t, [answer(`${NEW_SOURCE}// \u001b[2J\n`, ["\u001b[1A"])]);
  const { status, stdout } = await box.run(proposal);
  assert.equal(status, 0);
  assert.ok(!stdout.includes("\u001b") && stdout.includes("\\u001b[2J"));
});
