import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import { answer, NEW_SOURCE, OLD_SOURCE, project } from "./fixture.mjs";

const GOOD = answer(NEW_SOURCE);
/** A request is reserved at a little over $1, and costs $0.0201 as the model reports it. */
const PRICED = ["--input-price", "1", "--output-price", "1000", "--max-output-tokens", "1000", "--spend-limit", "1.5"];

/** Signals a proposal once its request has reached the model, and gives its exit status. */
async function interrupt({ box, model, proposal }, signal) {
  const child = box.start(proposal);
  await model.received(1);
  child.kill(signal);
  return (await once(child, "close"))[0];
}

test("eight racing proposals share the three requests that are left", async (t) => {
  const { box, model, proposal, allowance } = await project(t, () => GOOD, { options: ["--requests-per-day", "3"] });
  const racers = await Promise.all(Array.from({ length: 8 }, () => box.run(["--json", ...proposal])));
  const results = racers.map((it) => JSON.parse(it.stdout).error?.code ?? "staged").sort();
  assert.deepEqual(results, [...Array(5).fill("allowance_spent"), ...Array(3).fill("staged")]);
  assert.deepEqual([model.requests.length, (await allowance()).requests_left], [3, 0]);

  box.write("a.log", "ERROR\n");
  await box.json(0, ["run", "errors", "path=a.log"]);
  await box.json(0, ["try", box.write("try.ts", OLD_SOURCE), "path=a.log"]);
  assert.equal(model.requests.length, 3);
});

test("a reservation is settled from reported usage, and stands when there is none", async (t) => {
  const script = [{ status: 400 }, GOOD, { text: GOOD, usage: null }];
  const { model, propose, allowance } = await project(t, script, { options: PRICED });
  await propose(1);
  assert.equal((await allowance()).today.usd, 0);
  assert.equal((await propose(0)).spent.usd, 0.0201);
  assert.ok((await propose(0)).spent.usd > 1);
  assert.equal((await propose(2)).error.code, "spend_limit");
  assert.equal(model.requests.length, 3);
});

test("a crash keeps its reservation", async (t) => {
  const made = await project(t, [{ hang: true }], { options: PRICED });
  await interrupt(made, "SIGKILL");
  assert.equal((await made.allowance()).requests_left, 19);
  assert.equal((await made.propose(2)).error.code, "spend_limit");
});

test("Ctrl-C cancels a request, and stages nothing", async (t) => {
  const made = await project(t, [{ hang: true }]);
  assert.equal(await interrupt(made, "SIGINT"), 1);
  assert.deepEqual(await made.box.json(0, ["review"]), { proposals: [] });
  assert.equal((await made.allowance()).requests_left, 19);
});

test("an operation that is repeated is charged and staged once", async (t) => {
  const { box, model, proposal, propose } = await project(t, () => GOOD);
  await Promise.all(Array.from({ length: 3 }, () => box.run([...proposal, "--operation", "one"])));
  const { id } = await propose(0, "--operation", "one");
  assert.deepEqual((await box.json(0, ["review"])).proposals.map((it) => it.id), [id]);
  assert.equal((await propose(2, "--operation", "one", "--send-secrets")).error.code, "repeated");
  assert.equal(model.requests.length, 1);
});
