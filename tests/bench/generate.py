"""Writes the benchmark's scenes to a folder: the stored ones, and generated ones that depend only on the seed."""

import argparse
import json
from pathlib import Path
from typing import Any

from graphs import Dice
from recipes import RECIPES

STORED_DIR = Path(__file__).parent / "scenes"
STORED = sorted(path.stem for path in STORED_DIR.glob("*.json"))
NAMES = [*STORED, *RECIPES]


def rounded(value: Any) -> Any:
    """To the millimetre, which also hides the differences between maths libraries."""
    if isinstance(value, dict):
        return {key: item if key == "march" else rounded(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [rounded(item) for item in value]
    return round(value, 3) if isinstance(value, float) else value


def write_scene(name: str, folder: Path, seed: int) -> Path:
    if name in RECIPES:
        text = json.dumps(rounded(RECIPES[name](Dice(f"{name} {seed}"))), separators=(",", ":")) + "\n"
    else:
        text = (STORED_DIR / f"{name}.json").read_text()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.json"
    path.write_text(text)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"by default all: {', '.join(NAMES)}")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := [name for name in options.scenes if name not in NAMES]:
        parser.error(f"no such scene: {', '.join(unknown)}")
    for name in options.scenes or NAMES:
        print(write_scene(name, options.folder, options.seed))


if __name__ == "__main__":
    main()
