// A library of 10,000 routines and a million runs.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { python } from "../measure.js";

const FILL = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.stdin.read()); db.close()";

/**
 * Saves and runs `double` in an empty library, and multiplies both. Gives the id of that run.
 * @param {import("../measure.js").Bench} bench
 * @returns {string}
 */
export function fillLibrary(bench) {
  const input = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  const example = { input: { n: 1 }, expected: { status: "completed", output: 2 } };
  bench.save("double", "export default ({ n }) => n * 2;", example, { input, description: "Doubles a number, and stands in for the longer descriptions of real routines." });
  const { run } = bench.clearings("run", "double", "n=2");
  const database = join(String(bench.env.CLEARINGS_HOME), "library.db");
  execFileSync(python, ["-c", FILL, database], { input: readFileSync(new URL("fill.sql", import.meta.url)) });
  return run;
}
