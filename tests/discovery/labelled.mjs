// Model-labelled prompts over 40 saved routines and the built-in ones. A prompt's routine is "-" when none fits.
// Ranking may be tuned only on the prompts marked `tune`. Those marked `report` are held out.

import { readFileSync } from "node:fs";

/** @type {(file: string) => string[][]} */
const rows = (file) =>
  readFileSync(new URL(file, import.meta.url), "utf8").trimEnd().split("\n").slice(1).map((line) => line.split("\t"));

export const prompts = rows("prompts.tsv").map(([half, routine, prompt]) => ({ half, routine, prompt }));

export const routines = rows("routines.tsv").map(([name, fields, description]) => ({
  name,
  description,
  input: { type: "object", properties: Object.fromEntries(fields.split(" ").map((field) => [field, { type: "string" }])) },
}));
