import { Box2, Vector2 } from "three";

import type { CameraRig } from "./camera_rig.ts";
import { createElement, getElement } from "./dom.ts";
import type { Recording, Row } from "./recording.ts";

/** With more named rows than this, only the selected row has a tag. */
const maxTagCount = 60;
const tagOffset = new Vector2(10, 6);

/** The labels in the 3D view. A tag that would overlap an earlier one is hidden. */
export class NameTags {
  readonly #container = getElement("tags");
  readonly #tags = new Map<Row, HTMLElement>();
  readonly #namedRows: Row[];

  constructor({ listedRows }: Recording) {
    const namedRows = listedRows.filter((row) => !row.data.label.includes("#"));
    this.#namedRows = namedRows.length > maxTagCount ? [] : namedRows;
    this.#container.replaceChildren();
  }

  findRow(tag: EventTarget | null): Row | undefined {
    return [...this.#tags].find(([, element]) => element === tag)?.[0];
  }

  update(sample: number, selected: Row | undefined, rig: CameraRig, isEnabled: boolean): void {
    const rows = new Set(isEnabled ? [...(selected ? [selected] : []), ...this.#namedRows] : []);
    for (const row of rows) this.#getTag(row).classList.toggle("selected", row === selected);
    // All sizes are read before any position is written, so that the layout is computed once.
    const boxes = new Map<Row, Box2>();
    const limit = new Vector2(this.#container.clientWidth, this.#container.clientHeight);
    for (const row of rows) {
      const anchor = rig.projectPoint(row.getPosition(sample));
      if (!anchor) continue;
      const { offsetWidth, offsetHeight } = this.#getTag(row);
      const size = new Vector2(offsetWidth + 1, offsetHeight + 1);
      const corner = anchor.add(tagOffset).min(limit.clone().sub(size)).floor();
      const box = new Box2(corner, size.add(corner));
      if (!boxes.values().some((other) => other.intersectsBox(box))) boxes.set(row, box);
    }
    for (const [row, tag] of this.#tags) {
      const corner = boxes.get(row)?.min;
      tag.style.visibility = corner ? "" : "hidden";
      if (corner) tag.style.translate = `${corner.x}px ${corner.y}px`;
    }
  }

  #getTag(row: Row): HTMLElement {
    const tag = this.#tags.get(row) ?? this.#container.appendChild(createElement("span", "", row.data.label));
    this.#tags.set(row, tag);
    return tag;
  }
}
