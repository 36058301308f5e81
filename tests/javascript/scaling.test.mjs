// The scaling programs give Node's values. Their times are for benches/side-by-side/javascript.

import assert from "node:assert/strict";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";
import { PROGRAMS, SIZE } from "./scaling.mjs";
import { attempt, onNode, routine } from "./support.mjs";

for (const { name, source } of PROGRAMS) {
  test(name, async (t) => {
    const call = `main(${name.startsWith("crash_") ? SIZE : SIZE / 10})`;
    const { output, error, warnings = [] } = await attempt(sandbox(t), routine(source, call));
    assert.deepEqual({ output, error }, { output: onNode(source, call), error: undefined });
    assert.equal(warnings.length, name.includes("dict_delete") ? 1 : 0, warnings.join("\n"));
  });
}

test("`try` and `save` point at a slow `delete`, with what to write instead", async (t) => {
  const box = sandbox(t);
  const source = "export default (seen) => {\n  for (const key in seen) delete seen[key];\n  return seen;\n};";
  const examples = { one: { input: { a: 1 }, expected: { status: "completed", output: {} } } };
  for (const args of [["try", box.write("routine.ts", source)], ["save", box.routine("empty", { source, examples })]]) {
    const { status, stdout, stderr } = await box.run(args);
    assert.equal(status, 0, stderr);
    assert.match(stdout + stderr, /line 2: `delete` .* Use a `Map`/);
  }
});
