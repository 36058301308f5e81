// What a coding client waits for: a warm call over stdio, the server's start, the other tools and the hook.
// With `--soak [CALLS]`, eight clients make 100,000 calls instead, and what the servers hold is watched.

import { equal, match } from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { connect } from "../../../tests/support/mcp.mjs";
import { fillLibrary, ROUTINES } from "../library.js";
import { Bench, Laps, againstFirst, below, binary, median, printLaps, printTable, scripts, seeded } from "../measure.js";
import { soak } from "./soak.js";

const INVOCATION = join(import.meta.dirname, "../invocation");
const random = seeded(6);
const INPUT = { a: below(random, 1000), b: below(random, 1000) };

const { values, positionals } = parseArgs({ options: { soak: { type: "boolean" } }, allowPositionals: true });
const bench = new Bench();
bench.clearings("save", join(INVOCATION, "add"));
const start = () => connect(binary, { cwd: bench.project, env: bench.env });

/** The server's start, which includes what Node takes to start a process, and the tools other than `clearings_run`. */
async function tools() {
  const laps = new Laps();
  for (let round = 0; round < 15; round++) {
    const server = await laps.time("Ready, with its list of tools", async () => {
      const started = await start();
      equal((await started.request("tools/list")).result.tools.length, 7);
      return started;
    });
    /** @type {(step: string, tool: string, args?: object) => Promise<any>} */
    const time = async (step, tool, args) => {
      await sleep(5);
      const { body, text, isError } = await laps.time(step, () => server.call(tool, args));
      if (isError) throw new Error(text);
      return body;
    };
    await time("The first `clearings_run`", "run", { name: "add", input: INPUT });
    await time("`clearings_library`", "library");
    await time("`clearings_library`, a search", "library", { query: "total the invoices by customer" });
    await time("`clearings_library`, one routine", "library", { name: "add", source: true });
    const source = "export default ({ count }) => Array.from({ length: count }, (_, n) => ({ n }));";
    const { run } = await time("`clearings_try`", "try", { source, input: { count: 3 } });
    const { truncated } = await time("`clearings_try`, 10,000 items out", "try", { source, input: { count: 10_000 } });
    await time("`clearings_result`", "result", { run: truncated.run, pointer: "/output", offset: below(random, 9000) });
    const name = `count-${below(random, 1e9)}`;
    await time("`clearings_save`", "save", { name, description: "Counts up.", from_run: run });
    await time("`clearings_manage`, pause", "manage", { name, action: "pause" });
    await time("`clearings_manage`, undo", "manage", { name, action: "undo" });
    await time("`clearings_workbench`, once it runs", "workbench");
    await server.close();
  }
  return laps;
}

async function warmCalls() {
  const { Bun, Node } = scripts(join(INVOCATION, "script"), JSON.stringify(INPUT));
  const peers = bench.race({ "Bun, started": Bun, "Node, started": Node }, { rounds: 101, budgetMs: 5000 });
  const server = await start();
  const call = async () => equal((await server.call("run", { name: "add", input: INPUT })).body.output, INPUT.a + INPUT.b);
  /** @type {(gapMs: number) => Promise<string[]>} */
  const row = async (gapMs) => {
    const laps = new Laps();
    for (let round = 0; round < 700; round++) {
      if (gapMs > 0) await sleep(gapMs);
      await laps.time(round < 200 ? "warming" : "warm", call);
    }
    return againstFirst({ Clearings: median(laps.times.warm), ...peers });
  };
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
  const small = await tools();
  fillLibrary(bench);
  hooks();
  printLaps("Over stdio", { "1 routine": small, [`${ROUTINES} routines`]: await tools() });
}
