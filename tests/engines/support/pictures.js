// Reading, writing and comparing PNGs.
import fs from 'node:fs';
import { PNG } from 'pngjs';

/** @typedef {{ width: number, height: number, data: Uint8Array }} Picture RGBA bytes, from the top row. */
/** @typedef {(rgb: number[], x: number, y: number) => boolean} PixelTest */

/**
 * @param {string | Buffer} source A file's path, or its bytes.
 * @returns {Picture}
 */
export function readPicture(source) {
  return PNG.sync.read(typeof source === 'string' ? fs.readFileSync(source) : source);
}

/**
 * Saves pictures side by side.
 * @param {string} file
 * @param {Picture[]} pictures
 */
export function writePicture(file, ...pictures) {
  const width = pictures.reduce((sum, picture) => sum + picture.width, 0);
  const sheet = new PNG({ width, height: Math.max(...pictures.map((picture) => picture.height)) });
  let left = 0;
  for (const picture of pictures) {
    const row = 4 * picture.width;
    for (let y = 0; y < picture.height; y++) sheet.data.set(picture.data.subarray(y * row, (y + 1) * row), 4 * (y * width + left));
    left += picture.width;
  }
  fs.writeFileSync(file, PNG.sync.write(sheet));
}

/**
 * Red, green and blue, from 0 to 255.
 * @param {Picture} picture
 * @param {number} x
 * @param {number} y
 */
export function pixel(picture, x, y) {
  const start = 4 * (Math.floor(y) * picture.width + Math.floor(x));
  return [picture.data[start], picture.data[start + 1], picture.data[start + 2]];
}

/**
 * How many pixels pass a test.
 * @param {Picture} picture
 * @param {PixelTest} passes
 */
export function count(picture, passes) {
  let found = 0;
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) found += Number(passes(pixel(picture, x, y), x, y));
  }
  return found;
}

/**
 * `differing` pixels, which are that `share` of all, are over `tolerance` apart in a channel. `mean` is that gap's.
 * @param {Picture} a
 * @param {Picture} b
 */
export function compare(a, b, tolerance = 8) {
  if (a.width !== b.width || a.height !== b.height) throw new Error('the pictures differ in size');
  let sum = 0;
  const differing = count(a, (rgb, x, y) => {
    const gap = Math.max(...pixel(b, x, y).map((value, channel) => Math.abs(value - rgb[channel])));
    sum += gap;
    return gap > tolerance;
  });
  const area = a.width * a.height;
  return { differing, share: differing / area, mean: sum / area };
}
