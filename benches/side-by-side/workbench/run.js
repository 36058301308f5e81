// The workbench on a small library and on a large one: each API request, and the page's first load.
// It needs `npm ci` and a Chromium on the PATH.

import { chromium } from "@playwright/test";

import { executablePath } from "../../../web-ui/tests/browser.js";
import { drifted, journeys, MANIFEST, sqlSchemas } from "../checks/data.js";
import { fillLibrary, fillRuns, ROUTINES, saveMultiplier } from "../library.js";
import { Bench, Laps, printLaps, serve } from "../measure.js";
import { writeHistory } from "../usage/data.js";
import { page as scene, pictures } from "../visual/data.js";

const [LEAST_ROUNDS, MOST_ROUNDS, BUDGET_MS, LOADS] = [3, 31, 500, 7];
const [site, model] = await Promise.all(["checks/page.js", "authoring/model.js"].map((it) => serve(new URL(`../${it}`, import.meta.url))));

/** Runs in the page: notes the end of the first frame that has the list and the routine's form. */
const WATCH = `window.usable = new Promise((resolve) => {
  const drawn = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  const look = () => document.querySelector(".entry") && document.querySelector("form .primary") && drawn();
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
})`;

/**
 * Times each request, whose `POST` has a body.
 * @param {Laps} laps
 * @param {URL} link
 * @param {[path: string, body?: object][]} requests
 */
async function timeRequests(laps, link, requests) {
  const headers = { authorization: `Bearer ${link.hash.split("=")[1]}`, origin: link.origin, "content-type": "application/json" };
  for (const [path, value] of requests) {
    const [method, body, end] = [value ? "POST" : "GET", JSON.stringify(value), performance.now() + BUDGET_MS];
    for (let round = 0; round < LEAST_ROUNDS || (round < MOST_ROUNDS && performance.now() < end); round++) {
      await laps.time(`\`${method} /api/${path.replace(/^runs.*/, "runs/ID")}\``, async () => {
        const response = await fetch(`${link.origin}/api/${path}`, { method, headers, body });
        const text = await response.text();
        if (!response.ok || /^\{"error"/m.test(text)) throw new Error(`${path}: ${text}`);
      });
    }
  }
}

/**
 * From the start of navigation, in a new tab of an open window. Nothing of the page is ever cached.
 * @param {Laps} laps
 * @param {URL} link
 * @returns {Promise<number>} The bytes of its assets.
 */
async function timeLoads(laps, link) {
  const browser = await chromium.launch({ executablePath });
  const tabs = await browser.newContext();
  await tabs.newPage();
  let bytes = 0;
  for (let load = 0; load < LOADS; load++) {
    const page = await tabs.newPage();
    await page.addInitScript(WATCH);
    // The new tab starts processes of its own, which is not the page's work.
    await page.waitForTimeout(700);
    await page.goto(link.href);
    laps.note("The page is usable", await page.evaluate("usable"));
    bytes = await page.evaluate(`performance.getEntries().filter((it) => !it.name.includes("/api/")).reduce((sum, it) => sum + (it.decodedBodySize ?? 0), 0)`);
    await page.close();
  }
  await browser.close();
  return bytes;
}

/** @param {{routines: number, runs: boolean, examples: number, tables: number, megabytes: number, height: number, items: number}} size */
async function measure({ routines, runs, examples, tables, megabytes, height, items }) {
  const [bench, laps] = [new Bench(), new Laps()];
  saveMultiplier(bench, "double", 2);
  saveMultiplier(bench, "triple", 3, examples);
  fillLibrary(bench, routines);
  const run = runs ? fillRuns(bench) : bench.clearings("run", "double", "n=2").run;
  writeHistory(bench.home, bench.project, megabytes * 1e6);
  const snapshot = JSON.stringify(drifted(bench.clearings("check", "parity", "--capture")));
  const { before, after } = sqlSchemas(tables, 0);
  const [baseline, current] = pictures(scene, (height * 16) / 9, height).map((file) => file.toString("base64"));
  bench.clearings("connect", "openai", "--url", model, "--model", "instant", "--requests-per-day", "1000");
  const link = new URL(bench.clearings("workbench").url);

  const bytes = await timeLoads(laps, link);
  const searches = ["", "?offset=9900", "?query=9876", "?query=invoice+totals", "?query=nothing-has-this"].map((it) => `library${it}`);
  const reads = [...searches, "routines/double", "routines/triple", `runs/${run}`, "pulse", "proposals", "authoring", "usage", "learn"];
  await timeRequests(laps, link, [
    ...reads.map((path) => /** @type {[string]} */ ([path])),
    ["run", { name: "double", input: { n: 2 } }],
    ["play", { tool: "run", arguments: { name: "double", input: { n: 2 } } }],
    ["check/contract", { name: "triple", seed: 1 }],
    ["check/upgrade", { manifest: JSON.stringify(MANIFEST) }],
    ["check/parity", { snapshot }],
    ["check/schema", { current: before, target: after }],
    ["check/visual", { baseline, current }],
    ["check/journey", { url: site, journeys: JSON.stringify(journeys(1, items)) }],
    ["check/provider", {}],
    ["snapshot", {}],
  ]);
  return { laps, bytes };
}

const small = await measure({ routines: 10, runs: false, examples: 3, tables: 5, megabytes: 1, height: 720, items: 1 });
const large = await measure({ routines: ROUTINES, runs: true, examples: 1000, tables: 500, megabytes: 100, height: 2160, items: 33 });
printLaps("Median (worst)", { Small: small.laps, Large: large.laps }, { worst: true });
console.log("Small is 10 routines, one run, 3 examples in `triple`, 5 tables, 1 MB of transcripts, 720p pictures and 3 steps.");
console.log(`Large is ${ROUTINES} routines, a million runs, 1000 examples, 500 tables, 100 MB, 4K and 99 steps.`);
console.log(`The first page loads ${(large.bytes / 1000).toFixed(0)} KB of assets.`);
