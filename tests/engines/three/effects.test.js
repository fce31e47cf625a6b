// Volumes, fog, caustics and water among meshes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare, count, pixel } from '../support/pictures.js';
import { assertAlike, assertUnlike, threePage } from './page.js';

const { graph, pictures, run } = threePage('effects');
const linear = (byte) => (byte < 10.4 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
const assertNear = (value, wanted, tolerance) => assert.ok(Math.abs(value - wanted) <= tolerance, `${value} is not ${wanted}`);
const effects = (name, ...list) => graph(name, { scene: { effects: list } });

effects('smoke', { type: 'volume', size: [2, 2, 2], density: 0.5 });
effects('fog', { type: 'fog', density: 0.1, steps: 16 });
effects('caustics', { type: 'caustics', water_level: 0 });

for (const depth of ['default', 'reversed', 'logarithmic']) {
  test(`a stretched volume dims by Beer and Lambert's law up to the scene's depth, under ${depth} depth`, async () => {
    const shots = await pictures(`volume-${depth}`, async ({ THREE, stage, load, at }, depth) => {
      const { camera, shoot } = stage(depth);
      const smoke = (await load('smoke'))();
      smoke.scale.set(1, 1, 1.5);
      const wall = new THREE.Mesh(new THREE.PlaneGeometry(9, 9), new THREE.MeshBasicMaterial());
      return [[5, -3], [5, 0.5], [5, 2], [0.6, -3]].map(([eye, z]) => {
        at(camera, 0, 0, eye).lookAt(0, 0, -1);
        return shoot([smoke, at(wall, 0, 0, z)]);
      });
    }, depth);
    [3, 1, 0, 2].forEach((metres, i) => assertNear(linear(pixel(shots[i], 80, 60)[0]), Math.exp(-0.5 * metres), 0.01));
  });
}

test('each eye of an array camera, and an orthographic one, sees the depth of its own view', async () => {
  const [eyes, flat] = await pictures('cameras', async ({ THREE, stage, load, at }) => {
    const { scene, shoot } = stage();
    scene.add((await load('smoke'))(), new THREE.Mesh(new THREE.PlaneGeometry(9, 9), new THREE.MeshBasicMaterial()));
    const eyes = [5, 0.5].map((z, i) => Object.assign(at(new THREE.PerspectiveCamera(40, 2 / 3), 0, 0, z), { viewport: new THREE.Vector4(80 * i, 0, 80, 120) }));
    for (const eye of eyes) eye.updateMatrixWorld();
    return [shoot([], new THREE.ArrayCamera(eyes)), shoot([], at(new THREE.OrthographicCamera(-2, 2, 1.5, -1.5), 0, 0, 5))];
  });
  for (const [shot, x, metres] of [[eyes, 40, 1], [eyes, 120, 0.4], [flat, 110, 1], [flat, 125, 0]]) assertNear(linear(pixel(shot, x, 60)[0]), Math.exp(-0.5 * metres), 0.01);
});

test("a thick volume shows the scene's ambient light and environment", async () => {
  effects('thick', { type: 'fog', size: [2, 2, 2], density: 30, color: [1, 1, 1], anisotropy: 0 });
  const [ambient, environment] = await pictures('sky', async ({ THREE, stage, load }) => {
    const { scene, shoot } = stage();
    const thick = (await load('thick'))();
    const ambient = shoot([thick, new THREE.AmbientLight(0xffffff, 0.4 * Math.PI)]);
    const sky = new THREE.DataTexture(new Uint8Array(4 * 64 * 32).fill(51), 64, 32);
    scene.environment = Object.assign(sky, { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });
    return [ambient, shoot([thick])];
  });
  assertNear(linear(pixel(ambient, 80, 60)[0]), 0.4, 0.01);
  assertNear(linear(pixel(environment, 80, 60)[0]), 0.2, 0.01);
  assert.deepEqual(pixel(ambient, 2, 2), [0, 0, 0]);
});

for (const kind of ['spot', 'point', 'directional', 'sun']) {
  test(`a mesh in a moving ${kind} light casts a shaft in fog`, async () => {
    const [open, left, right] = await pictures(`shaft-${kind}`, async ({ stage, load, at, box, light }, kind) => {
      const { scene, camera, shoot } = stage();
      at(camera, 0, 0, 5).lookAt(0, 0, 0);
      Object.assign(camera, { far: 9 }).updateProjectionMatrix();
      const lamp = at(light(kind), -1.5, 3, 0);
      scene.add(lamp, (await load('fog'))());
      const plank = at(box(0.6, 0.05, 8), 0, 1, 0);
      const shots = [shoot(), shoot([plank])];
      lamp.position.x = 1.5;
      return [...shots, shoot([plank])];
    }, kind);
    const glow = (shot, x) => [-2, -1, 0, 1, 2].reduce((sum, step) => sum + linear(pixel(shot, x + step, 60 + step)[0]), 0);
    assert.ok(glow(open, 105) > 0.05);
    assert.ok(glow(left, 105) < 0.6 * glow(open, 105));
    assert.ok(glow(right, 55) < 0.6 * glow(right, 105));
  });
}

test('a canvas shows fog as a linear render target does, under tone mapping', async () => {
  const [direct, composed, clear] = await pictures('composer', async ({ THREE, stage, load, floor, twin, light }) => {
    const { EffectComposer } = await import('/node_modules/three/examples/jsm/postprocessing/EffectComposer.js');
    const { RenderPass } = await import('/node_modules/three/examples/jsm/postprocessing/RenderPass.js');
    const { OutputPass } = await import('/node_modules/three/examples/jsm/postprocessing/OutputPass.js');
    const { renderer, scene, camera, shoot } = stage();
    renderer.toneMapping = THREE.ACESFilmicToneMapping;
    const clear = shoot([floor(), twin(), light('spot')]);
    scene.add(floor(), twin(), light('spot'), (await load('fog'))());
    const direct = shoot();
    const composer = new EffectComposer(renderer);
    composer.addPass(new RenderPass(scene, camera));
    composer.addPass(new OutputPass());
    composer.render();
    return [direct, renderer.domElement.toDataURL(), clear];
  });
  assertAlike(direct, composed, 0, 4);
  assertUnlike(direct, clear, 5000);
});

test('caustics keep the mean light, and spare what is dry or in shadow', async () => {
  const [plain, lit] = await pictures('caustics', async ({ THREE, stage, load, at, box, floor, light }) => {
    const { scene, camera, shoot } = stage();
    at(camera, 0, 9, 0).lookAt(0, 0, 0);
    const sun = Object.assign(light('directional'), { intensity: 0.8 });
    scene.add(floor(), at(sun, -4, 4, 0), new THREE.AmbientLight(0xffffff, 0.1), at(box(2, 0.1, 2), -1, 1, 0));
    return [shoot(), shoot([(await load('caustics'))({ time: 1 })])];
  });
  assertUnlike(plain, lit, 4000);
  const changed = (left, right) => count(lit, (rgb, x, y) => x > left && x < right && Math.abs(y - 60) < 12 && Math.abs(rgb[0] - pixel(plain, x, y)[0]) > 1);
  assert.equal(changed(44, 76), 0);
  assert.equal(changed(86, 108), 0);
  const total = (shot) => shot.data.reduce((sum, byte, i) => sum + (i % 4 ? 0 : linear(byte)), 0);
  assertNear(total(lit) / total(plain), 1, 0.08);
});

test('caustics are the same as a decal, a full-screen pass and a water surface', async () => {
  effects('decal', { type: 'caustics', water_level: 0, size: [2, 3, 2] });
  const [plain, decal, screen, surface, half] = await pictures('caustic-forms', async ({ THREE, stage, load, floor, light }) => {
    const { scene, shoot } = stage();
    scene.add(floor(), light('directional'));
    const create = await load('decal');
    const plane = (x) => new THREE.PlaneGeometry(20, 20).rotateX(-Math.PI / 2).translate(x, 0, 0);
    return [shoot(), ...[{}, { fullScreen: true }, { surface: plane(0) }, { surface: plane(10.3) }].map((shape) => shoot([create({ time: 1, ...shape })]))];
  });
  assertUnlike(plain, decal, 800);
  assertAlike(decal, screen, 10);
  assertAlike(decal, surface, 10);
  assert.ok(compare(plain, half, 12).differing < 0.7 * compare(plain, decal, 12).differing);
});

test('the water pass draws the caustics too', async () => {
  const boxed = (type, edge) => ({ type, water_level: 0, size: [edge, 2, edge] });
  effects('inside', boxed('water', 3), boxed('caustics', 2));
  effects('outside', boxed('water', 2), boxed('caustics', 3));
  const passes = await run(({ load }) => Promise.all(['inside', 'outside'].map(async (name) => Object.keys((await load(name))().passes))));
  assert.deepEqual(passes, [['water'], ['water']]);
});

test("water tints what is under it, the graph's own surface too, from above and below", async () => {
  const surface = { type: 'sphere', radius: 0.6, material: { type: 'lambert', color: [0.8, 0.8, 0.8] } };
  graph('pond', { scene: { surface, effects: [{ type: 'water', water_level: 0 }, { type: 'caustics', water_level: 0 }] } });
  const [wet, dry, under] = await pictures('water', async ({ THREE, stage, load, at, box, floor, light }) => {
    const { scene, camera, shoot } = stage();
    scene.background = new THREE.Color(0.4, 0.6, 0.9);
    scene.add(floor(), light('directional'), new THREE.HemisphereLight(0xffffff, 0x303030), at(box(0.3, 2, 0.3, 0xe04030), 1.2, 0, 0));
    const pond = (await load('pond'))({ time: 1 });
    const wet = shoot([pond]);
    const ball = pond.clone().clear();
    const dry = shoot([ball]);
    at(camera, 1, -0.5, 4).lookAt(0, -0.3, 0);
    return [wet, dry, shoot([pond])];
  });
  const tinted = (shot) => count(shot, ([r, , b], _, y) => y > 90 && b > r + 30);
  assert.equal(tinted(dry), 0);
  assert.ok(tinted(wet) > 3500 && tinted(under) > 3500);
  assert.deepEqual(pixel(wet, 78, 38), pixel(dry, 78, 38));
});
