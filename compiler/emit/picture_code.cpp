#include "compiler/emit/picture_code.hpp"

#include "compiler/emit/radiance_code.hpp"

namespace raygraph {
namespace {

constexpr std::string_view tone_function = R"(
vec3 rg_tone(const vec3 color) {
  vec3 c = clamp(color, 0.0, 1e6);
?reinhard return c / (1.0 + c);
?aces return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14);
?neutral float toe = min(min(c.r, c.g), min(c.b, 0.08));
?neutral c -= toe - 6.25 * toe * toe;
?neutral float peak = max(max(c.r, c.g), max(c.b, 0.76));
?neutral float pressed = 1.0 - 0.0576 / (peak - 0.52);
?neutral return mix(vec3(pressed), c * (pressed / peak), 1.0 / (1.0 + 0.15 * (peak - pressed)));
}
)";

constexpr std::string_view slice_function = R"(
vec3 rg_slice(const float d, const float height, const float pixel_size) {
  float band = exp2(floor(log2(height / 16.0)));
  float shade = 1.0 - 0.6 * exp(-2.0 * abs(d) / band) - (fract(min(abs(d) / band, 1e6) * 0.5) < 0.5 ? 0.0 : 0.2);
  vec3 color = shade * (d < 0.0 ? vec3(0.95, 0.45, 0.3) : vec3(0.45, 0.7, 0.95));
  return mix(vec3(1.0), color, smoothstep(0.5, 1.5, abs(d) / pixel_size));
}
)";

constexpr std::string_view eye_functions = R"(
struct rg_Eye { vec3 position; vec3 forward; vec3 right; vec3 up; vec3 lens; vec2 jitter; };

vec3 rg_own_camera(const rg_Inputs inputs, ${data}const int rg_role) {
?frame rg_Frame frame = rg_frame(inputs);
  ${statements}
  return rg_role == 0 ? ${position} : rg_role == 1 ? ${forward} : rg_role == 2 ? ${right} : rg_role == 3 ? ${up} : ${lens};
}
)";

constexpr std::string_view first_ray = R"(
  rg_Ray ray = rg_Ray(${origin}, normalize(${direction}), 0.0, ${max_distance}, ${margin}, ${spread});
  int max_steps = int(${max_steps});
?inside ray.start = rg_leave_solid(${arguments}ray, max_steps);
)";

constexpr std::string_view depth_function = R"(
float rg_eye_depth(const rg_Inputs inputs, ${data}${eye}const vec2 pixel, const vec2 resolution) {
?slice return rg_eye.lens.y;
!slice ?frame rg_Frame frame = rg_frame(inputs);
!slice ${statements}
!slice vec2 screen = (2.0 * (pixel + rg_eye.jitter) - resolution) / resolution.y;
!slice ${camera}${first_ray}
!slice rg_Hit hit = rg_trace(${arguments}ray, max_steps);
!slice return hit.t <= ray.end ? hit.t : ${far};
}
)";

// Samples lie on a golden-ratio lattice, which is even for any count and has its mean at the pixel's centre.
// The slice's loop runs once, for the sake of Mesa's compile time, as in targets/wrapper.cpp.
constexpr std::string_view pixel_function = R"(
vec3 rg_pixel(const rg_Inputs inputs, ${data}${eye}const vec2 pixel, const vec2 resolution) {
?frame rg_Frame frame = rg_frame(inputs);
  ${statements}
?several int rays = int(${samples});
?several vec3 total = vec3(0.0);
?several [[dont_unroll]] for (int turn = 0; turn < rays; ++turn) {
?several float place = float(turn) - 0.5 * float(rays - 1);
?several vec2 shift = vec2(place / float(rays), fract(0.618034 * place + 0.5) - 0.5);
?several ?eye shift = fract(shift + rg_eye.jitter + 0.5) - 0.5;
?several vec2 screen = (2.0 * (pixel + shift) - resolution) / resolution.y;
!several !eye vec2 screen = (2.0 * pixel - resolution) / resolution.y;
!several ?eye vec2 screen = (2.0 * (pixel + rg_eye.jitter) - resolution) / resolution.y;
  ${camera}
?slice float cut = 0.0;
?slice for (float y = pixel.y; y <= resolution.y; y += resolution.y) cut = rg_nearest(${arguments}${point}, ${far});
?slice return rg_slice(cut, ${height}, ${height} / resolution.y);
!slice ${first_ray}
!slice !shaded rg_Hit hit = rg_trace(${arguments}ray, max_steps);
?steps float heat = 3.0 * sqrt(min(hit.steps / float(max_steps), 1.0));
?steps return clamp(vec3(heat, heat - 1.0, heat - 2.0), 0.0, 1.0);
?depth return vec3(max(1.0 - hit.t / max(ray.end, 1e-18), 0.0));
?normal return hit.t <= ray.end ? 0.5 + 0.5 * rg_look(hit, -ray.direction).normal : vec3(0.0);
?shaded !effects vec3 color = rg_radiance(${arguments}ray, max_steps);
?shaded ?effects !several vec3 grain = vec3(pixel, inputs.frame_number);
?shaded ?effects ?several vec3 grain = vec3(pixel, inputs.frame_number * float(rays) + float(turn));
?shaded ?effects vec3 color = rg_radiance(${arguments}ray, max_steps, grain);
?shaded ?gain color *= ${gain};
?shaded ?tone color = rg_tone(color);
?shaded !several return rg_to_srgb(color);
?several total += clamp(color, 0.0, 1.0);
?several }
?several return rg_to_srgb(total / float(rays));
}
)";

class PictureWriter {
 public:
  PictureWriter(Module& module, const Scene& scene, Fill context)
      : module_(module), scene_(scene), with_(std::move(context)) {}

  void write(const Plan& plan, const GraphOptions& options) {
    const View view = options.view;
    with_.insert({{"inside", flag(plan.camera_may_be_inside || options.free_camera)},
                  {"eye", options.free_camera ? "const rg_Eye rg_eye, " : ""},
                  {"shaded", flag(view == View::shaded)},
                  {"depth", flag(view == View::depth)},
                  {"normal", flag(view == View::normal)},
                  {"steps", flag(view == View::steps)},
                  {"slice", flag(view == View::slice)},
                  {"several", flag(view == View::shaded && !scene_.film.samples.is(1))}});
    if (view == View::shaded) {
      add_tone();
      add_radiance(module_, scene_, with_);
    }
    if (view == View::slice) module_.add(std::string(slice_function));
    add_pixel(view, options.free_camera ? add_eye() : scene_.camera);
    if (options.free_camera) module_.add(fill(depth_function, with_));
    module_.comments.insert({
        {"rg_tone", "Presses bright colours into the display's range."},
        {"rg_slice", "Bands of equal distance: warm inside, cool outside, and white on the surface."},
        {"rg_Eye", "The host's camera, and how far from each pixel's centre its ray passes."},
        {"rg_own_camera", "One of the vectors of the graph's camera, in the order of rg_Eye."},
        {"rg_eye_depth", "How far along a pixel's ray the surface is."},
        {"rg_pixel", "The display colour at a pixel's centre, counted from the bottom left."},
    });
  }

 private:
  void add_tone() {
    const std::string& chosen = scene_.film.tone_mapping;
    with_["tone"] = flag(chosen != "none");
    if (chosen == "none") return;
    Fill curves;
    for (const char* curve : {"reinhard", "aces", "neutral"}) curves[curve] = flag(chosen == curve);
    module_.add(fill(tone_function, curves));
  }

  /// Gives the camera that the host supplies.
  Camera add_eye() {
    const Camera& own = scene_.camera;
    Block block(module_);
    Fill with = with_;
    spell(with, block,
          {{"position", own.position},
           {"forward", own.forward},
           {"right", own.right},
           {"up", own.up},
           {"lens", build(Op::construct, own.half_height, own.target_distance, own.is_orthographic)}});
    with["statements"] = block.take();
    module_.add(fill(eye_functions, with));
    const auto field = [&](const std::string& name) {
      return own.position->owner->symbol("rg_eye." + name, 3, uses::input);
    };
    const Value lens = field("lens");
    return {field("position"), field("forward"), field("right"), field("up"), lens[0], lens[1], lens[2]};
  }

  void add_pixel(View view, const Camera& camera) {
    const March& march = scene_.march;
    Values& values = *camera.position->owner;
    Block block(module_);
    spell(with_, block, {{"samples", scene_.film.samples + 0.5}, {"gain", scene_.film.gain}});
    if (scene_.film.gain.is(1)) with_["gain"] = "";
    with_["statements"] = block.take();

    const Value screen = values.symbol("screen", 2, uses::point);
    const Value aside = values.name(
        camera.right * camera.half_height * screen[0] + camera.up * camera.half_height * screen[1], "aside");
    const Value height = camera.target_distance * camera.half_height * 2;
    // Under an orthographic view, the error allowed is what a perspective view would allow at the target.
    const Value is_parallel = camera.is_orthographic;
    if (view == View::slice) {
      spell(with_, block,
            {{"point", camera.position + (camera.forward + aside) * camera.target_distance},
             {"height", max(height, 1e-18)}});
    } else {
      // A camera that backs away still sees all that the graph's own does.
      const Value backing = camera.position == scene_.camera.position
                                ? values.constant(0)
                                : length(camera.position - scene_.camera.position);
      spell(with_, block,
            {{"origin", select(is_parallel, camera.position + aside * camera.target_distance, camera.position)},
             {"direction", select(is_parallel, camera.forward, camera.forward + aside)},
             {"max_distance", march.max_distance + backing},
             {"margin", select(is_parallel, max(march.min_distance, march.precision * height), march.min_distance)},
             {"spread", select(is_parallel, 0, march.precision_for(camera))},
             {"max_steps", march.max_steps + 0.5}});
      with_["first_ray"] = fill(first_ray, with_);
    }
    with_["camera"] = block.take();
    module_.add(fill(pixel_function, with_));
  }

  Module& module_;
  const Scene& scene_;
  Fill with_;
};

}  // namespace

void add_picture(Module& module, const Scene& scene, const Plan& plan, const GraphOptions& options,
                 const Fill& context) {
  PictureWriter(module, scene, context).write(plan, options);
}

}  // namespace raygraph
