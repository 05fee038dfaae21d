// Height, side slope and stamina along the route, by distance or by time. The pointer on any of them, or on the route
// itself, marks its place on all.

/** @import {App} from "../main.js" */
/** @import {Frame, Moment} from "../shows/track.js" */
/** @import {Profile, GridPoint} from "../types.js" */

import { blank, byId, part } from "../dom.js";
import { clamp, distance, duration, energy, rangeOf, round, roundUp } from "../numbers.js";
import { EARTH, FAILURE, INK, MUTED, PAPER, RULE } from "../palette.js";
import { colourOf } from "../shows/route.js";
import { FONT } from "../stage/painter.js";

const PAD = { left: 44, right: 14, top: 6, bottom: 18 };
const NEAR_PX = 16;
/** @type {[number, string][]} */
const TIME_UNITS = [
  [3600, "h"],
  [60, "min"],
];

/** @typedef {{name: string, value: (frame: Frame) => number, text: (value: number) => string}} Quantity */

export class Profiles {
  /** The place along the axis that is pointed at. @type {number | undefined} */
  #pointed;
  #app;

  /** @param {App} app */
  constructor(app) {
    const { chart, stage, player } = app;
    /** @type {Quantity[]} */
    const quantities = [
      { name: "height", value: ({ h }) => h + chart.info.min_height_m, text: (value) => `${round(value)} m` },
      { name: "side", value: ({ roll_deg }) => Math.abs(roll_deg), text: (value) => `${round(value)}°` },
      { name: "stamina", value: ({ stamina_wh }) => stamina_wh, text: energy },
    ];
    this.#app = app;
    for (const { name } of quantities) {
      const canvas = part(`${name}-profile`);
      const under = (/** @type {MouseEvent} */ { offsetX }) =>
        clamp((offsetX - PAD.left) / (canvas.clientWidth - PAD.left - PAD.right), 0, 1) * this.#longest();
      canvas.onpointermove = (event) => this.#point(under(event));
      canvas.onpointerleave = () => this.#point(undefined);
      canvas.onclick = (event) => player.moment && player.seek(this.#all()[0].track.at(this.#key, under(event)).time_s);
      new ResizeObserver(() => stage.redraw()).observe(canvas);
    }
    stage.overlays.push((painter) => {
      const pointed = this.#pointed === undefined ? undefined : this.#all()[0]?.track.at(this.#key, this.#pointed);
      if (pointed) painter.mark(pointed, "dot", { label: this.#along(pointed[this.#key]), size: 1.2 });
      for (const quantity of quantities)
        this.#draw(quantity, pointed ?? (player.time_s > 0 ? player.moment : undefined));
    });
  }

  /** Points at the route where it passes a grid point, if it does. @param {GridPoint | undefined} gridPoint */
  pointNear(gridPoint) {
    const { chart, stage } = this.#app;
    const zoom = gridPoint && stage.camera.project({ ...gridPoint, h: stage.tiles.heightAt(gridPoint) })?.zoom;
    let [nearest_m, found] = [
      zoom ? Math.max(NEAR_PX / zoom, chart.cell_m) : 0,
      /** @type {Frame | undefined} */ (undefined),
    ];
    for (const frame of (gridPoint && this.#all()[0]?.track.frames) ?? []) {
      const run_m = chart.run_m(frame, gridPoint ?? frame);
      if (run_m < nearest_m) [nearest_m, found] = [run_m, frame];
    }
    this.#point(found?.[this.#key]);
  }

  /** @param {number | undefined} along */
  #point(along) {
    if (along !== this.#pointed) this.#app.stage.redraw();
    this.#pointed = along;
  }

  /** @returns {"time_s" | "distance_m"} */
  get #key() {
    return this.#app.store.state.axis === "time" ? "time_s" : "distance_m";
  }

  /** @param {number} value @returns {string} */
  #along(value) {
    return this.#key === "time_s" ? duration(value) : distance(value);
  }

  /** @returns {Profile[]} */
  #all() {
    return this.#app.director.show?.profiles ?? [];
  }

  #longest() {
    return Math.max(0, ...this.#all().map(({ track }) => track.end[this.#key])) || 1;
  }

  /** @param {Quantity} quantity @param {Moment | undefined} moment */
  #draw({ name, value, text }, moment) {
    const canvas = byId(`${name}-profile`, HTMLCanvasElement);
    const [context, isStamina, key] = [blank(canvas), name === "stamina", this.#key];
    const profiles = this.#all().filter(({ track }) => Number.isFinite(value(track.end)));
    const [least, most] = rangeOf(profiles.flatMap(({ track }) => rangeOf(track.frames.map(value))));
    const isPointed = moment && Number.isFinite(value(moment));
    const range = profiles.length > 0 ? `${text(least)} to ${text(most)}` : "";
    part(`${name}-reading`).textContent = isPointed ? `${text(value(moment))} at ${this.#along(moment[key])}` : range;
    Object.assign(context, { font: `11px ${FONT}`, textBaseline: "middle", fillStyle: MUTED, textAlign: "center" });
    const [right, bottom] = [canvas.clientWidth - PAD.right, canvas.clientHeight - PAD.bottom];
    if (profiles.length === 0) {
      if (this.#all().length > 0) context.fillText("This robot has no battery.", canvas.clientWidth / 2, bottom / 2);
      return;
    }
    const margin = 0.08 * (most - least) || 1;
    const fullest = Math.max(...profiles.map(({ battery }) => battery.capacity_wh ?? 0));
    const [low, high, longest] = [
      name === "height" ? least - margin : 0,
      isStamina ? fullest : most + margin,
      this.#longest(),
    ];
    const x = (/** @type {number} */ along) => PAD.left + (along / longest) * (right - PAD.left);
    const y = (/** @type {number} */ at) => bottom - ((at - low) / (high - low)) * (bottom - PAD.top);
    /** @param {number[][]} points @param {string} strokeStyle @param {number} lineWidth */
    const stroke = (points, strokeStyle, lineWidth) => {
      Object.assign(context, { strokeStyle, lineWidth });
      context.beginPath();
      for (const [across, down] of points) context.lineTo(across, down);
      context.stroke();
    };

    const [size, unit] = key === "time_s" ? (TIME_UNITS.find(([size]) => longest >= 3 * size) ?? [1, "s"]) : [1, ""];
    for (const at of ticks(0, longest / size, (right - PAD.left) / 60))
      context.fillText(unit ? `${at} ${unit}` : distance(at), x(at * size), bottom + 11);
    context.textAlign = "right";
    for (const at of ticks(low, high, (bottom - PAD.top) / 18)) {
      context.fillText(String(at), PAD.left - 6, y(at));
      stroke(
        [
          [PAD.left, y(at)],
          [right, y(at)],
        ],
        RULE,
        1,
      );
    }
    const { reserve_wh } = profiles[0].battery;
    if (isStamina && reserve_wh) {
      context.fillStyle = `${FAILURE}22`;
      context.fillRect(PAD.left, y(reserve_wh), right - PAD.left, bottom - y(reserve_wh));
    }
    for (const profile of [...profiles].reverse()) {
      const { frames, end } = profile.track;
      const every = Math.ceil(frames.length / 2000);
      const shown = [...frames.keys()].filter((index) => index % every === 0 || index + 1 === frames.length);
      const points = shown.map((index) => [x(frames[index][key]), y(value(frames[index]))]);
      stroke(points, profile.colour ?? (isStamina ? INK : EARTH), !isStamina || profile.colour ? 1.8 : 4.5);
      if (profile.colour) continue;
      if (!isStamina) {
        context.lineTo(x(end[key]), bottom);
        context.lineTo(PAD.left, bottom);
        context.fillStyle = `${EARTH}2a`;
        context.fill();
      } else {
        const colour = colourOf(profile);
        for (let at = 1; at < shown.length; at++) stroke([points[at - 1], points[at]], colour(shown[at]), 3);
      }
    }
    if (!isPointed) return;
    stroke(
      [
        [x(moment[key]), PAD.top],
        [x(moment[key]), bottom],
      ],
      MUTED,
      1,
    );
    Object.assign(context, { fillStyle: INK, strokeStyle: PAPER, lineWidth: 2 });
    context.beginPath();
    context.arc(x(moment[key]), y(value(moment)), 4.5, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}

/** Round values in a range. @param {number} low @param {number} high @param {number} most @returns {number[]} */
function ticks(low, high, most) {
  const step = roundUp((high - low) / Math.max(most, 1));
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step)];
  return Array.from({ length: last - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}
