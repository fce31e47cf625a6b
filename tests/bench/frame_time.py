"""Times a scene's shaders side by side."""

import glob
import json
from argparse import Namespace
from pathlib import Path

from process import Failure, run
from results import OURS, SHADER_PARK, TWIN, Figures, Result, Scene, same_picture
from shaderpark.baseline import write_baseline
from shaderpark.translate import Untranslatable


def find_files(folders: list[Path], pattern: str) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.glob(pattern))]


def gather(scene: Scene, options: Namespace, work: Path, result: Result) -> dict[str, Path]:
    """The file of each variant to time."""
    baselines = {path.name[len(scene.name) + 1:-len(".glsl")]: path
                 for path in find_files(options.baselines, f"{glob.escape(scene.name)}.*.glsl")}
    files = {OURS: scene.path}
    for variant in dict.fromkeys([TWIN, *baselines, SHADER_PARK]):
        if variant in options.skip:
            continue
        if scene.primitives > options.compare_up_to:
            result.absent[variant] = ("left out", f"over --compare-up-to {options.compare_up_to}")
        elif variant == TWIN or variant in baselines:
            files[variant] = baselines.get(variant, scene.path)
        else:
            try:
                files[variant] = write_baseline(scene.name, scene.graph, work, work, options.timeout)
            except Untranslatable as reason:
                result.absent[variant] = ("not translated", str(reason))
            except Failure as reason:
                result.absent[variant] = ("not generated", str(reason))
    return files


def bench(files: dict[str, Path], options: Namespace, reference: Path | None) -> dict[str, Figures]:
    paired = OURS in files and TWIN in files
    command = [options.raygraph, "bench", "--json", "--size", options.size, "--stage", options.stage,
               *dict.fromkeys(files.values())]
    if TWIN in files:
        command += ["--against-plain"] if paired else ["--optimize", "off"]
    if options.api:
        command += ["--api", options.api]
    if reference:
        command += ["--reference", reference]
    printed = json.loads(run(command, options.timeout))
    by_file = {str(path): variant for variant, path in files.items() if variant != TWIN}
    rows = printed if isinstance(printed, list) else [printed]
    return {TWIN if row.get("optimize") is False else by_file[row["file"]]: row for row in rows}


def bench_survivors(files: dict[str, Path], options: Namespace, reference: Path | None,
                    result: Result) -> dict[str, Figures]:
    """One bad shader ends a whole run, so after a failure each is tried alone and the sound ones are timed again."""
    try:
        return bench(files, options, reference)
    except Failure as reason:
        failure = reason
    if len(files) > 1:
        for variant, path in files.items():
            try:
                bench({variant: path}, options, reference)
            except Failure as reason:
                result.absent[variant] = ("failed", str(reason))
        sound = {variant: path for variant, path in files.items() if variant not in result.absent}
        try:
            return bench(sound, options, reference) if sound else {}
        except Failure as reason:
            failure = reason
    for variant in files:
        result.absent.setdefault(variant, ("failed", str(failure)))
    return {}


def data_bytes(scene: Scene, options: Namespace, work: Path) -> int | None:
    folder = work / f"{scene.name}.out"
    try:
        run([options.raygraph, "compile", scene.path, "-t", "glsl", "-o", folder], options.timeout)
    except Failure:
        return None
    return sum(path.stat().st_size for path in folder.glob("*.bin"))


def measure(scene: Scene, options: Namespace, work: Path) -> Result:
    result = Result(scene.name, scene.primitives, data_bytes(scene, options, work))
    pictures = find_files(options.baselines, f"{glob.escape(scene.name)}.png")
    files = gather(scene, options, work, result)
    result.variants = bench_survivors(files, options, pictures[-1] if pictures else None, result)
    if pictures and "plain" in result.variants:
        for figures in result.variants.values():
            figures["same_picture"] = same_picture(figures["difference"], result.variants["plain"]["difference"])
    return result
