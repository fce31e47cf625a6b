// The `hlsl` target in Microsoft's compilers, and in Wine's Direct3D 11.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertMatchesVulkan, loadBundle } from '../support/bundles.js';
import { compileHlsl, drawDirect3d, tryHlsl } from '../support/direct3d.js';
import { root, workFolder } from '../support/project.js';

const folder = workFolder('direct3d');
const [width, height] = [160, 90];
const samples = fs.readdirSync(path.join(root, 'samples')).filter((name) => name.endsWith('.json'));

// FXC takes minutes to optimise them all, so by default it optimises only these.
const optimised = process.env.RAYGRAPH_FULL_FXC ? samples : ['cloud.json', 'fractal.json', 'melt.json', 'orbit.json', 'still_life.json'];

function stageJobs({ vertex, fragment }, compiler, model, flags = []) {
  return [{ ...vertex, compiler, flags, profile: `vs_${model}` }, { ...fragment, compiler, flags, profile: `ps_${model}` }];
}

const drawings = new Map();

for (const sample of samples) {
  test(`FXC and DXC compile ${sample}`, (context) => {
    const { stages, buffer, textures } = loadBundle(path.join(root, 'samples', sample), 'hlsl', folder, width, height);
    const flags = optimised.includes(sample) ? [] : ['-Od'];
    const [vertex, pixel, , dxil] = compileHlsl([...stageJobs(stages, 'fxc', '5_0', flags), ...stageJobs(stages, 'dxc', '6_0')]);
    context.diagnostic(`CPU time: ${['FXC', ...flags].join(' ')} ${pixel.seconds.toFixed(1)} s, DXC ${dxil.seconds.toFixed(1)} s`);
    drawings.set(sample, { vertex, pixel, buffers: { rg_Uniforms: buffer }, textures });
  });
}

test('a data texture and a volume look as they do on Vulkan', (context) => {
  const chosen = ['character.json', 'cloud.json'];
  assert.ok(drawings.get('character.json').textures.rg_data);
  drawDirect3d(chosen.map((sample) => ({ width, height, passes: [drawings.get(sample)] }))).forEach((drawn, index) => {
    context.diagnostic(assertMatchesVulkan(drawn, path.join(root, 'samples', chosen[index]), folder));
  });
});

test('both compilers refuse a mistake that glslang accepts', () => {
  const file = path.join(folder, 'mistake.hlsl');
  fs.writeFileSync(file, 'float4 main() : SV_Target { return float4(float3(1), 1); }');
  const jobs = [{ compiler: 'fxc', file, profile: 'ps_5_0' }, { compiler: 'dxc', file, profile: 'ps_6_0' }];
  for (const { ok, messages } of tryHlsl(jobs)) {
    assert.equal(ok, false);
    assert.match(messages, /mistake\.hlsl.*error/);
  }
});
