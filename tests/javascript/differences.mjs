// Finds the generated programs on which Clearings and Node differ, and cuts each down.

import { PRELUDE, generate } from "./generate.mjs";
import { attempt, onNode, routine } from "./support.mjs";

const BATCH = 100;

const runAll = (bodies) => `(async () => {
  const results = [];
  for (const program of [${bodies.map((body) => `function (round) {\n${body}\n}`)}]) results.push(await run(program));
  return results;
})()`;

// The programs whose notes differ. A batch that fails as a whole is halved.
async function differences(box, bodies) {
  const { output, error } = await attempt(box, routine(PRELUDE, runAll(bodies)));
  if (error && bodies.length > 1) {
    const half = bodies.length >> 1;
    return [...(await differences(box, bodies.slice(0, half))), ...(await differences(box, bodies.slice(half)))];
  }
  const expected = await onNode(PRELUDE, runAll(bodies));
  const results = bodies.map((body, at) => ({ body, node: expected[at], ours: error?.message ?? output[at] }));
  return results.filter(({ node, ours }) => node !== ours);
}

function parses(body) {
  try {
    return Boolean(onNode("", `function (round) {\n${body}\n}`));
  } catch {
    return false;
  }
}

// Takes out runs of lines for as long as a difference remains.
async function shrink(box, difference) {
  const lines = difference.body.split("\n");
  // A line that spends fuel may be what ends a loop, so it goes only with that loop's head.
  const shorter = lines.flatMap((line, from) =>
    line.includes("!fuel()") ? [] : [1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 16].map((length) => lines.toSpliced(from, length).join("\n")),
  );
  const candidates = [...new Set(shorter)].filter(parses).sort((a, b) => a.length - b.length);
  const [found] = await differences(box, candidates.slice(0, BATCH));
  return found ? shrink(box, found) : difference;
}

/** Yields a report for each of `count` programs, from the seed `first` on, that differs. */
export async function* compare(box, first, count) {
  for (let done = 0; done < count; done += BATCH) {
    const bodies = Array.from({ length: Math.min(BATCH, count - done) }, (_, at) => generate(first + done + at));
    for (const difference of await differences(box, bodies)) {
      const { body, node, ours } = await shrink(box, difference);
      const [theirs, mine] = [node.split("|"), ours.split("|")];
      const at = theirs.findIndex((note, index) => note !== mine[index]);
      const seed = first + done + bodies.indexOf(difference.body);
      yield `Seed ${seed}:\n${body.replace(/\n+/g, "\n")}\nNote ${at}\n  Node:      ${theirs[at]}\n  Clearings: ${mine[at]}\n`;
    }
  }
}
