// The map on the screen: its camera, and the frames, which are drawn only when something has changed.

/** @import {Chart} from "../map.js" */
/** @import {Store} from "../state.js" */
/** @import {Pixel, Point, UnseenMask} from "../types.js" */
/** @import {Pose} from "./camera.js" */

import { blank, byId, part } from "../dom.js";
import { clamp, mix } from "../numbers.js";
import { Camera } from "./camera.js";
import { Ground } from "./ground.js";
import { Painter } from "./painter.js";
import { pick } from "./sight.js";
import { Tiles } from "./tiles.js";

const GLIDE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 450;
/** In the order in which the URL holds them. */
const POSE_KEYS = /** @type {const} */ (["u", "v", "h", "distance_m", "yaw", "pitch"]);

export class Stage {
  /** Called before each frame, with its time. @type {((now_ms: number) => void)[]} */
  beforeFrame = [];
  /** Functions that draw over the ground, in this order. @type {((painter: Painter) => void)[]} */
  overlays = [];
  /** What the show adds to the ground. @type {{progress: number, unseenMask?: UnseenMask}} */
  play = { progress: 1 };
  element = part("stage");
  /** @type {{from: Pose, to: Pose, began_ms: number} | undefined} */
  #glide;
  /** All that the ground was last drawn from. @type {unknown[]} */
  #drawn = [];
  /** @type {Painter | undefined} */
  #painter;
  #request = 0;
  #store;
  #ground;
  #onSettle;

  /**
   * @param {WebGL2RenderingContext} gl @param {Chart} chart @param {Store} store
   * @param {{onError: (error: unknown) => void, onSettle: () => void}} events
   */
  constructor(gl, chart, store, { onError, onSettle }) {
    const saved = store.state.camera;
    const [u, v, h, distance_m, yaw, pitch] = saved.length === POSE_KEYS.length ? saved : [0, 0, 0, 1, -0.25, 0.72];
    this.#store = store;
    this.#ground = new Ground(gl);
    this.#onSettle = onSettle;
    this.tiles = new Tiles(gl, chart, { onChange: () => this.redraw(), onError });
    this.camera = new Camera(chart, { u, v, h, distance_m, yaw, pitch }, this.#lens());
    /** Whether the view is one that the user chose. */
    this.isAimed = saved.length === POSE_KEYS.length;
    if (!this.isAimed) this.camera = this.camera.fitted(chart.corners, 0.9);
    new ResizeObserver(() => this.#frame(performance.now())).observe(this.element);
    store.watch(() => this.redraw());
  }

  get isBusy() {
    return this.#request !== 0 || this.tiles.isBusy;
  }

  redraw() {
    this.#request ||= requestAnimationFrame((now_ms) => this.#frame(now_ms));
  }

  /** @param {Pixel} pixel @returns {Point | undefined} */
  pick(pixel) {
    return pick(this.camera, this.tiles, pixel);
  }

  /** @param {MouseEvent} event @returns {Pixel} */
  pixelOf(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** Takes this view at once, but from above the ground. @param {Camera} camera */
  look(camera) {
    this.#glide = undefined;
    this.#place(camera);
    this.#remember(this.camera.pose);
  }

  /** Goes to this view smoothly. @param {Camera} camera */
  glide(camera) {
    this.#glide = { from: this.camera.pose, to: camera.pose, began_ms: performance.now() };
    this.#remember(camera.pose);
  }

  /** Keeps a moving point in the middle. @param {Point} point */
  follow({ u, v, h }) {
    const { pose } = this.camera;
    if (this.#glide) Object.assign(this.#glide.to, { u, v, h });
    else if (Math.hypot(u - pose.u, v - pose.v) > 1e-9) this.#place(this.camera.moved({ u, v, h }));
  }

  /** Makes the ground in the middle of the view the point to orbit. Nothing moves. */
  anchor() {
    const { lens } = this.camera;
    const point = lens.isTop ? undefined : this.pick({ x: lens.width / 2, y: lens.height / 2 });
    const seen = point && this.camera.project(point);
    if (seen) this.camera = this.camera.moved({ ...point, distance_m: seen.depth_m });
  }

  /** @param {Camera} wanted */
  #place(wanted) {
    let camera = wanted;
    while (!camera.lens.isTop && camera.pose.pitch < 1.5) {
      const eye = camera.point(camera.eye);
      if (!camera.chart.holds(eye) || eye.h > this.tiles.heightAt(eye) + (3 * camera.near_m) / camera.scale[2]) break;
      camera = camera.moved({ pitch: camera.pose.pitch + 0.02 });
    }
    this.camera = camera;
  }

  /** @param {Pose} pose */
  #remember(pose) {
    this.isAimed = true;
    this.#store.change({ camera: POSE_KEYS.map((key) => Number(pose[key].toPrecision(6))) });
  }

  #lens() {
    const { view, exaggeration } = this.#store.state;
    const [width, height] = [this.element.clientWidth || 1, this.element.clientHeight || 1];
    return { width, height, isTop: view === "top", exaggeration: clamp(exaggeration, 0.5, 10) };
  }

  /** @param {number} now_ms */
  #frame(now_ms) {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    const lens = this.#lens();
    if (JSON.stringify(lens) !== JSON.stringify(this.camera.lens)) {
      this.#place(new Camera(this.camera.chart, this.camera.pose, lens));
    }
    for (const step of this.beforeFrame) step(now_ms);
    this.#glideOn(now_ms);

    const { state } = this.#store;
    const context = blank(byId("marks", HTMLCanvasElement));
    const { base, contours, steep, edges } = state;
    this.tiles.choose(this.camera);
    const tiles = this.tiles.drawn.map((tile) => tile.textures.layers);
    const drawn = [this.camera, base, contours, steep, edges, this.play.progress, this.play.unseenMask, ...tiles];
    if (!this.#painter || drawn.length !== this.#drawn.length || drawn.some((input, at) => input !== this.#drawn[at])) {
      this.#drawn = drawn;
      this.#ground.draw(this.camera, this.tiles, state, this.play);
      this.#painter = new Painter(this.camera, this.tiles, context);
    }
    for (const overlay of this.overlays) overlay(this.#painter);
    this.#painter.finish();
    this.#onSettle();
  }

  /** @param {number} now_ms */
  #glideOn(now_ms) {
    if (!this.#glide) return;
    const { from, to, began_ms } = this.#glide;
    const share = clamp((now_ms - began_ms) / GLIDE_MS, 0, 1);
    const eased = share * share * (3 - 2 * share);
    this.#place(this.camera.moved(Object.fromEntries(POSE_KEYS.map((key) => [key, mix(from[key], to[key], eased)]))));
    if (share < 1) this.redraw();
    else this.#glide = undefined;
  }
}
