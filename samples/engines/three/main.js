// A marched blob over a pond, in a spot light that sweeps through haze.
import * as THREE from 'three';
import createBlob from './generated/blob.js';
import createHaze from './generated/haze.js';
import createPond from './generated/pond.js';

const scene = new THREE.Scene();
scene.background = new THREE.Color('#141c2c');

const blob = createBlob({ parameters: { tint: '#e8603c' } });
blob.position.y = 1.2;
scene.add(blob, createPond(), createHaze());

const stone = new THREE.MeshStandardMaterial({ color: '#b8b0a0' });
for (const [x, y, z, width, depth] of [[0, -1.3, 0, 4, 4], [-11, -0.5, 0, 18, 40], [11, -0.5, 0, 18, 40], [0, -0.5, -11, 4, 18], [0, -0.5, 11, 4, 18]]) {
  const slab = new THREE.Mesh(new THREE.BoxGeometry(width, 1, depth), stone);
  slab.position.set(x, y, z);
  slab.receiveShadow = true;
  scene.add(slab);
}

const sun = new THREE.DirectionalLight('#b8d0ff', 1.2);
sun.position.set(3, 6, 3);
const spot = new THREE.SpotLight('#ffd8a0', 160, 0, 0.35, 0.3);
sun.castShadow = spot.castShadow = true;
spot.target = blob;
scene.add(sun, spot, new THREE.HemisphereLight('#6080c0', '#202020', 0.6));

const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 20);
camera.position.set(2, 3, 6);
camera.lookAt(0, 0.7, 0);

const renderer = new THREE.WebGLRenderer();
renderer.shadowMap.enabled = true;
renderer.toneMapping = THREE.NeutralToneMapping;
document.body.append(renderer.domElement);

function resize() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

renderer.setAnimationLoop((milliseconds) => {
  const angle = milliseconds / 3000;
  spot.position.set(-3 * Math.cos(angle), 4.5, -1.5 * Math.sin(angle));
  blob.parameters.melt = 0.4 + 0.3 * Math.sin(4 * angle);
  renderer.render(scene, camera);
});
