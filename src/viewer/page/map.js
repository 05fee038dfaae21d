// One map: what the server says of it, and the page's only conversions between cells, grid points and coordinates.

/** @import {Cell, CellInfo, MapInfo, PathPoint, Point, GridPoint} from "./types.js" */

import { ask } from "./api.js";
import { clamp } from "./numbers.js";

/** @param {Cell} cell @returns {string} */
export const textOf = ({ col, row }) => `${col},${row}`;

export class Chart {
  /** The cells of names and coordinates, as far as they are known. @type {Map<string, Cell>} */
  known = new Map();
  /** What a driving robot sets out with. @type {Chart | undefined} */
  belief;
  /** How far its lowest ground is above that of the map that it is drawn with. */
  lift_m = 0;
  #hasLonLat = false;
  /** The first cell's coordinates, and the steps in them to the next column and the next row. */
  #frame = { x: 0, y: 0, across: [0, 0], down: [0, 0] };

  /** @param {string} id @returns {Promise<Chart>} */
  static async open(id) {
    const chart = new Chart(await ask(`/maps/${encodeURIComponent(id)}`));
    const [u, v] = [chart.info.cols - 1, chart.info.rows - 1];
    const corners = [
      { u: 0, v: 0 },
      { u, v: 0 },
      { u: 0, v },
    ];
    const [first, east, south] = await Promise.all(corners.map((gridPoint) => chart.describe(chart.cellAt(gridPoint))));
    const step = (/** @type {CellInfo} */ to, /** @type {number} */ cells) =>
      [to.x - first.x, to.y - first.y].map((length) => length / cells);
    chart.#frame = { x: first.x, y: first.y, across: step(east, u), down: step(south, v) };
    chart.#hasLonLat = first.lon !== null;
    if (chart.info.has_belief) {
      const route = `${chart.route}/belief`;
      const belief = new Chart(await ask(route));
      chart.belief = Object.assign(belief, { route, lift_m: belief.info.min_height_m - chart.info.min_height_m });
    }
    return chart;
  }

  /** @param {MapInfo} info */
  constructor(info) {
    this.info = info;
    this.route = `/maps/${encodeURIComponent(info.id)}`;
    this.relief_m = info.max_height_m - info.min_height_m;
    this.cell_m = Math.min(...info.cell_size_m);
    this.side_m = Math.max(info.cols * info.cell_size_m[0], info.rows * info.cell_size_m[1]);
    for (const site of [...info.resources, ...info.places]) if (site.name) this.known.set(site.name, site);
  }

  /** @param {Cell} cell @param {AbortSignal} [signal] @returns {Promise<CellInfo>} */
  describe({ col, row }, signal) {
    return ask(`${this.route}/cells/${col}/${row}`, undefined, signal);
  }

  /** The nearest cell. @param {GridPoint} gridPoint @returns {Cell} */
  cellAt({ u, v }) {
    const { first_cell, resample, cols, rows } = this.info;
    return {
      col: first_cell.col + clamp(Math.round(u), 0, cols - 1) * resample,
      row: first_cell.row + clamp(Math.round(v), 0, rows - 1) * resample,
    };
  }

  /** @param {Cell} cell @returns {GridPoint} */
  gridPointOf({ col, row }) {
    const { first_cell, resample } = this.info;
    const own = (/** @type {number} */ past) => Math.floor((past + Math.floor(resample / 2)) / resample);
    return { u: own(col - first_cell.col), v: own(row - first_cell.row) };
  }

  /** Where a position is, if that is known without asking. @param {string} text @returns {GridPoint | undefined} */
  locate(text) {
    const numbers = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(text);
    const cell = numbers ? { col: Number(numbers[1]), row: Number(numbers[2]) } : this.known.get(text);
    const gridPoint = cell && this.gridPointOf(cell);
    return gridPoint && this.holds(gridPoint) ? gridPoint : undefined;
  }

  /** A cell's coordinates as a position, with digits enough to tell it from the next. @param {CellInfo} cell @returns {string} */
  coordinatesOf({ x, y, lon, lat }) {
    const more = Math.max(0, Math.ceil(-Math.log10(this.cell_m / 5)));
    const pair = (/** @type {number[]} */ values, /** @type {number} */ digits) =>
      values.map((it) => Number(it.toFixed(digits + more))).join(",");
    return lon === null || lat === null ? `map:${pair([x, y], 2)}` : `lonlat:${pair([lon, lat], 5)}`;
  }

  /** What was typed, as a position: a bare pair that is no cell gets the kind that the readout shows. @param {string} typed @returns {string} */
  positionOf(typed) {
    const text = typed.trim();
    const pair = /^([-+−]?\d+(?:\.\d+)?)\s*,\s*([-+−]?\d+(?:\.\d+)?)$/.exec(text);
    if (!pair || !/[-−.]/.test(text)) return text;
    const [x, y] = pair.slice(1).map((it) => it.replace("−", "-"));
    const isInDegrees = this.#hasLonLat && Math.abs(Number(x)) <= 360 && Math.abs(Number(y)) <= 90;
    return `${isInDegrees ? "lonlat" : "map"}:${x},${y}`;
  }

  /** @param {GridPoint} gridPoint @returns {boolean} */
  holds({ u, v }) {
    return u >= -0.5 && v >= -0.5 && u <= this.info.cols - 0.5 && v <= this.info.rows - 0.5;
  }

  /** A smoothed route leaves the centres, so its coordinates count. @param {PathPoint} at @returns {Point} */
  pointOf(at) {
    const { across, down } = this.#frame;
    const [x, y, h] = [at.x - this.#frame.x, at.y - this.#frame.y, at.z - this.info.min_height_m];
    const size = across[0] * down[1] - across[1] * down[0];
    // A map one cell wide has no step across.
    if (!size) return { ...this.gridPointOf(at), h };
    return { u: (x * down[1] - y * down[0]) / size, v: (y * across[0] - x * across[1]) / size, h };
  }

  /** @param {GridPoint} from @param {GridPoint} to @returns {number} */
  run_m(from, to) {
    return Math.hypot((to.u - from.u) * this.info.cell_size_m[0], (to.v - from.v) * this.info.cell_size_m[1]);
  }

  /** The angle from up the rows to the map's north, clockwise. @returns {number} */
  get north_rad() {
    const [x, y] = this.#frame.down;
    return y || x ? Math.atan2(x, -y) : 0;
  }

  /** Degrees clockwise from the map's north. @param {GridPoint} from @param {GridPoint} to @returns {number} */
  headingOf(from, to) {
    const [wide_m, tall_m] = this.info.cell_size_m;
    const angle = Math.atan2((to.u - from.u) * wide_m, (from.v - to.v) * tall_m) - this.north_rad;
    return ((angle * 180) / Math.PI + 720) % 360;
  }

  /** The place so far from another along a heading. @param {GridPoint} from @param {number} heading_deg @param {number} run_m */
  ahead({ u, v }, heading_deg, run_m) {
    const [[wide_m, tall_m], angle] = [this.info.cell_size_m, (heading_deg * Math.PI) / 180 + this.north_rad];
    return { u: u + (Math.sin(angle) * run_m) / wide_m, v: v - (Math.cos(angle) * run_m) / tall_m };
  }

  /** @returns {Point[]} */
  get corners() {
    const { cols, rows } = this.info;
    return [-0.5, cols - 0.5].flatMap((u) =>
      [-0.5, rows - 0.5].flatMap((v) => [0, this.relief_m].map((h) => ({ u, v, h }))),
    );
  }
}
