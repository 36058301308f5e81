// Writes PNG files, for the tests and the benchmark of `check visual`.

import { crc32, deflateSync } from "node:zlib";

/** @type {(kind: string, data: Uint8Array) => Buffer} */
function chunk(kind, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(kind), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/**
 * An 8-bit RGB picture, each row stored as its difference from the one above.
 * @param {number} width
 * @param {number} height
 * @param {Uint8Array} rgb Three bytes a pixel. With too few, the picture is a damaged one.
 * @returns {Buffer}
 */
export function png(width, height, rgb) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const stride = width * 3;
  const rows = Buffer.alloc(rgb.length + Math.ceil(rgb.length / stride));
  for (let at = 0, to = 0; at < rgb.length; at++) {
    if (at % stride === 0) rows[to++] = 2;
    rows[to++] = rgb[at] - (at < stride ? 0 : rgb[at - stride]);
  }
  const signature = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
  return Buffer.concat([signature, chunk("IHDR", header), chunk("IDAT", deflateSync(rows)), chunk("IEND", Buffer.alloc(0))]);
}

/**
 * Fills an area of a picture with one grey.
 * @param {Uint8Array} rgb
 * @param {number} width The picture's.
 * @param {number[]} area Its x, y, width and height.
 * @param {number} grey
 * @returns {Uint8Array}
 */
export function paint(rgb, width, [x, y, w, h], grey) {
  for (let row = y; row < y + h; row++) rgb.fill(grey, (row * width + x) * 3, (row * width + x + w) * 3);
  return rgb;
}
