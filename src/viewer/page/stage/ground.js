// Draws the tiles of ground.

/** @import {Chart} from "../map.js" */
/** @import {State} from "../state.js" */
/** @import {UnseenMask} from "../types.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Tiles} from "./tiles.js" */

import { clamp, roundUp } from "../numbers.js";
import { along, LAYERS, RAMPS } from "../palette.js";
import { choicesOf } from "../state.js";
import { Program, texture } from "./gl.js";
import { FRAGMENT, VERTEX } from "./shaders.js";

/** The height between contours. @param {Chart} chart @returns {number} */
export const contour_m = (chart) => (chart.relief_m > 0 ? roundUp(chart.relief_m / 24) : 0);

/**
 * Tiles to draw in one of the stage's views: all of them, or what a driving robot has seen or has not.
 * @typedef {{tiles: Tiles, view: number, progress: number, keeps: "all" | "seen" | "unseen"}} Pass
 */

export class Ground {
  /** The triangles of a tile, by stride. @type {Map<number, {buffer: WebGLBuffer, count: number}>} */
  #meshes = new Map();
  /** @type {UnseenMask | undefined} */
  #unseenMask;
  #unseenTexture;
  #ramps;
  #program;
  #gl;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    const row = (/** @type {string[]} */ ramp) =>
      Array.from({ length: 256 }, (_, at) => [...along(ramp, at / 255), 255]).flat();
    const ramps = Object.values(RAMPS);
    this.#gl = gl;
    this.#program = new Program(gl, VERTEX, FRAGMENT);
    this.#ramps = texture(gl, gl.RGBA8, 256, ramps.length, new Uint8Array(ramps.flatMap(row)));
    this.#unseenTexture = texture(gl, gl.R8, 1, 1, new Uint8Array(1));
    gl.enable(gl.DEPTH_TEST);
  }

  /** @param {Camera} camera @param {Pass[]} passes @param {State} state @param {UnseenMask} [unseenMask] */
  draw(camera, passes, state, unseenMask) {
    const [gl, { chart, lens, pose }] = [this.#gl, camera];
    const views = 1 + Math.max(...passes.map(({ view }) => view));
    const [width, height] = [views * lens.width, lens.height].map((side) =>
      Math.round(side * Math.min(devicePixelRatio, 2)),
    );
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    if (unseenMask && unseenMask !== this.#unseenMask) {
      gl.deleteTexture(this.#unseenTexture);
      this.#unseenTexture = texture(gl, gl.R8, unseenMask.side, unseenMask.side, unseenMask.seen);
      this.#unseenMask = unseenMask;
    }
    this.#program.set({
      matrix: camera.matrix(),
      cells: [chart.info.cols, chart.info.rows],
      tile_cells: chart.info.tile_cells,
      relief_m: chart.relief_m,
      lowest_m: chart.info.min_height_m % (5 * contour_m(chart) || 1),
      base_m: (0.015 * chart.side_m) / lens.exaggeration,
      haze_m: [1.1 * pose.distance_m, 4 * pose.distance_m],
      // Gentle ground is shaded as if it were steeper, so that it still shows its shape.
      shading: clamp(0.25 / (passes[0].tiles.root?.meanSlope || 1), 1, 4) * Math.sqrt(lens.exaggeration),

      is_dear_when_low: LAYERS[state.base]?.isDearWhenLow ?? false,
      contour_m: state.contours ? contour_m(chart) : 0,
      is_grid: chart.info.is_grid,
      shows_steep: state.steep,
      shows_edges: state.edges,
      ramps: this.#ramps,
      unseenMask: this.#unseenTexture,
      has_unseen: unseenMask !== undefined,
      unseen_box: unseenMask
        ? [unseenMask.low.u, unseenMask.low.v, unseenMask.high.u, unseenMask.high.v]
        : [0, 0, 1, 1],
    });
    for (const pass of passes) {
      const wide = Math.floor(gl.drawingBufferWidth / views);
      gl.viewport(pass.view * wide, 0, wide, gl.drawingBufferHeight);
      this.#drawPass(chart, pass, state);
    }
  }

  /** @param {Chart} chart @param {Pass} pass @param {State} state */
  #drawPass(chart, { tiles, progress, keeps }, state) {
    const gl = this.#gl;
    // A believed map's layers have ranges of their own, which the legend does not give.
    const base = keeps === "unseen" && state.base in LAYERS ? "surfaces" : state.base;
    this.#program.set({
      progress,
      keeps: ["all", "seen", "unseen"].indexOf(keeps),
      base: choicesOf(chart).base.indexOf(base),
    });
    for (const tile of tiles.drawn) {
      this.#program.set({
        ...tile.textures,
        first: [tile.first.u, tile.first.v],
        box: tile.box,
        step_cells: tile.step,
        stride: tile.stride,
        skirt_m: Math.min(chart.relief_m, 2 * tile.stride * tile.step * chart.cell_m),
        field: [undefined, "reach", "search"].indexOf(tile.fieldKind),
      });
      const { buffer, count } = this.#mesh(chart.info.tile_cells / tile.stride + 5);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer);
      gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0);
    }
  }

  /** @param {number} side In vertices. */
  #mesh(side) {
    const [gl, known] = [this.#gl, this.#meshes.get(side)];
    if (known) return known;
    const corners = [];
    for (let at = 0; at < side * (side - 1); at++) {
      if ((at + 1) % side) corners.push(at, at + side, at + 1, at + 1, at + side, at + side + 1);
    }
    const mesh = { buffer: gl.createBuffer(), count: corners.length };
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, mesh.buffer);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(corners), gl.STATIC_DRAW);
    this.#meshes.set(side, mesh);
    return mesh;
  }
}
