// Which tiles a view needs: a quadtree, split until a sample is about two pixels wide. It fetches them, and their
// layers, and forgets those that have long been out of sight.

/** @import {Chart} from "../map.js" */
/** @import {Field, Scene, GridPoint} from "../types.js" */
/** @import {Camera} from "./camera.js" */

import { Channel, send } from "../api.js";
import { clamp } from "../numbers.js";
import { boxOf, Tile, tileCounts } from "./tile.js";

const SPLIT_PX = 2;
/** The least side of a drawn square. Finer shapes show in the shading alone. */
const SQUARE_PX = 6;
const MOST_KEPT = 400;
const MOST_FETCHED = 24;
const MOST_LAYERS = 64;
const RETRY_MS = 3000;

/** @param {number} level @param {number} x @param {number} y @returns {number} */
const keyOf = (level, x, y) => (y * 2 ** 18 + x) * 32 + level;

export class Tiles {
  /** @type {Tile[]} */
  drawn = [];
  /** @type {Map<number, Tile>} */
  #kept = new Map();
  /** @type {Map<number, Tile>} */
  #drawnAt = new Map();
  /** @type {Set<number>} */
  #fetching = new Set();
  /** @type {{scene: Scene, field?: Field, key: string} | undefined} */
  #wanted;
  #asked = "";
  #frame = 0;
  #top = 0;
  #gl;
  #chart;
  #events;
  #layers;

  /**
   * @param {WebGL2RenderingContext} gl @param {Chart} chart
   * @param {{onChange: () => void, onError: (error: unknown) => void}} events
   */
  constructor(gl, chart, events) {
    this.#gl = gl;
    this.#chart = chart;
    this.#events = events;
    this.#layers = new Channel(events.onError, events.onChange);
    while (tileCounts(chart, this.#top).some((count) => count > 1)) this.#top += 1;
  }

  get isBusy() {
    return this.#fetching.size > 0 || this.#layers.isBusy;
  }

  /** The one tile that covers the whole map. */
  get root() {
    return this.#kept.get(this.#top);
  }

  /** @param {Scene} scene @param {Field} [field] */
  want(scene, field) {
    // A battery changes no layer.
    const set = Object.fromEntries(Object.entries(scene.set).filter(([name]) => !name.startsWith("stamina.")));
    const key = JSON.stringify([{ ...scene, set }, field]);
    if (key === this.#wanted?.key) return;
    this.#wanted = { scene: { ...scene, set }, field, key };
    this.#events.onChange();
  }

  /** Chooses the tiles to draw, and asks for what is missing. @param {Camera} camera */
  choose(camera) {
    this.#frame += 1;
    const root = this.#get([this.#top, 0, 0]);
    this.drawn = root ? this.#cover(root, camera) : [];
    this.#drawnAt = new Map(this.drawn.map((tile) => [keyOf(tile.address[0], tile.address[1], tile.address[2]), tile]));
    this.#fetchLayers();
    if (this.#kept.size <= MOST_KEPT) return;
    for (const [key, tile] of [...this.#kept].sort((a, b) => b[1].used - a[1].used).slice(MOST_KEPT)) {
      if (tile.used === this.#frame) continue;
      tile.dispose();
      this.#kept.delete(key);
    }
  }

  /** The tile that is drawn at a grid point, or else the root. @param {GridPoint} gridPoint @returns {Tile | undefined} */
  at({ u, v }) {
    const { cols, rows, tile_cells } = this.#chart.info;
    const [x, y] = [Math.max(0, Math.min(u, cols - 2)) / tile_cells, Math.max(0, Math.min(v, rows - 2)) / tile_cells];
    for (let level = 0; level < this.#top; level++) {
      const tile = this.#drawnAt.get(keyOf(level, x >> level, y >> level));
      if (tile) return tile;
    }
    return this.root;
  }

  /** @param {GridPoint} gridPoint @returns {number} */
  heightAt(gridPoint) {
    return this.at(gridPoint)?.heightAt(gridPoint) ?? 0;
  }

  /** @param {Tile} tile @param {Camera} camera @returns {Tile[]} */
  #cover(tile, camera) {
    const [level, x, y] = tile.address;
    const [low, high] = [0, 1].map((end) =>
      camera.world({ u: tile.box[2 * end], v: tile.box[2 * end + 1], h: tile.range[end] }),
    );
    const gaps = camera.eye.map(
      (at, axis) => at - clamp(at, Math.min(low[axis], high[axis]), Math.max(low[axis], high[axis])),
    );
    const sample_px = camera.zoomAt(Math.hypot(...gaps)) * tile.step * this.#chart.cell_m;
    tile.stride = 2 ** clamp(Math.ceil(Math.log2(SQUARE_PX / sample_px)), 0, 3);
    if (level === 0 || sample_px <= SPLIT_PX) return [tile];
    const [across, down] = tileCounts(this.#chart, level - 1);
    const quarters = [0, 1, 2, 3]
      .map((quarter) => [level - 1, 2 * x + (quarter % 2), 2 * y + (quarter >> 1)])
      .filter((address) => address[1] < across && address[2] < down && this.#isInView(address, camera));
    const ready = quarters.flatMap((address) => this.#get(address) ?? []);
    return ready.length < quarters.length ? [tile] : ready.flatMap((quarter) => this.#cover(quarter, camera));
  }

  /** @param {number[]} address @param {Camera} camera @returns {boolean} */
  #isInView(address, camera) {
    const [west, north, east, south] = boxOf(this.#chart, address);
    const corners = [west, east].flatMap((u) =>
      [north, south].flatMap((v) => [0, this.#chart.relief_m].map((h) => camera.project({ u, v, h }))),
    );
    const seen = corners.flatMap((corner) => corner ?? []);
    if (seen.length < corners.length) return seen.length > 0;
    const { width, height } = camera.lens;
    const spans = (/** @type {"x" | "y"} */ axis, /** @type {number} */ side) =>
      seen.some((it) => it[axis] >= 0) && seen.some((it) => it[axis] <= side);
    return spans("x", width) && spans("y", height);
  }

  /** @param {number[]} address @returns {Tile | undefined} */
  #get(address) {
    const key = keyOf(address[0], address[1], address[2]);
    const tile = this.#kept.get(key);
    if (tile) tile.used = this.#frame;
    else if (!this.#fetching.has(key) && this.#fetching.size < MOST_FETCHED) this.#fetch(key, address);
    return tile;
  }

  /** @param {number} key @param {number[]} address */
  async #fetch(key, address) {
    this.#fetching.add(key);
    try {
      const response = await send(`${this.#chart.route}/tiles/${address.join("/")}`);
      this.#kept.set(key, new Tile(this.#gl, this.#chart, address, await response.arrayBuffer()));
    } catch (error) {
      this.#events.onError(error);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#fetching.delete(key);
    this.#events.onChange();
  }

  #fetchLayers() {
    if (!this.#wanted) return;
    const { scene, field, key } = this.#wanted;
    const stale = this.drawn.filter((tile) => tile.layersKey !== key).slice(0, MOST_LAYERS);
    const tiles = stale.map((tile) => tile.address);
    const asked = key + tiles;
    // Only a new scene cancels a request; and one that failed is not made again.
    if (asked === this.#asked || (this.#layers.isBusy && this.#asked.startsWith(key))) return;
    this.#asked = asked;
    if (stale.length === 0) return this.#layers.stop();
    this.#layers.run(async (signal) => {
      const bytes = await (await send("/layers", { scene, tiles, field: field?.id }, signal)).arrayBuffer();
      const size = bytes.byteLength / stale.length;
      for (const [index, tile] of stale.entries()) {
        tile.setLayers(new Uint8Array(bytes, index * size, size), key, field?.kind);
      }
      this.#events.onChange();
    });
  }
}
