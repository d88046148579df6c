// The extent of a recording, and the grid that shows its scale.
import { Box3, GridHelper, Sphere, Vector3 } from "three";

import type { Recording } from "./recording.ts";
import type { Shapes } from "./shapes.ts";

export interface Bounds {
  sphere: Sphere;
  /** What the opening view shows: the skeletons, if they would be tiny in `sphere`. */
  focus: Sphere;
  /** Whether the rows move in the XY plane, as KeplerTranslation's orbits do by default. */
  isInXyPlane: boolean;
}

/**
 * Encloses all row positions, and the shapes at evenly spaced samples and at `currentSample`.
 * Viewpoints are far from the content, so they count only if there is nothing else.
 */
export function computeBounds(recording: Recording, shapes: Shapes, currentSample: number): Bounds {
  const { rows, times, lastSample } = recording;
  const stride = Math.ceil(times.length / Math.max(2, Math.min(500, 300_000 / shapes.updateCost)));
  const samples = [...times.keys()].filter((sample) => sample % stride === 0);
  const spheres = [...samples, lastSample, currentSample].flatMap((sample) => {
    shapes.setSample(sample);
    return shapes.getBoundingSpheres();
  });
  const contentRows = rows.filter((row) => !row.isViewpoint);
  const [pathBox, jointBox] = [new Box3(), new Box3()];
  for (const row of contentRows.length + spheres.length > 0 ? contentRows : rows) {
    for (let sample = 0; sample <= (row.isTranslating ? lastSample : 0); sample++) {
      spheres.push(new Sphere(row.getPosition(sample), 0));
      if (row.data.isJoint) jointBox.expandByPoint(row.getPosition(sample));
      else if (row.isTranslating) pathBox.expandByPoint(row.getPosition(sample));
    }
  }

  const [box, sphereBox] = [new Box3(), new Box3()];
  for (const sphere of spheres) box.union(sphere.getBoundingBox(sphereBox));
  const center = box.getCenter(new Vector3());
  const radius = spheres.reduce((max, sphere) => Math.max(max, sphere.center.distanceTo(center) + sphere.radius), 0);
  const sphere = new Sphere(center, radius || Math.max(1, 1e-12 * center.length()));
  const skeletons = jointBox.getBoundingSphere(new Sphere());
  const isSkeletonTiny = rows.some((row) => row.data.isJoint && row.isTranslating) &&
    skeletons.radius < radius / 2.5 && skeletons.radius > radius / 100;
  const size = pathBox.getSize(new Vector3());
  return {
    sphere,
    focus: isSkeletonTiny ? skeletons : sphere,
    isInXyPlane: size.z < 0.4 * Math.min(size.x, size.y) && size.y > radius,
  };
}

export function createGrid({ sphere, isInXyPlane }: Bounds): { grid: GridHelper; cellSize: number } {
  const cellSize = 10 ** Math.round(Math.log10(sphere.radius / 8));
  const cellCount = 2 * Math.ceil(sphere.radius / cellSize);
  const grid = new GridHelper(cellCount * cellSize, cellCount, 0x283142, 0x283142);
  grid.position.copy(sphere.center).divideScalar(cellSize).round().multiplyScalar(cellSize);
  const normal = isInXyPlane ? "z" : "y";
  if (Math.abs(grid.position[normal]) < 1.5 * sphere.radius) grid.position[normal] = 0;
  if (isInXyPlane) grid.rotation.x = Math.PI / 2;
  // Drawn first and without depth, it neither hides shapes nor z-fights with a floor.
  grid.material.depthWrite = false;
  grid.renderOrder = -1;
  return { grid, cellSize };
}
