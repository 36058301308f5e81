// Plain JavaScript on Clearings against the same source on QuickJS.
//
//   node benches/side-by-side/javascript/run.js [PART_OF_A_NAME..]
//
// It uses the `qjs` in QUICKJS or on the PATH. Failing those, it has micromamba install conda-forge's.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PROGRAMS, SIZE } from "../../../tests/javascript/scaling.mjs";
import { Bench, milliseconds, printTable, routine } from "../measure.js";
import { LOOPS } from "./loops.js";

/** The programs that would take too long at the usual size. */
const SMALLER = /^inherent_|^quadratic_dict_delete/;
const ROUNDS = { rounds: 9, budgetMs: 300 };

const bench = new Bench();
const quickjs = findQuickjs();
const parts = process.argv.slice(2);

/** @type {(program: {name: string}) => boolean} */
const isChosen = ({ name }) => parts.length === 0 || parts.some((part) => name.includes(part));

/** @type {(ours: number, theirs: number) => string} */
const ratio = (ours, theirs) => `${(ours / theirs).toFixed(1)}x`;

/** @returns {string} */
function findQuickjs() {
  const named = process.env.QUICKJS ?? "qjs";
  if (!spawnSync(named, ["-q"]).error) return execFileSync("which", [named], { encoding: "utf8" }).trim();
  const folder = fileURLToPath(new URL("../../../target/quickjs", import.meta.url));
  if (!existsSync(folder)) {
    const { status } = spawnSync("micromamba", ["create", "-qy", "-p", folder, "-c", "conda-forge", "quickjs"], { stdio: ["ignore", 2, 2] });
    if (status !== 0) throw new Error("Install QuickJS, and put `qjs` on the PATH or its path in QUICKJS.");
  }
  return `${folder}/bin/qjs`;
}

/**
 * Saves a program for both engines. Each gives `main` its own expression over `input`.
 * @param {string} name
 * @param {string} source
 * @param {{ours: string, theirs: string}} argument
 * @returns {(input: number | string) => Record<"Clearings" | "QuickJS", import("../measure.js").Contender>}
 */
function prepare(name, source, { ours, theirs }) {
  const saved = name.replaceAll("_", "-");
  const head = `import { file } from "clearings";\n${source}\n`;
  const example = { input: {}, expected: { status: "completed", output: null } };
  bench.save(saved, `${head}export default ({ input }) => input === undefined ? null : main(${ours});`, example, { limits: { wall_ms: 60_000 } });
  const script = bench.write(`${name}.js`, `${source}\nconst input = scriptArgs[1];\nprint(JSON.stringify(main(${theirs})));`);
  return (input) => ({ Clearings: routine(saved, { input }), QuickJS: { argv: [quickjs, "--std", script, String(input)] } });
}

function compareLoops() {
  const rows = LOOPS.filter(isChosen).map(({ name, line, source }) => {
    bench.writeLines("data.txt", 10e6, line);
    const contenders = prepare(name, source, { ours: "file(input).text()", theirs: "std.loadFile(input)" });
    const { Clearings, QuickJS } = bench.race(contenders("data.txt"));
    return [name, milliseconds(Clearings), milliseconds(QuickJS), ratio(Clearings, QuickJS)];
  });
  printTable(["Loop over 10 MB, whole process", "Clearings", "QuickJS", "Clearings / QuickJS"], rows);
}

function compareScaling() {
  const argument = { ours: "input", theirs: "Number(input)" };
  const start = bench.race(prepare("empty", "const main = (n) => n;", argument)(0));
  const rows = PROGRAMS.filter(isChosen).map(({ name, source }) => {
    const [contenders, size] = [prepare(name, source, argument), SMALLER.test(name) ? SIZE / 5 : SIZE];
    const times = bench.race(contenders(size), ROUNDS);
    const [ours, theirs] = [times.Clearings - start.Clearings, times.QuickJS - start.QuickJS];
    const larger = name.startsWith("quadratic_") && bench.race({ Clearings: contenders(4 * size).Clearings }, ROUNDS);
    const growth = larger ? ratio(larger.Clearings - start.Clearings, ours) : "";
    return [name, size, milliseconds(ours), milliseconds(theirs), ratio(ours, theirs), growth];
  });
  printTable(["Program, less start-up", "n", "Clearings", "QuickJS", "Clearings / QuickJS", "Clearings at 4n / at n"], rows);
}

compareLoops();
compareScaling();
