"""Imports baked glTF into Blender, and compares Blender's positions with orrery's.

Run from the project's directory:
    blender --background --factory-startup --python-exit-code 1 --python blender_test.py -- ORRERY
"""

import csv
import importlib
import math
import subprocess
import sys
import tempfile
from typing import Any

Point = tuple[float, float, float]

bpy = importlib.import_module("bpy")
ORRERY = sys.argv[-1]
TOLERANCE = 1e-5

# Blender 3.4's importer uses an alias that Debian 12's NumPy no longer has.
vars(importlib.import_module("numpy")).setdefault("bool", bool)


def import_baked_scene(scene: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    with tempfile.TemporaryDirectory() as directory:
        path = f"{directory}/baked.glb"
        subprocess.run([ORRERY, "bake", scene, "-o", path], check=True)
        bpy.ops.import_scene.gltf(filepath=path)


def set_time(time: float) -> None:
    fraction, frame = math.modf(time * bpy.context.scene.render.fps)
    bpy.context.scene.frame_set(int(frame), subframe=fraction)


def read_expected_points(scene: str, time: float, *options: str) -> list[Point]:
    """Returns the positions in a dump, converted to Blender's Z-up axes."""
    dump = subprocess.check_output(
        [ORRERY, "run", scene, "--at", str(time), "--format", "csv", *options], text=True)
    return [(float(row["x"]), -float(row["z"]), float(row["y"]))
            for row in csv.DictReader(dump.splitlines())]


def measure_error(expected: list[Point], actual: list[Any]) -> float:
    """Returns the relative Hausdorff distance, since baking renumbers the vertices."""
    return max(min(math.dist(point, other) for other in second) / max(1, math.hypot(*point))
               for first, second in [(expected, actual), (actual, expected)] for point in first)


def test_solar_system() -> None:
    scene = "scenes/solar_system.x3d"
    import_baked_scene(scene)
    for time in [0.15, 0.57, 1.9, 11.03, 34.6]:
        set_time(time)
        actual = [bpy.data.objects["Moon"].matrix_world.translation]
        error = measure_error(read_expected_points(scene, time, "--nodes", "Moon"), actual)
        assert error <= TOLERANCE, f"the Moon's error at t = {time} s is {error}"


def test_skinned_character() -> None:
    scene = "scenes/skinned_character.x3d"
    import_baked_scene(scene)
    [skin] = [item for item in bpy.data.objects if item.type == "MESH"]
    for time in [0, 0.31, 0.8, 1.37, 1.9]:
        set_time(time)
        deformed = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
        actual = [deformed.matrix_world @ vertex.co for vertex in deformed.data.vertices]
        error = measure_error(read_expected_points(scene, time, "--vertices"), actual)
        assert error <= TOLERANCE, f"the skin's error at t = {time} s is {error}"


test_solar_system()
test_skinned_character()
