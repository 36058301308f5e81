// The inputs of the starters that read what a tool wrote.

import { mkdirSync } from "node:fs";
import { join } from "node:path";

import { below, times } from "../measure.js";
import { commit, isFaulty, pretty, text } from "./data.js";

/** @type {Record<string, import("./data.js").Job>} */
export const REPORTS = {
  "test-digest": {
    unit: "JUnit cases",
    sizes: { small: 100, large: 10_000 },
    prepare(bench, count, random) {
      const failure = (/** @type {number} */ n) =>
        `<failure message="assert ${n} == 0">def test():\n&gt;  assert f() == 0\n\ntests/test_shop.py:${n}: AssertionError</failure>`;
      const cases = times(count, (n) => {
        const inner = isFaulty(n) ? failure(n) : n % 40 === 1 ? '<skipped message="later"/>' : "";
        return `<testcase classname="tests.test_${n >> 5}" name="test_case_${n}" time="${random().toFixed(3)}"${inner ? `>${inner}</testcase>` : "/>"}`;
      });
      bench.write(
        "junit.xml",
        `<?xml version="1.0"?><testsuites><testsuite name="pytest">${cases.join("")}</testsuite></testsuites>`,
      );
      return { input: { path: "junit.xml" }, args: ["junit.xml"] };
    },
  },

  "lint-digest": {
    unit: "clippy messages",
    sizes: { small: 10, large: 3000 },
    prepare(bench, count, random) {
      const messages = times(count, (n) => {
        const [file_name, line_start, message] = [
          `src/part${n >> 4}.rs`,
          1 + below(random, 900),
          `unused variable: \`v${n}\``,
        ];
        const code = [{ highlight_start: 9, highlight_end: 15, text: `    let v${n} = compute(left, right);` }];
        const span = {
          byte_start: n,
          byte_end: n + 6,
          column_start: 9,
          column_end: 15,
          expansion: null,
          file_name,
          is_primary: true,
          label: null,
          line_start,
          line_end: line_start,
          suggested_replacement: null,
          suggestion_applicability: null,
          text: code,
        };
        const help = {
          children: [],
          code: null,
          level: "help",
          message: "prefix it with an underscore",
          rendered: null,
          spans: [span],
        };
        const rendered = `warning: ${message}\n  --> ${file_name}:${line_start}:9\n   |\n${line_start} | ${code[0].text}\n   |         ^^^^^^ help: ${help.message}\n\n`;
        const target = {
          kind: ["lib"],
          crate_types: ["lib"],
          name: "shop",
          src_path: "/ci/shop/src/lib.rs",
          edition: "2021",
          doc: true,
          doctest: true,
          test: true,
        };
        const diagnostic = {
          rendered,
          children: [help],
          level: isFaulty(n) ? "error" : "warning",
          message,
          spans: [span],
          code: { code: `clippy::rule_${below(random, 12)}`, explanation: null },
        };
        return JSON.stringify({
          reason: "compiler-message",
          package_id: "path+file:///ci/shop#0.1.0",
          manifest_path: "/ci/shop/Cargo.toml",
          target,
          message: diagnostic,
        });
      });
      // Once for the library and once for its tests.
      bench.write("clippy.json", text([...messages, ...messages, '{"reason":"build-finished","success":false}']));
      return { input: { path: "clippy.json" }, args: ["clippy.json"] };
    },
  },

  "log-summary": {
    unit: "records",
    sizes: { small: 100, large: 100_000 },
    prepare(bench, count, random) {
      const faults = ["timeout after", "refused connection", "lost order", "bad signature on"];
      const records = times(count, (n) => {
        const start = new Date(1.7e12 + n * 37).toISOString();
        const request = `GET /api/orders/${below(random, 1e6)} from 10.0.${n % 250}.7 took ${below(random, 900)}ms`;
        if (!isFaulty(n))
          return `${start} ${["INFO", "INFO", "DEBUG", "WARN"][below(random, 4)]} [http] handled ${request}`;
        const trace =
          random() < 0.3
            ? `\nshop.PaymentError: card ${n} declined\n\tat shop.Pay.charge(Pay.java:41)\n\tat shop.Main.run(Main.java:9)`
            : "";
        return `${start} ERROR [http] ${faults[below(random, 4)]} ${request}${trace}`;
      });
      bench.write("app.log", text(records));
      return { input: { path: "app.log" }, args: ["app.log"] };
    },
  },

  "coverage-gaps": {
    unit: "files in lcov",
    sizes: { small: 10, large: 1000 },
    prepare(bench, count, random) {
      const source = (/** @type {boolean} */ isNew) =>
        text(times(200, (line) => `step(${line}, ${isNew && line % 40 < 8});`));
      times(count, (n) => bench.write(`src/part${n}.js`, source(false)));
      commit(bench);
      times(count, (n) => isFaulty(n) && bench.write(`src/part${n}.js`, source(true)));
      const hits = () => times(200, (line) => `DA:${line + 1},${below(random, 6)}`);
      bench.write(
        "lcov.info",
        text(times(count, (n) => ["TN:", `SF:src/part${n}.js`, ...hits(), "end_of_record"]).flat()),
      );
      return { input: { path: "lcov.info" }, args: ["lcov.info"] };
    },
  },

  "run-audit": {
    unit: "runs of 1,000 steps",
    sizes: { small: 4, large: 100 },
    prepare(bench, count, random) {
      times(count, (n) => {
        const folder = `runs/model${n >> 2}/seed${n % 4}`;
        bench.write(
          `${folder}/config.json`,
          pretty({ seed: n % 4, lr: n % 25 === 2 ? 0.1 : 0.01, batch: 64, layers: n >> 2 }),
        );
        const loss = (/** @type {number} */ step) =>
          isFaulty(n) && step > 900 ? "NaN" : (random() + 9 / (step + 1)).toFixed(6);
        const steps = times(
          1000,
          (step) =>
            `{"step": ${step}, "loss": ${loss(step)}, "accuracy": ${random().toFixed(4)}, "lr": 0.01, "seconds": ${step * 3}}`,
        );
        bench.write(`${folder}/metrics.jsonl`, text(steps));
      });
      return { input: { path: "runs" }, args: ["runs"] };
    },
  },

  "bench-regressions": {
    unit: "criterion results",
    sizes: { small: 10, large: 300 },
    prepare(bench, count, random) {
      const estimate = (/** @type {number} */ mean) => ({
        confidence_interval: { confidence_level: 0.95, lower_bound: mean * 0.99, upper_bound: mean * 1.01 },
        point_estimate: mean,
        standard_error: mean / 200,
      });
      times(count, (n) => {
        const time = 1e3 + random() * 1e7;
        for (const [set, mean] of Object.entries({ main: time, new: time * (isFaulty(n) ? 1.1 + random() : 1.01) })) {
          const estimates = ["mean", "median", "median_abs_dev", "slope", "std_dev"].map((name) => [
            name,
            estimate(mean),
          ]);
          bench.write(
            `criterion/group${n >> 3}/case${n}/${set}/estimates.json`,
            JSON.stringify(Object.fromEntries(estimates)),
          );
        }
        mkdirSync(join(bench.project, `criterion/group${n >> 3}/case${n}/report`));
      });
      return { input: { path: "criterion", saved: "main" }, args: ["criterion", "main"] };
    },
  },
};
