// Runs MSL on the CPU, as C++ with a stand-in for Metal's library. No Metal compiler sees it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

/** @typedef {import('./direct3d.js').Texture} Texture */

const standIn = fileURLToPath(new URL('metal', import.meta.url));

/**
 * Draws with a fragment function that takes one buffer, these textures in order, and the position.
 * @param {{file: string, entry: string, width: number, height: number, buffer: Uint8Array, textures: Texture[]}} job
 * @returns {Texture}
 */
export function runMsl({ file, entry, width, height, buffer, textures }) {
  const program = `${file}.cpu`;
  execFileSync('clang++', [
    '-std=c++20', '-O2', '-flax-vector-conversions=none', '-Wno-unknown-attributes',
    '-Xclang', '-cl-single-precision-constant', '-I', standIn, '-include', 'runner.hpp', '-include', file,
    '-x', 'c++', '-', '-o', program,
  ], { input: `int main(int, char** words) { runner::run(${entry}, words + 1); }` });

  fs.writeFileSync(`${program}.buffer`, buffer);
  const words = [width, height, `${program}.buffer`];
  textures.forEach((texture, index) => {
    fs.writeFileSync(`${program}.texture${index}`, texture.texels);
    words.push(texture.width, texture.height, `${program}.texture${index}`);
  });
  const output = execFileSync(program, words.map(String), { maxBuffer: 16 * width * height });
  return { width, height, texels: new Float32Array(Uint8Array.from(output).buffer) };
}
