import { plant } from "../../tests/usage/history.mjs";
import { executablePath } from "./browser.js";
import { expect, expectUsable, test } from "./fixture.js";

test("a contract test's finding becomes an example", async ({ bench, ui, page }) => {
  const source = 'import { file } from "clearings"; export default () => file("a.txt").text().length >= 0 && "fine";';
  const examples = { usual: { input: {}, files: { "a.txt": "one\ntwo\n" }, expected: { status: "completed", output: "fine" } } };
  await bench.box.json(0, ["save", bench.box.routine("careless", { source, examples })]);
  await bench.open("routines/careless/checks");
  const keep = ui.button("Turn into an example").first();
  await expect(keep).toBeVisible();
  await expectUsable(page);
  await keep.click();
  await expect(ui.box("Path of file 1")).toHaveValue("a.txt");
  await expect(ui.button("A handoff")).toHaveAttribute("aria-pressed", "true");
});

test("the playground shows an agent's reply, within its scopes and its client's rules", async ({ bench, ui, page }) => {
  await bench.open("routines/errors/playground");
  const seen = ui.card("What the agent sees");
  await ui.box("path").fill("app.log");
  await ui.button("Call as an agent").click();
  await expect(seen).toContainText(/succeeded.*"errors": 2/s);
  await expectUsable(page);
  await page.getByLabel("run", { exact: true }).uncheck();
  await ui.button("Call as an agent").click();
  await expect(seen).toContainText(/denied.*scope/s);
  expect((await bench.show()).counts).toEqual({ reuse: 0, test: 1, unclassified: 0 });

  bench.box.write(".claude/settings.json", { permissions: { deny: ["Read(./app.log)"] } });
  await page.getByLabel("run", { exact: true }).check();
  await ui.button("Call as an agent").click();
  await expect(seen).toContainText(/denied.*app\.log/s);
});

test("the playground changes the library only under the write scope", async ({ bench, ui, page }) => {
  await bench.open("routines/errors/playground");
  const seen = ui.card("What the agent sees");
  await ui.select("Tool").selectOption("clearings_manage");
  await ui.button("Set action").click();
  await ui.button("Call as an agent").click();
  await expect(seen).toContainText(/denied.*write/s);
  expect((await bench.show()).paused).toBe(false);
  await page.getByLabel("write", { exact: true }).check();
  await ui.button("Call as an agent").click();
  await expect(seen).toContainText("succeeded");
  expect((await bench.show()).paused).toBe(true);
  await expectUsable(page);
});

test("usage has the command's counters, and a draft sends the excerpts on show", async ({ bench, ui, page }) => {
  plant(bench.box.home, bench.box.project, 1);
  const { clients } = await bench.box.json(0, ["usage"]);
  await bench.open("usage");
  await expect(ui.card("Tokens").getByRole("row", { name: /Claude Code/ })).toContainText(clients.claude.output.toLocaleString("en"));
  const candidate = ui.card("Worth saving").getByRole("group").first();
  await candidate.locator("summary").click();
  await expectUsable(page);
  const [line] = (await candidate.locator("pre").textContent()).split("\n");
  await ui.button("Draft a routine").click();
  await bench.model.received(1);
  expect(bench.model.requests[0].body.messages.map(({ content }) => content).join()).toContain(JSON.stringify(line).slice(1, 20));
  await expect(candidate).toContainText("The script has no more replies");
});

test("`check journey` walks the workbench, and `check visual` tells its themes apart", async ({ bench: { box } }) => {
  const { url } = await box.json(0, ["workbench"]);
  const steps = [
    { wait: { text: "Try input", timeoutMs: 60_000 } },
    { screenshot: "routine" },
    { input: { target: { role: "textbox", label: "path" }, value: "app.log" } },
    { activate: { role: "button", label: "Run test" } },
    { wait: { text: "counted as a test", timeoutMs: 60_000 } },
    { expect: { target: { role: "button", label: "Redo" }, state: { disabled: true } } },
  ];
  const journey = box.write("journey.json", { name: "Try an input", steps });
  const walk = (folder) => box.json(0, ["check", "journey", journey, "--url", url, "--screenshots", folder, "--browser", executablePath, "--no-sandbox"]);
  expect(JSON.stringify(await walk("light"))).not.toContain(url.split("=")[1]);
  await box.json(0, ["theme", "set", "nightfall"]);
  await walk("dark");
  expect((await box.json(0, ["show", "errors"])).counts.test).toBe(2);
  expect((await box.json(0, ["check", "visual", "light/routine.png", "light/routine.png"])).changed_pixels).toBe(0);
  expect((await box.json(1, ["check", "visual", "light/routine.png", "dark/routine.png"])).changed_pixels).toBeGreaterThan(1280 * 800 * 0.9);
});
