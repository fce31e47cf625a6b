"""Runs scripts in turn in one project, and prints its assets after each. Between them, a user edits each instance."""
import json
import runpy
import sys

import unreal


def plain(value):
    return value.path or value.properties


states = []
for script in sys.argv[1:]:
    runpy.run_path(script, run_name="__main__")
    state = {asset.path.split("/")[-1]: {
        "identity": id(asset), "saves": asset.saves, "outputs": asset.outputs, **asset.properties,
        "nodes": {node.id: {"kind": node.get_name().removeprefix("MaterialExpression"), "wires": node.wires,
                            **node.properties} for node in asset.nodes},
    } for asset in unreal.assets.values() if asset.path.startswith("/Game/")}
    states.append(json.dumps({"assets": state, "messages": unreal.messages}, default=plain))
    for asset in unreal.assets.values():
        if isinstance(asset, unreal.Instance):
            asset.properties["parent"] = "the user's choice"
print("[" + ",".join(states) + "]")
