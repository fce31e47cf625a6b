"""A scratch folder in which a page's commands run as a reader would type them, but with tiny pictures."""
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from pages import ROOT, blocks

sys.path.append(str(ROOT / "tests/viewer"))
from desktop import Desktop, wait_for  # noqa: E402

# Lines that are too slow to run here, and what does the same work.
ELSEWHERE = {
    r"scripts/test\.sh": ".ci/run",
    r"scripts/demo\.sh": "scripts/test.sh builds, and the README's other commands compile, verify and render",
    r"(scripts/bench\.sh|python3 tests/bench/\w+\.py)( .*)?": "timings; .ci/run runs scripts/bench.sh on small scenes",
    r"cmake -S \. -B build .*|cmake --install build .*|\(cd build && cpack\) .*": "scripts/test_package.sh",
    r"cmake -S samples/host .*|build-host/host .*": "tests/package",
    r"npm install && python3 -m http\.server --bind 127\.0\.0\.1": "tests/engines/three serves and opens the sample",
}

# What stands for a word in capitals in a synopsis.
PLACEHOLDERS = {"COMMAND": "compile", "GRAPH...": "scene.json", "GRAPH": "scene.json", "NAME.json": "scene.json",
                "NAME": "starter", "TYPE": "box", "VIEW": "normal", "TARGET[,TARGET]": "glsl,msl", "DIR": "out"}

# `verify` allows a share of the pixels to differ, which must come to a whole one.
SIZES = {"render": "16x9", "bench": "16x9", "verify": "96x54", "view": "320x200"}


class Scratch:
    def __init__(self, folder, program):
        self.folder = Path(folder)
        self.program = program
        self.environment = dict(os.environ, PATH=f"{program.parent}{os.pathsep}{os.environ['PATH']}")
        shutil.copytree(ROOT / "tests/docs/files", folder, dirs_exist_ok=True)
        shutil.copytree(ROOT / "samples", self.folder / "samples", ignore=shutil.ignore_patterns("node_modules"))
        for name in ("rock.png", "noise.png", "net.png", "picture.png"):
            shutil.copy(ROOT / "docs/pictures/nodes/box.png", self.folder / name)
        first_graph = next(text for language, text, _ in blocks(ROOT / "README.md") if language == "json")
        for name in ("blob.json", "scene.json"):
            (self.folder / name).write_text(first_graph)

    def run(self, line):
        line = re.sub(r"\s+# .*", "", line)
        words = shlex.split(line)
        if any(re.fullmatch(pattern, line) for pattern in ELSEWHERE):
            for script in re.findall(r"\S+\.(?:sh|py)\b", line):
                assert (ROOT / script).is_file(), f"{script} does not exist"
        elif words[0] == "cd" and len(words) == 2:
            self.folder = (self.folder / words[1]).resolve(strict=True)
        else:
            assert re.match(r"(echo [^|]+\| )?raygraph ", line), f"nothing runs `{line}`"
            if words[1] in SIZES:
                line = re.sub(r" --size \S+", "", line) + f" --size {SIZES[words[1]]}"
            if words[1] == "view":
                self.view(shlex.split(line)[2:])
            elif "--watch" in words:
                self.watch(shlex.split(line)[1:])
            else:
                self.shell(line)

    def run_inline(self, line):
        """A command in a sentence may be a synopsis, or only name a command and options, with no file to work on."""
        _, command, *rest = words = [PLACEHOLDERS.get(word, word) for word in line.split()]
        usage = self.shell(f"raygraph {command} --help")
        assert f"Usage: raygraph {command} " in usage, f"{command} is not a command"
        if "REQUIRED" in usage and all(word.startswith("-") for word in rest):
            assert set(rest) <= set(re.findall(r"--?[\w-]+", usage)), f"`{line}` has an unknown option"
        else:
            self.run(" ".join(words))

    def shell(self, line):
        done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=self.folder, env=self.environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert done.returncode == 0, f"`{line}` ended with status {done.returncode}:\n{done.stdout}"
        return done.stdout

    def view(self, arguments):
        # The window stays open on a broken file, so its status alone would prove little.
        self.shell(f"raygraph check {arguments[0]}")
        desktop = Desktop(self.folder, "640x480")
        try:
            desktop.start(self.program, *arguments)
            wait_for("the picture", lambda: desktop.title() == f"{arguments[0]} - raygraph")
            desktop.do("key", "q")
            wait_for("the window to close", lambda: desktop.viewer.poll() is not None)
            assert desktop.viewer.returncode == 0, f"the viewer ended with status {desktop.viewer.returncode}"
        finally:
            desktop.close()

    def watch(self, arguments):
        log = self.folder / "watch.txt"
        with log.open("w") as output:
            watcher = subprocess.Popen([self.program, *arguments], cwd=self.folder, stdout=output, stderr=output)
        try:
            wait_for("the watcher", lambda: "watching" in log.read_text() or watcher.poll() is not None)
        finally:
            watcher.send_signal(signal.SIGINT)
            watcher.wait()
        assert watcher.returncode == 0 and "up to date" in log.read_text(), log.read_text()
