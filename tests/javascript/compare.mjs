// Compares generated programs on Clearings and on Node, and prints each difference cut down.
//
//     node compare.mjs BINARY FIRST_SEED COUNT

import { PRELUDE, generate } from "./generate.mjs";
import { tryRoutine } from "./product.mjs";

const BATCH = 100;
const MOST_DIFFERENCES = 8;

process.env.TZ = "UTC";
const [binary, first, count] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];

const main = (bodies) => `async function () {
  const results = [];
  for (const program of [${bodies.map((body) => `function (round) {\n${body}\n}`)}]) results.push(await run(program));
  return results;
}`;

const prepare = (bodies) => new Function(`"use strict"; ${PRELUDE}; return ${main(bodies)}`)();

// The programs whose notes differ. A batch that fails as a whole is halved.
async function differences(bodies) {
  const { output, error } = tryRoutine(binary, `${PRELUDE}\nexport default ${main(bodies)}`);
  if (error && bodies.length > 1) {
    const half = bodies.length >> 1;
    return [...(await differences(bodies.slice(0, half))), ...(await differences(bodies.slice(half)))];
  }
  const expected = await prepare(bodies)();
  const results = bodies.map((body, at) => ({ body, node: expected[at], ours: error ?? output[at] }));
  return results.filter(({ node, ours }) => node !== ours);
}

function parses(body) {
  try {
    return Boolean(prepare([body]));
  } catch {
    return false;
  }
}

// Takes out runs of lines for as long as a difference remains.
async function shrink(difference) {
  const lines = difference.body.split("\n");
  // A line that spends fuel may be what ends a loop, so it goes only with that loop's head.
  const ends = (cut) => cut.every((line, at) => !line.includes("!fuel()") || at > 0);
  const shorter = lines.flatMap((_, from) =>
    [1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 16]
      .filter((length) => ends(lines.slice(from, from + length)))
      .map((length) => lines.toSpliced(from, length).join("\n")),
  );
  const candidates = [...new Set(shorter)].filter(parses);
  const found = await differences(candidates.sort((a, b) => a.length - b.length).slice(0, BATCH));
  return found.length && found[0].body !== difference.body ? shrink(found[0]) : difference;
}

let differing = 0;
let done = 0;
while (done < count && differing < MOST_DIFFERENCES) {
  const bodies = Array.from({ length: Math.min(BATCH, count - done) }, (_, at) => generate(first + done + at));
  for (const difference of (await differences(bodies)).slice(0, MOST_DIFFERENCES - differing)) {
    const { body, node, ours } = await shrink(difference);
    const [theirs, mine] = [node.split("|"), ours.split("|")];
    const at = theirs.findIndex((note, index) => note !== mine[index]);
    console.log(`Seed ${first + done + bodies.indexOf(difference.body)}:\n${body.replace(/\n+/g, "\n")}`);
    console.log(`Note ${at}\n  Node:      ${theirs[at]}\n  Clearings: ${mine[at]}\n`);
    differing++;
  }
  done += bodies.length;
}
console.log(`${done} programs, ${differing} differing`);
process.exitCode = differing ? 1 : 0;
