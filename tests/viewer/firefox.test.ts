// A smoke test of the player in headless Firefox. Playwright cannot drive Debian's build.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import type * as Puppeteer from "puppeteer-core";

import { findProgram, importPackage, runOrrery } from "./commands.ts";

const puppeteer = importPackage("puppeteer-core") as typeof Puppeteer;

test("Firefox plays the skinned character", async (context) => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("firefox-esr", "firefox"),
    extraPrefsFirefox: { "webgl.force-enabled": true },
    timeout: 120_000,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`${pathToFileURL(runOrrery("page.html", "view", "scenes/skinned_character.x3d")).href}#t=0`);
  await page.waitForSelector("body[aria-busy=false]");
  assert.equal(await page.$eval("#notes", (notes) => notes.textContent), "");

  await page.type("#filter", "l_shoulder\n");
  assert.deepEqual(
    await page.$$eval("#numbers tbody tr:first-child td", (cells) => cells.map((cell) => cell.textContent)),
    ["0.26", "1.4", "0"]);

  await page.click("#follow");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("frame")?.textContent !== "frame 0");
  assert.ok(await page.$("#follow:checked"));

  // The skin covers the shoulder, which Follow keeps in the center.
  const alpha = await page.$eval("canvas#picture", async (canvas) => {
    await new Promise(requestAnimationFrame);
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy?.drawImage(canvas, -Math.floor(canvas.width / 2), -Math.floor(canvas.height / 2));
    return copy?.getImageData(0, 0, 1, 1).data[3];
  });
  assert.equal(alpha, 255);
  assert.deepEqual(errors, []);
});
