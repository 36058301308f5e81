// A real server for each test, in a disposable project that has the routine `errors` and a scripted model.

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

import { project } from "../../tests/authoring/fixture.mjs";
import { launch } from "../../tests/workbench/fixture.mjs";

export { expect };

export const test = base.extend({
  async bench({ page }, use) {
    const [cleanups, script, faults] = [[], [], []];
    const after = (cleanup) => cleanups.push(cleanup);
    const { box, ...rest } = await project({ after }, script);
    box.write("app.log", "ERROR a\nFATAL b\nERROR c\n");
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));

    /** Opens a link, or goes straight to `route` as a tab that has its token. */
    async function open(route, args = []) {
      const link = await launch(box, args);
      if (route) await page.addInitScript((token) => sessionStorage.setItem("token", token), link.token);
      await page.goto(route ? `${link.origin}/#/${route}` : link.url);
      await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
      return link;
    }

    /** Saves a routine whose one example gives `output` for `input`. */
    const save = (name, source, [input, output], terms) =>
      box.json(0, ["save", box.routine(name, { source, examples: { usual: { input, expected: { status: "completed", output } } }, ...terms })]);

    await use({ box, script, after, open, save, show: (name = "errors") => box.json(0, ["show", name]), ...rest });
    await Promise.all(cleanups.map((cleanup) => cleanup()));
    expect(faults).toEqual([]);
  },

  /** Finders by role and exact name. */
  async ui({ page }, use) {
    const finder = (role) => (name, within = page) => within.getByRole(role, { name, exact: true });
    const [button, box, card, link, select] = ["button", "textbox", "region", "link", "combobox"].map(finder);
    await use({
      button,
      box,
      card,
      link,
      select,
      title: page.getByRole("heading", { level: 1 }),
      result: page.locator(".result"),
      entry: (name) => page.locator(`.entry[href="#/routines/${name}"]`),
      async run(path) {
        if (path) await box("path").fill(path);
        await button("Run test").click();
      },
    });
  },
});

/** The page breaks no rule of axe-core, and needs no sideways scrolling. */
export async function expectUsable(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}
