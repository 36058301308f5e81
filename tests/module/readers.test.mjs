import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { fromWindows } from "../support/sandbox.mjs";
import { expecting, problems, world } from "./support.mjs";

const utf16 = (text) => Buffer.from(fromWindows(text), "utf16le");

/** The ways in which one text comes to be saved, by the end of the file's name. */
const SAVED = {
  clean: (text) => text,
  notepad: (text) => fromWindows(text).trimEnd(),
  powershell: utf16,
  "big-endian": (text) => utf16(text).swap16(),
  "rotated.gz": (text) => Buffer.concat([text.slice(0, 7), text.slice(7)].map((part) => gzipSync(part))),
};

const READERS = {
  "lines().toArray()": ["é 1\n\n😀 2\n", ["é 1", "", "😀 2"]],
  "json()": ['{\n "é": [1.5, null],\n "id": 12345678901234567890\n}\n', { é: [1.5, null], id: "12345678901234567890" }],
  "yaml()": ["é: no\nb: |-\n  x\n  y\n---\n- 1\n", [{ é: "no", b: "x\ny" }, [1]]],
  "toml()": ['[a]\nb = """\né\ny"""\nd = 2024-01-02\n', { a: { b: "é\ny", d: "2024-01-02" } }],
  "xml()": ['<?xml version="1.0"?>\n<a b="é">x\n&lt;</a>\n', { name: "a", attributes: { b: "é" }, children: [], text: "x\n<" }],
  "csv().toArray()": ['id;note\n007;"é\n;"\n\n', [{ id: "007", note: "é\n;" }]],
  "jsonl().group(['k'], { n: ['sum', 'v.n'] })": ['{"k":"é","v":{"n":1}}\n\n{"k":"é","v":{"n":2}}\n', [{ k: "é", n: 3 }]],
  "match(/^(?<level>[A-Z]+)$/, { continuation: 'trace' }).toArray()": ["ERROR\n at é\n", [{ level: "ERROR", trace: " at é" }]],
};

for (const [reader, [text, expected]] of Object.entries(READERS)) {
  test(`${reader} gives one answer however the file was saved`, async (t) => {
    const box = world(t, Object.fromEntries(Object.entries(SAVED).map(([name, save]) => [name, save(text)])));
    const result = await box.result(0, `glob("*").map((path) => file(path).${reader})`);
    assert.deepEqual([result.output, problems(result)], [Object.keys(SAVED).map(() => expected), []]);
  });
}

test("text keeps line ends and drops the mark, and the digest is of the stored bytes", async (t) => {
  const stored = Buffer.from("\ufeffa\r\n");
  const box = world(t, { f: stored, old: Buffer.from("caf\xe9", "latin1") });
  const found = await box.value(`[file("f").text(), file("f").size, file("f").sha256(), file("old", { encoding: "windows-1252" }).text()]`);
  assert.deepEqual(found, ["a\r\n", 6, createHash("sha256").update(stored).digest("hex"), "café"]);
});

test("what is ambiguous names the file, the line and the option that settles it", async (t) => {
  const box = world(t, { title: "Sales\na,b\n1,2\n", twice: "a,a\n1,2\n", ragged: "a,b\n1,2\n3\n", comma: 'a\n1\n"1,234"\n', point: "a;b\n1.200;x\n" });
  const sum = `group([], { sum: ["sum", "a"] })[0].sum`;
  for (const [path, line, option, settled, total] of [
    ["title", 2, "skip", "{ skip: 1 }", 1],
    ["twice", 1, "columns", `{ columns: ["a", "b"], skip: 1 }`, 1],
    ["ragged", 3, "ragged", "{ ragged: true }", 4],
    ["comma", 3, "decimal", `{ decimal: "." }`, 1235],
    ["point", 2, "decimal", `{ decimal: "," }`, 1200],
  ]) {
    await box.fails(`file("${path}").csv().${sum}`, "exception", [`\`${path}\` line ${line}`, option]);
    assert.equal(await box.value(`file("${path}").csv(${settled}).${sum}`), total);
  }
});

test("NaN as Python writes it spreads through a sum", async (t) => {
  const box = world(t, { f: '{"loss": 1}\n{"loss": NaN}\n{"loss": -Infinity}\n' });
  assert.equal(await box.value(`String(file("f").jsonl().group([], { sum: ["sum", "loss"] })[0].sum)`), "NaN");
});

test("an invalid byte does not lose a log, and shows in the receipt", async (t) => {
  const box = world(t, { log: Buffer.from("ERROR a\nERROR \xff\nnoise\n", "latin1") });
  const result = await box.result(0, `file("log").match(/^ERROR (?<what>.)/).toArray()`);
  assert.deepEqual(result.output, [{ what: "a" }, { what: "\ufffd" }]);
  assert.deepEqual(problems(result), ["invalid_bytes log", "unmatched_lines log"]);
  await box.fails(`file("log").text()`, "exception", ["line 2", "encoding"]);
});

test("grep goes through many files in order, and says what it left out", async (t) => {
  const paths = Array.from({ length: 300 }, (_, index) => `src/${String(index).padStart(3, "0")}.txt`);
  const files = Object.fromEntries(paths.map((path) => [path, `\nhit ${path}\r\n`]));
  const box = world(t, { ...files, "src/.env": "hit", "src/image": Buffer.from("hit\0\xff", "latin1") });
  const result = await box.result(0, `grep(/^hit.*t$/, "src/**")`);
  assert.deepEqual(result.output, paths.map((path) => ({ path, line: 2, text: `hit ${path}` })));
  assert.deepEqual(result.receipt.problems.map(({ samples }) => samples), [["src/.env"], ["src/image"]]);
});

test("diff names a difference that does not show", async (t) => {
  const causes = await world(t).value(String.raw`[diff("x\r\n", "x\n"), diff("x", "x\n")].map(([{ cause }]) => cause)`);
  assert.deepEqual(causes, ["line endings", "final newline"]);
});

test("piped text comes from standard input, a command or a fixture", async (t) => {
  const box = world(t);
  const read = "[piped().lines().toArray(), piped().exitCode]";
  assert.deepEqual(await box.value(read, { args: ["--stdin"], input: "a\r\nb" }), [["a", "b"], null]);
  const args = ["--", "sh", "-c", "echo out; echo err >&2; echo again; exit 7"];
  assert.deepEqual(await box.value(read, { args }), [["out", "err", "again"], 7]);
  await box.fails(read, "read_failed", ["-- COMMAND", "--stdin"]);
  await box.passes(read, ["piped"], { failed: expecting([["x"], 1], { piped: { text: "x\n", exit_code: 1 } }) });
  assert.deepEqual((await box.captured(read, ["piped"], { args })).piped, { text: "out\nerr\nagain\n", exit_code: 7 });
});
