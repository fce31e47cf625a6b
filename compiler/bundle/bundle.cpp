#include "raygraph/bundle.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace raygraph {
namespace {

// With float as the number type, 0.3f prints as 0.3.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

constexpr int format_version = 1;

// Each type lists its fields once, in `describe`, for a Writer and a Reader alike.
template <typename T>
Json write(const T& value);
template <typename T>
void read(const Json& json, T& value);

struct Writer {
  Json json = Json::object();

  template <typename T>
  void required(const char* key, const T& value) {
    json[key] = write(value);
  }
  template <typename T>
  void optional(const char* key, const T& value) {
    if (!value.empty()) required(key, value);
  }
  template <typename T>
  void optional(const char* key, const std::optional<T>& value) {
    if (value) required(key, *value);
  }
};

struct Reader {
  const Json& json;

  template <typename T>
  void required(const char* key, T& value) {
    read(json.at(key), value);
  }
  template <typename T>
  void optional(const char* key, T& value) {
    if (json.contains(key)) required(key, value);
  }
  template <typename T>
  void optional(const char* key, std::optional<T>& value) {
    if (json.contains(key)) required(key, value.emplace());
  }
};

template <typename T, typename Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

void describe(auto& fields, Is<Parameter> auto& parameter) {
  fields.required("name", parameter.name);
  fields.required("identifier", parameter.identifier);
  fields.required("kind", parameter.kind);
  fields.required("components", parameter.components);
  fields.optional("default", parameter.default_value);
  fields.optional("min", parameter.min);
  fields.optional("max", parameter.max);
  fields.optional("default_file", parameter.default_file);
  fields.optional("tiles", parameter.tiles);
  fields.optional("label", parameter.label);
  fields.optional("group", parameter.group);
  fields.optional("description", parameter.description);
}

void describe(auto& fields, Is<Uniform> auto& uniform) {
  fields.required("identifier", uniform.identifier);
  fields.required("role", uniform.role);
  fields.optional("parameter", uniform.parameter);
  fields.required("components", uniform.components);
  fields.required("offset", uniform.offset);
}

void describe(auto& fields, Is<Texture> auto& texture) {
  fields.required("identifier", texture.identifier);
  fields.required("role", texture.role);
  fields.optional("parameter", texture.parameter);
  fields.optional("file", texture.file);
  fields.required("width", texture.width);
  fields.required("height", texture.height);
  fields.optional("tiles", texture.tiles);
  fields.optional("tiles_parameter", texture.tiles_parameter);
  fields.optional("sampler", texture.sampler);
  fields.required("binding", texture.binding);
}

void describe(auto& fields, Is<OutputImage> auto& image) {
  fields.required("identifier", image.identifier);
  fields.required("format", image.format);
  fields.required("binding", image.binding);
  fields.required("work_group", image.work_group);
}

void describe(auto& fields, Is<Shader> auto& shader) {
  fields.required("stage", shader.stage);
  fields.required("file", shader.file);
  fields.required("entry", shader.entry);
  fields.required("origin", shader.origin);
}

void describe(auto& fields, Is<Bounds> auto& bounds) {
  fields.required("min", bounds.min);
  fields.required("max", bounds.max);
}

void describe(auto& fields, Is<Member> auto& member) {
  fields.required("identifier", member.identifier);
  fields.required("type", member.type);
  fields.required("offset", member.offset);
  fields.optional("count", member.count);
  fields.optional("array_stride", member.array_stride);
  fields.optional("matrix_stride", member.matrix_stride);
  fields.optional("row_major", member.is_row_major);
}

void describe(auto& fields, Is<Resource> auto& resource) {
  fields.required("identifier", resource.identifier);
  fields.required("kind", resource.kind);
  fields.optional("type", resource.type);
  fields.required("set", resource.set);
  fields.required("binding", resource.binding);
  fields.required("slot", resource.slot);
  fields.optional("count", resource.count);
  fields.required("hlsl_register", resource.hlsl_register);
  fields.optional("gl_names", resource.gl_names);
  fields.optional("size", resource.size);
  fields.optional("members", resource.members);
}

void describe(auto& fields, Is<Varying> auto& varying) {
  fields.required("stage", varying.stage);
  fields.required("identifier", varying.identifier);
  fields.required("type", varying.type);
  fields.required("location", varying.location);
  fields.optional("count", varying.count);
}

void describe(auto& fields, Is<Reflection> auto& reflection) {
  fields.required("resources", reflection.resources);
  fields.required("inputs", reflection.inputs);
  fields.required("outputs", reflection.outputs);
  fields.optional("work_group", reflection.work_group);
}

void describe(auto& fields, Is<Manifest> auto& manifest) {
  fields.required("name", manifest.name);
  fields.required("program", manifest.program);
  fields.required("targets", manifest.targets);
  fields.required("block_name", manifest.block_name);
  fields.required("block_binding", manifest.block_binding);
  fields.required("block_size", manifest.block_size);
  fields.required("uniforms", manifest.uniforms);
  fields.required("parameters", manifest.parameters);
  fields.required("textures", manifest.textures);
  fields.optional("image", manifest.image);
  fields.optional("bounds", manifest.bounds);
  fields.optional("animated", manifest.is_animated);
  fields.optional("reflection", manifest.reflection);
}

std::vector<std::string> enumerators(Stage /*type*/) { return {"vertex", "fragment", "compute"}; }
std::vector<std::string> enumerators(Program /*type*/) { return {"picture", "distance", "frame", "shader"}; }
std::vector<std::string> enumerators(Origin /*type*/) { return {"top_left", "bottom_left"}; }

template <typename T>
concept Record = requires(Writer writer, T value) {
  describe(writer, value);
};
template <typename T>
concept RecordList = Record<typename T::value_type>;
template <typename T>
concept Dictionary = requires {
  typename T::mapped_type;
};

template <typename T>
Json write(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return enumerators(value).at(static_cast<std::size_t>(value));
  } else if constexpr (Record<T>) {
    Writer writer;
    describe(writer, value);
    return writer.json;
  } else if constexpr (RecordList<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(write(item));
    return list;
  } else if constexpr (Dictionary<T>) {
    Json object = Json::object();
    for (const auto& [key, item] : value) object[key] = write(item);
    return object;
  } else {
    return value;
  }
}

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (std::is_enum_v<T>) {
    const auto names = enumerators(value);
    const auto found = std::find(names.begin(), names.end(), json.get<std::string>());
    if (found == names.end()) throw std::runtime_error("not a raygraph manifest: unknown value " + json.dump());
    value = static_cast<T>(found - names.begin());
  } else if constexpr (Record<T>) {
    Reader reader{json};
    describe(reader, value);
  } else if constexpr (RecordList<T>) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, value.emplace_back());
  } else if constexpr (Dictionary<T>) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) read(item, value[key]);
  } else {
    json.get_to(value);
  }
}

}  // namespace

std::string manifest_file_name(std::string_view name) { return fmt::format("{}.manifest.json", name); }

std::string to_json(const Manifest& manifest) {
  Writer writer;
  writer.required("raygraph_manifest", format_version);
  describe(writer, manifest);
  return writer.json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Manifest manifest_from_json(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (const Json& version = json.at("raygraph_manifest"); version != format_version) {
      throw std::runtime_error(fmt::format("the manifest has version {}, not {}", version.dump(), format_version));
    }
    Manifest manifest;
    read(json, manifest);
    return manifest;
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("not a raygraph manifest: {}", error.what()));
  }
}

}  // namespace raygraph
