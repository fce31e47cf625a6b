#include "compiler/emit/radiance_code.hpp"

#include "compiler/emit/material_code.hpp"

namespace raygraph {
namespace {

constexpr std::string_view background_function = R"(
vec3 rg_background(${parameters}const vec3 sky_way) {
  ${statements}
  return ${background};
}
)";

// The last bounce is not traced, and shows the background.
constexpr std::string_view radiance_function = R"(
vec3 rg_radiance(${parameters}const rg_Ray first, const int max_steps${grain}) {
?bounces ${statements}
  rg_Ray ray = first;
?bounces vec3 color = vec3(0.0);
?bounces vec3 share = vec3(1.0);
?bounces [[dont_unroll]] for (int bounce = 0; bounce <= int(${most_bounces}); ++bounce) {
    rg_Hit hit = rg_trace(${arguments}ray, max_steps);
?media rg_Medium medium = rg_media(${arguments}rg_Ray(ray.origin, ray.direction, ray.start, min(hit.t, ray.end), 0.0, 0.0), grain);
?media color += share * medium.light;
?media share *= medium.transmittance;
!bounces if (hit.t <= ray.end) return rg_shade(${arguments}hit, rg_look(hit, -ray.direction), max_steps);
?bounces if (hit.t > ray.end) break;
?bounces rg_Look look = rg_look(hit, -ray.direction);
?bounces color += share * rg_shade(${arguments}hit, look, max_steps);
?bounces share *= ${bounce};
?bounces float error = max(ray.margin, ray.spread * hit.t);
?bounces ray = rg_Ray(hit.position + ${lift} * error * hit.normal, ${mirrored}, 0.0, ray.end, 0.25 * error, ray.spread);
?bounces if (max(max(share.r, share.g), share.b) < 1e-3) break;
?bounces }
?bounces return color + share * rg_background(${arguments}ray.direction);
!bounces return rg_background(${arguments}ray.direction);
}
)";

}  // namespace

void add_radiance(Module& module, const Scene& scene, Fill with) {
  Block background(module);
  spell(with, background, {{"background", scene.background}});
  with["statements"] = background.take();
  module.add(fill(background_function, with));

  const bool reflects = !material_terms(module).at("bounces").empty();
  Values& values = *scene.background->owner;
  Block block(module);
  // A bounce must start further off than counts as a hit, and a stretched shape understates how far that is.
  spell(with, block,
        {{"most_bounces", (reflects ? scene.march.bounces : values.constant(0)) + 0.5},
         {"lift", scene.march.stretch * 2}});
  with["statements"] = block.take();
  with["bounces"] = flag(reflects || !scene.effects.empty());
  with["bounce"] = reflects ? "look.bounce" : "0.0";
  with["mirrored"] = reflects ? "look.mirrored" : "ray.direction";
  with["grain"] = scene.effects.empty() ? "" : ", const vec3 grain";
  module.add(fill(radiance_function, with));
  module.comments.insert({{"rg_background", "The linear colour where a ray hits nothing."},
                          {"rg_radiance", "The linear colour that a ray sees."}});
}

}  // namespace raygraph
