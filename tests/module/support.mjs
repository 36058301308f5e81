// Runs expressions over the `clearings` module in the real program.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import { sandbox } from "../support/sandbox.mjs";

/** A routine that returns the expression, with every export in scope. */
export const returning = (expression) =>
  `import { diff, file, git, glob, grep, http, piped, source } from "clearings";
   export default function () { return ${expression}; }`;

/** An expression that swallows whatever `expression` throws. */
export const swallowing = (expression) => `(() => { try { return ${expression}; } catch { return 0; } })()`;

/** A sandbox that can try expressions. `options` may have more `args`, beside those of `run`. */
export function world(t, files = {}) {
  const box = sandbox(t);
  for (const [path, contents] of Object.entries(files)) box.write(path, contents);

  /** The run's whole result, which must come with the exit `status`. */
  function result(status, expression, { args = [], ...options } = {}) {
    const routine = box.write(join(box.root, "try.ts"), returning(expression));
    return box.json(status, ["try", routine, ...(args.includes("--wall-ms") ? [] : ["--wall-ms", "60000"]), ...args], options);
  }

  const value = async (expression, options) => (await result(0, expression, options)).output;

  /** Asserts that the run fails with this code, and says all of `parts`. */
  async function fails(expression, code, parts, options) {
    const { error } = await result(1, expression, options);
    assert.equal(error.code, code, error.message);
    for (const part of parts) assert.ok(`${error.message} ${error.hint}`.includes(part), `${JSON.stringify(error)} lacks ${part}`);
  }

  /** Runs examples against the expression, all of which must pass. */
  async function passes(expression, capabilities, examples) {
    await box.json(0, ["test", box.routine("made-up", { source: returning(expression), capabilities, examples })]);
  }

  /** Captures a run, checks that it passes as an example, and gives the example. */
  async function captured(expression, capabilities, { args = [], ...options } = {}) {
    const path = join(box.root, "captured.json");
    rmSync(path, { force: true });
    await result(0, expression, { ...options, args: ["--capture", path, ...args] });
    const example = JSON.parse(readFileSync(path, "utf8"));
    await passes(expression, capabilities, { captured: example });
    return example;
  }

  return { ...box, result, value, fails, passes, captured };
}

/** An example that expects this output. */
export const expecting = (output, fixtures) => ({ ...fixtures, expected: { status: "completed", output } });

/** The kind and path of each problem in a result's receipt. */
export const problems = ({ receipt }) => receipt.problems.map(({ kind, path }) => `${kind} ${path}`);
