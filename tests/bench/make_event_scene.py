#!/usr/bin/env python3
"""Write a benchmark scene whose Transforms the event cascade drives, to standard output.

  damper, chaser  an interpolator, then a follower, for each Transform
  proximity       a ProximitySensor for each Transform, and a moving viewer
  scripts         a one-line Script for each Transform
  one_script      one Script that writes every Transform
  doors           a TouchSensor and a one-shot timer for each Transform
"""

import argparse
from collections.abc import Iterator

KINDS = ("damper", "chaser", "proximity", "scripts", "one_script", "doors")
FRACTION_FIELD = '<field name="set_fraction" type="SFFloat" accessType="inputOnly"/>'


def format_route(source: str, target: str) -> str:
    route = '<ROUTE fromNode="{}" fromField="{}" toNode="{}" toField="{}"/>'
    return route.format(*source.split("."), *target.split("."))


def format_path(name: str, x: int, timer: str = "Clock") -> str:
    return (
        f'<PositionInterpolator DEF="{name}" key="0 .5 1" keyValue="{x} 0 0 {x} 1 2 {x} 0 0"/>'
        + format_route(f"{timer}.fraction_changed", f"{name}.set_fraction")
    )


def format_script(name: str, attributes: str, field: str, statement: str) -> str:
    return (
        f'<Script DEF="{name}"{attributes}>{FRACTION_FIELD}{field}'
        f"<![CDATA[ecmascript: function set_fraction(f) {{ {statement} }}]]></Script>"
        + format_route("Clock.fraction_changed", f"{name}.set_fraction")
    )


def generate_driver(kind: str, index: int) -> Iterator[str]:
    target = f"T{index}.translation"
    if kind in ("damper", "chaser"):
        yield format_path(f"P{index}", index) + f'<Position{kind.title()} DEF="F{index}"/>'
        yield format_route(f"P{index}.value_changed", f"F{index}.set_destination")
        yield format_route(f"F{index}.value_changed", target)
    elif kind == "proximity":
        yield f'<Transform translation="{index} 0 0">'
        yield f'<ProximitySensor DEF="X{index}" size="1e6 1e6 1e6"/></Transform>'
        yield format_route(f"X{index}.position_changed", target)
    elif kind == "scripts":
        field = '<field name="position" type="SFVec3f" accessType="outputOnly"/>'
        yield format_script(f"S{index}", "", field, f"position = new SFVec3f({index}, f, 0);")
        yield format_route(f"S{index}.position", target)
    elif kind == "doors":
        yield f'<Group><TouchSensor DEF="X{index}"/><Shape><Box/></Shape></Group>'
        yield f'<TimeSensor DEF="C{index}"/>' + format_path(f"P{index}", index, f"C{index}")
        yield format_route(f"X{index}.touchTime", f"C{index}.startTime")
        yield format_route(f"P{index}.value_changed", target)


def generate_lines(kind: str, node_count: int) -> Iterator[str]:
    yield '<X3D profile="Full" version="4.0"><Scene>'
    yield '<TimeSensor DEF="Clock" cycleInterval="2" loop="true"/>'
    yield from (f'<Transform DEF="T{index}"/>' for index in range(node_count))
    if kind == "proximity":
        yield '<Transform DEF="Rig"><Viewpoint/></Transform>' + format_path("Path", 0)
        yield format_route("Path.value_changed", "Rig.translation")
    if kind == "one_script":
        uses = "".join(f'<Transform USE="T{index}"/>' for index in range(node_count))
        yield format_script(
            "S",
            ' directOutput="true"',
            f'<field name="nodes" type="MFNode" accessType="initializeOnly">{uses}</field>',
            "for (var i = 0; i < nodes.length; i++) nodes[i].translation = new SFVec3f(i, f, 0);",
        )
    for index in range(node_count):
        yield "".join(generate_driver(kind, index))
    yield "</Scene></X3D>"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--nodes", type=int, required=True, help="number of driven Transforms")
    options = parser.parse_args()
    print(*generate_lines(options.kind, options.nodes), sep="\n")


if __name__ == "__main__":
    main()
