#include "compiler/emit/group_code.hpp"

#include <fmt/format.h>

#include "compiler/emit/rows.hpp"

namespace raygraph {
namespace {

constexpr std::string_view near_function = R"(
rg_Queue ${name}_near(${parameters}const rg_Ray ray) {
  ${growth_statements}
  vec3 origin = ray.origin;
  vec3 way = ray.direction;
  vec4 cone = rg_cone(rg_Ray(origin, way, ray.start, ray.end, 0.0, ray.spread * ${per_growth}));
  float margin = min(ray.margin * ${per_growth}, ${far});
  uvec4 bits = uvec4(0u);
  int first = -1;
  float nearest = ${far};
  float along;
  ${tests}
  return rg_Queue(bits, first);
}
)";

constexpr std::string_view part_test = R"(
along = ${approach};
if (along >= 0.0) {
  bits[${word}] |= ${bit}u;
  first = along <= nearest ? ${index} : first;
  nearest = min(nearest, along);
}
)";

// Starts the work on each part that comes near `ray`: sets `part`, `local`, `span` and any `mask`.
constexpr std::string_view each_part = R"(
?several [[dont_unroll]] for (rg_Queue queue = ${name}_near(${arguments}ray); queue.index >= 0; queue = ${dequeue}(queue)) {
?several   int index = queue.index;
?row       ${name}_Row part = ${name}_row(${arguments}${index});
           rg_Ray local = ${name}_local_ray(${part_arguments}ray);
?clips     vec2 span = ${box_if_coarse}${name}_span(${part_arguments}local);
!clips     vec2 span = vec2(ray.start, ray.end);
?masked    ${mask_name}_Mask mask = ${mask_name}_whole_mask();
?masked ?uses_mask local = rg_Ray(local.origin, local.direction, span.x, span.y, local.margin, local.spread);
?masked ?uses_mask if (span.x <= span.y) mask = ${mask_name}_mask(${arguments}local);
)";

// A relaxed march steps to where a plane at the last approach rate would just be safe, and takes the step back if the
// two safe spheres do not overlap; rounding must not carry such a step out of the span, where it would go unchecked.
// The same rate places the hit more closely than the tolerance does. A rough march may overshoot, and halves its stride
// each time that it crosses the surface. The normal's taps are added in the part's space, where a distant one has
// digits to spare.
constexpr std::string_view trace_function = R"(
rg_Hit ${name}_trace(${parameters}const rg_Ray whole, const int max_steps, const rg_Hit before) {
  rg_Ray ray = whole;
  ray.end = min(whole.end, before.t);
  rg_Hit hit = before;
  int found = -1;
  ${each_part}
    float stride = ${stride};
    float t = span.x;
    float previous = ${far};
    float advance = 0.0;
    [[dont_unroll]] for (int steps = 1; t <= span.y; ++steps) {
      float tolerance = max(ray.margin, ray.spread * t);
      float d = ${name}_distance(${shape_arguments}local.origin + t * local.direction, ${along_ray}tolerance);
      float safe = d * stride;
      hit.steps += 1.0;
?relaxed if (advance > previous + max(safe, 0.0)) {
?relaxed   t -= advance - previous;
?relaxed   advance = previous;
?relaxed   continue;
?relaxed }
!rough float approach = clamp((previous - safe) / max(advance, 1e-18), 0.0, 1.0);
!rough if (d < tolerance || steps >= max_steps) {
?rough if (abs(d) < tolerance || steps >= max_steps || (d < 0.0 && (steps == 1 || -safe < tolerance))) {
!rough   t += clamp(safe, 0.0, tolerance) / max(approach, 0.25);
        ray.end = min(t, ray.end);
        found = ${index};
        break;
      }
?rough stride *= sign(safe) != sign(previous) ? 0.5 : 1.0;
?rough advance = d * stride;
!rough !relaxed advance = safe;
?relaxed advance = max(safe, min(safe * 1.8 / (1.0 + approach), span.y - t));
      previous = safe;
?relaxed t = advance > safe ? min(t + advance, span.y) : t + advance;
!relaxed t += advance;
    }
?several }
  if (found < 0) return hit;

?several ?row ${name}_Row part = ${name}_row(${arguments}found);
  vec3 p = ray.origin + ray.end * ray.direction;
  rg_Ray probe = ${name}_local_ray(${part_arguments}rg_Ray(p, ray.direction, 0.0, 0.0, 0.0, 0.0));
!along_ray float tap_size = rg_tap_size(ray, ray.end, probe.origin / length(probe.direction));
?along_ray float tap_size = rg_tap_size(ray, ray.end, max(abs(p), abs(probe.origin) / length(probe.direction)));
  vec4 taps = vec4(0.0);
  [[dont_unroll]] for (int i = 0; i < 4; ++i) {
    vec3 tap = rg_tap(i);
    vec3 aside = ${name}_local_ray(${part_arguments}rg_Ray(p, tap, 0.0, 0.0, 0.0, 0.0)).direction;
    float reach = 8.0 * (tap_size + ray.margin + ray.spread * ray.end);
    taps += vec4(tap, 1.0) * ${name}_distance(${shape_arguments}probe.origin + tap_size * aside, ${beside}reach);
  }
  hit = rg_settle(whole, hit, ray.end, taps, tap_size);
  hit.surface = ${name}_material(${shape_arguments}hit.position, ${hit_values}8.0 * (tap_size + ray.margin + ray.spread * ray.end));
  if (hit.t > whole.end && before.t <= whole.end) return before;
  return hit;
}
)";

// A ray with a margin is one of many through a medium, and is marched coarsely. Leaps are relaxed steps, as in a trace,
// through space that is too clear to darken the ray.
constexpr std::string_view shadow_function = R"(
float ${name}_shadow(${parameters}const rg_Ray ray, const int max_steps, const float before) {
  float lit = before;
  bool is_coarse = ray.margin > 0.0;
  float dark = is_coarse ? 0.05 : 0.002;
  if (lit < dark) return 0.0;
  ${each_shadowing_part}
    float stride = ${stride};
    float t = span.x;
    float previous = ${far};
    float advance = 0.0;
?leaps float sure = 0.0;
    [[dont_unroll]] for (int steps = 1; t <= span.y; ++steps) {
      float penumbra = ray.spread * t;
      float d = ${name}_distance(${shape_arguments}local.origin + t * local.direction, ${along_ray}penumbra * lit);
      lit = min(lit, d / penumbra);
      if (lit < dark || steps >= max_steps) break;
?leaps float clear = stride * (d - penumbra * lit);
?leaps if (advance > sure + max(clear, 0.0)) {
?leaps   t -= advance - sure;
?leaps   advance = sure;
?leaps   continue;
?leaps }
?leaps float approach = clamp(stride * ((previous - d) / max(advance, 1e-18) + ray.spread * lit), 0.0, 1.0);
      advance = is_coarse ? rg_coarse_step(stride * d, d * advance / max(previous - d, 1e-18), penumbra)
                          : rg_shadow_step(d, previous, advance, penumbra, lit, stride, ray.start);
?leaps sure = advance;
?leaps advance = max(sure, min(clear * 1.8 / (1.0 + approach), span.y - t));
?leaps t = advance > sure ? min(t + advance, span.y) : t + advance;
!leaps t += advance;
      previous = d;
    }
?several if (lit < dark) break;
?several }
  return lit < dark ? 0.0 : lit;
}
)";

// The last tap's ball holds all the others, so one point of the ray finds every part. Where that ball is
// empty, the others are too.
constexpr std::string_view occlusion_function = R"(
rg_Taps ${name}_occlusion(${parameters}const rg_Ray ray, const rg_Taps before) {
  rg_Taps taps = before;
  ${each_part}
    if (span.x <= span.y) {
?smooth float fall = 0.2 * ray.end / ${stride};
?smooth float d = -${far};
      [[dont_unroll]] for (int i = 5; i > 0; --i) {
        float t = 0.2 * float(i) * ray.end;
?smooth d -= fall;
?smooth if (d < 0.998 * taps.last * t) d = ${name}_distance(${shape_arguments}local.origin + t * local.direction, ${along_ray}t);
!smooth float d = ${name}_distance(${shape_arguments}local.origin + t * local.direction, ${along_ray}t);
        taps = rg_Taps(vec4(min(taps.last, d / t), taps.first.xyz), taps.first.w);
      }
    }
?several }
  return taps;
}
)";

constexpr std::string_view nearest_function = R"(
float ${name}_nearest(${parameters}const vec3 p, const float reach, const float before) {
  rg_Ray ray = rg_Ray(p, vec3(0.0, 1.0, 0.0), 0.0, 0.0, reach, 0.0);
  float nearest = before;
  float t = 0.0;
  ${each_part}
    if (span.x <= span.y) nearest = min(nearest, ${name}_distance(${shape_arguments}local.origin, ${along_ray}reach));
?several }
  return nearest;
}
)";

class GroupWriter {
 public:
  GroupWriter(Module& module, const Group& group, Fill context)
      : module_(module), group_(group), values_(*group.position->owner), with_(std::move(context)) {
    const bool has_row = group.table.texels() > 0;
    const bool is_masked = group.masked != nullptr;
    uses_object_point_ = std::ranges::any_of(
        group.shapes, [](const Kind& kind) { return kind.values[0].varies_with(uses::object_point); });
    const bool is_smooth = std::ranges::all_of(group.parts, [](const Part& part) {
      const Slope& slope = part.placed.shape->slope;
      return slope.is_global && !slope.is_rough && slope.local.range().high < 1.5;
    });
    // For a few simple shapes, a relaxed shadow ray's checks cost more than the steps that they save.
    const bool is_dear = !is_smooth || std::ranges::any_of(group.parts, [](const Part& part) {
      return part.placed.shape->primitives > 8;
    });
    part_parameters_ = with_.at("parameters") + (has_row ? fmt::format("const {}_Row part, ", group.name) : "");
    shape_parameters_ = part_parameters_ + (is_masked ? fmt::format("const {}_Mask mask, ", group.masked->name) : "");
    const std::string part_arguments = with_.at("arguments") + (has_row ? "part, " : "");
    with_.insert({{"name", group.name},
                  {"far", literal(far_away)},
                  {"several", flag(group.parts.size() > 1)},
                  {"row", flag(has_row)},
                  {"index", group.parts.size() > 1 ? "index" : "0"},
                  {"clips", flag(group.clips_rays)},
                  {"rough", flag(group.is_rough)},
                  {"relaxed", flag(group.clips_rays && !group.is_rough)},
                  {"smooth", flag(group.clips_rays && is_smooth)},
                  {"leaps", flag(group.clips_rays && !group.is_rough && is_dear)},
                  {"masked", flag(is_masked)},
                  {"mask_name", is_masked ? group.masked->name : ""},
                  {"part_arguments", part_arguments},
                  {"shape_arguments", part_arguments + (is_masked ? "mask, " : "")},
                  {"along_ray", uses_object_point_ ? "ray.origin + t * ray.direction, " : ""},
                  {"beside", uses_object_point_ ? "p + tap_size * tap, " : ""}});
  }

  void write() {
    add_row_function(module_, group_.table, group_.name, with_);
    if (group_.parts.size() > 1) add_near();
    add_geometry();
    add_by_kind("float", "distance", uses_object_point_ ? "const vec3 p, const vec3 object_p" : "const vec3 p",
                group_.shape, group_.shapes);
    const bool reads_hit =
        std::ranges::any_of(group_.materials, [](const Kind& kind) { return varies_with(kind.values, uses::hit); });
    with_["hit_values"] = reads_hit ? "hit.normal, -ray.direction, hit.steps, " : "";
    add_by_kind("rg_Surface", "material",
                reads_hit ? "const vec3 p, const vec3 normal, const vec3 view, const float step_count" : "const vec3 p",
                group_.material, group_.materials);
    add_query(trace_function, "trace",
              "Marches each part alone, inside its bound; then finds the normal and the material once.", true);
    add_query(shadow_function, "shadow", "The least of distance over penumbra along the ray.", true);
    add_query(occlusion_function, "occlusion", "Lowers each tap to the distance at it.", true);
    add_query(nearest_function, "nearest", "The distance at a point; exact where it is under reach.", false);
  }

 private:
  void add_function(std::string_view type, std::string_view suffix, const std::string& parameters, Block& block,
                    const std::string& result) {
    module_.add(fmt::format("{} {}_{}({}) {{\n{}return {};\n}}\n", type, group_.name, suffix, parameters, block.take(),
                            result));
  }

  void add_query(std::string_view text, std::string_view suffix, const std::string& comment, bool uses_mask) {
    with_["uses_mask"] = flag(uses_mask);
    with_["dequeue"] = group_.parts.size() <= 32 ? "rg_dequeue_word" : "rg_dequeue";
    with_["box_if_coarse"] = "";
    with_["each_part"] = fill(each_part, with_);
    if (group_.clips_to_ball)
      with_["box_if_coarse"] = fill("is_coarse ? ${name}_box_span(${part_arguments}local) : ", with_);
    with_["each_shadowing_part"] = fill(each_part, with_);
    module_.add(fill(text, with_));
    module_.comments[fmt::format("{}_{}", group_.name, suffix)] = comment;
  }

  void add_geometry() {
    const auto ray = [&](const char* field, int width) {
      return values_.symbol(fmt::format("ray.{}", field), width, uses::point);
    };
    Block local(module_);
    const std::vector<std::string> fields = local(
        std::array{group_.to_local * (ray("origin", 3) - group_.position), group_.to_local * ray("direction", 3),
                   ray("start", 1), ray("end", 1),
                   group_.per_distance.is(1) ? ray("margin", 1) : min(ray("margin", 1) * group_.per_distance, far_away),
                   ray("spread", 1) * group_.per_distance});
    add_function("rg_Ray", "local_ray", part_parameters_ + "const rg_Ray ray", local,
                 fmt::format("rg_Ray({})", fmt::join(fields, ", ")));
    module_.comments[group_.name + "_local_ray"] = "The ray in the part's own space, with the same t.";

    add_stride();

    Block span(module_);
    const std::vector<std::string> bound =
        span(std::array{group_.bound.min, group_.bound.max, group_.bound.centre, group_.bound.radius});
    const std::string box = fmt::format("rg_box_span(ray, {}, {})", bound[0], bound[1]);
    if (group_.clips_to_ball) {
      Block same = span;
      add_function("vec2", "box_span", part_parameters_ + "const rg_Ray ray", same, box);
    }
    add_function(
        "vec2", "span", part_parameters_ + "const rg_Ray ray", span,
        group_.clips_to_ball ? fmt::format("rg_overlap({}, rg_ball_span(ray, {}, {}))", box, bound[2], bound[3]) : box);
  }

  void add_stride() {
    const auto is_scaled = [](const Part& part) {
      return !part.placed.placement.least_scale.is(1) || !part.placed.placement.stretch.is(1);
    };
    const Value direction = values_.symbol("direction", 3, uses::point);
    const Value speed = std::ranges::any_of(group_.parts, is_scaled) ? length(direction) : values_.constant(1);
    const Value stride = 1.0 / (group_.local_slope * speed + group_.object_slope);
    Block block(module_);
    with_["stride"] = block(stride);
    if (stride.is_constant()) return;
    add_function("float", "stride", part_parameters_ + "const vec3 direction", block, with_["stride"]);
    module_.comments[group_.name + "_stride"] = "How far a ray may safely go for each unit of distance.";
    with_["stride"] = fill("${name}_stride(${part_arguments}local.direction)", with_);
  }

  void add_by_kind(const std::string& type, std::string_view suffix, const std::string& points, Value which,
                   const std::vector<Kind>& kinds) {
    Block block(module_);
    const auto reads_object_point = [](const Kind& kind) { return varies_with(kind.values, uses::object_point); };
    if (type == "rg_Surface" && std::ranges::any_of(kinds, reads_object_point)) block.add("vec3 object_p = p;\n");
    std::string result = "result";
    if (kinds.size() == 1) {
      result = block.results(kinds[0].values);
    } else {
      block.add(type + " result;\n");
      add_choice(block, which, kinds.size(), [&](std::size_t kind) {
        block.add(fmt::format("result = {};\n", block.results(kinds[kind].values)));
      });
    }
    add_function(type, suffix, shape_parameters_ + points + ", const float reach", block, result);
  }

  void add_near() {
    Value per_growth = values_.constant(1);
    for (const Part& part : group_.parts) per_growth = affordable_limit(max(per_growth, 1.0 / part.outer.growth));
    Block block(module_);
    with_["per_growth"] = "(" + block(per_growth) + ")";
    with_["growth_statements"] = block.take();
    std::size_t node = 0;
    if (!group_.balls.empty()) add_ball(block, node);
    for (std::size_t index = group_.balls.empty() ? 0 : group_.balls[0].count; index < group_.parts.size(); ++index) {
      add_part_test(block, index);
    }
    with_["tests"] = block.take();
    module_.add(fill(near_function, with_));
    module_.comments[group_.name + "_near"] = "The parts whose bounds come near the ray, starting with the nearest.";
  }

  static std::string approach(Block& block, Value centre, Value radius) {
    const std::vector<std::string> parts = block(std::array{centre, radius});
    return fmt::format("rg_approach({} - origin, {} + margin, way, cone)", parts[0], parts[1]);
  }

  void add_ball(Block& block, std::size_t& node) {
    const BallNode& ball = group_.balls[node++];
    if (ball.count == 1) return add_part_test(block, ball.first);
    // A ball round fewer parts costs more than it saves.
    const bool is_tested = ball.count > 3;
    if (is_tested) block.add(fmt::format("if ({} >= 0.0) {{\n", approach(block, ball.centre, ball.radius)));
    block.scope([&] {
      add_ball(block, node);
      add_ball(block, node);
    });
    if (is_tested) block.add("}\n");
  }

  void add_part_test(Block& block, std::size_t index) {
    const Bound& bound = group_.parts[index].outer;
    const std::string along =
        !bound.is_always_endless() ? approach(block, bound.centre, bound.radius) : literal(far_away);
    block.add(fill(part_test, {{"approach", along},
                               {"word", std::to_string(index / 32)},
                               {"bit", std::to_string(1U << (index % 32))},
                               {"index", std::to_string(index)}}));
  }

  Module& module_;
  const Group& group_;
  Values& values_;
  Fill with_;
  bool uses_object_point_ = false;
  std::string part_parameters_;
  std::string shape_parameters_;
};

}  // namespace

void add_group(Module& module, const Group& group, const Fill& context) { GroupWriter(module, group, context).write(); }

}  // namespace raygraph
