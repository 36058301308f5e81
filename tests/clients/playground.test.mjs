// `clearings playground`. The bounds that only an embedder can set are tested in Rust.

import assert from "node:assert/strict";
import { test } from "node:test";

import { MARCH, READ, billing } from "./fixtures.mjs";

const play = (box, status, tool, args, ...more) => box.json(status, ["playground", tool, JSON.stringify(args), ...more]);

test("a call shows what the agent would see and what was read, and counts as a test", async (t) => {
  const box = await billing(t);
  const { status, principal, result, trace } = await play(box, 0, "clearings_run", MARCH, "--principal", "ci");
  assert.deepEqual([status, principal, result.output, trace.paths], ["succeeded", "ci", { total: 42 }, ["march.csv"]]);
  assert.deepEqual((await box.json(0, ["show", "invoice-total"])).counts, { reuse: 0, test: 1, unclassified: 0 });
  const { stdout } = await box.run(["playground", "run", JSON.stringify(MARCH)]);
  assert.match(stdout, /^succeeded clearings_run as agent \(read, run\).*"total": 42.*read march\.csv/s);
  assert.equal((await box.json(0, ["playground"])).tools.length, 7);
});

test("a call beyond its scopes is denied and never runs", async (t) => {
  const box = await billing(t);
  const pause = { name: "invoice-total", action: "pause" };
  assert.equal((await play(box, 1, "run", MARCH, "--scopes", "read")).status, "denied");
  assert.equal((await play(box, 1, "manage", pause)).status, "denied");
  const shown = await box.json(0, ["show", "invoice-total"]);
  assert.deepEqual([shown.paused, shown.counts.test], [false, 0]);
  assert.equal((await play(box, 0, "manage", pause, "--scopes", "write")).result.paused, true);
});

test("a denied read is told from a failure", async (t) => {
  const box = await billing(t);
  box.write(".env", "A=1");
  const attempt = (path) => play(box, 1, "try", { source: READ, input: { path } });
  const denied = await attempt(".env");
  assert.deepEqual([denied.status, denied.trace.problems[0].path], ["denied", ".env"]);
  assert.equal((await attempt("missing")).status, "failed");
  assert.equal((await play(box, 1, "nonsense", {})).status, "failed");
  assert.equal((await play(box, 1, "run", { ...MARCH, project: box.home })).status, "failed");
});

test("a transcript is redacted, and bounded with its cuts marked", async (t) => {
  const box = await billing(t);
  const source = "export default ({ apiKey, rows }) => ({ echo: `sent ${apiKey}`, rows })";
  const input = JSON.stringify({ apiKey: "hunter2hunter2", rows: Array(9000).fill("row") });
  const transcript = await play(box, 0, "try", { source, input });
  assert.doesNotMatch(JSON.stringify(transcript), /hunter2/);
  assert.ok(JSON.stringify(transcript).length < 16_000);
  assert.equal(transcript.arguments.truncated.left_out[0].total, 9000);
  assert.equal(transcript.result.truncated.left_out[0].total, 9000);

  box.write(".env", "plain words");
  await box.json(0, ["grant", "secret", ".env"]);
  assert.doesNotMatch(JSON.stringify(await play(box, 0, "try", { source: READ, input: { path: ".env" } })), /plain words/);
});
