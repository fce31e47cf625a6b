// Flipbooks and 3D textures, against a trilinear blend worked out here.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

struct Sheet {
  int columns = 3;
  int rows = 2;
  int width = 4;  ///< Of a tile.
  int height = 3;

  /// Each tile is dark where those beside, above and below it are bright.
  [[nodiscard]] int level(int x, int y, int z) const {
    return (z % columns + z / columns) % 2 * 190 + (17 * x + 29 * y + 11 * z) % 60;
  }

  [[nodiscard]] std::string png() const {
    Picture picture{{columns * width, rows * height}};
    for (int y = 0; y < picture.size.height; ++y) {
      for (int x = 0; x < picture.size.width; ++x) {
        const auto red = static_cast<std::uint8_t>(level(x % width, y % height, y / height * columns + x / width));
        picture.rgba.insert(picture.rgba.end(), {red, static_cast<std::uint8_t>(255 - red), 0, 255});
      }
    }
    return encode_png(picture);
  }

  [[nodiscard]] double red(Vec p, bool repeats) const {
    const std::array size = {width, height, columns * rows};
    const std::array uvw = {p.x + 0.5, 0.5 - p.y, p.z + 0.5};
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      std::array<int, 3> texel{};
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const double place = uvw[axis] * size[axis] - 0.5;
        const int index = static_cast<int>(std::floor(place)) + (corner >> axis & 1);
        weight *= 1 - std::abs(place - index);
        texel[axis] = repeats ? (index % size[axis] + size[axis]) % size[axis] : std::clamp(index, 0, size[axis] - 1);
      }
      sum += weight * level(texel[0], texel[1], texel[2]) / 255;
    }
    return sum;
  }

  [[nodiscard]] Field field(bool repeats) const {
    return [*this, repeats](Vec p) { return red(p, repeats); };
  }
};

constexpr Sheet other_sheet{2, 4, 5, 2};

GraphOptions with_sheets() {
  return {.read_file = [](const std::string& path) { return (path == "a.png" ? Sheet{} : other_sheet).png(); }};
}

std::string top(const std::string& parameter, const std::string& inputs) {
  return fmt::format(
      R"("parameters": {{"sheet": {{"default": "a.png", {}}}, "grid": {{"default": [3, 2], "kind": "integer"}}, "z": {{"default": 0}}}},
      "nodes": {{"v": {{"type": "image_3d", "image": "sheet", {}}}}})",
      parameter, inputs);
}

/// Its distance is the red of the texture.
std::string distance_graph(const std::string& parameter, const std::string& inputs) {
  return surface_graph(R"({"type": "displace", "shape": {"type": "plane"}, "amount": "p.y - v.r"})",
                       top(parameter, inputs));
}

/// A thin, opaque cloud that glows with the texture's slice at `z`. The picture is 2 m high.
std::string cloud_graph(const std::string& parameter, const std::string& wrap) {
  return scene_graph(
      R"("lights": [], "camera": {"position": [0, 0, 1], "target": [0, 0, 0], "fov": 90},
      "effects": [{"type": "volume", "size": [4, 4, 0.0002], "density": 1e5, "steps": 2, "emission": "v"}])",
      top(parameter, fmt::format(R"("tiles": [3, 2], "wrap": "{}", "point": ["p.x", "p.y", "z"])", wrap)));
}

const std::string flipbook = R"("kind": "texture")";
const std::string texture3d = R"("kind": "texture3d")";

TEST(Sheets, ShapesReadAnExactTrilinearBlendOnEveryTarget) {
  for (const std::string& target : runnable_targets()) {
    for (const std::string& kind : {flipbook, texture3d}) {
      for (const std::string wrap : {"clamp", "repeat"}) {
        SCOPED_TRACE(fmt::format("{} {} {}", target, kind, wrap));
        Renderer renderer = load(distance_graph(kind, fmt::format(R"("tiles": [3, 2], "wrap": "{}")", wrap)),
                                 Program::distance, with_sheets(), target);
        EXPECT_EQ(renderer.manifest().textures.front().is_3d(), kind == texture3d);
        expect_field(renderer, Sheet{}.field(wrap == "repeat"));
      }
    }
  }
}

void expect_slice(Renderer& renderer, float z, bool repeats) {
  constexpr int side = 40;
  const LinearFrame frame = renderer.draw_frame({side, side}, {.parameters = {{"z", {z}}}});
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const Vec p = {(2.0 * (i % side) + 1) / side - 1, 1 - (2.0 * row + 1) / side, z};
    ASSERT_NEAR(frame.texels[i][0], Sheet{}.red(p, repeats), 0.006) << p.x << " " << p.y << " " << z;
  }
}

TEST(Sheets, EffectsReadTheSameThroughTheSamplerOnEveryTarget) {
  for (const std::string& target : runnable_targets()) {
    for (const std::string& kind : {flipbook, texture3d}) {
      for (const std::string wrap : {"clamp", "repeat"}) {
        SCOPED_TRACE(fmt::format("{} {} {}", target, kind, wrap));
        Renderer renderer = load(cloud_graph(kind, wrap), Program::frame, with_sheets(), target);
        EXPECT_EQ(renderer.manifest().textures.front().sampler, "linear_repeat");
        for (const float z : {-0.47F, 0.02F, 0.25F, 1.55F}) expect_slice(renderer, z, wrap == "repeat");
      }
    }
  }
}

TEST(Sheets, ATexture3dIsOneWhereTheTargetHasOne) {
  const Bundle bundle = expect_valid_everywhere(cloud_graph(texture3d, "repeat"), true, with_sheets());
  const auto text = [&](const char* target) { return bundle.files.at(bundle.manifest.targets.at(target).back().file); };
  EXPECT_THAT(text("glsl"), AllOf(HasSubstr("uniform sampler3D rg_texture0"), Not(HasSubstr("texelFetch(image"))));
  EXPECT_THAT(text("essl"), HasSubstr("uniform highp sampler3D rg_texture0"));
  EXPECT_THAT(text("hlsl"), HasSubstr("Texture3D<float4> rg_texture0"));
  EXPECT_THAT(text("msl"), AllOf(HasSubstr("texture3d<float>"), HasSubstr("filter::linear, address::repeat")));
  EXPECT_THAT(text("shadertoy"), Not(HasSubstr("sampler3D")));
  const Texture texture = manifest_from_json(to_json(bundle.manifest)).textures.front();
  EXPECT_EQ(texture.role, "image_3d");
  EXPECT_THAT(texture.tiles, ElementsAre(3, 2));
}

TEST(Sheets, ATexture3dThatIsAlsoReadFlatStaysASheet) {
  const std::string graph = surface_graph(R"({"type": "displace", "shape": {"type": "plane"}, "amount": "p.y - v.r",
      "material": {"type": "lambert", "color": {"type": "image", "image": "sheet"}}})",
                                          top(texture3d, R"("tiles": [3, 2])"));
  Renderer renderer = load(graph, Program::distance, with_sheets());
  EXPECT_FALSE(renderer.manifest().textures.front().is_3d());
  expect_field(renderer, Sheet{}.field(false));
}

TEST(Sheets, AHostSwapsAFlipbookAndItsTiles) {
  Renderer renderer =
      load(distance_graph(flipbook, R"("tiles": "grid", "wrap": "repeat")"), Program::distance, with_sheets());
  expect_field(renderer, Sheet{}.field(true));
  renderer.set_image("sheet", other_sheet.png());
  expect_field(renderer, other_sheet.field(true), {.parameters = {{"grid", {2, 4}}}});
  EXPECT_THAT([&] { at_origin(renderer); },
              ThrowsMessage<BundleError>(HasSubstr("10x8 pixels, which does not divide into 3x2")));
}

TEST(Sheets, AHostSwapsA3dTextureAndABadOneChangesNothing) {
  for (const std::string target : {"spirv", "glsl"}) {
    Renderer renderer = load(distance_graph(texture3d + R"(, "tiles": [3, 2])", R"("size": 1)"), Program::distance,
                             with_sheets(), target);
    EXPECT_THAT([&] { renderer.set_image("sheet", other_sheet.png()); },
                ThrowsMessage<BundleError>(HasSubstr(R"(the image of "sheet" is 10x8 pixels)")));
    EXPECT_THROW(renderer.set_image("sheet", "no picture"), BundleError);
    EXPECT_THROW(renderer.set_image("grid", other_sheet.png()), BundleError);
    expect_field(renderer, Sheet{}.field(false));
    renderer.set_image("sheet", other_sheet.png(), {2, 4});
    expect_field(renderer, other_sheet.field(false));
  }
}

TEST(Sheets, TilesThatCannotBeRightAreErrors) {
  const auto problems = [](const std::string& parameter, const std::string& inputs, const std::string& file = "a.png") {
    GraphOptions options = with_sheets();
    options.defaults = {{"sheet", file}};
    return printed(check_graph("g.json", distance_graph(parameter, inputs), options));
  };
  EXPECT_THAT(problems(flipbook, R"("tiles": [5, 2])"),
              HasSubstr(R"("a.png" is 12x6 pixels, which does not divide into 5x2 tiles)"));
  EXPECT_THAT(problems(flipbook, R"("tiles": [1.5, 2])"), HasSubstr("1.5x2 tiles"));
  EXPECT_THAT(problems(flipbook, R"("tiles": "grid")", "b.png"),
              HasSubstr(R"("b.png" is 10x8 pixels, which does not divide into 3x2)"));
  EXPECT_THAT(problems(flipbook, R"("size": 1)"), HasSubstr("image_3d needs this input"));
  EXPECT_THAT(problems(texture3d, R"("tiles": "grid")"), HasSubstr("must be a constant"));
  EXPECT_THAT(problems(texture3d + R"(, "tiles": [3, 2])", R"("tiles": [2, 2])"), HasSubstr("has 3x2 tiles"));
  EXPECT_THAT(problems(texture3d + R"(, "tiles": [0, 2])", R"("tiles": [3, 2])"), HasSubstr("whole numbers from 1"));
  EXPECT_THAT(problems(flipbook + R"(, "tiles": [3, 2])", R"("tiles": [3, 2])"), HasSubstr("kind texture3d has tiles"));
}

}  // namespace
}  // namespace raygraph::testing
