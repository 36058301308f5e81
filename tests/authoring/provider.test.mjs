import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";

import { answer, KEY, project } from "./fixture.mjs";

/** A provider that keeps its promises, but for what `broken` answers in its place. */
const provider =
  (broken = () => undefined) =>
  (request) => {
    const anonymous = !request.headers.authorization;
    const reply = broken(anonymous);
    if (reply) return reply;
    if (anonymous) return { status: 401 };
    return request.text.includes("Doubles") ? answer("export default ({ n }) => 2 * n;") : '{"answer":"ready"}';
  };

const named = (report, status) => report.checks.filter((it) => it.status === status).map((it) => it.name);

test("without --spend, the only request is the one with no key", async (t) => {
  const { box, model } = await project(t, provider());
  const report = await box.json(0, ["check", "provider"]);
  assert.deepEqual([named(report, "passed"), named(report, "skipped").length], [["credential-free"], 8]);
  assert.equal(model.requests.length, 1);
  assert.ok(!JSON.stringify(model.requests).includes(KEY));
});

test("a sound provider passes every check, and leaves nothing behind", async (t) => {
  const { box } = await project(t, provider());
  const spent = await box.json(0, ["check", "provider", "--spend"]);
  assert.deepEqual(named(spent, "skipped"), ["activate", "undo", "remove"]);
  assert.deepEqual(await box.json(0, ["review"]), { proposals: [] });

  const folder = dirname(box.write("../disposable/file", ""));
  const report = await box.json(0, ["check", "provider", "--spend", "--disposable", folder]);
  assert.equal(named(report, "passed").length, 9);
  await box.json(2, ["show", "provider-check", "--project", folder]);
});

test("a project with routines is not disposable", async (t) => {
  const { box, model } = await project(t, provider());
  assert.match((await box.json(2, ["check", "provider", "--spend", "--disposable", "."])).error.message, /not disposable/);
  assert.equal(model.requests.length, 0);
});

test("a broken provider fails the checks that it breaks, and one without counters skips that", async (t) => {
  for (const [broken, failed] of [
    [(anonymous) => anonymous && { status: 401, text: `Expected ${KEY}` }, ["credential-free"]],
    [(anonymous) => anonymous && { status: 500 }, ["credential-free"]],
    [(anonymous) => !anonymous && { text: "Hello!", usage: null }, ["reply", "repeat"]],
  ]) {
    const { box } = await project(t, provider(broken));
    const report = await box.json(1, ["check", "provider", "--spend"]);
    assert.deepEqual(named(report, "failed"), failed);
    assert.equal(named(report, "skipped").includes("usage"), failed.includes("reply"));
    assert.ok(!JSON.stringify(report).includes(KEY));
  }
});
