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

constexpr std::string_view shade_and_bounce = R"(
  rg_Look look = rg_look(hit, -ray.direction);
  color += share * rg_shade(${arguments}hit, look, max_steps);
  share *= ${bounce};
  float error = max(ray.margin, ray.spread * hit.t);
  ray = rg_Ray(hit.position + ${lift} * error * hit.normal, ${mirrored}, 0.0, ray.end, 0.25 * error, ray.spread);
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
?bounces ${shade_and_bounce}
?bounces if (max(max(share.r, share.g), share.b) < 1e-3) break;
?bounces }
?bounces return color + share * rg_background(${arguments}ray.direction);
!bounces return rg_background(${arguments}ray.direction);
}
)";

// A leg ends at a solid or at the water's border. The surface splits a ray: the refracted part goes on, and the
// reflected part counts as a bounce and waits its turn. While one waits, further ones show the sky or the deep.
constexpr std::string_view water_radiance_function = R"(
vec3 rg_radiance(${parameters}const rg_Ray first, const int max_steps${grain}) {
  ${statements}
  rg_Ray ray = first;
  vec3 color = vec3(0.0);
  vec3 share = vec3(1.0);
  int bounces_left = int(${most_bounces});
  rg_Ray waiting_ray = first;
  vec3 waiting_share = vec3(0.0);
  int waiting_bounces = -1;
  [[dont_unroll]] for (int legs_left = ${legs} * (bounces_left + 1); legs_left > 0; --legs_left) {
    rg_WaterSpan span = rg_water_span(${arguments}ray);
    bool is_wet = span.enter <= ray.start;
    float border = is_wet ? span.leave : span.enter;
    rg_Ray leg = rg_Ray(ray.origin, ray.direction, ray.start, min(border, ray.end), ray.margin, ray.spread);
    rg_Hit hit = rg_trace(${arguments}leg, max_steps);
    if (is_wet) {
      float thickness = max((hit.t <= leg.end ? hit.t : border) - ray.start, 0.0);
      rg_WaterPath path = rg_water_path(${arguments}span.water, ray.origin + ray.start * ray.direction, ray.direction, thickness);
      color += share * path.light;
      share *= path.transmittance;
?media } else {
?media   rg_Medium medium = rg_media(${arguments}rg_Ray(ray.origin, ray.direction, ray.start, min(hit.t, leg.end), 0.0, 0.0), grain);
?media   color += share * medium.light;
?media   share *= medium.transmittance;
    }
    if (hit.t <= leg.end) {
      ${shade_and_bounce}
      --bounces_left;
    } else if (border >= min(ray.end, ${far})) {
      bounces_left = -1;
    } else if (is_wet ? span.leaves_surface : span.enters_surface) {
      vec3 p = ray.origin + border * ray.direction;
      p.y = span.water.level;
      vec3 normal = rg_water_normal(${arguments}span.water, p, distance(p, first.origin));
      rg_WaterSplit split = rg_water_split(span.water, ray.direction, normal);
      if (!is_wet) color += share * rg_water_glint(${arguments}span.water, p, ray.direction, normal);
      ray = rg_Ray(p, split.reflected, 0.0, ray.end, max(ray.margin, ray.spread * border), ray.spread);
      if (split.fresnel < 1.0) {
        if (bounces_left > 0 && waiting_bounces < 0) {
          waiting_ray = ray;
          waiting_share = share * split.fresnel;
          waiting_bounces = bounces_left - 1;
        } else if (is_wet) {
          color += share * split.fresnel * rg_water_path(${arguments}span.water, p, split.reflected, ${far}).light;
        } else {
          color += share * split.fresnel * rg_background(${arguments}split.reflected);
        }
        ray.direction = split.refracted;
        share *= 1.0 - split.fresnel;
      }
    } else {
      ray.start = border;
    }
    if (bounces_left >= 0 && max(max(share.r, share.g), share.b) >= ${least_share}) continue;
    color += share * rg_background(${arguments}ray.direction);
    if (waiting_bounces < 0) break;
    ray = waiting_ray;
    share = waiting_share;
    bounces_left = waiting_bounces;
    waiting_bounces = -1;
  }
  return color;
}
)";

}  // namespace

void add_radiance(Module& module, const Scene& scene, Fill with) {
  Block background(module);
  spell(with, background, {{"background", scene.background}});
  with["statements"] = background.take();
  module.add(fill(background_function, with));

  const bool reflects = !material_terms(module).at("bounces").empty();
  const std::size_t waters = scene.effects_of("water").size();
  Values& values = *scene.background->owner;
  Block block(module);
  // A bounce must start further off than counts as a hit, and a stretched shape understates how far that is.
  spell(with, block,
        {{"most_bounces", (reflects || waters > 0 ? scene.march.bounces : values.constant(0)) + 0.5},
         {"lift", scene.march.stretch * 2}});
  with["statements"] = block.take();
  with["bounces"] = flag(reflects || !scene.effects.empty());
  with["bounce"] = reflects ? "look.bounce" : "0.0";
  with["mirrored"] = reflects ? "look.mirrored" : "ray.direction";
  with["grain"] = scene.effects.empty() ? "" : ", const vec3 grain";
  with["shade_and_bounce"] = fill(shade_and_bounce, with);
  with["legs"] = std::to_string(4 + 4 * waters);
  with["least_share"] = with.at("optimize").empty() ? "1e-9" : "1e-4";
  module.add(fill(waters > 0 ? water_radiance_function : radiance_function, with));
  module.comments.insert({{"rg_background", "The linear colour where a ray hits nothing."},
                          {"rg_radiance", "The linear colour that a ray sees."}});
}

}  // namespace raygraph
