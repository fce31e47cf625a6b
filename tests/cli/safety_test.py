"""Nothing is lost and nothing is let in, through the built program: safety_test.py RAYGRAPH."""
import json
import os
import re
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

PROGRAM = os.path.abspath(sys.argv.pop(1))
TARGETS = "glsl,essl,hlsl,msl,shadertoy,godot,three,unity-urp,unity-builtin,unreal"
SHADER = "#version 330\nout vec4 c;\nvoid main() { c = vec4(%s); }\n"
WRITERS = [f"compile ball.json -t {TARGETS} -o out", "transpile flat.frag -t hlsl,msl,spirv -o out",
           "render ball.json --size 48x48 -o out/ball.png"]


def grey_png(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    packer = zlib.compressobj(1)
    rows = b"".join(packer.compress(b"\0" + b"\x80" * side) for _ in range(side)) + packer.flush()
    header = chunk(b"IHDR", struct.pack(">IIB4x", side, side, 8))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


class Safety(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "out"
        self.write_inputs(0.5)

    def write_graph(self, name, radius, **top):
        scene = {"surface": {"type": "sphere", "radius": radius}, "camera": {"position": [0, 0, 3]}}
        (self.folder / name).write_text(json.dumps({"raygraph": 1, "scene": scene, **top}))

    def write_inputs(self, number):
        self.write_graph("ball.json", number)
        (self.folder / "flat.frag").write_text(SHADER % number)

    def raygraph(self, arguments, *more, before=()):
        return subprocess.run([*before, PROGRAM, *arguments.split(), *more], cwd=self.folder, text=True,
                              capture_output=True, env={**os.environ, "MESA_SHADER_CACHE_DISABLE": "true"})

    def outputs(self, pattern="*"):
        return {path: path.read_bytes() for path in self.out.rglob(pattern) if path.is_file()}

    def test_a_failed_or_killed_write_leaves_earlier_outputs_whole(self):
        for writer in WRITERS:
            self.assertEqual(self.raygraph(writer).returncode, 0, writer)
        earlier = self.outputs()
        self.write_inputs(0.75)
        # Past this limit the system kills the writer; if that signal is ignored, it refuses as a full disk does.
        limited = ["prlimit", "--fsize=100", "--core=0"]
        # Root writes anywhere, unless it gives that up.
        plain_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.getuid() == 0 else []
        for mode, before in (0o755, ["env", "--ignore-signal=XFSZ", *limited]), (0o555, plain_user):
            self.out.chmod(mode)
            for writer in [*WRITERS, "new out/fresh"]:
                result = self.raygraph(writer, before=before)
                self.assertEqual(result.returncode, 3, (writer, result.stderr))
                self.assertIn("cannot write out/", result.stderr)
                self.assertEqual(self.outputs(), earlier, writer)
        self.out.chmod(0o755)
        for writer in [*WRITERS, "new out/fresh"]:
            self.assertEqual(self.raygraph(writer, before=limited).returncode, -signal.SIGXFSZ, writer)
            self.assertEqual(self.outputs("[!.]*"), earlier, writer)

    def test_the_largest_image_takes_memory_by_its_own_size(self):
        (self.folder / "grey.png").write_bytes(grey_png(16384))
        material = {"type": "unlit", "color": {"type": "image", "image": "grey.png"}}
        self.write_graph("ball.json", 1, scene={"surface": {"type": "sphere", "material": material}})
        result = self.raygraph("compile ball.json -t glsl -o out", before=["prlimit", "--as=1000000000"])
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(json.loads((self.out / "ball.manifest.json").read_text())["textures"][0]["width"], 16384)
        result = self.raygraph("check ball.json", before=["prlimit", "--as=250000000"])
        self.assertEqual(result.returncode, 3)
        self.assertIn("not enough memory", result.stderr)

    def test_two_writers_of_one_file_are_an_error(self):
        self.write_graph("Ball.json", 1)
        (self.folder / "Flat.frag").write_text(SHADER % 1)
        for arguments in ("compile ball.json Ball.json -t glsl", "transpile flat.frag Flat.frag -t msl",
                          "compile ball.json -t glsl --depfile ./out/ball.frag",
                          "transpile flat.frag -t msl --depfile out/flat.manifest.json"):
            result = self.raygraph(arguments, "-o", "out")
            self.assertEqual(result.returncode, 1, arguments)
            self.assertIn("would both write", result.stderr)
            self.assertFalse(self.out.exists())

    def test_no_name_becomes_a_command_in_a_depfile(self):
        for name in "a;b.json", "a\nb.json", "a!=b.json":
            self.write_graph(name, 1)
            result = self.raygraph("compile -t glsl -o out --depfile out/a.d", name)
            self.assertEqual(result.returncode, 1, name)
            self.assertIn("a depfile cannot list", result.stderr)
            self.assertFalse(self.out.exists())

    def test_no_name_leaves_the_folder_or_starts_a_line(self):
        stem = "a\nLOOSE b\rLOOSE c"
        name = f"/../../{stem}"
        parameter = {"default": 0.5, "min": 0, "max": 1, "label": name, "group": name, "description": name}
        self.write_graph(f"{stem}.json", name, parameters={name: parameter}, variants={name: {}}, description=name)
        inputs = set(self.folder.iterdir())
        for options in f"-t {TARGETS}", "-t glsl,hlsl,msl --library":
            result = self.raygraph(f"compile {options} -o out/in", f"{stem}.json")
            self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(set(self.folder.iterdir()), inputs | {self.out})
        self.assertEqual(list(self.out.iterdir()), [self.out / "in"])
        self.assertEqual([path for path, text in self.outputs().items() if re.search(b"[\r\n]LOOSE", text)], [])


if __name__ == "__main__":
    unittest.main()
