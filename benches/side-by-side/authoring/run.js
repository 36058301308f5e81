// Changing a routine from the command line, with a model on loopback that answers at once. Nothing else does
// these jobs, so they are timed alone.

import { equal } from "node:assert/strict";

import { fillLibrary, ROUTINES } from "../library.js";
import { Bench, below, Laps, printLaps, seeded, serve, times } from "../measure.js";
import { example, source, TERMS } from "./data.js";

const url = await serve(new URL("model.js", import.meta.url));

/**
 * Each round ends with the routine's examples as they were.
 * @param {{routines: number, examples: number, rounds: number}} size
 */
function measure({ routines, examples, rounds }) {
  const [bench, laps, random] = [new Bench(), new Laps(), seeded(21)];
  /** @type {(step: string, ...args: string[]) => any} */
  const time = (step, ...args) => laps.command(`\`${step}\``, bench, ...step.split(" "), ...args);
  fillLibrary(bench, routines);
  bench.env.MODEL_KEY = "dummy-key";
  bench.clearings("connect", "openai", "--url", url, "--model", "instant", "--key-env", "MODEL_KEY", "--requests-per-day", "1000");
  const logs = times(examples, (n) => example("ERROR", 1 + below(random, 20), String(n)));
  const added = bench.write("fatal.json", JSON.stringify(example("FATAL", 1 + below(random, 20))));
  bench.write("app.log", "ERROR disk\n");

  for (let round = 0; round < rounds; round++) {
    equal(time("save", bench.draft("errors", `// Round ${round}.\n${source("ERROR")}`, logs, TERMS)).changed, true);
    time("playground", "run", JSON.stringify({ name: "errors", input: { path: "app.log" } }));
    const { id, digest } = time("propose", "errors", "--example", added, "--change", "Count FATAL lines too.");
    time("review", id);
    time("approve", digest);
    time("undo", "errors");
    time("compose", "Count the ERROR and FATAL lines of a log.");
    time("check provider");
    time("check provider --spend");
  }
  return laps;
}

printLaps("Command", {
  "10 routines, 3 examples": measure({ routines: 10, examples: 3, rounds: 7 }),
  [`${ROUTINES} routines, 1000 examples`]: measure({ routines: ROUTINES, examples: 1000, rounds: 3 }),
});
