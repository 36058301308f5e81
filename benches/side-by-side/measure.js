// What every side-by-side benchmark shares: a throwaway home and project, seeded inputs, and the
// timing of whole processes whose outputs have been checked to be equal.
//
//   const bench = new Bench();
//   bench.writeLines("app.log", 10e6, logLine);
//   const ms = bench.race({ Clearings: routine("log-summary", { path: "app.log" }), ...scripts(base, "app.log") });
//   printTable(["Job", ...Object.keys(ms)], [["10 MB log", ...againstFirst(ms)]]);
//
// `SEED=N` gives every benchmark other inputs.

import { deepStrictEqual } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Worker } from "node:worker_threads";

/**
 * One process to time.
 * @typedef {object} Contender
 * @property {string[]} argv The program and its arguments. It runs in the project's folder.
 * @property {string} [stdin] A file of the project to read as standard input.
 * @property {number} [negative] The exit status of its negative verdict, if that is not 1.
 * @property {(stdout: string) => unknown} [answer] What must equal the others' answers; by default, the JSON it prints.
 */

/** @typedef {() => number} Random Gives a number from 0 up to 1. */

const HERE = import.meta.dirname;

const SEED = Number(process.env.SEED ?? 0);
if (!Number.isInteger(SEED)) throw new Error(`SEED must be a whole number, not ${process.env.SEED}.`);

/** The folders to remove when the process exits. @type {string[]} */
const roots = [];
process.on("exit", () => roots.forEach((root) => fs.rmSync(root, { recursive: true, force: true })));

/** The `clearings` under test. */
export const binary = resolve(process.env.CLEARINGS_BINARY ?? join(HERE, "../../target/release/clearings"));

/** The interpreter itself, so that no version manager's shim is timed. */
export const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();

/**
 * A peer's own executable. The peers are installed on first use.
 * @param {string} path From `node_modules`.
 * @returns {string}
 */
export function peer(path) {
  const file = join(HERE, "node_modules", path);
  if (!fs.existsSync(file)) execFileSync("npm", ["install", "--no-audit", "--no-fund"], { cwd: HERE, stdio: ["ignore", 2, 2] });
  fs.chmodSync(file, 0o755);
  return fs.realpathSync(file);
}

/** @type {() => string} */
export const bun = () => peer(".bin/bun");

/**
 * `clearings run`, whose answer is the routine's output.
 * @param {string} name
 * @param {unknown} input
 * @param {string} [stdin] A file of the project to pipe in.
 * @returns {Contender}
 */
export function routine(name, input, stdin) {
  const argv = [binary, "run", name, "--json", "--input", JSON.stringify(input), ...(stdin ? ["--stdin"] : [])];
  return { argv, stdin, answer: (stdout) => JSON.parse(stdout).output ?? JSON.parse(stdout) };
}

/**
 * The saved scripts `BASE.js`, on Node and Bun, and `BASE.py`.
 * @param {string} base An absolute path without its extension.
 * @param {...string} args
 * @returns {{Node: Contender, Bun: Contender, Python: Contender}}
 */
export function scripts(base, ...args) {
  return {
    Node: { argv: [process.execPath, `${base}.js`, ...args] },
    Bun: { argv: [bun(), `${base}.js`, ...args] },
    Python: { argv: [python, `${base}.py`, ...args] },
  };
}

/** A temporary home and project, which are removed when the process exits. */
export class Bench {
  constructor() {
    if (!fs.existsSync(binary)) throw new Error(`There is no ${binary}. Run \`cargo build --release\`, or set CLEARINGS_BINARY.`);
    const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "clearings-bench-")));
    roots.push(root);
    this.project = join(root, "project");
    this.home = join(root, "home");
    for (const folder of [this.project, this.home]) fs.mkdirSync(folder);
    /** @type {NodeJS.ProcessEnv} The whole environment of every process. */
    this.env = { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: this.home, CLEARINGS_HOME: join(this.home, "clearings") };
  }

  /**
   * Writes a file of the project, and gives its absolute path.
   * @param {string} path
   * @param {string | Uint8Array} content
   * @returns {string}
   */
  write(path, content) {
    const absolute = join(this.project, path);
    fs.mkdirSync(dirname(absolute), { recursive: true });
    fs.writeFileSync(absolute, content);
    return absolute;
  }

  /**
   * Writes seeded lines until the file has about `bytes`. Past 10 MB they repeat, to save time.
   * @param {string} path
   * @param {number} bytes
   * @param {(random: Random) => string} line Gives a line without its end.
   * @param {{header?: string, stream?: number}} [options]
   */
  writeLines(path, bytes, line, { header, stream = 1 } = {}) {
    const random = seeded(stream);
    let text = "";
    while (text.length < Math.min(bytes, 10e6)) text += `${line(random)}\n`;
    const [absolute, block] = [this.write(path, header === undefined ? "" : `${header}\n`), Buffer.from(text)];
    for (let written = 0; written < bytes; written += block.length) fs.appendFileSync(absolute, block);
  }

  /**
   * Runs `clearings ARGS --json`, which must succeed, and gives what it prints.
   * @param {...string} args
   * @returns {any}
   */
  clearings(...args) {
    const { status, stdout } = this.run({ argv: [binary, "--json", ...args] });
    if (status !== 0) throw new Error(`clearings ${args.join(" ")} exited with ${status}: ${stdout}`);
    return JSON.parse(stdout);
  }

  /**
   * Writes the folder of a routine that takes any object and may give anything, and gives its path.
   * @param {string} name
   * @param {string} source
   * @param {object | object[]} examples At least one expects "completed".
   * @param {object} [contract] Fields in place of the usual ones.
   * @returns {string}
   */
  draft(name, source, examples, contract = {}) {
    const usual = { name, description: name, input: { type: "object" }, output: {}, capabilities: ["files"] };
    this.write(`routines/${name}/routine.ts`, source);
    [examples].flat().forEach((example, n) => this.write(`routines/${name}/examples/n${n}.json`, JSON.stringify(example)));
    return dirname(this.write(`routines/${name}/contract.json`, JSON.stringify({ ...usual, ...contract })));
  }

  /**
   * Writes a routine's folder, and saves it.
   * @param {Parameters<Bench["draft"]>} routine
   */
  save(...routine) {
    this.clearings("save", this.draft(...routine));
  }

  /**
   * Runs a contender once, untimed. A negative verdict is let through if it printed something.
   * @param {Contender} contender
   * @returns {{status: number, stdout: string}}
   */
  run({ argv, stdin, negative = 1 }) {
    const input = stdin && fs.readFileSync(join(this.project, stdin));
    const options = { cwd: this.project, env: this.env, input, maxBuffer: 1 << 30 };
    const { status, stdout, stderr, error } = spawnSync(argv[0], argv.slice(1), { ...options, encoding: "utf8" });
    if (status === 0 || (status === negative && stdout)) return { status, stdout };
    throw new Error(`${argv.join(" ")} exited with ${status}: ${error ?? stderr + stdout}`);
  }

  /**
   * Checks that all contenders give the same answer, which also warms the caches. Then times them in
   * rotating order for `rounds`, or for three rounds and what more fits `budgetMs`.
   * @param {Record<string, Contender>} contenders
   * @param {{rounds?: number, budgetMs?: number}} [options]
   * @returns {Record<string, number>} Each one's median, in milliseconds.
   */
  race(contenders, { rounds = 31, budgetMs = 2000 } = {}) {
    const [names, all] = [Object.keys(contenders), Object.values(contenders)];
    const firsts = all.map((contender) => this.run(contender));
    const answers = all.map(({ answer = JSON.parse }, index) => answer(firsts[index].stdout));
    answers.forEach((answer, index) => {
      try {
        deepStrictEqual(answer, answers[0]);
      } catch (cause) {
        throw new Error(`${names[index]} and ${names[0]} give different answers.`, { cause });
      }
    });

    const runs = this.#stopwatch(all.map(({ argv, stdin }) => ({ argv, stdin })), rounds, budgetMs);
    const medians = names.map((name, index) => {
      if (runs[index].some(({ status }) => status !== firsts[index].status)) throw new Error(`A timed run of ${name} failed.`);
      return [name, median(runs[index].map(({ ms }) => ms))];
    });
    return Object.fromEntries(medians);
  }

  /**
   * Times `clearings ARGS --json` once, for a command that cannot simply be repeated. It must succeed.
   * @param {...string} args
   * @returns {{ms: number, output: any}}
   */
  timeOnce(...args) {
    const stdout = this.write("../stdout.json", "");
    const [[{ ms, status }]] = this.#stopwatch([{ argv: [binary, "--json", ...args], stdout }], 1, 0);
    const printed = fs.readFileSync(stdout, "utf8");
    if (status !== 0) throw new Error(`clearings ${args.join(" ")} exited with ${status}: ${printed}`);
    return { ms, output: JSON.parse(printed) };
  }

  /**
   * @param {{argv: string[], stdin?: string, stdout?: string}[]} commands
   * @param {number} rounds
   * @param {number} budgetMs
   * @returns {{ms: number, status: number}[][]} Each command's runs.
   */
  #stopwatch(commands, rounds, budgetMs) {
    const options = { cwd: this.project, env: this.env, input: JSON.stringify({ commands, rounds, budgetMs }) };
    return JSON.parse(execFileSync(python, [join(HERE, "stopwatch.py")], options).toString());
  }
}

/** The times of named steps, which are taken in turn for some rounds. */
export class Laps {
  /** @type {Record<string, number[]>} */
  times = {};

  /** @type {(step: string, ms: number) => void} */
  note(step, ms) {
    (this.times[step] ??= []).push(ms);
  }

  /** @type {<T>(step: string, work: () => Promise<T>) => Promise<T>} */
  async time(step, work) {
    const began = performance.now();
    const result = await work();
    this.note(step, performance.now() - began);
    return result;
  }

  /**
   * Times a command of `bench` once, and gives what it prints.
   * @type {(step: string, bench: Bench, ...args: string[]) => any}
   */
  command(step, bench, ...args) {
    const { ms, output } = bench.timeOnce(...args);
    this.note(step, ms);
    return output;
  }
}

/**
 * Starts a server in a thread of its own, since this one blocks while it times a process.
 * @param {URL} module It posts its address.
 * @returns {Promise<string>}
 */
export async function serve(module) {
  const thread = new Worker(module);
  const [address] = await once(thread, "message");
  thread.unref();
  return address;
}

/**
 * Numbers that are the same for the same `SEED` and `stream`.
 * @param {number} stream Tells one input's numbers from another's.
 * @returns {Random}
 */
export function seeded(stream) {
  let state = stream + Math.imul(SEED, 0x2c1b3c6d);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** @type {(random: Random, limit: number) => number} */
export const below = (random, limit) => Math.floor(random() * limit);

/** @type {<T>(random: Random, choices: T[]) => T} */
export const oneOf = (random, choices) => choices[below(random, choices.length)];

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @type {(values: number[]) => number} */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @type {(values: number[]) => number} */
export const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** @type {(ms: number) => string} */
export const milliseconds = (ms) => `${ms.toFixed(ms < 1 ? 2 : ms < 100 ? 1 : 0)} ms`;

/**
 * A cell for each time. All but the first also say how many times as long they took, so under 1x is a loss.
 * @param {Record<string, number>} times
 * @returns {string[]}
 */
export function againstFirst(times) {
  const [first, ...others] = Object.values(times);
  return [milliseconds(first), ...others.map((ms) => `${milliseconds(ms)} (${(ms / first).toFixed(ms < first ? 2 : 1)}x)`)];
}

/**
 * Prints a Markdown table.
 * @param {string[]} header
 * @param {(string | number)[][]} rows
 */
export function printTable(header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}

/**
 * Prints the median of each step, in a column for each size.
 * @param {string} title
 * @param {Record<string, Laps>} columns
 * @param {{worst?: boolean}} [options] Whether to add the longest time.
 */
export function printLaps(title, columns, { worst = false } = {}) {
  /** @type {(all: number[]) => string} */
  const cell = (all) => milliseconds(median(all)) + (worst ? ` (${milliseconds(Math.max(...all))})` : "");
  const all = Object.values(columns);
  const rows = Object.keys(all[0].times).map((step) => [step, ...all.map((laps) => cell(laps.times[step]))]);
  printTable([title, ...Object.keys(columns)], rows);
}
