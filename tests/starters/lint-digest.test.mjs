import assert from "node:assert/strict";
import { test } from "node:test";

import { fixture, starter, windows } from "./support.mjs";

const report = (name) => fixture(`lint/${name}`);
const places = ({ findings }) => findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`);
const eslint = (root, ...lines) => [
  {
    filePath: `${root}/src/a.js`,
    messages: lines.map((line) => ({ ruleId: "eqeqeq", severity: 1, line, message: "Use ===." })),
  },
];

test("clippy's messages count once, whatever the number of targets", async (t) => {
  const project = starter(t, "lint-digest", { "clippy.json": windows(report("clippy.jsonl")) });
  const digest = await project.notOk({ path: "clippy.json" });
  assert.deepEqual(digest.rules, { unused_variables: 1, "clippy::needless_return": 1, "clippy::ptr_arg": 1 });
  assert.ok(places(digest).includes("src/lib.rs:17 unused_variables"));
  assert.equal((await project.ok({ path: "clippy.json", fail_on: "error" })).warnings, 3);
});

test("a compile error is found among cargo's progress lines, and a baseline does not excuse a failed build", async (t) => {
  const project = starter(t, "lint-digest", { "out.txt": report("cargo-check.jsonl") });
  assert.equal(places(await project.notOk({}, { command: "cat out.txt; exit 101" }))[0], "tests/api.rs:3 E0308");
  assert.match((await project.notOk({ path: "out.txt", baseline: "out.txt" })).problems[0], /build failed/);
});

test("ESLint's JSON and SARIF agree, leave out what is suppressed, and tell of a file that went unchecked", async (t) => {
  const project = starter(t, "lint-digest", { "lint/a.js": "", "lint/b.js": "" });
  const json = await project.notOk(
    {},
    { stdin: `\n> shop@1.0.0 lint\n> eslint\n\n${report("eslint.json")}npm error code 1\n` },
  );
  const sarif = await project.notOk(
    {},
    { stdin: windows(JSON.stringify(JSON.parse(report("eslint.sarif")), null, 2)) },
  );
  assert.deepEqual(places(sarif), ["lint/a.js:1 no-unused-vars", "lint/a.js:2 no-undef", "lint/a.js:2 eqeqeq"]);
  assert.deepEqual(
    places(json).filter((place) => place.startsWith("lint/a.js")),
    places(sarif),
  );
  for (const { problems } of [json, sarif]) assert.match(problems[0], /^lint\/b.js/);
  assert.deepEqual((await project.notOk({}, { stdin: report("ruff.sarif") })).rules, { F401: 1, I001: 1 });
});

test("a baseline from another checkout excuses moved findings, and only as many as it had", async (t) => {
  const project = starter(t, "lint-digest", {
    "src/a.js": "",
    "before.json": eslint("C:\\ci", 5, 9),
    "moved.json": eslint("/home/shop", 7, 11),
    "more.json": eslint("/home/shop", 5, 6, 9),
  });
  assert.equal((await project.ok({ path: "moved.json", baseline: "before.json" })).known, 2);
  assert.deepEqual(places(await project.notOk({ path: "more.json", baseline: "before.json" })), ["src/a.js:6 eqeqeq"]);
});

test("empty, cut and unknown reports are never ok", async (t) => {
  const project = starter(t, "lint-digest", { "clean.json": eslint("/ci") });
  const unfinished = report("clippy.jsonl").replace(/.*build-finished.*\n/, "");
  const cut = ["clippy.jsonl", "eslint.json", "eslint.sarif"].map((name) => report(name).slice(0, 900));
  for (const stdin of ["", "All good\n", "[]", "{}", '{"runs":[{}]}', unfinished, ...cut])
    await project.handoff({}, { stdin });
  await project.ok({ path: "clean.json" });
  assert.match((await project.notOk({}, { command: "cat clean.json; exit 2" })).problems[0], /exited with 2/);
});
