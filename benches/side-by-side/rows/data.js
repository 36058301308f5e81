// Seeded inputs. Each function gives one line, without its end; about one in fifty is not ASCII.

import { below, oneOf } from "../measure.js";

/** @typedef {import("../measure.js").Random} Random */

const LEVELS = ["INFO", "INFO", "INFO", "INFO", "INFO", "DEBUG", "DEBUG", "DEBUG", "WARN", "ERROR"];
const SERVICES = ["api", "auth", "billing", "cache", "mailer", "search", "storage", "worker"];
const REGIONS = ["north", "south", "east", "west", "central", "overseas"];
const STATUSES = [200, 200, 200, 200, 200, 201, 204, 304, 404, 500, 503];
const WORDS = `request session upstream queue retry accepted completed user order payment index
  connection refused timeout cached record batch token expired value result config handler`.split(/\s+/);
const RARE_WORDS = ["café", "Müller", "東京", "✓"];

/** @type {(random: Random) => string} */
const sentence = (random) =>
  Array.from({ length: 2 + below(random, 7) }, () => oneOf(random, random() < 0.004 ? RARE_WORDS : WORDS)).join(" ");

/** @type {(random: Random) => string} */
const time = (random) => new Date(1.7e12 + below(random, 1e10)).toISOString();

/** @type {(random: Random) => string} */
export function logLine(random) {
  if (random() < 0.03) return `    at ${oneOf(random, WORDS)} (src/${oneOf(random, SERVICES)}.js:${below(random, 900)})`;
  const head = `${time(random)} ${oneOf(random, LEVELS)} [${oneOf(random, SERVICES)}]`;
  return `${head} ${below(random, 5000)}ms ${sentence(random)} id=${below(random, 1e9)}`;
}

/** @type {(random: Random) => string} */
export function jsonLine(random) {
  return JSON.stringify({
    time: time(random),
    route: `/${oneOf(random, SERVICES)}/${oneOf(random, WORDS.slice(0, 4))}`,
    status: oneOf(random, STATUSES),
    timing: { ms: below(random, 5000), db: below(random, 1e5) / 100 },
    user: below(random, 1e6),
    tags: [oneOf(random, REGIONS), oneOf(random, WORDS)],
    message: sentence(random),
  });
}

export const CSV_HEADER = "id,date,region,product,quantity,price,note";

/** @type {(random: Random) => string} */
export function csvLine(random) {
  const note = random() < 0.1 ? `"${sentence(random)}, ""${oneOf(random, WORDS)}"""` : sentence(random);
  const [date, price] = [time(random).slice(0, 10), (below(random, 1e5) / 100).toFixed(2)];
  return [below(random, 1e8), date, oneOf(random, REGIONS), oneOf(random, WORDS), 1 + below(random, 40), price, note].join(",");
}

/** @type {(random: Random) => string} */
export function codeLine(random) {
  const indent = "  ".repeat(below(random, 4));
  if (random() < 0.002) return `${indent}// ${oneOf(random, ["TODO", "FIXME", "TODOS"])}: ${sentence(random)}`;
  if (random() < 0.2) return `${indent}// ${sentence(random)}`;
  return `${indent}const ${oneOf(random, WORDS)} = ${oneOf(random, SERVICES)}.${oneOf(random, WORDS)}(${below(random, 99)});`;
}
