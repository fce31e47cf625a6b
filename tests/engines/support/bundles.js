// What a renderer does with a manifest, and how its picture is held against Vulkan's.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compare, readPicture, writePicture } from './pictures.js';
import { raygraph } from './project.js';

/** @typedef {import('./direct3d.js').Texture} Texture */

/**
 * A data or PNG file as floats.
 * @param {string} file
 * @param {number} width
 * @param {number} height
 * @returns {Texture}
 */
export function loadTexture(file, width, height) {
  const texels = file.endsWith('.bin')
    ? new Float32Array(Uint8Array.from(fs.readFileSync(file)).buffer)
    : Float32Array.from(readPicture(file).data, (value) => value / 255);
  return { width, height, texels };
}

/**
 * Compiles a graph, and gathers what its picture needs at time 0 with the default parameters.
 * @param {string} graph Its file.
 * @param {string} target
 * @param {string} folder
 * @param {number} width
 * @param {number} height
 */
export function loadBundle(graph, target, folder, width, height) {
  raygraph('compile', graph, '-t', target, '-o', folder);
  const manifest = JSON.parse(fs.readFileSync(path.join(folder, `${path.parse(graph).name}.manifest.json`), 'utf8'));
  const block = new Float32Array(manifest.block_size / 4);
  for (const { role, parameter, offset } of manifest.uniforms) {
    if (role === 'resolution') block.set([width, height], offset / 4);
    for (const { name, default: value } of manifest.parameters) {
      if (name === parameter) block.set([value].flat(), offset / 4);
    }
  }
  /** @type {Record<string, Texture>} */
  const textures = {};
  for (const texture of manifest.textures) {
    textures[texture.identifier] = loadTexture(path.join(folder, texture.file), texture.width, texture.height);
  }
  /** @type {Record<string, {file: string, entry: string}>} */
  const stages = {};
  for (const { stage, file, entry } of manifest.targets[target]) stages[stage] = { file: path.join(folder, file), entry };
  return { stages, buffer: new Uint8Array(block.buffer), textures };
}

/**
 * As an opaque 8-bit target would hold it.
 * @param {Texture} drawn
 */
export function toPicture({ width, height, texels }) {
  assert.ok(texels.every(Number.isFinite), 'a pixel is not finite');
  const data = Uint8ClampedArray.from(texels, (value, index) => (index % 4 === 3 ? 255 : 255 * value));
  return { width, height, data: new Uint8Array(data.buffer) };
}

/**
 * Leaves Vulkan's picture beside the drawn one in the folder, and says how near they are.
 * @param {Texture} drawn
 * @param {string} graph Its file.
 * @param {string} folder
 */
export function assertMatchesVulkan(drawn, graph, folder) {
  const file = path.join(folder, `${path.parse(graph).name}.compared.png`);
  raygraph('render', graph, '--api', 'vulkan', '--size', `${drawn.width}x${drawn.height}`, '-o', file);
  const pictures = [readPicture(file), toPicture(drawn)];
  writePicture(file, ...pictures);
  const { differing, share, mean } = compare(pictures[0], pictures[1]);
  const summary = `${differing} pixels differ, and the mean gap is ${mean.toFixed(3)} of 255`;
  assert.ok(share < 0.002 && mean < 0.3, `${summary}: see ${file}`);
  return summary;
}
