// Lines that are rebuilt for every frame and drawn in front of the shapes.
import { BufferAttribute, BufferGeometry, Color, LineBasicMaterial, LineSegments, Vector3 } from "three";

import type { CameraRig } from "./camera_rig.ts";
import { axisColors, boneColor, differenceColor, secondSceneColor } from "./colors.ts";
import type { Recording, Row } from "./recording.ts";

/** Three axes, a bone, and a diamond with a line to the partner. */
const maxLinesPerRow = 9;

export class Markers extends LineSegments<BufferGeometry, LineBasicMaterial> {
  readonly #recording: Recording;
  readonly #rig: CameraRig;
  #vertexCount = 0;

  constructor(recording: Recording, rig: CameraRig) {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true }));
    this.#recording = recording;
    this.#rig = rig;
    for (const name of ["position", "color"]) {
      const values = new Float32Array(6 * maxLinesPerRow * recording.rows.length);
      this.geometry.setAttribute(name, new BufferAttribute(values, 3));
    }
    this.frustumCulled = false;
    this.renderOrder = 1;
  }

  update(sample: number, selected: Row | undefined, layers: { axes: boolean; bones: boolean }): void {
    // Offsets from the camera keep float32 precise far from the origin.
    this.position.copy(this.#rig.camera.position);
    this.#vertexCount = 0;
    if (layers.bones) this.#addBones(sample);
    if (layers.axes) this.#addAxes(sample, selected);
    this.#addDifferences(sample);
    this.geometry.setDrawRange(0, this.#vertexCount);
    for (const name of ["position", "color"]) this.geometry.getAttribute(name).needsUpdate = true;
  }

  #addLine(start: Vector3, end: Vector3, color: Color): void {
    const { position: origin, geometry } = this;
    for (const { x, y, z } of [start, end]) {
      geometry.getAttribute("position").setXYZ(this.#vertexCount, x - origin.x, y - origin.y, z - origin.z);
      geometry.getAttribute("color").setXYZ(this.#vertexCount++, color.r, color.g, color.b);
    }
  }

  #addBones(sample: number): void {
    const colors = [new Color(boneColor), new Color(secondSceneColor)];
    for (const row of this.#recording.rows.toReversed()) {
      if (!row.data.isJoint || !row.parent?.data.isJoint) continue;
      this.#addLine(row.parent.getPosition(sample), row.getPosition(sample), colors[row.side]);
    }
  }

  /** Axes have a constant size on the screen, so they show direction and not scale. */
  #addAxes(sample: number, selected: Row | undefined): void {
    const colors = axisColors.map((color) => new Color(color));
    const { rows, listedRows } = this.#recording;
    for (const row of rows) {
      const position = row.getPosition(sample);
      const pixels = row.listedRow === selected ? 52 : row.data.isJoint || listedRows.length > 100 ? 7 : 22;
      const length = pixels * this.#rig.getMetersPerPixel(position);
      colors.forEach((color, axis) => {
        this.#addLine(position, row.getAxis(sample, axis).setLength(length).add(position), color);
      });
    }
  }

  #addDifferences(sample: number): void {
    const color = new Color(differenceColor);
    for (const row of this.#recording.listedRows) {
      if (!row.partner || !row.isPoseDifferent(sample)) continue;
      const position = row.getPosition(sample);
      this.#addLine(position, row.partner.getPosition(sample), color);
      const radius = (row.data.isJoint ? 6 : 13) * this.#rig.getMetersPerPixel(position);
      const corners = [[radius, 0], [0, radius], [-radius, 0], [0, -radius]].map(([x, y]) =>
        new Vector3(x, y, 0).applyQuaternion(this.#rig.camera.quaternion).add(position));
      corners.forEach((corner, i) => { this.#addLine(corner, corners[(i + 1) % 4], color); });
    }
  }
}
