import { MathUtils, PerspectiveCamera, Sphere, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import type { Row } from "./recording.ts";

const defaultFieldOfView = MathUtils.degToRad(40);

/** The camera, which the user orbits or binds to one of the scene's viewpoints. */
export class CameraRig {
  readonly camera = new PerspectiveCamera();
  readonly #surface: HTMLElement;
  readonly #controls: OrbitControls;
  /** In radians, across the shorter side of the surface, as in X3D. */
  #fieldOfView = defaultFieldOfView;

  /** `onUserMove` is called when a gesture moves the camera. */
  constructor(surface: HTMLElement, onUserMove: () => void) {
    this.#surface = surface;
    this.camera.position.z = 1;
    this.#controls = new OrbitControls(this.camera, surface);
    // OrbitControls' own "change" event ignores motion below 1 mm, which a small scene requires.
    surface.addEventListener("wheel", onUserMove, { passive: true });
    surface.addEventListener("pointermove", (event) => {
      if (event.buttons !== 0 && (event.movementX !== 0 || event.movementY !== 0)) onUserMove();
    });
  }

  /** Looks at the current target from `direction`. */
  setDirection(direction: Vector3): void {
    this.#setOffset(direction.clone().setLength(this.#controls.getDistance()));
  }

  /** Keeps the direction, and shows all of `sphere`. */
  fitSphere({ center, radius }: Sphere): void {
    const direction = this.camera.position.clone().sub(this.#controls.target);
    this.#fieldOfView = defaultFieldOfView;
    this.#controls.target.copy(center);
    this.#setOffset(direction.setLength((1.02 * radius) / Math.sin(defaultFieldOfView / 2)));
  }

  /** Keeps the direction and the distance. */
  setTarget(target: Vector3): void {
    this.camera.position.sub(this.#controls.target).add(target);
    this.#controls.target.copy(target);
  }

  /** Adopts the pose of `viewpoint`. The next gesture orbits a point at the depth of `content`. */
  applyViewpoint(viewpoint: Row, sample: number, content: Sphere): void {
    const { camera } = this;
    viewpoint.getMatrix(sample).decompose(camera.position, camera.quaternion, new Vector3());
    camera.quaternion.normalize();
    this.#fieldOfView = MathUtils.clamp(viewpoint.fieldOfView?.getValue(sample) ?? Math.PI / 4, 1e-6, 3);
    const distance = Math.max(camera.position.distanceTo(content.center), content.radius / 10);
    this.#controls.target.set(0, 0, -distance).applyQuaternion(camera.quaternion).add(camera.position);
  }

  /** `content` contains everything that is drawn. */
  updateProjection(content: Sphere): void {
    const { camera } = this;
    camera.aspect = this.#surface.clientWidth / Math.max(1, this.#surface.clientHeight);
    camera.fov = MathUtils.radToDeg(2 * Math.atan(Math.tan(this.#fieldOfView / 2) / Math.min(1, camera.aspect)));
    camera.near = this.#controls.getDistance() / 200;
    camera.far = camera.position.distanceTo(content.center) + this.#controls.getDistance() + 4 * content.radius;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  getMetersPerPixel(point: Vector3): number {
    const height = 2 * Math.tan(MathUtils.degToRad(this.camera.fov / 2));
    return (height * this.camera.position.distanceTo(point)) / this.#surface.clientHeight;
  }

  /** Returns pixels from the top left of the surface, or undefined if `point` is out of view. */
  projectPoint(point: Vector3): Vector2 | undefined {
    const { x, y, z } = point.clone().project(this.camera);
    if (!(Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= 1)) return undefined;
    return new Vector2(((1 + x) * this.#surface.clientWidth) / 2, ((1 - y) * this.#surface.clientHeight) / 2);
  }

  #setOffset(offset: Vector3): void {
    this.camera.position.copy(this.#controls.target).add(offset);
    this.#controls.update();
  }
}
