// Mouse, touch and keys on the map: they move the camera, or point at the ground.

/** @import {Pixel, GridPoint} from "../types.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Stage} from "./stage.js" */

import { part } from "../dom.js";
import { clamp } from "../numbers.js";

/** A press that moves no farther is a click. */
const CLICK_PX = 5;
const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/** @param {Camera} camera @param {number} right @param {number} down In pixels. @returns {Camera} */
const orbited = (camera, right, down) =>
  camera.moved({ yaw: camera.pose.yaw + right / 180, pitch: camera.pose.pitch + down / 240 });

/** @type {Record<string, (camera: Camera) => Camera>} */
const CAMERA_KEYS = {
  "+": (camera) => camera.zoomed(0.75),
  "=": (camera) => camera.zoomed(0.75),
  "-": (camera) => camera.zoomed(1 / 0.75),
  a: (camera) => orbited(camera, 30, 0),
  d: (camera) => orbited(camera, -30, 0),
  w: (camera) => orbited(camera, 0, 20),
  s: (camera) => orbited(camera, 0, -20),
};

/**
 * Where an arrow key leads: one cell the way that it points on the screen, or ten with Shift.
 * @param {KeyboardEvent} event @param {GridPoint} from @param {Camera} camera @returns {GridPoint | undefined}
 */
export function stepped(event, from, { yaw, chart }) {
  if (!ARROWS.includes(event.key) || event.altKey || event.metaKey) return undefined;
  event.preventDefault();
  const angle = ((ARROWS.indexOf(event.key) + Math.round(yaw / (Math.PI / 2))) * Math.PI) / 2;
  const cells = event.shiftKey ? 10 : 1;
  return chart.gridPointOf(chart.cellAt({ u: from.u + Math.sin(angle) * cells, v: from.v - Math.cos(angle) * cells }));
}

/** Pans to a grid point, unless it is well within the view. @param {Stage} stage @param {GridPoint} gridPoint */
export function bringIntoView(stage, gridPoint) {
  const point = { ...gridPoint, h: stage.tiles.heightAt(gridPoint) };
  const [at, { width, height }] = [stage.camera.project(point), stage.camera.lens];
  const isInView = at && Math.abs(at.x / width - 0.5) < 0.45 && Math.abs(at.y / height - 0.5) < 0.42;
  if (!isInView) stage.glide(stage.camera.moved(point));
}

/**
 * @param {Stage} stage
 * @param {{onPoint: (gridPoint: GridPoint | undefined) => void, onChoose: (gridPoint: GridPoint, isShifted: boolean) => void,
 *   onAim: (from: GridPoint, to: GridPoint) => boolean}} events `onAim` is offered each drag, and says if it takes it.
 */
export function listenToGestures(stage, events) {
  const surface = part("surface");
  /** Where the pointer or the keys last pointed. @type {GridPoint | undefined} */
  let cursor;
  const onPoint = (/** @type {GridPoint | undefined} */ gridPoint) => {
    cursor = gridPoint;
    events.onPoint(gridPoint);
  };
  listenToPointers(stage, { ...events, onPoint });
  surface.addEventListener("keydown", (event) => {
    const { camera } = stage;
    const from = camera.chart.gridPointOf(camera.chart.cellAt(cursor ?? camera.pose));
    const [to, move] = [stepped(event, from, camera), CAMERA_KEYS[event.key.toLowerCase()]];
    if (to) {
      bringIntoView(stage, to);
      onPoint(to);
    } else if (event.key === "Enter") {
      events.onChoose(from, event.shiftKey);
    } else if (move && !event.ctrlKey && !event.metaKey && !event.altKey) {
      stage.look(move(camera));
    }
  });
  surface.addEventListener("focus", () => onPoint(cursor ?? stage.camera.pose));
  surface.addEventListener("blur", () => onPoint(undefined));
}

/** @param {Stage} stage @param {Parameters<typeof listenToGestures>[1]} events */
function listenToPointers(stage, { onPoint, onChoose, onAim }) {
  const surface = part("surface");
  /** @type {Map<number, Pixel>} */
  const down = new Map();
  let isClick = false;
  /** Where a drag that may aim began. @type {GridPoint | undefined} */
  let pressed;

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    down.set(event.pointerId, stage.pixelOf(event));
    isClick = down.size === 1 && event.button === 0;
    pressed = isClick && !event.shiftKey ? stage.pick(stage.pixelOf(event)) : undefined;
  });
  surface.addEventListener("pointermove", (event) => {
    const [from, to] = [down.get(event.pointerId), stage.pixelOf(event)];
    if (!from) return onPoint(stage.pick(to));
    if (isClick && Math.hypot(to.x - from.x, to.y - from.y) < CLICK_PX) return;
    if (pressed && onAim(pressed, stage.pick(to) ?? pressed)) {
      isClick = false;
      return;
    }
    pressed = undefined;
    if (isClick) stage.anchor();
    isClick = false;
    down.set(event.pointerId, to);
    const [{ camera }, other] = [stage, [...down].find(([id]) => id !== event.pointerId)?.[1]];
    if (other) {
      const gap = (/** @type {Pixel} */ at) => Math.hypot(at.x - other.x, at.y - other.y) || 1;
      stage.look(camera.panned(from, { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }).zoomed(gap(from) / gap(to)));
    } else if (camera.lens.isTop || event.buttons !== 1 || event.shiftKey) {
      stage.look(camera.panned(from, to));
    } else {
      stage.look(orbited(camera, to.x - from.x, to.y - from.y));
    }
  });
  surface.addEventListener("pointerup", (event) => {
    const point = down.delete(event.pointerId) && isClick ? stage.pick(stage.pixelOf(event)) : undefined;
    if (point) onChoose(point, event.shiftKey);
  });
  surface.addEventListener("pointercancel", (event) => down.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => onPoint(undefined));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  const zoom = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const turned_px = clamp(event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1), -400, 400);
    stage.look(stage.camera.zoomed(Math.exp(turned_px / 600), stage.pick(stage.pixelOf(event))));
  };
  for (const element of [surface, part("pins")]) element.addEventListener("wheel", zoom, { passive: false });
}
