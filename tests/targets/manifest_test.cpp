// The manifest, and that what it says about the files is true.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>
#include <regex>
#include <spirv-tools/libspirv.hpp>
#include <spirv_cross/spirv_cross.hpp>

#include "tests/targets/fixture.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<std::uint32_t> words_of(const std::string& bytes) {
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::vector<std::uint32_t> stated_offsets(const Manifest& manifest) {
  std::vector<std::uint32_t> offsets;
  offsets.reserve(manifest.uniforms.size());
  for (const Uniform& uniform : manifest.uniforms) offsets.push_back(uniform.offset);
  return offsets;
}

void expect_spirv_matches_manifest(const Bundle& bundle) {
  const Manifest& manifest = bundle.manifest;
  for (const Shader& shader : manifest.targets.at("spirv")) {
    EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Validate(words_of(bundle.files.at(shader.file))))
        << shader.file;
  }
  const spirv_cross::Compiler module(words_of(main_file(bundle, "spirv")));
  const spirv_cross::ShaderResources resources = module.get_shader_resources();
  const auto binding = [&](const auto& resource) { return module.get_decoration(resource.id, spv::DecorationBinding); };

  ASSERT_EQ(resources.uniform_buffers.size(), 1);
  EXPECT_EQ(binding(resources.uniform_buffers[0]), manifest.block_binding);
  const auto& block = module.get_type(resources.uniform_buffers[0].base_type_id);
  std::vector<std::uint32_t> offsets(block.member_types.size());
  for (std::uint32_t i = 0; i < offsets.size(); ++i) offsets[i] = module.type_struct_member_offset(block, i);
  EXPECT_EQ(offsets, stated_offsets(manifest));

  const auto& textures = resources.sampled_images.empty() ? resources.separate_images : resources.sampled_images;
  ASSERT_EQ(textures.size(), 1);
  EXPECT_EQ(binding(textures[0]), manifest.textures.at(0).binding);
  ASSERT_EQ(resources.storage_images.size(), manifest.image ? 1 : 0);
  for (const auto& image : resources.storage_images) {
    EXPECT_EQ(binding(image), manifest.image.value().binding);
    EXPECT_EQ(module.get_type(image.base_type_id).image.format, spv::ImageFormatRgba8);
  }
}

TEST(Manifest, SurvivesJson) {
  Core core = small_core();
  core.bounds = Bounds{{-1, -0.3F, -1e-9F}, {1, 273758.55F, 1e20F}};
  core.parameters[0] = {"半径 \"a\"\n", "lift", "length", 1, {0.3F}, {0}, {2}, "a.png", "Label", "Group", "Text"};
  const Manifest written = bundle_of(core, {"glsl", "msl"}, Stage::compute, Program::distance).manifest;
  const Manifest read = manifest_from_json(to_json(written));

  EXPECT_EQ(to_json(read), to_json(written));
  EXPECT_THAT(to_json(written), HasSubstr(" 0.3\n"));
  EXPECT_EQ(read.program, Program::distance);
  EXPECT_EQ(read.parameters.at(0).name, "半径 \"a\"\n");
  EXPECT_EQ(read.parameters.at(0).description, "Text");
  EXPECT_THAT(read.parameters.at(0).max, ElementsAre(2));
  EXPECT_EQ(read.bounds.value().max, core.bounds->max);
  EXPECT_EQ(read.image.value().format, "rgba32f");
  EXPECT_THAT(read.image.value().work_group, ElementsAre(8, 8));
  EXPECT_EQ(read.textures.at(1).role, "points");
  EXPECT_EQ(read.targets.at("glsl").at(0).origin, Origin::bottom_left);
  EXPECT_EQ(read.targets.at("msl").at(0).entry, "raygraph_scene_compute");
}

TEST(Manifest, RejectsOtherText) {
  for (const char* text : {"", "[]", "{}", R"({"raygraph_manifest": 1, "name": 3})"}) {
    EXPECT_THAT([text] { manifest_from_json(text); }, ThrowsMessage<std::runtime_error>(HasSubstr("not a raygraph")));
  }
  EXPECT_THAT([] { manifest_from_json(R"({"raygraph_manifest": 2})"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("version 2")));
}

TEST(Manifest, LaysTheBlockOutAsStd140) {
  const Manifest manifest = bundle_of(small_core(), {"spirv"}).manifest;
  EXPECT_THAT(stated_offsets(manifest), ElementsAre(0, 8, 12, 16, 32, 44, 48, 64));
  EXPECT_EQ(manifest.block_size, 80);
  EXPECT_EQ(manifest.uniforms.at(6).parameter, "resolution");
  EXPECT_NE(manifest.uniforms.at(6).identifier, manifest.uniforms.at(0).identifier);
}

TEST(Manifest, DescribesSpirvAndHlsl) {
  for (const Stage stage : {Stage::fragment, Stage::compute}) {
    const Bundle bundle = bundle_of(small_core(), {"spirv", "hlsl"}, stage);
    expect_spirv_matches_manifest(bundle);
    const CompileResult back = hlsl_to_spirv(bundle);
    ASSERT_EQ(text_of(back.problems), "");
    expect_spirv_matches_manifest(back.bundle.value());
    EXPECT_EQ(back.bundle->files.at("scene.data.bin"), bundle.files.at("scene.data.bin"));
  }
}

// Lays the struct out by the sizes and alignments in Metal's specification.
TEST(Manifest, DescribesMetal) {
  const Bundle bundle = bundle_of(small_core(), {"msl"});
  const std::string& source = main_file(bundle, "msl");
  const std::size_t start = source.find("struct rg_Uniforms");
  const std::string block = source.substr(start, source.find("};", start) - start);
  const std::map<std::string, std::pair<std::uint32_t, std::uint32_t>> types = {
      {"float", {4, 4}}, {"float2", {8, 8}}, {"float3", {16, 16}}, {"packed_float3", {12, 4}}, {"float4", {16, 16}}};

  std::vector<std::uint32_t> offsets;
  std::uint32_t end = 0;
  const std::regex member(R"((\w+) \w+(?:\[(\d+)\])?;)");
  for (std::sregex_iterator match(block.begin(), block.end(), member); match != std::sregex_iterator(); ++match) {
    if (match->str(1) == "char") {
      end += std::stoul(match->str(2));
      continue;
    }
    const auto [size, alignment] = types.at(match->str(1));
    offsets.push_back((end + alignment - 1) / alignment * alignment);
    end = offsets.back() + size;
  }
  EXPECT_EQ(offsets, stated_offsets(bundle.manifest));
  EXPECT_THAT(source, HasSubstr(fmt::format("rg_uniforms [[buffer({})]]", bundle.manifest.block_binding)));
  EXPECT_THAT(source, HasSubstr(fmt::format("rg_data [[texture({})]]", bundle.manifest.textures.at(0).binding)));
}

}  // namespace
}  // namespace raygraph::testing
