// `--library`: two graphs in one shader, drawn from bytes that their C++ headers laid out.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { launch } from '../support/browser.js';
import { loadTexture, toPicture } from '../support/bundles.js';
import { compileHlsl, drawDirect3d } from '../support/direct3d.js';
import { runMsl } from '../support/metal.js';
import { writePicture } from '../support/pictures.js';
import { compile, raygraph, root, workFolder } from '../support/project.js';
import { glsl, hlsl, msl, size } from './shaders.js';

const folder = workFolder('library');
const inFolder = (name) => path.join(folder, name);
const label = 'Größe "??/" \\\n*/ 1';

// HLSL would put the vec3 right after the radius, and MSL would leave a gap after it.
const ball = {
  parameters: {
    gain: { default: 0.5 },
    radius: { default: 0.25, min: 0.1, max: 1, label },
    tint: { default: [1, 1, 1], kind: 'color' },
    lift: { default: 0, min: -1, max: 1 },
    shift: { default: [0, 0], min: -1, max: 1 },
  },
  nodes: { paint: { type: 'image', image: 'paint.png' } },
  scene: {
    surface: {
      type: 'sphere', radius: 'radius', position: ['shift.x', 'shift.y', 'lift'],
      material: { type: 'lambert', color: 'tint * gain * paint.rgb' },
    },
  },
};
const haze = {
  parameters: { thickness: { default: 1, min: 0, max: 9 } },
  scene: { effects: [{ type: 'volume', size: [1, 2, 1], density: 'thickness' }] },
};

function save(name, text) {
  fs.writeFileSync(inFolder(name), text);
  return inFolder(name);
}

function runHost(headers, statements) {
  const source = `${headers.map((name) => `#include "${name}.block.hpp"\n`).join('')}#include <cstdio>\nint main() {${statements}}`;
  const flags = ['-std=c++17', '-Wall', '-Wextra', '-Wpedantic', '-Wconversion', '-Werror'];
  execFileSync('g++', [...flags, save('host.cpp', source), '-o', inFolder('host')]);
  return execFileSync(inFolder('host'));
}

let buffer;
let image;

before(() => {
  writePicture(inFolder('paint.png'), { width: 1, height: 1, data: Uint8Array.of(255, 0, 255, 255) });
  for (const target of ['glsl', 'essl', 'hlsl', 'msl']) {
    compile(folder, 'ball', ball, target, '--library');
    compile(folder, 'ball_haze', haze, target, '--library');
  }
  image = loadTexture(inFolder(runHost(['ball'], 'std::fputs(rg_BALL::textures[0].file.data(), stdout);').toString()), 1, 1);
  buffer = runHost(['ball', 'ball_haze'], `
    struct { rg_BALL::Block ball; rg_BALL_HAZE::Block haze; float wall[4] = {0.5f}; } scene;
    scene.ball.u_radius = 0.5f;
    scene.ball.u_tint = {0.8f, 0.6f, 0.4f};
    scene.ball.u_lift = 0.75f;
    scene.ball.u_shift = {0.0625f, 0.5625f};
    scene.ball.object_to_world[12] = scene.haze.world_to_object[12] = -1;
    scene.ball.world_to_object[12] = scene.haze.object_to_world[12] = 1;
    scene.haze.u_thickness = 2;
    std::fwrite(&scene, sizeof scene, 1, stdout);`);
});

function assertNear(actual, expected, tolerance) {
  assert.ok(expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance), `${actual} is not ${expected}`);
}

function assertScene(name, texels) {
  writePicture(inFolder(`${name}.png`), toPicture({ width: size, height: size, texels }));
  const at = (x, y) => [...texels.subarray(4 * (y * size + x), 4 * (y * size + x + 1))];
  // The ball's centre is that of pixel (8, 20), its radius is 4 pixels, and its front is at a z of 1.25.
  assertNear(at(8, 20), [0.4, 0, 0.2, 0.375], 0.002);
  for (const [x, y] of [[5, 20], [11, 20], [8, 17], [8, 23]]) assertNear(at(x, y), [0.4, 0, 0.2], 0.002);
  for (const [x, y] of [[3, 20], [13, 20], [8, 15], [8, 25], [24, 2], [18, 12]]) assertNear(at(x, y), [0, 0, 0, 0], 0);
  // The host's wall hides the far half of the haze's upper half.
  assertNear([at(24, 12)[3], at(24, 20)[3]], [1 - Math.exp(-2), 1 - Math.exp(-1)], 0.01);
  assert.ok(at(24, 12)[0] > 0.05, 'the default daylight does not light the haze');
}

function drawWebGl({ source, bytes, texels, size }) {
  const gl = new OffscreenCanvas(size, size).getContext('webgl2');
  gl.getExtension('EXT_color_buffer_float');
  const program = gl.createProgram();
  const cover = '#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }';
  for (const [stage, text] of [[gl.VERTEX_SHADER, cover], [gl.FRAGMENT_SHADER, source]]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.UNIFORM_BUFFER, Uint8Array.from(bytes), gl.STATIC_DRAW);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 1, 1, 0, gl.RGBA, gl.FLOAT, Float32Array.from(texels));
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  const target = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, target);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32F, size, size);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const drawn = new Float32Array(4 * size * size);
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.FLOAT, drawn);
  return [...drawn];
}

test('GLSL and ESSL pass glslang, and draw in WebGL 2', async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  const page = await browser.newPage();
  for (const [language, version] of [['glsl', '330'], ['essl', '300 es']]) {
    const read = (name) => fs.readFileSync(inFolder(`${name}.${language}.h`), 'utf8');
    execFileSync('glslangValidator', [save(`both.${language}.frag`, glsl(version, read))]);
    // WebGL takes the desktop's text too, once it has a precision.
    const source = glsl(language === 'glsl' ? '300 es\nprecision highp float; precision highp int;' : version, read);
    const drawn = await page.evaluate(drawWebGl, { source, bytes: [...buffer], texels: [...image.texels], size });
    assertScene(language, Float32Array.from(drawn));
  }
});

test('HLSL passes FXC and DXC, and draws in Direct3D 11 under either matrix packing', () => {
  const file = save('both.hlsl', hlsl);
  const [vertex, columns, rows] = compileHlsl([
    { compiler: 'fxc', file, profile: 'vs_5_0', entry: 'cover' },
    { compiler: 'fxc', file, profile: 'ps_5_0' },
    { compiler: 'fxc', file, profile: 'ps_5_0', flags: ['-Zpr'] },
    { compiler: 'dxc', file, profile: 'ps_6_0', version: 2018 },
    { compiler: 'dxc', file, profile: 'ps_6_0', version: 2021 },
  ]);
  const frames = [columns, rows].map((pixel) => (
    { width: size, height: size, passes: [{ vertex, pixel, buffers: { Scene: buffer }, textures: { image } }] }
  ));
  for (const { texels } of drawDirect3d(frames)) assertScene('hlsl', texels);
});

test('MSL draws on the CPU, with the host\'s own struct in its hook', () => {
  const job = { file: save('both.metal', msl), entry: 'draw', width: size, height: size, buffer, textures: [image] };
  assertScene('msl', runMsl(job).texels);
});

test('the header has the limits, the cages and the user\'s own text', () => {
  const printed = runHost(['ball', 'ball_haze'], `
    constexpr auto gain = rg_BALL::parameters[0], radius = rg_BALL::parameters[1];
    static_assert(radius.offset == offsetof(rg_BALL::Block, u_radius) && radius.default_value[0] == 0.25f);
    static_assert(radius.min[0] == 0.1f && radius.max[0] == 1 && gain.max[0] == rg_BALL::unlimited);
    constexpr auto cage = rg_BALL::solid_cage;
    constexpr auto box = rg_BALL_HAZE::media_cage;
    static_assert(cage.is_drawn && !cage.is_endless && cage.max[0] >= 2 && cage.max[0] < 2.5f);
    static_assert(box.is_drawn && box.min[1] <= -1 && box.min[1] > -1.2f && !rg_BALL_HAZE::solid_cage.is_drawn);
    rg_BALL::Block block;
    block.set_time(16777216.25);
    if (block.time != 16777216 || block.time_residual != 0.25f) return 1;
    std::fputs(radius.label.data(), stdout);`);
  assert.equal(printed.toString(), label);
});

test('an endless sample brings its data, and leaves the ordinary target\'s files alone', () => {
  const sample = path.join(root, 'samples/character.json');
  raygraph('compile', sample, '-t', 'hlsl', '-o', folder);
  const ordinary = fs.readFileSync(inFolder('character.hlsl'));
  raygraph('compile', sample, '-t', 'hlsl', '-o', folder, '--library');
  assert.deepEqual(fs.readFileSync(inFolder('character.hlsl')), ordinary);
  const [file, bytes] = runHost(['character'], `
    constexpr auto data = rg_CHARACTER::textures[0];
    static_assert(data.is_data && rg_CHARACTER::solid_cage.is_endless);
    std::printf("%s %d", data.file.data(), 16 * data.width * data.height);`).toString().split(' ');
  assert.equal(fs.statSync(inFolder(file)).size, Number(bytes));
});

test('the guide\'s shaders compile', () => {
  raygraph('compile', path.join(root, 'samples/cloud.json'), '-t', 'hlsl', '--library', '-o', folder);
  const guide = fs.readFileSync(path.join(root, 'docs/engines/library.md'), 'utf8');
  const [drawing, hook] = [...guide.matchAll(/```hlsl\n(.*?)```/gs)].map((match) => match[1]);
  const file = save('guide.hlsl', hook + drawing);
  compileHlsl([{ compiler: 'fxc', file, profile: 'ps_5_0' }, { compiler: 'dxc', file, profile: 'ps_6_0' }]);
});
