// How a core's images reach the bundle and each target's text. drawing_test.cpp draws them.
#include <gmock/gmock.h>

#include "raygraph/device.hpp"
#include "tests/targets/fixture.hpp"

namespace raygraph::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

TEST(Images, AreFilesOfTheBundleNamedByTheirNumber) {
  const Core core = image_core(2);
  const Bundle bundle = bundle_of(core, {"glsl"});
  EXPECT_THAT(
      manifest_from_json(to_json(bundle.manifest)).textures,
      ElementsAre(FieldsAre("rg_texture0", "image", "scene.texture0.png", 2, 2, 4, "../picture", IsEmpty(), "", ""),
                  FieldsAre("rg_texture1", "image", "scene.texture1.png", 2, 2, 5, "", IsEmpty(), "", "")));
  EXPECT_EQ(bundle.files.at("scene.texture1.png"), core.images[1].bytes);
}

TEST(Images, EveryTargetSaysWhereTheyGo) {
  const Bundle bundle = bundle_of(image_core(2), target_names());
  const auto says = [](const std::string& place) {
    return HasSubstr("// rg_texture1 (" + place + ") is the image scene.texture1.png");
  };
  EXPECT_THAT(main_file(bundle, "glsl"), says("bound by name"));
  EXPECT_THAT(main_file(bundle, "essl"), AllOf(says("bound by name"), HasSubstr("highp sampler2D rg_texture1")));
  EXPECT_THAT(main_file(bundle, "hlsl"), AllOf(says("register t5"), HasSubstr("rg_texture1 : register(t5)")));
  EXPECT_THAT(main_file(bundle, "msl"), AllOf(says("texture 5"), HasSubstr("rg_texture1 [[texture(5)]]")));
  EXPECT_THAT(main_file(bundle, "shadertoy"), AllOf(HasSubstr("Put scene.texture1.png in iChannel1"),
                                                    HasSubstr("rg_pixel(inputs, iChannel0, iChannel1, fragCoord")));
}

TEST(Images, ShadertoyTakesFour) {
  EXPECT_THAT(main_file(bundle_of(image_core(4), {"shadertoy"}), "shadertoy"), HasSubstr("iChannel3"));
  EXPECT_THAT([] { bundle_of(image_core(5), {"shadertoy"}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("4 channels")));
}

TEST(Images, ADamagedOneIsNamed) {
  Bundle bundle = bundle_of(image_core(1), {"spirv"});
  bundle.files.at("scene.texture0.png").resize(40);
  EXPECT_THAT([&] { return Device::open(Api::vulkan).load(bundle); },
              ThrowsMessage<BundleError>(HasSubstr("scene.texture0.png is not a PNG")));
}

}  // namespace
}  // namespace raygraph::testing
