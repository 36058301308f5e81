import { chmodSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

import { KEY } from "../../tests/authoring/fixture.mjs";
import { FORM, serve } from "../../tests/support/site.mjs";
import { executablePath } from "./browser.js";
import { expect, expectUsable, test as base } from "./fixture.js";

const test = base.extend({
  /** Submits the form on show, and waits for a report that has `text`. */
  check: ({ ui }, use) =>
    use(async (text) => {
      await ui.button("Check").click();
      await expect(ui.card("Report").getByRole("status")).toContainText(text, { timeout: 60_000 });
    }),

  /** The journey's tab, on a server that finds the tests' browser, with a page to walk. */
  async site({ bench, ui }, use) {
    const { box } = bench;
    const launcher = box.write("../bin/chromium", `#!/bin/sh\nexec "${executablePath}" --no-sandbox "$@"\n`);
    chmodSync(launcher, 0o755);
    box.env.PATH = `${dirname(launcher)}:${box.env.PATH}`;
    const [served, link] = [await serve(bench, { "/": FORM }), await bench.open("checks/journey")];
    await ui.box("Page to start from").fill(served.url);
    await use({ ...served, link, steps: (...steps) => ui.box("Journeys").fill(JSON.stringify({ name: "tour", steps })) });
  },
});

test("a schema's changes are labelled, with renames, and so are a contract's", async ({ bench, ui, page, check }) => {
  await bench.open("checks");
  const saved = Buffer.from("\ufeffCREATE TABLE people (name TEXT, age INTEGER);\r\n", "utf16le");
  await page.getByLabel("Current, from a file").setInputFiles(bench.box.write("now.sql", saved));
  await ui.box("Target").fill("CREATE TABLE people (name TEXT, years INTEGER);");
  await check(/destructive.*age.*Migration.*BEGIN/s);
  await expectUsable(page);
  await page.getByLabel("Target, from a file").setInputFiles(bench.box.write("latin.sql", Buffer.from("-- Zürich", "latin1")));
  await expect(page.getByText("latin.sql is not UTF-8 text.")).toBeVisible();
  await ui.box("Renames (--rename)").fill("age");
  await expect(page.getByText("The form has changed")).toBeVisible();
  await check("age cannot be read");
  await ui.box("Renames (--rename)").fill("people.age=years");
  await check(/1 change: 1 safe.*RENAME COLUMN/s);

  await ui.box("Renames (--rename)").fill("");
  const contract = (type) => JSON.stringify({ name: "a", description: "", input: { type }, output: {}, capabilities: [] });
  await ui.box("Current").fill(contract("number"));
  await ui.box("Target").fill(contract("integer"));
  await check("1 destructive");
});

test("an upgrade's blockers are shown, and its renames become a proposal", async ({ bench, ui, page, check }) => {
  await bench.open("checks/upgrade");
  const manifest = (changes) => ui.box("Manifest").fill(JSON.stringify({ from: "0.1.0", to: "9.0.0", ...changes }));
  await manifest({ removedExports: ["handoff"] });
  await check(/errors.*handoff/);
  await manifest({ renamedExports: { handoff: "diff" } });
  await page.getByLabel("Stage each routine's renames").check();
  await check("staged as proposal");
  await ui.link("Review it").click();
  await expect(page.locator(".diff ins").first()).toContainText("diff as handoff");
  expect((await bench.show()).version).toBe(1);
});

test("this machine's snapshot is the command's, and a difference from it is named", async ({ bench, ui, page, check }) => {
  await bench.open("checks/parity");
  const [download] = await Promise.all([page.waitForEvent("download"), ui.button("Download this machine's snapshot").click()]);
  const snapshot = JSON.parse(readFileSync(await download.path(), "utf8"));
  expect(snapshot).toEqual(await bench.box.json(0, ["check", "parity", "--capture"]));
  await ui.box("Its snapshot").fill(JSON.stringify({ ...snapshot, routines: {} }));
  await check("errors");
  await expectUsable(page);
});

test("pictures are compared with a tolerance, and the changes are drawn", async ({ bench, page, check }) => {
  await bench.open("checks/visual");
  const choose = (label, name) => page.getByLabel(label, { exact: true }).setInputFiles(fileURLToPath(new URL(`../../tests/checks/png/${name}.png`, import.meta.url)));
  await choose("Baseline", "rgb8");
  await choose("Current", "bad_crc");
  await check("the current picture");
  await choose("Current", "delta9");
  await check("The share of changed pixels is above");
  await expect(page.getByRole("img", { name: "The changes, in red" })).toBeVisible();
  await expectUsable(page);
  await page.getByLabel("Tolerance").fill("9");
  await check(/^0 of/);
  await expect(page.getByText("The form has changed")).toBeHidden();
  await page.reload();
  await expect(page.getByLabel("Tolerance")).toHaveValue("9");
});

test("the connection is tested without its key, unless spending is allowed", async ({ bench, page, check }) => {
  bench.script.push({ status: 401 });
  await bench.open("checks/provider");
  await check("1 passed, 0 failed, 8 skipped");
  expect(JSON.stringify(bench.model.requests)).not.toContain(KEY);
  await page.getByLabel("may cost money").check();
  await check("reply failed");
  expect(JSON.stringify(bench.model.requests)).toContain(KEY);
});

test("a journey shows its failed step, and its screenshots can be compared", async ({ site, ui, page, check }) => {
  await site.steps({ screenshot: "empty" }, { input: { target: "name", value: "Ada" } }, { inspect: "form" }, { expect: { text: "Goodbye" } });
  await check(/fails at step 4.*Controls at step 3.*Greeter/s);
  await expectUsable(page);
  await ui.button("Use as baseline", page.getByRole("group", { name: "empty" })).click();
  await ui.button("Use as current", page.getByRole("group", { name: "failure-1" })).click();
  await ui.link("Compare").click();
  await expect(ui.card("Pictures")).toBeVisible();
  await check(/^[1-9]\d* of 1024000 pixels changed/);
});

test("a journey's secret comes from the page alone, and is neither shown nor kept", async ({ site, ui, page, check }) => {
  const enter = { input: { target: "name", value: { env: "MODEL_KEY" } } };
  const { text } = await site.link.call("/api/check/journey", { url: site.url, journeys: JSON.stringify({ name: "tour", steps: [enter] }) });
  expect([JSON.parse(text).error.message, site.requests]).toEqual([expect.stringContaining("MODEL_KEY, which is not set"), []]);

  await site.steps(enter, { activate: "throw" });
  await page.getByLabel("Secret MODEL_KEY").fill("typed-in-the-page");
  await check("bad [redacted]");
  await expect(ui.card("Report").getByRole("img")).toHaveCount(0);
  await page.reload();
  await expect(page.getByLabel("Secret MODEL_KEY")).toHaveValue("");
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("typed-in-the-page");
});

test("a journey is cancelled by its button, or by leaving the page", async ({ site, ui, page, check }) => {
  await site.steps({ wait: { text: "Never", timeoutMs: 60_000 } });
  await check("Taking tour");
  await expect.poll(() => site.requests, { timeout: 60_000 }).toContain("/");
  await ui.button("Cancel").click();
  await expect(ui.card("Report")).toContainText("cancelled");

  await check("Taking tour");
  await expect.poll(site.connections, { timeout: 60_000 }).toBeGreaterThan(0);
  await page.reload();
  await expect.poll(site.connections, { timeout: 30_000 }).toBe(0);
});
