// Each folder here holds a library of one format, and what it answered then. None ever changes.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";

/** `actual`, less the fields that a later release has added. */
function within(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, index) => within(item, expected?.[index]));
  if (actual?.constructor !== Object || expected?.constructor !== Object) return actual;
  return Object.fromEntries(Object.keys(expected).map((key) => [key, within(actual[key], expected[key])]));
}

for (const format of readdirSync(import.meta.dirname).filter((name) => name.startsWith("format-"))) {
  test(`a library of ${format} opens whole`, async (t) => {
    const box = sandbox(t);
    const folder = join(import.meta.dirname, format);
    cpSync(join(folder, "library.db"), join(box.state, "library.db"));
    const text = readFileSync(join(folder, "answers.json"), "utf8");
    await box.json(0, ["relink", JSON.parse(text).project]);
    for (const { args, status, answer } of JSON.parse(text).answers) {
      assert.deepEqual(within(await box.json(status, args), answer), answer, args.join(" "));
    }
  });
}
