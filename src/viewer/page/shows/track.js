// A robot's way in time, for playing and for profiles.

/** @import {Chart} from "../map.js" */
/** @import {PathPoint, Point, GridPoint, Stop} from "../types.js" */

import { clamp, mix } from "../numbers.js";

/**
 * @typedef {Point & {time_s: number, distance_m: number, stamina_wh: number, pitch_deg: number, roll_deg: number}} Frame
 *   The stamina of a robot with no limits is NaN.
 * @typedef {Frame & {index: number, heading: GridPoint}} Moment `index` is that of the frame before it.
 */

export class Track {
  /**
   * @param {Frame[]} frames In order of time; at least one.
   * @param {[number, number][]} [reversals] The first and the last frame of each stretch that is driven backwards.
   */
  constructor(frames, reversals = []) {
    this.reversals = reversals;
    this.frames = frames;
    this.end = frames[frames.length - 1];
  }

  /**
   * A path's values are those on leaving each point, so each stop adds a frame for its beginning.
   * @param {Chart} chart @param {PathPoint[]} path @param {Stop[]} [stops] @returns {Track}
   */
  static of(chart, path, stops = []) {
    const later = stops.toReversed();
    /** @type {Frame[]} */
    const frames = [];
    /** @type {[number, number][]} */
    const reversals = [];
    for (const [index, at] of path.entries()) {
      const [point, last] = [chart.pointOf(at), frames.at(-1)];
      const distance_m =
        at.distance_m ?? (last ? last.distance_m + Math.hypot(chart.run_m(last, point), point.h - last.h) : 0);
      const { time_s, pitch_deg = 0, roll_deg = 0 } = at;
      const frame = { ...point, time_s, distance_m, stamina_wh: at.stamina_wh ?? Number.NaN, pitch_deg, roll_deg };
      const own = [frame];
      for (const stop of later.filter((it) => it.index === index)) {
        const [after] = own;
        own.unshift({
          ...after,
          time_s: after.time_s - stop.time_s,
          stamina_wh: after.stamina_wh - (stop.gained_wh ?? 0),
        });
      }
      frames.push(...own);
      if (path[index - 1]?.reversing) reversals[reversals.length - 1][1] = frames.length - 1;
      else if (at.reversing) reversals.push([frames.length - 1, frames.length - 1]);
    }
    return new Track(frames, reversals);
  }

  /** @param {"time_s" | "distance_m"} key @param {number} value @returns {Moment} */
  at(key, value) {
    const { frames } = this;
    let [index, after] = [0, frames.length];
    while (after - index > 1) {
      const middle = (index + after) >> 1;
      if (frames[middle][key] <= value) index = middle;
      else after = middle;
    }
    const [from, to = from] = [frames[index], frames[index + 1]];
    const share = clamp((value - from[key]) / (to[key] - from[key] || 1), 0, 1);
    const between = (/** @type {keyof Frame} */ name) => mix(from[name], to[name], share);
    const place = { u: between("u"), v: between("v"), h: between("h") };
    const sums = { time_s: between("time_s"), distance_m: between("distance_m"), stamina_wh: between("stamina_wh") };
    return { ...from, ...place, ...sums, index, heading: this.#heading(index, share) };
  }

  /**
   * The robot's heading, which turns through the last part of each step and holds while it waits.
   * @param {number} index @param {number} share
   */
  #heading(index, share) {
    const step = (/** @type {number} */ at) => {
      const [from, to] = [this.frames[at], this.frames[at + 1]];
      const length = from && to ? Math.hypot(to.u - from.u, to.v - from.v) : 0;
      const signed = this.reversals.some(([first, last]) => first <= at && at < last) ? -length : length;
      return length > 1e-9 ? { u: (to.u - from.u) / signed, v: (to.v - from.v) / signed } : undefined;
    };
    let own = step(index);
    for (let at = index - 1; !own && at >= 0; at--) own = step(at);
    for (let at = index + 1; !own && at < this.frames.length; at++) own = step(at);
    own ??= { u: 0, v: -1 };
    const [next = own, turned] = [step(index + 1), clamp((share - 0.6) / 0.4, 0, 1)];
    const blend = { u: mix(own.u, next.u, turned), v: mix(own.v, next.v, turned) };
    return Math.hypot(blend.u, blend.v) > 1e-6 ? blend : next;
  }
}
