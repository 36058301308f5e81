// A total is whole, or says that it is not.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { expecting, problems, swallowing, world } from "./support.mjs";

const sum = (path, options = "") => `file(${path}).jsonl(${options}).group([], { n: ["sum", "n"] })[0].n`;
const total = (each = (it) => it) => `glob("*.jsonl*").reduce((total, path) => total + ${each(sum("path"))}, 0)`;

test("a long file and a 2 MB line are counted, in less memory than they hold", async (t) => {
  const row = (bytes) => `{"text": "${"x".repeat(bytes)}", "n": 1}\n`;
  const box = world(t, { "a.jsonl": row(1), "b.jsonl": row(2000).repeat(40_000), "c.jsonl": row(2e6) + row(1) });
  assert.equal(await box.value(total(), { args: ["--memory-mb", "64"] }), 40_003);
});

test("a half-written last line is an error, or is left out on request and in the receipt", async (t) => {
  const box = world(t, { f: '{"n": 1}\n{"n": 2' });
  await box.fails(sum('"f"'), "exception", ["line 2", "partialTail"]);
  const result = await box.result(0, `[${sum('"f"', "{ partialTail: true }")}, file("f").jsonl({ partialTail: true }).partial]`);
  assert.deepEqual([result.output, problems(result)], [[1, true], ["partial_tail f"]]);
});

test("a cut or empty archive among many cannot be passed over", async (t) => {
  const whole = gzipSync('{"n": 1}\n'.repeat(1000));
  const box = world(t, { "a.jsonl": '{"n": 1}\n', "b.jsonl.gz": whole });
  assert.equal(await box.value(total()), 1001);
  for (const length of [whole.length - 4, 30, 0]) {
    box.write("b.jsonl.gz", whole.subarray(0, length));
    assert.match((await box.result(3, total(swallowing))).reason, /b\.jsonl\.gz/);
  }
});

test("an archive under another name is not counted as lines", async (t) => {
  const box = world(t, { "app.log.1": gzipSync("a\nb\n") });
  await box.fails(`file("app.log.1").lines().count()`, "read_failed", ["gzip", ".gz"]);
  assert.ok(problems(await box.result(0, `grep(/a/, "*")`)).includes("left_out *"));
});

test("an unreadable file among many cannot be passed over", async (t) => {
  const files = { "a.jsonl": '{"n": 1}\n' };
  const handsOff = (error) => ({ files: { ...files, "b.jsonl": { error } }, expected: { status: "needs_agent" } });
  const examples = { denied: handsOff("denied"), failed: handsOff("read_failed") };
  await world(t).passes(total(swallowing), ["files"], { ...examples, whole: expecting(1, { files }) });
});

test("a file that fails amid a search ends it, and later reads get the right files", async (t) => {
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`f${100 + index}`, `hit ${index}\n`]));
  for (const [path, contents] of [["f140.gz", "not an archive"], ["f140.txt", "-----BEGIN RSA PRIVATE KEY-----\n"]]) {
    const box = world(t, { ...files, [path]: contents });
    const result = await box.result(3, `[${swallowing(`grep(/hit/, "f*")`)}, console.log(file("f199").text().trim())].length`);
    assert.deepEqual([result.reason.includes(path), result.console], [true, ["hit 99"]]);
  }
});

test("an archive that expands without end is refused, read whole or as one line", async (t) => {
  const member = gzipSync(Buffer.alloc(16 << 20, "x"));
  const box = world(t, { "bomb.gz": Buffer.concat(Array(256).fill(member)) });
  await box.fails(`file("bomb.gz").text().length`, "read_failed", ["128 MiB"]);
  assert.match((await box.result(3, swallowing(`file("bomb.gz").lines().count()`))).reason, /64 MiB/);
});

test("a capture holds the bytes that were read and only the names or sizes of other files", async (t) => {
  const packed = gzipSync("a\n");
  const box = world(t, { "a.gz": packed, "docs/seen.md": "private", "docs/sized.md": "private", unread: "u" });
  const { files } = await box.captured(`[file("./a.gz").text(), glob("docs/*"), file("absent").exists(), file("docs/sized.md").stat().size]`, ["files"]);
  assert.deepEqual(files, { "a.gz": { base64: packed.toString("base64") }, "docs/seen.md": "", "docs/sized.md": "       " });
});

test("a capture stops at 128 KiB and at a failed read, and says why", async (t) => {
  const box = world(t, { full: "x\n".repeat(64 << 10), more: "y" });
  assert.equal((await box.captured(`file("full").lines().count()`, ["files"])).files.full.length, 128 << 10);
  const example = join(box.root, "example.json");
  for (const [expression, cause] of [[`file("full").size + file("more").size`, /128 KiB/], [swallowing(`file("absent").text()`), /absent/]]) {
    const result = await box.result(1, expression, { args: ["--capture", example] });
    assert.match(result.warnings.join(), cause);
    assert.ok(!existsSync(example));
  }
});
