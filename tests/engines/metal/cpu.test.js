// The `msl` target, run on the CPU. This checks its types and arithmetic; it is no check by a Metal compiler.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertMatchesVulkan, loadBundle } from '../support/bundles.js';
import { runMsl } from '../support/metal.js';
import { writePicture } from '../support/pictures.js';
import { root, workFolder } from '../support/project.js';

const folder = workFolder('metal');
const [width, height] = [160, 90];

function check(context, graph, textureCount) {
  const { stages, buffer, textures } = loadBundle(graph, 'msl', folder, width, height);
  assert.equal(Object.keys(textures).length, textureCount);
  const drawn = runMsl({ ...stages.fragment, width, height, buffer, textures: Object.values(textures) });
  context.diagnostic(assertMatchesVulkan(drawn, graph, folder));
}

for (const [name, feature, textureCount] of [
  ['character', 'a data texture', 1], ['cloud', 'a volume', 0], ['window', 'fog', 0], ['pool', 'water', 0],
]) {
  test(`${feature} looks as it does on Vulkan`, (context) => {
    check(context, path.join(root, 'samples', `${name}.json`), textureCount);
  });
}

test('an image looks as it does on Vulkan', (context) => {
  const data = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255, 0, 0, 0, 255, 99, 99, 99, 255);
  writePicture(path.join(folder, 'tiles.png'), { width: 3, height: 2, data });
  const surface = { type: 'box', material: { type: 'lambert', color: { type: 'image', image: 'tiles.png' } } };
  const graph = path.join(folder, 'painted.json');
  fs.writeFileSync(graph, JSON.stringify({ raygraph: 1, scene: { surface } }));
  check(context, graph, 1);
});
