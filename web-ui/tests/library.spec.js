import { join } from "node:path";

import { expect, expectUsable, test } from "./fixture.js";

test("pausing, renaming and removing change the one library", async ({ bench, ui, page }) => {
  await bench.open();
  await ui.button("Pause").click();
  await expect(ui.entry("errors")).toContainText("paused");
  expect((await bench.box.json(2, ["run", "errors", "path=app.log"])).error.code).toBe("paused");
  await bench.box.json(0, ["resume", "errors"]);
  await expect(ui.button("Pause")).toBeVisible();

  await ui.button("Rename").click();
  await ui.box("New name").fill("No Spaces");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("No Spaces");
  await ui.box("New name").fill("faults");
  await page.keyboard.press("Enter");
  await expect(ui.title).toHaveText("faults");

  await ui.button("Remove").click();
  await expect(ui.title).toHaveText("Save your first routine");
  await expectUsable(page);
  await bench.box.json(2, ["show", "faults"]);
  await ui.button("Bring it back").click();
  await expect(ui.title).toHaveText("faults");
});

test("a shared routine is read-only elsewhere, but for that project's pause", async ({ bench, ui, page }) => {
  await bench.open();
  await ui.button("Share").click();
  await expect(ui.entry("errors")).toContainText("shared");
  bench.box.write("../other/app.log", "ERROR only\n");
  const { call } = await bench.open("routines/errors", ["--project", join(bench.box.root, "other")]);
  await expect(page.getByText("read-only here")).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Undo|Rename|Remove|Unshare)$/ })).toHaveCount(0);
  await expect(ui.link("Expand its behaviour")).toHaveCount(0);
  expect((await call("/api/control", { name: "errors", action: "remove" })).status).toBe(403);
  await ui.run("app.log");
  await expect(ui.result).toContainText("errors1");
  await ui.button("Pause").click();
  await expect(ui.button("Resume")).toBeVisible();
  expect((await bench.show()).paused).toBe(false);
});

test("a link that has expired keeps what was typed, and a new one carries on", async ({ bench, ui, page }) => {
  await bench.open();
  await ui.box("path").fill("app.log");
  await bench.box.json(0, ["grant", "secret", ".env"]);
  await expect(page.getByRole("alert")).toContainText(/This link has expired.*clearings workbench/);
  await expectUsable(page);

  // This one runs out by itself, though the page goes on refreshing.
  const brief = await bench.box.json(0, ["workbench", "--idle-seconds", "1"]);
  await ui.box("New link").fill(brief.url);
  await ui.button("Continue").click();
  await expect.poll(() => fetch(brief.url).then(() => "up", () => "down")).toBe("down");
  await expect(page.getByRole("alert")).toContainText("This link has expired");

  await ui.box("New link").fill((await bench.box.json(0, ["workbench"])).url);
  await ui.button("Continue").click();
  await expect(page.getByRole("alert")).toBeHidden();
  expect(page.url()).not.toContain("token");
  await page.reload();
  await ui.run();
  await expect(ui.result).toContainText("errors2");
});

test("the keyboard alone finds a routine and runs it", async ({ bench, ui, page }) => {
  await bench.open("welcome");
  await expect(ui.title).toHaveText("Do it once, then call it");
  await page.keyboard.press("/");
  await page.keyboard.type("errors");
  await page.keyboard.press("ArrowDown");
  await expect(ui.entry("errors")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(ui.title).toHaveText("errors");
  for (let stops = 0; stops < 20 && !(await ui.box("path").evaluate((box) => box.matches(":focus"))); stops++) await page.keyboard.press("Tab");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("./app.log");
  await page.keyboard.press("Control+Enter");
  await expect(ui.result).toContainText("errors2");
  await expect(ui.box("path")).toBeFocused();
});

test("a chosen theme takes the place of the system's, and is the command line's too", async ({ bench, ui, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await bench.open();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await ui.button("Theme").click();
  await page.getByRole("button", { name: /^birch/ }).click();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(246, 242, 233)");
  await expectUsable(page);
  expect((await bench.box.json(0, ["theme"])).chosen).toEqual(["birch"]);
});

test.describe("on a phone, in the dark", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" });

  test("the list opens over the page, and nothing is wider than the screen", async ({ bench, ui, page }) => {
    await bench.open("welcome");
    await expect(ui.entry("errors")).toBeHidden();
    await ui.button("Routines").tap();
    await expectUsable(page);
    await ui.entry("errors").tap();
    await ui.run("app.log");
    await expect(ui.result).toContainText("errors2");
    await expectUsable(page);
    await ui.link("Expand its behaviour").tap();
    await expect(ui.button("Propose update")).toBeEnabled();
    await expectUsable(page);
  });
});
