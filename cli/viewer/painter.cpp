#include "cli/viewer/painter.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "cli/viewer/governor.hpp"
#include "raygraph/accumulator.hpp"

namespace raygraph::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// A hand that drags pauses for less than this, and a large frame once begun cannot be stopped.
constexpr std::chrono::milliseconds pause_before_refining(200);
constexpr int most_frames = 32;
constexpr int fewest_frames = 8;
constexpr double smoothing_budget_ms = 4000;
constexpr double longest_frame_seconds = 1;  // A longer step is a jump on the timeline.
constexpr float furthest_surface = 1e15F;

}  // namespace

/// All that belongs to the painter's thread.
class Painter::Easel {
 public:
  Easel(const ViewedFile& file, std::function<void()> wake) : file_(file), wake_(std::move(wake)) {}

  void show(const PreviewRequest& request) {
    const PreviewRequest old = std::exchange(request_, request);
    are_sources_stale_ = true;
    const bool is_same_view = request.view == old.view && request.solo == old.solo;
    canvases_.resize(request.sides.size());
    for (std::size_t i = 0; i < canvases_.size(); ++i) {
      Canvas& canvas = canvases_[i];
      const Api api = api_for(file_, request.sides[i]);
      ReloadRequest wanted = reload_request(file_, request, request.sides[i]);
      if (canvas.reloader && canvas.api == api) {
        if (is_same_view && request.sides[i] == old.sides[i]) continue;
        canvas.reloader->set_request(std::move(wanted));
        canvas.is_awaited = true;
        continue;
      }
      canvas = {api};
      try {
        if (!devices_.contains(api)) devices_.emplace(api, Reloader::open_device(api));
        canvas.reloader = std::make_unique<Reloader>(devices_.at(api), file_.path, std::move(wanted), wake_);
        canvas.is_awaited = true;
      } catch (const DeviceError& error) {
        canvas.obstacle = {{.file = file_.path, .message = error.what()}};
      }
    }
    want(shot_);
  }

  /// Takes over what the reloaders have finished.
  void poll(PainterNews& news) {
    for (Canvas& canvas : canvases_) {
      const Reloader::News loaded = canvas.reloader ? canvas.reloader->poll() : Reloader::News{};
      if (loaded) canvas.is_awaited = false;
      if (!loaded.is_new_scene) continue;
      canvas.accumulator.reset();
      want(shot_);
      if (&canvas != &canvases_.front()) continue;
      news.preview = describe(file_, *canvas.scene());
      outline_ = news.preview->outline;
      boxed_.reset();
      are_sources_stale_ = true;
    }
    news.is_compiling = std::ranges::any_of(canvases_, [](const Canvas& one) { return one.is_awaited; });
    if (request_.source_target.empty() || !has_scene() || !std::exchange(are_sources_stale_, false)) return;
    news.sources = sources_of(file_, *canvases_.front().scene(), request_.source_target);
  }

  /// Those of the first side that has any, since both sides read the same files.
  [[nodiscard]] Problems problems() const {
    for (const Canvas& canvas : canvases_) {
      const Problems& found = canvas.reloader ? canvas.reloader->problems() : canvas.obstacle;
      if (!found.empty()) return found;
    }
    return {};
  }

  void want(const Shot& shot) {
    const double step = shot.time - shot_.time;
    if (step > 0 && step < longest_frame_seconds) frame_rate_ = 1 / step;
    shot_ = shot;
    has_moved_ = true;
    is_busy_ = has_scene() && shot.size.area() > 0;
  }

  void rest() { is_busy_ = false; }
  [[nodiscard]] bool is_busy() const { return is_busy_; }
  [[nodiscard]] bool should_pause() const { return was_moving_ && size_ != shot_.size; }

  Painting paint() {
    was_moving_ = std::exchange(has_moved_, false);
    size_ = was_moving_ ? governor_.moving_size(shot_.size) : governor_.refined_size(size_, shot_.size);
    Painting painting;
    double total_ms = 0;
    for (Canvas& canvas : canvases_) {
      if (canvas.scene() == nullptr) break;
      const Clock::time_point start = Clock::now();
      painting.pictures.push_back(draw(canvas));
      total_ms +=
          painting.frame_ms.emplace_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    governor_.record(size_, total_ms);
    bool is_smooth = true;
    if (file_.kind == Subject::Kind::graph) {
      if (was_moving_) survey();
      painting.camera = camera_;
      painting.boxes = boxes_;
      painting.frames = std::min(canvases_.front().accumulator.still_frames(),
                                 canvases_[painting.pictures.size() - 1].accumulator.still_frames());
      is_smooth = !shot_.is_smoothed || painting.frames >= most_frames ||
                  (painting.frames >= fewest_frames && painting.frames * total_ms > smoothing_budget_ms);
    }
    painting.is_final = size_ == shot_.size && is_smooth;
    is_busy_ = !painting.is_final;
    return painting;
  }

  std::string pick(ScreenPoint point) {
    if (!has_scene() || !outline_) return {};
    Renderer& renderer = canvases_.front().scene()->renderer;
    Inputs inputs = inputs_for(renderer);
    inputs.camera = aim_through(camera_, point);
    const float depth = renderer.draw_frame({1, 1}, inputs).texels.front()[3];
    if (depth > furthest_surface) return {};
    const auto node = outline_->shapes->node_at(ahead_of(*inputs.camera, depth), {inputs.time, inputs.parameters});
    return node ? outline_->nodes.at(*node).label : "";
  }

 private:
  struct Canvas {
    Api api = Api::vulkan;
    std::unique_ptr<Reloader> reloader;
    Problems obstacle;  ///< Why there is no reloader.
    Accumulator accumulator;
    bool is_awaited = false;  ///< A request has had no answer yet.

    [[nodiscard]] LoadedScene* scene() const { return reloader ? reloader->scene() : nullptr; }
  };

  [[nodiscard]] bool has_scene() const { return !canvases_.empty() && canvases_.front().scene() != nullptr; }

  /// The shot's parameters may be those of an older file, or of the other side.
  [[nodiscard]] Inputs inputs_for(const Renderer& renderer) const {
    Inputs inputs{.time = shot_.time, .camera = shot_.camera, .date = shot_.date, .frame_rate = frame_rate_};
    // A moving picture may be drawn smaller than it is shown.
    const std::array scale = {static_cast<float>(size_.width) / static_cast<float>(std::max(shot_.size.width, 1)),
                              static_cast<float>(size_.height) / static_cast<float>(std::max(shot_.size.height, 1))};
    for (std::size_t i = 0; i < inputs.mouse.size(); ++i) inputs.mouse.at(i) = shot_.mouse.at(i) * scale.at(i % 2);
    for (const Parameter& parameter : renderer.manifest().parameters) {
      const auto value = shot_.parameters.find(parameter.name);
      if (value != shot_.parameters.end() && std::ssize(value->second) == parameter.components) {
        inputs.parameters.insert(*value);
      }
    }
    return inputs;
  }

  Picture draw(Canvas& canvas) const {
    Renderer& renderer = canvas.scene()->renderer;
    const Inputs inputs = inputs_for(renderer);
    if (renderer.manifest().program != Program::frame) return renderer.draw(size_, inputs);
    if (!shot_.is_smoothed) canvas.accumulator.reset();
    canvas.accumulator.add(renderer, size_, inputs);
    return canvas.accumulator.picture();
  }

  void survey() {
    Renderer& renderer = canvases_.front().scene()->renderer;
    const Inputs inputs = inputs_for(renderer);
    camera_ = shot_.camera ? *shot_.camera : renderer.own_camera(inputs);
    const bool is_current = boxed_ && boxed_->time == inputs.time && boxed_->parameters == inputs.parameters;
    if (!outline_ || is_current || (boxed_ && !shot_.needs_fresh_boxes)) return;
    boxed_ = {inputs.time, inputs.parameters};
    boxes_ = outline_->shapes->boxes(*boxed_);
  }

  const ViewedFile& file_;
  std::function<void()> wake_;
  std::map<Api, Device> devices_;
  PreviewRequest request_;
  std::optional<Outline> outline_;
  std::vector<Canvas> canvases_;
  Governor governor_;
  Shot shot_;
  Size size_;
  double frame_rate_ = Inputs().frame_rate;
  Viewpoint camera_;
  std::vector<ShapeBox> boxes_;
  std::optional<Moment> boxed_;
  bool has_moved_ = false;
  bool was_moving_ = false;
  bool is_busy_ = false;
  bool are_sources_stale_ = false;
};

Painter::Painter(ViewedFile file, std::function<void()> notify)
    : file_(std::move(file)), notify_(std::move(notify)), thread_([this] { run(); }) {}

Painter::~Painter() {
  order([](Orders& orders) { orders.stop = true; });
  thread_.join();
}

void Painter::order(const std::function<void(Orders&)>& change) {
  const std::scoped_lock lock(mutex_);
  change(orders_);
  ordered_.notify_one();
}

void Painter::show(const PreviewRequest& request) {
  if (std::exchange(requested_, request) != request) order([&](Orders& orders) { orders.request = request; });
}

void Painter::want(const Shot& shot) {
  if (std::exchange(wanted_, shot) != shot) order([&](Orders& orders) { orders.shot = shot; });
}

void Painter::pick(ScreenPoint point) {
  order([&](Orders& orders) { orders.pick = point; });
}

PainterNews Painter::take_news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

void Painter::run() {
  Easel easel(file_, [this] { order([](Orders& orders) { orders.poll = true; }); });
  const auto take_orders = [&] {
    const auto has_orders = [this] {
      return orders_.request || orders_.shot || orders_.pick || orders_.poll || orders_.stop;
    };
    std::unique_lock lock(mutex_);
    if (!easel.is_busy()) ordered_.wait(lock, has_orders);
    if (easel.should_pause()) ordered_.wait_for(lock, pause_before_refining, has_orders);
    return std::exchange(orders_, {});
  };
  Problems draw_problems;
  for (Orders orders = take_orders(); !orders.stop; orders = take_orders()) {
    PainterNews news;
    try {
      if (orders.pick) news.picked = easel.pick(*orders.pick);
      if (orders.shot) easel.want(*orders.shot);
      if (orders.request) easel.show(*orders.request);
      easel.poll(news);
      // These must not wait for a slow frame.
      if (orders.pick || orders.request || orders.poll) {
        news.problems = easel.problems();
        publish(std::exchange(news, {}));
      }
      if (easel.is_busy()) {
        news.painting = easel.paint();
        draw_problems.clear();
      }
    } catch (const std::exception& error) {
      draw_problems = {{.file = file_.path, .message = error.what()}};
      easel.rest();
    }
    news.problems = easel.problems();
    if (news.problems->empty()) news.problems = draw_problems;
    publish(std::move(news));
  }
}

void Painter::publish(PainterNews news) {
  const std::scoped_lock lock(mutex_);
  const auto merge = [&](auto member) {
    if (news.*member) news_.*member = std::move(news.*member);
  };
  merge(&PainterNews::painting);
  merge(&PainterNews::preview);
  merge(&PainterNews::sources);
  merge(&PainterNews::problems);
  merge(&PainterNews::picked);
  merge(&PainterNews::is_compiling);
  notify_();
}

}  // namespace raygraph::cli
