// Programs whose cost grows with `n`. The start of a name says what stock Boa does with it:
// `quadratic_` should be linear, `slow_` takes over ten times as long as on QuickJS, `crash_` aborts,
// `inherent_` is quadratic on QuickJS too, and `control_` is healthy.

import { readFileSync } from "node:fs";

/** The size at which the faults show. */
export const SIZE = 20_000;

const HELPERS = String.raw`
function lines(n) {
  const all = [];
  for (let i = 0; i < n; i++) all.push("INFO id=" + i + " took " + (i * 37 % 1000) + "ms");
  return all;
}
function text(n) { return lines(n).join("\n") + "\n"; }`;

/** @type {Record<string, string>} */
const BODIES = JSON.parse(readFileSync(new URL("scaling.json", import.meta.url), "utf8"));

/** Each program's source declares `main(n)`. */
export const PROGRAMS = Object.entries(BODIES).map(([name, body]) => ({ name, source: `${HELPERS}\nfunction main(n) { ${body} }\n` }));
