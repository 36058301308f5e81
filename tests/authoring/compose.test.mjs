import assert from "node:assert/strict";
import { test } from "node:test";

import { BINARY } from "../support/sandbox.mjs";
import { answer, BLUEPRINT, designed, INTENT, NEW_SOURCE, project, TRACES } from "./fixture.mjs";

const GOOD = answer(NEW_SOURCE);

/** Composes at a real terminal, typing `lines`. */
const converse = (box, lines) =>
  box.program("script", ["-qec", `"$PROGRAM" compose '${INTENT}'`, "/dev/null"], {
    input: lines.map((line) => `${line}\n`).join(""),
    env: { PROGRAM: BINARY, NO_COLOR: "1" },
  });

test("a blueprint comes first, and source follows with an example withheld", async (t) => {
  const { box, model } = await project(t, [designed(), GOOD]);
  const review = await box.json(0, ["compose", INTENT]);
  assert.deepEqual(
    [review.name, review.base_version, review.withheld, review.capabilities, review.questions, review.spent.requests],
    ["severe", null, "zebra", ["files"], ["Does case matter?"], 2],
  );
  assert.match(review.notices.join(), /`files`.*model-written/);
  assert.match(model.requests[1].text, /ERROR visible/);
  assert.doesNotMatch(model.requests[1].text, TRACES);
  await box.json(2, ["show", "severe"]);
  await box.json(0, ["approve", review.digest]);
  assert.equal((await box.json(0, ["show", "severe"])).examples.length, 2);
  assert.equal((await box.json(0, ["list", "count fatal lines"])).routines[0].name, "severe");
});

test("a bad blueprint gets one more try, and no source is asked for", async (t) => {
  const faults = [
    [{ capabilities: ["http:billing"] }, /`http:billing`, which this project has not granted/],
    [{ name: "errors" }, /already named `errors`/],
    [{ output: { type: "string" } }, /output schema refuses/],
    [{ source: NEW_SOURCE }, /unknown field `source`/],
    [{ limits: { wall_ms: 300000 } }, /unknown field `limits`/],
  ];
  const { box, model } = await project(t, faults.flatMap(([changes]) => [designed(changes), designed(changes)]));
  for (const [, cause] of faults) {
    assert.match((await box.json(1, ["compose", INTENT])).error.message, cause);
    assert.match(model.requests.at(-1).text, cause);
  }
  assert.equal(model.requests.length, 10);
});

test("a blueprint file is held to the grants, and costs one request", async (t) => {
  const { box, model } = await project(t, [GOOD]);
  const args = ["compose", "--blueprint", box.write("plan.json", { ...BLUEPRINT, capabilities: ["files", "http:logs"] })];
  assert.match((await box.json(2, args)).error.message, /has not granted/);
  await box.json(0, ["grant", "http", "logs", model.url]);
  const review = await box.json(0, args);
  assert.deepEqual([review.model_written_examples, model.requests.length], [false, 1]);
});

test("at a terminal, a person answers, revises and approves", async (t) => {
  const script = [1, 2, 3].flatMap((n) => [designed({ description: `Draft ${n}` }), GOOD]);
  const { box, model } = await project(t, script);
  const { status, stdout } = await converse(box, ["answer", "It never does.", "revise", "Be brief.", "approve"]);
  assert.equal(status, 0, stdout);
  assert.match(model.requests[2].text, /Does case matter\? It never does\./);
  assert.match(model.requests[4].text, /It never does\..*Be brief\./);
  for (const request of model.requests) assert.doesNotMatch(request.text, TRACES);
  assert.equal((await box.json(0, ["show", "severe"])).description, "Draft 3");
  assert.deepEqual(await box.json(0, ["review"]), { proposals: [] });
});

test("at a terminal, the default is to cancel", async (t) => {
  const { box } = await project(t, [designed(), GOOD]);
  assert.match((await converse(box, [""])).stdout, /Nothing was activated/);
  await box.json(2, ["show", "severe"]);
});
