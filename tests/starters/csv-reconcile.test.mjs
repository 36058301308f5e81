import assert from "node:assert/strict";
import { test } from "node:test";

import { seeded } from "../../benches/side-by-side/measure.js";
import { lines, starter, windows } from "./support.mjs";

const FILES = { left: "a.csv", right: "b.csv" };
const pair = (t, a, b) => starter(t, "csv-reconcile", { "a.csv": a, "b.csv": b });

test("amounts are exact beyond a float, and an empty one is not zero", async (t) => {
  const project = pair(
    t,
    lines("id,amount", "1,9007199254740993.01", "2,", "3,-0.10"),
    lines("id,amount", "1,9007199254740993.02", "2,0", "3,-0.1"),
  );
  const result = await project.notOk(FILES);
  assert.deepEqual(
    result.findings.map(({ key }) => key),
    ["1", "2"],
  );
  assert.deepEqual(result.totals.amount, {
    left: "9007199254740992.91",
    right: "9007199254740992.92",
    difference: "0.01",
  });
});

test("a key may have several columns, and a cell a line break", async (t) => {
  const project = pair(t, lines("day,till,note", '1,1,"a\nb"', "1,2,c"), lines("day,till,note", "1,2,c", '1,1,"a\nx"'));
  const result = await project.notOk({ ...FILES, key: ["day", "till"] });
  assert.deepEqual(
    [result.matched, result.findings],
    [1, [{ kind: "different", key: '["1","1"]', detail: "note: a\nb | a\nx" }]],
  );
  await project.ok({ ...FILES, key: ["day", "till"], ignore: ["note"] });
});

test("a repeated row and a lost column are not ok, even if all else agrees", async (t) => {
  const twice = lines("id,amount", "1,5", "1,5");
  assert.equal((await pair(t, twice, twice).notOk(FILES)).duplicates, 1);
  assert.deepEqual((await pair(t, lines("id,amount", "1,5"), lines("id", "1")).notOk(FILES)).unshared_columns, [
    "amount",
  ]);
});

test("what is ambiguous or absent is handed off, and an option settles it", async (t) => {
  const project = pair(t, lines("id,amount", '1,"1,234"'), windows(lines("id;amount", "1;1234")));
  assert.match((await project.handoff(FILES)).reason, /line 2.*decimal/);
  await project.ok({ ...FILES, decimal: "." });
  assert.match((await project.handoff({ ...FILES, key: ["order"] })).reason, /`order`/);
  await pair(t, "id\n", "id\n").handoff(FILES);
  await pair(t, "", "").handoff(FILES);
});

test("random files give the counts of a plain join, whether or not their lines can be paired", async (t) => {
  const project = starter(t, "csv-reconcile");
  for (let seed = 1; seed <= 4; seed++) {
    const random = seeded(seed);
    const pick = (...choices) => choices[Math.floor(random() * choices.length)];
    const table = () =>
      Array.from({ length: 60 }, () => [pick("", "0") + Math.floor(random() * 40), pick("1", "1.0", "2")]);
    const [left, right] = [table(), table()];
    const expected = { matched: 0, different: 0, only_left: 0, only_right: 0, duplicates: 0 };
    for (const key of new Set([...left, ...right].map(([id]) => id))) {
      const [a, b] = [left, right].map((rows) => rows.filter(([id]) => id === key));
      if (a.length > 1 || b.length > 1) expected.duplicates++;
      else if (a.length !== b.length) expected[a.length ? "only_left" : "only_right"]++;
      else expected[+a[0][1] === +b[0][1] ? "matched" : "different"]++;
    }
    project.write("a.csv", lines("id,amount", ...left));
    for (const text of [lines("id,amount", ...right), lines("amount,id", ...right.map((row) => row.toReversed()))]) {
      project.write("b.csv", text);
      const result = await project.notOk(FILES);
      assert.deepEqual(result, { ...result, ...expected });
    }
  }
});
