// Lines of sight over the ground as it is drawn: what is under a pixel, and what lies behind a hill.

/** @import {Pixel, Point} from "../types.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Tiles} from "./tiles.js" */

/** @param {Point} from @param {Point} step @param {number} times @returns {Point} */
const ahead = (from, step, times) => ({
  u: from.u + step.u * times,
  v: from.v + step.v * times,
  h: from.h + step.h * times,
});

/**
 * The part of a ray that is within the map's box, in steps.
 * @param {Camera} camera @param {Point} from @param {Point} step @returns {[number, number]}
 */
function withinMap({ chart }, from, step) {
  const slack_m = chart.cell_m / 100;
  const box = {
    u: [-0.5, chart.info.cols - 0.5],
    v: [-0.5, chart.info.rows - 0.5],
    h: [-slack_m, chart.relief_m + slack_m],
  };
  let [enters, leaves] = [0, Infinity];
  for (const axis of /** @type {const} */ (["u", "v", "h"])) {
    const ends = box[axis].map((side) => (side - from[axis]) / (step[axis] || 1e-30));
    [enters, leaves] = [Math.max(enters, Math.min(...ends)), Math.min(leaves, Math.max(...ends))];
  }
  return [enters, leaves];
}

/** The ground under a pixel. @param {Camera} camera @param {Tiles} tiles @param {Pixel} pixel @returns {Point | undefined} */
export function pick(camera, tiles, pixel) {
  const { from, step } = camera.ray(pixel);
  const [enters, leaves] = withinMap(camera, from, step);
  const isBelow = (/** @type {number} */ times) => {
    const point = ahead(from, step, times);
    return point.h <= tiles.heightAt(point);
  };
  // A ray that enters below the ground has met the map's side.
  if (enters > leaves || isBelow(enters)) return undefined;
  const cells = Math.hypot(step.u, step.v);
  for (let above = enters; above < leaves; ) {
    let below = Math.min(leaves, above + (0.25 * (tiles.at(ahead(from, step, above))?.step ?? 1)) / cells);
    if (isBelow(below)) {
      for (let round = 0; round < 24; round++) {
        const middle = (above + below) / 2;
        if (isBelow(middle)) below = middle;
        else above = middle;
      }
      return ahead(from, step, below);
    }
    above = below;
  }
  return undefined;
}

/** Whether a hill hides a point. @param {Camera} camera @param {Tiles} tiles @param {Point} point @returns {boolean} */
export function isHidden(camera, tiles, point) {
  const seen = camera.project(point);
  if (camera.lens.isTop || !seen || camera.chart.relief_m === 0) return false;
  // A line is some pixels wide, so it shows over a slight rise.
  const from = { ...point, h: tiles.heightAt(point) + 3 / seen.zoom / camera.scale[2] };
  const eye = camera.point(camera.eye);
  const step = { u: eye.u - from.u, v: eye.v - from.v, h: eye.h - from.h };
  const end = Math.min(1, withinMap(camera, from, step)[1]);
  for (let part = 1; part <= 24 && end > 0; part++) {
    const on = ahead(from, step, end * (part / 24) ** 2);
    if (on.h < tiles.heightAt(on)) return true;
  }
  return false;
}
