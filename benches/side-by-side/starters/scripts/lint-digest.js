import { readFileSync } from "node:fs";

const seen = new Set();
/** @type {Map<string, number>} */
const rules = new Map();
/** @type {Record<string, object[]>} */
const levels = { error: [], warning: [] };
for (const line of readFileSync(process.argv[2], "utf8").split("\n")) {
  if (!line.startsWith('{"reason":"compiler-message"')) continue;
  const { level, rendered, code, message, spans } = JSON.parse(line).message;
  if (!levels[level] || seen.has(rendered)) continue;
  seen.add(rendered);
  const span = spans.find((/** @type {{is_primary: boolean}} */ each) => each.is_primary);
  levels[level].push({ level, rule: code.code, file: span.file_name, line: span.line_start, message });
  rules.set(code.code, (rules.get(code.code) ?? 0) + 1);
}
const counts = { total: seen.size, errors: levels.error.length, warnings: levels.warning.length };
const findings = [...levels.error, ...levels.warning].slice(0, 20);
console.log(
  JSON.stringify({
    ok: seen.size === 0,
    format: "cargo",
    ...counts,
    rules: Object.fromEntries(rules),
    findings,
    problems: [],
  }),
);
