// Unreal's cameras and draw states: left-handed, Z up, centimetres, camera-relative, with reversed infinite depth.
import { Euler, Matrix4, Quaternion, Vector3, Vector4 } from 'three';
import { compileHlsl } from '../support/direct3d.js';

export const [width, height] = [128, 96];
export const v = (list) => new Vector3(...list);

export function transform({ position = [0, 0, 0], turn = [0, 0, 0], scale = [1, 1, 1] } = {}) {
  return new Matrix4().compose(v(position), new Quaternion().setFromEuler(new Euler(...turn)), v(scale));
}

/** Its matrices multiply a column, so their elements are the rows of Unreal's. */
export function camera({ eye, target = [0, 0, 0], tangent = 0.6, orthoWidth, offAxis = 0, aspect = width / height }) {
  const forward = v(target).sub(v(eye)).normalize();
  const right = v([0, 0, 1]).cross(forward).normalize();
  const toView = new Matrix4().makeBasis(right, forward.clone().cross(right), forward).transpose();
  const projection = orthoWidth
    ? new Matrix4(2 / orthoWidth, 0, 0, 0, 0, 2 * aspect / orthoWidth, 0, 0, 0, 0, -1e-4, 1, 0, 0, 0, 1)
    : new Matrix4(1 / tangent, 0, offAxis, 0, 0, aspect / tangent, 0, 0, 0, 0, 0, 10, 0, 0, 1, 0);
  const toClip = projection.clone().multiply(toView);
  const fromClip = toClip.clone().invert();
  const point = (x, y, depth) => v([x, y, depth]).applyMatrix4(fromClip).add(v(eye));
  return {
    eye, forward, right, toView, projection, toClip, fromClip, point,
    /** What `visit` gives for each pixel's ray, which starts at the near plane. */
    map: (visit, columns = width, rows = height) => Array.from({ length: columns * rows }, (_, i) => {
      const [x, y] = [2 * (i % columns + 0.5) / columns - 1, 1 - 2 * (Math.floor(i / columns) + 0.5) / rows];
      const origin = point(x, y, 1);
      return visit({ origin, direction: point(x, y, 0.5).sub(origin).normalize(), at: (depth) => point(x, y, depth) }, i);
    }),
    depthOf(position) {
      const clip = new Vector4(...position.clone().sub(v(eye)), 1).applyMatrix4(toClip);
      return clip.z / clip.w;
    },
  };
}

function boxTriangles({ centre, half }) {
  return [0, 1, 2].flatMap((axis) => [1, -1].flatMap((side) => (
    [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]].map(([a, b]) => {
      const corner = [side, a * side, b];
      return centre.map((middle, i) => middle + half[i] * corner[(i + 3 - axis) % 3]);
    }))));
}

/** Compiles both stages of translated materials, without `precise`, with which Wine draws nothing. */
export function compiled(...shaders) {
  const stages = compileHlsl(shaders.flatMap(({ job }) => [job('vertex'), { ...job('pixel'), defines: { precise: '' } }]));
  return shaders.map((shader, i) => ({ ...shader, vertex: stages[2 * i], pixel: stages[2 * i + 1] }));
}

const blends = { BLEND_MODULATE: 'multiply', BLEND_ALPHA_COMPOSITE: 'premultiplied' };
const four = (value) => [value, 0, 0, 0].flat().slice(0, 4);

/** A frame that draws one material. `set` has parameters by their names in Unreal. */
export function frame(shader, view, options) {
  const { box = { centre: [0, 0, 0], half: [1, 1, 1] }, object = transform(), set = {}, textures, isShadow = false } = options;
  const { sun = [0, 0, 0], toSun = [0, 0, 1], sky = 0, ball = [0, 0, -1e6, 1], behind = [0, 0, 0, 0] } = options;
  const { material, isPost, vertex, pixel, values } = shader;
  const unknown = Object.keys(set).find((name) => !values.some((node) => node.parameter_name === name));
  if (unknown) throw new Error(`The material has no parameter ${unknown}`);
  const toCamera = v(view.eye).negate();
  const uniforms = {
    ResolvedView: [
      ...[view.toClip, view.fromClip, view.toView, view.projection].flatMap((matrix) => matrix.elements),
      ...[[...view.forward], 0, toSun, sun, [1, 1, 1], [width, height, 1 / width, 1 / height]].flatMap(four),
      ...[0, 1, 2].flatMap(() => [0, 0, 0, sky]), 4,
    ],
    Primitive: [-1, 1].flatMap((side) => four(box.centre.map((middle, i) => middle + side * box.half[i]))).slice(0, 7),
    InstanceToTranslatedWorld: new Matrix4().makeTranslation(toCamera).multiply(object).elements,
    PreViewTranslation: [...toCamera],
    IsShadowPass: Number(isShadow),
    FieldBall: [...v(ball).add(toCamera), ball[3]],
    Values: values.flatMap((node) => four(set[node.parameter_name] ?? node.default_value)),
  };
  const pass = {
    vertex, pixel, uniforms, textures,
    attributes: { POSITION: isPost ? [[-1, -1, 0], [-1, 3, 0], [3, -1, 0]] : boxTriangles(box) },
    cull: material.two_sided ? 'none' : 'back',
    frontIsAnticlockwise: object.determinant() < 0,
    depthTest: material.disable_depth_test || isPost ? 'always' : 'greaterEqual',
    blend: blends[material.blend_mode] ?? 'replace',
  };
  return { width, height, clearDepth: 0, clearColor: behind, passes: [pass] };
}

export const texture = (list, columns = width, rows = height) => (
  { width: columns, height: rows, texels: Float32Array.from(list.flatMap(four)) });

export function picture({ texels }, tone = (value) => Math.max(value, 0) ** 0.45) {
  return { width, height, data: Uint8Array.from(texels, (value, i) => (i % 4 === 3 ? 255 : 255 * Math.min(tone(value), 1))) };
}
