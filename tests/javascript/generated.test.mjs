// A quick slice of the generated programs. `compare.mjs` runs any number of them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { sandbox } from "../support/sandbox.mjs";
import { compare } from "./differences.mjs";
import { templates } from "./expressions.mjs";
import { PRELUDE } from "./generate.mjs";
import { onNode } from "./support.mjs";

test("generated programs give Node's answers", async (t) => {
  const reports = [];
  for await (const report of compare(sandbox(t), 1, 1000)) reports.push(report);
  assert.equal(reports.join("\n"), "");
});

test("no callback can keep doubling the array that it walks", () => {
  const walks = Object.values(templates).flatMap((each) => each.filter((template) => /<arr>.*=>/.test(template)));
  assert.notEqual(walks.length, 0);
  const fillings = { arr: "list", fn: "(() => list.push(1))" };
  for (const template of walks) {
    const walk = template
      .replace(/<([^<>¦]+)¦[^<>]*>/g, "$1")
      .replace(/<(\w+)>/g, (_, type) => fillings[type] ?? "list.push(1)")
      .replaceAll("≺", "<")
      .replaceAll("≻", ">");
    const length = onNode(PRELUDE, `((list) => { for (let n = 0; n < 12; n++) ${walk}; return list.length; })([1, 1])`);
    assert.ok(length < 500, `${template} grew the array to ${length}`);
  }
});
