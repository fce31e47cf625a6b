"""The generated scenes. Each stresses a different part of the planner."""

import math
from typing import Callable

from graphs import Dice, Node, Vector, box, capsule, cylinder, floor, graph, lambert, moved, node, sphere, union


def molecule_20000(dice: Dice) -> Node:
    """scenes/molecule.json is a walk in steps of 0.24 kept within 3 of the origin; this has ten times the room."""
    growth = 10 ** (1 / 3)
    at: Vector = [0, 0, 0]
    atoms: list[Node] = []
    while len(atoms) < 20000:
        step = moved(at, dice.direction(), 0.24)
        if math.hypot(*step) < 3 * growth:
            at = step
            atoms.append(sphere(dice.uniform(0.08, 0.14), at))
    surface = node("smooth_union", blend=0.05, shapes=atoms, material=lambert(0.197, 0.341, 0.437))
    return graph(surface, [growth * x for x in (3.9, 3.0, 7.5)], [0, 0, 0])


def hundred(dice: Dice) -> Node:
    """100 primitives, the floor included, for comparing compile times."""
    clusters = []
    for i in range(9):
        parts = [dice.primitive(0.25, dice.point([-0.5, 0.2, -0.5], [0.5, 1.3, 0.5])) for _ in range(11)]
        clusters.append(node("smooth_union", blend=0.12, shapes=parts, material=dice.material(),
                             position=[2 * (i % 3 - 1), 0, 2 * (i // 3 - 1)]))
    return graph(union([floor(), *clusters]), [4.5, 3.8, 7], [0, 0.4, 0])


def sculpt(dice: Dice) -> Node:
    """A modeller's edit list: each stroke wraps all those before it."""
    clays = [dice.material() for _ in range(5)]
    nodes = {"edit_0": capsule([0, 0.5, 0], [0, 2.1, 0], 0.55, material=clays[0])}
    for i in range(1, 300):
        height, turn, cuts = dice.uniform(0.15, 2.7), dice.uniform(0, math.tau), dice.random() < 0.3
        ring = 0.75 + 0.3 * math.cos(3 * height) + (0.12 if cuts else 0)
        stroke = dice.primitive(dice.uniform(0.1, 0.22), [ring * math.cos(turn), height, ring * math.sin(turn)])
        if not cuts or dice.random() < 0.3:
            stroke["material"] = dice.choice(clays)
        nodes[f"edit_{i}"] = node("smooth_subtract" if cuts else "smooth_union",
                                  blend=dice.uniform(0.03, 0.12), shapes=[f"edit_{i - 1}", stroke])
    return {**graph(node("union", shapes=[floor(), "edit_299"]), [2.7, 2.6, 4.4], [0, 1.3, 0]), "nodes": nodes}


def rocks(dice: Dice) -> Node:
    """An endless floor in the middle of an unsorted blend."""
    stones = [lambert(0.55, 0.4, 0.3), lambert(0.35, 0.35, 0.4), lambert(0.7, 0.62, 0.5)]
    shapes = [dice.primitive(0.12 + 0.4 * dice.random() ** 3, dice.point([-5, 0, -5], [5, 0.25, 5]),
                             material=dice.choice(stones)) for _ in range(200)]
    shapes.insert(dice.randrange(50, 150), floor())
    return graph(node("smooth_union", blend=0.15, shapes=shapes), [5, 4, 8], [0, -0.3, 0])


def cave(dice: Dice) -> Node:
    """The camera is inside a carved solid. Shafts towards the sun let its light in."""
    def axis(z: float) -> Vector:
        return [0.8 * math.sin(0.4 * z), 1.5, z]

    cuts = [capsule(axis(z), axis(z - 2), 1.7) for z in range(8, -12, -2)]
    cuts += [capsule(axis(z), moved(axis(z), [0.5, 0.7, 0.4], 9), 0.9) for z in (2, -1, -4, -8)]
    while len(cuts) < 150:
        at = moved(axis(dice.uniform(-12, 8)), dice.direction(), 1.6)
        cuts.append(sphere(dice.uniform(0.4, 0.9), at) if dice.random() < 0.5 else
                    capsule(at, moved(at, dice.direction(), 1.5), dice.uniform(0.25, 0.6)))
    rock = node("smooth_subtract", blend=0.25, shapes=[box([20, 10, 32], [0, 0, -2]), *cuts],
                material=lambert(0.8, 0.62, 0.45))
    finds = [dice.primitive(0.35, moved(axis(z), [dice.uniform(-0.9, 0.3), -1.3, 0], 1), material=dice.material())
             for z in (1.5, 0, -1.5, -3, -5)]
    return graph(union([rock, *finds]), [0.6, 1.7, 7], [-0.2, 1, 0])


def mixed_motion(dice: Dice) -> Node:
    """A few moving operands scattered through a blend that is otherwise still."""
    shapes = [sphere(dice.uniform(0.1, 0.22), dice.point([-2.6, 0.1, -2.6], [2.6, 1.6, 2.6])) for _ in range(500)]
    shapes += [sphere(dice.uniform(0.2, 0.3), dice.orbit([0, 1.4, 0], [2.4, 1, 2.4]),
                      material=lambert(0.85, 0.3, 0.15)) for _ in range(24)]
    dice.shuffle(shapes)
    blend = node("smooth_union", blend=0.12, shapes=shapes, material=lambert(0.25, 0.55, 0.7))
    return graph(union([floor(), blend]), [4.5, 4, 7], [0, 0.6, 0])


def building(dice: Dice, position: Vector) -> Node:
    width, height, depth = dice.uniform(0.35, 0.55), 0.3 + 1.3 * dice.random() ** 3, dice.uniform(0.35, 0.55)
    roof = dice.choice([
        sphere(0.4 * min(width, depth), [0, height, 0]),
        box([0.6 * width, 0.3, 0.6 * depth], [0, height + 0.1, 0]),
        cylinder(0.04, 0.5, [0.1, height + 0.1, 0]),
    ])
    cuts = [box([0.12, 0.3, 0.7], [0, 0.05, 0])]
    if height > 0.6:
        cuts.append(cylinder(0.07, 0.7, [0, 0.75 * height, 0], rotation=[0, 0, 90]))
    walls = union([box([width, height, depth], [0, height / 2, 0], rounding=0.01), roof])
    return node("subtract", shapes=[walls, *cuts], material=dice.material(), position=position,
                rotation=[0, dice.uniform(-15, 15), 0])


def city(dice: Dice) -> Node:
    """Many small objects of a few forms."""
    buildings = [building(dice, [0.85 * (i % 40 - 19.5), 0, 0.85 * (i // 40 - 12)]) for i in range(1000)]
    return graph(union([floor(), *buildings]), [11, 9, 16], [1, 0, 1])


def robot(dice: Dice) -> Node:
    hip, width, chest = dice.uniform(0.35, 0.6), dice.uniform(0.35, 0.55), dice.uniform(0.35, 0.6)
    neck, sides = hip + chest, (-1, 1)
    middle, face = [0, hip + chest / 2, 0], [0, neck + 0.17, 0]
    torso = dice.choice([
        box([width, chest, 0.3], middle, rounding=0.03),
        cylinder(width / 2, chest, middle),
        node("intersect", shapes=[box([width, chest, 0.35], middle), sphere(0.6 * max(width, chest), middle)]),
        node("subtract", shapes=[box([width, chest, 0.3], middle), cylinder(0.1, 0.5, middle, rotation=[90, 0, 0])]),
    ])
    skull = dice.choice([sphere(0.18, face), box([0.3, 0.3, 0.28], face), cylinder(0.16, 0.32, face)])
    eyes = [sphere(0.05, [0.07 * s, neck + 0.2, 0.15], material=lambert(0.05, 0.05, 0.05)) for s in sides]
    parts = [torso, node("subtract", shapes=[skull, *eyes])]
    for s in sides:
        shoulder = [s * width / 2, neck - 0.07, 0]
        elbow = moved(shoulder, [s * 0.6, dice.uniform(-1, 0.2), 0], 0.25)
        hand = moved(elbow, [0, dice.uniform(-1, 1), 0.8], 0.22)
        parts += [cylinder(0.06, hip + 0.1, [0.12 * s, hip / 2 + 0.05, 0]),
                  capsule(shoulder, elbow, 0.05), capsule(elbow, hand, 0.04)]
        extras = [box([0.16, 0.08, 0.28], [0.12 * s, 0.04, 0.05]), sphere(0.075, hand), sphere(0.1, shoulder),
                  capsule(face, [0.2 * s, neck + 0.5, 0], 0.015),
                  node("torus", major_radius=0.08, minor_radius=0.03, position=[0.12 * s, hip / 2, 0]),
                  cylinder(0.07, chest, [0.1 * s, middle[1], -0.22])]
        parts += dice.sample(extras, dice.randint(0, len(extras)))
    return union(parts, material=dice.material())


def robots(dice: Dice) -> Node:
    """No two objects have the same tree, and a third of them move."""
    figures = []
    for i in range(30):
        x, z, turn = 1.5 * (i % 6 - 2.5), 1.5 * (i // 6 - 2), dice.uniform(-20, 70)
        figures.append({
            **robot(dice),
            "position": [dice.wave(x, 0.3), 0, dice.wave(z, 0.3)] if i % 6 == i // 6 else [x, 0, z],
            "rotation": [0, f"{turn:.1f} + 40 * time" if i % 6 == (i // 6 + 3) % 6 else turn, 0],
        })
    return graph(union([floor(), *figures]), [4.8, 4.2, 8], [0, 0.2, 0])


def flock(dice: Dice) -> Node:
    """Nothing but the floor can be placed ahead of time."""
    plumage = [dice.material() for _ in range(4)]
    birds = [dice.primitive(0.11, dice.orbit(dice.point([-2, 1, -2], [2, 2, 2]), [1.2, 0.7, 1.2]),
                            material=dice.choice(plumage)) for _ in range(400)]
    return graph(union([floor(), *birds]), [4.5, 3.8, 7], [0, 1.1, 0])


def tunable(dice: Dice) -> Node:
    """Sizes, blend and camera are known only as ranges."""
    shapes = []
    for _ in range(150):
        at = dice.point([-2.2, 0.2, -2.2], [2.2, 1.8, 2.2])
        radius = f"{dice.uniform(0.7, 1.3):.2f} * {dice.choice(['thick', 'thin'])}"
        shape = dice.choice([node("sphere"), node("cylinder", height=0.5), capsule([0, -0.25, 0], [0, 0.25, 0], 0)])
        shapes.append({**shape, "radius": radius, "rotation": dice.point([-90] * 3, [90] * 3), "position": at})
    blend = node("smooth_union", blend="melt", shapes=shapes, material=lambert(0.8, 0.45, 0.2))
    eye = ["range * sin(radians(orbit))", "0.5 * range", "range * cos(radians(orbit))"]
    ranges = {"thick": (0.22, 0.1, 0.35), "thin": (0.12, 0.05, 0.2), "melt": (0.15, 0, 0.3),
              "orbit": (32, -180, 180), "range": (7.5, 4, 12)}
    parameters = {name: dict(zip(("default", "min", "max"), values)) for name, values in ranges.items()}
    return {**graph(union([floor(), blend]), eye, [0, 0.7, 0]), "parameters": parameters}


def colonnade(_: Dice) -> Node:
    """Domain operators, and shapes with no bound."""
    column = union([
        node("twist", rate=90, shape=box([0.4, 2.6, 0.4], [0, 1.4, 0], rounding=0.04)),
        box([0.75, 0.2, 0.75], [0, 0.1, 0]),
        node("torus", major_radius=0.25, minor_radius=0.09, position=[0, 2.6, 0]),
        box([0.7, 0.16, 0.7], [0, 2.76, 0]),
    ], material=lambert(0.85, 0.78, 0.62))
    boulder = node("displace", shape=sphere(0.45, [0, 0, 0]), material=lambert(0.7, 0.25, 0.18),
                   amount="0.04 * sin(12 * p.x) * sin(12 * p.y) * sin(12 * p.z)")
    tile = box([0.62, 0.08, 0.62], [0, 0, 0], rounding=0.02, material=lambert(0.3, 0.42, 0.5))
    return graph(union([
        floor(),
        node("repeat", shape=column, spacing=[4, 0, 2], count=[2, 1, 0]),
        node("repeat", shape=boulder, spacing=[0, 0, 2.5], count=[1, 1, 5], position=[0, 0.48, -2]),
        node("repeat", shape=tile, spacing=[0.7, 0, 0.7], count=[4, 1, 0]),
    ]), [1.2, 2, 8], [-0.4, 1.1, 0])


def plant(dice: Dice) -> Node:
    stem = dice.uniform(0.25, 0.6)
    leaf = node("ellipsoid", radii=[dice.uniform(0.1, 0.2), 0.03, 0.06], position=[0.18, stem, 0],
                rotation=[0, 0, dice.uniform(10, 50)])
    return dice.choice([
        union([capsule([0, 0, 0], [0, stem, 0], 0.03), node("radial_repeat", count=dice.randint(4, 9), shape=leaf)]),
        node("mirror", shape=capsule([0, 0, 0], [dice.uniform(0.1, 0.3), stem, 0], dice.uniform(0.04, 0.08))),
        node("repeat", shape=box([0.06, stem, 0.06], [0, stem / 2, 0]), spacing=[dice.uniform(0.12, 0.2), 0, 0],
             count=[dice.randint(3, 5), 0, 0]),
        node("twist", rate=dice.uniform(100, 300), shape=box([0.2, stem, 0.1], [0, stem / 2, 0])),
        node("displace", shape=sphere(dice.uniform(0.15, 0.3), [0, 0.1, 0]),
             amount=f"{dice.uniform(0.02, 0.05):.3f} * gradient_noise({dice.uniform(5, 9):.2f} * p)"),
    ])


def garden(dice: Dice) -> Node:
    """Many objects, each under a modifier with numbers of its own."""
    plants = [{**plant(dice), "position": dice.point([-5, 0, -5], [5, 0, 5]), "material": dice.material(),
               "rotation": [0, dice.uniform(0, 360), 0]} for _ in range(200)]
    return graph(union([floor(), *plants]), [5, 4, 8], [0, -0.3, 0])


def coral(dice: Dice) -> Node:
    """A blend of primitives whose distances are found by iteration."""
    shapes = []
    for _ in range(75):
        root, tip = dice.point([-1.6, 0, -1.6], [1.6, 0, 1.6]), dice.point([-0.5, 0.5, -0.5], [0.5, 1.6, 0.5])
        shapes += [node("bezier_tube", **{"from": [0, 0, 0], "to": tip}, control=[0, 0.8 * tip[1], 0], radius=0.05,
                        position=root),
                   node("ellipsoid", radii=dice.point([0.08] * 3, [0.2] * 3), position=moved(root, tip, 1))]
    blend = node("smooth_union", blend=0.1, shapes=shapes, material=lambert(0.85, 0.35, 0.3))
    return graph(union([floor(), blend]), [3.2, 2.8, 5], [0, 0.6, 0])


def hills(dice: Dice) -> Node:
    """Noise as far as the eye sees."""
    ground = node("terrain", amplitude=1.6, wavelength=5, octaves=6, seed=dice.randint(0, 99),
                  material=lambert(0.4, 0.5, 0.25))
    return graph(ground, [0, 2.5, 10], [0, 0.5, 0])


RECIPES: dict[str, Callable[[Dice], Node]] = {
    recipe.__name__: recipe
    for recipe in (molecule_20000, hundred, sculpt, rocks, cave, mixed_motion, city, robots, flock, tunable, colonnade,
                   garden, coral, hills)
}
