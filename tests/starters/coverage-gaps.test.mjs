import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { test } from "node:test";

import { fixture, lines, starter, windows } from "./support.mjs";

const code = (count) => lines(...Array.from({ length: count }, (_, n) => `line(${n});`));
const record = (name, ...hits) =>
  lines(`SF:${name}`, ...hits.map((count, n) => `DA:${n + 1},${count}`), "end_of_record");

/** A repository whose one commit is empty, so that each of these files is new. The last is the newest. */
async function changed(t, files) {
  const project = starter(t, "coverage-gaps");
  await project.commit();
  project.writeAll(files);
  return project;
}

for (const [sample, path, gaps, covered] of [
  ["python.xml", "shop.py", "3, 8", 4],
  ["python.lcov", "shop.py", "3, 8", 4],
  ["jest.xml", "cart.js", "3", 3],
  ["jest.lcov", "cart.js", "3", 3],
]) {
  test(`${sample} is read from a package's folder`, async (t) => {
    const project = await changed(t, {
      [`pkg/${path}`]: code(8),
      "pkg/coverage/report": windows(fixture(`coverage/${sample}`)),
    });
    const result = await project.notOk({ path: "pkg/coverage/report" });
    assert.deepEqual(
      [result.gaps.map((gap) => [gap.path, gap.lines]), result.covered],
      [[[`pkg/${path}`, gaps]], covered],
    );
  });
}

test("only the lines that the branch changed count, and any record can cover one", async (t) => {
  const project = await changed(t, { "src/a.rs": code(2), "src/b.rs": code(1) });
  await project.commit();
  await project.git("checkout", "--quiet", "-b", "work");
  project.write("src/a.rs", code(6));
  await project.commit();
  await project.git("checkout", "--quiet", "main");
  project.write("src/b.rs", "other();\n");
  await project.commit();
  await project.git("checkout", "--quiet", "work");
  project.write(
    "lcov.info",
    record("/ci/src/a.rs", 0, 0, 0, 0, 0, 0) + record("/ci/src/a.rs", 0, 0, 0, 0, 0, 4) + record("/ci/src/b.rs", 0),
  );
  assert.deepEqual((await project.notOk({ rev: "main" })).gaps, [{ path: "src/a.rs", uncovered: 3, lines: "3-5" }]);
  assert.match((await project.handoff()).reason, /Nothing differs/);
});

test("a file of the same name lends no coverage, and tests and prose need none", async (t) => {
  const files = { "index.js": code(1), "lib/index.js": code(1), "index.test.js": code(1), "README.md": "Hi\n" };
  const project = await changed(t, { ...files, "lcov.info": record("/ci/lib/index.js", 1) });
  assert.deepEqual((await project.notOk()).unmeasured, ["index.js"]);
});

test("a stale, empty, cut or missing report is never ok", async (t) => {
  const project = await changed(t, { "a.js": code(1) });
  await project.handoff();
  const report = project.write("lcov.info", record("a.js", 1));
  await project.ok();
  utimesSync(report, 1000, 1000);
  assert.deepEqual((await project.notOk()).stale, ["a.js"]);
  for (const text of [
    "",
    "SF:a.js\nDA:1,1\n",
    `${record("a.js", 1)}SF:b.js`,
    "<report/>",
    fixture("coverage/jest.xml").slice(0, 900),
  ]) {
    project.write("lcov.info", text);
    await project.handoff();
  }
});
