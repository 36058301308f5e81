// The checks, each on a small and a large input, against a script that finds the same where one can.
//
//   node benches/side-by-side/checks/run.js [contract] [schema] [library] [journey]
//
// `library` is parity and upgrade. The scripts need `npm ci`, and the journeys a Chromium.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { executeSql, fillLibrary, ROUTINES } from "../library.js";
import { againstFirst, Bench, binary, peer, printTable, python, serve } from "../measure.js";
import { drifted, inputSchemas, journeys, MANIFEST, ORDER_SOURCE, ORDER_TERMS, orderExamples, sqlSchemas } from "./data.js";

/** @typedef {import("../measure.js").Contender} Contender */

/** @type {string[][]} */
const rows = [];

/**
 * `clearings check ARGS`.
 * @param {string[]} args
 * @param {(report: any) => unknown} answer
 * @returns {Contender}
 */
const check = (args, answer = () => undefined) => ({ argv: [binary, "--json", "check", ...args], answer: (stdout) => answer(JSON.parse(stdout)) });

/** The named fields of each finding, as sorted lines. @type {(...fields: string[]) => (report: any) => string[]} */
const findings = (...fields) => (report) => report.findings.map((/** @type {any} */ it) => fields.flatMap((field) => it[field] ?? []).join(" ")).sort();

/** @type {(file: string, ...args: string[]) => Contender} */
const script = (file, ...args) => ({ argv: [file.endsWith(".py") ? python : process.execPath, join(import.meta.dirname, "scripts", file), ...args] });

/** @type {(bench: Bench, job: string, input: string, ours: Contender, peers?: Record<string, Contender>) => void} */
function race(bench, job, input, ours, peers = {}) {
  const [own, theirs = ""] = againstFirst(bench.race({ ours, ...peers }, { rounds: 15, budgetMs: 1000 }));
  rows.push([job, input, own, Object.keys(peers)[0] ?? "None", theirs]);
}

function contract() {
  peer("json-schema-faker/package.json");
  for (const count of [3, 1000]) {
    const bench = new Bench();
    const folder = bench.draft("order", ORDER_SOURCE, orderExamples(count), ORDER_TERMS);
    const ours = check(["contract", folder], findings("kind"));
    const { cases } = JSON.parse(bench.run(ours).stdout);
    race(bench, "`contract`", `${count} examples`, ours, { "json-schema-faker and Ajv": script("contract.js", folder, String(cases.length - count)) });
  }
  race(new Bench(), "`contract`, with fixtures", "`log-summary`", check(["contract", "log-summary"]));
}

function schema() {
  for (const [tables, count] of [[5, 1000], [500, 1e6]]) {
    const [bench, { before, after, fill }] = [new Bench(), sqlSchemas(tables, count)];
    const files = [bench.write("app.db", ""), bench.write("target.sql", after)];
    executeSql(files[0], `BEGIN; ${before} ${fill} COMMIT;`);
    const ours = check(["schema", ...files], findings("kind", "table", "name"));
    race(bench, "`schema`, SQLite", `${tables} tables, ${count} rows`, ours, { "Python's sqlite3": script("schema.py", ...files) });
  }
  for (const fields of [20, 5000]) {
    const bench = new Bench();
    const folders = inputSchemas(fields).map((input, n) => bench.draft(`terms${n}`, ORDER_SOURCE, orderExamples(1), { input }));
    race(bench, "`schema`, contracts", `${fields} fields`, check(["schema", ...folders]));
  }
}

function library() {
  for (const count of [10, ROUTINES]) {
    const [bench, input] = [new Bench(), `${count} routines`];
    fillLibrary(bench, count);
    race(bench, "`parity --capture`", input, check(["parity", "--capture"]));
    const here = join(bench.project, "here.json");
    bench.clearings("check", "parity", "--capture", here);
    const there = bench.write("there.json", JSON.stringify(drifted(JSON.parse(readFileSync(here, "utf8")))));
    race(bench, "`parity A B`", input, check(["parity", here, there], findings("kind", "field", "routine")), { Node: script("parity.js", here, there) });

    bench.clearings("export", "--all");
    const manifest = bench.write("manifest.json", JSON.stringify(MANIFEST));
    const ours = check(["upgrade", manifest], findings("kind", "routine", "line", "export"));
    race(bench, "`upgrade`", input, ours, { "TypeScript's parser": script("upgrade.js", manifest, ".clearings/routines") });
  }
}

async function journey() {
  const { executablePath } = await import("../../../web-ui/tests/browser.js");
  const [bench, url] = [new Bench(), await serve(new URL("page.js", import.meta.url))];
  for (const items of [1, 33]) {
    const file = bench.write("journey.json", JSON.stringify(journeys(1, items)));
    const args = ["journey", file, "--url", url, "--browser", executablePath, "--no-sandbox"];
    const ours = check(args, (report) => report.journeys.map((/** @type {any} */ it) => [it.name, it.ok]));
    race(bench, "`journey`", `${items * 3} steps`, ours, { Playwright: script("journey.js", file, url, executablePath) });
  }
}

const chosen = process.argv.slice(2);
for (const job of [contract, schema, library, journey]) {
  if (chosen.length === 0 || chosen.includes(job.name)) await job();
}
printTable(["Check", "Input", "Clearings", "Peer", "Its time"], rows);
