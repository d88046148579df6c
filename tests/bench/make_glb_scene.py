#!/usr/bin/env python3
"""Write make_scene.py's crowd as binary glTF with the same keys, to standard output."""

from __future__ import annotations

import argparse
import json
import math
import struct
import sys
from array import array
from collections.abc import Sequence
from random import Random
from typing import Any

import make_scene


def convert_to_quaternion(axis_angle: Sequence[float]) -> list[float]:
    *axis, angle = axis_angle
    return [*(part * math.sin(angle / 2) for part in axis), math.cos(angle / 2)]


def build_glb(scene: make_scene.Scene) -> bytes:
    rows = [node for _, node, entering in make_scene.walk_nodes(scene.roots) if entering]
    indices = {node.name: index for index, node in enumerate(rows)}
    drivers: dict[str, Any] = {node.name: node.fields for node in scene.drivers}
    numbers = array("f")
    accessors: list[dict[str, object]] = []

    def add_accessor(kind: str, elements: Sequence[Sequence[float]]) -> int:
        offset = numbers.itemsize * len(numbers)
        numbers.extend(number for element in elements for number in element)
        accessors.append({
            "bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind,
            "count": len(elements),
        })
        return len(accessors) - 1

    animations: dict[str, dict[str, list[object]]] = {}
    for clock, _, curve, field in scene.routes:
        if field != "set_fraction":
            continue
        row, path = curve.rsplit("_", 1)
        times = [[key * drivers[clock]["cycleInterval"]] for key in drivers[curve]["key"]]
        kind, values = "VEC3", drivers[curve]["keyValue"]
        if path == "rotation":
            kind, values = "VEC4", [convert_to_quaternion(value) for value in values]
        animation = animations.setdefault(clock, {"samplers": [], "channels": []})
        target = {"node": indices[row], "path": path}
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        sampler = {"input": add_accessor("SCALAR", times), "output": add_accessor(kind, values)}
        animation["samplers"].append(sampler)

    binary = numbers.tobytes()
    text = json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [indices[root.name] for root in scene.roots]}],
        "nodes": [
            {"name": node.name, "translation": node.fields["translation"]}
            | ({"children": [indices[c.name] for c in node.children]} if node.children else {})
            for node in rows
        ],
        "animations": list(animations.values()),
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(binary)}],
        "buffers": [{"byteLength": len(binary)}],
    }).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, required=True, help="number of Transforms")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    args = parser.parse_args()
    scene = make_scene.Scene(Random(args.seed), args.nodes, 30)
    make_scene.build_crowd(scene)
    sys.stdout.buffer.write(build_glb(scene))


if __name__ == "__main__":
    main()
