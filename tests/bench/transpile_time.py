"""Times a batch of shaders to GLSL, HLSL and MSL: raygraph against glslc and spirv-cross, on the same cores."""

import os
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Callable

from process import run

TIMEOUT = 600
LANGUAGES = {"frag": ["--version", "330"], "hlsl": ["--hlsl", "--shader-model", "50"],
             "metal": ["--msl", "--msl-version", "20000"]}


def shader(number: int) -> str:
    """A raymarcher of 4 to 43 shapes, each in a function of its own."""
    count = 4 + number % 40
    shapes = "".join(f"""float shape{i}(vec3 p) {{
  vec3 q = abs(mod(p - vec3({i}.0, sin(time + {number}.0), 0.0), 9.0) - 4.5) - vec3(0.{i + 1});
  return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0) - 0.1 * smoothstep(0.0, 1.0, p.y);
}}
""" for i in range(count))
    union = "".join(f"  d = min(d, shape{i}(p));\n" for i in range(count))
    return f"""#version 450
layout(binding = 0) uniform Values {{ mat4 view; float time; }};
layout(binding = 1) uniform sampler2D sky;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
{shapes}float scene(vec3 p) {{
  float d = 1e9;
{union}  return d;
}}
void main() {{
  vec3 ray = normalize(mat3(view) * vec3(uv, 1.0));
  float t = 0.0;
  for (int i = 0; i < 96 && t < 50.0; ++i) t += scene(view[3].xyz + t * ray);
  colour = texture(sky, ray.xy) * exp(-0.1 * t);
}}
"""


def separate_tools(source: Path, folder: Path) -> None:
    binary = folder / f"{source.stem}.spv"
    run(["glslc", source, "-o", binary], TIMEOUT)
    for ending, flags in LANGUAGES.items():
        run(["spirv-cross", binary, *flags, "--output", folder / f"{source.stem}.{ending}"], TIMEOUT)


def seconds(job: Callable[[Path], object], count: int) -> float:
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        job(Path(folder))
        elapsed = time.perf_counter() - start
        for ending in LANGUAGES:
            if len(list(Path(folder).glob(f"*.{ending}"))) != count:
                raise SystemExit(f"some .{ending} files are missing")
    return elapsed


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--raygraph", type=Path, default=Path("build/bin/raygraph"))
    parser.add_argument("--shaders", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    cores = len(os.sched_getaffinity(0))
    with TemporaryDirectory() as work, ThreadPoolExecutor(cores) as pool:
        sources = [Path(work) / f"shader{number}.frag" for number in range(options.shaders)]
        for number, source in enumerate(sources):
            source.write_text(shader(number))

        def ours(folder: Path) -> object:
            return run([options.raygraph, "transpile", *sources, "-t", "glsl,hlsl,msl", "-o", folder], TIMEOUT)

        def baseline(folder: Path) -> object:
            return list(pool.map(lambda source: separate_tools(source, folder), sources))

        rounds = [(seconds(ours, len(sources)), seconds(baseline, len(sources))) for _ in range(options.runs)]
    our_time, their_time = (median(column) for column in zip(*rounds))
    print(f"{len(sources)} shaders, {cores} cores: raygraph {our_time:.2f} s, "
          f"glslc and spirv-cross {their_time:.2f} s, ratio {our_time / their_time:.3f}")
    return 0 if our_time <= their_time / 2 else 1


if __name__ == "__main__":
    raise SystemExit(main())
