// The command line at ten times the usual size: a large library, a contract of many examples, a wide glob.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { fillLibrary, fillRuns, saveMultiplier } from "../library.js";
import { againstFirst, Bench, binary, milliseconds, printTable, routine, scripts, seeded } from "../measure.js";
import { codeLine } from "../rows/data.js";

const [EXAMPLES, FILES] = [1000, 100_000];
const GREP = join(import.meta.dirname, "../rows/grep");
const bench = new Bench();

/**
 * A row with the median time of each command.
 * @param {string[]} lines
 */
const timed = (lines) =>
  lines.map((line) => {
    const { ms } = bench.race({ ms: { argv: [binary, "--json", ...line.split(" ")], answer: () => undefined } }, { budgetMs: 1000 });
    return [`\`${line}\``, milliseconds(ms)];
  });

saveMultiplier(bench, "double", 2);
fillLibrary(bench);
fillRuns(bench);
const commands = ["run double n=2", "show double", "runs", "history double", "list 9876", "list", "pause invoice-totals", "usage", "learn"];
printTable(["10,000 routines, a million runs", "Clearings"], timed(commands));

saveMultiplier(bench, "triple", 3, EXAMPLES);
printTable(["1,000 examples", "Clearings"], timed(["test routines/triple", "run triple n=2", "show triple"]));

const random = seeded(7);
for (let n = 0; n < FILES; n++) bench.write(`tree/part${n % 500}/file${n}.js`, `${codeLine(random)}\n${codeLine(random)}\n`);
const empty = { input: { path: "empty" }, expected: { status: "completed", output: [] } };
bench.save("todos", readFileSync(join(GREP, "routine.ts"), "utf8"), empty);
const ms = bench.race({ Clearings: routine("todos", { path: "tree" }), ...scripts(join(GREP, "script"), "tree") });
printTable(["100,000 files", ...Object.keys(ms)], [["`grep`", ...againstFirst(ms)]]);
