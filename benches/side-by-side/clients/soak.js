// Eight clients call without a pause, while the servers' memory and descriptors and the library's log are watched.

import { equal } from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";

import { printTable } from "../measure.js";

const CLIENTS = 8;
const STAGES = 10;

/** @type {(bytes: number) => string} */
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;

/** @type {(pid: number | string) => string[]} */
const children = (pid) =>
  readdirSync(`/proc/${pid}/task`).flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? []);

/** @type {(pid: number | string) => number} */
const heapBytes = (pid) => 1024 * Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/RssAnon:\s+(\d+)/)?.[1]);

/**
 * Prints a row after each tenth of the calls. Every answer is checked, and so is the final count.
 * @param {import("../measure.js").Bench} bench It has the routine `add`.
 * @param {() => ReturnType<typeof import("../../../tests/support/mcp.mjs").connect>} start
 * @param {number} calls
 */
export async function soak(bench, start, calls) {
  const servers = await Promise.all(Array.from({ length: CLIENTS }, start));
  const log = `${bench.env.CLEARINGS_HOME}/library.db-wal`;
  const rows = [];
  let [made, unrecorded] = [0, 0];
  for (let stage = 1; stage <= STAGES; stage++) {
    const [began, before] = [performance.now(), made];
    let longestLog = 0;
    const work = servers.map(async (server) => {
      while (made < (calls * stage) / STAGES) {
        const a = made++;
        const { body } = await server.call("run", { name: "add", input: { a, b: 1 } });
        equal(body.output, a + 1, JSON.stringify(body));
        if (body.recorded === false) unrecorded++;
        longestLog = Math.max(longestLog, statSync(log).size);
      }
    });
    await Promise.all(work);
    const rate = Math.round(((made - before) * 1000) / (performance.now() - began));
    // Each server with its fork server. Workers last one call.
    const pids = servers.flatMap(({ pid }) => [pid, ...children(pid)]);
    const memory = pids.reduce((/** @type {number} */ sum, pid) => sum + heapBytes(pid), 0);
    const descriptors = servers.flatMap(({ pid }) => readdirSync(`/proc/${pid}/fd`)).length;
    rows.push([made, rate, megabytes(memory), descriptors, megabytes(longestLog), unrecorded]);
  }
  await Promise.all(servers.map((server) => server.close()));
  printTable(["Calls", "Calls a second", "Memory, all servers", "Descriptors", "Longest WAL", "Unrecorded"], rows);
  equal(bench.clearings("show", "add").counts.reuse, made - unrecorded);
}
