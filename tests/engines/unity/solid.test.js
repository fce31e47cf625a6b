// Draws the generated stages through Direct3D 11 under Unity's matrices, and compares each pixel with traced balls.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Euler, Matrix4, Quaternion } from 'three';
import { compileHlsl, drawDirect3d } from '../support/direct3d.js';
import { compile, workFolder } from '../support/project.js';
import { cagePass, camera, size, trace, vector } from './camera.js';
import { saveFrames } from './pictures.js';
import { job, material, pipelines, programs, targets, triangles } from './project.js';

// In Unity's axes. No mirror or turn maps them onto themselves.
const balls = [
  { at: [-0.5, 0, 0.2], radius: 0.6, color: [0.8, 0.2, 0.1] },
  { at: [0.7, 0.3, -0.6], radius: 0.35, color: [0.1, 0.7, 0.2] },
  { at: [0.3, 0.9, 0.7], radius: 0.25, color: [0.1, 0.2, 0.9] },
];
const folder = workFolder('unity-solid');
const inGraph = ([x, y, z]) => [x, y, -z];
compile(folder, 'balls', {
  parameters: {
    place: { kind: 'point', default: inGraph(balls[1].at), min: -1, max: 1 },
    tint: { kind: 'color', default: balls[0].color },
  },
  scene: {
    surface: {
      type: 'union',
      shapes: balls.map(({ at, radius, color }, index) => ({
        type: 'sphere', radius, position: index === 1 ? 'place' : inGraph(at),
        material: { type: 'lambert', color: index === 0 ? 'tint' : color },
      })),
    },
  },
}, targets);

// So many that the graph keeps them in a data texture.
const crowd = Array.from({ length: 150 }, (_, index) => ({
  at: [0.9, 1.7, 2.9].map((pace) => 1.5 * Math.sin(pace * index + index * index)), radius: 0.12 + 0.001 * index,
}));
compile(folder, 'crowd', {
  scene: { surface: { type: 'union', shapes: crowd.map(({ at, radius }) => ({ type: 'sphere', radius, position: inGraph(at) })) } },
}, 'unity-urp');

const placed = (scale) => new Matrix4().compose(
  vector([0.2, -0.1, 0.3]), new Quaternion().setFromEuler(new Euler(0.3, 0.5, -0.2)), vector(scale));
const eye = [1, 1.5, -4];
const situations = {
  'reversed depth': { lens: { eye } },
  'a flipped projection': { lens: { eye, flipped: true } },
  'OpenGL depth': { lens: { eye, gl: true } },
  'an orthographic camera': { lens: { eye, ortho: true, half: 1.8, flipped: true } },
  'the second eye, off axis': { lens: { eye, shift: 0.15 }, stereo: true },
  'a mirrored, unevenly scaled object': { lens: { eye }, scale: [-1.4, 0.6, 1] },
  'a camera in the cage': { lens: { eye: [0.8, 0, 0.1], target: [-0.5, 0, 0.7], near: 0.05, half: 1.2 } },
  'a far plane through the cage': { lens: { eye, far: 4.7 } },
};
const toLight = vector([0.3, 0.8, -0.5]).normalize();
const moved = new Matrix4().makeTranslation(-0.2, 0.1, 0);

const passes = {
  urp: { UniversalForwardOnly: 'color', DepthOnly: 'depth', DepthNormalsOnly: 'normal', ShadowCaster: '', MotionVectors: 'motion' },
  builtin: { ForwardBase: 'color', ForwardAdd: 'color', ShadowCaster: '', MotionVectors: 'motion' },
};
const expected = {
  '': () => [],
  color: ({ ball, normal }) => ball.color.map((part) => part * Math.max(normal.dot(toLight), 0)),
  depth: ({ position }, view) => [view.depthOf(position)],
  normal: ({ normal }) => normal.toArray(),
  motion: ({ position }, view) => {
    const step = position.clone().applyMatrix4(view.toClip).sub(position.clone().applyMatrix4(moved).applyMatrix4(view.toClip));
    return [step.x / 2, (view.gl ? step.y : -step.y) / 2];
  },
};

const jobs = new Map();
function wanted(file, stage, defines) {
  const key = JSON.stringify([file, stage, defines]);
  if (!jobs.has(key)) jobs.set(key, job(file, stage, defines));
  return jobs.get(key);
}

function drawing(pipeline, files, mode, { lens, scale = [1, 1, 1], stereo, uniforms = {}, before, graph = 'balls' }) {
  const view = camera(lens);
  const toWorld = placed(scale);
  const last = moved.clone().multiply(toWorld).elements;
  const now = view.toClip.elements;
  const eyes = [...new Matrix4().elements, ...now];
  const defines = { ...(lens.gl && { SHADER_API_GLCORE: 1 }), ...(stereo && { STEREO_INSTANCING_ON: 1 }) };
  const pass = cagePass(view, toWorld, triangles(folder, `${graph}.${pipeline}.cage.asset`), material(folder, `${graph}.${pipeline}.shader`), {
    _MainLightColor: [1, 1, 1], _LightColor0: [1, 1, 1], _MainLightPosition: toLight.toArray(), _WorldSpaceLightPos0: toLight.toArray(),
    unity_StereoMatrixVP: eyes, _StereoNonJitteredVP: eyes, _StereoPreviousVP: eyes, stand_in_first_eye: 1,
    _NonJitteredViewProjMatrix: now, _PrevViewProjMatrix: now, _NonJitteredVP: now, _PreviousVP: now,
    unity_MatrixPreviousM: last, _PreviousM: last, unity_MotionVectorsParams: [0, 1], ...uniforms,
  });
  const stages = [wanted(files.ShadowCaster, 'vs', defines), wanted(files[mode], 'ps', defines)];
  return { pipeline, mode, view, toWorld, pass, stages, before };
}

const sunEye = toLight.clone().multiplyScalar(0.6).toArray();
const sun = {
  lens: { eye: sunEye, ortho: true, half: 1.8, near: 0.1, far: 4, flipped: true },
  before: 5,
  uniforms: {
    _LightDirection: toLight.toArray(), _ShadowBias: [-0.05, 0], unity_LightShadowBias: [-0.05 / 3.9, 1, 0],
  },
};
const drawings = pipelines.flatMap((pipeline) => {
  const files = programs(folder, `balls.${pipeline}.shader`);
  assert.deepEqual(Object.keys(files).sort(), Object.keys(passes[pipeline]).sort());
  return [
    ...Object.entries(situations).flatMap(([name, situation]) => Object.keys(files).map((mode) => (
      { name, ...drawing(pipeline, files, mode, situation) }))),
    { name: 'sun', ...drawing(pipeline, files, 'ShadowCaster', sun) },
  ];
});
const crowded = drawing('urp', programs(folder, 'crowd.urp.shader'), 'DepthOnly', { lens: { eye }, graph: 'crowd' });
drawings.push(crowded);
const shaders = new Map(compileHlsl([...jobs.values()]).map((shader) => [shader.job, shader]));
drawDirect3d(drawings.map(({ view, pass, stages }) => ({
  width: size, height: size, clearDepth: view.farDepth,
  passes: [{
    ...pass, vertex: shaders.get(stages[0]), pixel: shaders.get(stages[1]), depthTest: view.gl ? 'lessEqual' : 'greaterEqual',
  }],
}))).forEach((frame, index) => { drawings[index].frame = frame; });
saveFrames(folder, 'colour', drawings.filter(({ mode }) => mode === 'UniversalForwardOnly').map(({ frame }) => frame));

/** Calls `check` for each pixel that surely shows a ball, and asserts that those which surely do not are untouched. */
function eachHit({ view, toWorld, frame, mode, before }, check, shapes = balls) {
  let hits = 0;
  for (let pixel = 0; pixel < size * size; pixel++) {
    const hit = trace(view, toWorld, shapes, pixel, before);
    if (hit.isEdge) continue;
    if (hit.ball) check(hit, pixel);
    else assert.equal(frame.depth[pixel], view.farDepth, `${mode} drew on the empty pixel ${pixel}`);
    hits += Boolean(hit.ball);
  }
  assert.ok(hits > 300, `only ${hits} pixels show a ball`);
}

test('a data texture reaches the shader through its .meta', () => {
  const { view, frame, pass } = crowded;
  assert.deepEqual(Object.keys(pass.textures), ['_rg_data']);
  eachHit(crowded, (hit, pixel) => assert.ok(view.pointAt(pixel, frame.depth[pixel]).distanceTo(hit.position) < 0.01, `pixel ${pixel}`), crowd);
});

for (const pipeline of pipelines) {
  for (const name of Object.keys(situations)) {
    test(`${pipeline}: every pass is right under ${name}`, () => {
      const all = drawings.filter((one) => one.pipeline === pipeline && one.name === name);
      for (const one of all) {
        const { view, frame, mode } = one;
        eachHit(one, (hit, pixel) => {
          const off = view.pointAt(pixel, frame.depth[pixel]).distanceTo(hit.position);
          assert.ok(off < 0.01, `${mode}: pixel ${pixel} is ${off} from the ball`);
          const kind = passes[pipeline][mode];
          expected[kind](hit, view).forEach((value, at) => {
            const got = frame.texels[4 * pixel + at];
            assert.ok(Math.abs(got - value) < (kind === 'motion' ? 0.003 : 0.02), `${mode}: pixel ${pixel} has ${got}, not ${value}`);
          });
        });
        // URP's sun marches from before the near plane, so only its shadow pass may differ.
        if (pipeline === 'builtin' || mode !== 'ShadowCaster') assert.deepEqual(frame.depth, all[0].frame.depth, mode);
      }
    });
  }

  test(`${pipeline}: the sun's shadow is biased, and keeps what is before its near plane`, () => {
    const one = drawings.find((each) => each.pipeline === pipeline && each.name === 'sun');
    let flattened = 0;
    eachHit(one, (hit, pixel) => {
      const depth = Math.min(one.view.depthOf(hit.position.addScaledVector(toLight, -0.05)), 1);
      flattened += depth === 1;
      assert.ok(Math.abs(one.frame.depth[pixel] - depth) < 0.003, `pixel ${pixel} has ${one.frame.depth[pixel]}, not ${depth}`);
    });
    assert.ok(flattened > 20);
  });
}
