// Runs the same source on Clearings and on Node.

import { runInThisContext } from "node:vm";

process.env.TZ = "UTC";

/** The result of `clearings try` in a sandbox, whatever its status. */
export async function attempt(box, source) {
  const { stdout, stderr } = await box.run(["try", box.write("routine.js", source), "--json", "--wall-ms", "60000"]);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** The source of a routine that runs `setup` and gives `expression`. */
export const routine = (setup, expression) => `${setup}\nexport default () => (${expression});`;

/** What Node gives for the same. */
export const onNode = (setup, expression) => runInThisContext(`(() => { "use strict"; ${setup}\nreturn (${expression}); })()`);
