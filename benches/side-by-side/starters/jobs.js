// The seeded inputs of each starter. About one item in fifty is at fault.

import { mkdirSync } from "node:fs";
import { join } from "node:path";

/**
 * @typedef {import("../measure.js").Bench} Bench
 * @typedef {object} Job
 * @property {string} [starter] By default, the job's own name.
 * @property {string} unit What `sizes` count.
 * @property {{small: number, large: number}} sizes
 * @property {(bench: Bench, count: number, random: () => number) => {input: object, args: string[]}} prepare
 */

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** @type {(lines: string[]) => string} */
const text = (lines) => `${lines.join("\n")}\n`;
/** @type {(value: unknown) => string} */
const pretty = (value) => JSON.stringify(value, null, 2);
/** @type {(index: number) => boolean} */
const isFaulty = (index) => index % 50 === 7;
/** @type {(random: () => number, limit: number) => number} */
const below = (random, limit) => Math.floor(random() * limit);
/** @type {(count: number, size: number, make: (index: number) => unknown) => object} */
const sections = (count, size, make) =>
  Object.fromEntries(
    times(count / size, (s) => [
      `section${s}`,
      Object.fromEntries(times(size, (k) => [`key${k}`, make(s * size + k)])),
    ]),
  );

/** @type {(bench: Bench) => void} */
function commit(bench) {
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  for (const args of [
    ["init", "--quiet"],
    ["add", "--all"],
    ["commit", "--quiet", "--message=Work"],
    ["tag", "v1.2.0"],
  ]) {
    bench.run({ argv: ["git", ...identity, ...args] });
  }
}

/** @type {Record<string, Job>} */
export const JOBS = {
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

  "lockfile-diff": {
    unit: "npm packages",
    sizes: { small: 30, large: 2000 },
    prepare(bench, count, random) {
      const minors = times(count, () => below(random, 20));
      const lock = (/** @type {boolean} */ isNew) => {
        const packages = times(count, (n) => {
          const moved = isNew && isFaulty(n);
          const [name, version] = [
            `package-${n}${moved && n % 3 === 0 ? "-next" : ""}`,
            `${moved && n % 3 === 1 ? 2 : 1}.${minors[n] + Number(moved)}.0`,
          ];
          const integrity = `sha512-${btoa(`${name}${version}`.padEnd(64, "x"))}`;
          const entry = {
            version,
            resolved: `https://packages.example/${name}/-/${name}-${version}.tgz`,
            integrity,
            license: "MIT",
            dependencies: { [`package-${n >> 1}`]: "^1.0.0" },
            engines: { node: ">=18" },
          };
          return [`node_modules/${name}`, entry];
        });
        return pretty({
          name: "shop",
          lockfileVersion: 3,
          packages: { "": { name: "shop" }, ...Object.fromEntries(packages) },
        });
      };
      bench.write("package-lock.json", lock(false));
      commit(bench);
      bench.write("package-lock.json", lock(true));
      return { input: { path: "package-lock.json" }, args: ["package-lock.json"] };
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

  "csv-reconcile": {
    unit: "rows a side",
    sizes: { small: 100, large: 50_000 },
    prepare(bench, count, random) {
      const rows = times(count, (n) => [
        String(n).padStart(8, "0"),
        `2024-05-${10 + (n % 20)}`,
        `"Customer ${below(random, 5000)}, Ltd"`,
        (random() * 900).toFixed(2),
      ]);
      const changed = rows.flatMap((row, n) => (isFaulty(n) ? [[row.with(3, "0.01")], [], [row, row]][n % 3] : [row]));
      const shuffled = changed.map((row) => ({ row, order: random() })).sort((a, b) => a.order - b.order);
      bench.write("ledger.csv", text(["id,day,customer,amount", ...rows.map(String)]));
      bench.write("bank.csv", text(["id,day,customer,amount", ...shuffled.map(({ row }) => String(row))]));
      return { input: { left: "ledger.csv", right: "bank.csv" }, args: ["ledger.csv", "bank.csv"] };
    },
  },

  "config-drift": {
    unit: "keys in 4 JSON files",
    sizes: { small: 60, large: 5000 },
    prepare(bench, count, random) {
      const values = times(count, (n) => (n % 2 ? `value-${below(random, 1e6)}` : below(random, 1e4)));
      const paths = ["dev", "test", "staging", "prod"].map((name, at) => {
        const drifted = (/** @type {number} */ n) =>
          isFaulty(n) && n % 4 === at ? [undefined, "other", true][n % 3] : values[n];
        bench.write(`config/${name}.json`, pretty(sections(count, 20, drifted)));
        return `config/${name}.json`;
      });
      return { input: { paths }, args: paths };
    },
  },

  "i18n-drift": {
    unit: "messages in 10 locales",
    sizes: { small: 20, large: 2000 },
    prepare(bench, count, random) {
      for (const locale of ["en", "de", "es", "fr", "it", "nl", "pl", "pt", "sv", "tr"]) {
        const message = (/** @type {number} */ n) => {
          const words = `${locale === "en" ? "Message" : "Übersetzung"} ${below(random, 1e6)} of the shop`;
          if (locale !== "en" && isFaulty(n)) return [undefined, `${words} {{nom}}`, ""][n % 3];
          return n % 5 === 0 ? `${words} for {{name}}` : words;
        };
        bench.write(`locales/${locale}.json`, pretty(sections(count, 20, message)));
      }
      return { input: { path: "locales" }, args: ["locales"] };
    },
  },

  "openapi-diff": {
    unit: "operations",
    sizes: { small: 16, large: 600 },
    prepare(bench, count) {
      for (const name of ["before", "after"]) {
        const schemas = times(count / 2, (n) => {
          const type = (/** @type {number} */ field) =>
            name === "after" && isFaulty(n) && field === 3 ? "integer" : "string";
          const properties = times(12, (field) => [
            `field${field}`,
            { type: type(field), description: `Field ${field} of thing ${n}.` },
          ]);
          return [`Thing${n}`, { type: "object", required: ["field0"], properties: Object.fromEntries(properties) }];
        });
        const paths = times(count / 2, (n) => {
          const body = {
            description: "A thing.",
            content: { "application/json": { schema: { $ref: `#/components/schemas/Thing${n}` } } },
          };
          const parameters = [
            { name: "expand", in: "query", required: name === "after" && isFaulty(n + 1), schema: { type: "string" } },
          ];
          return [
            `/things${n}`,
            {
              get: { summary: "Read.", parameters, responses: { 200: body } },
              put: { summary: "Write.", requestBody: body, responses: { 200: body } },
            },
          ];
        });
        bench.write(
          `${name}.json`,
          pretty({
            openapi: "3.0.3",
            paths: Object.fromEntries(paths),
            components: { schemas: Object.fromEntries(schemas) },
          }),
        );
      }
      return { input: { path: "after.json", baseline: "before.json" }, args: ["before.json", "after.json"] };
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

  "release-check": {
    unit: "pages",
    sizes: { small: 8, large: 300 },
    prepare(bench, count, random) {
      bench.write("package.json", pretty({ name: "shop", version: "1.2.0" }));
      bench.write(
        "CHANGELOG.md",
        text(times(20, (n) => `## 1.${n > 2 ? 0 : 2 - n}.${n > 2 ? 30 - n : 0}\n\n- A change.\n`)),
      );
      times(count, (n) => {
        const prose = "The shop takes an order, checks the stock and then asks for payment. ".repeat(5);
        const paragraphs = times(
          8,
          () => `${prose}See \`order\` and [the next page](page${below(random, count)}.md#top).\n`,
        );
        bench.write(
          `docs/page${n}.md`,
          text([
            ...paragraphs,
            "```\n[code](nowhere)\n```",
            isFaulty(n) ? "[Gone](gone.md)" : "[Site](https://example.com)",
          ]),
        );
      });
      commit(bench);
      return { input: {}, args: [] };
    },
  },
};
