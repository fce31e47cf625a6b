// Volumes, fog, caustics and water: transparent passes that rework the opaque picture behind them.
import * as THREE from 'three';
import { boxGeometry, cameraDepth, onCage } from './cage.js';
import { captureOpaque } from './capture.js';
import { hostCode } from './host.js';

/** @import { Pass } from './cage.js' */
/** @import { Uniforms } from './parameters.js' */
/** @typedef {{ geometry?: THREE.BufferGeometry, surface?: THREE.BufferGeometry, fullScreen?: boolean }} Shape */

/** Each gives the linear colour `after` it, and the share of what is behind that is `kept`. */
const effectCode = {
  media: /* glsl */ `
  vec4 medium = rg_media_pixel(RGT_CONTEXT, view, on_ray, gl_FragCoord.xy);
  float kept = 1.0 - medium.a;
  vec3 after = medium.rgb + kept * behind;`,
  caustics: /* glsl */ `
  vec3 factor = rg_caustics_pixel(RGT_CONTEXT, view, on_ray, pixel_size);
  float kept = min(min(factor.r, factor.g), min(factor.b, 1.0));
  vec3 after = factor * behind;`,
  water: /* glsl */ `
  vec4 water = rg_water_pixel(RGT_CONTEXT, view, on_ray, pixel_size);
  float kept = float(water.a == 0.0);
  vec3 after = mix(water.rgb, behind, kept);`,
};

/** @typedef {keyof typeof effectCode} Effect */

/** @param {Effect} effect */
const effectFragment = (effect) => /* glsl */ `${hostCode}${cameraDepth}
vec3 rgt_shown(vec3 color) {
  #ifdef TONE_MAPPING
    color = toneMapping(color);
  #endif
  return linearToOutputTexel(vec4(max(color, 0.0), 1.0)).rgb;
}

void main() {
  rg_View view = rgt_view();
  vec2 clip = rgt_clip.xy / rgt_clip.w;
  vec2 pixel_size = 2.0 / vec2(textureSize(rgt_opaque_depth, 0));
  #ifdef RGT_FULL_SCREEN
    vec3 on_ray = rg_screen_point(view, clip);
  #else
    vec3 on_ray = rgt_on_cage;
  #endif
  #ifdef RGT_SURFACE
    gl_FragDepth = rgt_camera_depth(on_ray);
  #endif
  vec3 behind = rgt_scene_color(clip);
  ${effectCode[effect]}
  // A canvas blends after tone mapping and sRGB. This makes the sum what blending in linear light would show.
  gl_FragColor = vec4(rgt_shown(after) - kept * rgt_shown(behind), 1.0 - kept);
}`;

/**
 * Makes a mesh draw an effect.
 * @param {THREE.Mesh} mesh
 * @param {Effect} effect
 * @param {Pass} pass
 * @param {Uniforms} uniforms
 * @param {Shape} shape
 * @param {Set<{ dispose(): void }>} owned
 */
export function drawEffect(mesh, effect, pass, uniforms, shape, owned) {
  const surface = effect === 'media' ? undefined : shape.surface;
  const given = surface ?? shape.geometry;
  const box = shape.fullScreen ? null : pass.box;
  const isFullScreen = !given && !box;
  mesh.geometry = given ?? (box ? boxGeometry(box) : new THREE.PlaneGeometry(2, 2));
  if (!given) owned.add(mesh.geometry);

  /** @type {Uniforms} */
  const opaque = { rgt_opaque_depth: { value: null }, rgt_opaque_color: { value: null } };
  const material = onCage(new THREE.MeshStandardMaterial(), pass, { ...uniforms, ...opaque }, () => effectFragment(effect));
  mesh.material = Object.assign(material, {
    defines: { ...material.defines, RGT_FULL_SCREEN: isFullScreen, RGT_SURFACE: Boolean(surface) },
    side: surface || isFullScreen ? THREE.DoubleSide : THREE.BackSide,
    forceSinglePass: true, transparent: true, depthTest: Boolean(surface), depthWrite: false, fog: false,
    blending: THREE.CustomBlending, blendSrc: THREE.OneFactor, blendDst: THREE.OneMinusSrcAlphaFactor,
  });
  owned.add(material);

  // A boxed medium is sorted among the transparent meshes. The rest lies under them.
  mesh.renderOrder = { caustics: -3, water: -2, media: isFullScreen ? -1 : 0 }[effect];
  mesh.frustumCulled = !isFullScreen;
  mesh.raycast = () => {};
  // An effect casts nothing, even where `castShadow` is set on a whole tree.
  mesh.customDepthMaterial = mesh.customDistanceMaterial = new THREE.MeshDepthMaterial({ colorWrite: false, depthWrite: false });
  owned.add(mesh.customDepthMaterial);
  material.onBeforeRender = (renderer, scene, camera) => {
    material.colorWrite = !scene.overrideMaterial;
    if (!material.colorWrite) return;
    const target = captureOpaque(renderer, scene, camera);
    opaque.rgt_opaque_depth.value = target.depthTexture;
    opaque.rgt_opaque_color.value = target.texture;
  };
}
