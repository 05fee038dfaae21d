// One tile of ground: its heights, for picking, and its textures. `docs/api.md` gives the layout.

/** @import {Chart} from "../map.js" */
/** @import {Field, GridPoint} from "../types.js" */

import { clamp, rangeOf } from "../numbers.js";
import { channels, OPEN } from "../palette.js";
import { texture } from "./gl.js";

export class Tile {
  /** A vertex is drawn at every so many samples. */
  stride = 1;
  /** The frame in which it was last wanted. */
  used = 0;
  /** What its layers were asked with. */
  layersKey = "";
  /** @type {Field["kind"] | undefined} */
  fieldKind;

  /**
   * @param {WebGL2RenderingContext} gl @param {Chart} chart
   * @param {number[]} address Its level, x and y. @param {ArrayBuffer} bytes
   */
  constructor(gl, chart, address, bytes) {
    const { tile_cells, surfaces, layers, cell_size_m, cols, rows } = chart.info;
    const side = tile_cells + 3;
    const samples = side * side;
    this.gl = gl;
    this.address = address;
    this.side = side;
    this.step = 2 ** address[0];
    this.box = boxOf(chart, address);
    this.first = { u: address[1] * tile_cells * this.step, v: address[2] * tile_cells * this.step };
    const given = new Float32Array(bytes, 0, samples);
    const [slopes, ids] = [4, 5].map((plane) => new Uint8Array(bytes, plane * samples, samples));
    this.given = given;
    this.heights = withoutHoles(given, side).map((h) => h + chart.lift_m);
    this.range = rangeOf(this.heights);

    const [shape, cover] = [new Float32Array(4 * samples), new Uint8Array(4 * samples)];
    const colours = surfaces.map(({ name, colour }) => channels(name !== "plain" && colour ? colour : OPEN));
    const spans = (/** @type {number} */ first, /** @type {number} */ cells, /** @type {number} */ size_m) => {
      const at = (/** @type {number} */ i) => clamp(first + (clamp(i, 0, side - 1) - 1) * this.step, 0, cells - 1);
      return Array.from({ length: side }, (_, i) => (at(i + 1) - at(i - 1) || 1) * size_m);
    };
    const [wide_m, tall_m] = [spans(this.first.u, cols, cell_size_m[0]), spans(this.first.v, rows, cell_size_m[1])];
    let [sum, ground] = [0, 0];
    for (let at = 0; at < samples; at++) {
      const [i, j] = [at % side, Math.floor(at / side)];
      shape[4 * at] = (this.#sample(i + 1, j) - this.#sample(i - 1, j)) / wide_m[i];
      shape[4 * at + 1] = (this.#sample(i, j - 1) - this.#sample(i, j + 1)) / tall_m[j];
      shape[4 * at + 2] = slopes[at] / 2;
      if (Number.isNaN(given[at])) continue;
      shape[4 * at + 3] = 1;
      cover.set(colours[ids[at]], 4 * at);
      cover[4 * at + 3] = surfaces[ids[at]].name === "plain" ? 0 : 255;
      sum += Math.hypot(shape[4 * at], shape[4 * at + 1]);
      ground += 1;
    }
    const levels = new Uint8Array(4 * samples);
    for (const index of layers.keys()) {
      const plane = new Uint8Array(bytes, (6 + index) * samples, samples);
      for (let at = 0; at < samples; at++) levels[4 * at + index] = plane[at];
    }
    this.meanSlope = sum / (ground || 1);
    this.textures = {
      heights: texture(gl, gl.R32F, side, side, this.heights),
      shape: texture(gl, gl.RGBA16F, side, side, shape),
      cover: texture(gl, gl.RGBA8, side, side, cover),
      levels: texture(gl, gl.RGBA8, side, side, levels),
      layers: texture(gl, gl.RGBA8UI, side, side, new Uint8Array(4 * samples)),
    };
  }

  /** @param {Uint8Array} bytes @param {string} key @param {Field["kind"] | undefined} fieldKind */
  setLayers(bytes, key, fieldKind) {
    this.gl.deleteTexture(this.textures.layers);
    this.textures.layers = texture(this.gl, this.gl.RGBA8UI, this.side, this.side, bytes);
    this.layersKey = key;
    this.fieldKind = fieldKind;
  }

  dispose() {
    for (const each of Object.values(this.textures)) this.gl.deleteTexture(each);
  }

  /** Whether a cell is known to have no ground. @param {GridPoint} gridPoint @returns {boolean} */
  isHole({ u, v }) {
    return this.step === 1 && Number.isNaN(this.given[(v - this.first.v + 1) * this.side + u - this.first.u + 1]);
  }

  /** The height of the very triangles that are drawn. @param {GridPoint} gridPoint @returns {number} */
  heightAt({ u, v }) {
    const { stride } = this;
    const [x, y] = [u - this.first.u, v - this.first.v].map((cells) => Math.max(cells, 0) / (this.step * stride));
    const [i, j] = [1 + Math.floor(x) * stride, 1 + Math.floor(y) * stride];
    const [across, down] = [x % 1, y % 1];
    const [east, south] = [this.#sample(i + stride, j), this.#sample(i, j + stride)];
    if (across + down <= 1) return this.#sample(i, j) * (1 - across - down) + east * across + south * down;
    return this.#sample(i + stride, j + stride) * (across + down - 1) + east * (1 - down) + south * (1 - across);
  }

  /** @param {number} i @param {number} j @returns {number} */
  #sample(i, j) {
    return this.heights[clamp(j, 0, this.side - 1) * this.side + clamp(i, 0, this.side - 1)];
  }
}

/** How many tiles go across the map, and down it. @param {Chart} chart @param {number} level @returns {number[]} */
export function tileCounts({ info }, level) {
  return [info.cols, info.rows].map((cells) => Math.max(1, Math.ceil((cells - 1) / (info.tile_cells * 2 ** level))));
}

/**
 * The ground that a tile covers. Those at the map's edge go on to the outer side of the last cell.
 * @param {Chart} chart @param {number[]} address
 * @returns {number[]} The least u and v, then the greatest.
 */
export function boxOf(chart, [level, x, y]) {
  const { cols, rows, tile_cells } = chart.info;
  const [span, [across, down]] = [tile_cells * 2 ** level, tileCounts(chart, level)];
  const far = [x + 1 < across ? (x + 1) * span : cols - 0.5, y + 1 < down ? (y + 1) * span : rows - 0.5];
  return [x * span || -0.5, y * span || -0.5, ...far];
}

/** Spreads the ground over its holes, so that they can be drawn. @param {Float32Array} given @param {number} side */
function withoutHoles(given, side) {
  const heights = given.slice();
  if (!given.some(Number.isNaN)) return heights;
  const filled = [...given.keys()].filter((at) => !Number.isNaN(given[at]));
  // The list grows as it is walked, so the nearest ground comes first.
  for (const at of filled) {
    for (const next of [at % side ? at - 1 : at, (at + 1) % side ? at + 1 : at, at - side, at + side]) {
      if (!Number.isNaN(heights[next])) continue;
      heights[next] = heights[at];
      filled.push(next);
    }
  }
  return filled.length > 0 ? heights : heights.fill(0);
}
