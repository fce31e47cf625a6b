// Solids in Godot, each beside a mesh of the same shape.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startGodot } from '../support/godot.js';
import { compare, count } from '../support/pictures.js';
import { compile, workFolder } from '../support/project.js';

const folder = workFolder('godot-solid');
const material = { type: 'pbr', color: [0.8, 0.1, 0.05], roughness: 0.6 };
let godot;

before(async () => {
  compile(folder, 'ball', { scene: { surface: { type: 'sphere', radius: 0.8, position: [0.3, 0, 0], material } } }, 'godot');
  godot = await startGodot(folder);
  await godot.install(folder, 'any/folder');
});
after(() => godot?.close());

const twins = `
    var marched: MeshInstance3D = graph("any/folder/ball", Vector3(0, 1, 0))
    var sphere: SphereMesh = SphereMesh.new()
    sphere.radius = 0.8
    sphere.height = 1.6
    var twin: Node3D = add(Node3D.new())
    shape(sphere, Vector3(0.3, 0, 0), Color(0.8, 0.1, 0.05)).reparent(twin)
    ground()`;

const isRed = ([r, g]) => r > 2 * g;

function assertLikeTwins(shots, labels, share, tolerance = 12) {
  for (const label of labels) {
    assert.ok(count(shots[label], isRed) > 500, `${label}: the ball is not seen`);
    const gap = compare(shots[label], shots[`${label} twin`], tolerance);
    assert.ok(gap.share < share, `${label}: ${JSON.stringify(gap)}`);
  }
}

test('cuts a mesh as its twin does, under any camera and transform', async () => {
  const shots = await godot.play('depth', `${twins}
    light(DirectionalLight3D.new(), Vector3(2, 4, 3)).shadow_enabled = false
    box(Vector3(2.6, 0.5, 0.9), Vector3(0.2, 1.1, 0.3), Color(0.1, 0.5, 0.1)).rotation.z = 0.4
    await shoot_twins("perspective", marched, twin)
    camera.set_orthogonal(4.0, 0.05, 50.0)
    await shoot_twins("orthographic", marched, twin)
    camera.set_frustum(0.09, Vector2(0.02, 0.01), 0.1, 50.0)
    await shoot_twins("off axis", marched, twin)
    camera.set_perspective(45.0, 0.05, 50.0)
    marched.rotation = Vector3(0.3, 0.5, 0.7)
    marched.scale = Vector3(1.6, 0.6, 1.0)
    await shoot_twins("stretched", marched, twin)
    marched.scale = Vector3(-1.3, 1.0, 0.8)
    await shoot_twins("mirrored", marched, twin)`);
  assertLikeTwins(shots, ['perspective', 'orthographic', 'off axis', 'stretched', 'mirrored'], 0.002);
});

test('the camera enters the cage, and its near and far planes may cut the shape', async () => {
  const shots = await godot.play('inside', `${twins}
    light(DirectionalLight3D.new(), Vector3(2, 4, 3)).shadow_enabled = false
    box(Vector3(0.1, 0.1, 0.1), Vector3(0.78, 1.55, 0.5), Color(0.1, 0.5, 0.1))
    camera.fov = 90.0
    for away: float in [0.84, 0.75]:
        look(Vector3(0.3 + away, 1 + away, away), Vector3(0.3, 1, 0))
        await shoot_twins(str(away), marched, twin)
    look(Vector3(0.3, 1, 2), Vector3(0.3, 1, 0))
    camera.far = 1.9
    await shoot_twins("far", marched, twin)
    camera.near = 1.3
    await shoot_twins("near", marched, twin)`);
  assertLikeTwins(shots, ['0.84', '0.75', 'far', 'near'], 0.004);
});

for (const [kind, energy] of [['Directional', 0.8], ['Spot', 4], ['Omni', 4]]) {
  test(`casts and receives the shadows of a ${kind}Light3D`, async () => {
    // SwiftShader misdraws a corner of the ground that is exactly beside the lamp, as it would be at a z of 2.
    const shots = await godot.play(`shadows-${kind}`, `${twins}
    var lamp: Light3D = light(${kind}Light3D.new(), Vector3(-2, 4, 2.1), ${energy})
    var bar: MeshInstance3D = box(Vector3(0.4, 0.05, 2.0), Vector3(-0.4, 2.1, 0.8))
    await shoot_twins("front", marched, twin)
    look(Vector3(-4, 3, 3), Vector3(0, 0.7, 0))
    await shoot_twins("side", marched, twin)
    lamp.shadow_enabled = false
    await shoot("unshadowed")`);
    // Compatibility sums a shadowed light in sRGB, so only like can be compared with like, and edges differ in blur.
    assertLikeTwins(shots, ['front', 'side'], 0.012, 30);
    assert.ok(count(shots.side, (rgb) => isRed(rgb) && rgb[0] > 180) > 800, 'the ball is lit');
    const isShaded = (rgb) => isRed(rgb) && rgb[0] < 75;
    assert.ok(count(shots.side, isShaded) > count(shots.unshadowed, isShaded) + 150, 'the bar shades the ball');
  });
}

test('the colour pass finds exactly the depth of the prepass', async () => {
  const shapes = [
    { type: 'twist', shape: { type: 'box', size: [0.9, 1.6, 0.5] } },
    { type: 'displace', amount: '0.05 * sin(9 * p.x + time)', shape: { type: 'sphere', position: ['0.6 * cos(time)', 0.3, 0.2] } },
  ];
  compile(folder, 'knot', { scene: { surface: { type: 'smooth_union', blend: 0.3, shapes, material } } }, 'godot');
  await godot.install(folder, 'any/folder');
  // Compatibility keeps what is at least as near as its prepass. Forward+ wants equality, so the test sets the function.
  const setDepthTest = `{
    const gl = document.querySelector('canvas').getContext('webgl2');
    gl.drawElements = (...draw) => {
      const own = gl.getParameter(gl.DEPTH_FUNC);
      if (window.depthTest && gl.getParameter(gl.COLOR_WRITEMASK)[0]) gl.depthFunc(gl[window.depthTest]);
      WebGL2RenderingContext.prototype.drawElements.apply(gl, draw);
      gl.depthFunc(own);
    };
  }`;
  const shots = await godot.play('prepass', `
    var knot: MeshInstance3D = graph("any/folder/knot", Vector3(0, 0.8, 0))
    knot.set("time", 0.7)
    knot.rotation = Vector3(0.3, 0.5, 0.7)
    knot.scale = Vector3(1.6, 1.2, 1.4)
    light(DirectionalLight3D.new(), Vector3(2, 4, 3)).shadow_enabled = false
    JavaScriptBridge.eval(${JSON.stringify(setDepthTest)}, true)
    for depth_test: String in ["", "EQUAL", "NOTEQUAL"]:
        JavaScriptBridge.eval("window.depthTest = '%s'" % depth_test, true)
        await shoot(depth_test if depth_test else "own")
    JavaScriptBridge.eval("delete document.querySelector('canvas').getContext('webgl2').drawElements", true)`);
  assert.ok(count(shots.own, isRed) > 2000, 'the knot is seen');
  assert.equal(compare(shots.own, shots.EQUAL, 0).differing, 0);
  assert.equal(count(shots.NOTEQUAL, isRed), 0);
});
