// `clearings usage` on transcripts whose totals are known.

import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { answer, NEW_SOURCE, project } from "../authoring/fixture.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { Claude, Codex, TOKENS, countersOf, times } from "./transcripts.mjs";

const usage = (box, ...args) => box.json(0, ["usage", ...args]);
const search = { command: "grep -n x a.rs" };
const talk = (conversation) => conversation.prompt("Look").respond([search, search]).respond();

/** Puts a cut of a real client's transcript where that client would. */
function recorded(box, name, path) {
  const text = readFileSync(new URL(`recorded/${name}.jsonl`, import.meta.url), "utf8");
  return box.write(join(box.home, path), text.replaceAll('"/project', `"${box.project}`));
}

test("cuts of the real clients' transcripts give the scripted totals, accounts and clocks", async (t) => {
  const box = sandbox(t);
  recorded(box, "claude", ".claude/projects/p/s.jsonl");
  recorded(box, "claude-subagent", ".claude/projects/p/s/subagents/agent-a.jsonl");
  recorded(box, "codex-code-mode", ".codex/sessions/2027/01/03/rollout-a.jsonl");
  const report = await usage(box);
  const each = { input: 100, cache_read: 40, cache_write: 10, output: 20, reasoning: 5 };
  assert.deepEqual(countersOf(report.clients.claude), times(7, each));
  assert.deepEqual(countersOf(report.clients.codex), times(4, { ...each, cache_write: 0 }));
  const [{ routine, accounts, clocks }] = report.routines;
  assert.deepEqual([routine, Object.keys(accounts), accounts.reuse.round_trips], ["error-count", ["reuse"], 4]);
  assert.deepEqual(clocks.native, { total_ms: 0.8, measured: 2, unknown: 0 });
  assert.deepEqual(clocks.approval, { total_ms: 0, measured: 1, unknown: 1 });
  assert.ok(report.complete && report.standing.hint_bytes > 0);
});

test("a response counts once across blocks, forks and replaying subagents, at its largest", async (t) => {
  const box = sandbox(t);
  const parent = talk(new Claude(box.project));
  const fork = new Claude(box.project);
  fork.lines = [...parent.lines];
  talk(fork).write(box.home);
  const replay = new Claude(box.project);
  replay.lines = parent.lines.map((line) =>
    line.replace('"isSidechain":false', '"isSidechain":true').replace('"output_tokens":50', '"output_tokens":999'),
  );
  replay.write(box.home);
  const first = parent.lines.findIndex((line) => line.includes("output_tokens"));
  const line = JSON.parse(parent.lines[first]);
  parent.lines[first] = parent.lines[first].replace('"output_tokens":50', '"output_tokens":1');
  for (const stray of [
    { ...line, type: "api-request-blob", message: { ...line.message, id: "blob" } },
    { ...line, message: { ...line.message, id: "error", model: "<synthetic>" } },
    { type: "user", message: { content: [] }, toolUseResult: { usage: line.message.usage } },
  ]) {
    parent.lines.push(JSON.stringify(stray));
  }
  parent.write(box.home);
  const { clients } = await usage(box);
  assert.deepEqual([clients.claude.responses, countersOf(clients.claude)], [4, times(4)]);
});

test("Codex's running totals count once through repeats, replays and archives", async (t) => {
  const box = sandbox(t);
  const parent = talk(new Codex(box.project, { old: true }));
  parent.lines.push(parent.lines.at(-1));
  parent.write(box.home);
  parent.writeTo(join(box.home, ".codex/archived_sessions/rollout-copy.jsonl"));
  for (let sibling = 0; sibling < 2; sibling++) {
    talk(talk(new Codex(box.project, { old: true, meta: { forked_from_id: parent.id } }))).write(box.home);
  }
  talk(new Codex(box.project, { old: true })).write(box.home);
  talk(new Codex(box.project)).write(box.home);
  assert.deepEqual(countersOf((await usage(box)).clients.codex), times(2 + 2 * 2 + 2 + 2));
});

test("a counter that is left out is unknown, and a partial sum says so", async (t) => {
  const box = sandbox(t);
  const bare = { ...TOKENS, reasoning: undefined };
  new Claude(box.project).prompt("a").respond([], bare).respond([], { ...bare, cache_read: undefined }).write(box.home);
  const { claude } = (await usage(box)).clients;
  assert.deepEqual([claude.reasoning, claude.cache_read, claude.unreported], [null, 400, { cache_read: 1, reasoning: 2 }]);
  assert.match((await box.run(["usage"])).stdout, /2,000 +at least 400 +200 +100 +unknown/);
});

test("only this project counts: its subfolders and worktrees, and no namesake or nested repository", async (t) => {
  const box = sandbox(t);
  await box.git("init");
  await box.git("commit", "--allow-empty", "-m", "a");
  await box.git("worktree", "add", "../tree");
  await box.git("init", "nested");
  const own = [box.project, join(box.project, "gone/since"), join(box.root, "tree")];
  for (const cwd of [...own, `${box.project}-other`, join(box.project, "nested"), box.root]) {
    talk(new Claude(cwd)).write(box.home);
    talk(new Codex(cwd)).write(box.home);
  }
  const { clients, files } = await usage(box);
  assert.deepEqual([clients.claude.responses, clients.codex.responses, files], [6, 6, 6]);
});

test("damaged and huge files are read as far as they can be, and named", async (t) => {
  const box = sandbox(t);
  const [long, huge, torn, cut] = [0, 1, 2, 3].map(() => talk(new Claude(box.project)));
  long.respond([{ command: "cat big", output: "x".repeat(1e6) + "\ud83d" }], TOKENS, "half a pair: \ud83d");
  huge.lines.splice(2, 0, JSON.stringify({ type: "progress", text: "x".repeat(34e6) }));
  torn.lines.push(`{"type":"progress","text":"ab${new Claude(box.project).respond().lines[1]}`, "\0\0\0");
  const paths = [long, huge, torn, cut].map((conversation) => conversation.write(box.home));
  appendFileSync(paths[3], '{"type":"assistant","mess');
  const packed = box.write(join(box.home, ".codex/sessions/rollout-a.jsonl.zst"), "not packed");
  const foreign = talk(new Claude(join(box.root, "elsewhere")));
  appendFileSync(foreign.write(box.home), "not JSON\n");

  for (const report of [await usage(box), await usage(box)]) {
    assert.deepEqual([report.complete, countersOf(report.clients.claude)], [false, times(9)]);
    const problems = Object.fromEntries(report.problems.map(({ path, message }) => [path, message]));
    assert.deepEqual(Object.keys(problems).sort(), [...paths.slice(1), packed].sort());
    assert.equal(problems[paths[1]], "line 3 is longer than 32 MiB");
    assert.equal(problems[paths[2]], "2 lines are not JSON, from line 10");
    assert.equal(problems[paths[3]], "line 10, the last, is unfinished");
  }
  assert.ok((await box.run(["usage"])).stdout.includes(paths[2]));
});

test("a mark, CRLF, UTF-16, other spacing and key order, or packing changes nothing", async (t) => {
  const sorted = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value);
  const respaced = (line) => JSON.stringify(JSON.parse(line), sorted, 1).replaceAll("\n", " ");
  const forms = {
    marked: (lines) => `\ufeff${lines.join("\r\n")}`,
    wide: (lines) => Buffer.from(`\ufeff${lines.join("\n")}\n`, "utf16le"),
    respaced: (lines) => lines.map(respaced).join("\n\n"),
  };
  const box = sandbox(t);
  for (const [name, form] of Object.entries(forms)) {
    box.write(join(box.home, `.claude/projects/p/${name}.jsonl`), form(talk(new Claude(box.project)).lines));
    box.write(join(box.home, `.codex/sessions/${name}.jsonl`), form(talk(new Codex(box.project)).lines));
  }
  // A Zstandard frame of one stored block.
  const text = Buffer.from(talk(new Codex(box.project)).lines.join("\n"));
  const frame = Buffer.concat([Buffer.from("28b52ffd0058000000", "hex"), text]);
  frame.writeUIntLE(text.length * 8 + 1, 6, 3);
  box.write(join(box.home, ".codex/sessions/packed.jsonl.zst"), frame);
  box.write(join(box.home, ".codex/sessions/wide.jsonl.zst"), "being packed");
  const { clients, problems } = await usage(box);
  assert.deepEqual([problems, countersOf(clients.claude), countersOf(clients.codex)], [[], times(6), times(8)]);
});

test("a file read in pieces gives what it does whole, and only what is new is read", async (t) => {
  const box = sandbox(t);
  const run = { tool: "clearings_run", input: { name: "a" }, output: '{"elapsed_ms":2}' };
  const files = [new Claude(box.project), new Codex(box.project), new Codex(box.project, { old: true })].map((it) => {
    const path = talk(it).prompt("Again").respond([run]).respond().write(box.home);
    return { path, bytes: readFileSync(path) };
  });
  const { read_bytes: all, ...whole } = await usage(box);
  let read = 0;
  for (const { path } of files) writeFileSync(path, "");
  for (let piece = 0; piece < 13; piece++) {
    const at = (bytes, index) => Math.floor((bytes.length * index) / 13);
    for (const { path, bytes } of files) appendFileSync(path, bytes.subarray(at(bytes, piece), at(bytes, piece + 1)));
    read += (await usage(box)).read_bytes;
  }
  assert.deepEqual([read, await usage(box)], [all, { ...whole, read_bytes: 0 }]);

  const cache = join(box.state, "transcripts.cache");
  assert.ok(!readFileSync(cache).includes("grep"));
  writeFileSync(cache, readFileSync(cache).fill(1, 300, 320));
  assert.deepEqual(await usage(box), { ...whole, read_bytes: all });

  talk(talk(talk(new Claude(box.project)))).writeTo(files[0].path);
  rmSync(files[1].path);
  const { clients } = await usage(box);
  assert.deepEqual([clients.claude.responses, clients.codex.responses], [6, 4]);
});

for (const Client of [Claude, Codex]) {
  test(`${Client.name}: authoring, repair, installation and maintenance are kept apart from reuse`, async (t) => {
    const box = sandbox(t);
    const tool = (name, input) => [{ tool: `clearings_${name}`, input, output: '{"elapsed_ms":1.5}' }];
    const conversation = new Client(box.project).hint("Clearings routines: a");
    conversation.prompt("Make").respond(tool("try", {})).respond(tool("try", {})).respond(tool("save", { name: "a" })).respond();
    conversation.prompt("Mend").respond(tool("save", { name: "a", base_version: 1 })).respond();
    conversation.prompt("Share").respond([{ command: "clearings share a" }]).respond();
    conversation.prompt("Test").respond(tool("run", { name: "a", test: true })).respond();
    conversation.prompt("Use").respond(tool("run", { name: "a" })).respond(tool("result", { run: "r" })).respond();
    talk(conversation.prompt("Once").respond(tool("try", {})).respond()).write(box.home);

    const { routines, standing } = await usage(box);
    const trips = ({ accounts }) => Object.fromEntries(Object.entries(accounts).map(([work, it]) => [work, it.round_trips]));
    assert.deepEqual(routines.map((it) => [it.routine, trips(it)]), [
      ["a", { reuse: 3, authoring: 4, repair: 2, installation: 2, maintenance: 2 }],
      [null, { authoring: 2 }],
    ]);
    const { accounts, clocks } = routines[0];
    assert.deepEqual([accounts.reuse.tokens, accounts.reuse.usd], [Client === Claude ? 4650 : 3150, null]);
    assert.deepEqual(
      ["startup", "producing", "approval", "tool", "native", "interpreting"].map((stage) => clocks[stage].total_ms),
      [30, 4000, Client === Claude ? 0 : null, 200, 3, 2000],
    );
    assert.deepEqual([standing.responses, standing.hint_bytes], [17, 17 * 21]);
    assert.ok(standing.definition_bytes > 1000 && standing.estimated_tokens > (17 * 1000) / 4);
  });
}

test("an offer that no call follows is counted as not chosen", async (t) => {
  const box = sandbox(t);
  const offer = (session_id) => {
    const event = { hook_event_name: "UserPromptSubmit", session_id, prompt: "Run log-summary on app.log" };
    return box.run(["hook"], { input: JSON.stringify(event) });
  };
  await offer("passed over");
  await offer("taken");
  await box.json(0, ["run", "log-summary", `path=${box.write("app.log", "ERROR a\n")}`]);
  const { routines } = await usage(box);
  assert.deepEqual(routines.map((it) => [it.routine, it.offered, it.offered_not_chosen]), [["log-summary", 2, 1]]);
});

test("a routine's books follow it through a rename, and a proposal is a repair", async (t) => {
  const { box, propose } = await project(t, [answer(NEW_SOURCE)]);
  await propose(0);
  await box.json(0, ["rename", "errors", "count-errors"]);
  const hook = { hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "Run count-errors on app.log" };
  await box.run(["hook"], { input: JSON.stringify(hook) });
  new Claude(box.project).prompt("Use").respond([{ tool: "clearings_run", input: { name: "count-errors" }, output: "{}" }]).respond().write(box.home);
  await box.json(0, ["rename", "count-errors", "faults"]);
  const { routines } = await usage(box);
  const books = routines.find(({ routine }) => routine === "faults");
  assert.deepEqual([Object.keys(books.accounts).sort(), books.offered], [["repair", "reuse"], 1]);
  assert.ok(routines.every(({ routine }) => !routine?.includes("errors")));
});

test("tokens become money only at stated prices", async (t) => {
  const box = sandbox(t);
  for (const Client of [Claude, Codex]) talk(new Client(box.project)).write(box.home);
  assert.equal((await usage(box)).clients.claude.usd, null);
  box.write("prices.json", `\ufeff${JSON.stringify({ "claude-opus-5-6": { input: 1000, cache_read: 0, cache_write: 0, output: 10_000 } })}`);
  const { clients } = await usage(box, "--prices", "prices.json");
  assert.deepEqual([clients.claude.usd, clients.codex.usd], [3, null]);
  box.write("prices.json", { model: { input: 1 } });
  assert.match((await box.json(2, ["usage", "--prices", "prices.json"])).error.message, /cache_read/);
});

test("the clients' own variables say where their transcripts are", async (t) => {
  const box = sandbox(t);
  const moved = join(box.root, "moved");
  mkdirSync(moved);
  for (const Client of [Claude, Codex]) talk(new Client(box.project)).write(moved);
  assert.equal((await usage(box)).files, 0);
  const env = { CLAUDE_CONFIG_DIR: join(moved, ".claude"), CODEX_HOME: join(moved, ".codex") };
  assert.equal((await box.json(0, ["usage"], { env })).files, 2);
});
