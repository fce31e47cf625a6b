"""Times effects beside their hand-written baselines, at an error that is no larger."""

import json
import re
from argparse import Namespace
from pathlib import Path

from frame_time import bench
from process import run
from results import Figures

FOLDER = Path(__file__).parent / "effects"
STEP_COUNTS = (2, 3, 4, 6, 7, 8, 16, 32, 36, 40, 48, 64)
ERRORS = ("rms", "mean")
BASELINE_STEPS = re.compile(r"^#define STEPS (\d+)$", re.MULTILINE)


def effect_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.json"))


def render_reference(baseline: str, options: Namespace, work: Path) -> Path:
    shader, picture = work / "reference.glsl", work / "reference.png"
    shader.write_text(BASELINE_STEPS.sub(f"#define STEPS {options.reference_steps}", baseline))
    api = ["--api", options.api] if options.api else []
    # A larger one takes so long that a GPU's watchdog ends it.
    size = min(options.size, "640x360", key=lambda text: int(text.split("x")[0]))
    run([options.raygraph, "render", shader, "-o", picture, "--size", size, *api], options.timeout)
    return picture


def write_graph(name: str, steps: int, work: Path) -> Path:
    graph = json.loads((FOLDER / f"{name}.json").read_text())
    graph["parameters"]["steps"]["default"] = steps
    path = work / f"{name}{steps}.json"
    path.write_text(json.dumps(graph))
    return path


def compare(name: str, options: Namespace, work: Path) -> tuple[list[str], bool]:
    """Rows for the baseline and for the fewest steps that match each of its errors, and whether both were matched."""
    path = FOLDER / f"{name}.baseline.glsl"
    reference = render_reference(path.read_text(), options, work)
    figures = bench({"baseline": path} | {str(steps): write_graph(name, steps, work) for steps in STEP_COUNTS},
                    options, reference)
    baseline = figures.pop("baseline")

    def row(variant: str, steps: str, own: Figures) -> str:
        return (f"| {name} | {variant} | {steps} | {own['frame_ms']:.3f} | {baseline['frame_ms'] / own['frame_ms']:.2f}"
                f" | {own['difference']['rms']:.3f} | {own['difference']['mean']:.3f} | {own['device']} |")

    rows = [row("baseline", BASELINE_STEPS.findall(path.read_text())[0], baseline)]
    for error in ERRORS:
        limit = baseline["difference"][error]
        matching = [steps for steps, own in figures.items() if own["difference"][error] <= limit]
        if matching:
            rows.append(row(f"raygraph, by {error}", min(matching, key=int), figures[min(matching, key=int)]))
    return rows, len(rows) > len(ERRORS)


def benchmark_effects(options: Namespace, work: Path) -> bool:
    print("| effect | shader | steps | frame ms | x baseline | rms error | mean error | device |\n" + "|---" * 8 + "|")
    sound = True
    for name in options.scenes or effect_names():
        rows, matched = compare(name, options, work)
        print("\n".join(rows))
        sound = sound and matched
    return sound
