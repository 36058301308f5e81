// The hook, and the search that it shares with `list`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { BINARY, sandbox } from "../support/sandbox.mjs";
import { INVOICE_TOTAL, PROMPT, billing } from "./fixtures.mjs";

/** What the hook adds to the agent's context. It always exits with 0. */
async function hook(box, event, args = []) {
  const input = typeof event === "string" ? event : JSON.stringify({ session_id: "one", cwd: box.project, ...event });
  const { status, stdout, stderr } = await box.run(["hook", ...args], { input, cwd: box.home });
  assert.deepEqual([status, stderr], [0, ""]);
  if (stdout === "") return "";
  const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
  assert.equal(hookEventName, event.hook_event_name);
  return additionalContext;
}

const prompt = (box, text, more) => hook(box, { hook_event_name: "UserPromptSubmit", prompt: text, ...more });
const start = (box, source) => hook(box, { hook_event_name: "SessionStart", source });
const listed = async (box, query, options) => (await box.json(0, ["list", query], options)).routines.map(({ name }) => name);

test("a conversation opens with a short index, the most reused first, and again once it is forgotten", async (t) => {
  const box = await billing(t);
  await box.json(0, ["save", box.routine("newer", INVOICE_TOTAL)]);
  await box.json(0, ["run", "invoice-total", "path=march.csv"]);
  const index = await start(box, "startup");
  assert.match(index, /:\n- invoice-total: Total .*\n- newer: .*\n- bench-regressions\n/);
  assert.ok(index.length < 1200);
  assert.equal(await start(box, "resume"), "");
  assert.equal(await start(box, "compact"), index);
});

test("a routine that fits is offered with its signature, once a conversation, unless it is paused", async (t) => {
  const box = await billing(t);
  assert.match(await prompt(box, PROMPT), /- invoice-total\(\{path: string\}\)/);
  assert.equal(await prompt(box, PROMPT), "");
  assert.match(await prompt(box, `${"pasted noise ".repeat(100_000)}\n${PROMPT}`, { session_id: "two" }), /invoice-total/);
  assert.equal(await prompt(box, "Make the sidebar collapse on small screens", { session_id: "three" }), "");
  await box.json(0, ["pause", "invoice-total"]);
  assert.doesNotMatch(await prompt(box, PROMPT, { session_id: "three" }), /invoice-total/);
});

test("an agent in a subfolder is told where paths start", async (t) => {
  const box = await billing(t);
  const cwd = dirname(box.write("sub/march.csv", ""));
  assert.ok((await prompt(box, PROMPT, { cwd })).endsWith(`Give paths from ${box.project}, or absolute ones.`));
  assert.doesNotMatch(await prompt(box, PROMPT, { session_id: "two" }), /Give paths/);
});

test("offers are recorded with the reuse that followed", async (t) => {
  const box = await billing(t);
  await prompt(box, PROMPT, { session_id: "ignored" });
  await prompt(box, PROMPT, { session_id: "taken" });
  await box.json(0, ["run", "invoice-total", "path=march.csv", "--test"]);
  const { run } = await box.json(0, ["run", "invoice-total", "path=march.csv"]);
  const backup = join(box.root, "backup.jsonl");
  await box.json(0, ["backup", backup]);
  const rows = readFileSync(backup, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const offers = rows.filter((row) => row.table === "offers" && row.name === "invoice-total");
  assert.deepEqual(offers.map((row) => [row.conversation, row.used_by]), [["ignored", null], ["taken", run]]);
});

test("the hook is silent and exits with 0 whatever happens", async (t) => {
  const box = await billing(t);
  for (const input of ["", "{", "[]", '{"hook_event_name":"Stop"}']) assert.equal(await hook(box, input), "");
  assert.equal(await hook(box, "{}", ["--no-such-option"]), "");
  for (const cwd of [box.home, join(box.root, "gone")]) assert.equal(await prompt(box, PROMPT, { cwd }), "");
  assert.equal(await prompt(box, '" OR NEAR( * ^ \u0000 - :'), "");
  const waiting = spawn(BINARY, ["hook"], { env: box.env });
  assert.deepEqual(await once(waiting, "exit"), [0, null]);

  const broken = sandbox(t);
  broken.write(join(broken.state, "library.db"), "not a database ".repeat(500));
  assert.equal(await prompt(broken, PROMPT), "");
});

test("search takes any form of a word, a synonym, a field or a start, and follows every change", async (t) => {
  const box = await billing(t);
  const input = { type: "object", properties: { path: {}, warehouse: {} } };
  await box.json(0, ["save", box.routine("stock", { ...INVOICE_TOTAL, input, description: "Counts what an invoice leaves." })]);
  assert.deepEqual(await listed(box, "invoicing"), ["invoice-total", "stock"]);
  assert.equal((await listed(box, "sum bills"))[0], "invoice-total");
  for (const query of ["warehouses", "wareh"]) assert.deepEqual(await listed(box, query), ["stock"]);
  assert.deepEqual(await listed(box, '"zebra* OR'), []);

  await box.json(0, ["rename", "stock", "shelves"]);
  assert.deepEqual(await listed(box, "shelves"), ["shelves"]);
  await box.json(0, ["remove", "shelves"]);
  assert.deepEqual(await listed(box, "warehouse"), []);
  await box.json(0, ["undo", "shelves"]);
  const backup = join(box.root, "backup.jsonl");
  await box.json(0, ["backup", backup]);
  await box.json(0, ["restore", backup]);
  assert.deepEqual(await listed(box, "warehouse"), ["shelves"]);
});

test("search finds only what the project can call by that name", async (t) => {
  const box = await billing(t);
  const other = { cwd: dirname(box.write(join(box.root, "other/a"), "")) };
  assert.deepEqual(await listed(box, "billing", other), []);
  await box.json(0, ["share", "invoice-total"]);
  assert.deepEqual(await listed(box, "billing", other), ["invoice-total"]);
  for (const name of ["invoice-total", "openapi-diff"]) {
    await box.json(0, ["save", box.routine(name, { ...INVOICE_TOTAL, description: "Mine." })], other);
  }
  assert.deepEqual(await listed(box, "billing swagger", other), []);
});
