// Volumes, fog, caustics and water in Godot, under the engine's lights.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startGodot } from '../support/godot.js';
import { compare, count, pixel } from '../support/pictures.js';
import { compile, workFolder } from '../support/project.js';

const folder = workFolder('godot-effects');
const effects = {
  slab: { type: 'volume', size: [2, 2, 2], density: 0.5, color: 0.8, steps: 8, shadow_steps: 2, ambient_density: 0 },
  fog: { type: 'fog', density: 0.15, ambient: 0, anisotropy: 0, steps: 16 },
  decal: { type: 'caustics', water_level: 1, size: [3, 2, 3] },
  post: { type: 'caustics', water_level: 0.6 },
  water: { type: 'water', water_level: 0.6, absorption: [1.5, 0.3, 0.2] },
};
let godot;

before(async () => {
  for (const [name, effect] of Object.entries(effects)) compile(folder, name, { scene: { effects: [effect] } }, 'godot');
  godot = await startGodot(folder);
  await godot.install(folder, 'effects');
});
after(() => godot?.close());

const linear = (code) => ((code / 255 + 0.055) / 1.055) ** 2.4;
const near = (found, wanted, gap) => assert.ok(Math.abs(found - wanted) < gap, `${found} is not ${wanted}`);

/** The mean linear value of a channel over 9 by 9 pixels, or more. */
function patch(picture, [x, y], channel = 1, radius = 4) {
  let sum = 0;
  for (let i = -radius; i <= radius; i++) for (let j = -radius; j <= radius; j++) sum += linear(pixel(picture, x + i, y + j)[channel]);
  return sum / (2 * radius + 1) ** 2;
}

/** Statements that note where points of the world are on the screen. */
const places = (points) => Object.entries(points).map(([name, point]) => `
    results["${name}"] = [camera.unproject_position(Vector3(${point})).x, camera.unproject_position(Vector3(${point})).y]`).join('');

test('a volume follows Beer-Lambert in linear light, takes the sky, and stops at a mesh', async () => {
  const shots = await godot.play('volume', `
    camera.set_orthogonal(4.0, 0.05, 50.0)
    look(Vector3(0, 0, 5), Vector3.ZERO)
    environment.ambient_light_color = Color(0.5, 0.5, 0.5).linear_to_srgb()
    var flat: Callable = func(at: Vector3, grey: float) -> StandardMaterial3D:
        var material: StandardMaterial3D = box(Vector3(3, 5, 0.02), at, Color(grey, grey, grey)).material_override
        material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
        return material
    var wall: StandardMaterial3D = flat.call(Vector3(-1.5, 0, -3), 0.05)
    flat.call(Vector3(1.5, 0, 0), 0.05)
    var slab: MeshInstance3D = graph("effects/slab")
    await shoot("plain")
    slab.scale = Vector3(1, 1.5, 2)
    await shoot("stretched")
    environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
    await shoot("filmic")
    slab.visible = false
    var grey: float = lerpf(0.4, 0.05, exp(-2.0))
    wall.albedo_color = Color(grey, grey, grey).linear_to_srgb()
    await shoot("filmic twin")
    environment.tonemap_mode = Environment.TONE_MAPPER_LINEAR
    slab.visible = true
    slab.scale = Vector3.ONE
    wall.albedo_color = Color(0.05, 0.05, 0.05).linear_to_srgb()
    camera.set_perspective(20.0, 0.05, 50.0)
    look(Vector3(-0.5, 0, -0.5), Vector3(-0.5, 0, -5))
    await shoot("inside")
    environment.sky = Sky.new()
    var sky: ProceduralSkyMaterial = ProceduralSkyMaterial.new()
    sky.sky_top_color = Color.BLUE
    sky.sky_horizon_color = Color.BLUE
    sky.ground_bottom_color = Color.RED
    sky.ground_horizon_color = Color.RED
    environment.sky.sky_material = sky
    environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
    await shoot("sky")
    await shoot("sky")`);
  const through = (metres) => 0.4 + (0.05 - 0.4) * Math.exp(-0.5 * metres);
  near(patch(shots.plain, [100, 80]), through(2), 0.01);
  near(patch(shots.plain, [140, 80]), through(1), 0.01);
  near(patch(shots.plain, [30, 80]), through(0), 0.01);
  near(patch(shots.stretched, [100, 80]), through(4), 0.01);
  near(patch(shots.stretched, [140, 80]), through(2), 0.01);
  near(patch(shots.filmic, [100, 80]), patch(shots['filmic twin'], [100, 80]), 0.015);
  near(patch(shots.inside, [120, 80]), through(0.45), 0.01);
  assert.ok(patch(shots.sky, [120, 80], 2) > 2 * patch(shots.sky, [120, 80], 0), 'the sky above is blue');
});

for (const [kind, energy] of [['Spot', 6], ['Omni', 4], ['Directional', 1]]) {
  test(`a mesh in a moving ${kind}Light3D casts a shaft in fog`, async () => {
    const shots = await godot.play(`fog-${kind}`, `
    environment.background_color = Color.BLACK
    camera.far = 9.0
    camera.cull_mask = 0xffffffff
    look(Vector3(0, 1.5, 5), Vector3(0, 1.5, 0))
    var lamp: Light3D = light(${kind}Light3D.new(), Vector3(-1.5, 3.5, 0), ${energy})
    lamp.look_at(Vector3(0, 2, 0), Vector3.BACK)
    box(Vector3(0.5, 0.1, 12), Vector3(0, 2, 0))
    var fog: MeshInstance3D = graph("effects/fog")
    await shoot("from left")
    lamp.look_at_from_position(Vector3(1.5, 3.5, 0), Vector3(0, 2, 0), Vector3.BACK)
    await shoot("from right")
    fog.set("captures_shadows", false)
    await shoot("unshadowed")${places({ left: '-1, 1, 0', right: '1, 1, 0' })}`);
    const open = patch(shots.unshadowed, shots.left);
    assert.ok(open > 0.05, `the fog is lit: ${open}`);
    if (kind === 'Directional') near(open, 1 - Math.exp(-0.15 * 9.15), 0.02);
    assert.ok(patch(shots['from right'], shots.left) < 0.75 * open, 'a shaft runs left');
    near(patch(shots['from left'], shots.right), patch(shots['from right'], shots.left), 0.1 * open);
    near(patch(shots['from right'], shots.right), patch(shots.unshadowed, shots.right), 0.05 * open);
  });
}

test('caustics pattern what the sun reaches under water, and water tints it', async () => {
  const shots = await godot.play('water', `
    look(Vector3(0, 5, 4), Vector3.ZERO)
    ground()
    light(DirectionalLight3D.new(), Vector3(-2, 4, -1), 0.35)
    box(Vector3(1, 2, 1), Vector3(-1.2, 1, -0.5))
    await shoot("dry")
    for pass_name: String in ["decal", "post", "water"]:
        var node: MeshInstance3D = graph("effects/" + pass_name)
        await shoot(pass_name)
        if pass_name == "water":
            node.mesh = PlaneMesh.new()
            await shoot("plane")
        node.free()${places({ boxed: '0.8, 0, 0.8', outside: '2.8, 0, 0', top: '-1.2, 2, -0.5', shade: '-0.3, 0, -0.2' })}`);
  const changed = (label, [px, py], radius) => count(shots[label], (rgb, x, y) =>
    Math.max(Math.abs(x - px), Math.abs(y - py)) <= radius && Math.abs(rgb[1] - pixel(shots.dry, x, y)[1]) > 3);
  for (const label of ['decal', 'post']) {
    assert.ok(changed(label, shots.boxed, 10) > 150, `${label} has a pattern`);
    assert.equal(changed(label, shots.top, 5) + changed(label, shots.shade, 3), 0, `${label} leaves dry and shaded places`);
  }
  assert.equal(changed('decal', shots.outside, 10), 0);
  assert.ok(changed('post', shots.outside, 10) > 150);
  near(patch(shots.post, [150, 120], 1, 35) / patch(shots.dry, [150, 120], 1, 35), 1, 0.1);
  assert.ok(patch(shots.water, shots.outside, 0) < 0.5 * patch(shots.water, shots.outside, 2), 'water absorbs red');
  assert.equal(changed('water', shots.top, 5) + changed('plane', shots.outside, 10), 0);
  assert.deepEqual(pixel(shots.plane, ...shots.boxed), pixel(shots.water, ...shots.boxed));
  assert.ok(compare(shots.plane, shots.dry).share > 0.03);
});
