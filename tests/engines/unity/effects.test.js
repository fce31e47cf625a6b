// Draws each effect through Direct3D 11 over a scene that is traced here: a floor, and a ball above it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Matrix4, Plane, Ray, Sphere } from 'three';
import { compileHlsl, drawDirect3d } from '../support/direct3d.js';
import { compile, workFolder } from '../support/project.js';
import { cagePass, camera, size, vector } from './camera.js';
import { saveFrames } from './pictures.js';
import { job, material, pipelines, programs, targets, triangles } from './project.js';

const folder = workFolder('unity-effects');
const pool = { type: 'caustics', water_level: 1 };
const graphs = {
  cloud: ['media', { type: 'volume', size: [2, 2, 2], position: [0.5, 0.5, 0.4], density: 0.5, edge: 0 }],
  haze: ['media', { type: 'fog', density: 0.1, ambient: 0, anisotropy: 0 }],
  ripples: ['caustics', pool],
  pond: ['water', { type: 'water', water_level: 1, size: [3, 2, 3] }],
};
for (const [name, [, effect]] of Object.entries(graphs)) compile(folder, name, { scene: { effects: [effect] } }, targets);

const ball = new Sphere(vector([0.3, 1.7, 0]), 0.4);
const floor = new Plane(vector([0, 1, 0]), 0);
const pixels = [...Array(size * size).keys()];
function rayOf(view, pixel) {
  const near = view.pointAt(pixel, 1 - view.farDepth);
  return new Ray(near, view.pointAt(pixel, view.farDepth).sub(near).normalize());
}
const opaque = (ray) => ray.intersectSphere(ball, vector([])) ?? ray.intersectPlane(floor, vector([]));

/** A texture of what a camera sees. As in Unity, its row 0 is the picture's bottom. */
function capture(view, shade) {
  const upright = (pixel) => (view.flipped ? pixel : (size - 1 - Math.floor(pixel / size)) * size + (pixel % size));
  return { width: size, height: size, texels: Float32Array.from(pixels.flatMap((pixel) => shade(opaque(rayOf(view, upright(pixel)))))) };
}
const clamp = (depth) => Math.min(Math.max(depth, 0), 1);
const depthOf = (view) => capture(view, (point) => [point ? clamp(view.depthOf(point)) : view.farDepth, 0, 0, 0]);

function spotLight(pipeline, place, hasShadow) {
  const way = ball.center.clone().sub(vector(place)).normalize();
  const light = camera({ eye: place, target: ball.center.toArray(), half: 0.7, near: 0.2, far: 8, flipped: true });
  const map = hasShadow ? depthOf(light) : undefined;
  const [outer, inner] = [0.83, 0.88];
  const second = (...parts) => [0, 0, 0, 0, ...parts];
  return pipeline === 'urp' ? {
    textures: { stand_in_shadow_map: map },
    uniforms: {
      _AdditionalLightsCount: 1, _AdditionalLightsPosition: second(...place, 1), _AdditionalLightsColor: second(12, 10, 7),
      _AdditionalLightsAttenuation: second(1 / 64, 0, 1 / (inner - outer), -outer / (inner - outer)),
      _AdditionalLightsSpotDir: second(...way.negate()), stand_in_world_to_shadow: light.glToClip.elements,
    },
  } : {
    textures: { _RaygraphShadowAtlas: map },
    uniforms: {
      _RaygraphLighting: [1, 1, size], _RaygraphLightColor: [9, 7.5, 5, 0], _RaygraphLightPlace: [...place, 8],
      _RaygraphLightWay: way.toArray(), _RaygraphLightCone: [outer, inner, 1], _RaygraphWorldToTile: light.glToClip.elements,
    },
  };
}

const way = [0.2, 0.96, 0.196];
const sun = { uniforms: { _MainLightColor: [1, 1, 1], _LightColor0: [1, 1, 1], _MainLightPosition: way, _WorldSpaceLightPos0: way, stand_in_sky: [0.2, 0.3, 0.4] } };
const lenses = [{ flipped: true }, {}, { gl: true }].map((lens) => ({ eye: [0.5, 2.4, -5], target: [0, 1.2, 0], ...lens }));
const places = [[-1, 3.2, 0], [1.6, 3.2, 0]];
const floorColor = (point) => (point ? [point.x > 0 ? 0.8 : 0.05, 0.3, point.y > 0.5 ? 0.8 : 0.05, 1] : [0, 0, 0, 1]);

const jobs = [];
const drawings = pipelines.flatMap((pipeline) => Object.entries(graphs).flatMap(([name, [part]]) => {
  const shader = `${name}.${part}.${pipeline}.shader`;
  const [file] = Object.values(programs(folder, shader));
  const stages = (defines) => ['vs', 'ps'].map((stage) => jobs.push(job(file, stage, defines)) - 1);
  const direct3d = stages({});
  const lights = name === 'haze' ? places.flatMap((place) => [true, false].map((hasShadow) => spotLight(pipeline, place, hasShadow))) : [sun];
  return (name === 'cloud' ? lenses : [lenses[0]]).flatMap((lens) => lights.map((light) => {
    const view = camera(lens);
    const corners = triangles(folder, `${name}.${part}.${pipeline}.cage.asset`);
    const pass = cagePass(view, new Matrix4(), corners, material(folder, shader), light.uniforms);
    const color = capture(view, floorColor);
    pass.textures = { ...pass.textures, ...light.textures, _CameraDepthTexture: depthOf(view), _CameraOpaqueTexture: color, _GrabTexture: color };
    return { pipeline, name, view, pass, stages: lens.gl ? stages({ SHADER_API_GLCORE: 1 }) : direct3d };
  }));
}));
const shaders = compileHlsl(jobs);
drawDirect3d(drawings.map(({ pass, stages }) => ({
  width: size, height: size, passes: [{ ...pass, blend: 'premultiplied', vertex: shaders[stages[0]], pixel: shaders[stages[1]] }],
}))).forEach((frame, index) => { drawings[index].frame = frame; });

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

for (const pipeline of pipelines) {
  const drawn = (name) => drawings.filter((one) => one.pipeline === pipeline && (one.name === name || !name));
  saveFrames(folder, pipeline, drawn().map(({ frame }) => frame));

  test(`${pipeline}: a volume absorbs up to the scene's depth`, () => {
    for (const { view, frame } of drawn('cloud')) {
      let cut = 0;
      for (const pixel of pixels) {
        const ray = rayOf(view, pixel);
        const sides = [0.5, 0.5, -0.4].map((centre, axis) => (
          [-1, 1].map((side) => (centre + side - ray.origin.getComponent(axis)) / ray.direction.getComponent(axis))));
        const [enter, leave] = [Math.max(...sides.map((pair) => Math.min(...pair))), Math.min(...sides.map((pair) => Math.max(...pair)))];
        const end = Math.min(leave, opaque(ray)?.distanceTo(ray.origin) ?? leave);
        cut += end > enter && end < leave;
        const alpha = 1 - Math.exp(-0.5 * Math.max(end - enter, 0));
        assert.ok(Math.abs(frame.texels[4 * pixel + 3] - alpha) < 0.02, `pixel ${pixel} has ${frame.texels[4 * pixel + 3]}, not ${alpha}`);
      }
      assert.ok(cut > 200);
    }
  });

  test(`${pipeline}: endless fog covers the screen once`, () => {
    const [{ view, frame }] = drawn('haze');
    for (const pixel of pixels) {
      const ray = rayOf(view, pixel);
      const reach = opaque(ray)?.distanceTo(ray.origin);
      if (reach < 10) assert.ok(Math.abs(frame.texels[4 * pixel + 3] - 1 + Math.exp(-0.1 * reach)) < 0.025, `pixel ${pixel}`);
      else assert.ok(frame.texels[4 * pixel + 3] > 0.5, `pixel ${pixel}`);
    }
  });

  test(`${pipeline}: a ball in a moving spot light casts a shaft`, () => {
    const all = drawn('haze');
    places.forEach((place, index) => {
      const [shadowed, open] = all.slice(2 * index);
      const kept = (from) => {
        const behind = ball.center.clone().lerp(vector(from), -0.6);
        const near = pixels.filter((pixel) => rayOf(open.view, pixel).distanceToPoint(behind) < 0.15);
        return mean(near.map((pixel) => shadowed.frame.texels[4 * pixel] / open.frame.texels[4 * pixel]));
      };
      assert.ok(kept(place) < 0.75, `${kept(place)} of the light is left in the shaft`);
      assert.ok(kept(places[1 - index]) > 0.95, `${kept(places[1 - index])} of the light is left beside it`);
    });
  });

  test(`${pipeline}: caustics keep the mean light, and leave what is above the water`, () => {
    const [{ view, frame }] = drawn('ripples');
    const gains = (where) => pixels.filter((pixel) => where(opaque(rayOf(view, pixel)))).map((pixel) => 2 * frame.texels[4 * pixel + 1]);
    const below = gains((point) => point?.y < 0.01 && point.z < 4);
    assert.ok(Math.abs(mean(below) - 1) < 0.15 && Math.max(...below) > 1.3, `${mean(below)}, at most ${Math.max(...below)}`);
    assert.deepEqual(new Set(gains((point) => point?.y > 1.2)), new Set([1]));
  });

  test(`${pipeline}: water shows the scene below it, the right way round`, () => {
    const [{ view, frame }] = drawn('pond');
    const texel = (point, channel) => mean(pixels.filter((pixel) => rayOf(view, pixel).distanceToPoint(vector(point)) < 0.15)
      .map((pixel) => frame.texels[4 * pixel + channel]));
    assert.equal(texel([0.8, 1, -1.2], 3), 1);
    assert.ok(texel([0.8, 1, -1.2], 0) > 2 * texel([-0.8, 1, -1.2], 0));
    assert.equal(texel(ball.center.toArray(), 3), 0);
  });
}
