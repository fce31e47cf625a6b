// Draws the file on a thread of its own, so that the window waits for no driver.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "cli/viewer/camera.hpp"
#include "cli/viewer/preview.hpp"

namespace raygraph::cli {

/// The picture that is wanted.
struct Shot {
  Size size;  ///< With no area, nothing is drawn.
  double time = 0;
  std::map<std::string, std::vector<float>> parameters;
  std::optional<Viewpoint> camera;  ///< None for the graph's own.
  bool is_smoothed = true;
  bool needs_fresh_boxes = false;  ///< Else they may be those of an earlier moment, which saves time.
  std::array<float, 4> mouse{};    ///< Shadertoy's `iMouse`, in pixels of `size`.
  std::array<float, 4> date = Inputs().date;

  bool operator==(const Shot&) const = default;
};

struct Painting {
  std::vector<Picture> pictures;  ///< One for each side.
  std::vector<double> frame_ms;
  std::optional<Viewpoint> camera;  ///< Only a graph has one.
  std::vector<ShapeBox> boxes;
  int frames = 1;  ///< How many still ones it blends.
  bool is_final = false;
};

/// What has happened since the window last asked.
struct PainterNews {
  std::optional<Painting> painting;
  std::optional<Preview> preview;
  std::optional<std::vector<SourceFile>> sources;
  std::optional<bool> is_compiling;
  std::optional<Problems> problems;   ///< Empty once they are over.
  std::optional<std::string> picked;  ///< A node's label; empty for the background.
};

class Painter {
 public:
  /// `notify` is called on the painter's thread when there is news.
  Painter(ViewedFile file, std::function<void()> notify);
  ~Painter();

  /// Until this has compiled, and if it does not, the last good shader is drawn.
  void show(const PreviewRequest& request);
  /// Draws it coarsely at once, and then better until it is final or another is wanted.
  void want(const Shot& shot);
  /// Asks which node made the surface there.
  void pick(ScreenPoint point);
  PainterNews take_news();

 private:
  struct Orders {
    std::optional<PreviewRequest> request;
    std::optional<Shot> shot;
    std::optional<ScreenPoint> pick;
    bool poll = false;
    bool stop = false;
  };
  class Easel;

  void run();
  void publish(PainterNews news);
  void order(const std::function<void(Orders&)>& change);

  ViewedFile file_;
  std::function<void()> notify_;
  PreviewRequest requested_;
  Shot wanted_;
  std::mutex mutex_;
  std::condition_variable ordered_;
  Orders orders_;
  PainterNews news_;
  std::thread thread_;
};

}  // namespace raygraph::cli
