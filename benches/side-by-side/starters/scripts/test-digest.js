import { readFileSync } from "node:fs";

/** @type {Record<string, string>} */
const ENTITIES = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };
/** @type {(tag: string, pattern: RegExp) => string} */
const attribute = (tag, pattern) => (pattern.exec(tag)?.[1] ?? "").replace(/&(\w+);/g, (_, name) => ENTITIES[name]);

let [total, skipped] = [0, 0];
const failures = [];
for (const [, tag, body = ""] of readFileSync(process.argv[2], "utf8").matchAll(
  /<testcase([^>]*?)(?:\/>|>(.*?)<\/testcase>)/gs,
)) {
  total++;
  if (/<(?:failure|error)/.test(body)) {
    const name = `${attribute(tag, / classname="([^"]*)/)}.${attribute(tag, / name="([^"]*)/)}`;
    failures.push({ name, cause: attribute(body, / message="([^"]*)/), at: /[\w./-]+\.[a-z]+:\d+/.exec(body)?.[0] });
  } else if (body.includes("<skipped")) skipped++;
}
const failed = failures.length;
const counts = { total, passed: total - failed - skipped, failed, skipped };
console.log(
  JSON.stringify({ ok: failed === 0, format: "junit", ...counts, failures: failures.slice(0, 20), problems: [] }),
);
