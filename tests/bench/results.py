"""What is measured, and how pictures are judged."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphs import Node

OURS, TWIN, SHADER_PARK = "raygraph", "optimize-off", "shaderpark"

Figures = dict[str, Any]


@dataclass
class Scene:
    name: str
    path: Path
    graph: Node
    primitives: int


@dataclass
class Result:
    """One scene's figures by variant. A variant with none is in `absent`, with a short label and the reason."""

    scene: str
    primitives: int
    data_bytes: int | None = None
    variants: dict[str, Figures] = field(default_factory=dict)
    absent: dict[str, tuple[str, str]] = field(default_factory=dict)

    def counts(self, variant: str) -> bool:
        """It was measured, and is not known to draw another picture."""
        return variant in self.variants and self.variants[variant].get("same_picture", True)


def same_picture(difference: Figures, plain: Figures) -> bool:
    """Both are differences from the true picture; `plain` is that of the shader that evaluates everything."""
    return bool(difference["mean"] <= plain["mean"] + 0.15
                and difference["share_over_24"] <= plain["share_over_24"] + 0.001
                and difference["blocks_over_12"] == 0)
