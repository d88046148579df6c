// The JSON that tools/view embeds in the page.

/** An index into `PageData.arrays`. */
export type ArrayId = number;

/**
 * An array that stores a fixed number of components for every sample of a scenario, or only once if
 * they are constant. All samples of the first component come first.
 */
export type TrackId = ArrayId;

export type ElementType = "uint32" | "float32" | "float64";

export interface RowData {
  label: string;
  type: string;
  /** "FILE:LINE". */
  location: string;
  depth: number;
  /** The index of the parent row, or -1 if the page does not have it. */
  parent: number;
  /** Whether the row's position is its `center` rather than its origin. */
  hasCenter?: boolean;
  /** Whether the row is part of a skeleton. */
  isJoint?: boolean;
  /** Set only for a viewpoint. */
  description?: string;
  /** In the second scene, the index of the paired row of the first. */
  partner?: number;
  /** Whether the comparison found no row to pair it with. */
  isUnpaired?: boolean;
}

export interface MeshData {
  topology: "faces" | "lines" | "points";
  positions: ArrayId;
  /** This array and `colors` (sRGB) may be empty. */
  normals: ArrayId;
  colors: ArrayId;
  indices: ArrayId;
  twoSided: boolean;
}

export interface SkinData {
  jointRows: number[];
  /** The humanoid's row, if a Transform lies between it and the shape. */
  spaceRow?: number;
  /** Sixteen numbers for each joint, in column-major order. */
  inverseBindMatrices: ArrayId;
  /** The start of each point's entries in `joints` and `weights`, then the entry count. */
  influenceOffsets: ArrayId;
  joints: ArrayId;
  weights: ArrayId;
}

export interface MorphTargetData {
  points: ArrayId;
  offsets: ArrayId;
  /** If set, the offsets are added after skinning, along the axes of this joint. */
  joint?: number;
}

/** See geometry/deformable_mesh.hpp for the formula. */
export interface DeformationData {
  /** The point of each vertex of the mesh. */
  pointIndices: ArrayId;
  pointCount: number;
  morphTargets: MorphTargetData[];
  skin?: SkinData;
}

export interface ShapeData {
  /** -1 for the world. */
  row: number;
  mesh: number;
  deformation?: DeformationData;
}

export interface SceneData {
  name: string;
  rows: RowData[];
  meshes: MeshData[];
  shapes: ShapeData[];
  /** Converts the up axis of shapes outside all rows. Column-major. */
  worldMatrix: number[];
  /** Maps the geometry of a row to the row's space, in which the up axis is already converted. */
  geometryMatrix: number[];
}

export interface ShapeTracks {
  /** 0 or 1. */
  visible: TrackId;
  /** Diffuse sRGB, emissive sRGB, opacity. */
  material: TrackId;
  /** These two are set if the shape has a deformation. */
  points?: TrackId;
  morphWeights?: TrackId;
}

export interface SceneTracks {
  /** For each row, the components of `poseComponents` in recording.ts. */
  poses: TrackId[];
  /** By row index, for viewpoints. */
  fieldsOfView: Record<number, TrackId | undefined>;
  shapes: ShapeTracks[];
}

/** A sentence of the comparison's result, and the scenario, time and row that it refers to. */
export interface VerdictLine {
  text: string;
  scenario?: number;
  time?: number;
  row?: { side: number; index: number };
}

export interface ScenarioComparison {
  isDifferent: boolean;
  lines: VerdictLine[];
  /** Rows of the first scene that differ at any compared time, even one that the page omits. */
  differingRows: number[];
  /** By row index in the second scene: whether the poses differ (0 or 1), and their angle. */
  deltas: Record<number, TrackId | undefined>;
}

export interface ScenarioData {
  name: string;
  /** How the scenario starts motion, such as "click". Empty for the idle scenario. */
  action: string;
  times: ArrayId;
  frames: ArrayId;
  scenes: SceneTracks[];
  comparison?: ScenarioComparison;
}

export interface PageData {
  scenes: SceneData[];
  scenarios: ScenarioData[];
  initialScenario: number;
  /** Set for a comparison: the verdict of `orrery diff`. */
  alike?: boolean;
  notes: string[];
  arrays: [type: ElementType, byteOffset: number, length: number][];
  /** The little-endian bytes of all arrays, compressed with zlib and encoded in base64. */
  buffer: string;
}
