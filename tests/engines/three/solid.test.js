// A marched surface beside its mesh twin.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { count, pixel } from '../support/pictures.js';
import { assertAlike, assertUnlike, threePage } from './page.js';

const { graph, pictures } = threePage('solid');
const material = { type: 'pbr', color: [0.8, 0.3, 0.1], roughness: 0.5 };
graph('ball', { parameters: { radius: { default: 0.7, min: 0.1, max: 1 } }, scene: { surface: { type: 'sphere', radius: 'radius', material } } });

/** Pictures come as marched, twin, marched, twin and so on. */
function assertTwins(shots, most) {
  for (let i = 0; i < shots.length; i += 2) assertAlike(shots[i], shots[i + 1], most);
}

for (const depth of ['default', 'reversed', 'logarithmic']) {
  test(`a sphere cuts meshes and shares shadows as its twin does, under ${depth} depth`, async () => {
    const [marched, twin, without] = await pictures(`depth-${depth}`, async ({ THREE, stage, load, twin, at, box, floor, light }, depth) => {
      const { scene, shoot } = stage(depth);
      scene.add(floor(), light('directional'), new THREE.AmbientLight(0xffffff, 0.5), at(box(2.4, 0.5, 0.5), 0, 0, 0.4), at(twin(0.5), 0.6, 0.3, 0));
      return [shoot([(await load('ball'))()]), shoot([twin()]), shoot()];
    }, depth);
    assertAlike(marched, twin, 60);
    assertUnlike(marched, without, 1000);
  });

  test(`the depth material writes just what the colour pass does, under ${depth} depth`, async () => {
    const [plain, equal, smaller] = await pictures(`equal-${depth}`, async ({ THREE, stage, load, floor, light }, depth) => {
      const { scene, shoot } = stage(depth);
      scene.add(floor(), light('directional'));
      const create = await load('ball');
      const ball = create();
      const prepass = ({ geometry, depthMaterial }) => Object.assign(new THREE.Mesh(geometry, depthMaterial), { renderOrder: -1 });
      const plain = shoot([ball]);
      ball.material.depthFunc = THREE.EqualDepth;
      return [plain, shoot([ball, prepass(ball)]), shoot([ball, prepass(create({ parameters: { radius: 0.69 } }))])];
    }, depth);
    assertAlike(plain, equal, 0, 0);
    assertUnlike(plain, smaller, 1000);
  });
}

for (const [kind, depth] of [['directional', 'default'], ['spot', 'default'], ['point', 'default'], ['spot', 'reversed'], ['point', 'logarithmic']]) {
  test(`it casts and receives a ${kind} light's shadows from any view, under ${depth} depth`, async () => {
    const shots = await pictures(`shadow-${kind}-${depth}`, async ({ stage, load, twin, at, box, floor, light }, [kind, depth]) => {
      const { scene, camera, shoot } = stage(depth);
      scene.add(floor(), light(kind), at(box(0.25, 0.1, 2), -0.7, 1.3, 0.4));
      const ball = (await load('ball'))();
      const shots = [shoot([ball]), shoot([twin()])];
      at(camera, -1, 4, -2).lookAt(0, -0.5, 0);
      shots.push(shoot([ball]), shoot([twin()]));
      ball.castShadow = false;
      shots.push(shoot([ball]));
      Object.assign(ball, { castShadow: true, receiveShadow: false });
      return [...shots, shoot([ball])];
    }, [kind, depth]);
    assertTwins(shots.slice(0, 4), 80);
    assertUnlike(shots[2], shots[4], 300);
    assertUnlike(shots[2], shots[5], 100);
  });
}

test('variance and unfiltered shadow maps, and a cascaded sun, work too', async () => {
  assertTwins(await pictures('shadow-kinds', async ({ THREE, stage, load, twin, at, box, floor, light }) => {
    const ball = (await load('ball'))();
    return [[THREE.VSMShadowMap, light('directional')], [THREE.BasicShadowMap, light('spot')], [THREE.PCFShadowMap, light('sun')]].flatMap(([type, lamp]) => {
      const { renderer, scene, shoot } = stage();
      renderer.shadowMap.type = type;
      scene.add(floor(), lamp, at(box(0.25, 0.1, 2), -0.7, 1.3, 0.4));
      return [shoot([ball]), shoot([twin()])];
    });
  }), 120);
});

test('a wide shadow filter leaves its lit side clean', async () => {
  assertTwins(await pictures('wide-filter', async ({ stage, load, twin, floor, light }) => {
    const { scene, shoot } = stage();
    const sun = light('directional');
    sun.shadow.radius = 5;
    scene.add(floor(), sun);
    return [shoot([(await load('ball'))()]), shoot([twin()])];
  }), 80);
});

test('it takes the environment, fog, tone mapping and clipping planes', async () => {
  const shots = await pictures('environment', async ({ THREE, stage, load, twin, floor }) => {
    const { renderer, scene, shoot } = stage();
    const sky = Uint8Array.from({ length: 4 * 64 * 32 }, (_, i) => [(i % 256), i / 32, 200, 255][i % 4]);
    scene.environment = Object.assign(new THREE.DataTexture(sky, 64, 32), { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });
    scene.fog = new THREE.Fog(0x406040, 3, 7);
    scene.add(floor(), new THREE.HemisphereLight(0xffffff, 0x000040));
    renderer.toneMapping = THREE.ACESFilmicToneMapping;
    renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(-1, 0, 0.25).normalize(), 0.3)];
    return [shoot([(await load('ball'))()]), shoot([twin()]), shoot()];
  });
  assertTwins(shots.slice(0, 2), 40);
  assertUnlike(shots[0], shots[2], 1000);
});

test('the camera flies into the cage, whose faces the near and far planes cut, with a mesh inside', async () => {
  const shots = await pictures('fly', async ({ stage, load, twin, at, box, light }) => {
    const { scene, camera, shoot } = stage();
    scene.add(light('directional', false), at(box(0.1, 0.1, 0.1), 0.15, 0, 0.55));
    const ball = (await load('ball'))({ parameters: { radius: 0.4 } });
    return [[2, 2.2], [1.12, 50], [1.05, 50], [1, 50], [0.9, 50]].flatMap(([z, far]) => {
      at(camera, 0.3, 0.1, z).lookAt(0.1, 0, 0);
      Object.assign(camera, { far }).updateProjectionMatrix();
      return [shoot([ball]), shoot([twin(0.4)])];
    });
  });
  assertTwins(shots, 60);
  for (const shot of shots) assert.ok(count(shot, ([r, , b]) => r > b + 20) > 800);
});

test('orthographic and off-axis cameras, and moved, turned, stretched and mirrored objects, are right', async () => {
  assertTwins(await pictures('transforms', async ({ THREE, stage, load, twin, at, box, floor, light }) => {
    const { scene, camera, shoot } = stage();
    scene.add(floor(), light('directional'), new THREE.AmbientLight(0xffffff, 0.5), box(3, 0.3, 0.3));
    const flat = at(new THREE.OrthographicCamera(-2, 2, 1.5, -1.5, 0.1, 20), 1, 2, 4);
    flat.lookAt(0, 0, 0);
    camera.updateMatrixWorld();
    const stereo = Object.assign(new THREE.StereoCamera(), { eyeSep: 1.5 });
    stereo.update(camera);
    const pair = [(await load('ball'))(), twin()];
    return [[flat, 1.5], [stereo.cameraL, 1.5], [camera, -1.5]].flatMap(([view, x]) => pair.map((object) => {
      at(object, 0.3, 0.1, -0.2).rotation.set(0.3, 0.8, 0.5);
      object.scale.set(x, 0.6, 1);
      return shoot([object], view);
    }));
  }), 70);
});

test('instances, clones and an instanced mesh keep their own values, and a geometry can be the cage', async () => {
  const [marched, twins, caged] = await pictures('instances', async ({ THREE, stage, load, twin, at, floor, light }) => {
    const { scene, shoot } = stage();
    scene.add(floor(), light('directional'));
    const create = await load('ball');
    const first = at(create({ parameters: { radius: 0.3 } }), -1.2, 0, 0);
    const second = at(first.clone(), 0, 0, 0);
    second.parameters.radius = 0.6;
    const many = new THREE.InstancedMesh(first.geometry, first.material, 1);
    many.setMatrixAt(0, new THREE.Matrix4().makeTranslation(1.2, 0, 0));
    Object.assign(many, { castShadow: true, customDepthMaterial: first.customDepthMaterial });
    const third = at(create({ parameters: { radius: 0.6 }, geometry: new THREE.IcosahedronGeometry(0.8) }), 0, 0, 0);
    return [shoot([first, second, many]), shoot([at(twin(0.3), -1.2, 0, 0), twin(0.6), at(twin(0.3), 1.2, 0, 0)]), shoot([first, third, many])];
  });
  assertAlike(marched, twins, 80);
  assertAlike(marched, caged, 10);
});

test('a shape in world space stays put while the cage moves, and follows the time', async () => {
  graph('portal', { scene: { bounds: { min: [-2, -2, -2], max: [2, 2, 2] }, surface: { type: 'sphere', radius: 0.7, position: [0, '0.1 * time', 0], space: 'world', material } } });
  assertTwins(await pictures('world', async ({ stage, load, twin, at, floor, light }) => {
    const { scene, shoot } = stage();
    scene.add(floor(), light('directional'));
    const portal = at((await load('portal'))({ time: 0 }), 0.6, 0.2, -0.3);
    portal.rotation.y = 0.7;
    portal.scale.set(1, 0.8, 1.3);
    const shots = [shoot([portal]), shoot([twin()])];
    portal.time = 3;
    return [...shots, shoot([portal]), shoot([at(twin(), 0, 0.3, 0)])];
  }), 60);
});

test("the graph's own lighting ignores the scene's, and is encoded once", async () => {
  const lights = [{ type: 'ambient_light', color: [1, 1, 1], intensity: 0.5 }];
  graph('own', { scene: { lights, surface: { type: 'sphere', radius: 0.7, material: { type: 'lambert', color: [1, 0.4, 0] } } } }, '--lighting', 'graph');
  const [shot] = await pictures('own-lighting', async ({ stage, load, light }) => [stage().shoot([(await load('own'))(), light('directional')])]);
  pixel(shot, 80, 50).forEach((value, channel) => assert.ok(Math.abs(value - [188, 124, 0][channel]) <= 1, `${value}`));
});
