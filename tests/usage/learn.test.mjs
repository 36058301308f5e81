// `clearings learn`: what it finds, what it leaves out, and what it sends.

import assert from "node:assert/strict";
import { test } from "node:test";

import { answer, designed, NEW_SOURCE, project } from "../authoring/fixture.mjs";
import { until } from "../support/processes.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { plant, score } from "./history.mjs";
import { Claude, Codex } from "./transcripts.mjs";

const learn = (box) => box.json(0, ["learn"]);
const tally = (n) => ({ command: `cut -d, -f2 shop-${n}.csv | sort | uniq -c` });

/** One conversation for each of three requests. */
function thrice(box, prompt, call) {
  return [1, 2, 3].map((n) => {
    const conversation = new (n === 2 ? Codex : Claude)(box.project).prompt(prompt).respond([call(n)]).respond();
    conversation.write(box.home);
    return conversation;
  });
}

test("at least 90% of planted repeats are found, and at most 10% of candidates are false", async (t) => {
  const total = { planted: 0, missed: 0, candidates: 0, wrong: 0 };
  for (const seed of [101, 102, 103, 104, 105]) {
    const box = sandbox(t);
    const planted = plant(box.home, box.project, seed);
    const { candidates } = await learn(box);
    for (const [name, list] of Object.entries({ planted, candidates, ...score(candidates, planted) })) total[name] += list.length;
  }
  t.diagnostic(JSON.stringify(total));
  assert.ok(total.missed <= total.planted * 0.1 && total.wrong <= total.candidates * 0.1, JSON.stringify(total));
});

test("candidates are ranked by round trips, with their cost and evidence", async (t) => {
  const box = sandbox(t);
  thrice(box, "Which kinds sold?", tally);
  for (const run of ["a", "b", "c"]) {
    const reads = ["config.yaml", "result.json"].map((name) => [{ read: `${box.project}/${run}/${name}` }]);
    new Claude(box.project).prompt("How did it go?").respond(reads[0]).respond(reads[1]).respond().write(box.home);
  }
  const { candidates } = await learn(box);
  assert.deepEqual(
    candidates.map((it) => [it.number, it.kind, it.summary, it.occurrences, it.conversations, it.round_trips, it.tokens]),
    [
      [1, "sequence", "read config.yaml, result.json", 3, 3, 9, 9 * 1550],
      [2, "command", "cut -d -f | sort | uniq -c", 3, 3, 6, 4 * 1550 + 2 * 1050],
    ],
  );
  assert.deepEqual(candidates[1].evidence.flatMap(({ steps }) => steps).sort(), [1, 2, 3].map((n) => `$ ${tally(n).command}`));
  assert.match((await box.run(["learn"])).stdout, /Done 3 times in 3 conversations: 6 round trips[^]*learn --draft 2/);
});

test("forks, retries within one request and other projects make no habit", async (t) => {
  const box = sandbox(t);
  const once = new Claude(box.project).prompt("Count");
  for (const n of [1, 2, 3, 4]) once.respond([tally(n)]);
  for (const name of ["a", "b", "c"]) once.writeTo(`${box.home}/.claude/projects/p/${name}.jsonl`);
  thrice({ ...box, project: `${box.project}-other` }, "Count", tally);
  assert.deepEqual((await learn(box)).candidates, []);
});

test("work that an existing routine could have done is pointed out", async (t) => {
  const box = sandbox(t);
  thrice(box, "Which tests are failing, and why?", (n) => ({ command: `pytest tests/part${n} 2>&1 | grep FAILED` }));
  thrice(box, "Which kinds of cheese sold?", tally);
  const routines = (await learn(box)).candidates.map((it) => [it.summary.split(" ")[0], it.routine]);
  assert.deepEqual(Object.fromEntries(routines), { pytest: "test-digest", cut: null });
});

test("a draft shows its redacted excerpts first, sends only those, and waits for approval", async (t) => {
  const { box, model } = await project(t, [designed(), answer(NEW_SOURCE)]);
  thrice(box, "Which kinds sold?", (n) => ({ command: `API_TOKEN=hunter${n} ${tally(n).command}`, output: "private rows" }));
  const unasked = await box.run(["learn", "--draft", "1"]);
  assert.deepEqual([unasked.status, model.requests.length], [2, 0]);
  assert.match(unasked.stderr, /API_TOKEN=\[redacted\] cut -d, -f2 shop-1.csv/);
  const review = await box.json(0, ["learn", "--draft", "1", "--yes"]);
  assert.match(model.requests[0].text, /shop-1.csv/);
  for (const { text } of model.requests) assert.doesNotMatch(text, /hunter|private rows/);
  await box.json(2, ["show", review.name]);
  await box.json(0, ["approve", review.digest]);
});

test("the hook mines when that is due, and drafts only if told to and within half the allowance", async (t) => {
  for (const [options, requests, spent] of [
    [[], "20", 0],
    [["--auto-draft"], "20", 2],
    [["--auto-draft"], "3", 1],
  ]) {
    const { box, model } = await project(t, [designed(), answer(NEW_SOURCE)], { options: ["--requests-per-day", requests] });
    thrice(box, "Which kinds of cheese sold?", tally);
    const start = () => box.run(["hook"], { input: JSON.stringify({ hook_event_name: "SessionStart", cwd: box.project }) });
    const schedule = async () => (await learn(box)).schedule;
    await start();
    assert.equal((await schedule()).started, null);
    await box.json(0, ["learn", "--schedule", "daily", ...options]);
    await start();
    await until(async () => (await schedule()).last);
    const { last, started } = await schedule();
    assert.deepEqual([last.candidates, Boolean(last.proposal), model.requests.length], [1, spent === 2, spent]);
    assert.equal((await box.json(0, ["learn", "--if-due"])).started, started);
  }
});

/** Saves `total`, which adds a file's lines up as `parse` reads them. */
function saveTotal(box, parse) {
  const source = `import { file, handoff } from "clearings";
    export default ({ path }) => {
      const numbers = [...file(path).lines()].map(${parse});
      return numbers.some(Number.isNaN) ? handoff(path + " has words") : numbers.reduce((a, b) => a + b);
    };`;
  const small = { input: { path: "a" }, files: { a: "1\n2\n" }, expected: { status: "completed", output: 3 } };
  return box.json(0, ["save", box.routine("total", { source, examples: { small } })]);
}

test("a handoff that recurs is offered as an example, and one that does not is not", async (t) => {
  const box = sandbox(t);
  await saveTotal(box, "Number");
  for (const name of ["one.txt", "two.txt"]) box.write(name, "1\nmany\n");
  await box.json(3, ["run", "total", "path=one.txt", "--test"]);
  assert.deepEqual((await learn(box)).examples, []);
  await box.json(3, ["run", "total", "path=two.txt"]);
  const [{ routine, status, count, example }] = (await learn(box)).examples;
  assert.deepEqual([routine, status, count, example.files], ["total", "needs_agent", 2, { "one.txt": "1\nmany\n" }]);
});

test("a version that fails a captured call which the one before passes is named, with the undo", async (t) => {
  const box = sandbox(t);
  await saveTotal(box, "(line) => parseInt(line)");
  box.write("kilos.txt", "1 kg\n2 kg\n");
  box.write("words.txt", "many\n");
  await saveTotal(box, "Number");
  await box.json(3, ["run", "total", "path=words.txt", "--test"]);
  assert.deepEqual((await learn(box)).regressions, []);
  const { run } = await box.json(3, ["run", "total", "path=kilos.txt", "--test"]);
  box.write("kilos.txt", "3\n");
  const found = { routine: "total", version: 2, previous: 1, run, cause: "kilos.txt has words", undos: 1 };
  assert.deepEqual((await learn(box)).regressions, [found]);
  assert.match((await box.run(["learn"])).stdout, /Go back with: clearings undo total\n/);
  await box.json(0, ["undo", "total"]);
  assert.deepEqual((await learn(box)).regressions, []);
});
