"""Making and reading graphs."""

import math
import random
from typing import Any, Sequence

Node = dict[str, Any]
Vector = Sequence[float]


def node(kind: str, **inputs: Any) -> Node:
    return {"type": kind, **inputs}


def sphere(radius: float | str, position: Sequence[float | str], **inputs: Any) -> Node:
    return node("sphere", radius=radius, position=position, **inputs)


def box(size: Vector, position: Vector, **inputs: Any) -> Node:
    return node("box", size=size, position=position, **inputs)


def cylinder(radius: float, height: float, position: Vector, **inputs: Any) -> Node:
    return node("cylinder", radius=radius, height=height, position=position, **inputs)


def capsule(start: Vector, end: Vector, radius: float, **inputs: Any) -> Node:
    return node("capsule", **{"from": start, "to": end}, radius=radius, **inputs)


def union(shapes: list[Node], **inputs: Any) -> Node:
    return node("union", shapes=shapes, **inputs)


def lambert(*color: float) -> Node:
    return node("lambert", color=color)


def floor() -> Node:
    return node("plane", material=lambert(0.5, 0.5, 0.5))


def moved(point: Vector, direction: Vector, distance: float) -> Vector:
    return [p + distance * d for p, d in zip(point, direction)]


def graph(surface: Node, eye: Sequence[float | str], target: Vector) -> Node:
    """A scene with the lights and march settings of those in scenes/."""
    sun = node("directional_light", direction=[-0.5, -0.7, -0.4], color=[1, 0.95, 0.85], intensity=0.8,
               shadow={"softness": 0.06, "max_distance": 20})
    sky = node("ambient_light", color=[0.6, 0.7, 0.9], intensity=0.3, occlusion={"radius": 0.25})
    return {
        "raygraph": 1,
        "scene": {
            "surface": surface,
            "camera": {"position": eye, "target": target, "fov": 40},
            "background": [0.45, 0.6, 0.8],
            "march": {"max_steps": 256, "max_distance": 60, "precision": 0.0003},
            "lights": [sun, sky],
        },
    }


class Dice(random.Random):
    """Random parts of a scene."""

    def point(self, low: Vector, high: Vector) -> Vector:
        return [self.uniform(a, b) for a, b in zip(low, high)]

    def direction(self) -> Vector:
        y, turn = self.uniform(-1, 1), self.uniform(0, math.tau)
        ring = math.sqrt(1 - y * y)
        return [ring * math.cos(turn), y, ring * math.sin(turn)]

    def material(self) -> Node:
        return lambert(*self.point([0.15] * 3, [0.9] * 3))

    def wave(self, centre: float, reach: float) -> str:
        speed, phase = self.uniform(0.3, 1.2), self.uniform(0, math.tau)
        return f"{centre:.2f} + {reach:.2f} * sin({speed:.2f} * time + {phase:.2f})"

    def orbit(self, centre: Vector, reach: Vector) -> list[str]:
        return [self.wave(c, r) for c, r in zip(centre, reach)]

    def primitive(self, size: float, position: Sequence[float | str], **inputs: Any) -> Node:
        """Any bounded primitive, turned any way, with a radius of roughly `size`."""
        def about(share: float) -> float:
            return size * share * self.uniform(0.75, 1.25)

        shape = self.choice([
            node("sphere", radius=about(0.9)),
            node("box", size=[about(1.4), about(1.4), about(1.4)], rounding=about(0.12)),
            node("torus", major_radius=about(0.9), minor_radius=about(0.3)),
            node("cylinder", radius=about(0.6), height=about(1.7)),
            capsule([0, -about(0.7), 0], [0, about(0.7), 0], about(0.5)),
        ])
        return {**shape, "rotation": self.point([-90] * 3, [90] * 3), "position": position, **inputs}


def operands(shape: Node, graph: Node) -> list[Node]:
    items = [shape["shape"]] if "shape" in shape else shape.get("shapes", [])
    return [graph["nodes"][item] if isinstance(item, str) else item for item in items]


def count_primitives(graph: Node) -> int:
    count, pending = 0, operands({"shape": graph["scene"].get("surface", {})}, graph)
    while pending:
        inner = operands(pending.pop(), graph)
        pending += inner
        count += not inner
    return count
