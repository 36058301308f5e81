// What a coding client waits for: a warm call over stdio, the server's start, and the hook in a large library.
// With `--soak [CALLS]`, eight clients make 100,000 calls instead, and what the servers hold is watched.

import { equal, match } from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { connect } from "../../../tests/support/mcp.mjs";
import { Bench, againstFirst, binary, median, milliseconds, printTable, scripts } from "../measure.js";
import { fillLibrary } from "./library.js";
import { soak } from "./soak.js";

const INVOCATION = join(import.meta.dirname, "../invocation");
const INPUT = { a: 2, b: 3 };
const ROUTINES = 10_000;

const { values, positionals } = parseArgs({ options: { soak: { type: "boolean" } }, allowPositionals: true });
const bench = new Bench();
bench.clearings("save", join(INVOCATION, "add"));
const start = () => connect(binary, { cwd: bench.project, env: bench.env });

/**
 * The median time of `work`.
 * @param {number} rounds
 * @param {number} gapMs The pause before each round.
 * @param {() => Promise<unknown>} work
 */
async function timed(rounds, gapMs, work) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    if (gapMs > 0) await sleep(gapMs);
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return median(times);
}

/** From starting the server to its list of tools, which includes what Node takes to start a process. */
async function ready() {
  /** @type {Awaited<ReturnType<typeof start>>[]} */
  const servers = [];
  const ms = await timed(21, 20, async () => {
    const server = await start();
    servers.push(server);
    equal((await server.request("tools/list")).result.tools.length, 7);
  });
  await Promise.all(servers.map((server) => server.close()));
  return milliseconds(ms);
}

async function warmCalls() {
  const { Bun, Node } = scripts(join(INVOCATION, "script"), JSON.stringify(INPUT));
  const peers = bench.race({ "Bun, started": Bun, "Node, started": Node }, { rounds: 101, budgetMs: 5000 });
  const server = await start();
  const call = async () => equal((await server.call("run", { name: "add", input: INPUT })).body.output, 5);
  await timed(200, 0, call);
  /** @type {(gapMs: number) => Promise<string[]>} */
  const row = async (gapMs) => againstFirst({ Clearings: await timed(500, gapMs, call), ...peers });
  const rows = [["5 ms apart", ...(await row(5))], ["Back to back", ...(await row(0))]];
  printTable(["Warm `clearings_run` over stdio", "Clearings", ...Object.keys(peers)], rows);
  await server.close();
}

/** No event has a session's id, so every round searches, offers and records afresh. */
function hooks() {
  /** @type {[string, object, RegExp][]} */
  const cases = [
    ["A prompt that fits", { prompt: "Total the invoice amounts by customer in the March billing export" }, /invoice-totals/],
    ["A prompt that does not", { prompt: "Make the sidebar collapse on small screens" }, /^$/],
    ["SessionStart", { hook_event_name: "SessionStart" }, /routines here/],
  ];
  const Node = { argv: [process.execPath, bench.write("empty.js", "")], answer: () => undefined };
  const rows = cases.map(([name, event, expected]) => {
    bench.write("event.json", JSON.stringify({ hook_event_name: "UserPromptSubmit", ...event }));
    const Clearings = { argv: [binary, "hook"], stdin: "event.json", answer: (/** @type {string} */ out) => match(out, expected) };
    return [name, ...againstFirst(bench.race({ Clearings, Node }, { rounds: 101, budgetMs: 4000 }))];
  });
  printTable([`The hook, ${ROUTINES} routines`, "Clearings", "Node, empty script"], rows);
}

if (values.soak) {
  await soak(bench, start, Number(positionals[0] ?? 100_000));
} else {
  await warmCalls();
  const small = await ready();
  fillLibrary(bench, ROUTINES);
  hooks();
  printTable(["Server", "1 routine", `${ROUTINES} routines`], [["Ready", small, await ready()]]);
}
