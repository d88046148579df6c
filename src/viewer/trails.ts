import { BufferAttribute, BufferGeometry, Group, Line, LineBasicMaterial, Vector3 } from "three";

import type { Recording, Row } from "./recording.ts";

type TrailLine = Line<BufferGeometry, LineBasicMaterial>;

/** The whole path of each row as a faint line, and its most recent part as a bright one. */
export class Trails extends Group {
  readonly #trails: { row: Row; whole: TrailLine; recent: TrailLine }[];
  readonly #recentSampleCount: number;

  constructor({ rows, times }: Recording) {
    super();
    this.#recentSampleCount = Math.ceil(times.length / 6);
    this.#trails = rows
      .filter((row) => row.isTranslating && (row.listedRow === row || row.isDifferent))
      .map((row) => {
        // Offsets from the start of the path keep float32 precise far from the origin.
        const [start, position] = [row.getPosition(0), new Vector3()];
        const offsets = new BufferAttribute(new Float32Array(3 * times.length), 3);
        times.forEach((_, sample) => row.getPosition(sample, position).sub(start).toArray(offsets.array, 3 * sample));
        const [whole, recent] = [0, 1].map(() => {
          const material = new LineBasicMaterial({ color: row.color, transparent: true, depthWrite: false });
          const line = new Line(new BufferGeometry().setAttribute("position", offsets), material);
          line.position.copy(start);
          this.add(line);
          return line;
        });
        return { row, whole, recent };
      });
  }

  update(sample: number, selected: Row | undefined): void {
    const firstSample = Math.max(0, sample - this.#recentSampleCount);
    const opacity = Math.min(1, Math.max(0.3, 10 / this.#trails.length));
    for (const { row, whole, recent } of this.#trails) {
      const isSelected = row.listedRow === selected;
      // The trails of all joints would hide the character.
      whole.visible = recent.visible = isSelected || !row.data.isJoint;
      whole.material.opacity = isSelected ? 0.6 : 0.3 * opacity;
      recent.material.opacity = isSelected ? 1 : opacity;
      recent.geometry.setDrawRange(firstSample, sample - firstSample + 1);
    }
  }
}
