// Runs in the page: a small scene, and pictures of it.
import * as THREE from 'three';
import { SunLight } from '/node_modules/three/examples/jsm/lights/SunLight.js';

export const [width, height] = [160, 120];
const renderers = new Map();

/** One renderer for each kind of depth, so that tests share compiled programs. */
function rendererFor(depth) {
  if (!renderers.has(depth)) {
    const renderer = new THREE.WebGLRenderer({ reversedDepthBuffer: depth === 'reversed', logarithmicDepthBuffer: depth === 'logarithmic' });
    if (depth === 'reversed' && !renderer.capabilities.reversedDepthBuffer) throw new Error('this browser has no reversed depth');
    renderer.setSize(width, height, false);
    renderer.shadowMap.enabled = true;
    renderers.set(depth, renderer);
  }
  renderers.get(depth).shadowMap.type = THREE.PCFShadowMap;
  return Object.assign(renderers.get(depth), { toneMapping: THREE.NoToneMapping, autoClear: true, clippingPlanes: [] });
}

export function at(object, x, y, z) {
  object.position.set(x, y, z);
  return object;
}

export function mesh(geometry, material) {
  return Object.assign(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial(material)), { castShadow: true, receiveShadow: true });
}

export const box = (x, y, z, color = 0x3060e0) => mesh(new THREE.BoxGeometry(x, y, z), { color });
export const floor = (y = -1) => at(box(12, 0.2, 12, 0xb0b0b0), 0, y - 0.1, 0);
export const load = async (name) => (await import(`/${encodeURIComponent(name)}.js`)).default;

/** The mesh twin of the graph `ball`. */
export const twin = (radius = 0.7) => mesh(new THREE.SphereGeometry(radius, 96, 64), { color: new THREE.Color(0.8, 0.3, 0.1), roughness: 0.5 });

export function light(kind, castShadow = true) {
  const made = {
    directional: () => new THREE.DirectionalLight(0xffffff, 2.5),
    spot: () => new THREE.SpotLight(0xffffff, 60, 0, 0.7, 0.2),
    sun: () => new SunLight(0xffffff, 2.5),
    point: () => new THREE.PointLight(0xffffff, 60),
  }[kind]();
  return Object.assign(at(made, -2, 4, 1.5), { castShadow });
}

export function stage(depth = 'default') {
  const renderer = rendererFor(depth);
  const scene = new THREE.Scene();
  const camera = at(new THREE.PerspectiveCamera(40, width / height, 0.1, 50), 1, 1.6, 4);
  camera.lookAt(0, -0.2, 0);
  /** A PNG of the scene with these objects in it. */
  const shoot = (objects = [], view = camera) => {
    for (const object of objects) scene.add(object);
    renderer.render(scene, view);
    scene.remove(...objects);
    return renderer.domElement.toDataURL();
  };
  return { renderer, scene, camera, shoot };
}
