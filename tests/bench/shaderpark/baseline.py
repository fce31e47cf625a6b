"""Runs Shader Park, and makes a Shadertoy file of what it generates."""

import json
import shutil
from pathlib import Path
from string import Template

from graphs import Node
from process import Failure, run
from shaderpark.translate import Untranslatable, scalar, translate, vector

HERE = Path(__file__).parent


def install() -> None:
    if not shutil.which("node") or not shutil.which("npm"):
        raise Failure("needs Node and npm")
    wanted = json.loads((HERE / "package.json").read_text())["dependencies"]["shader-park-core"]
    installed = HERE / "node_modules/shader-park-core/package.json"
    if not installed.exists() or json.loads(installed.read_text())["version"] != wanted:
        run(["npm", "ci", "--omit=dev", "--prefix", HERE], timeout=300)


def node_command(graph: Node, output: Path) -> list[str | Path]:
    """The process that generates the graph's GLSL into `output`."""
    source = output.with_suffix(".js")
    source.write_text(translate(graph))
    install()
    return ["node", HERE / "sculpt.mjs", source, output]


def picture_settings(graph: Node) -> dict[str, str]:
    scene = graph["scene"]
    if [light["type"] for light in scene["lights"]] != ["directional_light", "ambient_light"] or "effects" in scene:
        raise Untranslatable("lighting other than one sun and one ambient light")
    camera, march, (sun, ambient) = scene["camera"], scene["march"], scene["lights"]
    scalars = {
        "fov": camera["fov"], "max_distance": march["max_distance"], "precision": march["precision"],
        "softness": sun["shadow"]["softness"], "shadow_distance": sun["shadow"]["max_distance"],
        "shadow_bias": sun["shadow"].get("bias", 0.02), "occlusion_radius": ambient["occlusion"]["radius"],
    }
    vectors = {"eye": camera["position"], "target": camera["target"], "background": scene["background"],
               "sun_direction": sun["direction"]}
    return {
        **{key: f"({scalar(value, graph)})" for key, value in scalars.items()},
        **{key: vector(value, graph) for key, value in vectors.items()},
        **{key: f"vec3({vector(light['color'], graph)}) * ({scalar(light['intensity'], graph)})"
           for key, light in (("sun", sun), ("ambient", ambient))},
        "max_steps": f"int({scalar(march['max_steps'], graph)})",
        # A Shadertoy file has no uniforms of its own. Constants can only make it faster.
        "parameters": "\n".join(f"const float input_{name} = {scalar(parameter['default'], graph)};"
                                for name, parameter in graph.get("parameters", {}).items()),
    }


def write_baseline(name: str, graph: Node, folder: Path, work: Path, timeout: float) -> Path:
    try:
        settings = picture_settings(graph)
    except KeyError as key:
        raise Untranslatable(f"{key} left to its default") from None
    generated = work / f"{name}.shaderpark.json"
    run(node_command(graph, generated), timeout)
    path = folder / f"{name}.shaderpark.glsl"
    frame = Template((HERE / "frame.glsl").read_text())
    path.write_text(frame.substitute(settings, **json.loads(generated.read_text())))
    return path
