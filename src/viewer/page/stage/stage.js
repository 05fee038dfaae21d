// The map on the screen: its camera, and the frames, which are drawn only when something has changed.

/** @import {Chart} from "../map.js" */
/** @import {Store} from "../state.js" */
/** @import {Pixel, Point, UnseenMask} from "../types.js" */
/** @import {Pose} from "./camera.js" */
/** @import {Pass} from "./ground.js" */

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
  /**
   * What the show adds to the ground, and its second view, which takes the right half of the stage.
   * @type {{progress: number, unseenMask?: UnseenMask, beside?: {progress: number, draw: (painter: Painter) => void}}}
   */
  play = { progress: 1 };
  element = part("stage");
  /** @type {{from: Pose, to: Pose, began_ms: number} | undefined} */
  #glide;
  /** All that the ground was last drawn from. @type {unknown[]} */
  #drawn = [];
  /** One for each view. @type {Painter[]} */
  #painters = [];
  /** What is kept in view until the user aims the camera. @type {{points: Point[], share: number}} */
  #framed;
  #beliefTiles;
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
    const events = { onChange: () => this.redraw(), onError };
    this.tiles = new Tiles(gl, chart, events);
    this.besideTiles = new Tiles(gl, chart, events);
    this.#beliefTiles = chart.belief && new Tiles(gl, chart.belief, events);
    this.camera = new Camera(chart, { u, v, h, distance_m, yaw, pitch }, this.#lens());
    /** Whether the view is one that the user chose. */
    this.isAimed = saved.length === POSE_KEYS.length;
    this.#framed = { points: chart.corners, share: 1 };
    this.frame(this.#framed);
    new ResizeObserver(() => this.#frame(performance.now())).observe(this.element);
    store.watch(() => this.redraw());
  }

  get isBusy() {
    return this.#request !== 0 || [this.tiles, this.besideTiles, this.#beliefTiles].some((it) => it?.isBusy);
  }

  redraw() {
    this.#request ||= requestAnimationFrame((now_ms) => this.#frame(now_ms));
  }

  /** Keeps these points in view, whatever the stage's size, until the user aims the camera. @param {{points: Point[], share: number}} framed */
  frame(framed) {
    this.#framed = framed;
    if (!this.isAimed) this.camera = this.camera.fitted(framed.points, framed.share);
  }

  /** In either view. @param {Pixel} pixel @returns {Point | undefined} */
  pick({ x, y }) {
    const { width } = this.camera.lens;
    return pick(this.camera, this.tiles, { x: this.play.beside && x > width ? x - width : x, y });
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
    const [width, height] = [
      Math.floor(this.element.clientWidth / (this.play.beside ? 2 : 1)) || 1,
      this.element.clientHeight || 1,
    ];
    return { width, height, isTop: view === "top", exaggeration: clamp(exaggeration, 0.5, 10) };
  }

  /** @param {number} now_ms */
  #frame(now_ms) {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    for (const step of this.beforeFrame) step(now_ms);
    const lens = this.#lens();
    if (JSON.stringify(lens) !== JSON.stringify(this.camera.lens)) {
      this.#place(new Camera(this.camera.chart, this.camera.pose, lens));
      if (!this.#store.state.follow) this.frame(this.#framed);
    }
    this.#glideOn(now_ms);

    const [{ state }, { camera }, { progress, unseenMask, beside }] = [this.#store, this, this.play];
    const context = blank(byId("marks", HTMLCanvasElement));
    const belief = unseenMask && this.#beliefTiles;
    /** @type {Pass[]} */
    const passes = [{ tiles: this.tiles, view: 0, progress, keeps: belief ? "seen" : "all" }];
    if (belief) passes.push({ tiles: belief, view: 0, progress, keeps: "unseen" });
    if (beside) passes.push({ tiles: this.besideTiles, view: 1, progress: beside.progress, keeps: "all" });
    for (const { tiles } of passes) tiles.choose(camera);
    const layers = passes.flatMap((pass) => [pass.progress, ...pass.tiles.drawn.map((tile) => tile.textures.layers)]);
    const drawn = [camera, state.base, state.contours, state.steep, state.edges, unseenMask, ...layers];
    if (drawn.length !== this.#drawn.length || drawn.some((input, at) => input !== this.#drawn[at])) {
      this.#drawn = drawn;
      this.#ground.draw(camera, passes, state, unseenMask);
      this.#painters = [this.tiles, this.besideTiles].map((tiles) => new Painter(camera, tiles, context));
    }
    this.#painters[0].paint(0, this.overlays);
    if (beside) this.#painters[1].paint(1, [beside.draw]);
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
