import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";

const CLANK = { nodeMajor: 22, database: "sqlite", isolation: "process", environmentNames: ["SHARED"], migrations: ["a", "b"] };
const fields = (report) => report.findings.map(({ severity, field, kind }) => `${severity} ${field ?? kind}`);
const constant = (box, name, value, capabilities = []) =>
  box.routine(name, {
    capabilities,
    source: `export default () => ${value};`,
    examples: { one: { input: {}, expected: { status: "completed", output: value } } },
  });

test("routines that differ, are missing or would lack a grant are named, and no secret is kept", async (t) => {
  const [here, there] = [sandbox(t), sandbox(t)];
  here.env.STATUS_TOKEN = "dummy-token-value";
  await here.json(0, ["grant", "http", "status", "http://127.0.0.1:9/hidden-path", "--token-env", "STATUS_TOKEN"]);
  for (const [box, name, value, capabilities] of [
    [here, "same", 1],
    [there, "same", 1],
    [here, "changed", 1],
    [there, "changed", 2],
    [here, "online", 1, ["http:status"]],
  ]) {
    await box.json(0, ["save", constant(box, name, value, capabilities)]);
  }
  const [a, b] = [here, there].map((box) => join(box.project, "machine.json"));
  await here.json(0, ["check", "parity", "--capture", a]);
  await there.json(0, ["check", "parity", "--capture", b]);
  assert.doesNotMatch(readFileSync(a, "utf8"), /dummy-token-value|hidden-path/);
  assert.equal(statSync(a).mode & 0o777, 0o600);

  const report = await here.json(0, ["check", "parity", a, b]);
  assert.deepEqual(
    report.findings.map(({ kind, field, routine }) => `${kind} ${field ?? routine}`),
    ["differs environmentNames", "differs grants", "routine-differs changed", "routine-missing online", "grant-missing online"],
  );
  assert.deepEqual((await here.json(0, ["check", "parity", a])).findings, []);
});

test("another runtime, or no isolation, is an error", async (t) => {
  const box = sandbox(t);
  const machine = await box.json(0, ["check", "parity", "--capture"]);
  const other = box.write("b.json", { ...machine, runtime: "0.0.1", isolation: "unavailable" });
  assert.deepEqual(fields(await box.json(1, ["check", "parity", other])), ["error runtime", "error isolation"]);
});

test("Clank's snapshots: differences only, the order of migrations, and no value", async (t) => {
  const box = sandbox(t);
  const compare = (status, changes) =>
    box.json(status, ["check", "parity", box.write("a.json", CLANK), box.write("b.json", { ...CLANK, ...changes })]);
  assert.deepEqual(fields(await compare(1, { migrations: ["b", "a"] })), ["error migrations"]);
  assert.deepEqual(fields(await compare(1, { nodeMajor: 20, database: "postgres" })), ["error nodeMajor", "error database"]);
  const report = await compare(0, { isolation: "container", region: "north", environmentNames: ["SHARED", "KEY=dummy-value"] });
  assert.deepEqual(fields(report), ["warning isolation", "warning environmentNames"]);
  assert.doesNotMatch(JSON.stringify(report), /dummy-value|SHARED/);
  assert.match((await compare(2, { regoin: "north" })).error.message, /regoin/);
  assert.doesNotMatch((await compare(2, { environmentNames: "KEY=dummy-value" })).error.message, /dummy-value/);
});
