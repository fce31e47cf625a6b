// Keeps a renderer up to date with a graph's files. It needs no window.
//
//     Reloader reloader(Reloader::open_device({}), "scene.json", {});
//     while (is_open) {
//       if (reloader.poll().is_new_scene) accumulator.reset();
//       if (LoadedScene* scene = reloader.scene()) show(scene->renderer.draw(size), reloader.problems());
//     }
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "raygraph/device.hpp"
#include "raygraph/shadertoy.hpp"

namespace raygraph::cli {

/// What to make of the graph.
struct ReloadRequest {
  CompileOptions options;     ///< The reloader sets `targets` and `graph.read_file`.
  bool through_hlsl = false;  ///< Draw the emitted HLSL, compiled back to SPIR-V. Needs Vulkan.
  /// Keep a draft ready (see `draft.hpp`), to show an edit while the driver compiles. By default on a GPU.
  std::optional<bool> use_draft;
  ShadertoyOptions toy;
};

struct LoadedScene {
  std::string text;  ///< Of the graph's file.
  ReloadRequest request;
  std::shared_ptr<const Bundle> bundle;
  Renderer renderer;
  bool kept_shader = false;  ///< Only data changed, so the driver compiled nothing.
  double compile_ms = 0;     ///< From the text to the bundle.
  bool is_draft = false;     ///< The same picture from a slower shader. The usual one follows.
};

/// Watches, compiles and loads on a thread of its own. Call it, and use its scene, from one thread at a time.
class Reloader {
 public:
  struct News {
    bool is_new_scene = false;
    bool are_new_problems = false;  ///< Also if they have gone.

    explicit operator bool() const { return is_new_scene || are_new_problems; }
  };

  /// The API's device, else the best, opened for several threads. Any number of reloaders can share it.
  static Device open_device(std::optional<Api> api);

  /// Starts on the first load. `wake` is called, from the other thread, whenever `poll` has news.
  Reloader(Device device, std::string file, ReloadRequest request, std::function<void()> wake = {});
  /// Waits for a compile that is under way.
  ~Reloader();

  /// Loads the graph again in another way. The scene stays until that is done.
  void set_request(ReloadRequest request);

  /// Takes over what has been finished, waiting up to `patience` for it. Only this changes `scene` and `problems`.
  News poll(std::chrono::milliseconds patience = {});

  /// The last that loaded, or null if none has yet.
  [[nodiscard]] LoadedScene* scene() { return scene_ ? &*scene_ : nullptr; }

  /// Of the files as they are now, the driver's complaints included. Empty if `scene` shows them.
  [[nodiscard]] const Problems& problems() const { return problems_; }

  /// Whether a load is under way, or waits for `poll`.
  [[nodiscard]] bool is_busy() const;

 private:
  class Worker;

  std::optional<LoadedScene> scene_;
  Problems problems_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace raygraph::cli
