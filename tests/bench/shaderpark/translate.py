"""A graph's surface in Shader Park's language, written to cost as little as that language allows."""

import math
import re
from typing import Any

from graphs import Node, operands

HARD_MODES = {"union": "union();", "subtract": "difference();", "intersect": "intersect();"}
OPERATORS = {prefix + name for name in HARD_MODES for prefix in ("", "smooth_")}
COMMON_INPUTS = {"type", "position", "rotation", "scale", "material", "description", "editor"}
OWN_INPUTS: dict[str, set[str]] = {
    "plane": set(), "sphere": {"radius"}, "box": {"size", "rounding"}, "torus": {"major_radius", "minor_radius"},
    "cylinder": {"radius", "height"}, "capsule": {"from", "to", "radius"},
    **{name: {"shapes", "blend"} for name in OPERATORS},
}


class Untranslatable(Exception):
    """The graph is outside the translated subset."""


def scalar(value: Any, graph: Node) -> str:
    """A number or expression, in a form that means the same to Shader Park and to GLSL."""
    if isinstance(value, (int, float)):
        return repr(float(value))
    if not isinstance(value, str) or not re.fullmatch(r"[\w\s.+\-*/()]+", value):
        raise Untranslatable(f"the value {value}")

    def word(match: re.Match[str]) -> str:
        text = match[0]
        if text in graph.get("parameters", {}):
            return f"input_{text}"
        if text in ("time", "sin", "cos", "abs", "radians"):
            return text
        try:
            return repr(float(text))
        except ValueError:
            raise Untranslatable(f"`{text}` in an expression") from None

    # Shader Park cannot negate the result of a call.
    return re.sub(r"(^|[(*])\s*-", r"\1-1.0 * ", re.sub(r"[\w.]+", word, value))


def vector(value: Any, graph: Node) -> str:
    if not isinstance(value, list):
        raise Untranslatable(f"the vector {value}")
    return ", ".join(scalar(item, graph) for item in value)


def has_material(shape: Node, graph: Node) -> bool:
    return "material" in shape or any(has_material(operand, graph) for operand in operands(shape, graph))


class Translator:
    def __init__(self, graph: Node) -> None:
        self.graph = graph
        self.lines: list[str] = []
        self.names = 0

    def emit(self, line: str) -> None:
        self.lines.append(line)

    def let(self, value: str) -> str:
        self.names += 1
        self.emit(f"let v{self.names} = {value};")
        return f"v{self.names}"

    def number(self, value: Any) -> str:
        return f"({scalar(value, self.graph)})" if isinstance(value, str) else scalar(value, self.graph)

    def place(self, shape: Node) -> None:
        if any(shape.get("position", [])):
            self.emit(f"displace({vector(shape['position'], self.graph)});")
        if shape["type"] != "sphere":
            x, y, z = shape.get("rotation", [0, 0, 0])
            # rotateY turns the other way from its two siblings.
            for axis, angle, sign in (("Z", z, 1), ("Y", y, -1), ("X", x, 1)):
                if angle:
                    self.emit(f"rotate{axis}({self.number(angle)} * {sign * math.pi / 180});")
        if "scale" in shape:
            self.emit(f"setSpace(getSpace() / {self.number(shape['scale'])});")

    def primitive(self, shape: Node) -> None:
        def given(key: str) -> str:
            return self.number(shape[key])

        match shape["type"]:
            case "plane":
                self.emit("setSDF(getSpace().y);")
            case "sphere":
                self.emit(f"sphere({given('radius')});")
            case "torus":
                self.emit(f"torus({given('major_radius')}, {given('minor_radius')});")
            case "cylinder":
                self.emit(f"cylinder({given('radius')}, {given('height')} / 2);")
            case "capsule":
                start, end = (vector(shape[key], self.graph) for key in ("from", "to"))
                self.emit(f"line(vec3({start}), vec3({end}), {given('radius')});")
            case "box":
                inset = f" - {given('rounding')}" if shape.get("rounding") else ""
                self.emit(f"box({', '.join(f'{self.number(edge)} / 2{inset}' for edge in shape['size'])});")
                if inset:
                    self.emit(f"expand({given('rounding')});")

    def multiply(self, factor: str, keep_material: bool) -> None:
        if keep_material:
            self.emit(f"expand(getSDF() * (1 - {factor}));")
        else:
            self.emit(f"overwrite(); setSDF(getSDF() * {factor});")

    def operator(self, shape: Node) -> None:
        first, *rest = operands(shape, self.graph)
        smooth = shape["type"].startswith("smooth_")
        kind = shape["type"].removeprefix("smooth_")
        coloured = any(has_material(operand, self.graph) for operand in [*rest, first])
        space = self.let("getSpace()")
        # Shader Park blends, and chooses materials, only in unions; so a cut is a union of the negated solid.
        negated = kind != "union" and (smooth or coloured)
        if negated and kind == "intersect":
            raise Untranslatable("a smooth or many-coloured intersection")
        blend = self.number(shape["blend"]) if smooth else "0.000001"

        self.shape(first, space)
        if negated:
            self.multiply("-1", coloured)
        self.emit(f"blend({blend});" if smooth else HARD_MODES["union" if negated else kind])
        weighed = coloured and (smooth or negated)
        for operand in rest:
            if not weighed:
                self.shape(operand, space)
            elif negated and not has_material(operand, self.graph):
                self.emit("mixMat(1);")
                self.shape(operand, space)
            else:
                weight, before = self.let("vec2(0, 0)"), self.let("getSDF()")
                self.emit(f"mixMat({weight}.x);")
                self.shape(operand, space, f"{weight}.x = clamp(0.5 + 0.5 * (getSDF() - {before}) / {blend}, 0, 1);")
        if negated:
            self.multiply("-1", coloured)

    def shape(self, shape: Node, space: str, last_line: str = "") -> None:
        kind = shape["type"]
        if kind not in OWN_INPUTS:
            raise Untranslatable(f"`{kind}`")
        if unknown := shape.keys() - COMMON_INPUTS - OWN_INPUTS[kind]:
            raise Untranslatable(f"`{min(unknown)}`")
        scoped = kind in OPERATORS or last_line or shape.keys() & {"material", "scale", "rounding"}
        if scoped:
            # overwrite() saves the min with a far constant that would open each scope.
            self.emit("shape(() => { overwrite();")
        if "material" in shape:
            if not isinstance(shape["material"], dict) or shape["material"]["type"] != "lambert":
                raise Untranslatable("a material other than an inline `lambert`")
            self.emit(f"color({vector(shape['material']['color'], self.graph)});")
        self.place(shape)
        if kind in OPERATORS:
            self.operator(shape)
        else:
            self.primitive(shape)
        if "scale" in shape:
            self.multiply(self.number(shape["scale"]), any(has_material(s, self.graph)
                                                           for s in operands(shape, self.graph)))
        if scoped:
            self.emit(f"{last_line}}})();")
        elif shape.keys() & {"position", "rotation"}:
            self.emit(f"setSpace({space});")


def translate(graph: Node) -> str:
    translator = Translator(graph)
    try:
        for name, parameter in graph.get("parameters", {}).items():
            translator.emit(f"let input_{name} = input({scalar(parameter['default'], graph)});")
        translator.emit("overwrite();")
        translator.shape(operands({"shape": graph["scene"]["surface"]}, graph)[0], translator.let("getSpace()"))
    except KeyError as key:
        raise Untranslatable(f"{key} left to its default") from None
    return "\n".join(translator.lines) + "\n"
