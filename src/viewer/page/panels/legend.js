// What the colours on the map mean just now.

/** @import {App} from "../main.js" */

import { fill, make, part, swatch } from "../dom.js";
import { area, distance, energy, round } from "../numbers.js";
import {
  CAUTION,
  CLOSED,
  INK,
  LAYERS,
  NO_GROUND,
  NO_VALUE,
  OBSTACLE,
  OPEN,
  PAPER,
  RAMPS,
  STEEP,
  STEEPEST_DEG,
} from "../palette.js";
import { contour_m } from "../stage/ground.js";

const MOST_SURFACES = 14;

/** @param {App} app */
export function setUpLegend({ chart, store, director, stage }) {
  const { info } = chart;
  const update = () => {
    const [{ state }, { show, reach, field }] = [store, director];
    const [route] = show?.profiles ?? [];
    /** @type {[string, string[], string, string][]} */
    const ramps = [];
    if (route && !route.colour && route.battery.capacity_wh)
      ramps.push(["Route: stamina", RAMPS.stamina, "0", energy(route.battery.capacity_wh)]);
    if (field?.kind === "search") {
      ramps.push(["Searched", RAMPS.search, "first", "last"]);
    } else if (reach) {
      const extent = `${reach.reach.proved ? "" : "at least "}${area(reach.reach.area_m2)}`;
      const what = reach.reach.return ? ["Out and back", "to spare"] : ["Reach", "on arrival"];
      ramps.push([
        `${what[0]}: ${extent}`,
        RAMPS.stamina,
        "0",
        reach.most_wh === null ? "no limit" : `${energy(reach.most_wh)} ${what[1]}`,
      ]);
    }
    if (state.base === "slope") {
      ramps.push(["Slope", RAMPS.slope, "0°", `${STEEPEST_DEG}° or more`]);
    } else if (state.base === "height" && chart.relief_m > 0 && field?.kind !== "reach") {
      const title = state.contours ? `Height, contours ${distance(contour_m(chart))} apart` : "Height";
      ramps.push([title, RAMPS.height, `${round(info.min_height_m)} m`, `${round(info.max_height_m)} m`]);
    }
    const surfaces = state.base === "surfaces" ? info.surfaces.slice(0, MOST_SURFACES) : [];
    const keys = surfaces.map(({ name, colour, weight }) => [
      info.is_weighted ? `${name}, weight ${weight}` : name,
      name === "plain" ? OPEN : (colour ?? OPEN),
    ]);
    const layer = info.layers.find(({ kind }) => kind === state.base);
    if (layer && field?.kind !== "reach") {
      const { title, isDearWhenLow } = LAYERS[layer.kind];
      const ramp = isDearWhenLow ? RAMPS.dearness.toReversed() : RAMPS.dearness;
      if (layer.max > layer.min) ramps.push([title, ramp, round(layer.min), round(layer.max)]);
      else keys.push([`${title.toLowerCase()}: ${round(layer.min)}`, ramp[0]]);
      if (layer.kind === "rolling_resistance") keys.push(["its surface's own", NO_VALUE]);
    }
    if (state.steep && state.robot !== "none") {
      if (chart.relief_m > 0)
        keys.push(["too steep", `repeating-linear-gradient(-45deg, ${STEEP} 0 2px, ${OPEN} 2px 4px)`]);
      keys.push(["impassable", `repeating-linear-gradient(45deg, ${CLOSED} 0 1px, ${OPEN} 1px 4px)`]);
    }
    keys.push(...(show?.keys ?? []));
    const path = show?.plan?.report.path ?? [];
    if (path.some((at) => at.turns_on_spot && at.turn_energy_wh))
      keys.push(["turn, by its energy", `radial-gradient(${PAPER} 30%, ${INK} 35% 60%, transparent 65%)`]);
    if (path.some((at) => at.reversing))
      keys.push(["backwards", `repeating-linear-gradient(90deg, ${INK} 0 4px, ${PAPER} 4px 6px)`]);
    if (path.some((at) => at.cusp)) keys.push(["change of gear", CAUTION]);
    if (info.is_grid) keys.push(["wall", NO_GROUND]);
    if (state.edits.some(({ kind }) => kind === "obstacle")) keys.push(["obstacle", OBSTACLE]);
    const isFar = state.edges && stage.camera.zoomAt(stage.camera.pose.distance_m) * chart.cell_m < 10;
    fill(part("legend"), [ramps, keys, isFar], () => [
      ...ramps.map(([title, ramp, low, high]) => {
        const bar = swatch(`linear-gradient(to right, ${ramp})`, "ramp");
        return make(
          "div",
          { className: "scale" },
          make("b", { className: "title" }, title),
          bar,
          make("span", {}, low),
          make("span", {}, high),
        );
      }),
      make("div", { className: "keys" }, ...keys.map(([name, colour]) => make("span", {}, swatch(colour), name))),
      ...(isFar ? ["Zoom in to see the navmesh."] : []),
    ]);
  };
  stage.overlays.push(update);
}
