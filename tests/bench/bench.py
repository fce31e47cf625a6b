"""Times raygraph's shaders beside `--optimize off`, Shader Park's, and any baselines. Prints Markdown.

Exit status 1 means that raygraph's own variant failed or drew another picture.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import compile_time
import frame_time
import report
from effects import benchmark_effects, effect_names
from generate import NAMES, write_scene
from graphs import count_primitives
from process import Failure
from results import OURS, SHADER_PARK, TWIN, Result, Scene
from shaderpark.baseline import write_baseline
from shaderpark.translate import Untranslatable


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("scenes", nargs="*", metavar="SCENE", help=f"a graph file, or a name; by default all of {', '.join(NAMES)}")
    add("--raygraph", type=Path, metavar="PATH", help="use this program, and build nothing")
    add("--baselines", type=Path, action="append", default=[], metavar="DIR",
        help="a folder of NAME.VARIANT.glsl Shadertoy files and NAME.png true pictures; may be repeated")
    add("--api", choices=["gl", "vulkan"], help="by default, as `raygraph bench` chooses")
    add("--stage", choices=["compute", "fragment"], default="compute", help="by default %(default)s")
    add("--size", default="1920x1080", metavar="WxH", help="by default %(default)s")
    add("--skip", action="append", default=[], metavar="VARIANT",
        help=f"leave out {TWIN}, {SHADER_PARK} or a baseline; may be repeated")
    add("--compare-up-to", type=int, default=2000, metavar="N",
        help="draw raygraph's shader alone in scenes of more primitives; by default %(default)s")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="for each process; by default %(default)s")
    add("--seed", type=int, default=1, help="of the generated scenes; their baselines must be from the same one")
    add("--json", type=Path, metavar="FILE", help="also write the figures here, after each scene")
    add("--runs", type=int, default=5, help="timed rounds of --compile-time; by default %(default)s")
    add("--reference-steps", type=int, default=1000, metavar="N",
        help="of the true picture that --effects judges by; by default %(default)s")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--compile-time", action="store_true", help="time the compilers, not the frames")
    mode("--effects", action="store_true", help=f"time the effects instead: {', '.join(effect_names())}")
    mode("--write-shader-park", type=Path, metavar="DIR",
         help="only write NAME.shaderpark.glsl files, for --baselines on a machine with no Node")
    options = parser.parse_intermixed_args()

    for scene in options.scenes:
        if scene not in effect_names() if options.effects else scene not in NAMES and not Path(scene).is_file():
            parser.error(f"no such scene or file: {scene}")
    for folder in options.baselines:
        if not folder.is_dir():
            parser.error(f"no such folder: {folder}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not options.write_shader_park:
        if not options.raygraph or not options.raygraph.is_file():
            parser.error("--raygraph must name the program")
        options.raygraph = options.raygraph.resolve()
    return options


def load_scene(name: str, work: Path, seed: int) -> Scene:
    print(f"{name}...", file=sys.stderr)
    path = write_scene(name, work, seed) if name in NAMES else Path(name)
    try:
        graph = json.loads(path.read_text())
        return Scene(path.stem, path, graph, count_primitives(graph))
    except (ValueError, KeyError, TypeError) as error:
        sys.exit(f"{path} is not a graph: {error!r}")


def write_shader_park(options: argparse.Namespace, work: Path) -> bool:
    options.write_shader_park.mkdir(parents=True, exist_ok=True)
    sound = True
    for name in options.scenes or NAMES:
        scene = load_scene(name, work, options.seed)
        try:
            print(write_baseline(scene.name, scene.graph, options.write_shader_park, work, options.timeout))
        except Untranslatable as reason:
            print(f"{name}: not translated: {reason}")
        except Failure as reason:
            print(f"{name}: failed: {reason}")
            sound = False
    return sound


def benchmark(options: argparse.Namespace, work: Path) -> bool:
    measure = compile_time.measure if options.compile_time else frame_time.measure
    results: list[Result] = []
    for name in options.scenes or NAMES:
        results.append(measure(load_scene(name, work, options.seed), options, work))
        if options.json:
            options.json.parent.mkdir(parents=True, exist_ok=True)
            options.json.write_text(json.dumps([asdict(result) for result in results], indent=2) + "\n")
    print(report.compile_report(results) if options.compile_time else report.frame_report(results))
    return all(result.counts(OURS) for result in results)


def main() -> int:
    options = parse_options()
    # An edit list nests as deep as it is long.
    sys.setrecursionlimit(10_000)
    with tempfile.TemporaryDirectory() as work:
        job = write_shader_park if options.write_shader_park else benchmark_effects if options.effects else benchmark
        return 0 if job(options, Path(work)) else 1


if __name__ == "__main__":
    sys.exit(main())
