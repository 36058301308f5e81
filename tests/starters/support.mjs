// A fresh project in which to run one built-in starter.

import { readFileSync } from "node:fs";

import { sandbox } from "../support/sandbox.mjs";

/** Output of the real tools, with shorter stack traces and made-up paths. */
export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

/** As a Windows editor saves it. */
export const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

export const lines = (...each) => `${each.join("\n")}\n`;

/** `ok`, `notOk` and `handoff` run the starter, require that exit status, and give the output or the handoff. */
export function starter(t, name, files = {}) {
  const box = sandbox(t);
  const writeAll = (more) => Object.entries(more).forEach(([path, contents]) => box.write(path, contents));
  writeAll(files);

  const runner =
    (status) =>
    async (input, { stdin, command } = {}) => {
      const source = stdin !== undefined ? ["--stdin"] : command ? ["--", "sh", "-c", command] : [];
      const args = ["run", name, "--input", JSON.stringify(input ?? {}), ...source];
      const result = await box.json(status, args, { input: stdin });
      if (result.status === "failed") throw new Error(result.error.message);
      return status === 3 ? result : result.output;
    };

  async function commit() {
    await box.git("init", "--quiet", "--initial-branch=main");
    await box.git("add", "--all");
    await box.git("commit", "--quiet", "--allow-empty", "--message=Work");
  }

  return { ...box, writeAll, commit, ok: runner(0), notOk: runner(1), handoff: runner(3) };
}
