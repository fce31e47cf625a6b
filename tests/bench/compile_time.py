"""Times whole processes that turn a scene into shader text."""

import time
from argparse import Namespace
from pathlib import Path
from statistics import median

from process import Failure, run
from results import OURS, SHADER_PARK, Result, Scene
from shaderpark.baseline import node_command
from shaderpark.translate import Untranslatable


def sample(command: list[str | Path], work: Path, timeout: float) -> tuple[float, float]:
    """Wall seconds and peak MB."""
    # Through GNU time, since the peak of a direct child would include this process's memory.
    report = work / "peak"
    start = time.perf_counter()
    run(["time", "-f", "%M", "-o", report, *command], timeout)
    return time.perf_counter() - start, int(report.read_text()) * 1024 / 1e6


def measure(scene: Scene, options: Namespace, work: Path) -> Result:
    result = Result(scene.name, scene.primitives)
    folder = work / f"{scene.name}.out"
    commands = {OURS: [options.raygraph, "compile", scene.path, "-t", "glsl,hlsl,msl", "-o", folder]}
    if SHADER_PARK not in options.skip:
        try:
            commands[SHADER_PARK] = node_command(scene.graph, work / f"{scene.name}.shaderpark.json")
        except Untranslatable as reason:
            result.absent[SHADER_PARK] = ("not translated", str(reason))
        except Failure as reason:
            result.absent[SHADER_PARK] = ("not generated", str(reason))

    samples: dict[str, list[tuple[float, float]]] = {variant: [] for variant in commands}
    for _ in range(1 + options.runs):
        for variant in list(samples):
            try:
                samples[variant].append(sample(commands[variant], work, options.timeout))
            except Failure as reason:
                result.absent[variant] = ("failed", str(reason))
                del samples[variant]
    for variant, rows in samples.items():
        # The first round only warms the file cache.
        seconds, megabytes = zip(*rows[1:])
        result.variants[variant] = {"wall_s": median(seconds), "peak_mb": median(megabytes), "runs": options.runs}
    if OURS in result.variants:
        result.data_bytes = sum(path.stat().st_size for path in folder.glob("*.bin"))
    return result
