// The rows and times of one scenario.
import { Matrix4, Vector3 } from "three";

import type { ArrayStore, NumberArray, Track } from "./array_store.ts";
import { neutralColor, secondSceneColor, trailColors } from "./colors.ts";
import { computeRange, estimateNoise } from "./number_format.ts";
import type { PageData, RowData, ScenarioData } from "./page_data.ts";

/** The first component of each part of a pose track. Only rows with a center have `origin`. */
export const poseComponents = { position: 0, axes: 3, rotation: 12, scale: 16, origin: 19 };

const axisVectors = [new Vector3(), new Vector3(), new Vector3()] as const;

export class Row {
  readonly data: RowData;
  /** 0 for the first scene, 1 for the second. */
  readonly side: number;
  readonly poses: Track;
  /** Whether the position changes by more than rounding error. */
  readonly isTranslating: boolean;
  parent: Row | undefined;
  partner: Row | undefined;
  /** See `ScenarioComparison.deltas`. */
  deltas: Track | undefined;
  /** Whether the comparison reports the row. */
  isDifferent: boolean;
  fieldOfView: Track | undefined;
  color = neutralColor;
  readonly #geometryMatrix: Matrix4;

  constructor(data: RowData, side: number, poses: Track, geometryMatrix: Matrix4) {
    this.#geometryMatrix = geometryMatrix;
    this.data = data;
    this.side = side;
    this.poses = poses;
    this.isDifferent = data.isUnpaired === true;
    const ranges = [0, 1, 2].map((i) => computeRange(poses.getSeries(poseComponents.position + i)));
    this.isTranslating = ranges.some(({ low, high }) => high - low > estimateNoise(ranges));
  }

  get isViewpoint(): boolean {
    return this.data.description !== undefined;
  }

  /** The row that represents this one in the node list. */
  get listedRow(): Row {
    return this.side === 0 ? this : (this.partner ?? this);
  }

  getPosition(sample: number, result?: Vector3): Vector3 {
    return this.poses.getVector(sample, poseComponents.position, result);
  }

  getAxis(sample: number, axis: number, result?: Vector3): Vector3 {
    return this.poses.getVector(sample, poseComponents.axes + 3 * axis, result);
  }

  /** Maps the row's geometry to the world. */
  getMatrix(sample: number, result = new Matrix4()): Matrix4 {
    axisVectors.forEach((vector, axis) => this.getAxis(sample, axis, vector));
    result.makeBasis(...axisVectors);
    const origin = this.data.hasCenter ? poseComponents.origin : poseComponents.position;
    return result.setPosition(this.poses.getVector(sample, origin, axisVectors[0])).multiply(this.#geometryMatrix);
  }

  isPoseDifferent(sample: number): boolean {
    return this.deltas?.getValue(sample) === 1;
  }
}

export class Recording {
  readonly page: PageData;
  readonly store: ArrayStore;
  readonly scenario: ScenarioData;
  readonly times: NumberArray;
  readonly frames: NumberArray;
  /** The median time between two samples, in seconds. */
  readonly timeStep: number;
  readonly rowsBySide: Row[][];
  readonly rows: Row[];
  /** One row for each pair, and every row without a partner. */
  readonly listedRows: Row[];

  constructor(page: PageData, store: ArrayStore, scenario: ScenarioData) {
    this.page = page;
    this.store = store;
    this.scenario = scenario;
    this.times = store.getArray(scenario.times);
    this.frames = store.getArray(scenario.frames);
    const steps = this.times.slice(1).map((time, i) => time - this.times[i]).sort();
    this.timeStep = steps.length > 0 ? steps[steps.length >> 1] : 1;
    this.rowsBySide = page.scenes.map((_, side) => this.#createRows(side));
    this.rows = this.rowsBySide.flat();
    this.#pairRows();
    this.listedRows = this.rows.filter((row) => row.listedRow === row);

    let colorIndex = 0;
    for (const row of this.rows) {
      if (scenario.comparison) row.color = row.side === 0 ? trailColors[0] : secondSceneColor;
      else if (row.isTranslating) row.color = trailColors[colorIndex++ % trailColors.length];
    }
  }

  get lastSample(): number {
    return this.times.length - 1;
  }

  /** Returns the last sample at or before `time`, or else the first. */
  findSampleBefore(time: number): number {
    let [low, high] = [0, this.times.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.times[middle] <= time) low = middle;
      else high = middle;
    }
    return low;
  }

  findNearestSample(time: number): number {
    const before = this.findSampleBefore(time);
    const after = Math.min(before + 1, this.lastSample);
    return this.times[after] - time < time - this.times[before] ? after : before;
  }

  /** Whether the recording omits a long interval after `sample`, to reach a late difference. */
  hasGapAfter(sample: number): boolean {
    return sample < this.lastSample && this.times[sample + 1] - this.times[sample] > 100 * this.timeStep;
  }

  #createRows(side: number): Row[] {
    const { poses, fieldsOfView } = this.scenario.scenes[side];
    const geometryMatrix = new Matrix4().fromArray(this.page.scenes[side].geometryMatrix);
    const rows = this.page.scenes[side].rows.map((data, index) => {
      const componentCount = poseComponents.origin + (data.hasCenter ? 3 : 0);
      const row = new Row(data, side, this.store.getTrack(poses[index], componentCount), geometryMatrix);
      const fieldOfView = fieldsOfView[index];
      if (fieldOfView !== undefined) row.fieldOfView = this.store.getTrack(fieldOfView, 1);
      return row;
    });
    for (const row of rows) row.parent = row.data.parent < 0 ? undefined : rows[row.data.parent];
    return rows;
  }

  #pairRows(): void {
    const { comparison } = this.scenario;
    if (!comparison) return;
    const [firstRows, secondRows] = this.rowsBySide;
    for (const index of comparison.differingRows) firstRows[index].isDifferent = true;
    secondRows.forEach((second, index) => {
      const deltas = comparison.deltas[index];
      if (second.data.partner === undefined || deltas === undefined) return;
      const first = firstRows[second.data.partner];
      [first.partner, second.partner] = [second, first];
      first.deltas = second.deltas = this.store.getTrack(deltas, 2);
      second.isDifferent = first.isDifferent;
    });
  }
}
