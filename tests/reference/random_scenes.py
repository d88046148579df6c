#!/usr/bin/env python3
"""Write seeded random scenes, for comparing orrery with another X3D player.

Scenes use only behaviour that the standard defines and X_ITE implements; see README.md.
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

EPOCH = 1_000_000


def format_element(tag: str, content: str = "", **fields: object) -> str:
    attributes = "".join(f" {name}='{value}'" for name, value in fields.items())
    return f"<{tag}{attributes}>{content}</{tag}>\n"


def format_connections(**proto_fields: str) -> str:
    links = (format_element("connect", nodeField=a, protoField=b) for a, b in proto_fields.items())
    return format_element("IS", "".join(links))


class Scope:
    """The nodes and ROUTEs of a scene or of a PROTO's body."""

    def __init__(self, rng: random.Random, prototypes: list[str]) -> None:
        self.rng = rng
        self.prototypes = prototypes
        self.count = 0
        self.transforms: list[str] = []
        self.usable_nodes: list[tuple[str, str]] = []  # Nodes that a USE may refer to.
        self.inputs: list[str] = []  # Each takes a fraction.
        self.logic: list[str] = []
        self.routes: list[str] = []

    def make_name(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def add_node(self, tag: str, content: str = "", **fields: object) -> str:
        name = self.make_name("N")
        self.logic.append(format_element(tag, content, DEF=name, **fields))
        return name

    def add_route(self, source: str, target: str) -> None:
        (a, b), (c, d) = source.split("."), target.split(".")
        self.routes.append(format_element("ROUTE", fromNode=a, fromField=b, toNode=c, toField=d))

    # Values

    def make_numbers(self, count: int, low: float, high: float) -> str:
        return " ".join(f"{self.rng.uniform(low, high):.3f}" for _ in range(count))

    def make_position(self) -> str:
        return self.make_numbers(3, -3, 3)

    def make_rotation(self, max_angle: float = 7) -> str:
        return f"{self.make_numbers(3, -1, 1)} {self.make_numbers(1, -max_angle, max_angle)}"

    def make_scale(self) -> str:
        return self.rng.choice(["", "", "", "-"]) + self.make_numbers(3, 0.5, 1.5)

    def make_duration(self, low: float, high: float) -> float:
        """Never a whole number of frames, nor a sum of a few such."""
        return round(self.rng.uniform(low, high), 7)

    def make_keys(self, count: int) -> list[float]:
        return sorted(key / 64 for key in self.rng.sample(range(65), count))

    # The hierarchy

    def get_value_makers(self) -> dict[str, Callable[[], str]]:
        return {
            "translation": self.make_position,
            "rotation": self.make_rotation,
            "scale": self.make_scale,
            "center": self.make_position,
            "scaleOrientation": self.make_rotation,
        }

    def make_pose(self) -> dict[str, str]:
        makers = self.get_value_makers()
        return {field: make() for field, make in makers.items() if self.rng.random() < 0.5}

    def make_children(self, depth: int) -> str:
        return "".join(
            self.make_subtree(depth - 1) for _ in range(self.rng.randint(1, 2) if depth else 0)
        )

    def make_subtree(self, depth: int) -> str:
        roll = self.rng.random()
        if roll < 0.12 and self.usable_nodes:
            tag, used = self.rng.choice(self.usable_nodes)
            return format_element(tag, USE=used)
        if roll < 0.3 and self.prototypes:
            return self.make_instance(depth)
        tag = self.rng.choice(["Transform"] * 6 + ["Group", "Switch", "HAnimJoint", "CADPart"])
        has_pose = tag not in ("Group", "Switch")
        content = "" if tag in ("HAnimJoint", "CADPart") else self.make_children(depth)
        name = self.make_name("T")
        self.usable_nodes.append((tag, name))
        if has_pose:
            self.transforms.append(name)
        return format_element(tag, content, DEF=name, **(self.make_pose() if has_pose else {}))

    def make_instance(self, depth: int) -> str:
        name = self.make_name("P")
        values = format_element("fieldValue", self.make_children(depth), name="parts")
        if self.rng.random() < 0.7:
            values += format_element("fieldValue", name="position", value=self.make_position())
        self.inputs.append(f"{name}.turn")
        prototype = self.rng.choice(self.prototypes)
        return format_element("ProtoInstance", values, DEF=name, name=prototype)

    # Motion

    def add_interpolator(self, field: str) -> str:
        """Reis_rotation the node that sends values for a field of a Transform."""
        is_rotation = field in ("rotation", "scaleOrientation")
        value = self.get_value_makers()[field]
        count = self.rng.randint(2, 5)
        tag = "OrientationInterpolator" if is_rotation else "PositionInterpolator"
        roll = self.rng.random()
        if roll < 0.1 and not is_rotation:
            points = " ".join(value() for _ in range(count + 2))
            coordinate = format_element("Coordinate", containerField="controlPoint", point=points)
            order = self.rng.randint(2, 4)
            return self.add_node("NurbsPositionInterpolator", coordinate, order=order)
        values = " ".join(value() for _ in range(count))
        if roll < 0.3 and is_rotation:
            tag = "SquadOrientationInterpolator"
            values = " ".join(self.make_rotation(1) for _ in range(count))
        elif roll < 0.3:
            tag = "SplinePositionInterpolator"
        return self.add_node(tag, key=" ".join(map(str, self.make_keys(count))), keyValue=values)

    def add_easing(self, fraction: str) -> str:
        """Reis_rotation an output that sends `fraction`, or some function of it."""
        roll = self.rng.random()
        if roll < 0.15:
            values = self.make_numbers(3, -0.1, 1.1)
            node = self.add_node("ScalarInterpolator", key="0 .5 1", keyValue=values)
            output = "value_changed"
        elif roll < 0.3:
            values = self.make_numbers(4, 0, 0.8)
            node = self.add_node("EaseInEaseOut", key="0 1", easeInEaseOut=values)
            output = "modifiedFraction_changed"
        else:
            return fraction
        self.add_route(fraction, f"{node}.set_fraction")
        return f"{node}.{output}"

    def add_timer(self) -> str:
        start = self.rng.choice(
            [0, EPOCH - self.make_duration(0, 0.3), EPOCH + self.make_duration(0, 1)]
        )
        loop = "true" if start == 0 or self.rng.random() < 0.5 else "false"
        return self.add_node(
            "TimeSensor", cycleInterval=self.make_duration(0.5, 2), startTime=start, loop=loop
        )

    def add_boolean_output(self, timer: str) -> str:
        """Reis_rotation a boolean output that changes as `timer` runs."""
        if self.rng.random() < 0.4:
            return f"{timer}.isActive"
        flags = " ".join(self.rng.choice(["true", "false"]) for _ in range(3))
        keys = " ".join(map(str, self.make_keys(3)))
        node = self.add_node("BooleanSequencer", key=keys, keyValue=flags)
        self.add_route(f"{timer}.fraction_changed", f"{node}.set_fraction")
        return f"{node}.value_changed"

    def add_triggered_timer(self, cause: str) -> str:
        signal = self.add_boolean_output(cause)
        for _ in range(self.rng.randint(0, 2)):
            tag, output = self.rng.choice(
                [
                    ("BooleanFilter", "inputTrue"),
                    ("BooleanFilter", "inputFalse"),
                    ("BooleanFilter", "inputNegate"),
                    ("BooleanToggle", "toggle"),
                ]
            )
            node = self.add_node(tag)
            self.add_route(signal, f"{node}.set_boolean")
            signal = f"{node}.{output}"
        trigger = self.add_node("TimeTrigger")
        timer = self.add_node("TimeSensor", cycleInterval=self.make_duration(0.2, 1))
        self.add_route(signal, f"{trigger}.set_boolean")
        self.add_route(f"{trigger}.triggerTime", f"{timer}.startTime")
        return timer

    def add_animation(self) -> None:
        timers = [self.add_timer() for _ in range(self.rng.randint(1, 2))]
        for _ in range(self.rng.randint(0, 3)):
            timers.append(self.add_triggered_timer(self.rng.choice(timers)))
        for transform in self.transforms:
            for field in self.rng.sample(
                ["translation", "rotation", "scale", "center", "scaleOrientation"],
                self.rng.randint(0, 2),
            ):
                node = self.add_interpolator(field)
                self.add_route(f"{node}.value_changed", f"{transform}.{field}")
                self.inputs.append(f"{node}.set_fraction")
        for target in self.inputs:
            self.add_route(self.add_easing(f"{self.rng.choice(timers)}.fraction_changed"), target)

    def format_text(self, hierarchy: str) -> str:
        self.add_animation()
        return hierarchy + "".join(self.logic + self.routes)


def make_prototype(rng: random.Random, name: str, earlier: list[str]) -> str:
    """A Transform at `position` that `turn` rotates, with `parts` and some motion of its own."""
    body = Scope(rng, earlier)
    interface = "".join(
        [
            format_element(
                "field",
                name="position",
                type="SFVec3f",
                accessType="inputOutput",
                value=body.make_position(),
            ),
            format_element("field", name="turn", type="SFFloat", accessType="inputOnly"),
            format_element("field", name="parts", type="MFNode", accessType="inputOutput"),
        ]
    )
    content = (
        format_connections(translation="position")
        + body.make_subtree(1)
        + format_element("Group", format_connections(children="parts"))
    )
    spin = body.add_node(
        "OrientationInterpolator",
        format_connections(set_fraction="turn"),
        key="0 1",
        keyValue=f"{body.make_rotation()} {body.make_rotation()}",
    )
    body.add_route(f"{spin}.value_changed", "Root.rotation")
    text = body.format_text(format_element("Transform", content, DEF="Root"))
    return format_element(
        "ProtoDeclare",
        format_element("ProtoInterface", interface) + format_element("ProtoBody", text),
        name=name,
    )


def make_scene(seed: int) -> str:
    rng = random.Random(seed)
    names = [f"Part{index}" for index in range(rng.randint(0, 2))]
    prototypes = "".join(make_prototype(rng, name, names[:i]) for i, name in enumerate(names))
    top = Scope(rng, names)
    hierarchy = format_element("Transform", top.make_children(3), DEF="Top")
    top.transforms.append("Top")
    return format_element(
        "X3D",
        format_element("Scene", prototypes + top.format_text(hierarchy)),
        profile="Full",
        version="4.0",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    options.output_directory.mkdir(parents=True, exist_ok=True)
    for seed in range(options.first_seed, options.first_seed + options.count):
        path = options.output_directory / f"seed{seed}.x3d"
        path.write_text(make_scene(seed), encoding="utf-8")


if __name__ == "__main__":
    main()
