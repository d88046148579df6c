// Checks baked glTF with the Khronos validator and with assimp.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { importPackage, projectDirectory, runOrrery, writeScene } from "../../viewer/commands.ts";

interface Report {
  issues: { messages: { code: string; severity: number }[] };
  info: { animationCount: number; drawCallCount: number; hasMorphTargets: boolean };
}

const validator = importPackage("gltf-validator") as {
  validateBytes(bytes: Uint8Array): Promise<Report>;
};

/** These warn that a skinned node's own pose is ignored. The node is there to keep its label. */
const acceptedWarnings = ["NODE_SKINNED_MESH_NON_ROOT", "NODE_SKINNED_MESH_LOCAL_TRANSFORMS"];

async function validateFile(path: string): Promise<Report["info"]> {
  const { issues, info } = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  const problems = issues.messages.filter(
    ({ code, severity }) => severity === 0 || (severity === 1 && !acceptedWarnings.includes(code)));
  assert.deepEqual(problems, []);
  return info;
}

function readAssimpCount(path: string, heading: string): number {
  const report = execFileSync("assimp", ["info", path, "-r"], { encoding: "utf8" });
  return Number(new RegExp(`^${heading}:?\\s+(\\d+)`, "m").exec(report)?.[1]);
}

const sceneNames = readdirSync(join(projectDirectory, "scenes")).filter((name) => name.endsWith(".x3d"));
for (const name of sceneNames) {
  void test(`${name} is valid, and assimp reads it`, async () => {
    const path = runOrrery("scene.glb", "bake", join("scenes", name));
    const { animationCount } = await validateFile(path);
    assert.equal(readAssimpCount(path, "Animations"), animationCount);
    assert.ok(readAssimpCount(path, "Meshes") > 0);
  });
}

void test("every kind of geometry is valid", async () => {
  const scene = join(projectDirectory, "tests/viewer/shapes.x3d");
  const { drawCallCount } = await validateFile(runOrrery("shapes.glb", "bake", scene));
  assert.equal(drawCallCount, readFileSync(scene, "utf8").split("<Shape>").length - 1);
});

void test("an empty scene, a zero scale and unusual names are valid", async () => {
  for (const nodes of ["", "<Transform DEF='\"\\&lt;' scale='0 0 0'/>", "<Viewpoint fieldOfView='9'/>"]) {
    await validateFile(runOrrery("unusual.glb", "bake", writeScene("unusual.x3d", nodes)));
  }
});

void test("animated points, colours and visibility are valid", async () => {
  const animate = (type: string, keyValue: string, node: string, field: string): string =>
    `<${type} DEF="${field}" key="0 0.5" keyValue="${keyValue}"/>
     <ROUTE fromNode="Clock" fromField="fraction_changed" toNode="${field}" toField="set_fraction"/>
     <ROUTE fromNode="${field}" fromField="value_changed" toNode="${node}" toField="${field}"/>`;
  const scene = writeScene("animated.x3d", `
    <Switch DEF="Pick"><Shape><Appearance><Material DEF="Paint"/></Appearance>
      <IndexedFaceSet coordIndex="0 1 2"><Coordinate DEF="Points"/></IndexedFaceSet></Shape></Switch>
    <TimeSensor DEF="Clock" loop="true"/>
    ${animate("CoordinateInterpolator", "0 0 0 1 0 0 0 1 0, 0 0 0 1 0 0 0 2 0", "Points", "point")}
    ${animate("ColorInterpolator", "1 0 0, 0 0 1", "Paint", "emissiveColor")}
    ${animate("ScalarInterpolator", "0 1", "Paint", "transparency")}
    ${animate("IntegerSequencer", "0 -1", "Pick", "whichChoice")}`);
  assert.ok((await validateFile(runOrrery("animated.glb", "bake", scene))).hasMorphTargets);
});
