// The effects' wired materials, drawn over a floor whose depth is computed here.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { Box3, Ray, Sphere, Vector3 } from 'three';
import { drawDirect3d } from '../support/direct3d.js';
import { writePicture } from '../support/pictures.js';
import { compile, workFolder } from '../support/project.js';
import { build, translate } from './editor.js';
import { camera, compiled, frame, picture, texture, transform, v } from './stage.js';

const folder = workFolder('unreal-effects');
const effects = {
  smoke: [{ type: 'volume', size: [2, 2, 1], density: 0.8 }],
  haze: [{ type: 'fog', density: 0.1, anisotropy: 0, steps: 32 }],
  pond: [{ type: 'caustics', water_level: 1 }],
  lake: [{ type: 'water', water_level: 1, absorption: [0.9, 0.1, 0.1] }],
};
const assets = Object.assign({}, ...Object.entries(effects).map(([name, list]) => {
  compile(folder, name, { scene: { effects: list } }, 'unreal');
  return build(folder, name);
}));
const names = ['M_smoke_media', 'M_haze_media_post', 'M_pond_caustics', 'M_pond_caustics_post', 'M_pond_caustics_surface',
  'MF_pond_caustics', 'M_lake_water', 'M_lake_water_post'];
const [smoke, haze, decal, post, surface, reusable, lake, lakePost, hazeWithField] = compiled(
  ...names.map((name) => translate(assets[name], path.join(folder, `${name}.hlsl`))),
  translate(assets.M_haze_media_post, path.join(folder, 'field.hlsl'), { switches: true }));

const toFloor = ({ origin, direction }) => (direction.z < -1e-3 ? -origin.z / direction.z : Infinity);
const grey = [0.3, 0.3, 0.3, 1];
const scene = (view) => ({
  SceneDepthTexture: texture(view.map((ray) => (
    toFloor(ray) < Infinity ? view.depthOf(ray.origin.clone().addScaledVector(ray.direction, toFloor(ray))) : 0))),
  SceneColorTexture: texture(view.map(() => grey)),
});
const over = (shader, view, options) => frame(shader, view, { behind: grey, ...options, textures: { ...scene(view), ...options.textures } });

const outside = camera({ eye: [150, -420, 220], target: [0, 0, 30] });
const inside = camera({ eye: [20, -10, 60], target: [100, 100, 0] });
const smokeAt = transform({ position: [20, 0, 30], turn: [0, 0, 0.5] });

const level = camera({ eye: [0, -500, 150], target: [0, 0, 150] });
const ball = new Sphere(v([40, 0, 220]), 25);
function spot(x, hasShadow) {
  const lamp = camera({ eye: [x, 0, 330], target: [x + 1, 0, 0], tangent: 0.8, aspect: 1 });
  const depths = lamp.map(({ origin, direction }) => (
    new Ray(origin, direction).intersectSphere(ball, new Vector3())?.sub(v(lamp.eye)).dot(lamp.forward) ?? 1e6), 128, 128);
  const set = {
    'Raygraph Light Count': 2,
    'Raygraph Light 1 Position': [...lamp.eye, 1000],
    'Raygraph Light 1 Direction': [...lamp.forward, Math.cos(Math.atan(0.8))],
    'Raygraph Light 1 Color': [10, 10, 10, 0.85],
    'Raygraph Light 1 Right': [...lamp.right, hasShadow ? 0.8 : 0],
  };
  return over(haze, level, { set, textures: { T_RaygraphLight1Depth_Texture2D: texture(depths, 128, 128) } });
}

const sunny = { sun: [1, 1, 1], toSun: [0, 0, 1], sky: 0.1 };
const above = camera({ eye: [0, -200, 400] });
const room = { centre: [0, 0, 0], half: [2000, 2000, 100] };
const frames = {
  smoke: over(smoke, outside, { box: assets.SM_smoke_media.box, object: smokeAt }),
  smokeInside: over(smoke, inside, { box: assets.SM_smoke_media.box, object: smokeAt }),
  sunlit: over(haze, level, { ...sunny, ball: [...ball.center, 50] }),
  field: over(hazeWithField, level, { ...sunny, ball: [...ball.center, 50] }),
  open: spot(0, false), shaft: spot(0, true), movedOpen: spot(80, false), moved: spot(80, true),
  decal: over(decal, above, { ...sunny, box: room }),
  post: over(post, above, sunny),
  surface: over(surface, above, { ...sunny, box: { centre: [0, 0, 100], half: [2000, 2000, 0] } }),
  reusable: over(reusable, above, { ...sunny, box: { centre: [0, 0, -1], half: [2000, 2000, 1] } }),
  lake: over(lake, above, { ...sunny, box: room }),
  lakePost: over(lakePost, above, sunny),
};
// A plane has one side here: the box that stands for it has two.
frames.surface.passes[0].cull = 'back';
const results = drawDirect3d(Object.values(frames));
const drawn = Object.fromEntries(Object.keys(frames).map((name, i) => [name, results[i]]));
writePicture(path.join(folder, 'effects.png'), ...results.map((each) => picture(each)));

const channel = (name, index = 1) => [...drawn[name].texels].filter((_, i) => i % 4 === index);
const mean = (list) => list.reduce((sum, value) => sum + value) / list.length;
const gap = (a, b) => mean(a.map((value, i) => Math.abs(value - b[i])));

for (const [name, view] of [['smoke', outside], ['smokeInside', inside]]) {
  test(`an unlit volume follows Beer-Lambert up to the floor: ${name}`, () => {
    const box = new Box3(v([-100, -50, -100]), v([100, 50, 100]));
    const expected = view.map((world) => {
      const ray = new Ray(world.origin.clone(), world.direction.clone()).applyMatrix4(smokeAt.clone().invert());
      const steps = Array.from({ length: 400 }, (_, i) => 2 * i + 1).filter((t) => t < toFloor(world) && box.containsPoint(ray.at(t, new Vector3())));
      return 0.3 * Math.exp(-0.8 * 0.02 * steps.length);
    });
    assert.ok(mean(expected) < 0.29);
    assert.ok(gap(channel(name), expected) < 0.002, `${gap(channel(name), expected)}`);
  });
}

/** The light that a shadow takes from the pixels whose rays pass near a point. */
function lost(lit, shaded, point) {
  const near = level.map(({ origin, direction }) => new Ray(origin, direction).distanceToPoint(v(point)) < 12);
  const [before, after] = [lit, shaded].map((name) => mean(channel(name).filter((_, i) => near[i])));
  return 1 - after / before;
}

test('a ball in a spot light casts a shaft, which moves with the light', () => {
  const [right, left] = [[76, 0, 120], [4, 0, 120]];
  assert.ok(lost('open', 'shaft', right) > 0.1 && lost('open', 'shaft', left) < 0.02);
  assert.ok(lost('movedOpen', 'moved', left) > 0.1 && lost('movedOpen', 'moved', right) < 0.02);
});

test('the distance field shades fog only when it is switched on', () => {
  assert.ok(lost('sunlit', 'field', [40, 0, 100]) > 0.03);
  assert.ok(Math.abs(lost('sunlit', 'field', [-200, 0, 100])) < 0.01);
});

test('caustics keep the mean light, and are alike in all four forms', () => {
  const pattern = channel('post');
  assert.ok(gap(pattern, pattern.map(() => 0.3)) > 0.03);
  assert.ok(Math.abs(mean(pattern) - 0.3) < 0.04, `${mean(pattern)}`);
  assert.ok(gap(channel('decal'), pattern) < 0.003);
  assert.ok(gap(channel('surface'), pattern) < 0.003);
  assert.ok(gap(channel('reusable').map((factor) => 0.3 * factor), pattern) < 0.003);
});

test('water absorbs red, alike as a cage and as a pre-exposed post-process', () => {
  assert.ok(mean(channel('lake', 0)) < 0.5 * mean(channel('lake', 1)));
  assert.ok(gap(channel('lake'), channel('lakePost')) < 0.003);
});
