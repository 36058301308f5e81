import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { sandbox } from "../support/sandbox.mjs";

const FOLDER = fileURLToPath(new URL("../../clearings-core/starters", import.meta.url));
/** Each starter, and words that somebody who needs it might search for. */
const SEARCHES = {
  "bench-regressions": "which benchmarks got slower",
  "config-drift": "compare settings across environments",
  "coverage-gaps": "changed lines that tests do not cover",
  "csv-reconcile": "compare two csv files",
  "i18n-drift": "missing translations",
  "lint-digest": "new clippy warnings",
  "lockfile-diff": "which dependencies were upgraded",
  "log-summary": "commonest errors in a log",
  "openapi-diff": "breaking api changes",
  "release-check": "ready to publish a release",
  "run-audit": "training runs with nan loss",
  "test-digest": "failing pytest tests",
};

test("a new project has the twelve starters", async (t) => {
  const { routines } = await sandbox(t).json(0, ["list"]);
  assert.deepEqual(routines.map(({ name }) => name).sort(), Object.keys(SEARCHES));
});

for (const [name, words] of Object.entries(SEARCHES)) {
  test(`${name} is found by a search, and its export passes every example and can be saved`, async (t) => {
    const box = sandbox(t);
    assert.equal((await box.json(0, ["list", words])).routines[0].name, name);

    const copy = join(box.root, name);
    await box.json(0, ["export", name, copy]);
    assert.equal(
      readFileSync(join(copy, "routine.ts"), "utf8"),
      readFileSync(join(FOLDER, name, "routine.ts"), "utf8"),
    );
    assert.deepEqual(readdirSync(join(copy, "examples")), readdirSync(join(FOLDER, name, "examples")));
    await box.json(0, ["test", name]);

    box.write(join(copy, "routine.ts"), `// Our own.\n${readFileSync(join(copy, "routine.ts"), "utf8")}`);
    await box.json(0, ["save", copy]);
    assert.match((await box.json(0, ["show", name])).source, /^\/\/ Our own/);
  });
}

test("no starter throws on the inputs and damaged files of its contract test", async (t) => {
  const box = sandbox(t);
  for (const name of Object.keys(SEARCHES)) {
    const { outcomes, findings } = await box.json(0, ["check", "contract", name]);
    assert.equal(outcomes.crashed, undefined, JSON.stringify(findings));
  }
});

test("a path is relative to the working directory", async (t) => {
  const box = sandbox(t);
  await box.git("init", "--quiet");
  box.write("logs/app.log", "t1 ERROR disk\nt2 INFO ok\nt3 ERROR net\n");
  const { output } = await box.json(0, ["run", "log-summary", "path=app.log"], { cwd: join(box.project, "logs") });
  assert.deepEqual([output.lines, output.levels], [3, { ERROR: 2, INFO: 1 }]);
});
