"""Writes each fuzzer's seeds and dictionary into a folder, from the samples, the docs and the node files."""
import hashlib
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).parents[2]
EDGES = ["0", "-1", "0.5", "1e38", "1e-45", "1e308", "1e999", "2147483648", "4294967296", "\\\\u0000", "/*", "*/", "//"]
OPERATORS = ["<=", ">=", "==", "!=", "&&", "||", "?", ":", ".xyz", ".w", "[0]", "time", "p."]


def texts(*patterns: str) -> list[str]:
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return [path.read_text(encoding="utf-8") for path in paths]


def example_graphs() -> Iterable[str]:
    for path in sorted(ROOT.glob("nodes/*/*.json")):
        without_comments = re.sub(r"(?m)^\s*//.*", "", path.read_text(encoding="utf-8"))
        example = json.loads(without_comments).get("example", {})
        nodes = {"it": {"type": path.stem, **example}}
        yield json.dumps({"raygraph": 1, "nodes": nodes, "scene": {"surface": {"type": "sphere"}}})


def write(folder: Path, seeds: Iterable[str], words: Iterable[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        (folder / hashlib.sha1(seed.encode()).hexdigest()).write_bytes(seed.encode())
    folder.with_suffix(".dict").write_text("".join(f'"{word}"\n' for word in sorted(set(words))))


def main(work: Path) -> None:
    docs = "".join(texts("README.md", "docs/*.md"))
    blocks = re.findall(r"```jsonc?\n(.*?)```", docs, re.DOTALL)
    graphs = [*texts("samples/*.json", "samples/*/*.json"), *blocks, *example_graphs()]
    keys = re.findall(r'"([a-z_0-9]{1,24})"', "".join(graphs + texts("nodes/*/*.json")))
    write(work / "graph", graphs, [*EDGES, "true", "null", *(f'\\"{key}\\"' for key in keys)])

    calls = re.findall(r'[`"]([^`"\n]*\w\([^`"\n]*)[`"]', docs + "".join(graphs))
    functions = re.findall(r"\b[a-z_0-9]+\(", "".join(calls), re.ASCII)
    functions += [name + "(" for name in re.findall(r'\{"(\w+)", \d', texts("compiler/check/builtins.cpp")[0])]
    plain_calls = [f"{name}{rest})" for name in set(functions) for rest in ("p", "a, time", "p, 2, a")]
    write(work / "expression", calls + plain_calls, EDGES + OPERATORS + functions)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
