// The surface: three.js's own fragment shader run at the hit, and the materials of its depth and shadows.
import * as THREE from 'three';
import { cageFragment, cageVertex, cameraDepth, onCage, shadowMatrices } from './cage.js';

/** @import { Pass } from './cage.js' */
/** @import { Uniforms } from './parameters.js' */

const march = /* glsl */ `
  rg_Solid hit = rg_solid(RGT_CONTEXT, rgt_view(), rgt_on_cage);
  vec4 mvPosition = viewMatrix * vec4(hit.position, 1.0);
  #if NUM_CLIPPING_PLANES > 0
    vClipPosition = -mvPosition.xyz;
  #endif
`;

// three.js takes derivatives of the normal, so a miss beside a hit borrows its normal and lives to the end.
const litStart = /* glsl */ `
  float covered = float(hit.is_hit);
  vec3 hitNormal = hit.is_hit ? hit.normal : vec3(0.0);
  vec3 borrowed = dFdx(hitNormal) * dFdx(covered) + dFdy(hitNormal) * dFdy(covered);
  if (covered + fwidth(covered) == 0.0) discard;
  vec3 transformedNormal = mat3(viewMatrix) * (hit.is_hit ? hitNormal : borrowed + 1e-6);
  vec4 worldPosition = vec4(hit.position, 1.0);
  vViewPosition = -mvPosition.xyz;
  #ifndef HAS_NORMAL
    #define HAS_NORMAL
  #endif
  #include <shadowmap_vertex>
`;

/** What stands for these chunks of a standard material. `$&` is the chunk itself. */
const litChunks = {
  color_fragment: 'diffuseColor.rgb *= hit.albedo;',
  roughnessmap_fragment: 'float roughnessFactor = roughness * hit.roughness;',
  metalnessmap_fragment: 'float metalnessFactor = metalness * hit.metallic;',
  normal_fragment_begin: 'vec3 normal = normalize(transformedNormal);\nvec3 nonPerturbedNormal = normal;',
  emissivemap_fragment: 'totalEmissiveRadiance += hit.emission;',
  lights_physical_fragment: /* glsl */ `$&
    material.specularColor = vec3(0.08 * hit.specular);
    material.specularColorBlended = mix(material.specularColor, diffuseColor.rgb, metalnessFactor);
    material.specularF90 = mix(saturate(4.0 * hit.specular), 1.0, metalnessFactor);`,
  aomap_fragment: /* glsl */ `
    reflectedLight.indirectDiffuse *= hit.occlusion;
    reflectedLight.indirectSpecular *= computeSpecularOcclusion(saturate(dot(normal, geometryViewDir)), hit.occlusion, material.roughness);`,
};

const unlitChunks = { color_fragment: 'diffuseColor.rgb *= hit.emission;' };

const sharedChunks = {
  logdepthbuf_fragment: 'gl_FragDepth = rgt_camera_depth(hit.position);',
  opaque_fragment: 'if (!hit.is_hit) discard;\n$&',
};

/**
 * @param {string} shader
 * @param {string} mark
 * @param {string} replacement
 */
function replaced(shader, mark, replacement) {
  if (!shader.includes(mark)) throw new Error(`raygraph: the shaders of three.js r${THREE.REVISION} have no "${mark}"`);
  return shader.replace(mark, replacement);
}

/**
 * @param {Pass} pass
 * @param {Uniforms} uniforms
 * @param {boolean} isLit By three.js, rather than by the graph.
 */
export function solidMaterial(pass, uniforms, isLit) {
  const material = isLit ? new THREE.MeshStandardMaterial({ metalness: 1 }) : new THREE.MeshBasicMaterial();
  return onCage(material, pass, uniforms, (builtIn) => {
    let shader = replaced(builtIn, 'void main() {', `${shadowMatrices}${cameraDepth}$&${march}${isLit ? litStart : ''}#include <fog_vertex>`);
    for (const [chunk, text] of Object.entries({ ...sharedChunks, ...(isLit ? litChunks : unlitChunks) })) {
      shader = replaced(shader, `#include <${chunk}>`, text);
    }
    return shader;
  });
}

// A mesh keeps its own shadow off its lit side by casting with its back faces. A march finds the front, so it is moved
// away from the light by as much as its slope changes within the reach of the shadow filter.
const shadowDepth = /* glsl */ `
  vec3 away = projectionMatrix[2][3] == 0.0 ? vec3(0.0, 0.0, -1.0) : normalize(mvPosition.xyz);
  float facing = clamp(abs(dot(away, mat3(viewMatrix) * hit.normal)), 0.1, 1.0);
  float texel = clipTexel * (projectionMatrix * mvPosition).w / projectionMatrix[1][1];
  float bias = texel * (1.0 + (1.5 + rgt_shadow_radius) * sqrt(1.0 - facing * facing) / facing);
  gl_FragDepth = rg_buffer_depth(rgt_view(), hit.position + bias * (away * mat3(viewMatrix)));
`;

/**
 * Writes depth alone: for a shadow map if it has a `radius`, and otherwise just as the colour pass does.
 * @param {Pass} pass
 * @param {Uniforms} uniforms
 * @param {THREE.IUniform} [radius] That of the light's shadow filter, in texels.
 */
export function depthMaterial(pass, uniforms, radius) {
  return new THREE.ShaderMaterial({
    uniforms: { ...uniforms, rgt_shadow_radius: radius ?? { value: 0 } },
    side: THREE.BackSide,
    colorWrite: false,
    clipping: true,
    vertexShader: cageVertex,
    fragmentShader: /* glsl */ `${cageFragment(pass)}
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
uniform float rgt_shadow_radius;
${cameraDepth}
void main() {
  float clipTexel = abs(dFdy(rgt_clip.y / rgt_clip.w));
  ${march}
  if (!hit.is_hit) discard;
  #include <clipping_planes_fragment>
  ${radius ? shadowDepth : 'gl_FragDepth = rgt_camera_depth(hit.position);'}
  gl_FragColor = vec4(1.0);
}`,
  });
}

/** @type {WeakMap<THREE.Camera, THREE.LightShadow | undefined>} */
const shadowsByCamera = new WeakMap();

/**
 * three.js names the camera of a shadow pass, and not its light.
 * @param {THREE.Object3D} caster
 * @param {THREE.Camera} camera
 */
export function shadowRadius(caster, camera) {
  if (!shadowsByCamera.has(camera)) {
    let root = caster;
    while (root.parent) root = root.parent;
    shadowsByCamera.set(camera, undefined);
    root.traverse((/** @type {any} */ { isLight, shadow }) => {
      for (let i = 0; isLight && i < shadow?.getViewportCount(); i++) shadowsByCamera.set(shadow.getCamera(i), shadow);
    });
  }
  return shadowsByCamera.get(camera)?.radius ?? 1;
}
