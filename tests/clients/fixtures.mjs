// What the tests of this folder share.

import { BINARY, sandbox } from "../support/sandbox.mjs";
import { connect } from "../support/mcp.mjs";

export const READ = `import { file } from "clearings"; export default ({ path }) => file(path).text();`;

export const completed = (output) => ({ status: "completed", output });

/** Totals the `amount` column of a CSV file. */
export const INVOICE_TOTAL = {
  description: "Total the invoice amounts in a billing export.",
  input: { type: "object", required: ["path"], properties: { path: { type: "string" } } },
  source: `import { file } from "clearings";
    export default ({ path }) => file(path).csv().group([], { total: ["sum", "amount"] })[0];`,
  examples: { two: { input: { path: "a.csv" }, files: { "a.csv": "amount\n1\n2\n" }, expected: completed({ total: 3 }) } },
};

/** A sandbox whose project has the routine `invoice-total`, and a file that totals 42. */
export async function billing(t) {
  const box = sandbox(t);
  await box.git("init", "-q");
  box.write("march.csv", "amount\n40\n2\n");
  await box.json(0, ["save", box.routine("invoice-total", INVOICE_TOTAL)]);
  return box;
}

/** A call of that routine on that file, and a prompt that asks for it. */
export const MARCH = { name: "invoice-total", input: { path: "march.csv" } };
export const PROMPT = "What do the invoices in march.csv total?";

/** A server in the sandbox's project, which is closed when the test ends. */
export async function serve(t, box, options = {}) {
  const server = await connect(BINARY, { cwd: box.project, env: box.env, ...options });
  t.after(server.close);
  return server;
}
