// `Rows` and `grep` against saved scripts that do the same job, whole process against whole process.
//
//   node benches/side-by-side/rows/run.js [--large] [--stream] [JOB..]
//
// `--large` adds the 100 MB inputs, and `--stream` the time and memory of a log of up to 1 GB.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { againstFirst, Bench, milliseconds, printTable, routine, scripts } from "../measure.js";
import { peakMemory } from "../memory.js";
import { codeLine, CSV_HEADER, csvLine, jsonLine, logLine } from "./data.js";

const HERE = import.meta.dirname;
const SOURCE_FILE_BYTES = 10e3;

const { values: flags, positionals: chosen } = parseArgs({
  options: { large: { type: "boolean" }, stream: { type: "boolean" } },
  allowPositionals: true,
});
const bench = new Bench();

/** @type {(path: string, bytes: number) => void} */
function writeSourceTree(path, bytes) {
  for (let n = 0; n * SOURCE_FILE_BYTES < bytes; n++) {
    bench.writeLines(`${path}/part${Math.floor(n / 50)}/file${n}.js`, SOURCE_FILE_BYTES, codeLine, { stream: n });
  }
}

/** @type {(path: string, bytes: number) => void} */
const writeLog = (path, bytes) => bench.writeLines(path, bytes, logLine);

/** @type {(path: string, bytes: number) => void} */
const writeJsonl = (path, bytes) => bench.writeLines(path, bytes, jsonLine);

/** @type {{name: string, title: string, write: typeof writeLog, peers?: string, largest?: number}[]} */
const JOBS = [
  { name: "log", title: "Log: `match`, `group`", write: writeLog },
  { name: "jsonl", title: "JSONL: `where`, `group`", write: writeJsonl },
  { name: "csv", title: "CSV: `group`", write: (path, bytes) => bench.writeLines(path, bytes, csvLine, { header: CSV_HEADER }) },
  { name: "grep", title: "`grep` in files of 10 KB", write: writeSourceTree },
  { name: "loop", title: "JSONL in a JavaScript loop", write: writeJsonl, peers: "jsonl", largest: 10e6 },
];

/** @type {(bytes: number) => string} */
const size = (bytes) => (bytes < 1e6 ? `${bytes / 1e3} KB` : bytes < 1e9 ? `${bytes / 1e6} MB` : `${bytes / 1e9} GB`);

/** @type {(name: string) => void} */
function save(name) {
  const empty = { input: { path: "empty" }, files: { empty: "" }, expected: { status: "completed", output: [] } };
  bench.save(`bench-${name}`, readFileSync(join(HERE, name, "routine.ts"), "utf8"), empty, { limits: { wall_ms: 60_000 } });
}

function compareWithScripts() {
  const rows = [];
  for (const { name, title, write, peers = name, largest = Infinity } of JOBS) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    save(name);
    for (const bytes of [10e3, 10e6, ...(flags.large ? [100e6] : [])].filter((bytes) => bytes <= largest)) {
      write("input", bytes);
      const contenders = { Clearings: routine(`bench-${name}`, { path: "input" }), ...scripts(join(HERE, peers, "script"), "input") };
      rows.push([title, size(bytes), ...againstFirst(bench.race(contenders, { budgetMs: bytes < 1e6 ? 2000 : 4000 }))]);
      rmSync(join(bench.project, "input"), { recursive: true });
    }
  }
  printTable(["Job", "Input", "Clearings", "Node", "Bun", "Python"], rows);
}

async function stream() {
  save("log");
  const call = routine("bench-log", { path: "input" });
  const rows = [];
  for (const bytes of [100e6, 1e9]) {
    writeLog("input", bytes);
    const { ms } = bench.race({ ms: call }, { rounds: 3 });
    const memory = await peakMemory(bench, call.argv, 2);
    rows.push([size(bytes), milliseconds(ms), `${Math.round(bytes / 1e3 / ms)} MB/s`, `${memory.toFixed(1)} MB`]);
  }
  printTable(["Log", "Time", "Rate", "Peak memory, host and worker"], rows);
}

compareWithScripts();
if (flags.stream) await stream();
