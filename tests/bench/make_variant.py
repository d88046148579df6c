#!/usr/bin/env python3
"""Write one of make_scene.py's motions in another form, to standard output.

  aiming  orbits, with a FixedRotation and a KeplerTranslation in place of each spin
  proto   orbits, each body an instance of one PROTO
  hanim   crowd, as HAnimJoints
  html    crowd, as an X3DOM page
  x3dj    crowd, in the JSON encoding
  script  orbits, and one more Transform that a Script moves
  meshes  orbits, with a mesh of 100 points under each Transform
  inline  as many Inlines of PART as give --nodes Transforms; PART is a crowd of 50
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterator
from random import Random

import make_scene
from make_scene import Node, Scene, format_value, walk_nodes

BODY = """<ProtoDeclare name="Body"><ProtoInterface>
<field name="translation" type="SFVec3f" accessType="inputOutput"/>
<field name="center" type="SFVec3f" accessType="inputOutput"/>
<field name="cycleInterval" type="SFTime" accessType="inputOutput" value="1"/>
<field name="key" type="MFFloat" accessType="inputOutput"/>
<field name="keyValue" type="MFRotation" accessType="inputOutput"/>
<field name="children" type="MFNode" accessType="inputOutput"/>
</ProtoInterface><ProtoBody>
<Transform DEF="T"><IS><connect nodeField="translation" protoField="translation"/>
<connect nodeField="center" protoField="center"/>
<connect nodeField="children" protoField="children"/></IS></Transform>
<TimeSensor DEF="C" loop="true">
<IS><connect nodeField="cycleInterval" protoField="cycleInterval"/></IS></TimeSensor>
<OrientationInterpolator DEF="O"><IS><connect nodeField="key" protoField="key"/>
<connect nodeField="keyValue" protoField="keyValue"/></IS></OrientationInterpolator>
<ROUTE fromNode="C" fromField="fraction_changed" toNode="O" toField="set_fraction"/>
<ROUTE fromNode="O" fromField="value_changed" toNode="T" toField="set_rotation"/>
</ProtoBody></ProtoDeclare>"""

SCRIPT = """<Transform DEF="Ball"/><TimeSensor DEF="Tick" loop="true"/>
<Script DEF="Bounce"><field name="go" type="SFFloat" accessType="inputOnly"/>
<field name="at" type="SFVec3f" accessType="outputOnly"/>
<![CDATA[ecmascript: function go(f) { at = new SFVec3f(0, 4 * f * (1 - f), 0); }]]></Script>
<ROUTE fromNode="Tick" fromField="fraction_changed" toNode="Bounce" toField="go"/>
<ROUTE fromNode="Bounce" fromField="at" toNode="Ball" toField="translation"/>"""


def list_transforms(scene: Scene) -> list[Node]:
    return [node for _, node, entering in walk_nodes(scene.roots) if entering]


def generate_aiming(scene: Scene) -> Iterator[str]:
    yield "<Scene>"
    target = "0 0 1"
    for _, node, entering in walk_nodes(scene.roots):
        if entering:
            yield f'<Transform DEF="{node.name}">'
            yield f'<FixedRotation zAxis="{target}" yAxis="0 1 0" yAxisOrthogonal="true"/>'
            yield (
                f'<KeplerTranslation semiMajorAxis="{scene.choose_number(1, 40)}" '
                f'period="{scene.choose_number(2, 30)}" '
                f'eccentricity="{scene.choose_number(0, 0.9)}" '
                f'inclination="{scene.choose_number(0, 1)}"/>'
            )
            target = node.name
        if not entering or not node.children:
            yield "</Transform>"
    yield "</Scene>"


def generate_proto(scene: Scene) -> Iterator[str]:
    drivers = {node.name: node.fields for node in scene.drivers}
    yield f"<Scene>{BODY}"
    for _, node, entering in walk_nodes(scene.roots):
        if entering:
            fields = node.fields | drivers[f"{node.name}_clock"] | drivers[f"{node.name}_rotation"]
            del fields["loop"]
            yield f'<ProtoInstance name="Body" DEF="{node.name}">'
            for name, value in fields.items():
                yield f'<fieldValue name="{name}" value="{format_value(value)}"/>'
            yield '<fieldValue name="children">'
        if not entering or not node.children:
            yield "</fieldValue></ProtoInstance>"
    yield "</Scene>"


def generate_hanim(scene: Scene) -> Iterator[str]:
    for node in list_transforms(scene):
        node.kind = "HAnimJoint"
    for root in scene.roots:
        root.kind = "HAnimHumanoid"
    return make_scene.generate_x3d(scene)


def generate_script(scene: Scene) -> Iterator[str]:
    for line in make_scene.generate_x3d(scene):
        yield line.replace("</Scene>", f"{SCRIPT}</Scene>")


def generate_meshes(scene: Scene) -> Iterator[str]:
    points = format_value([scene.choose_vector(1, 1, 1) for _ in range(100)])
    faces = " ".join(f"{i} {i + 1} {i + 2} -1" for i in range(98))
    shape = (
        f'<Shape><IndexedFaceSet coordIndex="{faces}"><Coordinate point="{points}"/>'
        "</IndexedFaceSet></Shape>"
    )
    for line in make_scene.generate_x3d(scene):
        yield f"{line}{shape}" if "<Transform" in line else line


def generate_html(scene: Scene) -> Iterator[str]:
    lines = list(make_scene.generate_x3d(scene))[1:]
    yield "<!DOCTYPE html><html><body>"
    # HTML has no self-closing custom elements.
    yield from (re.sub(r"<(\w+)(.*)/>", r"<\1\2></\1>", line) for line in lines)
    yield "</body></html>"


def convert_to_json(node: Node) -> dict[str, object]:
    members: dict[str, object] = {"@DEF": node.name}
    for name, value in node.fields.items():
        text = format_value(value).replace(",", "").replace(" ", ",")
        members[f"@{name}"] = json.loads(text if isinstance(value, (int, float)) else f"[{text}]")
    if node.children:
        members["-children"] = [convert_to_json(child) for child in node.children]
    return {node.kind: members}


def generate_x3dj(scene: Scene) -> Iterator[str]:
    children = [convert_to_json(node) for node in scene.roots + scene.drivers]
    keys = ("@fromNode", "@fromField", "@toNode", "@toField")
    children += [{"ROUTE": dict(zip(keys, route))} for route in scene.routes]
    yield json.dumps({"X3D": {"@version": "3.3", "Scene": {"-children": children}}})


def generate_inline(scene: Scene, part: str) -> Iterator[str]:
    yield "<Scene>"
    yield from (f'<Inline url="{part}"/>' for _ in range(scene.size // 50))
    yield "</Scene>"


def main() -> None:
    generators = (
        generate_aiming, generate_proto, generate_hanim, generate_script, generate_meshes,
        generate_html, generate_x3dj,
    )
    forms = {generator.__name__.removeprefix("generate_"): generator for generator in generators}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=[*forms, "inline"])
    parser.add_argument("--nodes", type=int, required=True, help="number of Transforms")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    parser.add_argument("--part", default="part.x3d", help="default: part.x3d")
    args = parser.parse_args()

    scene = Scene(Random(args.seed), args.nodes, 30)
    if args.kind == "inline":
        lines = generate_inline(scene, args.part)
    else:
        make_scene.KINDS["crowd" if args.kind in ("hanim", "html", "x3dj") else "orbits"](scene)
        lines = forms[args.kind](scene)
    sys.stdout.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    main()
