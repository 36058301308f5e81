import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { fromWindows, sandbox } from "../support/sandbox.mjs";
import { launch } from "./fixture.mjs";

test("a theme of one's own is served at once, and `system` restores the default pair", async (t) => {
  const box = sandbox(t);
  const { call } = await launch(box);
  const css = async () => (await call("/theme.css")).text;
  const { themes, chosen } = await box.json(0, ["theme"]);
  assert.deepEqual([themes.length, chosen], [10, ["meadow", "nightfall"]]);

  const mine = { ...(await box.json(0, ["theme", "show", "meadow"])), name: "mine", radius_px: 3 };
  await box.json(0, ["theme", "set", box.write("mine.json", fromWindows(JSON.stringify(mine, null, 2)))]);
  assert.match(await css(), /^:root[^]*--clearings-radius: 3px/);
  await box.json(0, ["theme", "set", "system"]);
  assert.match(await css(), /prefers-color-scheme: light[^]*prefers-color-scheme: dark/);
});

test("a faint, mistyped or misspelt theme is refused by its cause", async (t) => {
  const box = sandbox(t);
  const meadow = await box.json(0, ["theme", "show", "meadow"]);
  const file = (colors, rest) => box.write("theme.json", { ...meadow, colors: { ...meadow.colors, ...colors }, ...rest });
  const refusal = async (...themes) => (await box.json(2, ["theme", "set", ...themes])).error.message;
  assert.match((await box.json(1, ["theme", "validate", file({ muted: "#999999" })])).problems[0], /`muted`.*4\.5:1/);
  assert.match(await refusal(file({ muted: "#999999" })), /contrast/);
  assert.match(await refusal(file({ canvas: "url(a.png)" })), /url\(a\.png\)/);
  assert.match(await refusal(file({}, { radius: 3 })), /unknown field `radius`/);
  assert.match(await refusal("meadow", "birch"), /one light and one dark/);
  assert.match(await refusal("medow"), /neither a preset nor a file/);
  assert.deepEqual((await box.json(0, ["theme"])).chosen, ["meadow", "nightfall"]);
});

test("a damaged choice is named by the command, and the page keeps its default look", async (t) => {
  const box = sandbox(t);
  const { call } = await launch(box);
  box.write(join(box.state, "theme.json"), "[{");
  assert.match((await box.json(2, ["theme"])).error.hint, /theme set system/);
  assert.match((await call("/theme.css")).text, /--clearings-canvas/);
});
