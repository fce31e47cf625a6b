// What a Unity project receives: assets that refer to each other, code that compiles, and users' work kept.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { compileHlsl } from '../support/direct3d.js';
import { compile, raygraph, root, workFolder } from '../support/project.js';
import { field, fileWithGuid, job, material, pipelines, programs, read, standIns, targets, triangles } from './project.js';

const names = ['half', 'PI', 'real', 'fixed', '_Time', 'UNITY_MATRIX_M', '半径', 'a"b\n*/ ENDHLSL ENDCG %41', 'ENDCG', 'Size', 'size'];
const ball = { type: 'sphere', radius: 0.5 };
const everything = {
  parameters: {
    ...Object.fromEntries(names.map((name) => [name, { default: 1e-9, min: 0, max: 1, group: `)] ${name}`, description: name }])),
    picture: { kind: 'texture', default: 'picture.png' },
    cube: { kind: 'texture3d', default: 'picture.png', tiles: [1, 2] },
  },
  scene: {
    surface: {
      type: 'union',
      shapes: [
        { ...ball, material: { type: 'lambert', color: { type: 'image', image: 'picture' } } },
        { ...ball, position: [0, 2, 0], material: { type: 'lambert', color: { type: 'image_3d', image: 'cube' } } },
        ...names.map((name, index) => ({ type: 'sphere', radius: name, position: [index, 0, 0] })),
      ],
    },
    effects: [{ type: 'fog' }, { type: 'water', size: [2, 2, 2] }, { type: 'caustics' }],
  },
};

function project(name, graph, target, ...options) {
  const folder = workFolder(`unity-${name}`);
  const picture = new PNG({ width: 1, height: 2 });
  picture.data.set([255, 0, 51, 255, 0, 102, 0, 0]);
  fs.writeFileSync(path.join(folder, 'picture.png'), PNG.sync.write(picture));
  compile(folder, 'scene', graph, target, ...options);
  return folder;
}
const ending = (folder, end) => fs.readdirSync(folder).filter((name) => name.endsWith(end));
const full = project('everything', everything, targets);

function mcs(output, ...sources) {
  execFileSync('mcs', ['-warnaserror', `-out:${output}`, `-target:${path.extname(output) === '.exe' ? 'exe' : 'library'}`,
    path.join(standIns, 'UnityEngine.cs'), ...sources]);
}

// The tests that draw use FXC's optimiser.
test('every pass compiles with FXC and DXC, whatever the names', () => {
  const unlit = project('unlit', { scene: { surface: ball, effects: [{ type: 'fog' }, { type: 'caustics' }] } }, targets, '--lighting', 'graph');
  const keywords = Object.fromEntries(['STEREO_INSTANCING_ON', 'UNITY_COLORSPACE_GAMMA', '_FORWARD_PLUS', 'FOG_EXP', 'SHADOWS_CUBE',
    '_CASTING_PUNCTUAL_LIGHT_SHADOW', '_GBUFFER_NORMALS_OCT', '_MAIN_LIGHT_SHADOWS_SCREEN'].map((keyword) => [keyword, 1]));
  const files = (folder) => ending(folder, '.shader').flatMap((shader) => Object.values(programs(folder, shader)));
  const shaders = compileHlsl([
    ...[...files(full), ...files(unlit)].map((file) => job(file, 'ps', keywords, 'dxc')),
    ...files(full).flatMap((file) => [job(file, 'vs', keywords, 'dxc'), { ...job(file, 'ps'), flags: ['-Gec', '-Od'] }]),
  ]);
  assert.equal(files(full).length, 13);

  // The SRP Batcher needs one buffer with every property, laid out alike in all passes.
  const properties = Object.keys(material(full, 'scene.urp.shader').uniforms).sort();
  assert.equal(properties.length, names.length + 2);
  const layouts = shaders.filter((shader) => shader.job.compiler === 'fxc' && shader.job.file.includes('scene.urp'))
    .map(({ resources }) => resources.find(({ name }) => name === 'UnityPerMaterial').variables);
  assert.deepEqual(layouts[0].map(({ name }) => name).sort(), properties);
  for (const layout of layouts) assert.deepEqual(layout, layouts[0]);
});

test('names stay text in the properties, and numbers have no exponent', () => {
  const block = read(full, 'scene.urp.shader').match(/^Properties\n\{\n([^]*?)\n\}/m)[1];
  for (const line of block.split('\n')) {
    assert.match(line, /^ +(\[\w+(\([\w .]+\))?\] )*\w+ \("[^"\\]*", (\w+|Range\([\d., ]+\))\) = ([\d.]+|\([\d., ]+\)|"" \{\})$/);
    assert.doesNotMatch(line, /ENDHLSL|ENDCG/);
  }
  assert.ok(block.includes('"半径"'));
});

test('a graph may have any name', () => {
  const folder = workFolder('unity-name');
  const name = '2 "größe" ENDCG';
  compile(folder, name, { scene: { surface: ball } }, 'unity-builtin');
  assert.match(read(folder, `${name}.builtin.shader`), /^Shader "Raygraph\/Builtin\/2 'größe' END_CG"$/m);
  assert.equal(field(read(folder, `${name}.builtin.mat`), 'm_Name'), '"2 \\x22größe\\x22 ENDCG.builtin"');
  const [script] = ending(folder, '.cs');
  assert.ok(read(folder, script).includes(`class ${path.basename(script, '.cs')} `));
  mcs(path.join(folder, 'game.dll'), path.join(folder, script));
});

test('two graphs\' Custom Functions share a shader', () => {
  const folder = project('nodes', { parameters: { r: { default: 1, min: 0, max: 1 } }, scene: { surface: { ...ball, radius: 'r' } } }, 'unity-urp');
  compile(folder, 'other', { scene: { surface: { type: 'box' } } }, 'unity-urp');
  const file = path.join(folder, 'both.hlsl');
  fs.writeFileSync(file, `#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
${read(folder, 'scene.urp.hlsl')}${read(folder, 'other.urp.hlsl')}
float4 Fragment(float3 p : TEXCOORD0) : SV_Target {
  float hit, metallic, smoothness, occlusion, far; float3 place, normal, color, emission;
  scene_Surface_float(p, 0, 0.5, hit, place, normal, color, metallic, smoothness, emission, occlusion);
  other_Distance_float(place, 0, far);
  return float4(color * hit, far);
}`);
  assert.ok(compileHlsl([job(file, 'ps'), job(file, 'ps', {}, 'dxc')]).every(({ ok }) => ok));
});

test('an image arrives exact, top row first', () => {
  const [image] = Object.values(material(full, 'scene.urp.shader').textures).filter(({ width }) => width === 1);
  assert.deepEqual(image.texels, Float32Array.of(1, 0, 0.2, 1, 0, 0.4, 0, 0));
  const [cube] = ending(full, '.urp.asset').map((name) => read(full, name)).filter((yaml) => yaml.includes('Texture3D:'));
  assert.deepEqual(['m_Height', 'm_Depth', '_typelessdata'].map((key) => field(cube, key)), ['1', '2', 'ff0033ff00660000']);
});

test('a cage\'s triangles face outwards', () => {
  const corners = triangles(full, 'scene.water.urp.cage.asset');
  const centre = [0, 1, 2].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
  assert.equal(corners.length, 36);
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.slice(at, at + 3).map((corner) => corner.map((part, axis) => part - centre[axis]));
    assert.ok(a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]) > 0);
  }
});

test('the component sets an instance by graph names, and captures each light', () => {
  const program = path.join(full, 'use.exe');
  mcs(program, path.join(standIns, '../UseComponent.cs'), ...ending(full, '.cs').map((name) => path.join(full, name)));
  const lines = execFileSync('mono', [program, ...names], { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C.UTF-8' } }).trim().split('\n');
  const properties = Object.keys(material(full, 'scene.builtin.shader').uniforms);
  assert.deepEqual(lines, [
    names.map((_, index) => `${properties[index]}=${index + 1}`).join(' '),
    '86400001 0',
    "The graph has no parameter 'missing'",
    '0 1 -1 in 7',
  ]);
});

for (const pipeline of pipelines) {
  test(`${pipeline}: recompiling keeps GUIDs, materials and the prefab, which gains the new passes`, () => {
    const folder = project(`kept-${pipeline}`, { scene: { surface: ball } }, `unity-${pipeline}`);
    const guids = () => Object.fromEntries(ending(folder, '.meta').map((name) => [name, field(read(folder, name), 'guid')]));
    const before = guids();
    const edited = [`scene.${pipeline}.mat`, `scene.${pipeline}.prefab`];
    for (const name of edited) fs.appendFileSync(path.join(folder, name), '# edited\n');
    compile(folder, 'scene', everything, `unity-${pipeline}`);

    const after = guids();
    assert.deepEqual({ ...after, ...before }, after);
    assert.equal(new Set(Object.values(after)).size, Object.keys(after).length);
    for (const name of edited) assert.match(read(folder, name), /# edited/);

    const reached = new Set([`scene.${pipeline}.prefab`]);
    for (const name of reached) {
      for (const [, guid] of (read(folder, name) + read(folder, `${name}.meta`)).matchAll(/, guid: (\w{32}),/g)) {
        assert.ok(fileWithGuid(folder, guid), `${name} refers to a missing asset`);
        reached.add(fileWithGuid(folder, guid));
      }
    }
    const unreached = Object.keys(after).filter((meta) => !reached.has(meta.replace(/\.meta$/, '')));
    assert.deepEqual(unreached, [`scene.${pipeline}.hlsl.meta`]);
  });

  test(`${pipeline}: the sample compiles as its guide says`, () => {
    const folder = workFolder(`unity-sample-${pipeline}`);
    const sample = path.join(root, 'samples/engines/unity');
    raygraph('compile', path.join(sample, 'lantern.json'), '-t', `unity-${pipeline}`, '-o', folder);
    assert.deepEqual(ending(folder, '.shader').sort(), [`lantern.${pipeline}.shader`, `lantern.media.${pipeline}.shader`].sort());
    mcs(path.join(folder, 'game.dll'), path.join(sample, 'Assets/LanternDemo.cs'), path.join(folder, ending(folder, '.cs')[0]),
      ...(pipeline === 'builtin' ? ['-define:RAYGRAPH_BUILTIN'] : []));
  });
}
