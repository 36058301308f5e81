import { defineConfig } from "@playwright/test";

import { executablePath } from "./tests/browser.js";

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/workbench-tests",
  forbidOnly: true,
  workers: 2,
  // These only end a test that has gone wrong, so they allow for a very slow machine.
  timeout: 240_000,
  expect: { timeout: 40_000 },
  reporter: "list",
  use: { viewport: { width: 1360, height: 900 }, actionTimeout: 40_000, screenshot: "only-on-failure", launchOptions: { executablePath } },
});
