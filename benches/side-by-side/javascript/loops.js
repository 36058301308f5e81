// Plain loops over the text of a large file. Each source declares `main(text)`.

import { jsonLine, logLine } from "../rows/data.js";

/** @type {{name: string, line: (random: () => number) => string, source: string}[]} */
export const LOOPS = [
  {
    name: "split",
    line: logLine,
    source: String.raw`function main(text) {
      const counts = {};
      for (const line of text.split("\n")) {
        const level = line.split(" ")[1] || "none";
        counts[level] = (counts[level] ?? 0) + 1;
      }
      return counts;
    }`,
  },
  {
    name: "regex",
    line: logLine,
    source: String.raw`function main(text) {
      const totals = new Map();
      for (const line of text.split(/\r?\n/)) {
        const match = /^\S+ ([A-Z]+) \[(\w+)\] (\d+)ms /.exec(line);
        if (match && match[1] !== "DEBUG") totals.set(match[2], (totals.get(match[2]) ?? 0) + Number(match[3]));
      }
      return [...totals];
    }`,
  },
  {
    name: "json",
    line: jsonLine,
    source: String.raw`function main(text) {
      const totals = {};
      for (const line of text.split("\n")) {
        if (!line) continue;
        const record = JSON.parse(line);
        if (record.status >= 500) totals[record.route] = (totals[record.route] ?? 0) + record.timing.ms;
      }
      return totals;
    }`,
  },
];
