import { expect, expectUsable, test } from "./fixture.js";

const ECHO = "export default (input) => input;";

test("a test reads the current files, shows each ending and is counted as a test", async ({ bench, ui, page }) => {
  await bench.open();
  await expect(ui.box("path")).toHaveValue("a.log");
  await ui.run();
  await expect(ui.result).toContainText(/Failed.*An example's files are made up/);
  await ui.run("app.log");
  await expect(ui.result).toContainText(/Completed.*errors2.*1 file, 24 bytes/);
  bench.box.write("app.log", "");
  await ui.run();
  await expect(ui.result).toContainText(/Needs the agent.*The log is empty/);
  bench.box.write(".env", "ERROR=private\n");
  await ui.run(".env");
  await expect(ui.result).toContainText(/Failed.*denied/);
  await expectUsable(page);

  await bench.box.json(3, ["run", "errors", "path=app.log"]);
  await expect(ui.card("Use").getByRole("definition")).toHaveText(["1", "4", "0"]);
  await ui.card("Recent calls").getByRole("button", { name: /^Completed path=app.log/ }).click();
  await expect(ui.result).toContainText(/Completed.*errors2/);
});

test("the form and the JSON hold the same value, large integers included", async ({ bench, ui, page }) => {
  const row = { type: "object", properties: { tag: { type: "string" } }, required: ["tag"] };
  const properties = {
    id: { type: "integer" },
    mode: { enum: ["fast", "exact"] },
    note: { type: ["string", "null"] },
    limit: { type: "integer", default: 5 },
    rows: { type: "array", items: { $ref: "#/$defs/row" } },
  };
  const usual = { id: 1, mode: "fast", note: "n", limit: 2, rows: [], extra: { kept: true } };
  await bench.save("echo", ECHO, [usual, usual], { input: { type: "object", properties, required: ["id", "mode"], $defs: { row } } });
  await bench.open();
  await ui.box("id").fill("12345678901234567891");
  await ui.select("mode").selectOption("exact");
  await page.getByLabel("note is null").check();
  await ui.button("Remove limit").click();
  await ui.button("Add item to rows").click();
  await ui.box("rows[0].tag").fill("née");
  await expectUsable(page);

  await ui.button("JSON").click();
  const text = await ui.box("Input as JSON").inputValue();
  expect(text.replace(/\s/g, "")).toBe('{"id":12345678901234567891,"mode":"exact","note":null,"rows":[{"tag":"née"}],"extra":{"kept":true}}');
  await ui.box("Input as JSON").fill("{");
  await ui.button("Form").click();
  await expect(page.locator(".fault")).toContainText("This is not JSON");
  await ui.box("Input as JSON").fill(text.replace("891", "893"));
  await ui.button("Form").click();
  await expect(ui.box("id")).toHaveValue("12345678901234567893");

  await ui.run();
  await expect(ui.result).toContainText(/id12345678901234567893.*limit5/);
  await expect(ui.result.getByRole("cell")).toHaveText(["née"]);
  await ui.box("id").fill("1.5");
  await ui.run();
  await expect(ui.result).toContainText("invalid_input");
});

test("markup in a description, an output, a file's name or the console stays text", async ({ bench, ui, page }) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  const source = `import { file } from "clearings";
    export default ({ path }) => { const text = path ? file(path).text() : "a"; console.log(text); return [{ [text]: text }]; };`;
  await bench.save("echo", source, [{ path: "" }, [{ a: "a" }]], { description: markup, input: { properties: { path: { type: "string" } } } });
  bench.box.write("<i>.txt", markup);
  await bench.open();
  await ui.run("<i>.txt");
  await ui.result.getByText("Receipt").click();
  for (const place of [".lead", ".result th", ".result td", ".result pre"]) await expect(page.locator(place)).toHaveText(markup);
  await expect(ui.result).toContainText("<i>.txt");
  await expect(page.locator("img, b, i")).toHaveCount(0);
});

test("a slow reply never lands on another routine", async ({ bench, ui, page }) => {
  await bench.save("other", ECHO, [{}, {}]);
  await bench.open();
  const held = new Promise((resolve) => void page.route("**/api/run", resolve));
  await ui.run("app.log");
  await ui.entry("other").click();
  await expect(ui.title).toHaveText("other");
  const refreshed = page.waitForEvent("requestfinished", (request) => request.url().endsWith("/api/run"));
  await (await held).continue();
  await refreshed;
  await page.waitForResponse("**/api/pulse");
  await expect(ui.result).toBeHidden();
  await ui.entry("errors").click();
  await expect(ui.box("path")).toHaveValue("app.log");
  await expect(ui.card("Recent calls")).toContainText("app.log");
});

test("piped text reaches a built-in routine", async ({ bench, ui }) => {
  await bench.open("routines/test-digest");
  await ui.box("Piped text").fill((await ui.box("Piped text").inputValue()).replace("mismatched types", "the quokka escaped"));
  await ui.run();
  await expect(ui.result).toContainText(/Completed.*quokka/);
  await expect(ui.button("Remove")).toHaveCount(0);
});
