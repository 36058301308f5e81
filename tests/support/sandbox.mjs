// A temporary home, library and project in which to run the real program with a cleared environment.
//
//   const box = sandbox(t);
//   box.write("app.log", "t1 ERROR disk\n");
//   const result = await box.json(0, ["run", "log-summary", "path=app.log"]);

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { runProgram } from "./processes.mjs";

/** The program under test. */
export const BINARY = resolve(
  process.env.CLEARINGS_BINARY ?? fileURLToPath(new URL("../../target/debug/clearings", import.meta.url)),
);

/** Text as Notepad saves it: with a byte-order mark and CRLF. */
export const fromWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

/** Everything is deleted when the test `t` ends, or without one by `remove()`. */
export function sandbox(t) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "clearings-test-")));
  const [home, state, project] = ["home", "state", "project"].map((name) => join(root, name));
  mkdirSync(home);
  mkdirSync(project);
  const env = { HOME: home, CLEARINGS_HOME: state, PATH: "/usr/local/bin:/usr/bin:/bin" };
  const remove = () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  t?.after(remove);

  /** Writes a file, and the folders above it. Anything but text or bytes is written as JSON. */
  function write(path, contents) {
    const file = resolve(project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof contents === "string" || contents instanceof Uint8Array ? contents : JSON.stringify(contents));
    return file;
  }

  /** Runs any program in the project. `options` may have `cwd`, `input` and more `env`. */
  const program = (name, args, options = {}) =>
    runProgram(name, args, { cwd: project, ...options, env: { ...env, ...options.env } });

  const run = (args, options) => program(BINARY, args, options);

  /** Starts `clearings` and gives the process, for a test that signals it. */
  const start = (args, more) => spawn(BINARY, args, { cwd: project, env: { ...env, ...more }, stdio: "ignore" });

  /** Runs `clearings --json`, which must exit with `status`. */
  async function json(status, args, options) {
    const ran = await run(["--json", ...args], options);
    assert.equal(ran.status, status, ran.stdout + ran.stderr);
    return JSON.parse(ran.stdout);
  }

  async function git(...args) {
    const ran = await program("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
    assert.equal(ran.status, 0, ran.stderr);
    return ran.stdout;
  }

  /** Writes a routine folder afresh, outside the project, and gives its path. */
  function routine(name, { source, examples, ...contract }) {
    const folder = join(root, "routines", name);
    rmSync(folder, { recursive: true, force: true });
    write(join(folder, "contract.json"), { name, input: {}, output: {}, capabilities: ["files"], ...contract });
    write(join(folder, "routine.ts"), source);
    for (const [example, value] of Object.entries(examples)) write(join(folder, "examples", `${example}.json`), value);
    return folder;
  }

  return { root, home, state, project, env, write, program, run, start, json, git, routine, remove };
}
