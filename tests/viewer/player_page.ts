// Drives the player's page in a browser.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import type * as Playwright from "playwright-core";

export interface Pixel {
  x: number;
  y: number;
}

/** The pixels of the 3D view that have a color, in window coordinates. */
export interface Region {
  count: number;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** Inclusive ranges of red, green and blue. */
export type ColorRange = [[number, number], [number, number], [number, number]];

export function assertNear(actual: number, expected: number, tolerance: number): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** One browser tab, which tests reuse because starting WebGL in a new one is slow. */
export class PlayerPage {
  readonly page: Playwright.Page;
  readonly #errors: string[] = [];
  #loadCount = 0;

  constructor(page: Playwright.Page) {
    this.page = page;
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => this.#errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.#errors.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || this.#errors.push(request.url()));
  }

  /** Fails if the page has logged an error or requested another file since the previous call. */
  assertNoErrors(): void {
    assert.deepEqual(this.#errors.splice(0), []);
  }

  /** Opens `file`, paused at `time`. */
  async open(file: string, time = 0, size = { width: 1000, height: 560 }): Promise<void> {
    await this.page.setViewportSize(size);
    // The query forces a reload if the file is already open.
    await this.page.goto(`${pathToFileURL(file).href}?${this.#loadCount++}#t=${time}`);
    await this.page.waitForSelector("body[aria-busy=false]");
    await this.waitForFrame();
  }

  async waitForFrame(): Promise<void> {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async getText(selector: string): Promise<string> {
    await this.waitForFrame();
    return (await this.page.textContent(selector)) ?? "";
  }

  async getBox(selector: string): Promise<Pixel & { width: number; height: number }> {
    await this.waitForFrame();
    const box = await this.page.locator(selector).first().boundingBox();
    assert.ok(box, `${selector} is not visible`);
    return box;
  }

  /** A mouse click, without Playwright's wait for several stable frames. */
  async click(selector: string): Promise<void> {
    await this.page.locator(selector).first().click({ force: true });
    await this.waitForFrame();
  }

  async selectNode(label: string): Promise<void> {
    await this.click(`#nodes span:text-is("${label}")`);
  }

  async enterTime(text: string): Promise<void> {
    await this.page.fill("#time", text);
    await this.page.keyboard.press("Enter");
    await this.waitForFrame();
  }

  /** Returns the full-precision values of the first table row with this heading. */
  async getNumbers(heading: string): Promise<number[]> {
    await this.waitForFrame();
    return this.page.locator(`#numbers tr:has(th:text-is("${heading}"))`).first().locator(".number")
      .evaluateAll((cells: HTMLElement[]) => cells.map((cell) => Number(cell.title)));
  }

  /** Shows only the named layers, such as "shapes". */
  async showLayers(...layers: string[]): Promise<void> {
    await this.page.locator("[id^=show-]").evaluateAll((boxes: HTMLInputElement[], shown) => {
      for (const box of boxes) if (box.checked !== shown.includes(box.id.slice("show-".length))) box.click();
    }, layers);
  }

  async findRegion(color: ColorRange = [[0, 255], [0, 255], [0, 255]]): Promise<Region> {
    return this.page.evaluate(async (ranges) => {
      // A WebGL canvas can be read only in the frame that draws it.
      dispatchEvent(new Event("resize"));
      await new Promise(requestAnimationFrame);
      const canvas = document.getElementById("picture") as HTMLCanvasElement;
      const { width, height } = canvas;
      const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
      if (!context) throw new Error("no 2D context");
      context.drawImage(canvas, 0, 0);
      const { data } = context.getImageData(0, 0, width, height);
      const origin = canvas.getBoundingClientRect();
      const region = { count: 0, left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
      for (let i = 0; i < width * height; i++) {
        if (data[4 * i + 3] < 40 || ranges.some(([low, high], k) => data[4 * i + k] < low || data[4 * i + k] > high)) continue;
        const [x, y] = [origin.x + (i % width), origin.y + Math.floor(i / width)];
        region.count++;
        [region.left, region.right] = [Math.min(region.left, x), Math.max(region.right, x + 1)];
        [region.top, region.bottom] = [Math.min(region.top, y), Math.max(region.bottom, y + 1)];
      }
      return region;
    }, color);
  }

  /** Returns where a viewpoint at `eye`, with the default orientation and field of view, sees `point`. */
  async projectPoint(point: number[], eye: number[]): Promise<Pixel> {
    const { x, y, width, height } = await this.getBox("#picture");
    const scale = Math.min(width, height) / 2 / Math.tan(Math.PI / 8) / (eye[2] - point[2]);
    return { x: x + width / 2 + scale * (point[0] - eye[0]), y: y + height / 2 - scale * (point[1] - eye[1]) };
  }

  /** Lists text that overlaps other text, or that is cut off and cannot be scrolled into view. */
  async findLayoutFaults(): Promise<string[]> {
    await this.waitForFrame();
    return this.page.evaluate(() => {
      const faults: string[] = [];
      const items: { name: string; owner: Node; box: DOMRect }[] = [];
      const addItem = (name: string, owner: Node, parent: Element, rect: DOMRect): void => {
        let { left, right, top, bottom } = rect;
        if (left < -0.5 || right > innerWidth + 0.5) faults.push(`"${name}" is outside the window`);
        for (let ancestor: Element | null = parent; ancestor; ancestor = ancestor.parentElement) {
          const { overflow } = getComputedStyle(ancestor);
          if (overflow === "visible" && !ancestor.matches("td, th, button")) continue;
          const clip = ancestor.getBoundingClientRect();
          const isCutVertically = overflow === "hidden" && (top < clip.top - 0.5 || bottom > clip.bottom + 0.5);
          if (left < clip.left - 0.5 || right > clip.right + 0.5 || isCutVertically) faults.push(`"${name}" is clipped`);
          [left, right] = [Math.max(left, clip.left), Math.min(right, clip.right)];
          [top, bottom] = [Math.max(top, clip.top), Math.min(bottom, clip.bottom)];
        }
        if (bottom > top) items.push({ name, owner, box: new DOMRect(left, top, right - left, bottom - top) });
      };
      const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        const [text, parent] = [node.textContent?.trim(), node.parentElement];
        if (!text || !parent?.checkVisibility({ visibilityProperty: true }) || parent.closest("select")) continue;
        const range = document.createRange();
        range.selectNodeContents(node);
        for (const rect of range.getClientRects()) addItem(text, node, parent, rect);
      }
      for (const control of document.querySelectorAll("input, select")) {
        if (!control.checkVisibility() || !control.parentElement) continue;
        addItem(`#${control.id}`, control, control.parentElement, control.getBoundingClientRect());
        if (control.scrollWidth > control.clientWidth + 1) faults.push(`#${control.id} is too narrow`);
      }
      items.forEach(({ name, owner, box }, index) => {
        for (const other of items.slice(0, index)) {
          const width = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
          const height = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
          if (owner !== other.owner && width > 0.5 && height > 1) faults.push(`"${name}" overlaps "${other.name}"`);
        }
      });
      return faults;
    });
  }
}
