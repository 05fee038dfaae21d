// The chargers, pickups and obstacles of a scene, and the edits that move or remove one.

/** @import {Chart} from "./map.js" */
/** @import {Edit} from "./types.js" */

import { textOf } from "./map.js";

/** @typedef {Edit & {index?: number}} Item With its place among the edits, unless it is the map's own. */

/** The map's own that are not taken away, and then the edits'. @param {Chart} chart @param {Edit[]} edits @returns {Item[]} */
export function itemsOf(chart, edits) {
  const gone = new Set(edits.filter(({ kind }) => kind === "none").map(({ at }) => at));
  const own = chart.info.resources.map(({ kind, name, power_w, energy_wh, ...cell }) => ({
    kind,
    at: textOf(cell),
    ...(name !== null && { name }),
    ...(kind === "charger" ? { power_w } : { energy_wh }),
  }));
  const placed = edits.map((edit, index) => ({ ...edit, index }));
  return [...own.filter(({ at }) => !gone.has(at)), ...placed.filter(({ kind }) => kind !== "none")];
}

/** Removals come first, so that the cells that they free may be taken. @param {Edit[]} edits @param {Item} item @returns {Edit[]} */
export const without = (edits, { index, at }) =>
  index === undefined ? [{ kind: "none", at }, ...edits] : edits.toSpliced(index, 1);

/** @param {Edit[]} edits @param {Item} item @param {string} at @returns {Edit[]} */
export function moved(edits, item, at) {
  const { index, ...edit } = { ...item, at };
  return index === undefined ? [...without(edits, item), edit] : edits.with(index, edit);
}

/** Whether a resource could not go on a cell. @param {Item[]} items @param {string} at @returns {boolean} */
export const isTaken = (items, at) => items.some((item) => item.kind !== "obstacle" && item.at === at);
