// A small robot, drawn at one size on the screen, that leans with the ground as it is drawn.

/** @import {GridPoint} from "../types.js" */
/** @import {Painter} from "./painter.js" */

import { channels, INK, PAPER } from "../palette.js";

/** @param {number[]} a @param {number[]} b @returns {number[]} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {number[]} vector @returns {number[]} */
const unit = (vector) => vector.map((part) => part / (Math.hypot(...vector) || 1));

/**
 * The faces of an outline in x and z, drawn out along y. Each runs anticlockwise, seen from outside.
 * @param {number[][]} outline @param {number} right @param {number} left @returns {number[][][]}
 */
function prism(outline, right, left) {
  const [near, far] = [right, left].map((y) => outline.map(([x, z]) => [x, y, z]));
  const sides = near.map((corner, at) => [corner, far[at], far[(at + 1) % far.length], near[(at + 1) % far.length]]);
  return [near, [...far].reverse(), ...sides];
}

/** @param {number} x @param {number} y @returns {number[][][]} */
function wheel(x, y) {
  const rim = Array.from({ length: 10 }, (_, at) => (at * Math.PI) / 5);
  return prism(
    rim.map((angle) => [x + 0.2 * Math.cos(angle), 0.2 + 0.2 * Math.sin(angle)]),
    y - 0.08,
    y + 0.08,
  );
}

// Forward is x, left is y and up is z, in lengths of the robot.
const [LEFT, RIGHT] = [0.35, -0.35].map((y) => [wheel(-0.28, y), wheel(0.28, y)]);
const BODY = prism(
  [
    [-0.5, 0.16],
    [0.42, 0.16],
    [0.56, 0.3],
    [0.36, 0.46],
    [-0.5, 0.46],
  ],
  -0.27,
  0.27,
);
const MAST = prism(
  [
    [0.02, 0.46],
    [0.26, 0.46],
    [0.22, 0.64],
    [0.02, 0.64],
  ],
  -0.12,
  0.12,
);
const TYRE = "#3a414c";

/**
 * @param {Painter} painter @param {GridPoint} gridPoint
 * @param {GridPoint} heading A step the way that it faces.
 * @param {{colour: string, size_px?: number}} style
 */
export function drawRover(painter, gridPoint, heading, { colour, size_px = 34 }) {
  const [{ camera, context }, at] = [painter, painter.pixel(gridPoint)];
  if (!at) return;
  const size_m = size_px / at.zoom;
  const origin = camera.world(painter.onGround(gridPoint));
  const level = unit(camera.world({ ...heading, h: 0 }));
  // The ground is taken between the wheels, so the robot eases over a crease.
  const along = (/** @type {number[]} */ way) => {
    const [ahead, behind] = [0.3, -0.3].map((share) =>
      camera.world(painter.onGround(camera.point(origin.map((it, axis) => it + way[axis] * share * size_m)))),
    );
    return unit(ahead.map((it, axis) => it - behind[axis]));
  };
  const forward = along(level);
  const up = unit(cross(forward, along([-level[1], level[0], 0])));
  const left = cross(up, forward);
  const place = (/** @type {number[]} */ [x, y, z]) =>
    origin.map((it, axis) => it + (forward[axis] * x + left[axis] * y + up[axis] * z) * size_m);
  const depth = (/** @type {number[][][]} */ solid) => camera.projectWorld(place(solid[0][0]))?.depth_m ?? 0;
  const [far, near] = [LEFT, RIGHT]
    .map((wheels) => [...wheels].sort((a, b) => depth(b) - depth(a)))
    .sort((a, b) => depth(b[0]) - depth(a[0]));
  const solids = [...far, BODY, ...near, MAST];
  const faces = solids.flatMap((solid) =>
    solid.flatMap((face) => {
      const corners = face.map(place);
      const pixels = corners.flatMap((corner) => camera.projectWorld(corner) ?? []);
      const [a, b, c] = pixels;
      if (pixels.length < face.length || (b.x - a.x) * (c.y - a.y) >= (b.y - a.y) * (c.x - a.x)) return [];
      const edge = (/** @type {number} */ to) => corners[to].map((it, axis) => it - corners[0][axis]);
      const normal = unit(cross(edge(1), edge(2)));
      const light = 0.78 + 0.3 * (0.4 * (normal[1] - normal[0]) + 0.8 * normal[2]);
      const own = solid === BODY ? colour : solid === MAST ? PAPER : TYRE;
      const path = new Path2D(`M${pixels.map(({ x, y }) => `${x} ${y}`).join("L")}z`);
      return { path, fill: `rgb(${channels(own).map((channel) => channel * light)})`, isTyre: own === TYRE };
    }),
  );
  Object.assign(context, { lineWidth: 3.5, strokeStyle: PAPER });
  for (const { path } of faces) context.stroke(path);
  for (const { path, fill, isTyre } of faces) {
    Object.assign(context, { lineWidth: 0.7, fillStyle: fill, strokeStyle: isTyre ? fill : INK });
    context.fill(path);
    context.stroke(path);
  }
  painter.keepClear(at);
}
