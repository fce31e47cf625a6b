# Makes a graph that shows a shape's example, from `raygraph nodes TYPE --json`. $flat says whether to extrude it.
.[0].example
| (if $flat then { type: "extrude", shape: ., depth: 0.1, rounding: 0.01 } else . end) as $shape
| {
  raygraph: 1,
  scene: {
    surface: { type: "union", shapes: [$shape], material: { type: "pbr", color: "#f08a3c", roughness: 0.45 } },
    # Cuts a specimen out of an endless shape.
    bounds: { min: -1.5, max: 1.5 },
    lights: [{ type: "sky_light", direction: [0.2, -0.85, -0.45], horizon: 0.5, ground: 0.1, shadow: false }],
    background: "#20242c",
    camera: { fov: 25, samples: 4 }
  }
}
