// The wired material, drawn under Unreal's matrices, against a ball and a box that are solved here.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { Box3, Matrix3, Ray, Sphere, Vector3 } from 'three';
import { drawDirect3d } from '../support/direct3d.js';
import { writePicture } from '../support/pictures.js';
import { compile, workFolder } from '../support/project.js';
import { build, translate } from './editor.js';
import { camera, compiled, frame, picture, transform, v } from './stage.js';

const folder = workFolder('unreal-solid');
const ballShape = { type: 'sphere', radius: 'radius', position: [0.6, 0.5, -0.2] };
const boxShape = { type: 'box', size: [0.6, 0.4, 1], position: [-0.5, 0, 0.3] };
const parameters = { radius: { default: 0.4, min: 0.1, max: 0.5 } };
compile(folder, 'pair', { parameters, scene: { surface: { type: 'union', shapes: [ballShape, boxShape] } } }, 'unreal');
const bounds = { min: [-2, -2, -2], max: [2, 2, 2] };
compile(folder, 'fixed', { parameters, scene: { bounds, surface: { ...ballShape, space: 'world' } } }, 'unreal');
const assets = { ...build(folder, 'pair'), ...build(folder, 'fixed') };
const [pair, fixed] = compiled(...['pair', 'fixed'].map((name) => translate(assets[`M_${name}`], path.join(folder, `${name}.hlsl`))));

const brick = new Box3(v([-80, -20, -20]), v([-20, 80, 20]));

function solve({ origin, direction }, object, radius, hasBrick) {
  const ray = new Ray(origin.clone(), direction.clone()).applyMatrix4(object.clone().invert());
  const ball = new Sphere(v([60, -20, 50]), radius);
  const onBall = ray.intersectSphere(ball, new Vector3());
  const onBrick = hasBrick && ray.intersectBox(brick, new Vector3());
  const isBall = onBall && (!onBrick || onBall.distanceTo(ray.origin) < onBrick.distanceTo(ray.origin));
  const hit = isBall ? onBall : onBrick;
  if (!hit) return null;
  const side = (axis) => Number(Math.abs(hit[axis] - brick.max[axis]) < 1e-4) - Number(Math.abs(hit[axis] - brick.min[axis]) < 1e-4);
  const normal = isBall ? hit.clone().sub(ball.center) : v([...'xyz'].map(side));
  return { position: hit.applyMatrix4(object), normal: normal.applyNormalMatrix(new Matrix3().getNormalMatrix(object)) };
}

const eye = [130, -260, 170];
const far = [2e8, -1e8, 5e6];
const cases = {
  perspective: { eye },
  'moved and turned': { eye, object: { position: [20, 30, -10], turn: [0.4, -0.7, 1.9] } },
  'scaled unevenly': { eye, object: { turn: [0.2, 0.3, 0.5], scale: [0.6, 1.1, 1.9] } },
  mirrored: { eye, object: { turn: [0, 0.3, 0.5], scale: [-1, 1.2, 1] } },
  orthographic: { eye, orthoWidth: 340 },
  'off axis': { eye, offAxis: 0.3 },
  'with a parameter set': { eye, radius: 0.25 },
  '2,000 km out': { eye: far.map((x, i) => x + eye[i]), target: far, object: { position: far, turn: [0, 0, 0.3] } },
  'from inside': { eye: [70, 65, 0], target: [-20, -20, 20], tangent: 1.4 },
  'from inside, mirrored': { eye: [-70, 65, 0], target: [20, -20, 20], tangent: 1.4, object: { scale: [-1, 1, 1.3] } },
  'from inside, orthographic': { eye: [60, 60, 50], target: [60, -20, 50], orthoWidth: 160 },
  'with a shape fixed in the world': { eye: [160, -330, 200], target: [60, -20, 50], tangent: 0.3, isFixed: true, object: { position: [50, 0, 30], turn: [0, 0, 1] } },
  ...Object.fromEntries([135, 120, 112, 106, 100].map((x) => [
    `on the way in, at ${x} cm`, { eye: [x, x - 35, 70], target: [-20, 0, 10], tangent: 1.2 }])),
};
const light = camera({ eye: [-200, -300, 500], orthoWidth: 340 });
const drawn = drawDirect3d([
  ...Object.values(cases).map((each) => frame(each.isFixed ? fixed : pair, camera(each), {
    box: assets[each.isFixed ? 'SM_fixed' : 'SM_pair'].box, object: transform(each.object), set: each.radius && { radius: each.radius },
  })),
  frame(pair, light, { box: assets.SM_pair.box, isShadow: true }),
]);
writePicture(path.join(folder, 'normals.png'), ...drawn.map((each) => picture(each, (value) => 0.5 + 0.5 * value)));

function compare(view, { texels, depth }, expected, agrees) {
  const verdicts = view.map((ray, i) => {
    const hit = expected(ray);
    if (!hit && !texels[4 * i + 3]) return null;
    return Boolean(hit && texels[4 * i + 3] && agrees(hit, ray.at(depth[i]), v(texels.subarray(4 * i, 4 * i + 3)), ray));
  }).filter((verdict) => verdict !== null);
  const wrong = verdicts.filter((verdict) => !verdict).length;
  assert.ok(verdicts.length > 500, `only ${verdicts.length} pixels show the shape`);
  assert.ok(wrong < 0.03 * verdicts.length, `${wrong} of ${verdicts.length} pixels are wrong`);
}

Object.entries(cases).forEach(([name, each], index) => test(`outline, depth and normal: ${name}`, () => {
  const object = transform(each.isFixed ? {} : each.object);
  compare(camera(each), drawn[index], (ray) => solve(ray, object, 100 * (each.radius ?? 0.4), !each.isFixed),
    (hit, position, normal) => hit.position.distanceTo(position) < 1 && hit.normal.dot(normal) > 0.99);
}));

test('a shadow pass has the outline, at a depth that leaves the lit side lit', () => {
  compare(light, drawn.at(-1), (ray) => solve(ray, transform(), 40, true),
    (hit, position, normal, ray) => position.sub(hit.position).dot(ray.direction) > -1);
});
