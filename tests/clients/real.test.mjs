// The real Claude Code, Codex and MCP Inspector, against the scripted model.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { CODE_MODE_MODEL, DIRECT_MODEL, pinned, prepareClients } from "../support/clients.mjs";
import { startModel, toolResults } from "../support/model.mjs";
import { BINARY } from "../support/sandbox.mjs";
import { MARCH, PROMPT, READ, billing } from "./fixtures.mjs";

const PLUGIN = fileURLToPath(new URL("../../plugin", import.meta.url));
const CODEX_EXEC = ["exec", "--json", "--dangerously-bypass-hook-trust", "-"];

const tool = (name, input, server = "clearings") => ({ server, name: `clearings_${name}`, input });

/** A project with one routine, and both clients pointed at a model that follows `script`. */
async function stage(t, script, codexModel) {
  const box = await billing(t);
  const model = await startModel(script);
  t.after(model.close);
  const clients = prepareClients({ home: box.home, model, env: box.env, codexModel, programs: [BINARY] });
  async function run(client, args, input) {
    const { status, stdout, stderr } = await clients[client](args, { cwd: box.project, input });
    assert.equal(status, 0, stdout + stderr);
  }
  return { box, model, run, setup: (client) => box.json(0, ["setup", client], { env: clients.env }), env: clients.env };
}

/** The model was told of the routine and the skills, got the routine's answer, and the call was counted. */
async function assertReused({ box, model }) {
  const [first, second] = model.requests;
  assert.match(first.text, /Clearings routines here/);
  assert.match(first.text, /may do this in one call.*invoice-total\(\{path: string\}\)/);
  assert.match(first.text, /clearings-reuse-saved-routine/);
  assert.match(toolResults(second).at(-1), /"output":\{"total":42\}/);
  assert.deepEqual((await box.json(0, ["show", "invoice-total"])).counts, { reuse: 1, test: 0, unclassified: 0 });
}

test("Claude Code: setup, hint, one call, its result, and the count", async (t) => {
  const scene = await stage(t, [{ tool: tool("run", MARCH) }, "42"]);
  await scene.setup("claude");
  await scene.run("claude", ["-p", "--allowedTools", "mcp__clearings"], PROMPT);
  await assertReused(scene);
  assert.match(scene.model.requests[0].text, /Clearings runs saved/);
  assert.ok(scene.model.requests[0].body.tools.some(({ name, defer_loading }) => name.endsWith("clearings_run") && !defer_loading));
});

for (const [mode, codexModel, call] of [
  ["direct mode", DIRECT_MODEL, { tool: tool("run", MARCH) }],
  ["code mode", CODE_MODE_MODEL, { code: `text((await tools.mcp__clearings__clearings_run(${JSON.stringify(MARCH)})).structuredContent)` }],
]) {
  test(`Codex in ${mode}: setup, hint, one call without approval, its result, and the count`, async (t) => {
    const scene = await stage(t, [call, "42"], codexModel);
    await scene.setup("codex");
    await scene.run("codex", CODEX_EXEC, PROMPT);
    await assertReused(scene);
  });
}

test("Codex tries source and keeps it, without approval", async (t) => {
  const keep = (request) => {
    const [, run] = toolResults(request).at(-1).match(/"run":"(.*?)"/);
    return { tool: tool("save", { name: "show", description: "Shows a file.", from_run: run }) };
  };
  const scene = await stage(t, [{ tool: tool("try", { source: READ, input: MARCH.input }) }, keep, "Kept."]);
  await scene.setup("codex");
  await scene.run("codex", CODEX_EXEC, "Keep it.");
  assert.equal((await scene.box.json(0, ["show", "show"])).version, 1);
});

test("Claude Code installs the plugin", async (t) => {
  const scene = await stage(t, [{ tool: tool("run", MARCH, "plugin_clearings_clearings") }, "42"]);
  await scene.run("claude", ["plugin", "marketplace", "add", PLUGIN]);
  await scene.run("claude", ["plugin", "install", "clearings@clearings"]);
  assert.deepEqual((await scene.setup("claude")).clients[0].changes, []);
  await scene.run("claude", ["-p", "--allowedTools", "mcp__plugin_clearings_clearings"], PROMPT);
  await assertReused(scene);
});

test("Codex installs the plugin", async (t) => {
  const scene = await stage(t, [{ tool: tool("run", MARCH) }, "42"]);
  await scene.run("codex", ["plugin", "marketplace", "add", PLUGIN]);
  await scene.run("codex", ["plugin", "add", "clearings@clearings"]);
  const { checks } = await scene.box.json(0, ["doctor"], { env: scene.env });
  assert.match(checks.find(({ name }) => name === "codex").detail, /by the plugin/);
  await scene.run("codex", CODEX_EXEC, PROMPT);
  await assertReused(scene);
});

test("a folder that is added in Claude Code can be named", async (t) => {
  const scene = await stage(t, [() => ({ tool: tool("try", { source: READ, input: { path: "a.txt" }, project: other }) }), "Done."]);
  const other = dirname(scene.box.write(join(scene.box.root, "other/a.txt"), "elsewhere"));
  await scene.setup("claude");
  await scene.run("claude", ["-p", "--add-dir", other, "--allowedTools", "mcp__clearings"], "Read it.");
  assert.match(toolResults(scene.model.requests[1]).at(-1), /"output":"elsewhere"/);
});

test("a routine is denied exactly the files that Claude Code's own Read is", async (t) => {
  const files = ["a.txt", "x/A.TXT", "top.md", "x/top.md", "hr/deep/y.md", "x/hr/y.md", "d/n.md", "x/d/n.md", "abs.md", "k.log", "open.log"];
  const reads = () => ({
    tools: files.flatMap((path, n) => [
      { id: `read-${n}`, name: "Read", input: { file_path: join(scene.box.project, path) } },
      { id: `routine-${n}`, ...tool("try", { source: READ, input: { path } }) },
    ]),
  });
  const scene = await stage(t, [reads, "Done."]);
  for (const path of files) scene.box.write(path, "text");
  const rules = ["./a.txt", "/top.md", "hr/**", "d/*", `/${scene.box.project}/abs.md`, "*.log", "!open.log"];
  scene.box.write(".claude/settings.json", { permissions: { deny: rules.map((rule) => `Read(${rule})`) } });
  await scene.setup("claude");
  await scene.run("claude", ["-p", "--allowedTools", "mcp__clearings,Read"], "Read them.");
  const failed = scene.model.requests[1].body.messages.flatMap(({ content }) => content).filter((block) => block.is_error);
  const deniedTo = (who) => files.filter((_, n) => failed.some((block) => block.tool_use_id === `${who}-${n}`));
  assert.deepEqual(deniedTo("routine"), deniedTo("read"));
  assert.deepEqual(files.filter((path) => !deniedTo("read").includes(path)), ["x/top.md", "x/d/n.md", "open.log"]);
});

for (const era of ["legacy", "modern"]) {
  test(`the MCP Inspector lists and calls the tools, in the ${era} protocol`, async (t) => {
    const box = await billing(t);
    async function inspect(...args) {
      const server = [BINARY, "mcp", "-e", `CLEARINGS_HOME=${box.state}`, "--protocol-era", era];
      const { status, stdout, stderr } = await box.program(process.execPath, [pinned(".bin/mcp-inspector"), "--cli", ...server, ...args]);
      assert.equal(status, 0, stdout + stderr);
      return JSON.parse(stdout);
    }
    assert.equal((await inspect("--method", "tools/list", "--strict")).tools.length, 7);
    const args = ["--tool-arg", "name=invoice-total", 'input={"path":"march.csv"}'];
    assert.deepEqual((await inspect("--method", "tools/call", "--tool-name", "clearings_run", ...args)).structuredContent.output, { total: 42 });
  });
}
