// A model that answers at once: with a blueprint, with source, or as `check provider` asks.

import { parentPort } from "node:worker_threads";

import { startModel } from "../../../tests/support/model.mjs";
import { example, source, TERMS } from "./data.js";

const BLUEPRINT = {
  name: "severe",
  description: "Counts the ERROR and FATAL lines of a log.",
  input: JSON.stringify(TERMS.input),
  output: JSON.stringify(TERMS.output),
  capabilities: ["files"],
  examples: ["ERROR", "FATAL"].map((level) => ({ name: level.toLowerCase(), example: JSON.stringify(example(level, 2)) })),
  questions: [],
};

const model = await startModel(({ headers, body, text }) => {
  if (!headers.authorization) return { status: 401 };
  const { properties } = body.response_format.json_schema.schema;
  const written = { source: text.includes("Doubles") ? "export default ({ n }) => 2 * n;" : source("ERROR|FATAL"), questions: [] };
  return JSON.stringify(properties.examples ? BLUEPRINT : properties.source ? written : { answer: "ready" });
});
parentPort?.postMessage(model.url);
