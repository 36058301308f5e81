import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @type {(...args: string[]) => string[]} */
const git = (...args) => spawnSync("git", args, { encoding: "utf8" }).stdout.split("\n").filter(Boolean);
const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const findings = [];

const newest = /^#+ \W*(\d[\w.-]*)/m.exec(readFileSync("CHANGELOG.md", "utf8"))?.[1];
if (newest !== version)
  findings.push({ kind: "changelog", where: "CHANGELOG.md", detail: `the newest entry is ${newest}, not ${version}` });
if (git("describe", "--tags", "--dirty", "--exact-match")[0] !== `v${version}`) {
  findings.push({ kind: "tag", where: `v${version}`, detail: "it is not the working tree" });
}

const present = new Map();
let links = 0;
for (const page of git("ls-files", "*.md")) {
  const text = readFileSync(page, "utf8");
  for (const found of text.matchAll(/^```.*?^```|`[^`\n]*`|\]\(([^\s)]+)/gms)) {
    if (!found[1] || /^(?:\w+:|#)/.test(found[1])) continue;
    links++;
    const target = join(dirname(page), found[1].split("#")[0]);
    if (!present.has(target)) present.set(target, existsSync(target));
    if (present.get(target)) continue;
    findings.push({
      kind: "link",
      where: `${page}:${text.slice(0, found.index).split("\n").length}`,
      detail: `${found[1]} leads nowhere`,
    });
  }
}
console.log(
  JSON.stringify({
    ok: findings.length === 0,
    version,
    checked: { versions: 1, links },
    total: findings.length,
    findings: findings.slice(0, 30),
  }),
);
