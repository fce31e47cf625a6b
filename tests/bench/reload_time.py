"""Times saves to new pictures, as an editor would see them: it edits a scene under `raygraph bench --watch`."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from generate import write_scene
from graphs import Dice, Node

REST_SECONDS = 1.5  # Between saves, as a person would leave.
UNUSED_SHAPES = ["octahedron", "ellipsoid", "cone"]


def clusters(scene: Node) -> list[Node]:
    return list(scene["scene"]["surface"]["shapes"][1:])


def pick(items: list[Node], dice: Dice) -> Node:
    return items[int(dice.random() * len(items))]


def change_number(scene: Node, dice: Dice) -> None:
    pick(pick(clusters(scene), dice)["shapes"], dice)["position"][int(dice.random() * 3)] += dice.uniform(-0.2, 0.2)


def change_colour(scene: Node, dice: Dice) -> None:
    pick(clusters(scene), dice)["material"]["color"] = dice.point([0, 0, 0], [1, 1, 1])


def add_shape(scene: Node, dice: Dice) -> None:
    pick(clusters(scene), dice)["shapes"].append(dice.primitive(0.25, dice.point([-0.7, 0.2, -0.7], [0.7, 1.6, 0.7])))


def change_type(scene: Node, dice: Dice) -> None:
    shape = pick(pick(clusters(scene), dice)["shapes"], dice)
    position, old_type = shape["position"], shape["type"]
    while shape["type"] == old_type:
        shape.clear()
        shape.update(dice.primitive(0.25, position))


def add_unused_type(scene: Node, dice: Dice) -> None:
    shape = {"type": dice.choice(UNUSED_SHAPES), "scale": dice.uniform(0.2, 0.3), "position": [0, dice.random(), 0]}
    pick(clusters(scene), dice)["shapes"].append(shape)


def change_blend(scene: Node, dice: Dice) -> None:
    pick(clusters(scene), dice)["blend"] = dice.uniform(0.05, 0.2)


def change_floor(scene: Node, dice: Dice) -> None:
    scene["scene"]["surface"]["shapes"][0]["material"]["color"] = dice.point([0, 0, 0], [1, 1, 1])


EDITS: dict[str, Callable[[Node, Dice], None]] = {
    "a shape's position": change_number,
    "a shape's colour": change_colour,
    "an added shape": add_shape,
    "another type": change_type,
    "a blend": change_blend,
    "the floor's colour": change_floor,
    "a type new to the graph": add_unused_type,
}


def save(path: Path, text: str, pictures: IO[str]) -> dict[str, Any]:
    """Gives what `bench` says of the first picture after the save, and how long that took."""
    time.sleep(REST_SECONDS)
    start = time.perf_counter()
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)
    report = next_picture(pictures)
    report["total_ms"] = 1000 * (time.perf_counter() - start)
    if report["draft"]:
        next_picture(pictures)
    return report


def next_picture(pictures: IO[str]) -> dict[str, Any]:
    line = pictures.readline()
    report: dict[str, Any] = json.loads(line) if line else {}
    if "draw_ms" not in report:
        raise SystemExit("raygraph drew no picture")
    return report


def print_row(name: str, reports: list[dict[str, Any]]) -> None:
    totals = [report["total_ms"] for report in reports]
    compile_ms, draw_ms = (statistics.median(report[key] for report in reports) for key in ("compile_ms", "draw_ms"))
    kept, drafts = (sum(report[key] for report in reports) for key in ("kept_shader", "draft"))
    print(f"| {name} | {statistics.median(totals):.0f} | {max(totals):.0f} | {compile_ms:.0f} | {draw_ms:.0f} "
          f"| {kept} | {drafts} | {len(reports) - kept - drafts} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further options go to raygraph bench.")
    parser.add_argument("raygraph", help="the program")
    parser.add_argument("--saves", type=int, default=5, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", default="1280x720")
    options, further = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        path = write_scene("hundred", Path(folder), options.seed)
        scene = json.loads(path.read_text())
        command = [options.raygraph, "bench", str(path), "--watch", "--size", options.size, *further]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bench:
            assert bench.stdout
            try:
                print(next_picture(bench.stdout)["device"], options.size, *further)
                print("| edit | median ms | worst | compile | draw | same shader | draft | new shader |")
                for name, edit in EDITS.items():
                    dice, reports = Dice(f"{name} {options.seed}"), []
                    for _ in range(options.saves):
                        edit(scene, dice)
                        reports.append(save(path, json.dumps(scene), bench.stdout))
                    print_row(name, reports)
            finally:
                bench.terminate()


if __name__ == "__main__":
    main()
