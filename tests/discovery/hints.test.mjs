// How often the real hook offers the right routine, and how often it speaks when it should not.
// With SHOW_MISSES=1, the misses of the tuning prompts are listed.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";
import { prompts, routines } from "./labelled.mjs";

const box = sandbox();
after(box.remove);
before(async () => {
  const examples = { one: { input: {}, expected: { status: "completed", output: 0 } } };
  for (const { name, ...contract } of routines) box.routine(name, { ...contract, source: "export default () => 0", examples });
  await box.json(0, ["save", join(box.root, "routines")]);
});

async function offered(prompt) {
  const { stdout } = await box.run(["hook"], { input: JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt }) });
  const text = stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  return [...text.matchAll(/^- ([\w-]+)\(/gm)].map(([, name]) => name);
}

for (const half of ["tune", "report"]) {
  test(`prompts marked ${half}: the right routine in 90% of hints, and a hint on at most 5% of other prompts`, async (t) => {
    const [relevant, irrelevant] = [[], []];
    for (const { routine, prompt } of prompts.filter((row) => row.half === half)) {
      const names = await offered(prompt);
      assert.ok(names.length <= 3);
      const isRight = routine === "-" ? names.length === 0 : names.includes(routine);
      (routine === "-" ? irrelevant : relevant).push(isRight);
      if (!isRight && half === "tune" && process.env.SHOW_MISSES) t.diagnostic(`${prompt} | wanted ${routine}, got ${names}`);
    }
    const [found, noisy] = [relevant.filter(Boolean).length, irrelevant.filter((isRight) => !isRight).length];
    const figures = `right routine offered: ${found} of ${relevant.length}; hint on an irrelevant prompt: ${noisy} of ${irrelevant.length}`;
    t.diagnostic(figures);
    assert.ok(found / relevant.length >= 0.9 && noisy / irrelevant.length <= 0.05, figures);
  });
}
