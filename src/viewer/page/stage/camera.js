// Where the map is seen from. The world is in metres: x along the columns, y up the rows, and z up, exaggerated.

/** @import {Chart} from "../map.js" */
/** @import {Pixel, Point} from "../types.js" */

import { clamp, rangeOf } from "../numbers.js";

/** The tangent of half the field of view. */
const SPREAD = 0.3;
const LEAST_PITCH = 0.12;
/** The room in pixels that the tools, the legend and the buttons take at the sides of a view that is large enough. */
const INSETS = { top: 112, bottom: 16, left: 212, right: 60 };

/** @typedef {Point & {distance_m: number, yaw: number, pitch: number}} Pose Its target, and the way to it. */

/** @param {number[]} a @param {number[]} b @returns {number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** A camera never changes, so a new one means that the ground must be drawn again. */
export class Camera {
  /**
   * @param {Chart} chart @param {Pose} pose
   * @param {{width: number, height: number, isTop: boolean, exaggeration: number}} lens
   */
  constructor(chart, pose, lens) {
    const { cols, rows, cell_size_m } = chart.info;
    this.chart = chart;
    this.lens = lens;
    /** @type {Pose} */
    this.pose = {
      u: clamp(pose.u, -0.5, cols - 0.5),
      v: clamp(pose.v, -0.5, rows - 0.5),
      h: clamp(pose.h, 0, chart.relief_m),
      distance_m: clamp(pose.distance_m, 5 * chart.cell_m, 12 * (chart.side_m + chart.relief_m * lens.exaggeration)),
      yaw: pose.yaw,
      pitch: clamp(pose.pitch, LEAST_PITCH, Math.PI / 2),
    };
    /** Metres of the world for each unit of u, v and h. */
    this.scale = [cell_size_m[0], -cell_size_m[1], lens.exaggeration];
    this.yaw = lens.isTop ? 0 : pose.yaw;
    const pitch = lens.isTop ? Math.PI / 2 : this.pose.pitch;
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    this.right = [cos, -sin, 0];
    this.up = [sin * Math.sin(pitch), cos * Math.sin(pitch), Math.cos(pitch)];
    this.ahead = [sin * Math.cos(pitch), cos * Math.cos(pitch), -Math.sin(pitch)];
    const top_m = chart.relief_m * lens.exaggeration;
    const back_m = this.pose.distance_m + (lens.isTop ? top_m : 0);
    this.eye = this.world(this.pose).map((at, axis) => at - this.ahead[axis] * back_m);
    this.near_m = this.pose.distance_m / 100;
    this.far_m = back_m + 2 * (chart.side_m + top_m);
    /** Pixels for each metre at a depth of one metre. */
    this.focal = lens.height / 2 / SPREAD;
  }

  /** @param {Partial<Pose>} changes @returns {Camera} */
  moved(changes) {
    return new Camera(this.chart, { ...this.pose, ...changes }, this.lens);
  }

  /** @param {Point} point @returns {number[]} */
  world({ u, v, h }) {
    return [u * this.scale[0], v * this.scale[1], h * this.scale[2]];
  }

  /** @param {number[]} world @returns {Point} */
  point([x, y, z]) {
    return { u: x / this.scale[0], v: y / this.scale[1], h: z / this.scale[2] };
  }

  /** Pixels for each metre at this depth. @param {number} depth_m @returns {number} */
  zoomAt(depth_m) {
    return this.focal / (this.lens.isTop ? this.pose.distance_m : depth_m);
  }

  /** Where a point of the world is on the screen, unless it is behind. @param {number[]} world */
  projectWorld(world) {
    const away = [world[0] - this.eye[0], world[1] - this.eye[1], world[2] - this.eye[2]];
    const depth_m = dot(away, this.ahead);
    if (depth_m < this.near_m) return undefined;
    const zoom = this.zoomAt(depth_m);
    const { width, height } = this.lens;
    return { x: width / 2 + dot(away, this.right) * zoom, y: height / 2 - dot(away, this.up) * zoom, zoom, depth_m };
  }

  /** @param {Point} point */
  project(point) {
    return this.projectWorld(this.world(point));
  }

  /** The line of sight through a pixel, with a step of one metre in depth. @param {Pixel} pixel */
  ray({ x, y }) {
    const [across, up] = [(x - this.lens.width / 2) / this.focal, (this.lens.height / 2 - y) / this.focal];
    const aside = this.right.map((part, axis) => part * across + this.up[axis] * up);
    const from = this.lens.isTop ? this.eye.map((at, axis) => at + aside[axis] * this.pose.distance_m) : this.eye;
    const step = this.lens.isTop ? this.ahead : this.ahead.map((part, axis) => part + aside[axis]);
    return { from: this.point(from), step: this.point(step) };
  }

  /** The matrix from (u, v, h) to clip space, by columns. @returns {Float32Array} */
  matrix() {
    const row = (/** @type {number[]} */ axis) => [...axis.map((it, at) => it * this.scale[at]), -dot(axis, this.eye)];
    const [across, up, depth] = [this.right, this.up, this.ahead].map(row);
    const { near_m: near, far_m: far, lens } = this;
    const w = lens.isTop ? [0, 0, 0, this.pose.distance_m] : depth;
    const [gain, shift] = lens.isTop
      ? [(2 * w[3]) / far, -w[3]]
      : [(far + near) / (far - near), (-2 * far * near) / (far - near)];
    const wide = (2 * this.focal) / lens.width;
    const column = (/** @type {number} */ at) => [across[at] * wide, up[at] / SPREAD, depth[at] * gain, w[at]];
    const matrix = new Float32Array([0, 1, 2, 3].flatMap(column));
    matrix[14] = depth[3] * gain + shift;
    return matrix;
  }

  /** Moves over level ground, so that what was at one pixel comes to another. @param {Pixel} from @param {Pixel} to */
  panned(from, to) {
    const zoom = this.zoomAt(this.pose.distance_m);
    const [across, up] = [(from.x - to.x) / zoom, (to.y - from.y) / zoom / Math.max(-this.ahead[2], 0.35)];
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const shift = this.point([across * cos + up * sin, up * cos - across * sin, 0]);
    return this.moved({ u: this.pose.u + shift.u, v: this.pose.v + shift.v });
  }

  /** @param {number} factor Of the distance. @param {Point} [about] It stays where it is on the screen. */
  zoomed(factor, about = this.pose) {
    const { distance_m } = this.moved({ distance_m: this.pose.distance_m * factor }).pose;
    const toward = (/** @type {"u" | "v" | "h"} */ axis) =>
      about[axis] + ((this.pose[axis] - about[axis]) * distance_m) / this.pose.distance_m;
    return this.moved({ u: toward("u"), v: toward("v"), h: toward("h"), distance_m });
  }

  /** Faces the same way, and shows all of the points. @param {Point[]} points @param {number} share Of the view that nothing covers. */
  fitted(points, share) {
    const [u, v, h] = /** @type {const} */ (["u", "v", "h"]).map((axis) => rangeOf(points.map((it) => it[axis])));
    const span_m = this.chart.run_m({ u: u[0], v: v[0] }, { u: u[1], v: v[1] }) + (h[1] - h[0]) * this.scale[2];
    const least_m = Math.min(40 * this.chart.cell_m, 1.5 * this.chart.side_m);
    const middle = { u: (u[0] + u[1]) / 2, v: (v[0] + v[1]) / 2, h: (h[0] + h[1]) / 2 };
    let camera = this.moved({ ...middle, distance_m: Math.max(3 * span_m, least_m) });
    const { width, height } = this.lens;
    const [left, right] = width > 700 ? [INSETS.left, INSETS.right] : [16, 16];
    const [top, bottom] = height > 300 ? [INSETS.top, INSETS.bottom] : [40, 8];
    const [wide, tall] = [Math.max(1, width - left - right), Math.max(1, height - top - bottom)];
    for (let round = 0; round < 10; round++) {
      const pixels = points.flatMap((point) => camera.project(point) ?? []);
      if (pixels.length === 0) break;
      const [x, y] = [rangeOf(pixels.map((it) => it.x)), rangeOf(pixels.map((it) => it.y))];
      const filled = Math.max((x[1] - x[0]) / wide, (y[1] - y[0]) / tall) / share;
      camera = camera.panned({ x: (x[0] + x[1]) / 2, y: (y[0] + y[1]) / 2 }, { x: left + wide / 2, y: top + tall / 2 });
      camera = camera.moved({ distance_m: Math.max(camera.pose.distance_m * filled ** 0.8, least_m) });
    }
    return camera;
  }
}
