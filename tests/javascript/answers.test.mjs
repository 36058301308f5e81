// Expressions that stock Boa gets wrong, each with the value that Node gives.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";
import { attempt, routine } from "./support.mjs";

const CASES = JSON.parse(readFileSync(new URL("answers.json", import.meta.url), "utf8"));

/** The only ones that Clearings refuses, each with what it must say. */
const REFUSALS = [
  ["RegExp.$1", /Keep the result of `exec` or `match`/],
  ["Buffer.byteLength", /Use `TextEncoder`/],
  ["function f(){f()}", /Check that the recursion ends/],
];

for (const { expression, expected, may_refuse } of CASES) {
  test(expression, async (t) => {
    const { output, error } = await attempt(sandbox(t), routine("", expression));
    const refusal = may_refuse && REFUSALS.find(([part]) => expression.includes(part));
    if (refusal) assert.match(`${error.message} ${error.hint}`, refusal[1]);
    else assert.deepEqual({ output, error }, { output: expected, error: undefined });
  });
}
