// The workbench on a library of 10,000 routines and a million runs: each API read, and the page's first load.
// It needs `npm ci` and a Chromium, as the browser tests do.

import { chromium } from "@playwright/test";

import { executablePath } from "../../../web-ui/tests/browser.js";
import { Bench, median, milliseconds, printTable } from "../measure.js";
import { fillLibrary } from "../scale/library.js";

const [READS, LOADS] = [31, 7];

const bench = new Bench();
const run = fillLibrary(bench);
const link = new URL(bench.clearings("workbench").url);

/** @type {(count: number, once: () => Promise<number>) => Promise<string[]>} */
async function medianAndWorst(count, once) {
  const times = [];
  while (times.length < count) times.push(await once());
  return [median(times), Math.max(...times)].map(milliseconds);
}

/** @param {string} path */
async function read(path) {
  const began = performance.now();
  const response = await fetch(`${link.origin}/api/${path}`, { headers: { authorization: `Bearer ${link.hash.split("=")[1]}` } });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path}: ${text}`);
  return performance.now() - began;
}

const searches = ["", "?offset=9900", "?query=9876", "?query=real+routines", "?query=nothing-has-this"].map((it) => `library${it}`);
const rows = [];
for (const path of [...searches, "routines/double", "routines/routine-5000", `runs/${run}`, "pulse", "proposals", "authoring"]) {
  rows.push([`GET /api/${path.replace(run, "ID")}`, ...(await medianAndWorst(READS, () => read(path)))]);
}

/** Runs in the page: notes the end of the first frame that has the list and the routine's form. */
const WATCH = `window.usable = new Promise((resolve) => {
  const drawn = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  const look = () => document.querySelector(".entry") && document.querySelector("form .primary") && drawn();
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
})`;

const browser = await chromium.launch({ executablePath });
const tabs = await browser.newContext();
await tabs.newPage();
let bytes = 0;
/** From the start of navigation, in a new tab of an open window. Nothing of the page is ever cached. */
async function load() {
  const page = await tabs.newPage();
  await page.addInitScript(WATCH);
  // The new tab starts processes of its own, which is not the page's work.
  await page.waitForTimeout(700);
  await page.goto(link.href);
  const ms = await page.evaluate("usable");
  bytes = await page.evaluate(`performance.getEntries().filter((it) => !it.name.includes("/api/")).reduce((sum, it) => sum + (it.decodedBodySize ?? 0), 0)`);
  await page.close();
  return Number(ms);
}
rows.unshift(["The page is usable", ...(await medianAndWorst(LOADS, load))]);
await browser.close();

printTable(["10,000 routines, a million runs", "Median", "Worst"], rows);
console.log(`The first page loads ${(bytes / 1000).toFixed(0)} KB of assets.`);
