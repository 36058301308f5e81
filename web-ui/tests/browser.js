// Which Chromium the tests and the benchmark use.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const onPath = NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)));

export const executablePath = process.env.CLEARINGS_TEST_BROWSER || (onPath.find(existsSync) ?? chromium.executablePath());
