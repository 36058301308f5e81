// What the seeded inputs are made with. About one item in fifty is at fault.

import { times } from "../measure.js";

/**
 * @typedef {import("../measure.js").Bench} Bench
 * @typedef {object} Job
 * @property {string} unit What `sizes` count.
 * @property {{small: number, large: number}} sizes
 * @property {(bench: Bench, count: number, random: () => number) => {input: object, args: string[]}} prepare
 */

/** @type {(lines: string[]) => string} */
export const text = (lines) => `${lines.join("\n")}\n`;
/** @type {(value: unknown) => string} */
export const pretty = (value) => JSON.stringify(value, null, 2);
/** @type {(index: number) => boolean} */
export const isFaulty = (index) => index % 50 === 7;
/** @type {(count: number, size: number, make: (index: number) => unknown) => object} */
export const sections = (count, size, make) =>
  Object.fromEntries(
    times(count / size, (s) => [
      `section${s}`,
      Object.fromEntries(times(size, (k) => [`key${k}`, make(s * size + k)])),
    ]),
  );

/** @type {(bench: Bench) => void} */
export function commit(bench) {
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  for (const args of [
    ["init", "--quiet"],
    ["add", "--all"],
    ["commit", "--quiet", "--message=Work"],
    ["tag", "v1.2.0"],
  ]) {
    bench.run({ argv: ["git", ...identity, ...args] });
  }
}
