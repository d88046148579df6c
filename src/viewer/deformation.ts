// Evaluates animated points, morph targets and skins, as geometry/deformable_mesh.hpp defines them.
import { type BufferGeometry, Matrix3, Matrix4, Vector3 } from "three";

import type { ArrayStore, Track } from "./array_store.ts";
import type { DeformationData, SkinData } from "./page_data.ts";
import type { Row } from "./recording.ts";

const vector = new Vector3();

export class Deformation {
  readonly #data: DeformationData;
  readonly #store: ArrayStore;
  readonly #rows: Row[];
  readonly #sourcePoints: Track;
  readonly #morphWeights: Track;
  readonly #points: Float64Array;
  readonly #jointMatrices: Matrix4[];

  constructor(data: DeformationData, store: ArrayStore, rows: Row[], points: Track, morphWeights: Track) {
    this.#data = data;
    this.#store = store;
    this.#rows = rows;
    this.#sourcePoints = points;
    this.#morphWeights = morphWeights;
    this.#points = new Float64Array(3 * data.pointCount);
    this.#jointMatrices = data.skin?.jointRows.map(() => new Matrix4()) ?? [];
  }

  /**
   * Writes the vertices to `geometry`. `matrix` is the pose of the shape's row; for a skin it is
   * replaced by one whose origin is a vertex, which keeps float32 precise far from the origin.
   */
  apply(sample: number, geometry: BufferGeometry, matrix: Matrix4): void {
    const points = this.#points;
    for (let i = 0; i < points.length; i++) points[i] = this.#sourcePoints.getValue(sample, i);
    this.#addMorphTargets(sample, false);
    const origin = new Vector3();
    if (this.#data.skin) {
      this.#applySkin(sample, this.#data.skin);
      this.#addMorphTargets(sample, true);
      const { spaceRow } = this.#data.skin;
      if (spaceRow === undefined) matrix.identity();
      else matrix.multiply(this.#rows[spaceRow].getMatrix(sample).invert());
      matrix.multiply(new Matrix4().makeTranslation(origin.fromArray(points)));
    }
    const positions = geometry.getAttribute("position");
    this.#store.getArray(this.#data.pointIndices).forEach((point, vertex) => {
      vector.fromArray(points, 3 * point).sub(origin);
      positions.setXYZ(vertex, vector.x, vector.y, vector.z);
    });
    positions.needsUpdate = true;
    if (geometry.hasAttribute("normal")) geometry.computeVertexNormals();
    geometry.computeBoundingSphere();
  }

  #addMorphTargets(sample: number, isAfterSkinning: boolean): void {
    this.#data.morphTargets.forEach(({ points, offsets, joint }, target) => {
      const weight = this.#morphWeights.getValue(sample, target);
      if (weight === 0 || (joint !== undefined) !== isAfterSkinning) return;
      const axes = joint === undefined ? new Matrix3() : new Matrix3().setFromMatrix4(this.#jointMatrices[joint]);
      axes.multiplyScalar(weight);
      const offsetValues = this.#store.getArray(offsets);
      this.#store.getArray(points).forEach((point, i) => {
        vector.fromArray(offsetValues, 3 * i).applyMatrix3(axes);
        for (let k = 0; k < 3; k++) this.#points[3 * point + k] += vector.getComponent(k);
      });
    });
  }

  #applySkin(sample: number, skin: SkinData): void {
    const [inverseBindMatrices, offsets, joints, weights] = [
      skin.inverseBindMatrices, skin.influenceOffsets, skin.joints, skin.weights,
    ].map((id) => this.#store.getArray(id));
    const inverseBind = new Matrix4();
    this.#jointMatrices.forEach((matrix, joint) => {
      this.#rows[skin.jointRows[joint]].getMatrix(sample, matrix);
      matrix.multiply(inverseBind.fromArray(inverseBindMatrices, 16 * joint));
    });
    const sum = new Vector3();
    for (let point = 0; point < this.#data.pointCount; point++) {
      sum.set(0, 0, 0);
      for (let i = offsets[point]; i < offsets[point + 1]; i++) {
        vector.fromArray(this.#points, 3 * point).applyMatrix4(this.#jointMatrices[joints[i]]);
        sum.addScaledVector(vector, weights[i]);
      }
      sum.toArray(this.#points, 3 * point);
    }
  }
}
