import { Vector3 } from "three";

import type { ArrayId, PageData, TrackId } from "./page_data.ts";

const arrayTypes = { uint32: Uint32Array, float32: Float32Array, float64: Float64Array };

export type NumberArray = Uint32Array | Float32Array | Float64Array;

/** A fixed number of components that may change from sample to sample. */
export class Track {
  readonly isConstant: boolean;
  readonly #values: NumberArray;
  readonly #sampleCount: number;

  constructor(values: NumberArray, componentCount: number) {
    this.#values = values;
    this.#sampleCount = values.length / componentCount;
    this.isConstant = values.length <= componentCount;
  }

  getValue(sample: number, component = 0): number {
    return this.#values[component * this.#sampleCount + (this.isConstant ? 0 : sample)];
  }

  /** Returns three consecutive components. */
  getVector(sample: number, firstComponent: number, result = new Vector3()): Vector3 {
    return result.set(
      this.getValue(sample, firstComponent),
      this.getValue(sample, firstComponent + 1),
      this.getValue(sample, firstComponent + 2),
    );
  }

  /** Returns all samples of one component; a constant track has one. */
  getSeries(component: number): NumberArray {
    return this.#values.subarray(component * this.#sampleCount, (component + 1) * this.#sampleCount);
  }
}

/** The decompressed arrays of a page. */
export class ArrayStore {
  readonly #arrays: NumberArray[];

  static async decode(page: PageData): Promise<ArrayStore> {
    const compressed = new Blob([Uint8Array.fromBase64(page.buffer)]).stream();
    const response = new Response(compressed.pipeThrough(new DecompressionStream("deflate")));
    return new ArrayStore(page, await response.arrayBuffer());
  }

  private constructor(page: PageData, buffer: ArrayBuffer) {
    this.#arrays = page.arrays.map(([type, offset, length]) => new arrayTypes[type](buffer, offset, length));
  }

  getArray(id: ArrayId): NumberArray {
    return this.#arrays[id];
  }

  getTrack(id: TrackId, componentCount: number): Track {
    return new Track(this.#arrays[id], componentCount);
  }
}
