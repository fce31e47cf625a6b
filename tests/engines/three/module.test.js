// The module as a file: its textures, names and types, and the sample with and without a bundler.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { ESLint } from 'eslint';
import { PNG } from 'pngjs';
import { count, pixel, readPicture, writePicture } from '../support/pictures.js';
import { raygraph, root } from '../support/project.js';
import { assertAlike, complaints, modules, threePage } from './page.js';

const { folder, graph, pictures, run, visit } = threePage('module');
const sample = path.join(root, 'samples/engines/three');
fs.symlinkSync(modules, path.join(folder, 'node_modules'));
fs.cpSync(sample, folder, { recursive: true, filter: (file) => !file.endsWith('node_modules') });
raygraph('compile', ...['blob', 'haze', 'pond'].map((name) => path.join(folder, `${name}.json`)), '-t', 'three', '-o', path.join(folder, 'generated'));

function image(name, width, height, texel, bitDepth = 8) {
  const texels = Array.from({ length: width * height }, (_, i) => texel(i % width, Math.floor(i / width))).flat();
  const data = Buffer.from((bitDepth === 8 ? Uint8Array : Uint16Array).from(texels).buffer);
  fs.writeFileSync(path.join(folder, name), PNG.sync.write({ width, height, data }, { bitDepth }));
}

/** Compiles a graph with its own lighting, and gives Vulkan's picture of it from the page's camera. */
function reference(name, surface, parameters = {}) {
  const camera = { position: [1, 1.6, 4], target: [0, -0.2, 0], fov: 40 };
  const lights = [{ type: 'ambient_light', color: [1, 1, 1], intensity: 0.5 }, { type: 'directional_light', direction: [-1, -2, -3], intensity: 0.5 }];
  const file = graph(name, { parameters, scene: { surface, camera, lights, background: 0 } }, '--lighting', 'graph');
  raygraph('render', file, '-o', path.join(folder, `${name}.vulkan.png`), '--size', '160x120');
  return readPicture(path.join(folder, `${name}.vulkan.png`));
}

const shootOne = async ({ stage, load }, name) => [stage().shoot([(await load(name))()])];
const painted = (x, color) => ({ type: 'box', size: [0.8, 1.2, 0.8], position: [x, 0, 0], material: { type: 'lambert', color } });

test('a graph with a data texture looks as it does on Vulkan', async () => {
  const ball = (i) => ({ type: 'sphere', radius: 0.08 + 0.03 * Math.sin(i), position: [1.3 * Math.sin(1.7 * i), 0.9 * Math.sin(2.3 * i), Math.cos(0.9 * i)] });
  const wanted = reference('swarm', { type: 'smooth_union', blend: 0.05, shapes: Array.from({ length: 150 }, (_, i) => ball(i)) });
  assert.match(fs.readFileSync(path.join(folder, 'swarm.js'), 'utf8'), /size: \[2048, \d+\], channels: 4, isFloat: true/);
  assertAlike((await pictures('swarm', shootOne, 'swarm'))[0], wanted, 60);
});

test('small, large, 16-bit and 3D images look as they do on Vulkan', async () => {
  image('small.png', 4, 4, (x, y) => [80 * x, 80 * y, 128, 0]);
  image('large.png', 300, 300, (x, y) => [x / 2, 128, y / 2, 1]);
  image('deep.png', 4, 4, (x, y) => [10 * x + 50 * y, 0, 0, 65535], 16);
  image('sheet.png', 8, 8, (x, y) => [32 * x, 32 * y, x < 4 ? 0 : 255, 255]);
  const flat = (file) => ({ type: 'image', image: file, projection: 'z' });
  const deep = { type: 'value', value: { ...flat('deep.png'), encoding: 'linear' } };
  const shapes = [painted(-1.35, flat('small.png')), painted(-0.45, flat('large.png')), painted(1.35, { type: 'image_3d', image: 'cube' })];
  shapes.push({ ...painted(0.45, 0), material: { type: 'lambert', color: { type: 'mix', a: 0, b: 300, amount: deep } } });
  const wanted = reference('images', { type: 'union', shapes }, { cube: { kind: 'texture3d', default: 'sheet.png', tiles: [2, 2] } });
  assert.match(fs.readFileSync(path.join(folder, 'images.js'), 'utf8'), /sampler3D[^]*await textureOfFile/);
  assertAlike((await pictures('images', shootOne, 'images'))[0], wanted, 40, 3);
});

test("a user's sRGB texture replaces a parameter's, the right way up", async () => {
  image('grey.png', 2, 2, () => [9, 9, 9, 255]);
  image('given.png', 4, 4, (x, y) => [80 * x, 80 * y, 128, 255]);
  const surface = painted(0, { type: 'image', image: 'skin', projection: 'z' });
  const wanted = reference('given', surface, { skin: { kind: 'texture', default: 'given.png' } });
  reference('grey', surface, { skin: { kind: 'texture', default: 'grey.png' } });
  const [shot] = await pictures('replaced', async ({ THREE, stage, load }) => {
    const skin = Object.assign(await new THREE.TextureLoader().loadAsync('/given.png'), { colorSpace: THREE.SRGBColorSpace });
    return [stage().shoot([(await load('grey'))({ parameters: { skin } })])];
  });
  assertAlike(shot, wanted, 20, 3);
});

const odd = '1 `${x}` "猫" \'#%';
const names = ['__proto__', 'a"b`${c}\\\n</script>*/', '色', 'PI', 'OPAQUE', 'NUM_DIR_LIGHTS', 'saturate', 'viewMatrix', 'time'];
graph(odd, {
  parameters: Object.fromEntries(names.map((name) => [name, { default: 0.1, min: 0, max: 1, description: '*/ `${x}`\n#include <x>' }])),
  scene: { surface: { type: 'union', shapes: names.map((name, i) => ({ type: 'sphere', radius: name, position: [0.3 * i - 1.2, 0, 0] })) } },
});

test('any text names a graph or a parameter, and a wrong name or value is refused', async () => {
  const shots = await pictures('names', async ({ stage, load, light }, [odd, names]) => {
    const mesh = (await load(odd))();
    if (mesh.name !== odd || `${Object.keys(mesh.parameters)}` !== `${names}`) throw new Error('a name changed');
    const { shoot } = stage();
    return [undefined, ...names].map((name) => {
      if (name) mesh.parameters[name] = 0;
      return shoot([mesh, light('directional')]);
    });
  }, [odd, names]);
  const areas = shots.map((shot) => count(shot, ([r]) => r > 0));
  names.forEach((name, i) => assert.ok(areas[i + 1] < areas[i] - 10, name));

  const errors = await run(async () => {
    const create = (await import('/generated/blob.js')).default;
    return [{ parameters: { mlet: 1 } }, { parameters: { melt: NaN } }, { parameters: { tint: [1, 2] } }, { melt: 1 }].map((options) => {
      try {
        return create(options).name;
      } catch (error) {
        return error.message;
      }
    });
  });
  [/"mlet" is not among/, /"melt" takes a number/, /"tint" takes a Color/, /"melt" is not among the options/].forEach((pattern, i) => assert.match(errors[i], pattern));
});

test("tsc accepts the runtime, the sample and right uses of the types, and refuses wrong ones", async () => {
  fs.cpSync(path.join(root, 'compiler/engines/three/runtime'), path.join(folder, 'runtime'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'use.ts'), `
    import create from './generated/blob.js';
    import createOdd from ${JSON.stringify(`./${odd}.js`)};
    const blob = create({ parameters: { tint: [1, 0, 0] }, time: 2 });
    blob.parameters.tint = 'red';
    blob.parameters.tint.setHSL(createOdd().parameters['色'], 1, 0.5);
    // @ts-expect-error
    blob.parameters.melt = 'much';
    // @ts-expect-error
    create({ parameters: { mlet: 1 } });
    // @ts-expect-error
    blob.passes.water;`);
  const options = ['--noEmit', '--strict', '--allowJs', '--checkJs', '--module', 'nodenext', '--target', 'es2022', '--types', 'three'];
  const { stdout, status } = spawnSync(path.join(modules, '.bin/tsc'), [...options, 'use.ts', 'main.js', 'runtime/mesh.js'], { cwd: folder, encoding: 'utf8' });
  assert.equal(status, 0, stdout);
  const linter = new ESLint({ cwd: folder, overrideConfigFile: path.join(modules, '../eslint.config.js') });
  assert.deepEqual((await linter.lintFiles(['runtime', 'main.js'])).flatMap((file) => file.messages), []);
});

test('the sample draws the same through an import map and through a bundler', async () => {
  buildSync({ entryPoints: [path.join(folder, 'main.js')], bundle: true, minify: true, outfile: path.join(folder, 'bundle.js') });
  fs.writeFileSync(path.join(folder, 'bundled.html'), '<body style="margin:0"><script src="bundle.js"></script>');
  const shots = [];
  for (const file of ['index.html', 'bundled.html']) {
    const { page, messages } = await visit('blank.html');
    await page.setViewportSize({ width: 320, height: 180 });
    // Frames come when the test asks, at one fixed time.
    await page.addInitScript(() => {
      performance.now = () => 1000;
      globalThis.requestAnimationFrame = (draw) => (globalThis.drawFrame = draw, 1);
    });
    await page.goto(new URL(file, page.url()).href);
    const url = await page.evaluate(() => (globalThis.drawFrame(1000), document.querySelector('canvas').toDataURL()));
    shots.push(readPicture(Buffer.from(url.split(',')[1], 'base64')));
    assert.deepEqual(complaints(messages), []);
    await page.close();
  }
  writePicture(path.join(folder, 'sample.png'), ...shots);
  assertAlike(shots[0], shots[1], 0, 0);
  const [r, , b] = pixel(shots[0], 152, 58);
  assert.ok(r > b + 30, 'the blob is in the middle');
});
