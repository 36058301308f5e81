import assert from "node:assert/strict";
import { test } from "node:test";

import { expecting, problems, world } from "./support.mjs";

const FILES = Object.fromEntries(
  ["!top.ts", "app/[id]/page.ts", "app/[user-id]/[[...rest]]/page.ts", "app/i/page.ts", "app/{x}.ts", "src/a.test.ts", "src/a.ts", "src/b.tsx"].map((path) => [path, "TODO\n"]),
);

test("patterns give the same files in a project and in an example", async (t) => {
  const box = world(t, FILES);
  const cases = [
    [`glob("app/[id]/page.ts")`, ["app/[id]/page.ts"]],
    [`glob("app/[user-id]/**/*.ts")`, ["app/[user-id]/[[...rest]]/page.ts"]],
    [`glob("app/[a-k]/page.ts")`, ["app/i/page.ts"]],
    [`grep(/TODO/, glob("**")).map(({ path }) => path)`, Object.keys(FILES)],
    [`glob(["src/**", "!**/*.test.ts"])`, ["src/a.ts", "src/b.tsx"]],
    [`glob(["app/*/page.ts", "!./app/[id]/**"])`, ["app/i/page.ts"]],
    [`glob("src/?.ts{,x}")`, ["src/a.ts", "src/b.tsx"]],
  ];
  const [all, expected] = [`[${cases.map(([expression]) => expression)}]`, cases.map(([, paths]) => paths)];
  const result = await box.result(0, all);
  assert.deepEqual([result.output, problems(result)], [expected, []]);
  await box.passes(all, ["files"], { same: expecting(expected, { files: FILES }) });
});

test("each pattern that matches nothing is in the receipt", async (t) => {
  assert.deepEqual(problems(await world(t, FILES).result(0, `glob(["src/*.ts", "srcc/*.ts"])`)), ["empty_glob srcc/*.ts"]);
});
