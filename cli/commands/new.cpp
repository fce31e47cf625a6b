#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/support/files.hpp"
#include "raygraph/reference.hpp"

namespace raygraph::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starter = R"json({
  "$schema": "./raygraph.schema.json",
  "raygraph": 1,
  "description": "A drop that rises and sinks through a ring, on a plinth.",
  "parameters": {
    "tint": { "default": "#f0562e", "label": "Colour of the drop" },
    "melt": { "default": 0.3, "min": 0, "max": 0.6, "description": "How far the drop and the ring blend." }
  },
  "nodes": {
    "drop": {
      "type": "sphere", "radius": 0.36, "position": [0, "0.92 + 0.3 * sin(1.5 * time)", 0],
      "material": { "type": "pbr", "color": "tint", "roughness": 0.25 }
    },
    "ring": {
      "type": "torus", "major_radius": 0.55, "minor_radius": 0.16, "position": [0, 0.55, 0], "rotation": [12, 0, 14],
      "material": { "type": "pbr", "color": "#1f9eb5", "roughness": 0.3 }
    },
    "sculpture": { "type": "smooth_union", "blend": "melt", "shapes": ["drop", "ring"] },
    "plinth": {
      "type": "rounded_cylinder", "radius": 1.05, "height": 0.2, "rounding": 0.05,
      "material": { "type": "pbr", "color": "#e8e2d6", "roughness": 0.7 }
    }
  },
  "scene": {
    "surface": { "type": "union", "shapes": ["sculpture", "plinth"] },
    "lights": [{ "type": "sky_light" }],
    "background": "#232834",
    "camera": { "position": [1.6, 1.8, 3.1], "target": [0, 0.5, 0] }
  }
}
)json";

// A link that leads nowhere is the user's too.
bool is_taken(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(fs::symlink_status(path, unknown));
}

std::string as_shell_word(const fs::path& path) {
  std::string text = path.string().starts_with('-') ? "./" + path.string() : path.string();
  if (text.find_first_of(" \t\n\"'`$&|;<>()[]{}*?!#~") == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + '\'';
}

Exit write_starter(const std::string& name) {
  fs::path graph = name;
  if (!graph.has_filename() || graph.filename() == "." || graph.filename() == "..")
    throw Failure(Exit::usage, fmt::format("\"{}\" names no file; give a name such as \"scene\"", name));
  if (graph.extension() != ".json") graph += ".json";
  const fs::path schema = graph.parent_path() / "raygraph.schema.json";
  if (graph.filename() == schema.filename())
    throw Failure(Exit::usage, fmt::format("{} is the schema's name; choose another", schema.string()));
  if (is_taken(graph))
    throw Failure(Exit::wrong_input, fmt::format("{} exists already; choose another name", graph.string()));

  Files files = {{graph, std::string(starter)}};
  const std::string wanted = graph_schema();
  if (!is_taken(schema)) files[schema] = wanted;
  write_files(files, {});
  for (const auto& file : files) fmt::print("wrote {}\n", file.first.string());
  if (read_named_file(schema.string()) != wanted) {
    fmt::print("kept {}, which is not this version's schema; to replace it: raygraph schema > {}\n", schema.string(),
               as_shell_word(schema));
  }
  fmt::print("next: raygraph view {}\n", as_shell_word(graph));
  return Exit::done;
}

}  // namespace

void add_new_command(CommandLine& command_line) {
  const auto name = std::make_shared<std::string>();
  Command command = command_line.add("new", "Write a starter graph", [name] { return write_starter(*name); });
  command.option("name", *name, "The graph's file, with or without .json").required();
}

}  // namespace raygraph::cli
