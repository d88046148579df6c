// The three.js objects for the shapes of a recording.
import {
  BufferAttribute, BufferGeometry, Color, DoubleSide, FrontSide, Group, LineBasicMaterial, LineSegments,
  type Material, Mesh, MeshLambertMaterial, Points, PointsMaterial, type Raycaster, Sphere, SRGBColorSpace,
} from "three";

import type { ArrayStore, Track } from "./array_store.ts";
import { secondSceneColor } from "./colors.ts";
import { Deformation } from "./deformation.ts";
import type { MeshData } from "./page_data.ts";
import type { Recording, Row } from "./recording.ts";

type Drawable = Mesh | LineSegments | Points;

const objectTypes: Record<MeshData["topology"], new (geometry: BufferGeometry, material: Material) => Drawable> =
  { faces: Mesh, lines: LineSegments, points: Points };

function createGeometry(mesh: MeshData, store: ArrayStore): BufferGeometry {
  const geometry = new BufferGeometry();
  for (const [name, id] of Object.entries({ position: mesh.positions, normal: mesh.normals, color: mesh.colors })) {
    const values = Float32Array.from(store.getArray(id));
    if (values.length === 0) continue;
    const color = new Color();
    for (let i = 0; name === "color" && i < values.length; i += 3) {
      color.fromArray(values, i).convertSRGBToLinear().toArray(values, i);
    }
    geometry.setAttribute(name, new BufferAttribute(values, 3));
  }
  geometry.setIndex(new BufferAttribute(store.getArray(mesh.indices), 1));
  geometry.computeBoundingSphere();
  return geometry;
}

/** A material whose colors follow a track. The second scene's materials are tinted and translucent. */
class AnimatedMaterial {
  readonly material: MeshLambertMaterial | LineBasicMaterial | PointsMaterial;
  readonly #track: Track;
  readonly #isOverlay: boolean;

  constructor(mesh: MeshData, hasVertexColors: boolean, track: Track, isOverlay: boolean) {
    this.#track = track;
    this.#isOverlay = isOverlay;
    const vertexColors = hasVertexColors && !isOverlay;
    if (mesh.topology === "faces") {
      this.material = new MeshLambertMaterial({
        vertexColors,
        side: mesh.twoSided ? DoubleSide : FrontSide,
        // Where the two scenes coincide, the first one is in front.
        polygonOffset: isOverlay,
        polygonOffsetFactor: 1,
        polygonOffsetUnits: 1,
      });
    } else if (mesh.topology === "lines") {
      this.material = new LineBasicMaterial({ vertexColors });
    } else {
      this.material = new PointsMaterial({ vertexColors, size: 3, sizeAttenuation: false });
    }
  }

  update(sample: number): void {
    const { material } = this;
    const [diffuse, emissive] = [0, 3].map((component) =>
      new Color().setRGB(...this.#track.getVector(sample, component).toArray(), SRGBColorSpace));
    if (this.#isOverlay) {
      diffuse.set(secondSceneColor);
      emissive.copy(diffuse).multiplyScalar(0.15);
    } else if (material.vertexColors) {
      diffuse.set(0xffffff);
    } else if (!(material instanceof MeshLambertMaterial) && emissive.getHex() !== 0) {
      diffuse.copy(emissive); // Lines and points are unlit.
    }
    material.color.copy(diffuse);
    if (material instanceof MeshLambertMaterial) material.emissive.copy(emissive);
    material.opacity = this.#track.getValue(sample, 6) * (this.#isOverlay ? 0.45 : 1);
    if (material.transparent !== material.opacity < 1) {
      material.transparent = !material.transparent;
      material.depthWrite = !material.transparent;
      material.needsUpdate = true;
    }
  }
}

interface Shape {
  object: Drawable;
  row: Row | undefined;
  visible: Track;
  deformation: Deformation | undefined;
}

export class Shapes extends Group {
  /** The approximate cost of `setSample`, in deformed vertices. */
  readonly updateCost: number;
  readonly #shapes: Shape[] = [];
  readonly #materials = new Map<string, AnimatedMaterial>();
  #sample = -1;

  constructor(recording: Recording) {
    super();
    recording.page.scenes.forEach((_, side) => { this.#addScene(recording, side); });
    this.updateCost = this.#shapes.reduce((sum, { object, deformation }) =>
      sum + 10 + (deformation ? object.geometry.getAttribute("position").count : 0), 1);
  }

  setSample(sample: number): void {
    if (sample === this.#sample) return;
    this.#sample = sample;
    for (const material of this.#materials.values()) material.update(sample);
    for (const { object, row, visible, deformation } of this.#shapes) {
      object.visible = visible.getValue(sample) !== 0;
      if (!object.visible) continue;
      row?.getMatrix(sample, object.matrix);
      deformation?.apply(sample, object.geometry, object.matrix);
      object.matrixWorldNeedsUpdate = true;
    }
  }

  /** Returns the world-space bounding sphere of each visible shape at the current sample. */
  getBoundingSpheres(): Sphere[] {
    return this.#shapes.flatMap(({ object: { visible, geometry, matrix } }) =>
      visible ? [(geometry.boundingSphere?.clone() ?? new Sphere()).applyMatrix4(matrix)] : []);
  }

  /** Returns the row of the nearest visible surface on the ray. */
  pickRow(raycaster: Raycaster): Row | undefined {
    const surfaces = this.children.filter((object) => object.visible && object instanceof Mesh);
    const hit = raycaster.intersectObjects(surfaces).at(0);
    return this.#shapes.find(({ object }) => object === hit?.object)?.row;
  }

  #addScene({ page, store, scenario, rowsBySide }: Recording, side: number): void {
    const { meshes, shapes, worldMatrix } = page.scenes[side];
    const rows = rowsBySide[side];
    const geometries = meshes.map((mesh) => createGeometry(mesh, store));
    shapes.forEach(({ row, mesh: meshIndex, deformation: data }, index) => {
      const { visible, material: materialId, points, morphWeights } = scenario.scenes[side].shapes[index];
      const mesh = meshes[meshIndex];
      const geometry = data ? geometries[meshIndex].clone() : geometries[meshIndex];
      const hasColors = geometry.hasAttribute("color");
      const key = [side, mesh.topology, mesh.twoSided, hasColors, materialId].join();
      const material =
        this.#materials.get(key) ?? new AnimatedMaterial(mesh, hasColors, store.getTrack(materialId, 7), side > 0);
      this.#materials.set(key, material);

      const object = new objectTypes[mesh.topology](geometry, material.material);
      object.matrixAutoUpdate = false;
      object.matrix.fromArray(worldMatrix);
      this.add(object);
      const deformation = data && points !== undefined && morphWeights !== undefined
        ? new Deformation(data, store, rows, store.getTrack(points, 3 * data.pointCount),
          store.getTrack(morphWeights, data.morphTargets.length))
        : undefined;
      this.#shapes.push({ object, row: row < 0 ? undefined : rows[row], visible: store.getTrack(visible, 1), deformation });
    });
  }
}
