// The cell under the pointer: its outline on the map, and what the server says of it.

/** @import {App} from "../main.js" */
/** @import {Chart} from "../map.js" */
/** @import {CellInfo, GridPoint} from "../types.js" */
/** @import {Tools} from "./tools.js" */

import { Channel } from "../api.js";
import { make, part } from "../dom.js";
import { textOf } from "../map.js";
import { round } from "../numbers.js";
import { INK, LAYERS, OBSTACLE, PAPER } from "../palette.js";

const OUTLINE = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
];

/**
 * @param {App} app @param {Tools} tools @returns {(gridPoint: GridPoint | undefined) => void} Points at a grid point, or at none.
 */
export function setUpReadout({ chart, stage }, tools) {
  const element = part("readout");
  const channel = new Channel(() => element.replaceChildren());
  /** @type {GridPoint | undefined} */
  let pointed;

  stage.overlays.push((painter) => {
    if (!pointed) return;
    const { u, v } = pointed;
    // A cell may be smaller than a pixel.
    const half = Math.max(0.5, 4 / ((painter.pixel(pointed)?.zoom ?? Infinity) * chart.cell_m));
    const corners = OUTLINE.map(([x, y]) => painter.onGround({ u: u + x * half, v: v + y * half }));
    painter.line(corners, { colour: INK, casing: PAPER, width: 1.2 });
    if (tools.radius_m > 0) painter.ring(pointed, tools.radius_m, OBSTACLE);
  });

  return (gridPoint) => {
    const cell = gridPoint && chart.cellAt(gridPoint);
    const next = cell && chart.gridPointOf(cell);
    if (next?.u === pointed?.u && next?.v === pointed?.v) return;
    pointed = next;
    stage.redraw();
    if (!cell) {
      channel.stop();
      return element.replaceChildren();
    }
    channel.run(async (signal) => {
      const facts = factsOf(chart, await chart.describe(cell, signal));
      element.replaceChildren(
        ...facts.map(([name, text]) => make("div", {}, make("dt", {}, name), make("dd", {}, text))),
      );
    });
  };
}

/** @param {Chart} chart @param {CellInfo} cell @returns {string[][]} */
function factsOf(chart, cell) {
  const { z, slope_deg, surface, layers } = cell;
  const place = ["Position", chart.coordinatesOf(cell)];
  if (z === null) return [["Cell", textOf(cell)], place, ["Surface", "no ground"]];
  return [
    ["Cell", textOf(cell)],
    place,
    ["Height", `${Number(z.toFixed(2))} m`],
    ["Slope", `${slope_deg?.toFixed(1)}°`],
    ["Surface", `${surface}`],
    ...Object.entries(layers).map(([kind, value]) => [LAYERS[kind].title, value === null ? "none" : round(value)]),
  ];
}
