"""Uses `raygraph view` as a person would, and judges by the screen. The first argument is the program."""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from desktop import Desktop, wait_for

PROGRAM = os.path.abspath(sys.argv.pop(1))

# The parts of a 720x480 window.
SIZE = ("--size", "720x480")
PICTURE = (0, 44, 420, 316)
GRAPH = (0, 350, 420, 480)
FIRST_SLIDER_END = (688, 54)
SOURCE_TAB = (100, 20)
PLAY_BUTTON = (185, 20)


def red(r, g, b):
    return r > 110 and g < 14 and b < 14


def green(r, g, b):
    return g > 110 and r < 14 and b < 14


def blue(r, g, b):
    return b > 110 and r < 14 and g < 14


def error_plate(r, g, b):
    return 80 < r < 105 and 12 < g < 36 and 18 < b < 44


def selection(r, g, b):
    return r > 200 and 185 < g < 220 and b < 110


def bounds(r, g, b):
    return r < 110 and 120 < g < 170 and b > 190


def scene(color="#ff0000", height=0):
    def ball(x, y, radius, tint):
        return {"type": "sphere", "radius": radius, "position": [x, y, 0],
                "material": {"type": "lambert", "color": tint}}

    return json.dumps({
        "raygraph": 1,
        "parameters": {"size": {"default": 0.5, "min": 0.1, "max": 0.9}},
        "nodes": {"left": ball(-1, height, "size", color), "right": ball(1, 0, 0.5, "#0000ff")},
        "scene": {"surface": {"type": "union", "shapes": ["left", "right"]}, "background": "#303030",
                  "camera": {"position": [0, 0, 5], "target": [0, 0, 0]}}}, indent=1)


def middle(points):
    return tuple(sum(axis) // len(points) for axis in zip(*points))


class Window(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.desktop = Desktop(folder.name)
        self.addCleanup(self.desktop.close)
        self.file = self.desktop.folder / "scene.json"

    def see(self, color, least=40, area=PICTURE):
        return wait_for(color.__name__, lambda: len(found := self.desktop.find(color, area)) >= least and found)

    def see_no(self, color):
        wait_for(f"no {color.__name__}", lambda: len(self.desktop.find(color, PICTURE)) < 5)

    def see_title(self, text):
        wait_for(f"the title {text}", lambda: self.desktop.title() == f"scene.json{text} - raygraph")

    def copy(self, key):
        count = len(self.desktop.printed())
        self.desktop.do("key", key)
        return json.loads(wait_for("a copy", lambda: self.desktop.printed()[count:])[0])

    def use(self, api, **environment):
        self.file.write_text(scene())
        self.desktop.start(PROGRAM, "scene.json", "--api", api, *SIZE, **environment)
        for step in (self.select, self.move_slider, self.edit, self.change_views, self.drag, self.take_screenshots,
                     self.resize):
            step()
        self.desktop.do("key", "q")
        self.assertEqual(self.desktop.viewer.wait(60), 0)

    def select(self):
        self.desktop.click(*middle(self.see(red, 200)))
        self.see_title(" [left]")
        self.see(selection, 10)
        self.desktop.click(*middle(self.see(selection, 5, GRAPH)))
        self.see_title(" [left alone]")
        self.see_no(blue)
        self.see(red)
        self.desktop.do("key", "Escape")
        self.see(blue)

    def move_slider(self):
        before = len(self.see(red))
        self.desktop.click(*FIRST_SLIDER_END)
        self.see(red, 2 * before)
        self.assertGreater(self.copy("v")["size"], 0.8)

    def edit(self):
        draft = self.file.with_name("draft")
        draft.write_text(scene("#00ff00"))
        draft.replace(self.file)
        self.see(green)
        self.assertGreater(self.copy("v")["size"], 0.8, "a reload keeps the slider")
        for spoil in (lambda: self.file.write_text(scene()[:150]), self.file.unlink):
            spoil()
            self.see(error_plate, 500)
            self.see(green)
            self.file.write_text(scene("#00ff00"))
            self.see_no(error_plate)

    def change_views(self):
        self.desktop.do("key", "3")
        self.see_no(green)
        self.desktop.do("key", "6")
        self.see(green)
        self.see(bounds, 10)
        self.desktop.do("key", "1")
        self.see_no(bounds)
        self.desktop.click(*SOURCE_TAB)
        self.see_no(green)
        self.see(lambda *color: min(color) > 150, 100, (60, 120, 420, 460))
        self.desktop.click(30, 20)
        self.see(green)

    def drag(self):
        def move_on():
            self.desktop.do("mousemove_relative", "--", next(steps, 0), 0)
            return self.copy("c")["position"][2] < -1

        steps = iter([20] * 30)
        self.desktop.do("mousemove", 20, 70, "mousedown", 1)
        wait_for("the camera to go round", move_on)
        self.desktop.do("mouseup", 1)
        self.see(green, area=(210, *PICTURE[1:]))
        self.desktop.do("key", "Home")
        self.see(blue, area=(240, *PICTURE[1:]))

    def take_screenshots(self):
        taken = self.file.with_name("scene-1.png")
        taken.write_text("mine")
        self.desktop.do("key", "p")
        saved = self.file.with_name("scene-2.png")
        wait_for("the screenshot", lambda: saved.exists() and b"IEND" in saved.read_bytes())
        self.assertEqual(int.from_bytes(saved.read_bytes()[16:20], "big"), PICTURE[2])
        self.assertEqual(taken.read_text(), "mine")

    def resize(self):
        self.desktop.do("windowsize", self.desktop.window, 3, 3)
        self.desktop.do("windowunmap", "--sync", self.desktop.window)
        self.file.write_text(scene())
        self.desktop.do("windowsize", self.desktop.window, 1000, 560)
        self.desktop.do("windowmap", "--sync", self.desktop.window, "windowfocus", self.desktop.window)
        self.see(red)
        self.see(blue, area=(430, 44, 700, 400))

    def test_vulkan_with_no_opengl_driver(self):
        self.use("vulkan", __EGL_VENDOR_LIBRARY_FILENAMES="none", __GLX_VENDOR_LIBRARY_NAME="none")

    def test_opengl_with_no_vulkan_driver(self):
        self.use("gl", VK_ICD_FILENAMES="none")

    def test_vulkan_driver_that_the_loader_hides_unless_asked(self):
        driver = json.loads(next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")).read_text())
        driver["file_format_version"] = "1.0.1"
        driver["ICD"]["is_portability_driver"] = True
        manifest = self.file.with_name("driver.json")
        manifest.write_text(json.dumps(driver))
        self.file.write_text(scene())
        self.desktop.start(PROGRAM, "scene.json", "--api", "vulkan", *SIZE, VK_DRIVER_FILES=str(manifest))
        self.see(red)

    def test_time_and_split_view(self):
        self.file.write_text(scene(height="time > 0.5 ? 100 : 0"))
        self.desktop.start(PROGRAM, "scene.json", "--paused", *SIZE)
        self.see(red)
        self.desktop.click(*PLAY_BUTTON)
        self.see_no(red)
        self.desktop.do("key", "space")
        self.desktop.click(227, 20)
        self.see(red)
        self.desktop.do("key", "s")
        self.see(lambda *color: min(color) > 130, 22, (210, 44, 211, 316))
        self.see(blue, area=(215, *PICTURE[1:]))

    def test_shadertoy_file_that_starts_broken(self):
        file = self.file.with_name("toy.glsl")
        file.write_text("void mainImage(")
        self.desktop.start(PROGRAM, file.name, *SIZE)
        self.see(error_plate, 500)
        file.write_text("void mainImage(out vec4 color, in vec2 pixel) { color = vec4(0, 1, 0, 1); }")
        self.see(green, 10000)

    def test_shadertoy_mouse_and_common_file(self):
        file, common = self.file.with_name("toy.glsl"), self.file.with_name("common.glsl")
        common.write_text("#define DOT vec4(1, 0, 0, 1)")
        file.write_text("void mainImage(out vec4 c, vec2 p) { c = distance(p, iMouse.xy) < 20. ? DOT : vec4(.3); }")
        self.desktop.start(PROGRAM, file.name, "--common", common.name, *SIZE)
        wait_for("the picture", lambda: self.desktop.find(red, (0, 440, 40, 480)))
        self.desktop.do("mousemove", 100, 100, "sleep", 0.2, "mousedown", 1, "sleep", 0.2, "mousemove", 300, 150,
                        "sleep", 0.2, "mouseup", 1)
        common.write_text("#define DOT vec4(0, 1, 0, 1)")
        wait_for("the dot at the mouse", lambda: len(self.desktop.find(green, (275, 125, 325, 175))) > 120)

    def test_manifest(self):
        self.file.write_text(scene())
        subprocess.run([PROGRAM, "compile", self.file, "-t", "spirv", "-o", self.file.parent], check=True,
                       capture_output=True)
        self.desktop.start(PROGRAM, "scene.manifest.json", *SIZE)
        self.see(red)

    def test_no_display(self):
        self.file.write_text(scene())
        bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        result = subprocess.run([PROGRAM, "view", self.file], env=bare, capture_output=True, text=True)
        self.assertEqual(result.returncode, 3)
        self.assertIn("raygraph render", result.stderr)


if __name__ == "__main__":
    unittest.main()
