// Unity's YAML assets and their .meta files. Unity fills in the fields that are left out.
#include <fmt/format.h>

#include <bit>

#include "compiler/engines/texels.hpp"
#include "compiler/engines/unity/unity.hpp"

namespace raygraph::unity {
namespace {

constexpr std::string_view yaml_start = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

/// A kind of asset: the id of its file's main object, and the `type` of a reference to it.
struct Kind {
  int id;
  int reference_type;
};
constexpr Kind shader_kind{4800000, 3};
constexpr Kind script_kind{11500000, 3};
constexpr Kind prefab_kind{100100000, 3};
constexpr Kind material_kind{2100000, 2};
constexpr Kind mesh_kind{4300000, 2};

Kind texture_kind(const EngineTexture& texture) { return {texture.is_3d() ? 11700000 : 2800000, 2}; }

constexpr std::string_view material_text = R"(--- !u!21 &2100000
Material:
  serializedVersion: 6
  m_Name: ${name}
  m_Shader: ${shader}
  m_EnableInstancingVariants: 1
  m_CustomRenderQueue: -1
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs: []
    m_Floats: []
    m_Colors: []
)";

constexpr std::string_view mesh_text = R"(--- !u!43 &4300000
Mesh:
  m_Name: ${name}
  serializedVersion: 10
  m_SubMeshes:
  - serializedVersion: 2
    firstByte: 0
    indexCount: 36
    topology: 0
    baseVertex: 0
    firstVertex: 0
    vertexCount: 8
    localAABB:
      m_Center: ${center}
      m_Extent: ${extent}
  m_MeshCompression: 0
  m_IsReadable: 1
  m_KeepVertices: 1
  m_KeepIndices: 1
  m_IndexFormat: 0
  m_IndexBuffer: ${indices}
  m_VertexData:
    serializedVersion: 3
    m_VertexCount: 8
    m_Channels:
${channels}    m_DataSize: 96
    _typelessdata: ${corners}
  m_LocalAABB:
    m_Center: ${center}
    m_Extent: ${extent}
)";

constexpr std::string_view texture_text = R"(!depth --- !u!28 &2800000
!depth Texture2D:
!depth   serializedVersion: 2
!depth   m_CompleteImageSize: ${size}
!depth   m_TextureFormat: ${format}
!depth   m_ImageCount: 1
!depth   m_TextureDimension: 2
!depth   m_LightmapFormat: 0
?depth --- !u!117 &11700000
?depth Texture3D:
?depth   serializedVersion: 3
?depth   m_DataSize: ${size}
?depth   m_Format: ${graphics_format}
?depth   m_Depth: ${depth}
  m_Name: ${name}
  m_Width: ${width}
  m_Height: ${height}
  m_MipCount: 1
  m_IsReadable: 0
  m_TextureSettings:
    serializedVersion: 2
    m_FilterMode: ${filter}
    m_Aniso: 0
    m_MipBias: 0
    m_WrapU: 0
    m_WrapV: 0
    m_WrapW: 0
  m_ColorSpace: 0
  image data: ${size}
  _typelessdata: ${texels}
)";

// The ids of an object's parts are its number followed by 1 to 4, so that a scene's overrides outlive recompiling.
constexpr std::string_view object_text = R"(--- !u!1 &${id}1
GameObject:
  serializedVersion: 6
  m_Component:
  - component: {fileID: ${id}2}
  - component: {fileID: ${id}3}
!root   - component: {fileID: ${id}4}
  m_Layer: 0
  m_Name: ${name}
  m_TagString: Untagged
  m_IsActive: 1
--- !u!4 &${id}2
Transform:
  m_GameObject: {fileID: ${id}1}
  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}
  m_LocalPosition: {x: 0, y: 0, z: 0}
  m_LocalScale: {x: 1, y: 1, z: 1}
?root   m_Children:${children}
?root   m_Father: {fileID: 0}
!root   m_Children: []
!root   m_Father: {fileID: 1002}
)";

constexpr std::string_view script_text = R"(--- !u!114 &1003
MonoBehaviour:
  m_GameObject: {fileID: 1001}
  m_Enabled: 1
  m_Script: ${script}
)";

constexpr std::string_view renderer_text = R"(--- !u!33 &${id}3
MeshFilter:
  m_GameObject: {fileID: ${id}1}
  m_Mesh: ${mesh}
--- !u!23 &${id}4
MeshRenderer:
  m_GameObject: {fileID: ${id}1}
  m_Enabled: 1
  m_CastShadows: ${is_solid}
  m_ReceiveShadows: 1
  m_DynamicOccludee: ${is_solid}
  m_MotionVectors: ${is_solid}
  m_LightProbeUsage: 1
  m_ReflectionProbeUsage: 1
  m_RenderingLayerMask: 1
  m_Materials:
  - ${material}
)";

constexpr std::string_view variant_text = R"(--- !u!1001 &1001000000
PrefabInstance:
  serializedVersion: 2
  m_Modification:
    m_TransformParent: {fileID: 0}
    m_Modifications: []
    m_RemovedComponents: []
  m_SourcePrefab: ${base}
)";

std::string guid(const std::string& file) {
  return fmt::format("{:016x}{:016x}", stable_hash("unity " + file), stable_hash(file + " guid"));
}

std::string reference(const std::string& file, Kind kind) {
  return fmt::format("{{fileID: {}, guid: {}, type: {}}}", kind.id, guid(file), kind.reference_type);
}

/// Unity expects a file's main object to have the file's name.
std::string quoted_stem(const std::string& file) {
  std::string text = "\"";
  for (const char c : file.substr(0, file.rfind('.'))) {
    const bool is_plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\' && c != '\x7f';
    text += is_plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<int>(c));
  }
  return text + '"';
}

void add_file(EngineFiles& files, const std::string& file, std::string bytes, std::string_view importer) {
  files.files[file] = std::move(bytes);
  files.files[file + ".meta"] = fmt::format("fileFormatVersion: 2\nguid: {}\n{}", guid(file), importer);
}

void add_native(EngineFiles& files, const std::string& file, Kind kind, std::string_view text, Fill with) {
  with["name"] = quoted_stem(file);
  add_file(files, file, std::string(yaml_start) + fill(text, with),
           fmt::format("NativeFormatImporter:\n  mainObjectFileID: {}\n", kind.id));
}

void add_prefab(EngineFiles& files, const std::string& file, const std::string& text) {
  add_file(files, file, std::string(yaml_start) + text, "PrefabImporter:\n  externalObjects: {}\n");
}

void keep(EngineFiles& files, const std::string& file) { files.kept.insert({file, file + ".meta"}); }

/// Little-endian.
void append_hex(std::string& text, std::uint32_t value, int bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  for (int byte = 0; byte < bytes; ++byte, value >>= 8U) text += {digits[(value >> 4U) & 15U], digits[value & 15U]};
}

Fill cage_fields(const Bounds& box) {
  const auto vector = [&](float sign) {
    const auto half = [&](std::size_t axis) { return (box.max.at(axis) + sign * box.min.at(axis)) / 2; };
    return fmt::format("{{x: {}, y: {}, z: {}}}", half(0), half(1), half(2));
  };
  Fill fields{{"center", vector(1)}, {"extent", vector(-1)}};
  for (unsigned corner = 0; corner < 8; ++corner) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      append_hex(fields["corners"],
                 std::bit_cast<std::uint32_t>(((corner >> axis & 1U) != 0 ? box.max : box.min).at(axis)), 4);
    }
  }
  // Clockwise from outside, in left-handed axes.
  for (const char corner : std::string_view("046062137175015054267273023031457476")) {
    append_hex(fields["indices"], static_cast<std::uint32_t>(corner - '0'), 2);
  }
  for (int channel = 0; channel < 14; ++channel) {
    fields["channels"] +=
        fmt::format("    - stream: 0\n      offset: 0\n      format: 0\n      dimension: {}\n", channel == 0 ? 3 : 0);
  }
  return fields;
}

/// Raw texels, since Unity's importer would turn a picture over, and may scale or compress it.
Fill texture_fields(const EngineTexture& texture) {
  const bool is_data = texture.image == nullptr;
  const std::optional<Texels> texels = is_data ? std::nullopt : std::optional(Texels(*texture.image));
  const std::vector<int> size = texels ? texels->size : std::vector{texture.width, texture.height};
  const bool is_float = !texels || texels->is_float;
  const std::string bytes = texels ? texels->bytes() : std::string(texture.bytes);
  std::string hex;
  for (const char byte : bytes) append_hex(hex, static_cast<unsigned char>(byte), 1);
  return {{"width", std::to_string(size[0])},
          {"height", std::to_string(size[1])},
          {"depth", texture.is_3d() ? std::to_string(size[2]) : ""},
          {"graphics_format", is_float ? "52" : "8"},
          {"size", std::to_string(bytes.size())},
          {"format", is_float ? "20" : "4"},  // RGBAFloat, RGBA32
          {"filter", !is_data && texture.image->is_filtered ? "1" : "0"},
          {"texels", std::move(hex)}};
}

std::string texture_file(const Job& job, const EngineTexture& texture) { return job.file(texture.uniform, "asset"); }

std::string cage_file(const Job& job, Core::Pass pass) { return job.file(pass_part(pass), "cage.asset"); }

std::string base_prefab(const Job& job, const std::string& file, const std::string& script) {
  std::string children;
  std::string objects;
  for (const auto& [pass, cage] : job.graph.drawn_passes()) {
    const std::string part = pass_part(pass);
    const Fill with{{"id", std::to_string(200 + static_cast<int>(pass))},
                    {"root", flag(false)},
                    {"name", part.empty() ? "solid" : part},
                    {"is_solid", part.empty() ? "1" : "0"},
                    {"mesh", reference(cage_file(job, pass), mesh_kind)},
                    {"material", reference(job.file(part, "mat"), material_kind)}};
    children += fill("\n  - {fileID: ${id}2}", with);
    objects += fill(object_text, with) + fill(renderer_text, with);
  }
  return fill(object_text, {{"id", "100"}, {"root", flag(true)}, {"name", quoted_stem(file)}, {"children", children}}) +
         fill(script_text, {{"script", reference(script, script_kind)}}) + objects;
}

}  // namespace

void add_pass_assets(EngineFiles& files, const Job& job, Core::Pass pass) {
  const std::string shader = job.file(pass_part(pass), "shader");
  std::string textures;
  for (const EngineTexture& texture : job.graph.textures) {
    textures += fmt::format("\n  - {}: {}", property_name(texture.uniform),
                            reference(texture_file(job, texture), texture_kind(texture)));
  }
  files.shaders.push_back(shader);
  add_file(files, shader, shader_file(job, pass),
           fmt::format("ShaderImporter:\n  defaultTextures: []\n  nonModifiableTextures:{}\n",
                       textures.empty() ? " []" : textures));

  const std::string material = job.file(pass_part(pass), "mat");
  add_native(files, material, material_kind, material_text, {{"shader", reference(shader, shader_kind)}});
  keep(files, material);

  Bounds screen;
  screen.min.fill(-screen_cage_reach);
  screen.max.fill(screen_cage_reach);
  add_native(files, cage_file(job, pass), mesh_kind, mesh_text,
             cage_fields(job.graph.core.passes.at(pass).value_or(screen)));
}

void add_shared_assets(EngineFiles& files, const Job& job) {
  for (const EngineTexture& texture : job.graph.textures) {
    add_native(files, texture_file(job, texture), texture_kind(texture), texture_text, texture_fields(texture));
  }
  if (std::string include = shader_graph_include(job); !include.empty()) {
    add_file(files, job.file("", "hlsl"), std::move(include), "ShaderIncludeImporter:\n  externalObjects: {}\n");
  }
  // Unity finds a component by its file's name.
  const std::string script = job.class_name() + ".cs";
  add_file(files, script, component_source(job), "MonoImporter:\n  serializedVersion: 2\n  executionOrder: 0\n");

  // Users edit a variant, which follows its base when the graph gains or loses a pass.
  const std::string base = job.file("", "base.prefab");
  const std::string variant = job.file("", "prefab");
  add_prefab(files, base, base_prefab(job, base, script));
  add_prefab(files, variant, fill(variant_text, {{"base", reference(base, prefab_kind)}}));
  keep(files, variant);
}

}  // namespace raygraph::unity
