"""raygraph_add_shaders in a project of its own, with Ninja and with Make."""
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)
ROOT = Path(__file__).resolve().parents[2]
PICTURES = ROOT / "docs/pictures/nodes"
PROJECT = f"""cmake_minimum_required(VERSION 3.25)
project(game NONE)
include("{ROOT}/cmake/RaygraphAddShaders.cmake")
raygraph_add_shaders(shaders GRAPHS ball.json box.json TARGETS glsl hlsl BYPRODUCTS ball.frag)
add_custom_command(OUTPUT packed DEPENDS ${{PROJECT_BINARY_DIR}}/shaders/ball.frag
                   COMMAND ${{CMAKE_COMMAND}} -E copy shaders/ball.frag packed)
add_custom_target(pack ALL DEPENDS packed)
add_dependencies(pack shaders)
"""


class Ninja(unittest.TestCase):
    generator = "Ninja"

    def write(self, name, **graph):
        (self.source / name).write_text(json.dumps({"raygraph": 1, **graph}))

    def write_part(self, radius):
        paint = {"type": "lambert", "color": {"type": "image", "image": "the skin.png"}}
        self.write("part.json", subgraphs={"part": {"output": {"type": "sphere", "radius": radius, "material": paint}}})

    def setUp(self):
        self.source = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="my game ")))
        self.out = self.source / "build"
        (self.source / "CMakeLists.txt").write_text(PROJECT)
        shutil.copy(PICTURES / "box.png", self.source / "the skin.png")
        self.write_part(0.5)
        self.write("ball.json", imports=["part.json"], scene={"surface": {"type": "part"}})
        self.write("box.json", scene={"surface": {"type": "box"}})
        subprocess.run(["cmake", "-S", self.source, "-B", self.out, "-G", self.generator,
                        f"-DRAYGRAPH_EXECUTABLE={PROGRAM}"], check=True, stdout=subprocess.DEVNULL)
        self.assertEqual(self.build(), ["ball", "box"])
        self.assertEqual(self.build(), [])

    def build(self):
        """The graphs that were compiled."""
        log = subprocess.check_output(["cmake", "--build", self.out], text=True, stderr=subprocess.STDOUT)
        return sorted(re.findall(r"Compiling the graph (\w+)", log))

    def times(self):
        return {file.name: file.stat().st_mtime_ns for file in [*self.out.glob("shaders/*"), self.out / "packed"]}

    def test_follows_imports_and_images(self):
        before = (self.out / "packed").read_text()
        self.write_part(0.75)
        self.assertEqual(self.build(), ["ball"])
        self.assertNotEqual((self.out / "packed").read_text(), before)
        shutil.copy(PICTURES / "cone.png", self.source / "the skin.png")
        self.assertEqual(self.build(), ["ball"])
        self.assertEqual((self.out / "shaders/ball.texture0.png").read_bytes(), (PICTURES / "cone.png").read_bytes())
        self.assertEqual(self.build(), [])

    def test_unchanged_output_keeps_its_time(self):
        before = self.times()
        self.write_part(0.5)
        self.assertEqual(self.build(), ["ball"])
        self.assertEqual(self.times(), before)
        self.assertEqual(self.build(), [])

    def test_a_bad_graph_fails_until_it_is_mended(self):
        (self.source / "part.json").unlink()
        for _ in range(2):
            with self.assertRaises(subprocess.CalledProcessError) as failure:
                self.build()
            self.assertIn("ball.json:1:", failure.exception.output)
        self.write("ball.json", scene={"surface": {"type": "sphere"}})
        self.assertEqual(self.build(), ["ball"])


class Make(Ninja):
    generator = "Unix Makefiles"


if __name__ == "__main__":
    unittest.main()
