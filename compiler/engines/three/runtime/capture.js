// The depth and linear colour of what is opaque. WebGL cannot read them while it draws, so they are drawn again.
import * as THREE from 'three';

/** @typedef {{ target: THREE.WebGLRenderTarget, camera?: THREE.Camera, frame?: number }} Capture */

// Kept on the renderer, so that the effects of all graphs share one capture.
const capturesKey = Symbol.for('raygraph.captures.1');
const sizesKept = 3;

/**
 * @param {THREE.WebGLRenderer & { [capturesKey]?: Capture[] }} renderer
 * @param {THREE.Vector4} viewport
 */
function captureOfSize(renderer, { width, height }) {
  const captures = (renderer[capturesKey] ??= []);
  const found = captures.findIndex(({ target }) => target.width === width && target.height === height);
  const hasFloats = renderer.extensions.has('EXT_color_buffer_float') || renderer.extensions.has('EXT_color_buffer_half_float');
  const capture = found >= 0 ? captures.splice(found, 1)[0] : {
    target: new THREE.WebGLRenderTarget(width, height, {
      type: hasFloats ? THREE.HalfFloatType : THREE.UnsignedByteType,
      depthTexture: new THREE.DepthTexture(width, height, THREE.FloatType),
    }),
  };
  captures.unshift(capture);
  for (const { target } of captures.splice(sizesKept)) target.dispose();
  return capture;
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Scene} scene
 * @param {THREE.Camera} camera
 * @param {THREE.WebGLRenderTarget} target
 */
function drawOpaque(renderer, scene, camera, target) {
  /** @type {[any, string, boolean][]} */
  const settings = [
    [renderer.xr, 'enabled', false], [renderer.shadowMap, 'autoUpdate', false], [renderer.info, 'autoReset', false],
    [renderer, 'autoClear', true], [renderer, 'autoClearColor', true], [renderer, 'autoClearDepth', true],
    [scene, 'matrixWorldAutoUpdate', false], [camera, 'matrixWorldAutoUpdate', false],
  ];
  scene.traverseVisible((/** @type {any} */ object) => {
    for (const material of [object.material].flat()) if (material?.transparent) settings.push([material, 'visible', false]);
  });
  const before = settings.map(([owner, key]) => owner[key]);
  const [outer, face, level] = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
  try {
    for (const [owner, key, value] of settings) owner[key] = value;
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
  } finally {
    settings.forEach(([owner, key], index) => (owner[key] = before[index]));
    renderer.setRenderTarget(outer, face, level);
    if (camera.viewport) renderer.state.viewport(camera.viewport);
  }
}

/**
 * Call it while the scene is being drawn. It draws once for each frame and camera.
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Scene} scene
 * @param {THREE.Camera} camera
 */
export function captureOpaque(renderer, scene, camera) {
  const capture = captureOfSize(renderer, camera.viewport ?? renderer.getCurrentViewport(new THREE.Vector4()));
  if (capture.camera !== camera || capture.frame !== renderer.info.render.frame) {
    drawOpaque(renderer, scene, camera, capture.target);
    Object.assign(capture, { camera, frame: renderer.info.render.frame });
  }
  return capture.target;
}
