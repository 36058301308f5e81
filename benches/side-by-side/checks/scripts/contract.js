// Runs a routine folder's examples, and as many generated inputs as asked for, unconfined in this process.

import { readdirSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";

// The peers are installed on first use, so the type checker is kept from looking for them.
const { default: Ajv } = await import(String("ajv/dist/2020.js"));
const { generate } = await import(String("json-schema-faker"));

const [folder, cases] = process.argv.slice(2);
const read = (/** @type {string} */ path) => readFileSync(`${folder}/${path}`, "utf8");
const contract = JSON.parse(read("contract.json"));
const { default: routine } = await import(`data:text/javascript,${encodeURIComponent(read("routine.ts"))}`);
const ajv = new Ajv();
const [isInput, isOutput] = [ajv.compile(contract.input), ajv.compile(contract.output)];
const findings = new Set();

/** @param {unknown} input */
function call(input) {
  if (!isInput(input)) return undefined;
  try {
    const output = routine(input);
    if (isOutput(output)) return output;
  } catch {
    // An exception counts as an invalid output does.
  }
  findings.add("crash");
}

for (const name of readdirSync(`${folder}/examples`)) {
  const { input, expected } = JSON.parse(read(`examples/${name}`));
  if (!isDeepStrictEqual(call(input), expected.output)) findings.add("example-fails");
}
for (let seed = 1; seed <= Number(cases); seed++) call(await generate(contract.input, { seed }));
console.log(JSON.stringify([...findings].sort()));
