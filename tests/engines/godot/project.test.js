// What a Godot project sees of a graph: parameters, textures, names, recompiling, and every sample.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { startGodot } from '../support/godot.js';
import { compare, count, pixel, readPicture, writePicture } from '../support/pictures.js';
import { compile, raygraph, root, workFolder } from '../support/project.js';

const folder = workFolder('godot-project');
let godot;
before(async () => { godot = await startGodot(folder); });
after(() => godot?.close());

/** Compiles a graph in a folder of its own, which Godot sees at `res://PLACE`. */
async function install(place, name, graph, ...options) {
  const own = path.join(folder, place);
  fs.mkdirSync(own, { recursive: true });
  const file = compile(own, name, graph, 'godot', ...options);
  await godot.install(own, place);
  return file;
}

const unlit = (color) => ({ type: 'unlit', color });
const faceOn = `
    camera.set_orthogonal(4.0, 0.05, 50.0)
    look(Vector3(0, 0, 5), Vector3.ZERO)`;
const text = JSON.stringify;
const assertColor = (found, wanted) => assert.ok(found.every((value, i) => Math.abs(value - wanted[i]) <= 2), `${found} is not ${wanted}`);

test('each instance has its own parameters and time, whatever their names', async () => {
  const hostile = '"*/ \\\n#include $' + '{x} 半径 \u202e';
  const name = "2nd grö'ße #1";
  const parameters = {
    instance: { default: '#e8603c', label: hostile, description: hostile, group: hostile },
    半径: { default: 0.5, min: 0.1, max: 0.9, group: 'uniform' },
    TIME: { default: true, group: '2 d' },
    global: { default: 0, kind: 'integer', min: 0, max: 1 },
    [hostile]: { default: [0, 0] },
  };
  const surface = { type: 'sphere', radius: '半径', position: [0, 'global + sin(time)', 0], material: unlit('instance * TIME') };
  await install('names', name, { parameters, scene: { surface } });
  const shots = await godot.play('parameters', `${faceOn}
    graph(${text(`names/${name}`)}, Vector3(-2, 0, 0))
    var changed: MeshInstance3D = graph(${text(`names/${name}`)})
    changed.call("set_parameter", "instance", Color("#2080ff"))
    changed.call("set_parameter", "半径", 0.25)
    changed.call("set_parameter", "global", 1.0)
    graph(${text(`names/${name}`)}, Vector3(2, 0, 0)).set("time", 1.5 * PI + 13751 * TAU)
    await shoot("three")
    changed.call("set_parameter", "radius", 1.0)
    changed.call("set_parameter", "半径", "wide")
    results.names = changed.get_script().get_script_constant_map()._PARAMETERS.keys()
    results.slider = changed.get_property_list().filter(func(p: Dictionary) -> bool: return p.name == "u_global")[0]
    var saved: PackedScene = PackedScene.new()
    saved.pack(changed)
    results.saved = range(saved.get_state().get_node_property_count(0)).map(func(i: int) -> String: return saved.get_state().get_node_property_name(0, i))
    changed.free()
    add(saved.instantiate())
    await shoot("reloaded")`, /no parameter 'radius'|'半径' takes a float/);
  assertColor(pixel(shots.three, 40, 80), [0xe8, 0x60, 0x3c]);
  assertColor(pixel(shots.three, 120, 40), [0x20, 0x80, 0xff]);
  assertColor(pixel(shots.three, 200, 120), [0xe8, 0x60, 0x3c]);
  assert.ok(Math.abs(count(shots.three, ([, , blue]) => blue > 240) - Math.PI * 100) < 15);
  assert.equal(shots.errors.length, 2);
  assert.deepEqual(shots.names, Object.keys(parameters));
  assert.equal(shots.slider.hint_string, '0, 1');
  assert.deepEqual(shots.saved.filter((key) => /mesh|material|u_TIME|^time$/.test(key)), []);
  assert.equal(compare(shots.three, shots.reloaded).differing, 0);
});

test('an edited material and scene outlive a graph that gains data, an image and a pass', async () => {
  const parameters = { tint: { default: '#ff0000' } };
  const own = path.join(folder, 'grows');
  fs.mkdirSync(own);
  compile(own, 'grows', { parameters, scene: { surface: { type: 'sphere', radius: 0.1, material: unlit('tint') } } }, 'godot');
  fs.appendFileSync(path.join(own, 'grows.tres'), 'shader_parameter/u_tint = Color(0, 1, 0, 1)\n');
  fs.appendFileSync(path.join(own, 'grows.tscn'), 'u_lift = 0.5\n');

  const colors = [[200, 30, 30], [30, 60, 200], [240, 200, 20], [90, 90, 90]];
  const data = Uint8Array.from({ length: 4 * 256 }, (_, i) => [...colors[(i >> 5 & 1) + 2 * (i >> 9)], 255][i & 3]);
  writePicture(path.join(own, 'quarters.png'), { width: 16, height: 16, data });
  const balls = Array.from({ length: 300 }, (_, i) => (
    { type: 'sphere', radius: 0.04 + 0.01 * (i % 3), position: [-2.8 + 0.14 * (i % 20), -1 + 0.14 * Math.floor(i / 20), 0.01 * (i % 7)] }));
  const panel = (y, color) => ({ type: 'box', size: [1, 1, 0.2], position: [1.5, y, 0], material: unlit(color) });
  const shapes = [
    { type: 'smooth_union', blend: 0.02, shapes: balls, material: unlit('tint') },
    panel('lift', { type: 'image', image: 'picture', projection: 'z' }),
    panel(-1, { type: 'image_3d', image: 'stack', size: [1, 1, 1], point: 'vec3(0, 0, p.x)', encoding: 'srgb' }),
  ];
  const file = await install('grows', 'grows', {
    parameters: {
      ...parameters,
      lift: { default: 1.2, min: 0, max: 2 },
      picture: { kind: 'texture', default: 'quarters.png' },
      stack: { kind: 'texture3d', default: 'quarters.png', tiles: [2, 2] },
    },
    scene: {
      surface: { type: 'union', shapes },
      effects: [{ type: 'fog', density: 50, size: [0.4, 0.4, 0.4], position: [0.4, 1.5, 0], color: 0, emission: [1, 0, 1] }],
      camera: { position: [0, 0, 5], target: [0, 0, 0], orthographic: true, fov: 2 * Math.atan(0.4) * 180 / Math.PI },
      background: '#1a2640',
    },
  });
  assert.match(fs.readFileSync(path.join(own, 'grows.gdshader'), 'utf8'), /sampler3D u_stack/);
  assert.match(fs.readFileSync(path.join(own, 'grows.gd'), 'utf8'), /"ending": "bin"/);
  const shots = await godot.play('grows', `${faceOn}
    var node: MeshInstance3D = graph("grows/grows")
    await shoot("grown")
    var white: Image = Image.create(2, 2, false, Image.FORMAT_RGB8)
    white.fill(Color.WHITE)
    node.call("set_parameter", "picture", ImageTexture.create_from_image(white))
    await shoot("replaced")`);
  const reference = path.join(folder, 'grows-vulkan.png');
  raygraph('render', file, '-o', reference, '--size', '240x160', '--set', 'tint=0,1,0', '--set', 'lift=0.5');
  assert.ok(count(shots.grown, ([r, g]) => g > 250 && r < 5) > 3000);
  const gap = compare(shots.grown, readPicture(reference));
  assert.ok(gap.share < 0.01, text(gap));
  assertColor(pixel(shots.replaced, 170, 50), [255, 255, 255]);
});

test('a shape in world space stays put behind a flat cage of the user\'s', async () => {
  const surface = { type: 'sphere', radius: 1, space: 'world', material: unlit([1, 0, 0]) };
  await install('portal', 'portal', { scene: { surface, bounds: { min: [-5, -5, -5], max: [5, 5, 5] } } }, '--lighting', 'graph');
  const shots = await godot.play('portal', `${faceOn}
    var portal: MeshInstance3D = graph("portal/portal", Vector3(1, 0, 2))
    var quad: QuadMesh = QuadMesh.new()
    quad.size = Vector2(2, 4)
    portal.mesh = quad
    await shoot("half")
    portal.free()
    var extended: GDScript = GDScript.new()
    extended.source_code = 'extends "res://portal/portal.gd"\\nfunc _ready() -> void: position = Vector3(1, 0, -2)'
    extended.reload()
    var own: MeshInstance3D = MeshInstance3D.new()
    own.mesh = quad
    own.rotation.y = PI
    own.set_script(extended)
    add(own)
    await shoot("own node, from behind")`);
  assert.ok(compare(shots.half, shots['own node, from behind']).differing < 10);
  assert.ok(Math.abs(count(shots.half, ([r]) => r > 250) - Math.PI * 800) < 30);
  assert.equal(count(shots.half, ([r], x) => r > 250 && x < 120), 0);
});

test('the shaders of every sample pass Godot\'s own compiler', async () => {
  const own = path.join(folder, 'samples');
  fs.mkdirSync(own);
  const samples = fs.readdirSync(path.join(root, 'samples')).filter((name) => name.endsWith('.json'));
  for (const sample of samples) {
    const graph = JSON.parse(fs.readFileSync(path.join(root, 'samples', sample), 'utf8'));
    graph.scene.bounds ??= { min: [-8, -2, -8], max: [8, 8, 8] };
    for (const lighting of ['engine', 'graph']) compile(own, `${path.parse(sample).name}-${lighting}`, graph, 'godot', '--lighting', lighting);
  }
  const listShaders = () => fs.readdirSync(own).filter((name) => name.endsWith('.gdshader'));
  // This build has one renderer, but can still check the types in the others' branches.
  for (const name of listShaders()) {
    const code = fs.readFileSync(path.join(own, name), 'utf8');
    fs.writeFileSync(path.join(own, `forward-${name}`), code.replaceAll('CURRENT_RENDERER', 'RENDERER_FORWARD_PLUS'));
  }
  await godot.install(own, 'samples');
  const shaders = listShaders();
  assert.ok(shaders.length >= 4 * samples.length);
  assert.deepEqual(['water', 'caustics'].map((pass) => shaders.includes(`pool-engine.${pass}.gdshader`)), [true, false]);
  const { uniforms } = await godot.play('samples', `
    results.uniforms = ${text(shaders)}.map(func(file: String) -> int: return load("res://samples/" + file).get_shader_uniform_list().size())`);
  assert.deepEqual(shaders.filter((_, i) => !(uniforms[i] > 0)), []);
});

test('the sample project runs', async () => {
  const own = path.join(folder, 'sample');
  fs.cpSync(path.join(root, 'samples/engines/godot'), own, { recursive: true });
  raygraph('compile', path.join(own, 'drop.json'), '-t', 'godot', '-o', path.join(own, 'drop'));
  await godot.install(own, '');
  await godot.install(path.join(own, 'drop'), 'drop');
  const shots = await godot.play('sample', `
    for child: Node in get_children():
        child.free()
    add(load("res://main.tscn").instantiate())
    await shoot("main")`);
  assert.ok(count(shots.main, ([r, , b]) => r > b + 40) > 300);
});
