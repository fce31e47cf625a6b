"""A strict stand-in for the editor's module: an unknown class, property, pin or value is an error."""
import os
from types import SimpleNamespace

IS_OLD = os.environ.get("UNREAL_STAND_IN") == "old"
assets = {}
messages = []
objects = []


def enum(name, members):
    kind = type(name, (str,), {})
    for member in members.split():
        setattr(kind, member, kind(member))
    globals()[name] = kind
    return kind


class Object:
    PROPERTIES = {}

    def __init__(self):
        self.properties = {}
        self.path = None

    def set_editor_property(self, name, value):
        kind = self.PROPERTIES[name]
        items, kind = (value, kind[0]) if isinstance(kind, list) else ([value], kind)
        assert all(isinstance(item, (float, int) if kind is float else kind) for item in items), (name, value)
        self.properties[name] = value

    def get_editor_property(self, name):
        return self.properties[name]

    def get_name(self):
        return type(self).__name__

    def get_path_name(self):
        return self.path


def define(name, base=Object, **properties):
    globals()[name] = type(name, (base,), {"PROPERTIES": {**base.PROPERTIES, **properties}})
    return globals()[name]


class LinearColor(list):
    def __init__(self, r, g, b, a):
        super().__init__([r, g, b, a])


class Vector(list):
    def __init__(self, x, y, z):
        super().__init__([x, y, z])


MaterialProperty = enum("MaterialProperty",
                        "MP_EMISSIVE_COLOR MP_OPACITY" + ("" if IS_OLD else " MP_MATERIAL_ATTRIBUTES"))
Texture = define(
    "Texture", srgb=bool, flip_green_channel=bool, never_stream=bool, virtual_texture_streaming=bool,
    compression_settings=enum("TextureCompressionSettings", "TC_HDR_F32 TC_VECTOR_DISPLACEMENTMAP"),
    lod_group=enum("TextureGroup", "TEXTUREGROUP_COLOR_LOOKUP_TABLE"),
    mip_gen_settings=enum("TextureMipGenSettings", "TMGS_NO_MIPMAPS"),
    filter=enum("TextureFilter", "TF_NEAREST"))
Material = define(
    "Material", tangent_space_normal=bool, use_material_attributes=bool, used_with_instanced_static_meshes=bool,
    two_sided=bool, use_translucency_vertex_fog=bool, disable_depth_test=bool, blendable_priority=int,
    blend_mode=enum("BlendMode", "BLEND_MASKED BLEND_MODULATE BLEND_ALPHA_COMPOSITE"),
    shading_model=enum("MaterialShadingModel", "MSM_DEFAULT_LIT MSM_UNLIT"),
    material_domain=enum("MaterialDomain", "MD_POST_PROCESS"),
    translucency_pass=enum("MaterialTranslucencyPass", "MTP_BEFORE_DOF"),
    blendable_location=enum("BlendableLocation", "BL_BEFORE_TRANSLUCENCY" if IS_OLD else "BL_SCENE_COLOR_BEFORE_DOF"))
MaterialFunction = define("MaterialFunction", expose_to_library=bool)
Instance = define("MaterialInstanceConstant", parent=Material)
FACTORIES = {Material: define("MaterialFactoryNew"), MaterialFunction: define("MaterialFunctionFactoryNew"),
             Instance: define("MaterialInstanceConstantFactoryNew")}
define("AssetImportTask", filename=str, destination_path=str, destination_name=str, automated=bool,
       replace_existing=bool)
BuildSettings = define("MeshBuildSettings", distance_field_resolution_scale=float)


class MeshDescription:
    def create_polygon_group(self):
        return "group"

    def set_polygon_group_material_slot_name(self, group, name):
        assert group == "group"
        self.slot = name

    def create_cube(self, center, half_extents, group):
        assert group == "group" and min(half_extents) > 0
        self.box = {"centre": center, "half": half_extents}


class StaticMesh(Object):
    PROPERTIES = {"support_ray_tracing": bool,
                  "static_materials": [define("StaticMaterial", material_interface=Instance, material_slot_name=str)]}

    @staticmethod
    def create_static_mesh_description(outer):
        return MeshDescription()

    def build_from_static_mesh_descriptions(self, descriptions, build_simple_collision, fast_build):
        (description,) = descriptions
        assert description.slot == self.properties["static_materials"][0].properties["material_slot_name"]
        self.properties["box"] = description.box


StaticMeshEditorSubsystem = SimpleNamespace(
    get_lod_build_settings=lambda mesh, lod: BuildSettings(),
    set_lod_build_settings=lambda mesh, lod, settings: mesh.properties.update(settings.properties))


class MaterialExpression(Object):
    PROPERTIES = {"desc": str}
    INPUTS = []
    OUTPUTS = []

    def get_outer(self):
        return self.owner

    def pins(self):
        def names(name, field):
            return [pin.properties[field] for pin in self.properties.get(name, [])]
        return (self.INPUTS + names("inputs", "input_name"), self.OUTPUTS + names("additional_outputs", "output_name"))


def expression(name, takes="", gives="", **properties):
    kind = define("MaterialExpression" + name, MaterialExpression, **properties)
    kind.INPUTS, kind.OUTPUTS = takes.split(), gives.split()


NAMED = {"parameter_name": str, "group": str, "sort_priority": int}
TEXTURED = {"texture": Texture, "sampler_type": enum("MaterialSamplerType", "SAMPLERTYPE_LINEAR_COLOR")}
OutputType = enum("CustomMaterialOutputType", "CMOT_FLOAT1 CMOT_FLOAT3")
Space = enum("MaterialPositionTransformSource",
             "TRANSFORMPOSSOURCE_INSTANCE TRANSFORMPOSSOURCE_WORLD TRANSFORMPOSSOURCE_TRANSLATED_WORLD")
for simple in "Time TwoSidedSign SceneDepth SceneColor PixelDepth DistanceToNearestSurface".split():
    expression(simple)
for binary in "Add Multiply AppendVector".split():
    expression(binary, "A B")
expression("OneMinus", "Input")
expression("Constant", r=float)
expression("Constant3Vector", constant=LinearColor)
expression("ComponentMask", "Input", r=bool, g=bool, b=bool, a=bool)
expression("ShadowReplace", "Default Shadow")
expression("ScalarParameter", default_value=float, slider_min=float, slider_max=float, **NAMED)
expression("VectorParameter", gives="R G B A", default_value=LinearColor, **NAMED)
expression("StaticSwitchParameter", "True False", default_value=bool, **NAMED)
expression("TextureObject", **TEXTURED)
expression("TextureObjectParameter", **TEXTURED, **NAMED)
expression("TransformPosition", "Input", transform_source_type=Space, transform_type=Space)
expression("Transform", "Input", transform_type=enum("MaterialVectorCoordTransform", "TRANSFORM_WORLD"),
           transform_source_type=enum("MaterialVectorCoordTransformSource", "TRANSFORMSOURCE_INSTANCE"))
expression("SceneTexture", gives="Color", scene_texture_id=enum("SceneTextureId", "PPI_POST_PROCESS_INPUT0"))
expression("FunctionInput", "Preview", input_name=str, use_preview_value_as_default=bool,
           input_type=enum("FunctionInputType", "FUNCTION_INPUT_SCALAR FUNCTION_INPUT_VECTOR3"))
expression("FunctionOutput", "A", output_name=str)
expression("Custom", code=str, description=str, output_type=OutputType, inputs=[define("CustomInput", input_name=str)],
           additional_outputs=[define("CustomOutput", output_name=str, output_type=OutputType)])
expression("MakeMaterialAttributes", "BaseColor Metallic Specular Roughness EmissiveColor Opacity OpacityMask Normal "
           "WorldPositionOffset AmbientOcclusion PixelDepthOffset")


def create_node(owner, kind, owner_kind):
    assert isinstance(owner, owner_kind)
    node = kind()
    node.owner, node.wires, node.id = owner, {}, len(objects)
    objects.append(node)
    owner.nodes.append(node)
    return node


def has_output(node, name):
    return node in node.owner.nodes and name in ["", *node.pins()[1]]


def check_graph(owner):
    for node in owner.nodes:
        assert sorted(node.wires) == sorted(node.pins()[0]) or "Attributes" in node.get_name(), node.get_name()
        assert all(has_output(objects[source], output) for source, output in node.wires.values())
    names = [node.properties["parameter_name"].lower() for node in owner.nodes if "parameter_name" in node.properties]
    assert len(set(names)) == len(names) and "none" not in names, names


class MaterialEditingLibrary:
    recompile_material = update_material_function = staticmethod(check_graph)

    def create_material_expression(owner, kind, x, y):
        return create_node(owner, kind, Material)

    def create_material_expression_in_function(owner, kind, x, y):
        return create_node(owner, kind, MaterialFunction)

    def get_num_material_expressions(owner):
        return len(owner.nodes)

    def delete_all_material_expressions(owner):
        """Misses every other node, as some versions do."""
        owner.nodes = owner.nodes[1::2]
        owner.outputs = {}

    def delete_material_expression_in_function(owner, node):
        owner.nodes.remove(node)

    def connect_material_expressions(source, output, target, pin):
        pins = [name for name in target.pins()[0] if pin == "" or name.lower() == pin.lower()]
        if not pins or not has_output(source, output) or source.owner is not target.owner:
            return False
        target.wires[pins[0]] = (source.id, output)
        return True

    def connect_material_property(source, output, property_):
        assert isinstance(property_, MaterialProperty)
        source.owner.outputs[property_] = (source.id, output)
        return has_output(source, output)

    def set_material_instance_parent(instance, parent):
        instance.set_editor_property("parent", parent)


def register(asset, folder, name):
    assert name.isascii() and name.isidentifier(), name
    asset.path, asset.nodes, asset.outputs, asset.saves = f"{folder}/{name}", [], {}, 0
    assets[asset.path.lower()] = asset
    return asset


class AssetTools:
    def create_asset(self, name, folder, kind, factory):
        assert isinstance(factory, FACTORIES.get(kind, type(None))) and f"{folder}/{name}".lower() not in assets
        return register(kind(), folder, name)

    def import_asset_tasks(self, tasks):
        for task in (task.properties for task in tasks):
            place = task["destination_path"], task["destination_name"]
            texture = load_asset("/".join(place)) or register(Texture(), *place)
            texture.properties["file"] = task["filename"]
            task["imported_object_paths"] = [texture.path]


def load_asset(path):
    return assets.get(path.lower())


def save_loaded_asset(asset, only_if_is_dirty):
    asset.saves += 1
    return True


def get_editor_subsystem(kind):
    return kind


def ObjectIterator(kind):
    return [node for node in objects if isinstance(node, kind)]


def log(message):
    messages.append(message)


log_error = log
SystemLibrary = SimpleNamespace(is_valid=lambda node: node in node.owner.nodes)
AssetToolsHelpers = SimpleNamespace(get_asset_tools=AssetTools)
EditorAssetLibrary = SimpleNamespace(load_asset=load_asset, save_loaded_asset=save_loaded_asset,
                                     does_asset_exist=lambda path: path.lower() in assets)
for built_in in ("WhiteSquareTexture", "DefaultTextureCube"):
    register(Texture(), "/Engine/EngineResources", built_in)
