// The inputs of the starters that hold a project's files against each other.

import { below, times } from "../measure.js";
import { commit, isFaulty, pretty, sections, text } from "./data.js";

/** @type {Record<string, import("./data.js").Job>} */
export const COMPARISONS = {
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
