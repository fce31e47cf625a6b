extends Node3D
## Runs the steps that a test sends, each a script that extends this one and has a `play`.

var camera: Camera3D
var environment: Environment
var results: Dictionary = {}


func _ready() -> void:
    if get_parent() != get_tree().root:
        return
    while true:
        await get_tree().process_frame
        var code: Variant = JavaScriptBridge.eval("window.steps.shift()", true)
        if code is String:
            JavaScriptBridge.get_interface("window").finish(JSON.stringify(await _run(code), "", false))


func _run(code: String) -> Dictionary:
    var script: GDScript = GDScript.new()
    script.source_code = code
    if script.reload() != OK:
        return {}
    var stage: Node3D = script.new()
    add_child(stage)
    stage.call("_furnish")
    await stage.call("play")
    var found: Dictionary = stage.get("results")
    stage.free()
    await get_tree().process_frame
    return found


func _furnish() -> void:
    environment = Environment.new()
    environment.background_mode = Environment.BG_COLOR
    environment.background_color = Color(0.1, 0.15, 0.25)
    environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
    environment.ambient_light_color = Color(0.3, 0.3, 0.3)
    var world: WorldEnvironment = add(WorldEnvironment.new())
    world.environment = environment
    camera = add(Camera3D.new())
    camera.fov = 45.0
    look(Vector3(0, 2.5, 5), Vector3(0, 0.7, 0))


func add(node: Node) -> Node:
    add_child(node)
    return node


func look(from: Vector3, at: Vector3) -> void:
    camera.look_at_from_position(from, at)


func graph(path: String, at: Vector3 = Vector3.ZERO) -> MeshInstance3D:
    var scene: PackedScene = load("res://%s.tscn" % path)
    var node: MeshInstance3D = add(scene.instantiate())
    node.position = at
    node.set("time_scale", 0.0)
    return node


## The colour is linear, as a graph's.
func shape(mesh: Mesh, at: Vector3, color: Color = Color(0.6, 0.6, 0.6)) -> MeshInstance3D:
    var material: StandardMaterial3D = StandardMaterial3D.new()
    material.albedo_color = color.linear_to_srgb()
    material.roughness = 0.6
    var node: MeshInstance3D = add(MeshInstance3D.new())
    node.mesh = mesh
    node.material_override = material
    node.position = at
    return node


func box(size: Vector3, at: Vector3, color: Color = Color(0.6, 0.6, 0.6)) -> MeshInstance3D:
    var mesh: BoxMesh = BoxMesh.new()
    mesh.size = size
    return shape(mesh, at, color)


func ground(level: float = 0.0) -> MeshInstance3D:
    return box(Vector3(12, 0.2, 12), Vector3(0, level - 0.1, 0))


func light(node: Light3D, from: Vector3, energy: float = 1.0) -> Light3D:
    node.transform = Transform3D(Basis.looking_at(-from, Vector3.BACK), from)
    node.light_energy = energy
    node.shadow_enabled = true
    if node is DirectionalLight3D:
        node.set_param(Light3D.PARAM_SHADOW_MAX_DISTANCE, 20.0)
    else:
        node.set_param(Light3D.PARAM_RANGE, 12.0)
    return add(node)


func shoot(label: String) -> void:
    for frame: int in 2:
        await get_tree().process_frame
    await RenderingServer.frame_post_draw
    results[label] = {"png": Marshalls.raw_to_base64(get_viewport().get_texture().get_image().save_png_to_buffer())}


## A picture with each of two nodes in turn, placed alike.
func shoot_twins(label: String, marched: Node3D, twin: Node3D) -> void:
    twin.transform = marched.transform
    for node: Node3D in [marched, twin]:
        marched.visible = node == marched
        twin.visible = node == twin
        await shoot(label if node == marched else label + " twin")
