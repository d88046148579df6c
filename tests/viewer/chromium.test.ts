// The player in headless Chromium. Set ORRERY_SCREENSHOTS to a directory to save each layout.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";

import type * as Playwright from "playwright-core";

import { findProgram, importPackage, projectDirectory, runOrrery, writeScene } from "./commands.ts";
import { assertNear, type ColorRange, PlayerPage } from "./player_page.ts";

const { chromium } = importPackage("playwright-core") as typeof Playwright;
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? findProgram("chromium"),
  args: ["--disable-quic", "--enable-unsafe-swiftshader"],
});
// With reduced motion, a page does not start to play by itself.
const page = await browser.newPage({ reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"] });
const player = new PlayerPage(page);
afterEach(() => { player.assertNoErrors(); });
after(() => browser.close());

const yellow: ColorRange = [[200, 255], [140, 255], [0, 90]];
const pink: ColorRange = [[240, 255], [85, 105], [150, 175]];
const red: ColorRange = [[100, 255], [0, 40], [0, 40]];
const blue: ColorRange = [[0, 40], [0, 40], [100, 255]];

function readSceneNodes(name: string): string {
  return /<Scene>(.*)<\/Scene>/s.exec(readFileSync(join(projectDirectory, "scenes", name), "utf8"))?.[1] ?? "";
}

/** Returns a timer and an interpolator that drive `target` ("Node.field"). */
function animateField(target: string, type: string, keyValue: string, timer = "cycleInterval='2'"): string {
  const [node, field] = target.split(".");
  const name = node + field;
  return `<TimeSensor DEF="${name}Timer" ${timer}/><${type} DEF="${name}Curve" key="0 1" keyValue="${keyValue}"/>
    <ROUTE fromNode="${name}Timer" fromField="fraction_changed" toNode="${name}Curve" toField="set_fraction"/>
    <ROUTE fromNode="${name}Curve" fromField="value_changed" toNode="${node}" toField="${field}"/>`;
}

function viewScene(nodes: string, ...options: string[]): string {
  return runOrrery("scene.html", "view", writeScene("scene.x3d", nodes), ...options);
}

function viewScenes(first: string, second: string, ...options: string[]): string {
  return runOrrery("pair.html", "view", writeScene("old/scene.x3d", first), writeScene("new/scene.x3d", second), ...options);
}

const getMarkedNodes = (): Promise<string[]> => page.locator("#nodes button:has(b) span").allTextContents();
const getTagPosition = (label: string): ReturnType<PlayerPage["getBox"]> => player.getBox(`#tags :text-is("${label}")`);

async function assertShapesInView(): Promise<void> {
  const [region, view] = [await player.findRegion(), await player.getBox("#picture")];
  assert.ok(region.left > view.x && region.right < view.x + view.width, "cropped horizontally");
  assert.ok(region.top > view.y && region.bottom < view.y + view.height, "cropped vertically");
  assert.ok(Math.max(region.right - region.left, region.bottom - region.top) > 0.3 * Math.min(view.width, view.height));
}

const solarPage = runOrrery("solar.html", "view", "scenes/solar_system.x3d");
const characterPage = runOrrery("character.html", "view", "scenes/skinned_character.x3d");
const characterEye = [0, 1, 3.5];

test("the solar system's page is under 1 MB", () => {
  assert.ok(statSync(solarPage).size < 1e6, `${statSync(solarPage).size} bytes`);
});

test("the pose table shows the typed time, and copies at full precision", async () => {
  await player.open(solarPage);
  await player.selectNode("Earth");
  await player.enterTime("10");
  assert.equal(await player.getText("#frame"), "frame 600");
  const angle = (2 * Math.PI * 10) / 36.5;
  const position = await player.getNumbers("Position");
  assertNear(position[0], 10 * Math.cos(angle), 1e-12);
  assertNear(position[2], -10 * Math.sin(angle), 1e-12);
  assertNear((await player.getNumbers("Rotation"))[1], 1, 1e-12);
  assertNear((await player.getNumbers("by (rad)"))[0], angle, 1e-12);
  assertNear((await player.getNumbers("Scale"))[0], 1, 1e-12);
  assert.deepEqual(await page.locator("#numbers thead th").allTextContents(), ["x", "y", "z"]);
  assert.deepEqual(await page.locator("#curves h3").allTextContents(), ["Position (m)", "X axis", "Z axis"]);
  assert.equal(await page.locator("#curves .legend").first().textContent(), "xyz");

  const readClipboard = (): Promise<string> => page.evaluate(() => navigator.clipboard.readText());
  assertNear(Number(await player.getText(".number")), position[0], 1e-4);
  await player.click(".number");
  assert.equal(await readClipboard(), String(position[0]));
  await page.locator("#numbers tbody tr").first().selectText();
  await page.keyboard.press("Control+C");
  assert.equal(await readClipboard(), position.join(" "));

  await player.enterTime("0.5 min");
  assert.equal(await player.getText("#frame"), "frame 1800");
  await player.enterTime("soon");
  assert.equal(await page.getAttribute("#time", "aria-invalid"), "true");
  assert.equal(await player.getText("#frame"), "frame 1800");
  await player.enterTime("99");
  assert.match(await player.getText("#time-status"), /0 to 36\.5 s/);
});

test("keys work after any click, and the fragment applies without a reload", async () => {
  await player.open(solarPage, 1);
  for (const selector of ["#nodes button", "#camera-fit", "#follow", "#play"]) {
    await player.click(selector);
    const before = await player.getText("#play");
    await page.keyboard.press("Space");
    assert.notEqual(await player.getText("#play"), before, selector);
    await page.keyboard.press("Space");
    assert.equal(await player.getText("#play"), before, selector);
  }
  assert.ok(await page.isChecked("#follow"));

  await page.evaluate(() => { location.hash = "t=2.5"; });
  await page.waitForSelector("#frame:text-is('frame 150')");
  await page.keyboard.press("ArrowRight");
  assert.equal(await player.getText("#frame"), "frame 151");
  assert.ok(await page.evaluate(() => document.body.dispatchEvent(
    new KeyboardEvent("keydown", { key: "ArrowLeft", altKey: true, bubbles: true, cancelable: true }))));
  assert.equal(await player.getText("#frame"), "frame 151");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => (document.getElementById("scrubber") as HTMLInputElement).valueAsNumber > 155);
});

test("Find, name tags and shapes select nodes", async () => {
  await player.open(solarPage, 10);
  await page.fill("#filter", "moon ");
  await page.keyboard.press("Enter");
  assert.equal(await player.getText("#selected"), "Moon");
  await page.fill("#filter", "n");
  for (const expected of ["Viewpoint#1", "Sun", "Moon"]) {
    await page.keyboard.press("ArrowDown");
    assert.equal(await player.getText("#selected"), expected);
  }
  await page.fill("#filter", "Pluto");
  assert.match(await player.getText("#filter-status"), /Pluto/);

  await player.click("#tags :text-is('Sun')");
  assert.equal(await player.getText("#selected"), "Sun");
  await page.fill("#filter", "");
  await player.selectNode("Earth");
  await player.showLayers("shapes");
  const sun = await player.findRegion(yellow);
  await page.mouse.click(sun.left + 4, (sun.top + sun.bottom) / 2);
  assert.equal(await player.getText("#selected"), "Sun");
});

test("the camera orbits, zooms, fits while following, and resets", async () => {
  await player.open(solarPage, 10);
  await player.showLayers("shapes", "names");
  const [initialTag, initialSun] = [await getTagPosition("Earth"), await player.findRegion(yellow)];
  await page.mouse.move(300, 120);
  await page.mouse.down();
  await page.mouse.move(400, 140);
  await page.mouse.up();
  assert.notDeepEqual(await getTagPosition("Earth"), initialTag);
  await page.mouse.wheel(0, -1000);
  await player.waitForFrame();
  assert.ok((await player.findRegion(yellow)).count > 1.5 * initialSun.count);
  await player.click("#camera-reset");
  assert.deepEqual(await getTagPosition("Earth"), initialTag);

  await player.showLayers("trails");
  await player.click("#follow");
  await player.click("#camera-fit");
  await assertShapesInView();
  await player.showLayers("axes");
  assert.ok((await player.findRegion()).count > 100);
  await player.showLayers();
  assert.equal((await player.findRegion()).count, 0);
});

test("a plain Box is not cropped, and a constant scene cannot be played", async () => {
  await player.open(viewScene("<Shape><Box/></Shape>"));
  await player.showLayers("shapes");
  for (const button of ["reset", "top", "fit"]) {
    await player.click(`#camera-${button}`);
    await assertShapesInView();
  }
  assert.equal(await player.getText("#selected"), "No node selected");
  assert.ok(await page.isDisabled("#play"));
  assert.ok(await page.locator("#play").evaluate((button) => Number(getComputedStyle(button).opacity) < 0.6));
});

test("joints are marked, picked and followed at their centers, and the skin moves", async () => {
  await player.open(characterPage);
  await page.selectOption("#viewpoint", { index: 1 });
  const shoulder = await player.projectPoint([0.26, 1.4, 0], characterEye);
  await player.showLayers("bones");
  const bones = await player.findRegion();
  assertNear(bones.top, (await player.projectPoint([0, 1.5, 0], characterEye)).y, 2);
  assertNear(bones.right, shoulder.x, 2);
  await page.mouse.click(shoulder.x, shoulder.y);
  assert.equal(await player.getText("#selected"), "l_shoulder");
  assert.deepEqual(await player.getNumbers("Position"), [0.26, 1.4, 0]);

  await player.showLayers("shapes");
  const restSkin = await player.findRegion();
  assertNear(restSkin.top, (await player.projectPoint([0, 1.75, 0.11], characterEye)).y, 2);
  await player.enterTime("0.5");
  // The raised upper arm alone reaches 0.25 m further out.
  assert.ok((await player.findRegion()).left < (await player.projectPoint([-0.53, 1.4, 0], characterEye)).x);

  await player.showLayers("names");
  await player.click("#follow");
  const [tag, view] = [await getTagPosition("l_shoulder"), await player.getBox("#picture")];
  assertNear(tag.x - 10, view.x + view.width / 2, 1.5);
  assertNear(tag.y - 6, view.y + view.height / 2, 1.5);
});

test("skins and displacers put the vertices where `run --vertices` does", async () => {
  const scene = writeScene("skin.x3d", `<Viewpoint/><HAnimHumanoid>
    <HAnimJoint DEF="J" containerField="skeleton" center="0 1 0" skinCoordIndex="1 2" skinCoordWeight="1 0.5">
      <HAnimDisplacer DEF="D" containerField="displacers" coordIndex="1" displacements="1 0 0"/>
    </HAnimJoint><HAnimJoint USE="J" containerField="joints"/>
    <Coordinate DEF="P" containerField="skinCoord" point="-2 -2 0, 1 -1 0, 0 3 0"/>
    <Shape containerField="skin"><IndexedLineSet coordIndex="0 1 2 0"><Coordinate USE="P"/></IndexedLineSet></Shape>
    </HAnimHumanoid>${animateField("J.rotation", "OrientationInterpolator", "0 0 1 0, 0 0 1 1.5")}
    ${animateField("D.weight", "ScalarInterpolator", "0 1")}`);
  const lines = readFileSync(runOrrery("skin.csv", "run", scene, "--vertices", "--at", "1"), "utf8").trim().split("\n");
  await player.open(runOrrery("skin.html", "view", scene), 1);
  await page.selectOption("#viewpoint", { index: 1 });
  await player.showLayers("shapes");
  const pixels = await Promise.all(lines.slice(1).map((line) =>
    player.projectPoint(line.split(",").slice(4).map(Number), [0, 0, 10])));
  const region = await player.findRegion();
  assertNear(region.left, Math.min(...pixels.map(({ x }) => x)), 2);
  assertNear(region.right, Math.max(...pixels.map(({ x }) => x)), 2);
  assertNear(region.top, Math.min(...pixels.map(({ y }) => y)), 2);
});

test("points, colors and visibility are animated", async () => {
  await player.open(viewScene(`<Viewpoint/><Group DEF="G"><Shape>
    <Appearance><Material DEF="M"/></Appearance>
    <IndexedFaceSet coordIndex="0 1 2"><Coordinate DEF="C" point="0 0 0, 1 0 0, 0 1 0"/></IndexedFaceSet></Shape></Group>
    ${animateField("C.point", "CoordinateInterpolator", "0 0 0, 1 0 0, 0 1 0, 0 0 0, 3 0 0, 0 1 0")}
    ${animateField("M.diffuseColor", "ColorInterpolator", "1 0 0, 0 0 1")}
    ${animateField("G.visible", "BooleanSequencer", "true false", "cycleInterval='3'")}`));
  await page.selectOption("#viewpoint", { index: 1 });
  await player.showLayers("shapes");
  assertNear((await player.findRegion(red)).right, (await player.projectPoint([1, 0, 0], [0, 0, 10])).x, 3);
  await player.enterTime("2");
  assertNear((await player.findRegion(blue)).right, (await player.projectPoint([3, 0, 0], [0, 0, 10])).x, 4);
  await player.enterTime("3");
  assert.equal((await player.findRegion()).count, 0);
  assert.equal(await player.getText("#notes"), "");
});

test("the door's page opens with the scenario that clicks it", async () => {
  await player.open(runOrrery("door.html", "view", "scenes/door.x3d"), 3.5);
  assert.deepEqual(await page.locator("#scenario option").allTextContents(), ["idle", "trigger Touch"]);
  await player.selectNode("Door");
  assertNear((await player.getNumbers("by (rad)"))[0], Math.PI / 2, 1e-12);
  await page.selectOption("#scenario", "idle");
  assert.equal(await player.getText("#selected"), "Door");
  assert.deepEqual(await player.getNumbers("by (rad)"), [0]);
  assert.ok(await page.isDisabled("#play"));
});

test("motion of 4 m at 1 AU is visible in the table, the curve and the 3D view", async () => {
  const au = 149_597_870_700;
  await player.open(viewScene(`<Transform DEF="Probe"><Shape><Box/></Shape></Transform>
    ${animateField("Probe.translation", "PositionInterpolator", `${au} 0 0, ${au + 4} 0 0`)}`), 0, { width: 400, height: 700 });
  await player.showLayers("shapes");
  const start = await player.findRegion();
  await player.enterTime("1.25");
  assert.equal(await player.getText(".number"), String(au + 2.5));
  assert.ok((await player.findRegion()).left > start.left + 20);
  await assertShapesInView();
  assert.ok((await player.getBox("#curves path")).height > 50);
  assert.deepEqual(await player.findLayoutFaults(), []);
});

test("the verdict leads to the first difference", async () => {
  const nodes = readSceneNodes("solar_system.x3d");
  await player.open(viewScenes(nodes, nodes.replace('cycleInterval="2.9"', '$& stopTime="5"'), "--duration", "8"), 4);
  assert.deepEqual(await page.locator("#title span").allTextContents(), ["old/scene.x3d", "new/scene.x3d"]);
  assert.deepEqual(await getMarkedNodes(), ["Moon"]);
  await player.showLayers();
  assert.equal((await player.findRegion(pink)).count, 0);
  await player.selectNode("Sun");
  await player.click("#verdict button");
  assert.equal(await player.getText("#selected"), "Moon");
  assert.equal(await player.getText("#frame"), "frame 301");
  assert.ok((await player.findRegion(pink)).count > 10);
  // One frame of the Moon's orbit, whose radius is 3 m.
  const angle = (2 * Math.PI) / 2.9 / 60;
  assertNear((await player.getNumbers("Angle (rad)"))[0], angle, 1e-9);
  assertNear((await player.getNumbers("Distance (m)"))[0], 6 * Math.sin(angle / 2), 1e-9);
  await page.keyboard.press("Space");
  assert.equal(await player.getText("#play"), "Pause");
});

test("a difference in rotation after 600 s is marked, and has no distance", async () => {
  const [first, second] = ["1", "-1"].map((angle) => `<Transform DEF="Fixed"/><Transform DEF="Late"/>
    ${animateField("Late.rotation", "OrientationInterpolator", `0 1 0 0, 0 1 0 ${angle}`, "startTime='700' cycleInterval='2'")}`);
  await player.open(viewScenes(first, second, "--fps", "2"));
  assert.deepEqual(await getMarkedNodes(), ["Late"]);
  await player.click("#verdict button:last-of-type");
  assertNear(Number(await page.inputValue("#time")), 702, 2);
  assert.deepEqual(await player.getNumbers("Distance (m)"), [0]);
  assertNear((await player.getNumbers("Angle (rad)"))[0], 2, 1e-9);
});

test("a comparison opens with the failing scenario, and unrelated scenes differ", async () => {
  const door = readSceneNodes("door.x3d");
  await player.open(viewScenes(door, door.replace("0 1 0 1.57", "0 1 0 -1.57")));
  assert.equal(await page.inputValue("#scenario"), "≠ trigger Touch");
  assert.deepEqual(await getMarkedNodes(), ["Door", "Knob"]);
  await page.selectOption("#scenario", "idle");
  assert.deepEqual(await getMarkedNodes(), []);
  await player.click("#verdict button");
  assert.equal(await page.inputValue("#scenario"), "≠ trigger Touch");

  await player.open(viewScenes("<Transform DEF='A'/>", "<Transform DEF='B'/>"));
  assert.doesNotMatch(await player.getText("#verdict.different"), /alike/);
  assert.deepEqual(await getMarkedNodes(), ["A", "B"]);
});

test("no text overlaps or is clipped in any layout", async () => {
  const prefix = "hanim_character_with_a_long_name_";
  const nodes = readSceneNodes("skinned_character.x3d").replace(/(DEF|USE|toNode)="([lr]_\w+)"/g, `$1="${prefix}$2"`);
  const pages = { character: characterPage, comparison: viewScenes(nodes, nodes.replaceAll("-1.6", "-1.2")) };
  for (const [name, file] of Object.entries(pages)) {
    await player.open(file, 0.7);
    for (const [width, height] of [[360, 640], [400, 800], [800, 380], [1280, 720]]) {
      const layout = `${name}-${width}x${height}`;
      await page.setViewportSize({ width, height });
      await page.fill("#filter", "");
      await player.enterTime("0.7");
      await page.locator("#nodes button", { hasText: "r_elbow" }).click({ force: true });
      assert.deepEqual(await player.findLayoutFaults(), [], layout);
      if (process.env.ORRERY_SCREENSHOTS) {
        await page.screenshot({ path: join(process.env.ORRERY_SCREENSHOTS, `${layout}.png`), fullPage: true });
      }
      assert.ok((await player.getBox("#nodes")).height >= 150, layout);
      assert.ok((await player.getBox("#picture")).height >= 120, layout);
      const scrubberWidth = (await player.getBox("#scrubber")).width;
      assert.ok(scrubberWidth >= 220, layout);
      await page.fill("#scrubber", "120");
      assert.equal((await player.getBox("#scrubber")).width, scrubberWidth, layout);
      await page.fill("#filter", "elbow");
      assert.deepEqual(await player.findLayoutFaults(), [], layout);
    }
  }
  assert.deepEqual(await getMarkedNodes(), [`${prefix}r_shoulder`, `${prefix}r_elbow`]);
  // The shoulder turns 0.4 rad less about its center.
  assert.match(await player.getText("#verdict button:last-of-type"), /r_shoulder at .* distance 0 m, angle 0\.4 rad$/);
});

test("names stay text", async () => {
  const name = "</script><img/src=x/onerror=alert(1)>";
  const scene = writeScene("<i>.x3d", `<Transform DEF="${name.replaceAll("<", "&lt;")}"/>`);
  await player.open(runOrrery("names.html", "view", scene));
  assert.equal(await player.getText("#selected"), name);
  assert.equal(await player.getText("#title"), "<i>.x3d");
  assert.equal(await page.locator("img").count(), 0);
});

test("every kind of geometry is drawn, and an empty scene opens", async () => {
  await player.open(runOrrery("shapes.html", "view", "tests/viewer/shapes.x3d"));
  await player.showLayers("shapes");
  assert.ok((await player.findRegion()).count > 5000);
  await player.open(viewScene(""));
  assert.equal(await player.getText("#notes"), "");
});
