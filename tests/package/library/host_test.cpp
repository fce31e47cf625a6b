#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "raygraph/compile.hpp"
#include "raygraph/device.hpp"

namespace raygraph {
namespace {

namespace fs = std::filesystem;

/// The sample host must draw what the runtime draws. Gives the roles of the textures that it had to bind.
std::set<std::string> expect_host_draws(const std::string& surface) {
  const std::string graph = fmt::format(
      R"({{"raygraph": 1, "parameters": {{"girth": {{"default": 0.7, "min": 0, "max": 1}}}}, "scene": {{"surface": {}}}}})",
      surface);
  CompileOptions options{.targets = {"glsl"}};
  options.graph.read_file = [](const std::string&) {
    return encode_png({{2, 2}, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255}});
  };
  const CompileResult result = compile_graph("scene.json", graph, options);
  if (!result.bundle) throw std::runtime_error(to_text(result.problems.at(0)));

  const fs::path folder = fs::temp_directory_path() / fmt::format("raygraph-host-{}", std::random_device()());
  fs::create_directory(folder);
  for (const auto& [name, bytes] : result.bundle->files) std::ofstream(folder / name, std::ios::binary) << bytes;
  const std::string command =
      fmt::format("xvfb-run -a '{0}' '{1}/scene.manifest.json' '{1}/drawn.png'", RAYGRAPH_HOST, folder.string());
  EXPECT_EQ(std::system(command.c_str()), 0);
  std::ifstream file(folder / "drawn.png", std::ios::binary);
  const Picture drawn = decode_png(std::string(std::istreambuf_iterator<char>(file), {})).value();
  fs::remove_all(folder);

  const Difference difference = compare(drawn, Device::open(Api::gl).load(*result.bundle).draw(drawn.size));
  EXPECT_LT(difference.mean, 0.05);
  EXPECT_EQ(difference.blocks_over_12, 0);
  std::set<std::string> roles;
  for (const Texture& texture : result.bundle->manifest.textures) roles.insert(texture.role);
  return roles;
}

TEST(SampleHost, DrawsAParameterAndAnImage) {
  const std::string ball =
      R"({"type": "sphere", "radius": "girth", "material": {"type": "lambert", "color": {"type": "image", "image": "a.png"}}})";
  EXPECT_TRUE(expect_host_draws(ball).contains("image"));
}

TEST(SampleHost, DrawsADataTexture) {
  std::minstd_rand random;
  const auto place = [&] { return static_cast<double>(random() % 400) / 100 - 2; };
  std::vector<std::string> balls(300);
  for (std::string& ball : balls) {
    ball = fmt::format(R"({{"type": "sphere", "radius": 0.15, "position": [{}, {}, {}]}})", place(), place(), place());
  }
  const std::string crowd = fmt::format(R"({{"type": "union", "shapes": [{}]}})", fmt::join(balls, ","));
  EXPECT_TRUE(expect_host_draws(crowd).contains("data"));
}

}  // namespace
}  // namespace raygraph
