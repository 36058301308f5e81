// A quick slice of the generated programs. `compare.mjs` runs any number of them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";
import { compare } from "./differences.mjs";

test("generated programs give Node's answers", async (t) => {
  const reports = [];
  for await (const report of compare(sandbox(t), 1, 1000)) reports.push(report);
  assert.equal(reports.join("\n"), "");
});
