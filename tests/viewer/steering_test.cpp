// The viewer's camera, resolution and parameter values, with no window.
#include <gmock/gmock.h>

#include "cli/viewer/camera.hpp"
#include "cli/viewer/governor.hpp"
#include "cli/viewer/parameter_panel.hpp"

namespace raygraph::cli {
namespace {

template <typename Numbers>
auto near(const Numbers& numbers) {
  return testing::Pointwise(testing::FloatNear(1e-3F), numbers);
}

constexpr Viewpoint front{.position = {1, 2, 8}, .half_height = 0.4F, .target_distance = 5};

ScreenPoint on_screen(const Viewpoint& camera, Point point) { return project(camera, point, point).value().first; }

TEST(ViewerCamera, OrbitAndZoomKeepTheTargetAndNeverTurnOver) {
  const Viewpoint moved = zoom(orbit(front, {0.7F, -50}), 3);
  EXPECT_THAT(target_of(moved), near(Point{1, 2, 3}));
  EXPECT_LT(moved.target_distance, 4);
  EXPECT_GT(moved.position[1], 5);
  EXPECT_GT(moved.up[1], 0);
  EXPECT_GT(zoom(front, 1e6).target_distance, 0);
}

TEST(ViewerCamera, PanningAndPickingAgreeWithProjection) {
  for (const bool is_orthographic : {false, true}) {
    Viewpoint camera = orbit(front, {0.3F, 0.2F});
    camera.is_orthographic = is_orthographic;
    const ScreenPoint point = {0.5F, -0.25F};
    EXPECT_THAT(on_screen(pan(camera, point), target_of(camera)), near(point));
    EXPECT_THAT(on_screen(camera, ahead_of(aim_through(camera, point), 2)), near(point));
  }
  EXPECT_FALSE(project(front, {0, 0, 9}, {1, 1, 20}));
}

TEST(ViewerCamera, FramesABoxInATallPicture) {
  const Viewpoint camera = frame_all(front, {{10, -1, -1}, {30, 1, 1}}, 0.5);
  EXPECT_THAT(on_screen(camera, {30, 1, 1})[0], testing::AllOf(testing::Gt(0.4), testing::Le(0.51)));
}

TEST(ViewerCamera, IsCopiedInTheGraphsForm) {
  EXPECT_EQ(to_json(front), R"({ "position": [1, 2, 8], "target": [1, 2, 3], "fov": 43.603 })");
}

TEST(Governor, KeepsToItsBudgetAndThenRefinesToFullSize) {
  const Size full{1920, 1080};
  Governor governor;
  governor.record(full, 2000);
  Size size = governor.moving_size(full);
  EXPECT_EQ(size, (Size{240, 135}));
  governor.record(full, 1500);
  EXPECT_EQ(governor.moving_size(full), size) << "a small change must not change the size";
  for (int step = 0; step < 3; ++step) size = governor.refined_size(size, full);
  EXPECT_EQ(size, full);
  governor.record(full, 5);
  EXPECT_EQ(governor.moving_size(full), full);
}

TEST(ParameterPanel, TheLaterOfSliderAndFileWins) {
  Parameter size{.name = "a \"b\"", .kind = "number", .default_value = {1}};
  const Parameter lit{.name = "lit", .kind = "boolean", .default_value = {1}};
  ParameterPanel panel(ParameterPanel::Values{{size.name, {2}}});
  panel.show({size});
  panel.show({size, lit});
  EXPECT_EQ(panel.to_json(), R"({ "a \"b\"": 2, "lit": true })");
  size.default_value = {3};
  panel.show({size});
  EXPECT_EQ(panel.to_json(), R"({ "a \"b\"": 3 })");
}

}  // namespace
}  // namespace raygraph::cli
