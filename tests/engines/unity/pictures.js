import path from 'node:path';
import { writePicture } from '../support/pictures.js';

/** Saves frames side by side, for people to look at. */
export function saveFrames(folder, name, frames) {
  writePicture(path.join(folder, `${name}.png`), ...frames.map(({ width, height, texels }) => ({
    width, height,
    data: Buffer.from(Uint8ClampedArray.from(texels, (value, at) => (at % 4 === 3 ? 255 : 255 * Math.abs(value) ** 0.45))),
  })));
}
