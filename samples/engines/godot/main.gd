extends Node3D
## Swings the lamp, and drives a parameter of the graph.

const Drop := preload("drop/drop.gd")

@onready var drop: Drop = $Drop
@onready var lamp: SpotLight3D = $Lamp


func _process(_delta: float) -> void:
    drop.set_parameter("melt", 0.4 + 0.3 * sin(0.7 * drop.time))
    lamp.look_at_from_position(Vector3(1.5 * cos(0.5 * drop.time), 3.5, 1.0), Vector3.ZERO)
