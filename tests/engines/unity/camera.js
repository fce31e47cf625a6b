// Unity's matrices: a left-handed world, a right-handed view, and a projection adapted to the graphics API.
import { Matrix4, Vector3 } from 'three';

export const size = 96;
export const vector = (parts) => new Vector3(...parts);

function viewMatrix(eye, target) {
  const forward = vector(target).sub(vector(eye)).normalize();
  const right = new Vector3(0, 1, 0).cross(forward).normalize();
  const up = forward.clone().cross(right);
  return new Matrix4().makeBasis(right, up, forward.negate()).setPosition(...eye).invert();
}

/** `flipped` is how Direct3D draws into a texture, so that its row 0 is the picture's bottom, as in OpenGL. */
export function camera({ eye, target = [0, 0, 0], near = 0.3, far = 30, half = 0.45, shift = 0, ortho, gl, flipped }) {
  const edges = [shift - half, shift + half, half, -half];
  const projection = ortho ? new Matrix4().makeOrthographic(...edges, near, far)
    : new Matrix4().makePerspective(...edges.map((edge) => edge * near), near, far);
  const view = viewMatrix(eye, target);
  const glToClip = projection.clone().multiply(view);
  if (!gl) projection.premultiply(new Matrix4().set(1, 0, 0, 0, 0, flipped ? -1 : 1, 0, 0, 0, 0, -0.5, 0.5, 0, 0, 0, 1));
  const toClip = projection.clone().multiply(view);
  const toWorld = toClip.clone().invert();
  const unproject = (pixel, z) => new Vector3(
    (2 * (pixel % size) + 1) / size - 1, 1 - (2 * Math.floor(pixel / size) + 1) / size, z).applyMatrix4(toWorld);
  return {
    gl, flipped, toClip, glToClip,
    farDepth: gl ? 1 : 0,
    depthOf: (point) => (gl ? 0.5 + 0.5 * point.clone().applyMatrix4(toClip).z : point.clone().applyMatrix4(toClip).z),
    pointAt: (pixel, depth) => unproject(pixel, gl ? 2 * depth - 1 : depth),
    uniforms: {
      unity_MatrixVP: toClip.elements,
      glstate_matrix_projection: projection.elements,
      _WorldSpaceCameraPos: eye,
      _ProjectionParams: [flipped ? -1 : 1, near, far, 1 / far],
      _ScreenParams: [size, size],
      _ScaledScreenParams: [size, size],
    },
  };
}

/** Unity swaps the winding under a mirrored transform and a flipped projection. */
export function cagePass(view, toWorld, corners, material, uniforms) {
  return {
    attributes: { POSITION: corners },
    cull: 'front',
    frontIsAnticlockwise: (toWorld.determinant() < 0) !== Boolean(view.flipped),
    textures: material.textures,
    uniforms: {
      ...material.uniforms, ...view.uniforms, ...uniforms,
      unity_ObjectToWorld: toWorld.elements,
      unity_WorldToObject: toWorld.clone().invert().elements,
    },
  };
}

/** The first of some balls on a pixel's ray, from the near plane on, or from `before` units ahead of it. */
export function trace(view, toWorld, balls, pixel, before = 0) {
  const toObject = toWorld.clone().invert();
  const near = view.pointAt(pixel, 1 - view.farDepth);
  const far = view.pointAt(pixel, view.farDepth);
  const origin = near.addScaledVector(far.clone().sub(near).normalize(), -before).applyMatrix4(toObject);
  const way = far.applyMatrix4(toObject).sub(origin);
  const length = way.length();
  way.normalize();
  const hits = balls.map((ball) => {
    const offset = origin.clone().sub(vector(ball.at));
    const along = -offset.dot(way);
    const miss = Math.sqrt(Math.max(offset.lengthSq() - along ** 2, 0));
    return { ball, miss, t: along - Math.sqrt(ball.radius ** 2 - miss ** 2) };
  });
  const isEdge = hits.some(({ ball, miss }) => Math.abs(miss - ball.radius) < 0.03);
  const [first] = hits.filter(({ t }) => t > 0 && t < length).sort((a, b) => a.t - b.t);
  if (!first) return { isEdge };
  const local = origin.addScaledVector(way, first.t);
  const normal = local.clone().sub(vector(first.ball.at)).transformDirection(toObject.transpose());
  return { isEdge, ball: first.ball, local, normal, position: local.clone().applyMatrix4(toWorld) };
}
