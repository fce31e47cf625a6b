#include "cli/viewer/reloader.hpp"

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "cli/support/watcher.hpp"
#include "cli/verify/subject.hpp"
#include "cli/viewer/draft.hpp"

namespace raygraph::cli {
namespace {

/// How long a caller that does not poll again is taken to be drawing.
constexpr std::chrono::milliseconds most_time_to_draw{200};

/// A graph that compiled, on its way to the caller.
struct Build {
  std::string text;
  ReloadRequest request;
  std::shared_ptr<const Bundle> bundle;
  std::optional<Renderer> renderer;  ///< None if the last one only needs the new data.
  double compile_ms = 0;
  bool needs_data = false;  ///< The renderer was loaded from an earlier bundle.
  bool is_draft = false;
};

struct Outcome {
  std::optional<Build> build;
  Problems problems;  ///< If there is a build too, these came after it.
};

bool uses_draft(const std::string& file, const ReloadRequest& request, const DeviceInfo& device) {
  return subject_kind(file) == Subject::Kind::graph && request.use_draft.value_or(device.is_gpu) &&
         !request.through_hlsl && device.api != Api::gles;
}

/// Watches all that the manifest names before it is read, also what is not there yet.
Bundle load_watched_bundle(const std::string& file, const std::string& text, Watcher& watcher) {
  const auto watch = [&](const std::string& name) {
    watcher.read(std::filesystem::path(file).replace_filename(name).string());
  };
  const Manifest manifest = manifest_from_json(text);
  for (const Texture& texture : manifest.textures) watch(texture.file);
  for (const auto& [target, shaders] : manifest.targets) {
    for (const Shader& shader : shaders) watch(shader.file);
  }
  return load_bundle(file);
}

CompileResult compile_request(const std::string& file, const std::string& text, const ReloadRequest& request,
                              const DeviceInfo& device, Watcher& watcher) {
  CompileOptions options = request.options;
  options.targets = {std::string(request.through_hlsl ? "hlsl" : target_of(device.api))};
  if (uses_draft(file, request, device)) options.targets.emplace_back("glsl");
  options.graph.read_file = [&watcher](const std::string& path) { return watcher.read(path); };
  Subject subject{subject_kind(file), file, text, {}, request.toy};
  if (subject.kind == Subject::Kind::compiled) subject.bundle = load_watched_bundle(file, text, watcher);
  CompileResult result = compile(subject, options);
  return request.through_hlsl && result.bundle ? hlsl_to_spirv(*result.bundle) : result;
}

/// Some drivers compile a shader only when it first draws.
void draw_one_pixel(Renderer& renderer) {
  if (renderer.manifest().program == Program::frame) renderer.own_camera();
  if (renderer.manifest().program == Program::picture) renderer.draw({1, 1});
}

/// A draft that loads in the background, for the next edit to use.
class SpareDraft {
 public:
  /// A renderer that shows the draft, if the spare is ready and fits it.
  std::optional<Renderer> take(const Bundle& draft) {
    if (!is_ready() || !differs_only_in_data(*source_, draft)) return std::nullopt;
    try {
      Renderer renderer = renderer_.get();
      renderer.set_data(draft);
      return renderer;
    } catch (const std::runtime_error&) {
      return std::nullopt;  // It would only have saved time.
    }
  }

  void want(Bundle draft, Stage stage) { wanted_.emplace(std::move(draft), stage); }

  /// Starts to load the draft that is wanted, once no other is loading. It never waits.
  void tend(const Device& device) {
    if (!wanted_ || (renderer_.valid() && !is_ready())) return;
    auto wanted = *std::exchange(wanted_, std::nullopt);
    if (renderer_.valid() && differs_only_in_data(*source_, wanted.first)) return;
    source_ = std::make_shared<const Bundle>(std::move(wanted.first));
    renderer_ = std::async(std::launch::async, [device, stage = wanted.second, source = source_] {
      Renderer renderer = load_draft(device, *source, stage);
      draw_one_pixel(renderer);
      return renderer;
    });
  }

 private:
  [[nodiscard]] bool is_ready() const {
    return renderer_.valid() && renderer_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  std::optional<std::pair<Bundle, Stage>> wanted_;
  std::shared_ptr<const Bundle> source_;
  std::future<Renderer> renderer_;
};

}  // namespace

class Reloader::Worker {
 public:
  Worker(Device device, std::string file, ReloadRequest request, std::function<void()> wake)
      : device_(std::move(device)),
        file_(std::move(file)),
        wake_(std::move(wake)),
        next_request_(std::move(request)),
        thread_([this] { run(); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    change([this] { is_stopping_ = true; });
    thread_.join();
  }

  void set_request(ReloadRequest request) {
    change([&] { next_request_ = std::move(request); });
  }

  /// The caller's renderer is not what the last build left it, so the next must bring its own.
  void lose_shader() {
    change([this] { is_shader_lost_ = true; });
  }

  std::optional<Outcome> take(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    if (!finished_) drawing_until_ = {};
    changed_.wait_for(lock, patience, [this] { return finished_.has_value(); });
    return std::exchange(finished_, std::nullopt);
  }

  bool is_busy() {
    const std::scoped_lock lock(mutex_);
    return is_loading_ || next_request_ || finished_;
  }

  [[nodiscard]] const std::string& file() const { return file_; }

 private:
  void change(const std::function<void()>& action) {
    const std::scoped_lock lock(mutex_);
    action();
    changed_.notify_all();
  }

  /// Whether a new scene may still be on its way to the screen. An OpenGL driver draws nothing while it compiles.
  [[nodiscard]] bool is_caller_drawing() const { return std::chrono::steady_clock::now() < drawing_until_; }

  void tend_spare() {
    std::unique_lock lock(mutex_);
    if (is_caller_drawing()) return;
    lock.unlock();
    spare_.tend(device_);
  }

  void run() {
    while (wait_for_work()) {
      Outcome outcome = load();
      if (!outcome.build && watcher_.changes_within(Watcher::settling_time)) continue;
      publish(std::move(outcome));
    }
  }

  /// False when it is time to stop.
  bool wait_for_work() {
    for (;;) {
      const bool has_changed = watcher_.has_changed();
      if (!has_changed) tend_spare();
      std::unique_lock lock(mutex_);
      is_loading_ = has_changed;
      if (!changed_.wait_for(lock, Watcher::interval, [&] { return has_changed || is_stopping_ || next_request_; }))
        continue;
      is_loading_ = true;
      if (next_request_) request_ = std::move(*next_request_);
      next_request_.reset();
      if (std::exchange(is_shader_lost_, false)) loaded_.reset();
      return !is_stopping_;
    }
  }

  Outcome load() {
    watcher_ = {};
    const auto failure = [this](const std::string& message) {
      return Outcome{.problems = {{.file = file_, .message = message}}};
    };
    try {
      const auto start = std::chrono::steady_clock::now();
      const std::optional<std::string> text = watcher_.read(file_);
      if (!text) return failure("cannot read the file; waiting for it");
      CompileResult result = compile_request(file_, *text, request_, device_.info(), watcher_);
      if (!result.bundle) return {.problems = std::move(result.problems)};

      Build build{*text, request_, std::make_shared<const Bundle>(std::move(*result.bundle))};
      build.compile_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
      build.needs_data = loaded_ && differs_only_in_data(*loaded_, *build.bundle);
      if (!build.needs_data) {
        if (uses_draft(file_, request_, device_.info())) publish_draft(build);
        build.renderer = device_.load(*build.bundle, request_.options.stage);
        draw_one_pixel(*build.renderer);
      }
      loaded_ = build.bundle;
      return {.build = std::move(build)};
    } catch (const std::exception& error) {
      return failure(error.what());
    }
  }

  void publish_draft(const Build& build) {
    Bundle draft = draft_of(*build.bundle);
    std::optional<Renderer> renderer = spare_.take(draft);
    spare_.want(std::move(draft), request_.options.stage);
    if (!renderer) return;
    loaded_.reset();
    publish({Build{build.text, build.request, build.bundle, std::move(renderer), build.compile_ms, false, true}});
    std::unique_lock lock(mutex_);
    while (is_caller_drawing() && !is_stopping_) changed_.wait_for(lock, Watcher::interval);
  }

  /// What the caller has not yet taken is merged in, since new data may be for the renderer that waits there.
  void publish(Outcome outcome) {
    const bool is_draft = outcome.build && outcome.build->is_draft;
    change([&] {
      if (finished_ && finished_->build) {
        if (!outcome.build) {
          outcome.build = std::move(finished_->build);
        } else if (!outcome.build->renderer) {
          outcome.build->renderer = std::move(finished_->build->renderer);
        }
      }
      is_loading_ = is_draft;
      drawing_until_ = std::chrono::steady_clock::now() + most_time_to_draw;
      finished_ = std::move(outcome);
    });
    if (wake_) wake_();
  }

  const Device device_;
  const std::string file_;
  const std::function<void()> wake_;

  // The thread's own.
  Watcher watcher_;
  ReloadRequest request_;
  std::shared_ptr<const Bundle> loaded_;
  SpareDraft spare_;

  // Shared.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<ReloadRequest> next_request_;
  std::optional<Outcome> finished_;
  std::chrono::steady_clock::time_point drawing_until_;
  bool is_loading_ = false;
  bool is_shader_lost_ = false;
  bool is_stopping_ = false;

  std::thread thread_;
};

Device Reloader::open_device(std::optional<Api> api) {
  const DeviceOptions options{.any_thread = true};
  return api ? Device::open(*api, options) : Device::open_best({Api::vulkan, Api::gl}, options);
}

Reloader::Reloader(Device device, std::string file, ReloadRequest request, std::function<void()> wake)
    : worker_(std::make_unique<Worker>(std::move(device), std::move(file), std::move(request), std::move(wake))) {}

Reloader::~Reloader() = default;

void Reloader::set_request(ReloadRequest request) { worker_->set_request(std::move(request)); }

bool Reloader::is_busy() const { return worker_->is_busy(); }

Reloader::News Reloader::poll(std::chrono::milliseconds patience) {
  std::optional<Outcome> outcome = worker_->take(patience);
  if (!outcome) return {};
  News news;
  if (std::optional<Build>& build = outcome->build; build && (build->renderer || scene_)) {
    try {
      Renderer& renderer = build->renderer ? *build->renderer : scene_->renderer;
      if (build->needs_data) renderer.set_data(*build->bundle);
      scene_ = LoadedScene{std::move(build->text), std::move(build->request), build->bundle,  std::move(renderer),
                           build->needs_data,      build->compile_ms,         build->is_draft};
      news.is_new_scene = true;
    } catch (const std::runtime_error& error) {
      outcome->problems.push_back({.file = worker_->file(), .message = error.what()});
      worker_->lose_shader();
    }
  }
  news.are_new_problems = !problems_.empty() || !outcome->problems.empty();
  problems_ = std::move(outcome->problems);
  return news;
}

}  // namespace raygraph::cli
