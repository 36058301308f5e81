import assert from "node:assert/strict";
import { test } from "node:test";

import { fixture, lines, starter, windows } from "./support.mjs";

const output = (name) => fixture(`tests/${name}`);
const counts = ({ total, failed, skipped }) => [total, failed, skipped];
const causes = ({ failures }) => Object.fromEntries(failures.map(({ name, cause }) => [name, cause.split("\n")[0]]));

test("cargo: several programs, doc tests and each way to fail", async (t) => {
  const digest = await starter(t, "test-digest").notOk({}, { stdin: output("cargo-fail.txt") });
  assert.deepEqual(counts(digest), [11, 6, 1]);
  assert.deepEqual(causes(digest), {
    "tests::empty_cart": "index out of bounds: the len is 0 but the index is 0",
    "tests::parses": "Error: ParseIntError { kind: InvalidDigit }",
    "tests::refuses": "note: test did not panic as expected at src/lib.rs:34:8",
    "tests::rounds": "assertion `left == right` failed: cents are lost",
    "src/lib.rs - add (line 5)": "assertion `left == right` failed",
    "src/lib.rs - add (line 9)": "error[E0308]: mismatched types",
  });
  assert.equal(digest.failures[0].at, "src/lib.rs:18:10");
});

const PYTEST = {
  "test_shop.py::test_tax": /15.0 == 16/,
  "test_shop.py::test_db": /no database/,
  "test_shop.py::TestCart::test_label[a - b]": /assert 'a /,
};
const JEST = { "tax.test.js › tax › rounds": /"cents": 101/, "tax.test.js › tax › throws": /^TypeError: Cannot read/ };
for (const [name, expected, wanted] of [
  ["cargo-quiet.txt", [6, 4, 1], { "tests::rounds": /cents are lost/ }],
  ["cargo-nocapture.txt", [6, 4, 1], { "tests::rounds": /cents are lost/ }],
  ["cargo-compile.txt", [1, 1, 0], { "(compile error)": /mismatched types/ }],
  ["pytest-fail.txt", [9, 4, 2], PYTEST],
  ["pytest-colour.txt", [9, 4, 2], PYTEST],
  ["pytest-native.txt", [9, 4, 2], PYTEST],
  ["pytest-xdist.txt", [9, 4, 2], PYTEST],
  ["pytest-bare.txt", [9, 4, 2], {}],
  ["pytest-x.txt", [2, 1, 0], { "test_shop.py::test_tax": /15.0 == 16/ }],
  ["pytest-collect.txt", [1, 1, 0], { "test_broken.py": /No module named 'missing_module'/ }],
  ["pytest-collect.xml", [1, 1, 0], { test_broken: /No module named 'missing_module'/ }],
  ["pytest.xml", [8, 4, 2], { "test_shop.test_db": /no database/ }],
  ["jest-fail.txt", [5, 2, 2], JEST],
  ["jest-colour.txt", [5, 2, 2], JEST],
  ["jest-compile.txt", [2, 1, 0], { "broken.test.js › Test suite failed to run": /SyntaxError: .*Unexpected token/ }],
  ["jest.xml", [5, 2, 1], { "tax throws": /^TypeError/ }],
]) {
  test(`${name} gives its counts and causes, also as Windows saves it`, async (t) => {
    const project = starter(t, "test-digest", { saved: windows(output(name)) });
    const digest = await project.notOk({}, { stdin: output(name) });
    assert.deepEqual(counts(digest), expected);
    for (const [failure, cause] of Object.entries(wanted)) {
      assert.match(digest.failures.find((each) => each.name === failure).cause, cause);
    }
    if (Object.keys(wanted).length > 0) assert.equal(digest.failures.length, digest.failed);
    assert.deepEqual(await project.notOk({ path: "saved" }), digest);
  });
}

test("passing runs of several runners add up, unless the command failed", async (t) => {
  const text = ["cargo-pass.txt", "pytest-pass.txt", "jest-pass.txt"].map(output).join("");
  const project = starter(t, "test-digest", { "out.txt": Buffer.concat([Buffer.from([0xff, 10]), Buffer.from(text)]) });
  const digest = await project.ok({}, { command: "cat out.txt" });
  assert.deepEqual([digest.format, ...counts(digest)], ["cargo+pytest+jest", 4, 0, 0]);
  assert.deepEqual((await project.notOk({}, { command: "cat out.txt; exit 7" })).problems, [
    "The command exited with 7.",
  ]);
});

test("a crash, an interruption, a cut or a run of no tests is not ok", async (t) => {
  const project = starter(t, "test-digest");
  const passing = output("cargo-pass.txt");
  for (const [stdin, problem] of [
    [output("cargo-abort.txt"), /crashed.*SIGABRT/],
    [output("cargo-none.txt"), /No test ran/],
    [output("pytest-none.txt"), /No test ran/],
    [output("pytest-int.txt"), /KeyboardInterrupt/],
    [passing.slice(0, passing.indexOf("test result")), /cut/],
    [`${passing}   Doc-tests shop\n`, /cut/],
    [output("pytest-pass.txt") + output("pytest-fail.txt").slice(0, 300), /no summary/],
    [output("jest-pass.txt") + output("pytest-fail.txt").slice(0, 300), /no summary/],
    [output("jest-pass.txt") + output("jest-fail.txt").slice(0, 300), /no summary/],
    [passing + output("jest-fail.txt").slice(0, 300), /no summary/],
    ['<testsuite name="a" errors="1"><testcase name="b"/></testsuite>', /declares 1 failed/],
    ["<testsuites/>", /No test ran/],
  ]) {
    assert.match((await project.notOk({}, { stdin })).problems.join(), problem);
  }
});

test("empty, cut and unknown output is handed off", async (t) => {
  const project = starter(t, "test-digest");
  const cut = ["pytest.xml", "pytest-fail.txt", "jest-fail.txt"].map((name) => output(name).slice(0, 700));
  for (const stdin of ["", "ok  \tshop\t0.01s\n", '<?xml version="1.0"?><html/>', output("jest-none.txt"), ...cut]) {
    assert.ok((await project.handoff({}, { stdin })).context.last_lines);
  }
});

test("a folder of reports is summed, with nested suites, retries and a true total", async (t) => {
  const many = Array.from({ length: 30 }, (_, n) => `<testcase name="t${n}"><failure message="no"/></testcase>`);
  const project = starter(t, "test-digest", {
    "reports/a.xml": `<testsuites><testsuite><testsuite>${many.join("")}</testsuite></testsuite></testsuites>`,
    "reports/b.xml": lines(
      '<testsuite><testcase name="a"><flakyFailure/></testcase>',
      '<testcase name="b" status="notrun"/></testsuite>',
    ),
  });
  const digest = await project.notOk({ path: "reports", top: 3 });
  assert.deepEqual([...counts(digest), digest.failures.length], [32, 30, 1, 3]);
});

const NODE_TESTS = lines(
  'import { after, describe, test } from "node:test";',
  'const fails = (message) => () => { throw new Error(message); };',
  'test("passes", () => {});',
  'test("skipped", { skip: true }, () => {});',
  'test("planned", { todo: "later" }, fails("not yet"));',
  'describe("cart", () => { test("sums", fails("cents are lost\\n...\\nagain")); });',
  'test("parent", async (t) => { await t.test("child", () => {}); throw new Error("after its child"); });',
);
const nodeTest = (reporter) => ({ command: `'${process.execPath}' --test --test-reporter=${reporter} a.test.mjs` });

test("a real run of node --test, from each reporter", async (t) => {
  const project = starter(t, "test-digest", { "a.test.mjs": NODE_TESTS });
  for (const reporter of ["tap", "spec"]) {
    const digest = await project.notOk({}, nodeTest(reporter));
    assert.deepEqual([digest.format, ...counts(digest), digest.problems], ["node", 6, 2, 2, []]);
    assert.deepEqual(Object.keys(causes(digest)), ["sums", "parent"]);
    assert.match(digest.failures[0].cause, /cents are lost\n\.\.\.\nagain/);
    assert.match(digest.failures[1].at, /a\.test\.mjs:7:1$/);
  }
  const report = await project.notOk({}, nodeTest("junit"));
  assert.deepEqual(counts(report), [6, 2, 2]);
  assert.match(report.failures[0].at, /^\/[^/].*a\.test\.mjs:2$/);
});

test("Node's failures that its counts or its report leave out are not ok", async (t) => {
  const [head, fails, passes, , , , parent] = NODE_TESTS.split("\n");
  const project = starter(t, "test-digest", { "a.test.mjs": lines(head, parent) });
  const saved = async (reporter) => ({ stdin: (await project.program("sh", ["-c", nodeTest(reporter).command])).stdout });
  assert.deepEqual(counts(await project.notOk({}, await saved("junit"))), [2, 1, 0]);
  project.write("a.test.mjs", lines(head, fails, `describe("cart", () => { after(fails("no close")); ${passes} });`));
  assert.deepEqual(causes(await project.notOk({}, await saved("tap"))), { cart: "no close" });
  project.write("a.test.mjs", lines(head, passes));
  const { stdin } = await saved("tap");
  assert.deepEqual(counts(await project.ok({}, { stdin })), [1, 0, 0]);
  assert.match((await project.notOk({}, { stdin: stdin + stdin.slice(0, 40) })).problems.join(), /no summary/);
});

test("a pytest run in a failed test's captured output is not counted", async (t) => {
  const project = starter(t, "test-digest");
  const [failing, passing] = [output("pytest-fail.txt"), output("pytest-pass.txt")];
  const around = (inner) =>
    failing.replace(/^=+ short test summary/m, (heading) => `----- Captured stdout call -----\n${inner}${heading}`);
  const alone = await project.notOk({}, { stdin: failing });
  for (const inner of [passing, failing, "5 passed in 0.10s\n"]) {
    assert.deepEqual(await project.notOk({}, { stdin: around(inner) }), alone);
  }
  assert.equal((await project.notOk({}, { stdin: around(passing) + failing })).failed, 2 * alone.failed);
  const cut = "===== FAILURES =====\n----- Captured stdout call -----\n";
  assert.match((await project.notOk({}, { stdin: cut + passing })).problems.join(), /no summary/);
});
