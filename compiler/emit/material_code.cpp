#include "compiler/emit/material_code.hpp"

#include <fmt/format.h>

namespace raygraph {
namespace {

// scripts/fit_ggx.py makes the two matrices.
constexpr std::string_view ggx = R"(
vec2 rg_ggx_albedo(const float cosine, const float roughness) {
  float alpha = roughness * roughness;
  float graze = alpha / (alpha + 2.0 * cosine);
  float away = (1.0 - cosine) * (1.0 - cosine);
  vec4 albedo = mat4(1.001, -0.631, 1.07, -0.384, 0.645, -4.187, 9.131, -6.177,
                     -2.695, 8.924, -15.956, 10.683, 0.9, -2.261, 3.903, -2.986) * vec4(1.0, alpha, alpha * alpha, alpha * alpha * alpha);
  vec4 fresnel = mat4(0.005, -0.174, 0.967, 0.466, 0.0, 0.013, 1.448, -5.242,
                      -0.029, 1.179, -7.983, 10.848, 0.025, -1.029, 5.701, -6.145) * vec4(1.0, roughness, alpha, alpha * roughness);
  return vec2(dot(albedo, vec4(1.0, graze, graze * graze, graze * graze * graze)),
              clamp(dot(fresnel, vec4(1.0, away, away * away, away * away * away * away)), 0.0, 1.0));
}

float rg_ggx(const vec3 normal, const vec3 halfway, const float cosine, const float facing, const float roughness) {
  float square = roughness * roughness * roughness * roughness;
  vec3 aside = cross(normal, halfway);
  float spread = square + (1.0 - square) * dot(aside, aside);
  float masking = facing * sqrt(mix(cosine * cosine, 1.0, square)) + cosine * sqrt(mix(facing * facing, 1.0, square));
  return 0.5 * square / (spread * spread * masking);
}
)";

constexpr std::string_view toon = R"(
float rg_bands(const float level, const float bands, const float edge) {
  float count = max(bands, 1.0);
  return min((floor(level * count) + smoothstep(0.0, max(edge, 1e-3), fract(level * count))) / count, 1.0);
}
)";

// The lobe is divided by its albedo, which gives back what masking loses. What it does not reflect reaches the colour.
constexpr std::string_view look = R"(
struct rg_Look {
  vec3 normal; vec3 view; float cosine; vec3 color;
?mirrors vec3 mirrored;
?gloss float roughness; float albedo; vec3 reflectance;
?bounces vec3 bounce;
};

rg_Look rg_look(const rg_Hit hit, const vec3 view) {
  vec3 normal = hit.normal;
?tilt vec3 tilted = normal + ${tilt};
?tilt if (dot(tilted, tilted) > 1e-12) normal = normalize(tilted);
  float cosine = clamp(dot(normal, view), 1e-3, 1.0);
  vec3 color = hit.surface.color;
?mirrors vec3 mirrored = reflect(-view, normal);
?mirrors mirrored = normalize(mirrored + max(0.01 - dot(mirrored, hit.normal), 0.0) * hit.normal);
?bounces vec3 bounce = vec3(${mirror});
?gloss float roughness = clamp(${roughness} / max(${gloss}, 1e-18), 0.05, 1.0);
?gloss vec2 albedo = rg_ggx_albedo(cosine, roughness);
?gloss vec3 reflectance = mix(${specular}, vec3(${gloss}), albedo.y);
?gloss color *= 1.0 - albedo.y * ${gloss};
?traced vec3 traced = reflectance * (${traced} / max(${gloss}, 1e-18) * (1.0 - smoothstep(0.1, 0.6, roughness)));
?traced reflectance -= traced;
?traced bounce += traced;
  return rg_Look(normal, view, cosine, color
?mirrors , mirrored
?gloss , roughness, albedo.x, reflectance
?bounces , bounce
  );
}
)";

}  // namespace

Fill material_terms(const Module& module) {
  Fill terms = {{"specular", "vec3(0.0)"}};
  for (const char* term : {"emission", "tilt", "rim", "subsurface", "phong", "toon", "glint", "gloss", "traced"})
    terms[term] = "";
  for (const char* setting : {"rim_power", "scatter", "shininess", "bands", "edge", "roughness", "mirror"})
    terms[setting] = "0.0";
  for (const auto& field : module.surface_fields)
    terms[std::string(field.name)] = fmt::format("hit.surface.{}", field.name);

  const auto has = [&](const char* name) { return terms.at(name).starts_with("hit."); };
  // These settings arrive times the strength of their term, so that a neighbour without the term does not thin them.
  const auto divide = [&](const char* setting, std::initializer_list<const char*> owners) {
    std::vector<std::string> present;
    for (const char* owner : owners) {
      if (has(owner)) present.push_back(terms.at(owner));
    }
    if (!has(setting) || present.empty()) return;
    terms[setting] = fmt::format("({} / max(dot({}, vec3(1.0)), 1e-18))", terms.at(setting), fmt::join(present, " + "));
  };
  divide("rim_power", {"rim"});
  divide("scatter", {"subsurface"});
  divide("shininess", {"phong", "glint"});
  divide("bands", {"toon"});
  divide("edge", {"toon"});
  terms["bounces"] = flag(has("mirror") || has("traced"));
  terms["mirrors"] = flag(has("mirror") || has("gloss"));
  terms["shines"] = flag(has("phong") || has("glint") || has("gloss"));
  return terms;
}

void add_materials(Module& module) {
  const Fill terms = material_terms(module);
  if (!terms.at("gloss").empty()) module.add(std::string(ggx));
  if (!terms.at("toon").empty()) module.add(std::string(toon));
  module.add(fill(look, terms));
  module.comments.insert({
      {"rg_ggx_albedo", "A fit of how much light the GGX lobe reflects, and of the mean Fresnel weight of that light."},
      {"rg_ggx", "Pi times the GGX distribution, with height-correlated Smith masking."},
      {"rg_bands", "Rounds a level of light up to the next band."},
      {"rg_Look", "A hit as the eye sees it. Bounce is the share of the next hit's colour that it shows."},
      {"rg_look", "All of shading that no light changes."},
  });
}

}  // namespace raygraph
