// What the shaders of all passes share: the cage, and three.js's matrices as the core takes them.
import * as THREE from 'three';

/** @typedef {{ code: string, key: string, box: number[] | null }} Pass `box` is a least and a greatest corner. */

/** @param {number[]} box */
export function boxGeometry(box) {
  const bounds = new THREE.Box3().setFromArray(box);
  const geometry = new THREE.BoxGeometry(...bounds.getSize(new THREE.Vector3()));
  geometry.clearGroups();
  const { x, y, z } = bounds.getCenter(new THREE.Vector3());
  return geometry.translate(x, y, z);
}

const varyings = /* glsl */ `
flat varying mat4 rgt_to_world;
flat varying mat4 rgt_to_object;
varying vec3 rgt_on_cage;
varying vec4 rgt_clip;
`;

export const cageVertex = /* glsl */ `${varyings}
invariant gl_Position;
void main() {
  mat4 model = modelMatrix;
  #ifdef USE_INSTANCING
    model *= instanceMatrix;
  #endif
  rgt_to_world = model;
  rgt_to_object = inverse(model);
  vec4 world = model * vec4(position, 1.0);
  rgt_on_cage = world.xyz;
  #ifdef RGT_FULL_SCREEN
    rgt_clip = vec4(position.xy, 0.0, 1.0);
  #else
    rgt_clip = projectionMatrix * (viewMatrix * world);
  #endif
  // The core clips the ray. The near and far planes must not clip the cage.
  gl_Position = vec4(rgt_clip.xy, 1e-4, rgt_clip.w);
}
`;

/**
 * The start of a fragment shader. After it, a varying of three.js's chunks is a variable that we can set for the hit.
 * @param {Pass} pass
 */
export const cageFragment = (pass) => /* glsl */ `${varyings}
uniform mat4 projectionMatrix;
uniform vec3 rgt_clock;
${pass.code}
rg_View rgt_view() {
  #ifdef USE_REVERSED_DEPTH_BUFFER
    return rg_View(projectionMatrix * viewMatrix, vec2(1.0, 0.0), true);
  #else
    return rg_View(projectionMatrix * viewMatrix, vec2(-1.0, 1.0), true);
  #endif
}

#undef varying
#define varying
`;

/** Follows the chunk logdepthbuf_pars_fragment. */
export const cameraDepth = /* glsl */ `
float rgt_camera_depth(const vec3 position) {
  #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    if (projectionMatrix[2][3] != 0.0) return 0.5 * logDepthBufFC * log2(max(1.0 - (viewMatrix * vec4(position, 1.0)).z, 1.0));
  #endif
  return rg_buffer_depth(rgt_view(), position);
}
`;

/** The vertex stage's uniforms that the chunk shadowmap_vertex reads. */
export const shadowMatrices = /* glsl */ `
#if NUM_SPOT_LIGHT_COORDS > 0
  uniform mat4 spotLightMatrix[NUM_SPOT_LIGHT_COORDS];
#endif
#if NUM_DIR_LIGHT_SHADOWS > 0
  uniform mat4 directionalShadowMatrix[NUM_DIR_LIGHT_SHADOWS];
#endif
#if NUM_POINT_LIGHT_SHADOWS > 0
  uniform mat4 pointShadowMatrix[NUM_POINT_LIGHT_SHADOWS];
#endif
`;

/**
 * Gives a built-in material our shaders. It keeps the lights, environment and fog that three.js binds for its kind.
 * @template {THREE.Material} M
 * @param {M} material
 * @param {Pass} pass
 * @param {Record<string, THREE.IUniform>} uniforms
 * @param {(builtIn: string) => string} fragment
 */
export function onCage(material, pass, uniforms, fragment) {
  material.side = material.shadowSide = THREE.BackSide;
  material.allowOverride = false; // Any other material would show the cage.
  material.customProgramCacheKey = () => pass.key;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = cageVertex;
    shader.fragmentShader = cageFragment(pass) + fragment(shader.fragmentShader);
  };
  return material;
}
