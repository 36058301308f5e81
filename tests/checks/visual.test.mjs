import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { paint, png } from "../support/png.mjs";
import { sandbox } from "../support/sandbox.mjs";

const stored = (name) => join(import.meta.dirname, "png", `${name}.png`);
const SIDE = 1000;
const picture = (...areas) =>
  png(SIDE, SIDE, areas.reduce((rgb, area) => paint(rgb, SIDE, area, 0), Buffer.alloc(SIDE * SIDE * 3, 255)));

test("every kind of PNG is read, and a damaged one is refused", async (t) => {
  const box = sandbox(t);
  const compare = (status, name, baseline = "rgb8") => box.json(status, ["check", "visual", stored(baseline), stored(name)]);
  for (const name of ["rgba8", "grey1", "grey8", "grey_alpha8", "palette", "interlaced", "rgb16", "rgb_suggested_palette", "delta8", "trailing_byte"]) {
    assert.equal((await compare(0, name)).changed_pixels, 0, name);
  }
  await compare(0, "clear_white", "clear_black");
  assert.equal((await compare(1, "delta9")).changed_pixels, 256);
  await compare(1, "rgb_trns");
  assert.equal((await compare(1, "taller")).findings[0].kind, "different-size");
  assert.match((await compare(2, "bad_crc")).error.message, /checksum/);
  assert.match((await compare(2, "truncated")).error.message, /truncated/);
});

test("too many pixels or bytes are refused", async (t) => {
  const box = sandbox(t);
  for (const [bytes, cause] of [
    [png(4097, 4096, Buffer.alloc(3)), /4097x4096/],
    [Buffer.concat([picture(), Buffer.alloc(16 << 20)]), /16 MiB/],
  ]) {
    assert.match((await box.json(2, ["check", "visual", stored("rgb8"), box.write("big.png", bytes)])).error.message, cause);
  }
});

test("a solid block fails below the ratio, unless it is ignored or a ratio is given", async (t) => {
  const box = sandbox(t);
  const check = ["check", "visual", box.write("a.png", picture())];
  await box.json(0, [...check, box.write("thin.png", picture([101, 203, 15, 40]))]);
  check.push(box.write("b.png", picture([101, 203, 16, 16])));
  const { findings, regions } = await box.json(1, check);
  assert.equal(findings[0].kind, "solid-block");
  assert.deepEqual(regions.map(({ x, y, width, height }) => [x, y, width, height]), [[101, 203, 16, 16]]);
  assert.equal((await box.json(0, [...check, "--ratio", "0.001"])).changed_pixels, 256);
  assert.equal((await box.json(0, [...check, "--ignore", "101,203,16,8"])).changed_pixels, 128);
  assert.equal((await box.json(0, [...check, "--tolerance", "255"])).changed_pixels, 0);
});

test("--diff draws the changes, and never over a picture that is compared or another kind of file", async (t) => {
  const box = sandbox(t);
  const check = ["check", "visual", box.write("a.png", picture()), box.write("b.png", picture([5, 5, 50, 20]))];
  await box.json(1, [...check, "--diff", "diff.png"]);
  assert.equal((await box.json(1, ["check", "visual", "a.png", "diff.png", "--tolerance", "100"])).changed_pixels, 1000);
  await box.json(1, [...check, "--diff", "diff.png"]);
  await box.json(2, [...check, "--diff", "a.png"]);
  assert.match((await box.json(2, [...check, "--diff", box.write("app.db", "rows")])).error.message, /not a PNG/);
  assert.deepEqual(readFileSync(check[2]), picture());
});

test("a routine gets the same report from images.compare", async (t) => {
  const box = sandbox(t);
  const sides = [box.write("a.png", picture()), box.write("b.png", picture([5, 5, 50, 20]))];
  const source = 'import { file, images } from "clearings";\nexport default () => images.compare(file("a.png"), file("b.png"));';
  const { output } = await box.json(1, ["try", box.write("compare.js", source)]);
  assert.deepEqual(output, await box.json(1, ["check", "visual", ...sides]));
});
