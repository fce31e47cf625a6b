// Runs MSL on the CPU, as C++ with a stand-in for Metal's library. No Metal compiler sees it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

/** @typedef {import('./direct3d.js').Texture} Texture */

const standIn = fileURLToPath(new URL('metal', import.meta.url));
const flags = [
  '-std=c++20', '-flax-vector-conversions=none', '-Wno-unknown-attributes', '-Xclang', '-cl-single-precision-constant',
  '-I', standIn, '-x', 'c++',
];

/**
 * Throws with clang's messages unless the file's types are right.
 * @param {string} file
 */
export function checkMsl(file) {
  execFileSync('clang++', [...flags, '-fsyntax-only', file]);
}

/**
 * Draws with a fragment function that takes one buffer, these textures in order, and the position.
 * @param {{file: string, entry: string, width: number, height: number, buffer: Uint8Array, textures: Texture[]}} job
 * @returns {Texture}
 */
export function runMsl({ file, entry, width, height, buffer, textures }) {
  const program = `${file}.cpu`;
  const input = `int main(int, char** words) { runner::run(${entry}, words + 1); }`;
  execFileSync('clang++', [...flags, '-O2', '-include', 'runner.hpp', '-include', file, '-', '-o', program], { input });

  fs.writeFileSync(`${program}.buffer`, buffer);
  const words = [width, height, `${program}.buffer`];
  textures.forEach((texture, index) => {
    fs.writeFileSync(`${program}.texture${index}`, texture.texels);
    words.push(texture.width, texture.height, `${program}.texture${index}`);
  });
  const output = execFileSync(program, words.map(String), { maxBuffer: 16 * width * height });
  return { width, height, texels: new Float32Array(Uint8Array.from(output).buffer) };
}
