// The routine that is changed and composed, which counts some of a log's lines.

/** @type {(levels: string) => string} */
export const source = (levels) => `import { file, handoff } from "clearings";

export default function ({ path }: { path: string }) {
  const lines = file(path).lines().toArray();
  return lines.length > 0 ? lines.filter((line) => /^(${levels}) /.test(line)).length : handoff("The log is empty.");
}
`;

export const TERMS = { input: { type: "object", properties: { path: { type: "string" } }, required: ["path"] }, output: { type: "integer" } };

/** @type {(level: string, count: number, last?: string) => object} */
export const example = (level, count, last = "") => ({
  input: { path: "app.log" },
  files: { "app.log": `${`${level} disk\n`.repeat(count)}INFO done ${last}\n` },
  expected: { status: "completed", output: count },
});
