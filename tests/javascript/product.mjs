// Runs a routine's source through `clearings try`, in a home and a project of its own.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

// Gives `{ output }`, or `{ error }` with the failure's message.
export function tryRoutine(binary, source) {
  const home = mkdtempSync(join(tmpdir(), "clearings-"));
  try {
    const project = join(home, "project");
    mkdirSync(project);
    writeFileSync(join(project, "routine.js"), source);
    const { stdout, stderr, error } = spawnSync(resolve(binary), ["try", "routine.js", "--json"], {
      cwd: project,
      env: { HOME: home, CLEARINGS_HOME: join(home, "state") },
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    if (!stdout) throw error ?? new Error(stderr);
    const result = JSON.parse(stdout);
    return { output: result.output, error: result.error?.message };
  } finally {
    rmSync(home, { recursive: true });
  }
}
