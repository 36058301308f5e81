import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { fixture, lines, starter, windows } from "./support.mjs";

const summarise = (t, log, path = "app.log") => starter(t, "log-summary", { [path]: log }).ok({ path });
const folded = (patterns) => patterns.map(({ count, message }) => [count, message]);

test("a Java trace stays with its error, and the levels in it are not counted", async (t) => {
  const log = fixture("logs/java.txt");
  const summary = await summarise(t, log);
  assert.deepEqual([summary.lines, summary.levels], [log.split("\n").length - 1, { INFO: 1, SEVERE: 2 }]);
  assert.deepEqual(
    summary.errors.map(({ count }) => count),
    [2, 1],
  );
  assert.match(summary.errors[0].message, /payment <\*> failed\n.*duplicate key\nCaused by: .*reset by <\*>$/);
  assert.match(summary.errors[0].example, /payment 31 failed[^]*Shop.java:3/);
  assert.match(summary.errors[1].message, /gave up/);
});

test("CRLF, UTF-16, gzip and no final newline change nothing", async (t) => {
  const log = fixture("logs/python.txt");
  const clean = await summarise(t, log);
  assert.deepEqual([clean.levels, clean.error_count], [{ INFO: 3, ERROR: 3, WARNING: 1 }, 4]);
  for (const saved of [windows(log), Buffer.from(windows(log), "utf16le"), log.trimEnd()]) {
    assert.deepEqual(await summarise(t, saved), clean);
  }
  assert.deepEqual(await summarise(t, gzipSync(log), "app.log.gz"), clean);
});

test("dpkg's log has no levels, and a package named error is no error", async (t) => {
  const summary = await summarise(t, fixture("logs/dpkg.txt"));
  assert.deepEqual([summary.lines, summary.levels, summary.errors], [21, {}, []]);
  assert.equal(
    summary.common.reduce((sum, { count }) => sum + count, 0),
    21,
  );
  assert.ok(summary.common.some(({ message }) => message === "status unpacked <*> <*>"));
});

test("the level is found in each common layout, and the first one counts", async (t) => {
  const layouts = [
    (level) => `2024-05-01T10:00:00.123Z ${level} retry after WARN`,
    (level) => `2024-05-01 10:00:00 ${level.toLowerCase()} disk`,
    (level) => `2024-05-01 10:00:00+00:00 [${level}] disk`,
    (level) => `2024/05/01 10:00:00 [${level.toLowerCase()}] 7#7: *1 open() of /a`,
    (level) => `[Wed May 01 10:00:00.123 2024] [core:${level.toLowerCase()}] [pid 7] disk`,
    (level) => `[2024-05-01T10:00:00Z ${level} shop::cart] disk`,
    (level) => `[2024-05-01 10:00:00] production.${level}: disk`,
    (level) => `2024-05-01 10:00:00.123 | ${level}    | shop:pay:7 - disk`,
    (level) => `time="2024-05-01T10:00:00Z" level=${level.toLowerCase()} msg="disk"`,
    (level) => `May  1 10:00:00 web shop[7]: ${level} disk`,
    (level) => `web-1  | 2024-05-01 10:00:00 ${level} disk`,
    (level) => `${level}:root:disk`,
    (level) => `[${level}] disk`,
    (level) => `\x1b[2m2024-05-01T10:00:00Z\x1b[0m \x1b[31m${level}\x1b[0m disk`,
    (level) => `\x1b[32m${level.toLowerCase()}\x1b[39m: disk`,
    (level) => `{"time":"2024-05-01","level":"${level.toLowerCase()}","text":"disk"}`,
  ];
  // Enough lines for the patterns to move from one regex engine to the other.
  const log = lines(...layouts.flatMap((layout) => [layout("INFO"), layout("ERROR")])).repeat(50);
  const summary = await summarise(t, log);
  const each = layouts.length * 50;
  assert.deepEqual([summary.levels, summary.error_count], [{ INFO: each, ERROR: each }, each]);
});

test("a crash with no level is an error", async (t) => {
  const panic = lines(
    "10:00:00 INFO up",
    "thread 'main' (7) panicked at src/main.rs:2:5:",
    "no config",
    "stack backtrace:",
    "   0: main",
  );
  assert.deepEqual(folded((await summarise(t, panic)).errors), [[1, "thread <*> (<*>) panicked at <*>:\nno config"]]);
  const first = lines("Traceback (most recent call last):", '  File "a.py"', "KeyError: 1", "10:00:00 INFO up");
  assert.equal((await summarise(t, first)).error_count, 1);
});

test("JSON lines are read by field, and as text once a plain line is among them", async (t) => {
  const record = (level, message) => JSON.stringify({ data: { level: "debug" }, level, message });
  const log = lines(
    record("info", "error budget"),
    record("error", "user 7 not found"),
    record("ERROR", "user 81 not found"),
  );
  const summary = await summarise(t, `${log}{"level":"err`);
  assert.deepEqual(
    [summary.levels, folded(summary.errors)],
    [{ INFO: 1, ERROR: 2 }, [[2, "ERROR user <*> not found"]]],
  );
  const mixed = await summarise(t, lines('{"level":30,"msg":"up"}', "panic: nil map", '{"level":50,"msg":"down"}'));
  assert.deepEqual([mixed.levels, mixed.error_count], [{ INFO: 1, ERROR: 1 }, 2]);
});

test("an access log is counted by status", async (t) => {
  const request = (path, status) =>
    `10.0.0.1 - - [01/May/2024:10:00:00 +0000] "GET ${path} HTTP/1.1" ${status} 12 "-" "curl"`;
  const summary = await summarise(
    t,
    lines(request("/?level=error", 200), request("/orders/7", 502), request("/orders/81?a=b", 500)),
  );
  assert.deepEqual([summary.levels, folded(summary.errors)], [{ "2XX": 1, "5XX": 2 }, [[2, "5XX GET /orders/<*>"]]]);
});

test("the list is cut and the totals are not", async (t) => {
  const summary = await summarise(t, lines(...[..."abcdefghijkl"].map((name) => `10:00:00 ERROR lost ${name}`)));
  assert.deepEqual([summary.error_count, summary.error_kinds, summary.errors.length], [12, 12, 10]);
});

test("an empty file and prose are handed off", async (t) => {
  const project = starter(t, "log-summary", { empty: "\n", prose: "More info is in the error handbook.\n" });
  assert.match((await project.handoff({ path: "empty" })).reason, /empty/);
  assert.match((await project.handoff({ path: "prose" })).reason, /No line has a level/);
});

test("errors are found in the logs of Kubernetes, Serilog, Monolog, zap and a crashed Node", async (t) => {
  const monolog = (level, name) => JSON.stringify({ message: "disk", level, level_name: name });
  const crash = ["/app/a.js:3", "  pay();", "", "TypeError: pay is not a function", "    at /app/a.js:3:3", "", "Node.js v20.1.0"];
  for (const [log, levels, message] of [
    [["I0102 10:00:00.123456  1 a.go:1] up", "E0102 10:00:01.123456  1 a.go:2] disk"], { INFO: 1, ERROR: 1 }, /disk/],
    [["[10:00:00 INF] up", "[10:00:01 FTL] disk"], { INF: 1, FTL: 1 }, /disk/],
    [["01/02/2024 10:00:00 INFO up", "01/02/2024 10:00:01 error disk"], { INFO: 1, ERROR: 1 }, /disk/],
    [[monolog(200, "INFO"), monolog(400, "ERROR")], { INFO: 1, ERROR: 1 }, /^ERROR disk/],
    [['{"level":"dpanic","msg":"disk"}'], { DPANIC: 1 }, /disk/],
    [["10:00:00 INFO up", ...crash], { INFO: 1 }, /^TypeError: pay/],
  ]) {
    const summary = await summarise(t, lines(...log));
    assert.deepEqual([summary.levels, summary.error_count], [levels, 1]);
    assert.match(summary.errors[0].message, message);
  }
});

test("requests and the server's own errors both count, whichever comes first", async (t) => {
  const request = (status) => `10.0.0.1 - - [01/May/2024:10:00:00 +0000] "GET /a HTTP/1.1" ${status} 12 "-" "curl"`;
  const log = [request(200), request(502), "2024/05/01 10:00:00 [error] 7#7: no upstream"];
  for (const order of [log, log.toReversed()]) {
    const summary = await summarise(t, lines(...order));
    assert.deepEqual([summary.levels, summary.error_count], [{ "2XX": 1, "5XX": 1, ERROR: 1 }, 2]);
  }
  assert.equal((await summarise(t, lines(request(200), "", request(502)))).format, "access");
});

test("levels on an unknown scale are handed off", async (t) => {
  const project = starter(t, "log-summary", { "a.log": lines('{"level":6,"msg":"up"}', '{"level":3,"msg":"disk"}') });
  assert.deepEqual((await project.handoff({ path: "a.log" })).context.levels, { 3: 1, 6: 1 });
});

test("JSON records whose keys have different names all count", async (t) => {
  const records = [{ level: "error", msg: "disk" }, { note: "none" }, { severity: "ERROR", message: "net" }, { lvl: "crit" }];
  const summary = await summarise(t, lines(...records.map((record) => JSON.stringify(record))));
  assert.deepEqual([summary.levels, summary.error_count], [{ ERROR: 2, CRIT: 1 }, 3]);
  assert.deepEqual(summary.errors.slice(0, 2).map((error) => error.message), ["ERROR disk", "ERROR net"]);
});
