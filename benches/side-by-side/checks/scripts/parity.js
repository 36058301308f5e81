// Lists what differs between two machines' snapshots.

import { readFileSync } from "node:fs";

const [a, b] = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, "utf8")));
const fields = ["runtime", "database", "isolation", "environmentNames", "migrations", "grants", "connections"];
const findings = fields.filter((field) => String(a[field]) !== String(b[field])).map((field) => `differs ${field}`);
for (const name of Object.keys({ ...a.routines, ...b.routines })) {
  const [here, there] = [a.routines[name], b.routines[name]];
  if (!here || !there) findings.push(`routine-missing ${name}`);
  else if (here.digest !== there.digest || here.paused !== there.paused) findings.push(`routine-differs ${name}`);
  for (const grant of (here ?? there).reliesOn) if (!b.grants.includes(grant)) findings.push(`grant-missing ${name}`);
}
console.log(JSON.stringify(findings.sort()));
