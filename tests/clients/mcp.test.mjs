// The server as a client meets it: protocol, calls, large results and its own end.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { MODERN } from "../support/mcp.mjs";
import { descendants, statusOf, until } from "../support/processes.mjs";
import { BINARY, fromWindows, sandbox } from "../support/sandbox.mjs";
import { INVOICE_TOTAL, MARCH, billing, serve } from "./fixtures.mjs";

const SPIN = { source: "export default () => { for (;;); }", limits: { wall_ms: 300_000 } };

for (const version of [MODERN, "2025-11-25", "2025-06-18", "2024-11-05"]) {
  test(`protocol ${version}: instructions, small tool definitions and a call`, async (t) => {
    const server = await serve(t, await billing(t), { version });
    assert.match(server.info.instructions, /Routines:\n- invoice-total\(\{path: string\}\)/);
    assert.match(server.info.instructions, /test-digest/);
    assert.ok(Buffer.byteLength(server.info.instructions) <= 2000);

    const { result, bytes } = await server.request("tools/list");
    assert.equal(result.tools.length, 7);
    assert.ok(bytes < 5000, `${bytes} bytes`);
    const readOnly = result.tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
    assert.deepEqual(readOnly, ["clearings_library", "clearings_run", "clearings_try", "clearings_result"]);
    for (const { inputSchema } of result.tools) {
      assert.equal(inputSchema.type, "object");
      assert.ok(inputSchema.properties.project);
      for (const property of Object.values(inputSchema.properties)) assert.equal(typeof property, "object");
    }

    const { body, text, isError } = await server.call("run", MARCH);
    assert.deepEqual([body.output, body.purpose, isError], [{ total: 42 }, "reuse", false]);
    assert.deepEqual(JSON.parse(text), body);
  });
}

test("requests that are piped in are answered before the server ends", async (t) => {
  const box = await billing(t);
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "sh", version: "1" } };
  box.write("requests", `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: hello })}\n`);
  const { stdout } = await box.program("sh", ["-c", 'cat requests | "$0" mcp | cat', BINARY]);
  assert.equal(JSON.parse(stdout).result.serverInfo.name, "clearings");
});

test("an input that comes as JSON text is decoded, and a wrong one is answered with the signature", async (t) => {
  const server = await serve(t, await billing(t));
  assert.deepEqual((await server.call("run", { ...MARCH, input: '{"path":"march.csv"}' })).body.output, { total: 42 });

  const wrong = await server.call("run", { ...MARCH, input: { file: "march.csv" } });
  assert.deepEqual([wrong.isError, wrong.body.error.code], [true, "invalid_input"]);
  assert.match(wrong.body.signature, /^invoice-total\(\{path: string\}\)/);

  const flat = await server.call("run", { name: "invoice-total", path: "march.csv" });
  assert.match(flat.body.error.message, /unknown field `path`/);
  assert.match(flat.body.error.hint, /clearings_run\(\{name: string, input\?/);
  assert.match((await server.call("run", { name: "invoice-totl" })).body.error.hint, /invoice-total/);
  const long = await server.call("run", { ...MARCH, project: "p".repeat(20_000) });
  assert.ok(long.isError && long.bytes < 8000, `${long.bytes} bytes`);
  await assert.rejects(server.call("shell"), /no tool `clearings_shell`/);
});

test("a contract with a boolean property, or a save, changes no tool definition", async (t) => {
  const box = await billing(t);
  const server = await serve(t, box);
  const { result: before } = await server.request("tools/list");
  const input = { type: "object", properties: { path: { type: "string" }, x: true } };
  await box.json(0, ["save", box.routine("loose", { ...INVOICE_TOTAL, input })]);
  assert.deepEqual((await (await serve(t, box)).request("tools/list")).result.tools, before.tools);
  assert.deepEqual((await server.call("run", { name: "loose", input: { path: "march.csv", x: [1] } })).body.output, { total: 42 });
});

test("source, input text and a CSV may each have a byte-order mark and CRLF", async (t) => {
  const box = sandbox(t);
  box.write("a.csv", fromWindows("amount\n40\n2\n"));
  const { body } = await (await serve(t, box)).call("try", { source: fromWindows(INVOICE_TOTAL.source), input: fromWindows('{"path": "a.csv"}\n') });
  assert.deepEqual(body.output, { total: 42 });
});

test("numbers reach the routine as they were sent", async (t) => {
  const server = await serve(t, sandbox(t));
  const source = "export default (input) => input";
  const numbers = { half: 0.5, tiny: 1e-7, negative: -3 };
  assert.deepEqual((await server.call("try", { source, input: numbers })).body.output, numbers);
  const huge = await server.call("try", { source, input: '{"id": 123456789012345678901234567890}' });
  assert.deepEqual(huge.body.output, { id: "123456789012345678901234567890" });
});

test("a large result comes back small with its true total, and pages out unaltered", async (t) => {
  const box = sandbox(t);
  const server = await serve(t, box);
  const finding = (_, n) => ({ n, token: `🔥${n}` });
  const first = await server.call("try", { source: `export default () => ({ findings: Array.from({ length: 5000 }, ${finding}) })` });
  assert.ok(first.bytes < 8000, `${first.bytes} bytes`);
  const [{ pointer, total, shown }] = first.body.truncated.left_out;
  assert.deepEqual([pointer, total, shown], ["/output/findings", 5000, first.body.output.findings.length]);

  const { findings } = first.body.output;
  for (let offset = shown; offset !== null; ) {
    const page = await server.call("result", { run: first.body.truncated.run, pointer, offset });
    assert.ok(page.bytes < 8000);
    findings.push(...page.body.value);
    offset = page.body.next_offset;
  }
  assert.deepEqual(findings, Array.from({ length: 5000 }, finding));

  const later = await (await serve(t, box)).call("result", { run: first.body.run, pointer: "/findings/0" });
  assert.deepEqual(later.body.value, { n: 0, token: "[redacted]" });
  assert.match(later.body.note, /history/);
});

test("a long text pages by characters, and a long error is not cut", async (t) => {
  const server = await serve(t, sandbox(t));
  const { body } = await server.call("try", { source: `export default () => 'é"🔥'.repeat(3000)` });
  let text = body.output;
  for (let offset = body.truncated.left_out[0].shown; offset !== null; ) {
    const page = await server.call("result", { run: body.run, offset });
    text += page.body.value;
    offset = page.body.next_offset;
  }
  assert.equal(text, 'é"🔥'.repeat(3000));

  const source = `export default () => { for (let n = 0; n < 900; n++) console.log("noise", n); throw new Error("x".repeat(1800) + "END"); }`;
  const failed = await server.call("try", { source });
  assert.ok(failed.isError && failed.bytes < 8000);
  assert.match(JSON.parse(failed.text).error.message, /x{1800}END/);
});

test("the library is searched, shown, and gives all of the module's declarations", async (t) => {
  const box = await billing(t);
  const server = await serve(t, box);
  const found = await server.call("library", { query: "totals of invoices" });
  assert.match(found.body.routines[0].signature, /^invoice-total\(/);
  assert.equal((await server.call("library")).body.total, (await box.json(0, ["list"])).routines.length);
  assert.equal((await server.call("library", { name: "invoice-total" })).body.source, undefined);
  assert.match((await server.call("library", { name: "invoice-total", source: true })).body.source, /csv\(\)/);

  const sdk = await server.call("library", { sdk: true });
  assert.ok(sdk.bytes < 8000);
  const [start, rest] = sdk.text.split("// The rest: clearings_result ");
  const whole = start + (rest ? (await server.call("result", JSON.parse(rest))).body.value : "");
  const squeezed = (text) => text.replaceAll(/^ *export |\s/gm, "");
  assert.equal(squeezed(whole), squeezed((await box.run(["sdk"])).stdout));
});

test("a pause counts at once, whoever made it", async (t) => {
  const box = await billing(t);
  const server = await serve(t, box);
  await server.call("run", MARCH);
  await box.json(0, ["pause", "invoice-total"]);
  assert.equal((await server.call("run", { ...MARCH, test: true })).body.error.code, "paused");
  assert.equal((await server.call("manage", { name: "invoice-total", action: "resume" })).body.paused, false);
  assert.equal((await server.call("run", MARCH)).body.status, "completed");
  assert.ok((await server.call("manage", { name: "invoice-total", action: "remove" })).isError);
});

/** Far sooner than a spinning call's own limit, and far later than any load could delay it. */
const eventually = (condition) => until(condition, 30_000);

test("calls run side by side, and a cancelled one stops its worker", async (t) => {
  const server = await serve(t, await billing(t));
  await server.call("run", MARCH);
  const spinning = () => descendants(server.pid).filter(({ state }) => state === "R");
  server.call("try", SPIN).catch(() => {});
  await sleep(100);
  await eventually(() => spinning().length === 1);
  server.cancel();
  await eventually(() => spinning().length === 0);

  server.call("try", SPIN).catch(() => {});
  const answers = await Promise.all(Array.from({ length: 40 }, () => server.call("run", MARCH)));
  assert.deepEqual(new Set(answers.map(({ body }) => body.output.total)), new Set([42]));
});

test("when its input closes, the server and its workers end, even in mid-call", async (t) => {
  const server = await serve(t, await billing(t));
  server.call("try", SPIN).catch(() => {});
  await server.call("run", MARCH);
  const workers = descendants(server.pid);
  assert.ok(workers.length > 1);
  assert.equal(await server.close(), 0);
  await eventually(() => workers.every(({ pid }) => [undefined, "Z"].includes(statusOf(pid)?.state)));
});
