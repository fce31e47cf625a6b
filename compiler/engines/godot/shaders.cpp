// A pass's spatial shader: Godot's names, bound to the core's.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/emit/template.hpp"
#include "compiler/engines/godot/godot.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph::godot {

const std::string_view color_functions = R"(
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
const vec2 rg_godot_depths = vec2(1.0, -1.0);

// This renderer decodes ALBEDO and EMISSION by a cubic, which Newton's method undoes.
vec3 rg_godot_output(vec3 linear) {
    vec3 wanted = max(linear, vec3(0.0));
    vec3 x = pow(wanted + 1e-9, vec3(0.45));
    for (int i = 0; i < 4; i++) {
        x -= (x * (x * (x * 0.305306011 + 0.682171111) + 0.012522878) - wanted) / (x * (x * 0.915918033 + 1.364342222) + 0.012522878);
    }
    return x;
}

// It encodes with no straight part near black.
vec3 rg_godot_from_target(vec3 stored) { return pow((stored + 0.055) / 1.055, vec3(2.4)) * step(1e-4, stored); }
#else
const vec2 rg_godot_depths = vec2(1.0, 0.0);
vec3 rg_godot_output(vec3 linear) { return linear; }
vec3 rg_godot_from_target(vec3 stored) {
    return mix(pow((stored + 0.055) / 1.055, vec3(2.4)), stored / 12.92, lessThan(stored, vec3(0.04045)));
}
#endif
)";

namespace {

constexpr std::string_view shadow_lookup = R"(
// Four a light: colour and decay; position and range; direction and outer cosine; inner cosine, first tile, tiles and
// the shadow's opacity.
uniform vec4 rg_godot_lights[${light_rows}];
uniform int rg_godot_light_count = 0;
// Four rows a tile, from the world to x, y, the share of its depth, and w.
uniform vec4 rg_godot_tiles[${tile_rows}];
uniform int rg_godot_tile_size = 1;
uniform sampler2D rg_godot_atlas : filter_nearest, repeat_disable, hint_default_white;

float rg_godot_is_lit(ivec2 texel, float depth) {
    vec3 digits = round((texelFetch(rg_godot_atlas, texel, 0).rgb * 255.0 - 65.0) / 3.0);
    return step(depth * 262143.0 - 2.0, dot(digits, vec3(4096.0, 64.0, 1.0)));
}

// From the first of the light's tiles that holds the point, which moves some texels along `lift` and to the light.
float rg_godot_shadow(int light, vec3 position, vec3 lift) {
    vec4 about = rg_godot_lights[4 * light + 3];
    float size = float(rg_godot_tile_size);
    for (int tile = int(about.y); tile < int(about.y + about.z); tile++) {
        mat4 rows = mat4(rg_godot_tiles[4 * tile], rg_godot_tiles[4 * tile + 1], rg_godot_tiles[4 * tile + 2], rg_godot_tiles[4 * tile + 3]);
        float texel = 2.0 * abs(dot(rows[3], vec4(position, 1.0))) / (size * length(rows[0].xyz));
        vec4 at = vec4(position + lift * texel, 1.0) * rows;
        if (max(abs(at.x), abs(at.y)) >= at.w * (1.0 - 2.0 / size)) { continue; }
        float depth = min(at.z - ${bias_texels} * texel * length(rows[2].xyz), 1.0);
        vec2 place = (vec2(at.x, -at.y) / at.w * 0.5 + 0.5) * size - 0.5;
        int columns = max(textureSize(rg_godot_atlas, 0).x / rg_godot_tile_size, 1);
        ivec2 low = ivec2(place) + ivec2(tile % columns, tile / columns) * rg_godot_tile_size;
        vec2 share = fract(place);
        float above = mix(rg_godot_is_lit(low, depth), rg_godot_is_lit(low + ivec2(1, 0), depth), share.x);
        float below = mix(rg_godot_is_lit(low + ivec2(0, 1), depth), rg_godot_is_lit(low + ivec2(1, 1), depth), share.x);
        return mix(1.0, mix(above, below, share.y), about.w);
    }
    return 1.0;
}
)";

constexpr std::string_view screen_lookup = R"(
uniform sampler2D rg_godot_depth : hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D rg_godot_screen : hint_screen_texture, filter_linear, repeat_disable;
uniform bool rg_godot_fills_screen = false;
?engine_lights uniform sampler2D rg_godot_sky : filter_linear, repeat_disable, hint_default_black;

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer blends colours that are already tone-mapped and encoded. The curve is measured, at 64 points.
uniform bool rg_godot_is_toned = false;
uniform sampler2D rg_godot_tones : filter_linear, repeat_disable;

vec3 rg_godot_tone(vec3 place) {
    vec3 u = (min(place, vec3(1.0)) * 63.0 + 0.5) / 64.0;
    return vec3(textureLod(rg_godot_tones, vec2(u.r, 0.5), 0.0).r, textureLod(rg_godot_tones, vec2(u.g, 0.5), 0.0).g,
                textureLod(rg_godot_tones, vec2(u.b, 0.5), 0.0).b);
}

vec3 rg_godot_stored(vec3 linear) {
    if (rg_godot_is_toned) { return rg_godot_tone(pow(max(linear, vec3(1e-12)) / 16.0, vec3(0.25))); }
    return max(1.055 * pow(max(linear, vec3(1e-12)), vec3(1.0 / 2.4)) - 0.055, vec3(0.0));
}

vec3 rg_godot_linear(vec3 stored) {
    if (!rg_godot_is_toned) { return rg_godot_from_target(stored); }
    vec3 place = vec3(0.5);
    for (float stride = 0.25; stride > 0.0004; stride *= 0.5) {
        place += stride * (1.0 - 2.0 * step(stored, rg_godot_tone(place)));
    }
    return 16.0 * place * place * place * place;
}
#else
vec3 rg_godot_stored(vec3 linear) { return linear; }
vec3 rg_godot_linear(vec3 stored) { return stored; }
#endif
)";

constexpr std::string_view heading = R"(// Generated by raygraph. Compiling the graph again replaces this file.
shader_type spatial;
?lit render_mode cull_front, diffuse_burley, specular_schlick_ggx;
?solid !lit render_mode cull_front, unshaded;
!solid render_mode cull_front, unshaded, fog_disabled, depth_test_disabled, depth_draw_never, blend_premul_alpha;
${color_functions}
// Set by the node's script.
group_uniforms internal;
uniform vec4 rg_godot_clock = vec4(0.0);  // The time, its residual, the frame, and 1 if they are set.
?lit #if CURRENT_RENDERER == RENDERER_COMPATIBILITY
?lit render_mode shadows_disabled;
?engine_lights ${shadow_lookup}
?lit #endif
!solid ${screen_lookup}
group_uniforms;

${core}
${uniforms}
// Godot decodes a `source_color` only where it renders in linear light.
vec4 rg_godot_color(vec4 given) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    vec3 curved = pow((max(given.rgb, vec3(0.0)) + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curved, given.rgb / 12.92, lessThan(given.rgb, vec3(0.04045))), given.a);
#else
    return given;
#endif
}

rg_Inputs rg_godot_inputs(mat4 model, float engine_time) {
    rg_Inputs inputs;
    inputs.time = rg_godot_clock.w > 0.0 ? rg_godot_clock.x : engine_time;
    inputs.time_residual = rg_godot_clock.y;
?has_effects     inputs.frame_number = rg_godot_clock.z;
${assignments}    inputs.object_to_world = model;
    inputs.world_to_object = inverse(model);
    return inputs;
}
)";

// Reading TIME in `fragment` is also what makes Godot redraw the shadows of lamps when a parameter changes.
constexpr std::string_view solid_stages = R"(
varying flat float rg_godot_is_for_shadow;
?lit varying vec3 rg_godot_hit;
?lit varying float rg_godot_specular;

void vertex() {
    // Halfway in depth, where neither the near nor the far plane cuts the cage.
    vec4 clip = PROJECTION_MATRIX * (MODELVIEW_MATRIX * vec4(VERTEX, 1.0));
    POSITION = vec4(clip.xy, 0.5 * clip.w, clip.w);
    // Godot 4.4 has no IN_SHADOW_PASS.
    rg_godot_is_for_shadow = float(distance(MAIN_CAM_INV_VIEW_MATRIX[3], INV_VIEW_MATRIX[3]) > 1e-3);
}

void fragment() {
    bool is_flattened = rg_godot_is_for_shadow > 0.5 && PROJECTION_MATRIX[3][3] > 0.5;
    rg_View view = rg_View(PROJECTION_MATRIX * VIEW_MATRIX, rg_godot_depths, !is_flattened);
    rg_Inputs inputs = rg_godot_inputs(MODEL_MATRIX, TIME);
    rg_Solid solid = rg_solid(${arguments}, view, (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz);
    if (!solid.is_hit) { discard; }
    DEPTH = rg_buffer_depth(view, solid.position);
    LIGHT_VERTEX = (VIEW_MATRIX * vec4(solid.position, 1.0)).xyz;
    NORMAL = normalize(mat3(VIEW_MATRIX) * solid.normal);
!lit     ALBEDO = rg_godot_output(solid.emission);
?lit     ALBEDO = rg_godot_output(solid.albedo);
?lit     EMISSION = rg_godot_output(solid.emission);
?lit     METALLIC = solid.metallic;
?lit     ROUGHNESS = solid.roughness;
?lit     SPECULAR = solid.specular;
?lit     AO = solid.occlusion;
?lit     rg_godot_hit = solid.position;
?lit     rg_godot_specular = solid.specular;
}
)";

constexpr std::string_view light_stage = R"(
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer looks up shadows at the cage's corners, so they come from the script's own maps instead. The rest is
// a standard material's Burley and GGX.
void light() {
    vec3 toward = mat3(INV_VIEW_MATRIX) * LIGHT;
    vec3 lit = LIGHT_COLOR * ATTENUATION;
    for (int i = 0; i < rg_godot_light_count; i++) {
        vec4 place = rg_godot_lights[4 * i + 1];
        vec3 way = place.w > 0.0 ? normalize(place.xyz - rg_godot_hit) : -rg_godot_lights[4 * i + 2].xyz;
        if (LIGHT_IS_DIRECTIONAL != (place.w > 0.0) && distance(way, toward) < 0.002) {
            lit *= rg_godot_shadow(i, rg_godot_hit, 2.0 * (mat3(INV_VIEW_MATRIX) * NORMAL));
            break;
        }
    }
    vec3 halfway = normalize(LIGHT + VIEW);
    float nl = max(dot(NORMAL, LIGHT), 0.0);
    float nv = max(dot(NORMAL, VIEW), 1e-4);
    float nh = clamp(dot(NORMAL, halfway), 0.0, 1.0);
    float lh = clamp(dot(LIGHT, halfway), 0.0, 1.0);
    vec3 grazing = pow(max(1.0 - vec3(nl, nv, lh), vec3(1e-6)), vec3(5.0));
    float retro = 2.0 * lh * lh * ROUGHNESS - 0.5;
    DIFFUSE_LIGHT += lit * (nl / PI * (1.0 + retro * grazing.x) * (1.0 + retro * grazing.y));

    float alpha = max(ROUGHNESS * ROUGHNESS, 1e-3);
    float peak = alpha / (1.0 + nh * nh * (alpha * alpha - 1.0));
    float seen = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    vec3 f0 = mix(vec3(0.16 * rg_godot_specular * rg_godot_specular), ALBEDO, METALLIC);
    vec3 fresnel = mix(f0, vec3(clamp(dot(f0, vec3(16.5)), METALLIC, 1.0)), grazing.z);
    SPECULAR_LIGHT += lit * fresnel * (nl * peak * peak / PI * seen * SPECULAR_AMOUNT);
}
#endif
)";

constexpr std::string_view effect_stages = R"(
void vertex() {
    vec4 clip = rg_godot_fills_screen ? vec4(VERTEX, 1.0) : PROJECTION_MATRIX * (MODELVIEW_MATRIX * vec4(VERTEX, 1.0));
    // Halfway in depth, where no plane cuts the cage; and out of sight for a camera that captures shadows.
    bool is_captured = uint(CAMERA_VISIBLE_LAYERS) / ${capture_layer}u == 1u;
    POSITION = is_captured ? vec4(2.0, 2.0, 0.5, 1.0) : vec4(clip.xy, 0.5 * clip.w, clip.w);
}

void fragment() {
    rg_View view = rg_View(PROJECTION_MATRIX * VIEW_MATRIX, rg_godot_depths, true);
    rg_Inputs inputs = rg_godot_inputs(MODEL_MATRIX, TIME);
    vec3 on_ray = rg_screen_point(view, SCREEN_UV * 2.0 - 1.0);
?media     vec4 added = rg_media_pixel(${arguments}, view, on_ray, FRAGCOORD.xy);
?media     if (added == vec4(0.0)) { discard; }
?media     ALPHA = added.a;
?media #if CURRENT_RENDERER == RENDERER_COMPATIBILITY
?media     // Adds what makes the blend right in linear light, over what is opaque.
?media     vec3 behind = textureLod(rg_godot_screen, SCREEN_UV, 0.0).rgb;
?media     vec3 wanted = rg_godot_stored(added.rgb + rg_godot_linear(behind) * (1.0 - added.a));
?media     ALBEDO = rg_godot_output(rg_godot_linear(max(wanted - behind * (1.0 - added.a), vec3(0.0))));
?media #else
?media     ALBEDO = added.rgb;
?media #endif
?caustics     vec3 factor = rg_caustics_pixel(${arguments}, view, on_ray, 2.0 / VIEWPORT_SIZE);
?caustics     if (factor == vec3(1.0)) { discard; }
?caustics     // A blend cannot multiply by more than 1 in a fixed-point target.
?caustics     ALBEDO = rg_godot_output(factor * rg_godot_linear(textureLod(rg_godot_screen, SCREEN_UV, 0.0).rgb));
?water     vec4 water = rg_water_pixel(${arguments}, view, on_ray, 2.0 / VIEWPORT_SIZE);
?water     if (water.a <= 0.0) { discard; }
?water     ALBEDO = rg_godot_output(water.rgb);
!media     ALPHA = 1.0;
}
)";

Hooks effect_hooks(Lighting lighting) {
  Hooks hooks = {
      {"rg_host_scene_depth", "return textureLod(rg_godot_depth, clip * 0.5 + 0.5, 0.0).r;"},
      {"rg_host_scene_color", "return rg_godot_linear(textureLod(rg_godot_screen, clip * 0.5 + 0.5, 0.0).rgb);"}};
  if (lighting == Lighting::graph) return hooks;
  hooks["rg_host_light_count"] = "return rg_godot_light_count;";
  hooks["rg_host_light"] = R"(vec4 color = rg_godot_lights[4 * index];
vec4 place = rg_godot_lights[4 * index + 1];
vec4 way = rg_godot_lights[4 * index + 2];
vec4 about = rg_godot_lights[4 * index + 3];
return rg_Light(color.rgb, place.w > 0.0, place.xyz, way.xyz, place.w, color.w, way.w, about.x, about.z > 0.0);)";
  hooks["rg_host_shadow"] = "return rg_godot_shadow(index, position, vec3(0.0));";
  hooks["rg_host_sky"] =
      R"(vec2 uv = vec2(atan(normal.x, normal.z + 1e-9) / TAU + 0.5, acos(clamp(normal.y, -1.0, 1.0)) / PI);
return 4.0 * rg_godot_from_target(textureLod(rg_godot_sky, uv, 0.0).rgb);)";
  return hooks;
}

/// Godot's groups are identifiers. The node's own list has their real names.
std::string group_line(std::string group) {
  std::ranges::replace_if(
      group, [](char c) { return !is_identifier_character(c); }, '_');
  if (group.find_first_not_of('_') == std::string::npos) return "group_uniforms;\n";
  // The final underscore, which the inspector hides, keeps it from being a keyword.
  return fmt::format("group_uniforms {}{}_;\n", group.front() >= '0' && group.front() <= '9' ? "_" : "", group);
}

std::string declaration(const Knob& knob) {
  const Parameter& parameter = knob.parameter;
  const Form form = form_of(parameter);
  const std::string type = form == Form::boolean   ? "bool"
                           : form == Form::integer ? "int"
                                                   : glsl_float_type(parameter.components);
  const std::string range = slider_range(parameter);
  const std::string hint = form == Form::color ? " : source_color"
                           : range.empty()     ? ""
                                               : " : hint_range(" + range + ")";
  const std::string title = parameter.label.empty() ? parameter.name : parameter.label;
  return comment_line(parameter.description.empty() ? title : title + ": " + parameter.description) +
         fmt::format("uniform {} {}{} = {};\n", type, knob.uniform, hint, shader_default(parameter));
}

std::string reading(const Knob& knob) {
  const Form form = form_of(knob.parameter);
  if (form == Form::boolean || form == Form::integer) return "float(" + knob.uniform + ")";
  if (form != Form::color) return knob.uniform;
  return knob.parameter.components == 4 ? "rg_godot_color(" + knob.uniform + ")"
                                        : "rg_godot_color(vec4(" + knob.uniform + ", 1.0)).rgb";
}

void bind_inputs(const EngineGraph& graph, Fill& with) {
  std::string uniforms;
  std::string assignments;
  std::string arguments = "inputs";
  std::string group;
  for (const Knob& knob : graph.knobs) {
    if (knob.parameter.group != group) uniforms += group_line(group = knob.parameter.group);
    uniforms += declaration(knob);
    assignments += fmt::format("    inputs.{} = {};\n", knob.parameter.identifier, reading(knob));
  }
  for (const EngineTexture& texture : graph.textures) {
    const bool is_image = texture.image != nullptr;
    const std::string own_group = is_image && !texture.image->parameter.empty() ? "textures" : "internal";
    uniforms +=
        fmt::format("group_uniforms {};\nuniform highp sampler{}D {} : {};\n", own_group, texture.is_3d() ? 3 : 2,
                    texture.uniform, is_image ? "filter_linear, repeat_enable" : "filter_nearest, repeat_disable");
    arguments += ", " + texture.uniform;
  }
  with.insert({{"uniforms", uniforms}, {"assignments", assignments}, {"arguments", arguments}});
}

}  // namespace

std::string pass_shader(const EngineGraph& graph, Core::Pass pass) {
  const bool is_solid = pass == Core::Pass::solid;
  const bool has_engine_lights = graph.lighting == Lighting::engine;
  const bool is_lit = is_solid && has_engine_lights;
  Fill with = {{"solid", flag(is_solid)},
               {"media", flag(pass == Core::Pass::media)},
               {"caustics", flag(pass == Core::Pass::caustics)},
               {"water", flag(pass == Core::Pass::water)},
               {"lit", flag(is_lit)},
               {"engine_lights", flag(has_engine_lights)},
               {"has_effects", flag(graph.core.has_effects)},
               {"light_rows", std::to_string(4 * max_lights)},
               {"tile_rows", std::to_string(4 * max_shadow_tiles)},
               {"capture_layer", std::to_string(capture_layer)},
               // Caustics and water ask about points on surfaces, with no normal to lift them by.
               {"bias_texels", is_solid || pass == Core::Pass::media ? "1.0" : "6.0"},
               {"color_functions", std::string(color_functions)}};
  with["shadow_lookup"] = fill(shadow_lookup, with);
  with["screen_lookup"] = fill(screen_lookup, with);
  with["core"] = graph.code(Language::essl, pass_exports(pass), is_solid ? Hooks{} : effect_hooks(graph.lighting));
  bind_inputs(graph, with);
  return fill(heading, with) + fill(is_solid ? solid_stages : effect_stages, with) +
         std::string(is_lit ? light_stage : "");
}

}  // namespace raygraph::godot
