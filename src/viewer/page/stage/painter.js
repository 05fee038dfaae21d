// Draws lines, marks and labels over the ground, on a canvas of their own: a moving robot then costs no redraw of it.

/** @import {Pixel, Point, GridPoint} from "../types.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Tiles} from "./tiles.js" */

import { clamp, mix } from "../numbers.js";
import { CAUTION, CHARGER, FAILURE, INK, PAPER, PICKUP, REPLAN, WORK } from "../palette.js";
import { isHidden } from "./sight.js";

export const FONT = getComputedStyle(document.documentElement).fontFamily;
const MOST_LABELS = 60;
/** Points of a line that are nearer than this on the screen are drawn as one. */
const LEAST_PX = 2;
const ARROW_PX = 52;
const APART_PX = 9;
/** Below the tools. */
const CAPTION_PX = 100;
const MOST_SIGHT_LINES = 240;

const DISC = "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
/** Each mark's colour, its outline, and the sign on it. @type {Record<string, [string, string, string]>} */
const MARKS = {
  charger: [CHARGER, "M-6-9h12l3 3v12l-3 3h-12l-3-3v-12z", "M1.5-6.5-4 1h3.5l-1 5.5 5.5-7.5h-3.5z"],
  pickup: [PICKUP, "M0-11 11 0 0 11-11 0z", "M-1.2-5h2.4v3.8h3.8v2.4h-3.8v3.8h-2.4v-3.8h-3.8v-2.4h3.8z"],
  work: [WORK, "M-6-6h12v12h-12z", "M-2-2h4v4h-4z"],
  failure: [FAILURE, DISC, "M-3-5 0-2 3-5 5-3 2 0 5 3 3 5 0 2-3 5-5 3-2 0-5-3z"],
  binds: [CAUTION, "M0-11 11 8h-22z", "M-1.2-4h2.4v6h-2.4zM-1.2 3.5h2.4v2.4h-2.4z"],
  place: [INK, "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", ""],
  turn: [INK, "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"],
  replan: [REPLAN, "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0"],
  cusp: [CAUTION, "M0-7 7 0 0 7-7 0z", "M0-3 3 0 0 3-3 0z"],
  dot: [INK, "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", ""],
  parcel: [PICKUP, "M-5-5h10v10h-10z", ""],
  flag: [INK, "M-1 0v-17h13l-3.5 4.5 3.5 4.5h-11v8z", ""],
};
const SHAPES = Object.fromEntries(
  Object.entries(MARKS).map(([kind, [, outline, sign]]) => [kind, [new Path2D(outline), new Path2D(sign)]]),
);

/** @typedef {Pixel & {index: number, isHidden: boolean, joins: boolean}} Vertex */

export class Painter {
  /** @type {WeakMap<Point[], Vertex[]>} */
  #projected = new WeakMap();
  /** @type {{text: string, at: Pixel, colour: string}[]} */
  #labels = [];
  /** The places that labels must leave free. @type {Pixel[]} */
  #taken = [];
  /** The lines that labels avoid, if they can. @type {Pixel[][]} */
  #lines = [];

  /**
   * A painter serves until the camera or the tiles change.
   * @param {Camera} camera @param {Tiles} tiles @param {CanvasRenderingContext2D} context
   */
  constructor(camera, tiles, context) {
    this.camera = camera;
    this.tiles = tiles;
    this.context = context;
  }

  /** @param {GridPoint} gridPoint @returns {Point} */
  onGround(gridPoint) {
    return { u: gridPoint.u, v: gridPoint.v, h: this.tiles.heightAt(gridPoint) };
  }

  /** Where a grid point is on the screen, if it is. @param {GridPoint} gridPoint */
  pixel(gridPoint) {
    const [at, { width, height }] = [this.camera.project(this.onGround(gridPoint)), this.camera.lens];
    return at && at.x > -30 && at.y > -30 && at.x < width + 30 && at.y < height + 30 ? at : undefined;
  }

  /** Lays straight lines between grid points on the ground. @param {GridPoint[]} bends @returns {Point[]} */
  draped(bends) {
    return bends.flatMap((to, index) => {
      const from = bends[index - 1] ?? to;
      const parts = clamp(Math.ceil(Math.hypot(to.u - from.u, to.v - from.v)), 1, this.camera.lens.isTop ? 1 : 48);
      const share = (/** @type {number} */ part) => (part + 1) / parts;
      return Array.from({ length: parts }, (_, part) =>
        this.onGround({ u: mix(from.u, to.u, share(part)), v: mix(from.v, to.v, share(part)) }),
      );
    });
  }

  /**
   * A line, faint where it runs behind a hill.
   * @param {Point[]} points
   * @param {{colour: string | ((index: number) => string), width?: number, casing?: string, dash?: number[],
   *   opacity?: number, from?: number, to?: number}} style `from` and `to` are indices of points.
   */
  line(points, { colour, width = 4, casing, dash = [], opacity = 1, from = 0, to = Infinity }) {
    const { context } = this;
    const vertices = this.#vertices(points).filter(({ index }) => index >= from && index <= to);
    const colourOf = typeof colour === "string" ? () => colour : colour;
    /** @param {boolean} hidden @param {number} lineWidth @param {(index: number) => string} colourOf */
    const stroke = (hidden, lineWidth, colourOf) => {
      Object.assign(context, { lineWidth, globalAlpha: opacity * (hidden ? 0.4 : 1) });
      let current = "";
      context.beginPath();
      for (let at = 1; at < vertices.length; at++) {
        const [before, here] = [vertices[at - 1], vertices[at]];
        const own = here.joins && here.isHidden === hidden ? colourOf(here.index) : "";
        if (own !== current) {
          context.stroke();
          context.beginPath();
          context.moveTo(before.x, before.y);
          if (own) context.strokeStyle = own;
          current = own;
        }
        if (own) context.lineTo(here.x, here.y);
      }
      context.stroke();
    };
    if (casing) this.#lines.push(vertices);
    context.setLineDash(dash);
    stroke(true, width * 0.75, colourOf);
    if (casing) stroke(false, width + 2.5, () => casing);
    stroke(false, width, colourOf);
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  /** An arrow on the ground, of one size on the screen. @param {GridPoint} gridPoint @param {number} heading_deg */
  arrow(gridPoint, heading_deg) {
    const [{ chart }, at] = [this.camera, this.pixel(gridPoint)];
    if (!at) return;
    const { h } = this.onGround(gridPoint);
    const tip = { ...chart.ahead(gridPoint, heading_deg, ARROW_PX / at.zoom), h };
    const barb = (/** @type {number} */ deg) => ({
      ...chart.ahead(tip, heading_deg + deg, ARROW_PX / at.zoom / 3.5),
      h,
    });
    const pixels = [{ ...gridPoint, h }, tip, barb(150), tip, barb(210)].flatMap((it) => this.camera.project(it) ?? []);
    const path = new Path2D(`M${pixels.map(({ x, y }) => `${x} ${y}`).join("L")}`);
    for (const style of [
      { lineWidth: 6, strokeStyle: PAPER },
      { lineWidth: 3, strokeStyle: INK },
    ]) {
      Object.assign(this.context, style).stroke(path);
    }
  }

  /** A ring on the ground. @param {GridPoint} centre @param {number} radius_m @param {string} colour */
  ring(centre, radius_m, colour) {
    const [wide_m, tall_m] = this.camera.chart.info.cell_size_m;
    const around = Array.from({ length: 49 }, (_, at) => {
      const angle = (at * Math.PI) / 24;
      return {
        u: centre.u + (Math.cos(angle) * radius_m) / wide_m,
        v: centre.v + (Math.sin(angle) * radius_m) / tall_m,
      };
    });
    this.line(
      around.map((gridPoint) => this.onGround(gridPoint)),
      { colour, width: 1.5, dash: [5, 5] },
    );
  }

  /** @param {GridPoint} gridPoint @param {string} kind @param {{label?: string, colour?: string, size?: number}} [style] */
  mark(gridPoint, kind, { label, colour = MARKS[kind][0], size = 1 } = {}) {
    const [{ context }, at] = [this, this.pixel(gridPoint)];
    if (!at) return;
    const [outline, sign] = SHAPES[kind];
    context.save();
    context.translate(at.x, at.y);
    context.scale(size, size);
    if (isHidden(this.camera, this.tiles, this.onGround(gridPoint))) context.globalAlpha = 0.5;
    Object.assign(context, { lineWidth: 3, strokeStyle: PAPER, fillStyle: colour });
    context.stroke(outline);
    context.fill(outline);
    context.fillStyle = colour === CAUTION ? INK : PAPER;
    context.fill(sign);
    context.restore();
    if (label) this.label(gridPoint, label, kind === "failure" ? FAILURE : INK);
  }

  /** The last label asked for has the first choice of room. @param {GridPoint} gridPoint @param {string} text @param {string} [colour] */
  label(gridPoint, text, colour = INK) {
    const at = this.pixel(gridPoint);
    if (at) this.#labels.push({ text: text.length > 60 ? `${text.slice(0, 59)}…` : text, at, colour });
  }

  /** Keeps labels off a pixel. @param {Pixel} at */
  keepClear(at) {
    this.#taken.push(at);
  }

  /** The points that are not all but on the one before, on the screen. @param {Point[]} points @returns {Point[]} */
  apart(points) {
    /** @type {Pixel | undefined} */
    let last;
    return points.filter((point) => {
      const at = this.camera.project(point);
      if (!at || (last && Math.hypot(at.x - last.x, at.y - last.y) < APART_PX)) return false;
      last = at;
      return true;
    });
  }

  /** Says what the view shows. @param {string} text */
  caption(text) {
    const [{ context }, x] = [this, this.camera.lens.width / 2];
    Object.assign(context, { font: `700 15px ${FONT}`, textAlign: "center", textBaseline: "middle" });
    Object.assign(context, { lineWidth: 5, strokeStyle: PAPER, fillStyle: INK });
    context.strokeText(text, x, CAPTION_PX);
    context.fillText(text, x, CAPTION_PX);
  }

  /** Draws within one of the stage's views, counted from the left. @param {number} view @param {((painter: Painter) => void)[]} steps */
  paint(view, steps) {
    const [{ context }, { width, height }] = [this, this.camera.lens];
    context.save();
    context.translate(view * width, 0);
    context.clip(new Path2D(`M0 0H${width}V${height}H0z`));
    if (view > 0) Object.assign(context, { fillStyle: PAPER }).fillRect(0, 0, 2, height);
    for (const step of steps) step(this);
    this.#drawLabels();
    context.restore();
  }

  /** Those for which there is no room are left out. */
  #drawLabels() {
    const [{ context }, { width, height }] = [this, this.camera.lens];
    const boxes = this.#taken.splice(0).map(({ x, y }) => ({ x: x - 11, y: y - 11, wide: 22 }));
    const lines = this.#lines.splice(0).flat();
    const covered = (/** @type {Pixel & {wide: number}} */ { x, y, wide }) =>
      lines.filter((on) => on.x > x - 12 && on.x < x + wide + 12 && on.y > y - 4 && on.y < y + 26).length;
    Object.assign(context, { font: `600 12px ${FONT}`, textAlign: "left", textBaseline: "middle" });
    for (const { text, at, colour } of this.#labels.splice(0).reverse().slice(0, MOST_LABELS)) {
      const wide = context.measureText(text).width + 14;
      const room = [
        [15, -11],
        [-15 - wide, -11],
        [-wide / 2, 15],
        [-wide / 2, -40],
      ]
        .map(([x, y]) => ({ x: at.x + x, y: at.y + y, wide }))
        .filter(({ x, y }) => x >= 0 && y >= 0 && x + wide <= width && y + 22 <= height)
        .sort((a, b) => covered(a) - covered(b))
        .find(({ x, y }) => boxes.every((it) => x + wide <= it.x || it.x + it.wide <= x || Math.abs(y - it.y) >= 22));
      if (!room) continue;
      boxes.push(room);
      context.fillStyle = colour === INK ? "#ffffffe0" : colour;
      context.beginPath();
      context.roundRect(room.x, room.y, wide, 22, 6);
      context.fill();
      context.fillStyle = colour === INK ? INK : PAPER;
      context.fillText(text, room.x + 7, room.y + 11.5);
    }
  }

  /** @param {Point[]} points @returns {Vertex[]} */
  #vertices(points) {
    const known = this.#projected.get(points);
    if (known) return known;
    /** @type {Vertex[]} */
    const vertices = [];
    let joins = false;
    for (const [index, point] of points.entries()) {
      const [at, last] = [this.camera.project(point), vertices.at(-1)];
      const isNear = at && last && index + 1 < points.length && Math.hypot(at.x - last.x, at.y - last.y) < LEAST_PX;
      if (at && !isNear) vertices.push({ x: at.x, y: at.y, index, isHidden: false, joins });
      joins = at !== undefined;
    }
    const every = Math.ceil(vertices.length / MOST_SIGHT_LINES);
    for (const [at, vertex] of vertices.entries()) {
      vertex.isHidden =
        at % every ? vertices[at - 1].isHidden : isHidden(this.camera, this.tiles, points[vertex.index]);
    }
    this.#projected.set(points, vertices);
    return vertices;
  }
}
