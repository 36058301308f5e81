// `clearings compare` with both real clients and a scripted model. This proves the harness, and no saving.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { DIRECT_MODEL, prepareClients } from "../support/clients.mjs";
import { startModel, toolResults } from "../support/model.mjs";
import { sandbox } from "../support/sandbox.mjs";

const MODELS = { claude: "claude-opus-5-6", codex: DIRECT_MODEL };
const completed = (output) => JSON.stringify({ status: "completed", output });

/** An agent that uses whatever it has been told of, and otherwise guesses. */
function agent(request) {
  const [result] = toolResults(request).slice(-1);
  if (result) return completed(Number(result.match(/\b58\.\d/)));
  if (/may do this in one call.*percentage\(/.test(request.text)) {
    return { tool: { server: "clearings", name: "clearings_run", input: { name: "percentage", input: { part: 7, whole: 12 } } } };
  }
  const command = request.text.match(/python3 scripts\/percentage.py/)?.[0].concat(" 7 12");
  if (!command) return completed(58);
  return { tool: request.api === "messages" ? { name: "Bash", input: { command } } : { name: "exec_command", input: { cmd: command } } };
}

/** The tiny workload with one case, and `compare` ready to run it with `client`. */
async function experiment(t, client, script) {
  const [box, model] = [sandbox(t), await startModel(script)];
  t.after(model.close);
  await box.json(0, ["compare", "percentage", "--export", "."]);
  for (const name of ["due-handoff", "over-a-hundred"]) rmSync(join(box.project, `percentage/cases/${name}.json`));
  const { env } = prepareClients({ home: box.home, model, env: box.env });
  const args = ["compare", "./percentage", "--client", client, "--model", MODELS[client], "--repeats", "1"];
  return { box, model, env, args, compare: (status, ...more) => box.json(status, [...args, ...more], { env }) };
}

for (const client of ["claude", "codex"]) {
  test(`${client}: three arms get the same prompt, and are checked exactly and counted`, async (t) => {
    const { box, model, compare } = await experiment(t, client, agent);
    const { trials, workloads, conditions } = await compare(0, "--yes");
    assert.deepEqual(
      trials.map((it) => [it.arm, it.verdict, it.selected, it.totals.responses]),
      [
        ["ordinary", "wrong", null, 1],
        ["script", "correct", true, 2],
        ["clearings", "correct", true, 2],
      ],
      JSON.stringify(model.requests.map(toolResults)),
    );
    assert.match(trials[0].detail, /has 58 at \/output, not 58.3/);
    assert.ok(model.requests.every(({ text }) => text.includes("What percentage of 12 is 7?")));
    assert.deepEqual(model.requests.map(({ text }) => /clearings_run/.test(text)), [false, false, false, true, true]);
    assert.deepEqual([trials[1].tokens, trials[2].tokens], [2 * trials[0].tokens, 2 * trials[0].tokens]);
    assert.deepEqual(workloads[0].against.script.break_even, { never: "it saves no tokens" });
    assert.match(conditions.client_version, /\d+\.\d+/);
    const page = readFileSync(join(box.project, "clearings-compare/report.html"), "utf8");
    assert.ok(page.includes("<svg") && !/<script|src=|href=/.test(page));
    assert.deepEqual((await box.json(0, ["runs"])).runs, []);
  });
}

test("it asks first, goes on after an interruption, and keeps failures, timeouts and unused routines", async (t) => {
  const script = [{ status: 400, text: "<b>no</b>" }, { hang: true }, { hang: true }, completed(58.3)];
  const { box, model, env, args, compare } = await experiment(t, "codex", script);
  const unasked = await box.run(args, { env });
  assert.deepEqual([unasked.status, model.requests.length], [2, 0]);
  assert.match(unasked.stderr, /3 trials.*at least 3 model calls/);

  const timeout = ["--timeout", "20", "--yes"];
  const child = box.start([...args, ...timeout], env);
  await model.received(2);
  child.kill("SIGINT");
  await once(child, "close");
  const { trials, workloads } = await compare(0, ...timeout);
  assert.deepEqual([trials.map((it) => it.verdict), model.requests.length], [["failed", "timed_out", "correct"], 4]);
  assert.equal(workloads[0].arms.clearings.never_selected, 1);
  assert.ok(!readFileSync(join(box.project, "clearings-compare/report.html"), "utf8").includes("<b>no"));
  assert.match((await compare(2, "--effort", "high", ...timeout)).error.message, /trials of other/);
});

for (const [name, script] of [
  ["run-audit", "audit_runs.py"],
  ["test-digest", "digest_tests.py"],
]) {
  test(`${name}: the saved script gives each expected answer, and the routine hands off when that is due`, async (t) => {
    const box = sandbox(t);
    const workload = join(box.root, name);
    await box.json(0, ["compare", name, "--export", box.root]);
    for (const file of readdirSync(join(workload, "cases"))) {
      const { input, outside = [], rounds } = JSON.parse(readFileSync(join(workload, "cases", file), "utf8"));
      rmSync(box.project, { recursive: true });
      cpSync(join(workload, "project"), box.project, { recursive: true });
      for (const path of outside) {
        renameSync(join(box.project, path), join(box.root, "private"));
        symlinkSync(join(box.root, "private"), join(box.project, path));
      }
      for (const { files = {}, expected } of rounds) {
        for (const [path, text] of Object.entries(files)) {
          if (text === null) rmSync(join(box.project, path), { recursive: true, force: true });
          else box.write(path, text);
        }
        const { status, stdout } = await box.program("python3", [join(workload, "scripts", script), input.path]);
        assert.deepEqual(status === 0 ? { status: "completed", output: JSON.parse(stdout) } : { status: "needs_agent" }, expected, file);
        const answer = JSON.parse((await box.run(["run", name, "--json", `path=${input.path}`])).stdout);
        if (expected.status === "completed") assert.equal(answer.status, "completed", file);
        else assert.notEqual(answer.output?.ok, true, file);
      }
    }
  });
}
