// The editor script and its files, and every node's text through FXC and DXC.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { FloatType } from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { compileHlsl } from '../support/direct3d.js';
import { writePicture } from '../support/pictures.js';
import { compile, raygraph, root, workFolder } from '../support/project.js';
import { build, nodesOf, runEditor, translate } from './editor.js';

const sample = path.join(root, 'samples/engines/unreal');
const parametersOf = (material) => Object.fromEntries(nodesOf(material, 'Parameter').map((node) => [node.parameter_name, node]));
const everyCompiler = ({ job }, entry = 'pixel') => [{ ...job(entry), flags: ['-Od'] }, job(entry, 'dxc', 2018), job(entry, 'dxc', 2021)];
const crowd = {
  type: 'union',
  shapes: Array.from({ length: 300 }, (_, i) => ({ type: 'sphere', radius: 0.1 + i / 3001, position: [i % 17, i % 7, i / 31] })),
};

function ball(name, options = {}) {
  const folder = workFolder(`unreal-${name}`);
  compile(folder, 'ball', { scene: { surface: { type: 'sphere' } }, ...options }, 'unreal');
  return path.join(folder, 'ball.unreal.py');
}

test('the script passes flake8 and mypy', () => {
  const cwd = path.dirname(ball('lint'));
  fs.copyFileSync(path.join(cwd, 'ball.unreal.py'), path.join(cwd, 'script.py'));
  assert.equal(execFileSync('flake8', ['--max-line-length=120', 'script.py'], { cwd, encoding: 'utf8' }), '');
  assert.match(execFileSync('mypy', ['--strict', '--ignore-missing-imports', 'script.py'], { cwd, encoding: 'utf8' }), /Success/);
});

test('parameters keep their names, ranges, groups and colours, in Unreal\'s axes', () => {
  const parameters = {
    radius: { default: 0.5, min: 0.25, max: 1, group: 'Shape', label: 'Radius' },
    place: { kind: 'point', default: [1, 2, 3], min: -4, max: 4 },
    tint: { kind: 'color', default: [0.25, 0.5, 1] },
  };
  const surface = { type: 'sphere', radius: 'radius', position: 'place', material: { type: 'lambert', color: 'tint' } };
  const { M_ball: material, SM_ball: cage } = runEditor([ball('parameters', { parameters, scene: { surface } })])[0].assets;
  const { radius, place, tint } = parametersOf(material);
  assert.deepEqual([radius.default_value, radius.slider_min, radius.slider_max, radius.group], [0.5, 0.25, 1, 'Shape']);
  assert.deepEqual([place.default_value, tint.default_value], [[100, 300, 200, 1], [0.25, 0.5, 1, 1]]);
  assert.deepEqual([material.blend_mode, material.shading_model, material.tangent_space_normal], ['BLEND_MASKED', 'MSM_DEFAULT_LIT', false]);
  assert.ok(cage.box.half.every((half) => half >= 500 && half < 600));
  assert.equal(cage.static_materials[0].material_interface, '/Game/Raygraph/ball/MI_ball');
});

test('a second run rebuilds in place, and keeps instances and a function\'s pins', () => {
  const effects = [{ type: 'caustics' }];
  const [before, after, again] = runEditor([
    ball('first', { scene: { surface: { type: 'sphere' }, effects } }),
    ...Array(2).fill(ball('second', { scene: { surface: crowd, effects } })),
  ]).map(({ assets }) => assets);
  for (const [name, asset] of Object.entries(before)) {
    assert.equal(after[name].identity, asset.identity);
    if (name.startsWith('MI_')) assert.deepEqual([after[name].parent, after[name].saves], ['the user\'s choice', 1]);
    assert.equal(Object.keys(again[name].nodes).length, Object.keys(after[name].nodes).length);
  }
  assert.ok(before.MI_ball && !before.T_ball_rg_data && after.T_ball_rg_data);
  assert.ok(after.SM_ball.box.half[0] > 4 * before.SM_ball.box.half[0]);
  const ports = ({ MF_ball_caustics: { nodes } }) => Object.keys(nodes).filter((id) => nodes[id].kind.startsWith('Function'));
  assert.equal(ports(before).length, 3);
  assert.deepEqual(ports(after), ports(before));
});

test('an older engine gets its own names, and is told of the wire that Python cannot make', () => {
  const script = ball('old', { scene: { surface: { type: 'sphere' }, effects: [{ type: 'fog' }] } });
  const [{ assets, messages }] = runEditor([script], { UNREAL_STAND_IN: 'old' });
  assert.equal(assets.M_ball_media_post.blendable_location, 'BL_BEFORE_TRANSLUCENCY');
  assert.match(messages[0], /M_ball and connect MakeMaterialAttributes/);
});

test('a missing file is named', () => {
  const script = ball('missing');
  fs.rmSync(script.replace('unreal.py', 'custom.hlsl'));
  assert.throws(() => runEditor([script]), /ball.custom.hlsl is missing/);
});

test('data arrives as 32-bit floats, with no compression, mipmaps or sRGB', () => {
  const script = ball('data', { scene: { surface: crowd } });
  const texture = runEditor([script])[0].assets.T_ball_rg_data;
  assert.deepEqual([texture.compression_settings, texture.srgb, texture.mip_gen_settings], ['TC_HDR_F32', false, 'TMGS_NO_MIPMAPS']);
  const { data, width } = new EXRLoader().setDataType(FloatType).parse(Uint8Array.from(fs.readFileSync(texture.file)).buffer);
  assert.equal(width, 2048);
  const values = new Set(data);
  assert.deepEqual(crowd.shapes.filter(({ radius }) => !values.has(Math.fround(radius))), []);
});

test('hostile names stay text and stay apart, with data and an image', () => {
  const folder = workFolder('unreal-names');
  const text = '"""\'\n*/ #error 半径 ${p} \\';
  const names = ['size', 'Size', 'SIZE', 'None', 'half', 'Parameters', 'Normal', 'a__b', '2nd', 'größe', 'Raygraph Time', text];
  const parameters = Object.fromEntries(names.map((name, i) => [name, { default: i % 4 ? Array(i % 4 + 1).fill(i) : i, label: text, group: text }]));
  writePicture(path.join(folder, 'skin.png'), { width: 2, height: 2, data: new Uint8Array(16).fill(200) });
  parameters.skin = { kind: 'texture', default: 'skin.png' };
  const material = { type: 'lambert', color: { type: 'image', image: 'skin' } };
  const name = 'my "größe\'s" ${x}.v2';
  compile(folder, name, { parameters, scene: { surface: { ...crowd, material } } }, 'unreal');
  const assets = build(folder, name);
  const solid = Object.entries(assets).find(([key]) => key.startsWith('M_'))[1];
  const found = parametersOf(solid);
  names.forEach((each, i) => {
    const isTagged = ['Size', 'SIZE', 'None', 'Raygraph Time'].includes(each);
    const node = isTagged ? Object.entries(found).find(([key]) => key.startsWith(`${each} #`))[1] : found[each];
    assert.deepEqual([[node.default_value].flat()[0], node.group, node.desc], [i, text, text]);
  });
  assert.equal(assets[found.skin.texture.split('/').at(-1)].compression_settings, 'TC_VECTOR_DISPLACEMENTMAP');
  compileHlsl(everyCompiler(translate(solid, path.join(folder, 'material.hlsl'), { shows: 'BaseColor' })));
});

for (const lighting of ['engine', 'graph']) {
  test(`the sample compiles as Custom nodes and as includes, with the ${lighting}'s lighting`, () => {
    const folder = workFolder(`unreal-sample-${lighting}`);
    raygraph('compile', path.join(sample, 'shrine.json'), '-t', 'unreal', '-o', folder, '--lighting', lighting);
    const assets = build(folder, 'shrine');
    assert.equal(assets.M_shrine.shading_model, lighting === 'graph' ? 'MSM_UNLIT' : 'MSM_DEFAULT_LIT');
    assert.equal(fs.existsSync(path.join(folder, 'shrine_lights.h')), lighting === 'engine');
    const nodes = { M_shrine: 'solid', M_shrine_media: 'media', M_shrine_water_post: 'water', MF_shrine_caustics: 'caustics_function' };
    const jobs = Object.entries(nodes).flatMap(([name, word]) => {
      const include = word === 'solid' ? 'shrine.ush' : `shrine.${word.split('_')[0]}.ush`;
      const call = (stage) => `shrine_${stage === 'Vertex' ? 'cage' : word}`;
      return [{}, ...lighting === 'engine' ? [{ include, call }] : []].flatMap((options, i) => {
        const shader = translate(assets[name], path.join(folder, `${name}${i}.hlsl`), { shows: 'EmissiveColor', ...options });
        return [...everyCompiler(shader), ...word === 'solid' ? everyCompiler(shader, 'vertex') : []];
      });
    });
    assert.ok(compileHlsl(jobs).every(({ ok }) => ok));
  });
}

test('the lights component sets exactly the parameters that the material has', () => {
  const script = ball('lights', { scene: { effects: [{ type: 'fog' }] } });
  const header = fs.readFileSync(script.replace('.unreal.py', '_lights.h'), 'utf8');
  const parts = [...header.matchAll(/Slot, TEXT\("(\w+)"\)/g)].map((match) => match[1]);
  const expected = ['Raygraph Light Count', ...[0, 1, 2, 3].flatMap((slot) => parts.map((part) => `Raygraph Light ${slot} ${part}`))];
  const names = Object.keys(parametersOf(runEditor([script])[0].assets.M_ball_media));
  assert.deepEqual(names.filter((name) => name.startsWith('Raygraph Light')).sort(), expected.sort());
});
