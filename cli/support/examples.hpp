#pragma once

#include <array>
#include <string_view>

namespace raygraph::cli {

/// What `--help` shows: all of a command's, and the first of each command in the overview.
inline constexpr auto examples = std::to_array<std::string_view>({
    "new blob",
    "view blob.json",
    "view blob.json --solo ball --paused",
    "compile blob.json -t glsl,hlsl,msl -o out",
    "compile blob.json -t godot -o game/shaders --watch",
    "compile blob.json -t spirv --stage compute -o out --check",
    "transpile blur.frag -t hlsl,msl -o out",
    "check blob.json",
    "check blob.json pool.json --json",
    "render blob.json -o blob.png --time 1",
    "render blob.json -o poster.png --size 3840x2160 --frames 16",
    "render blob.json -o 'turn/####.png' --turntable",
    "eval blob.json < points.txt",
    "verify blob.json",
    "verify blob.json --time 2 --json",
    "bench blob.json --against-plain",
    "bench before.json after.json --size 1280x720",
    "nodes",
    "nodes smooth_union",
    "schema > raygraph.schema.json",
    "completion bash > ~/.local/share/bash-completion/completions/raygraph",
    "completion fish > ~/.config/fish/completions/raygraph.fish",
    "completion zsh > \"${fpath[1]}/_raygraph\"",
});

}  // namespace raygraph::cli
