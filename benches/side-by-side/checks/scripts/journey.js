// Takes journeys through a page with Playwright, each in a fresh browser. It knows only the steps that it is timed on.

import { readFileSync } from "node:fs";

import { chromium } from "playwright-core";

const [file, url, executablePath] = process.argv.slice(2);
const results = [];
for (const { name, steps } of JSON.parse(readFileSync(file, "utf8"))) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  await page.goto(url);
  for (const { input, activate, expect } of steps) {
    if (input) await page.fill(`#${input.target}`, input.value);
    if (activate) await page.getByRole(activate.role, { name: activate.label }).click();
    if (expect) await page.locator(`#${expect.target}`, { hasText: expect.text }).waitFor();
  }
  await browser.close();
  results.push([name, true]);
}
console.log(JSON.stringify(results));
