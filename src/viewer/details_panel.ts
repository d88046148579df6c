// The numbers and curves of the selected row.
import type { NumberArray } from "./array_store.ts";
import { Chart, type Curve } from "./chart.ts";
import { axisColors, differenceColor } from "./colors.ts";
import { createElement, getElement } from "./dom.ts";
import { NumberTable } from "./number_table.ts";
import { poseComponents, type Recording, type Row } from "./recording.ts";

const axisNames = ["X", "Y", "Z"];

function getVectorSeries(row: Row, firstComponent: number): NumberArray[] {
  return [0, 1, 2].map((i) => row.poses.getSeries(firstComponent + i));
}

function createPoseTable(row: Row): NumberTable {
  const { position, rotation, scale, axes } = poseComponents;
  const axisLength = Math.max(...[0, 1, 2].map((axis) => row.getAxis(0, axis).length()));
  return new NumberTable([
    { name: "Position", components: getVectorSeries(row, position) },
    { name: "Rotation", components: getVectorSeries(row, rotation), noise: 1e-5 },
    { name: "by (rad)", components: [row.poses.getSeries(rotation + 3)], noise: 1e-12 },
    { name: "Scale", components: getVectorSeries(row, scale) },
    ...axisNames.map((name, axis) => (
      { name: `${name} axis`, components: getVectorSeries(row, axes + 3 * axis), noise: 1e-5 * axisLength })),
  ]);
}

export class DetailsPanel {
  readonly #recording: Recording;
  readonly #seek: (sample: number) => void;
  readonly #parts: (NumberTable | Chart)[] = [];
  readonly #numbers = getElement("numbers");
  readonly #curves = getElement("curves");

  constructor(recording: Recording, row: Row, seek: (sample: number) => void) {
    this.#recording = recording;
    this.#seek = seek;
    getElement("selected").textContent = row.data.label;
    getElement("location").textContent =
      `${row.data.type} at ${row.data.location}${row.data.isUnpaired ? ", in this scene only" : ""}`;
    for (const id of ["numbers", "curves", "copy-status"]) getElement(id).replaceChildren();

    this.#addDifference(row);
    const rows = row.partner ? [row, row.partner] : [row];
    for (const shown of rows) {
      const space = shown.data.hasCenter ? "world space, at its center" : "world space";
      const renamed = shown.data.label === row.data.label ? "" : ` (${shown.data.label})`;
      const title = recording.scenario.comparison
        ? `${recording.page.scenes[shown.side].name}${renamed}, in ${space}`
        : `In ${space}`;
      this.#addTable(title, shown.side > 0 ? "second" : "", createPoseTable(shown));
    }

    const addVectorChart = (title: string, firstComponent: number): void => {
      this.#addChart(title, axisColors.map((color, i) => (
        { name: "xyz"[i], color, series: rows.map(({ poses }) => poses.getSeries(firstComponent + i)) })));
    };
    addVectorChart("Position (m)", poseComponents.position);
    addVectorChart("Scale", poseComponents.scale);
    axisNames.forEach((name, axis) => { addVectorChart(`${name} axis`, poseComponents.axes + 3 * axis); });
    if (!this.#curves.hasChildNodes()) this.#curves.append(createElement("h3", "", "The pose is constant."));
  }

  setSample(sample: number): void {
    for (const part of this.#parts) part.setSample(sample);
  }

  #addDifference(row: Row): void {
    const { partner, deltas } = row;
    if (!partner || !deltas) return;
    const distances = Float64Array.from(this.#recording.times, (_, sample) =>
      row.getPosition(sample).distanceTo(partner.getPosition(sample)));
    const angles = deltas.getSeries(1);
    this.#addTable("Difference in this frame", "", new NumberTable([
      { name: "Distance (m)", components: [distances] },
      { name: "Angle (rad)", components: [angles] },
    ]));
    if (!row.isDifferent) return;
    this.#addChart("Distance between the scenes (m)", [{ name: "distance", color: differenceColor, series: [distances] }]);
    this.#addChart("Angle between the scenes (rad)", [{ name: "angle", color: differenceColor, series: [angles] }]);
  }

  #addTable(title: string, className: string, table: NumberTable): void {
    this.#numbers.append(createElement("h3", className, title), table.element);
    this.#parts.push(table);
  }

  #addChart(title: string, curves: Curve[]): void {
    if (!Chart.isVarying(curves)) return;
    const chart = new Chart(title, curves, this.#recording, this.#seek);
    this.#curves.append(chart.element);
    this.#parts.push(chart);
  }
}
