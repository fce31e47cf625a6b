#include "tests/plan/random_graph.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>
#include <random>

#include "compiler/nodes/node_type.hpp"

namespace raygraph::test {
namespace {

using Texts = std::vector<std::string>;

/// How a shape may be placed.
struct Style {
  double size = 0.4;
  double spread = 1.5;
  double motion = 0;      ///< The chance that a shape moves.
  double oddness = 0.15;  ///< The chance of each rarer feature: scale, parameters, modifiers.
  bool has_modifiers = true;
};

bool gives_flat(const NodeType& type) {
  const Json* child = type.example ? type.example->find("shape") : nullptr;
  if (type.gives == Dimension::either && child != nullptr) return gives_flat(node_types().at(child->text_of("type")));
  return type.gives == Dimension::flat;
}

class Generator {
 public:
  explicit Generator(unsigned seed)
      : random_(seed), layout_(seed % layout_count), is_later_round_(seed >= layout_count) {}

  std::string graph() {
    const std::string surface = layout();
    const bool is_inside = layout_ == 4 || chance(0.1);
    const double x = number(is_inside ? 0.1 : 2, is_inside ? 0.3 : 4);
    const double y = number(is_inside ? 0.1 : 1, is_inside ? 0.4 : 3.5);
    const double z = is_inside ? 0.3 : 5;
    const std::string view = chance(0.1) ? R"(, "orthographic": true)" : "";
    const std::string bounds =
        is_later_round_ && chance(0.15) ? R"("bounds": {"min": [-1.7, -2.2, -1.4], "max": [1.5, 1.1, 1.6]},)" : "";
    const std::string sun = vector(-0.8, 0.8, -1);
    const double softness = chance(0.15) ? 0 : number(0.02, 0.2);
    return fmt::format(R"({{"raygraph": 1,
"parameters": {{"grow": {{"default": 1, "min": 0.5, "max": 1.5}}, "melt": {{"default": 0.1, "min": 0, "max": 0.25}},
               "on": {{"default": true}}, "free": {{"default": 0}}}},
"nodes": {{{}}},
"scene": {{"surface": {},
{}"camera": {{"position": [{}, {}, {}], "target": [0, 0, -0.5], "fov": 50{}}},
"march": {{"max_steps": 1500, "max_distance": 14, "precision": 0.0001}},
"lights": [{{"type": "directional_light", "direction": {}, "intensity": 0.7, "shadow": {{"softness": {}}}}},
           {{"type": "ambient_light", "intensity": 0.3, "occlusion": {{"radius": {}}}}}]}}}})",
                       fmt::join(named_, ",\n"), surface, bounds, x, y, z, view, sun, softness, number(0.1, 0.5));
  }

 private:
  // The standard's distributions differ between libraries, and so does the order in which arguments are evaluated:
  // hence no distribution, and at most one draw in any call's arguments.
  double number(double low, double high) {
    return std::round((low + (high - low) * (static_cast<double>(random_() % 10001) / 1e4)) * 1e3) / 1e3;
  }
  bool chance(double share) { return number(0, 1) < share; }
  std::size_t below(std::size_t count) { return random_() % count; }

  std::string vector(double low, double high, std::optional<double> y = {}) {
    const std::array<double, 3> parts = {number(low, high), y ? *y : number(low, high), number(low, high)};
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }

  std::string length(double size, const Style& style) {
    const double base = number(0.5 * size, size);
    if (chance(style.oddness)) return fmt::format(R"("{} * grow")", base);
    return chance(style.oddness / 3) ? fmt::format(R"j("{} * (1 + 0.2 * sin(4 * p.y))")j", base)
                                     : fmt::format("{}", base);
  }

  std::string material() {
    const std::string color = chance(0.1) ? R"j("0.5 + 0.4 * sin(3 * p)")j" : vector(0.1, 0.9);
    return fmt::format(R"(, "{}": {{"type": "lambert", "color": {}}})", chance(0.1) ? "material_override" : "material",
                       color);
  }

  std::string common(const Style& style) {
    std::string text = R"(, "position": )";
    if (chance(style.motion)) {
      Texts waves;
      for (int axis = 0; axis < 3; ++axis) {
        const double rate = number(0.3, 1.2);
        waves.push_back(fmt::format(R"j("{} * sin({} * time + {}){}")j", style.spread, rate, number(0, 6),
                                    axis == 0 && style.oddness > 0.2 ? " + free" : ""));
      }
      text += fmt::format("[{}]", fmt::join(waves, ", "));
    } else {
      text += vector(-style.spread, style.spread);
    }
    if (chance(0.6))
      text += R"(, "rotation": )" + (chance(style.motion / 2) ? R"([20, "35 * time", 0])" : vector(-180, 180));
    if (chance(style.oddness))
      text +=
          R"(, "scale": )" + std::array<std::string, 4>{"0.7", "[1, 1.4, 0.6]", "[-1, 1, 1]", R"("grow")"}[below(4)];
    if (chance(style.oddness / 3)) text += R"(, "enabled": "on")";
    return chance(0.4) ? text + material() : text;
  }

  std::string primitive(const Style& style) {
    const std::string size = length(style.size, style);
    std::string inputs;
    switch (below(5)) {
      case 0: inputs = R"("sphere", "radius": )" + size; break;
      case 1: inputs = fmt::format(R"("box", "rounding": 0.02, "size": {})", vector(style.size, 2 * style.size)); break;
      case 2: inputs = fmt::format(R"("torus", "major_radius": {}, "minor_radius": {})", size, style.size / 3); break;
      case 3: inputs = fmt::format(R"("cylinder", "radius": {}, "height": {})", size, 2 * style.size); break;
      default:
        inputs = fmt::format(R"("capsule", "to": {}, "radius": {})", vector(-style.size, style.size), style.size / 2);
    }
    return fmt::format(R"({{"type": {}{}}})", inputs, common(style));
  }

  std::string modifier(const std::string& shape, const Style& style) {
    const Texts inputs = {R"("twist", "rate": 70)",
                          R"("twist", "rate": "-60 * grow")",
                          R"j("displace", "amount": "0.2 * melt * sin(7 * p.x) * sin(7 * p.z + time)")j",
                          R"j("displace", "amount": "0.1 * object_p.y")j",
                          R"("repeat", "spacing": [0.9, 0, 0], "count": [3, 0, 0])",
                          R"("clip", "min": [-1, -0.3, -1], "max": [0.4, 1, 1])"};
    const std::string& chosen = inputs[below(inputs.size())];
    return fmt::format(R"({{"type": {}, "shape": {}{}}})", chosen, shape, common(style));
  }

  std::string combine(std::string_view type, const Texts& shapes, const std::string& more = {}) {
    std::string blend;
    if (type.starts_with("smooth"))
      blend = R"(, "blend": )" + (chance(0.2) ? R"("melt")" : fmt::format("{}", number(0.02, 0.2)));
    return fmt::format("{{\"type\": \"{}\"{}, \"shapes\": [\n{}]{}}}", type, blend, fmt::join(shapes, ",\n"), more);
  }

  std::string tree(int primitives, const Style& style) {
    Style inner = style;
    inner.spread = 0.6 * style.size;
    inner.motion = 0;
    // Modifiers inside modifiers make the plain shader too slow for the software driver's loop limit.
    inner.has_modifiers = style.has_modifiers && !chance(style.oddness);
    if (inner.has_modifiers != style.has_modifiers) return modifier(tree(primitives, inner), style);
    if (primitives <= 1) return primitive(style);
    constexpr std::array types = {"union",           "smooth_union", "smooth_union",    "subtract",
                                  "smooth_subtract", "intersect",    "smooth_intersect"};
    const int first = 1 + static_cast<int>(below(primitives - 1));
    const Texts shapes = {tree(first, inner), tree(primitives - first, inner)};
    const char* type = types.at(below(types.size()));
    return combine(type, shapes, common(style));
  }

  /// Any node of the library, with its example's inputs.
  std::string from_library(Role role, const Style& style) {
    std::vector<const NodeType*> types;
    for (const auto& [name, type] : node_types()) {
      // Endless and fractal shapes would take the plain shader past the software driver's loop limit.
      const bool is_slow = name == "plane" || name == "terrain" || name == "mandelbulb" || name == "menger_sponge";
      if (type.role == role && type.example && !gives_flat(type) && !is_slow) types.push_back(&type);
    }
    const NodeType& type = *types[below(types.size())];
    std::string text = fmt::format(R"({{"type": "{}")", type.name);
    for (const Json& input : type.example->items) text += fmt::format(R"(, "{}": {})", input.key, to_json_text(input));
    const std::string wrapped =
        fmt::format(R"({{"type": "union", "scale": {}, "shapes": [{}}}]}})", 2 * style.size, text);
    return combine("union", {wrapped}, common(style));
  }

  std::string library_layout(int count, const Style& style, bool has_operators) {
    Texts shapes;
    for (int i = 0; i < count; ++i) {
      constexpr std::array roles = {Role::primitive, Role::modifier, Role::combiner};
      shapes.push_back(from_library(roles.at(has_operators ? below(roles.size()) : 0), style));
    }
    constexpr std::array profiles = {"quadratic", "cubic", "circular", "chamfer", "stairs", "columns"};
    const std::string profile = fmt::format(R"(, "profile": "{}")", profiles.at(below(profiles.size())));
    return has_operators && chance(0.6) ? combine("union", shapes) : combine("smooth_union", shapes, profile);
  }

  /// One of a few forms that need a function of their own or hold a loop, with numbers of its own.
  std::string modified_alike(int form, Style style) {
    style.oddness = 0;
    const std::string size = vector(0.1, 0.3);
    const double amount = number(0.2, 0.35);
    const std::string box = fmt::format(R"({{"type": "box", "size": {}, "position": [{}, 0, 0]}})", size, amount);
    const Texts forms = {
        fmt::format(R"("mirror", "shape": {})", box),
        fmt::format(R"("radial_repeat", "count": {}, "shape": {})", 3 + below(3), box),
        fmt::format(R"("repeat", "spacing": [0, {}, 0], "count": [0, 2, 0], "shape": {})", amount, box),
        fmt::format(R"j("displace", "amount": "{} * sin(9 * p.y)", "shape": {})j", amount / 10, box),
        fmt::format(R"("bend", "rate": {}, "shape": {})", 200 * amount, box),
        fmt::format(R"("ellipsoid", "radii": {})", size)};
    return fmt::format(R"({{"type": {}{}}})", forms.at(form), common(style));
  }

  /// Every kind of edit, some of them trees, in an order that sweeps across the space.
  std::string edit_list() {
    std::string sculpture = primitive({.spread = 0.1, .oddness = 0});
    for (int edit = 0; edit < 48; ++edit) {
      constexpr std::array types = {"union", "smooth_union", "smooth_union", "subtract", "smooth_subtract"};
      const std::string stroke = tree(chance(0.25) ? 3 : 1, {.size = 0.5, .spread = 0.4, .oddness = 0});
      const int row = edit / 8;
      const std::string place = fmt::format(R"(, "position": [{}, 0, {}])", 0.5 * (edit % 8) - 1.75, 0.5 * row - 1.5);
      const Texts operands = {sculpture, combine("union", {stroke}, place)};
      sculpture = combine(types.at(below(types.size())), operands);
    }
    return sculpture;
  }

  Texts many(int count, int most_primitives, const Style& style) {
    Texts shapes;
    for (int i = 0; i < count; ++i) shapes.push_back(tree(1 + static_cast<int>(below(most_primitives)), style));
    return shapes;
  }

  std::string layout() {
    const std::string floor = R"({"type": "plane", "position": [0, -1.3, 0], "rotation": [0, 0, 4]})";
    const auto over_floor = [&](const std::string& shape) { return combine("union", {floor, shape}); };
    Texts shapes;
    switch (layout_) {
      case 0: return over_floor(combine("union", many(5, 4, {.size = 0.6, .motion = 0.3, .oddness = 0.25})));
      case 1: return over_floor(combine("smooth_union", many(30, 1, {.oddness = 0})));
      case 2: return over_floor(combine("union", many(16, 5, {.oddness = 0.05})));
      case 3:
        shapes = many(20, 2, {.oddness = 0.08});
        shapes.insert(shapes.begin() + static_cast<int>(below(20)), floor);
        return combine("smooth_union", shapes);
      case 4:
        shapes = many(20, 1, {.size = 0.8, .oddness = 0.05});
        shapes.insert(shapes.begin(),
                      {R"({"type": "box", "size": [5, 3, 5]})", R"({"type": "sphere", "radius": 1.6})"});
        return combine("union", {combine("smooth_subtract", shapes), primitive({.spread = 0.8})});
      case 5: return over_floor(combine("smooth_union", many(20, 1, {.size = 0.3, .motion = 1, .oddness = 0.05})));
      case 6: return over_floor(combine("smooth_union", many(36, 1, {.size = 0.3, .motion = 0.2, .oddness = 0})));
      case 7: {
        std::string sculpture = primitive({.size = 1.2, .spread = 0.1, .oddness = 0});
        for (int edit = 0; edit < 28; ++edit) {
          const Texts operands = {sculpture, primitive({.spread = 1, .oddness = 0.04})};
          sculpture = combine(chance(0.4) ? "smooth_subtract" : "smooth_union", operands);
        }
        return over_floor(sculpture);
      }
      case 8:
        for (int i = 0; i < 7; ++i) {
          const Texts parts = many(5, 1, {.size = 0.25, .spread = 0.3, .oddness = 0});
          shapes.push_back(combine("smooth_union", parts, common({.motion = 1, .oddness = 0.1})));
        }
        return over_floor(combine("union", shapes));
      case 9:
        named_.push_back(R"("shared": )" +
                         combine("smooth_union", many(18, 1, {.size = 0.2, .spread = 0.6, .oddness = 0})));
        shapes = {floor, modifier(R"("shared")", {})};
        shapes.push_back(combine("union", {R"("shared")"}, common({.motion = 0.5})));
        return combine("union", shapes);
      case 10: return over_floor(tree(24, {.size = 1.3, .spread = 0.2, .oddness = 0.03}));
      case 12: return over_floor(library_layout(20, {.size = 0.35, .spread = 1.2, .oddness = 0}, false));
      case 13: return over_floor(library_layout(4, {.size = 0.6, .motion = 0.2, .oddness = 0.1}, true));
      case 14:
        for (int i = 0; i < 24; ++i) shapes.push_back(modified_alike(i % 6, {.motion = is_later_round_ ? 0.3 : 0}));
        return over_floor(combine(chance(0.5) ? "union" : "smooth_union", shapes));
      case 15: return over_floor(edit_list());
      default: return over_floor(combine("union", many(140, 1, {.size = 0.15, .motion = 1, .oddness = 0})));
    }
  }

  std::mt19937 random_;
  unsigned layout_;
  bool is_later_round_;
  Texts named_;
};

}  // namespace

RandomGraph random_graph(unsigned seed) {
  const float size = seed % 2 == 0 ? 0.5F : 1.5F;
  return {Generator(seed).graph(),
          {{},
           {1.7, {{"grow", {size}}, {"melt", {0}}, {"on", {0}}, {"free", {1}}}},
           {40.3, {{"grow", {2 - size}}, {"melt", {0.25F}}, {"free", {-2}}}}}};
}

}  // namespace raygraph::test
