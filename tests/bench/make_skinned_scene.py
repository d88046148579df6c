#!/usr/bin/env python3
"""Write an HAnim character with four joints on every vertex to standard output, as X3D XML.

The skin is a tube around a chain of joints. Each joint sways on its own interpolator, and each
vertex has seeded random weights for the four joints nearest to it.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterable, Iterator
from random import Random

INFLUENCE_COUNT = 4
RING_SIZE = 100
HEIGHT = 2.0
KEY_COUNT = 9


def format_numbers(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.6g}" for number in numbers)


def make_weights(rng: Random) -> list[float]:
    """Positive weights whose sum is exactly 1."""
    cuts = [0, *sorted(rng.sample(range(1, 64), INFLUENCE_COUNT - 1)), 64]
    return [(end - start) / 64 for start, end in zip(cuts, cuts[1:])]


def generate_animation(rng: Random, joint: int) -> Iterator[str]:
    rotations = [(rng.gauss(0, 1), rng.gauss(0, 1), 1, rng.uniform(-0.1, 0.1))
                 for _ in range(KEY_COUNT - 1)]
    keys = format_numbers(key / (KEY_COUNT - 1) for key in range(KEY_COUNT))
    values = ", ".join(map(format_numbers, [*rotations, rotations[0]]))
    yield f'<OrientationInterpolator DEF="Sway{joint}" key="{keys}" keyValue="{values}"/>'
    yield (f'<ROUTE fromNode="Clip" fromField="fraction_changed" toNode="Sway{joint}" '
           'toField="set_fraction"/>')
    yield (f'<ROUTE fromNode="Sway{joint}" fromField="value_changed" toNode="Joint{joint}" '
           'toField="set_rotation"/>')


def generate_lines(vertex_count: int, joint_count: int) -> Iterator[str]:
    rng = Random(1)
    points: list[float] = []
    indices: list[list[int]] = [[] for _ in range(joint_count)]
    weights: list[list[float]] = [[] for _ in range(joint_count)]
    for vertex in range(vertex_count):
        angle = math.tau * vertex / RING_SIZE
        points += [0.2 * math.cos(angle), HEIGHT * vertex / vertex_count, 0.2 * math.sin(angle)]
        first_joint = vertex * (joint_count - INFLUENCE_COUNT + 1) // vertex_count
        for joint, weight in enumerate(make_weights(rng), first_joint):
            indices[joint].append(vertex)
            weights[joint].append(weight)

    yield '<X3D profile="Full" version="4.0"><Scene>'
    yield '<HAnimHumanoid DEF="Character" name="character">'
    for joint in range(joint_count):
        container = "children" if joint else "skeleton"
        yield (f'<HAnimJoint DEF="Joint{joint}" name="joint{joint}" containerField="{container}" '
               f'center="0 {HEIGHT * joint / joint_count:.6g} 0" '
               f'skinCoordIndex="{" ".join(map(str, indices[joint]))}" '
               f'skinCoordWeight="{format_numbers(weights[joint])}">')
    yield "</HAnimJoint>" * joint_count
    for joint in range(joint_count):
        yield f'<HAnimJoint USE="Joint{joint}" containerField="joints"/>'
    yield f'<Coordinate DEF="Points" containerField="skinCoord" point="{format_numbers(points)}"/>'
    faces = " ".join(f"{v} {v + RING_SIZE} {v + RING_SIZE + 1} {v + 1} -1"
                     for v in range(vertex_count - RING_SIZE - 1))
    yield f'<Shape DEF="Skin" containerField="skin"><IndexedFaceSet coordIndex="{faces}">'
    yield '<Coordinate USE="Points"/></IndexedFaceSet></Shape></HAnimHumanoid>'
    yield '<TimeSensor DEF="Clip" cycleInterval="5" loop="true"/>'
    for joint in range(joint_count):
        yield from generate_animation(rng, joint)
    yield "</Scene></X3D>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vertices", type=int, default=10_000)
    parser.add_argument("--joints", type=int, default=50)
    arguments = parser.parse_args()
    if arguments.joints < INFLUENCE_COUNT:
        parser.error(f"--joints must be at least {INFLUENCE_COUNT}")
    print("\n".join(generate_lines(arguments.vertices, arguments.joints)))


if __name__ == "__main__":
    main()
