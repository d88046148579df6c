// The 3D view and its toolbar.
import {
  type BufferGeometry, DirectionalLight, Group, HemisphereLight, type Material, type Object3D, Raycaster, Scene,
  Vector2, Vector3, WebGLRenderer,
} from "three";

import { type Bounds, computeBounds, createGrid } from "./bounds.ts";
import { CameraRig } from "./camera_rig.ts";
import { getCheckbox, getElement } from "./dom.ts";
import { Markers } from "./markers.ts";
import { NameTags } from "./name_tags.ts";
import { formatNumber } from "./number_format.ts";
import type { Recording, Row } from "./recording.ts";
import { Shapes } from "./shapes.ts";
import { Trails } from "./trails.ts";

/** In pixels. */
const pickRadius = 14;
const maxClickDistance = 5;

/** The objects that show one recording. */
class SceneContent extends Group {
  readonly recording: Recording;
  readonly shapes: Shapes;
  readonly trails: Trails;
  readonly markers: Markers;
  readonly tags: NameTags;
  readonly bounds: Bounds;
  readonly grid: Object3D;

  constructor(recording: Recording, rig: CameraRig) {
    super();
    this.recording = recording;
    this.shapes = new Shapes(recording);
    this.trails = new Trails(recording);
    this.markers = new Markers(recording, rig);
    this.tags = new NameTags(recording);
    this.bounds = computeBounds(recording, this.shapes, 0);
    const { grid, cellSize } = createGrid(this.bounds);
    this.grid = grid;
    getElement("grid-size").textContent = `grid: ${formatNumber(cellSize)} m`;
    this.add(grid, this.shapes, this.trails, this.markers);
  }

  releaseGpuResources(): void {
    this.traverse((object: Object3D & { geometry?: BufferGeometry; material?: Material }) => {
      object.geometry?.dispose();
      object.material?.dispose();
    });
  }
}

export interface SceneViewListener {
  requestRender(): void;
  selectRow(row: Row): void;
}

export class SceneView {
  readonly #surface = getElement("viewport");
  readonly #follow = getCheckbox("follow");
  /** Its values are indices into `Recording.listedRows`; the free camera's is empty. */
  readonly #viewpointMenu = getElement("viewpoint", HTMLSelectElement);
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #headlight = new DirectionalLight(0xffffff, 2);
  readonly #rig: CameraRig;
  #content: SceneContent;
  #sample = 0;
  #hasInitialCamera = true;

  /** Throws if the browser has no WebGL. */
  constructor(recording: Recording, listener: SceneViewListener) {
    const canvas = getElement("picture", HTMLCanvasElement);
    this.#renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#rig = new CameraRig(this.#surface, () => {
      this.#unbindViewpoint();
      listener.requestRender();
    });
    this.#content = new SceneContent(recording, this.#rig);
    this.#scene.add(new HemisphereLight(0xffffff, 0x777788, 1.1), this.#headlight, this.#content);
    this.#resetCamera();
    this.#connectToolbar(listener);
    this.#connectPicking(listener);
    canvas.addEventListener("webglcontextrestored", () => { listener.requestRender(); });
    new ResizeObserver(() => { listener.requestRender(); }).observe(this.#surface);
  }

  setRecording(recording: Recording): void {
    this.#content.removeFromParent().releaseGpuResources();
    this.#content = new SceneContent(recording, this.#rig);
    this.#scene.add(this.#content);
    if (this.#hasInitialCamera) this.#resetCamera();
  }

  render(sample: number, selected: Row | undefined): void {
    const { recording, shapes, trails, markers, tags, grid, bounds } = this.#content;
    const rig = this.#rig;
    const isShown = (layer: string): boolean => getCheckbox(`show-${layer}`).checked;
    this.#sample = sample;
    const viewpoint = this.#viewpointMenu.value;
    if (viewpoint) rig.applyViewpoint(recording.listedRows[Number(viewpoint)], sample, bounds.sphere);
    else if (selected && this.#follow.checked) rig.setTarget(selected.getPosition(sample));
    rig.updateProjection(bounds.sphere);
    this.#headlight.position.set(0.3, 0.5, 1).applyQuaternion(rig.camera.quaternion);

    shapes.visible = isShown("shapes");
    trails.visible = isShown("trails");
    grid.visible = isShown("grid");
    getElement("grid-size").style.visibility = grid.visible ? "" : "hidden";
    shapes.setSample(sample);
    trails.update(sample, selected);
    markers.update(sample, selected, { axes: isShown("axes"), bones: isShown("bones") });
    tags.update(sample, selected, rig, isShown("names"));

    const size = new Vector2(this.#surface.clientWidth, this.#surface.clientHeight);
    size.multiplyScalar(devicePixelRatio).round();
    if (!size.equals(this.#renderer.getSize(new Vector2()))) this.#renderer.setSize(size.x, size.y, false);
    this.#renderer.render(this.#scene, rig.camera);
  }

  #unbindViewpoint(): void {
    this.#viewpointMenu.value = "";
    this.#hasInitialCamera = false;
  }

  #resetCamera(): void {
    const { focus, isInXyPlane } = this.#content.bounds;
    this.#rig.setDirection(isInXyPlane ? new Vector3(0.25, 0.2, 1) : new Vector3(0.6, 0.6, 1));
    this.#rig.fitSphere(focus);
    this.#hasInitialCamera = true;
  }

  #connectToolbar(listener: SceneViewListener): void {
    const { rows, listedRows } = this.#content.recording;
    getElement("bones-option").hidden = !rows.some((row) => row.data.isJoint);
    listedRows.forEach(({ isViewpoint, data }, index) => {
      if (isViewpoint) this.#viewpointMenu.add(new Option(data.description || data.label, String(index)));
    });
    this.#viewpointMenu.hidden = this.#viewpointMenu.length === 1;
    this.#viewpointMenu.onchange = () => {
      this.#follow.checked = this.#hasInitialCamera = false;
    };
    this.#follow.onchange = () => { this.#unbindViewpoint(); };

    const actions = {
      fit: () => {
        const { recording, shapes } = this.#content;
        this.#follow.checked = false;
        this.#rig.fitSphere(computeBounds(recording, shapes, this.#sample).sphere);
      },
      reset: () => {
        this.#follow.checked = false;
        this.#resetCamera();
      },
      top: () => { this.#rig.setDirection(new Vector3(0, 1, 1e-3)); },
      front: () => { this.#rig.setDirection(new Vector3(0, 0, 1)); },
      side: () => { this.#rig.setDirection(new Vector3(1, 0, 0)); },
    };
    for (const [name, action] of Object.entries(actions)) {
      getElement(`camera-${name}`).onclick = () => {
        this.#unbindViewpoint();
        action();
      };
    }
    for (const type of ["click", "change"]) {
      getElement("toolbar").addEventListener(type, () => { listener.requestRender(); });
    }
  }

  /** OrbitControls captures the pointer, so only "pointerdown" has the clicked tag as its target. */
  #connectPicking(listener: SceneViewListener): void {
    let press: { position: Vector2; taggedRow: Row | undefined } | undefined;
    const getPosition = ({ clientX, clientY }: PointerEvent): Vector2 => {
      const { left, top } = this.#surface.getBoundingClientRect();
      return new Vector2(clientX - left, clientY - top);
    };
    this.#surface.addEventListener("pointerdown", (event) => {
      press = event.isPrimary && event.button === 0
        ? { position: getPosition(event), taggedRow: this.#content.tags.findRow(event.target) }
        : undefined;
    });
    this.#surface.addEventListener("pointerup", (event) => {
      if (!press || press.position.distanceTo(getPosition(event)) > maxClickDistance) return;
      const row = press.taggedRow ?? this.#pickRow(press.position);
      press = undefined;
      if (row) listener.selectRow(row.listedRow);
    });
  }

  /** Returns the row whose position is nearest to `pixel`, or else the row of the shape under it. */
  #pickRow(pixel: Vector2): Row | undefined {
    const { recording, shapes } = this.#content;
    let nearestRow: Row | undefined;
    let nearestDistance = pickRadius;
    for (const row of recording.rows) {
      const distance = this.#rig.projectPoint(row.getPosition(this.#sample))?.distanceTo(pixel) ?? Infinity;
      if (distance < nearestDistance) [nearestRow, nearestDistance] = [row, distance];
    }
    if (nearestRow || !shapes.visible) return nearestRow;
    const raycaster = new Raycaster();
    const { clientWidth, clientHeight } = this.#surface;
    raycaster.setFromCamera(
      new Vector2((2 * pixel.x) / clientWidth - 1, 1 - (2 * pixel.y) / clientHeight), this.#rig.camera);
    return shapes.pickRow(raycaster);
  }
}
