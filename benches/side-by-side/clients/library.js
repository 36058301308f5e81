// A large library. Saving each routine would take minutes, so forty are saved and then multiplied in a backup.

import { equal } from "node:assert/strict";
import { readFileSync } from "node:fs";

import { routines } from "../../../tests/discovery/labelled.mjs";

/**
 * Adds routines until the project has `total`. Each word is then in hundreds of them, which is the index's hard case.
 * @param {import("../measure.js").Bench} bench
 * @param {number} total
 */
export function fillLibrary(bench, total) {
  const example = { input: {}, expected: { status: "completed", output: 0 } };
  for (const routine of routines) bench.save(routine.name, "export default () => 0", example, routine);
  const backup = `${bench.home}/backup.jsonl`;
  bench.clearings("backup", backup);
  const [header, ...rows] = readFileSync(backup, "utf8").trimEnd().split("\n").slice(0, -1).map((line) => JSON.parse(line));

  const heads = rows.filter((row) => row.table === "routines");
  const versions = new Map(rows.filter((row) => row.table === "numbered_versions").map((row) => [row.routine, row]));
  const copies = Array.from({ length: total - heads.length }, (_, n) => ({ head: heads[n % heads.length], n }));
  const all = [
    ...rows,
    ...copies.map(({ head, n }) => ({ ...head, id: `${head.id}-${n}`, name: `${head.name}-${n}` })),
    ...copies.map(({ head, n }) => ({ ...versions.get(head.id), routine: `${head.id}-${n}` })),
  ];
  const lines = [header, ...all, { end_of_rows: all.length }].map((row) => `${JSON.stringify(row)}\n`);
  bench.clearings("restore", bench.write("large.jsonl", lines.join("")));
  equal(bench.clearings("list").routines.filter((/** @type {any} */ it) => it.origin !== "builtin").length, total);
}
