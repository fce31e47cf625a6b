"""A virtual display with `raygraph view` on it, and a hand and an eye to use it with."""
import os
import struct
import subprocess
import time
from pathlib import Path

PATIENCE = 60


def wait_for(what, condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.03)
    return result


class Desktop:
    def __init__(self, folder, size="1280x800"):
        self.folder = Path(folder)
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-fbdir", folder, "-nolisten", "tcp", "-noreset"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.environment = dict(os.environ, DISPLAY=":" + self.server.stdout.readline().strip())
        self.viewer = None
        self.window = None

    def close(self):
        for process in (self.viewer, self.server):
            if process:
                process.terminate()
                process.communicate()

    def start(self, program, *arguments, **environment):
        with open(self.folder / "output.txt", "w") as output:
            self.viewer = subprocess.Popen([program, "view", *arguments], cwd=self.folder, stdout=output,
                                           env=self.environment | environment)
        self.window = wait_for("the window", lambda: self.do("search", "--onlyvisible", "--name", "raygraph"))
        self.do("windowfocus", self.window)

    def do(self, *words):
        if self.viewer.poll() is not None:
            raise AssertionError(f"the viewer ended with status {self.viewer.returncode}")
        return subprocess.run(["xdotool", *map(str, words)], env=self.environment, capture_output=True,
                              text=True).stdout.strip()

    def click(self, x, y):
        self.do("mousemove", x, y, "click", 1)

    def title(self):
        return self.do("getwindowname", self.window)

    def printed(self):
        return (self.folder / "output.txt").read_text().splitlines()

    def find(self, test, area):
        """Of a ninth of the pixels in an area (left, top, right, bottom), those whose colour passes the test."""
        screen = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", screen[:100])
        start, stride = header[0] + 12 * header[19], header[12]
        return [(x, y) for y in range(area[1], area[3]) for x in range(area[0] + 4 * y % 9, area[2], 9)
                if test(*screen[(at := start + y * stride + 4 * x):at + 3][::-1])]
