// A large library. Saving each routine would take minutes, so up to forty are saved and then multiplied in a backup.

import { equal } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { routines as labelled } from "../../tests/discovery/labelled.mjs";
import { below, oneOf, python, seeded, times } from "./measure.js";

/**
 * @typedef {import("./measure.js").Bench} Bench
 * @typedef {import("./measure.js").Random} Random
 */

export const ROUTINES = 10_000;

const EXECUTE = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.stdin.read()); db.close()";
const READS = ["file(path).lines().toArray()", "file(path).json()", "glob(`${path}/*.json`)", 'grep("TODO", path)'];

/**
 * Runs statements on a SQLite database, which need not exist.
 * @type {(database: string, sql: string) => void}
 */
export const executeSql = (database, sql) => void execFileSync(python, ["-c", EXECUTE, database], { input: sql });

/** About 25 lines that use some of the module, and give 0. @type {(random: Random) => string} */
function source(random) {
  const steps = times(3 + below(random, 5), (n) => `function step${n}(path: string) {
  const found = ${oneOf(random, READS)};
  return found.length > ${below(random, 1000)} ? found.slice(0, ${below(random, 100)}) : found;
}`);
  const used = ["file", "glob", "grep"].filter((name) => steps.some((step) => step.includes(`= ${name}(`)));
  return `import { ${used.join(", ")} } from "clearings";\n\n${steps.join("\n\n")}\n\nexport default () => 0;\n`;
}

/**
 * Adds routines until the project has `total`, each with a source and a contract of its own. Each word of a
 * description is then in hundreds of them, which is the index's hard case. A copy's name ends in its number.
 * @param {Bench} bench
 * @param {number} [total]
 */
export function fillLibrary(bench, total = ROUTINES) {
  const random = seeded(3);
  const example = { input: {}, expected: { status: "completed", output: 0 } };
  const chosen = labelled.slice(0, total / 2);
  for (const routine of chosen) bench.save(routine.name, source(random), example, routine);
  const backup = `${bench.home}/backup.jsonl`;
  bench.clearings("backup", backup);
  const [header, ...rows] = readFileSync(backup, "utf8").trimEnd().split("\n").slice(0, -1).map((line) => JSON.parse(line));

  /** @type {(table: string, column: string, value: string) => any} */
  const row = (table, column, value) => rows.find((it) => it.table === table && it[column] === value);
  const originals = chosen.map(({ name }) => {
    const head = row("routines", "name", name);
    const numbered = row("numbered_versions", "routine", head.id);
    const version = row("versions", "digest", numbered.digest);
    return { head, numbered, version, contract: row("contracts", "digest", version.contract), saved: row("operations", "routine", head.id) };
  });
  const copies = times(total - rows.filter((it) => it.table === "routines" && !it.removed).length, (n) => {
    const { head, numbered, version, contract, saved } = originals[n % originals.length];
    const [id, name] = [`${head.id}-${n}`, `${head.name}-${n}`];
    const [digest, terms] = ["version", "contract"].map((kind) => createHash("sha256").update(kind + id).digest("hex"));
    return [
      { ...head, id, name },
      { ...numbered, routine: id, digest },
      { ...version, digest, contract: terms, source: source(random) },
      { ...contract, digest: terms },
      { ...saved, seq: null, routine: id, operation: saved.operation.replace(head.name, name) },
    ];
  });
  const all = [...rows, ...copies.flat()].sort((a, b) => a.table.localeCompare(b.table));
  const lines = [header, ...all, { end_of_rows: all.length }].map((it) => `${JSON.stringify(it)}\n`);
  bench.clearings("restore", bench.write("../large.jsonl", lines.join("")));
  equal(bench.clearings("list").routines.filter((/** @type {any} */ it) => it.origin !== "builtin").length, total);
}

/**
 * Saves a routine that multiplies `n`, with seeded examples.
 * @type {(bench: Bench, name: string, factor: number, examples?: number) => void}
 */
export function saveMultiplier(bench, name, factor, examples = 1) {
  const first = below(seeded(4), 1e6);
  const input = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  const all = times(examples, (at) => ({ input: { n: first + at }, expected: { status: "completed", output: (first + at) * factor } }));
  bench.save(name, `export default ({ n }) => n * ${factor};\n`, all, { input, description: `Multiplies a number by ${factor}.` });
}

/**
 * Runs `double`, and multiplies that run to a million. Gives its id.
 * @param {Bench} bench It has `double`, and no run yet.
 * @returns {string}
 */
export function fillRuns(bench) {
  const { run } = bench.clearings("run", "double", `n=${below(seeded(5), 1e6)}`);
  executeSql(join(String(bench.env.CLEARINGS_HOME), "library.db"), readFileSync(new URL("runs.sql", import.meta.url), "utf8"));
  return run;
}
