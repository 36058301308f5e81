import assert from "node:assert/strict";
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { fixture, starter } from "./support.mjs";

const told = ({ changes }) => changes.map(({ name, verdict, percent }) => [name, verdict, percent]);
const estimates = (name, set, mean, margin) => ({
  [`target/criterion/${name}/${set}/estimates.json`]: {
    mean: { point_estimate: mean, confidence_interval: { lower_bound: mean - margin, upper_bound: mean + margin } },
    median: { point_estimate: 1 },
  },
});

test("hyperfine: slower, within the noise, failed, gone and new", async (t) => {
  const [real] = JSON.parse(fixture("hyperfine.json")).results;
  const result = (command, factor, more) => ({ ...real, command, mean: real.mean * factor, ...more });
  const project = starter(t, "bench-regressions", {
    "before.json": { results: [..."abcde"].map((name) => result(name, 1)) },
    "now.json": {
      results: [
        result("a", 2),
        result("b", 1.1),
        result("c", 0.1, { exit_codes: [0, null] }),
        result("e", 1.01),
        result("f", 1),
      ],
    },
    "endless.json": '{"results": [{"command": "a", "mean": Infinity}]}',
    "cut.json": fixture("hyperfine.json").slice(0, 80),
  });
  assert.deepEqual(told(await project.notOk({ path: "now.json", baseline: "before.json" })), [
    ["c", "failed", undefined],
    ["d", "missing", undefined],
    ["a", "regressed", 100],
    ["b", "unclear", 10],
    ["f", "added", undefined],
  ]);
  for (const baseline of [undefined, "now.json", "cut.json", "endless.json"])
    await project.handoff({ path: "now.json", baseline });
});

test("criterion: the run before is read from `change`, as `base` is a copy of `new`", async (t) => {
  const project = starter(t, "bench-regressions", {
    ...estimates("sort/10", "new", 1200, 5),
    ...estimates("sort/10", "base", 1200, 5),
    ...estimates("sort/10", "main", 1190, 5),
    ...estimates("sort/10", "change", 0.2, 0.01),
  });
  assert.deepEqual((await project.notOk()).changes, [
    { name: "sort/10", verdict: "regressed", percent: 20, before: "1.00 µs", after: "1.20 µs" },
  ]);
  await project.ok({ threshold: 25 });
  await project.ok({ saved: "main", path: "./target/criterion/" });
  assert.match((await project.handoff({ saved: "base" })).reason, /copy/);
  utimesSync(join(project.project, "target/criterion/sort/10/change/estimates.json"), 1000, 1000);
  await project.handoff();
});

test("criterion: a benchmark that has not run since its baseline was saved is missing", async (t) => {
  const project = starter(t, "bench-regressions", {
    ...estimates("ran", "main", 1000, 5),
    ...estimates("ran", "new", 1001, 5),
    ...estimates("crashed", "main", 700, 5),
    ...estimates("crashed", "new", 700, 5),
  });
  assert.deepEqual(told(await project.notOk({ saved: "main" })), [["crashed", "missing", undefined]]);
});

test("criterion: an odd name or layout is read, and a cut or empty file is handed off", async (t) => {
  const project = starter(t, "bench-regressions", {
    ...estimates("a [u8", "main", 1000, 5),
    ...estimates("a [u8", "new", 2000, 5),
    ...estimates("b", "main", 1000, 5),
    ...estimates("b", "new", 1500, 5),
  });
  const path = join(project.project, "target/criterion/b/main/estimates.json");
  const text = readFileSync(path, "utf8");
  project.write(path, JSON.stringify(JSON.parse(text), null, 2));
  assert.deepEqual(told(await project.notOk({ saved: "main" })), [
    ["a [u8", "regressed", 100],
    ["b", "regressed", 50],
  ]);
  for (const damaged of [text.slice(0, -5), text.replace("1000", "NaN"), ""]) {
    project.write(path, damaged);
    assert.match((await project.handoff({ saved: "main" })).reason, /b\/main\/estimates.json/);
  }
});
