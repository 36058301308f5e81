import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { sandbox } from "../support/sandbox.mjs";
import { FORM, serve } from "../support/site.mjs";

const BROWSER = ["--no-sandbox", ...(process.env.CLEARINGS_TEST_BROWSER ? ["--browser", process.env.CLEARINGS_TEST_BROWSER] : [])];
const SECRET = "dummy pass/word";
const greet = { activate: { role: "button", label: "Greet" } };

async function site(t, pages = { "/": FORM, "/next": "The end" }) {
  const [box, { url }] = [sandbox(t), await serve(t, pages)];
  const walk = (status, steps, ...options) =>
    box.json(status, ["check", "journey", box.write("j.json", { name: "tour", start: url, steps }), ...BROWSER, ...options]);
  return { box, walk };
}

test("each kind of step works, and screenshots feed check visual", async (t) => {
  const { box, walk } = await site(t);
  const report = await walk(0, [
    { screenshot: "first" },
    { input: { target: "name", value: "Ada \"'</b>" } },
    { input: { target: "loud", value: true } },
    greet,
    { wait: { target: "out", text: "Hello, Ada \"'</b>" } },
    { expect: { target: "loud", state: { role: "checkbox", label: "Loud", checked: true } } },
    { expect: { target: "off", state: { disabled: true } } },
    { inspect: "form" },
    { screenshot: "filled" },
    { activate: "next" },
    { wait: { url: "/next", text: "The end" } },
    { visit: "/" },
    { screenshot: "again" },
  ]);
  const { controls } = report.journeys[0].steps[7];
  assert.deepEqual(controls.find(({ label }) => label === "Name"), { role: "textbox", label: "Name" });
  await box.json(0, ["check", "visual", "screenshots/first.png", "screenshots/again.png", "--ratio", "0"]);
  await box.json(1, ["check", "visual", "screenshots/first.png", "screenshots/filled.png", "--ratio", "0"]);
});

test("a wrong state fails its step, skips the rest and is pictured", async (t) => {
  const { box, walk } = await site(t);
  const report = await walk(1, [{ expect: { target: "loud", state: { checked: true } } }, greet], "--screenshots", "out");
  assert.match(report.findings[0].message, /step 1 \(expect\): `loud` has checked false, not true/);
  assert.deepEqual(report.journeys[0].steps.map(({ status }) => status), ["failed", "skipped"]);
  assert.ok(existsSync(join(box.project, "out/failure-1.png")));
});

test("a secret is in no report and no picture", async (t) => {
  const { box, walk } = await site(t);
  box.env.PASSWORD = SECRET;
  const enter = { input: { target: "name", value: { env: "PASSWORD" } } };
  const thrown = await walk(1, [enter, { inspect: "form" }, { activate: "throw" }], "--screenshots", "out");
  assert.match(thrown.findings[0].message, /threw Error: bad \[redacted\]/);
  assert.doesNotMatch(JSON.stringify(thrown), /dummy/);
  const shown = await walk(1, [enter, { screenshot: "leak" }], "--screenshots", "out");
  assert.match(shown.findings[0].message, /shows a secret/);
  assert.equal(existsSync(join(box.project, "out")), false);
});

test("the page reaches no other origin", async (t) => {
  const other = await serve(t, {});
  const { walk } = await site(t, { "/": `<img src="${other.url}/a.png"><a id="away" href="${other.url}/b">Away</a>` });
  const { findings } = await walk(1, [{ activate: "away" }]);
  assert.deepEqual(findings.map(({ kind }) => kind), ["blocked-request", "step-failed"]);
  assert.match((await walk(2, [{ visit: other.url }])).error.message, /outside the origin/);
  assert.deepEqual(other.requests, []);
});

test("a server error fails its step, and a page that is not found is a warning", async (t) => {
  const { walk } = await site(t, { "/404": "Not here", "/500": "Sorry" });
  const { findings } = await walk(1, [{ visit: "/404" }, { visit: "/500" }]);
  assert.deepEqual(findings.map(({ severity }) => severity), ["warning", "error"]);
  assert.match(findings[1].message, /step 2 .*status 500/);
});

test("a faulty journey is refused before a browser starts", async (t) => {
  const { box, walk } = await site(t);
  for (const [steps, cause, ...options] of [
    [[{ evaluate: "1" }], /evaluate/],
    [[{ expect: { txet: "a" } }], /txet/],
    [[{ expect: {} }], /expects nothing/],
    [[{ screenshot: "../up" }], /\.\.\/up/],
    [[{ input: { target: "name", value: { env: "UNSET" } } }], /UNSET/],
    [[greet], /loopback/, "--url", pathToFileURL(box.write("page.html", FORM)).href],
    [[greet], /1 to 600/, "--timeout", "601"],
  ]) {
    assert.match((await walk(2, steps, ...options)).error.message, cause);
  }
});

test("a page that is not on loopback is refused", async (t) => {
  const box = sandbox(t);
  const journey = box.write("j.json", { name: "tour", steps: [greet] });
  // No browser exists, so that nothing could be reached if the refusal were missing.
  const walk = async (url) => (await box.json(2, ["check", "journey", journey, "--url", url, "--browser", "./none"])).error.message;
  for (const url of ["http://site.invalid", "http://127.0.0.1.invalid", "http://localhost@site.invalid"]) assert.match(await walk(url), /loopback/);
  assert.match(await walk("http://localhost"), /Cannot start/);
});
