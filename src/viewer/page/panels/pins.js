// The start, the goal and the waypoints on the map. They are buttons, so keys move them as well as a drag does.

/** @import {App} from "../main.js" */
/** @import {State} from "../state.js" */
/** @import {GridPoint} from "../types.js" */

import { fill, make, part } from "../dom.js";
import { textOf } from "../map.js";
import { bringIntoView, stepped } from "../stage/gestures.js";
import { showsTrip, uses } from "../state.js";
import { changed, positionOf, siteOf } from "../waypoint.js";

/** The start, the goal, and then the waypoints. @param {State} state @returns {string[]} */
const callsOf = ({ from, to, via }) => [from, to, ...via.map(positionOf)];

/** @param {App} app */
export function setUpPins(app) {
  const { chart, store, stage } = app;
  const holder = part("pins");
  store.watch(() => {
    const calls = callsOf(store.state);
    fill(holder, calls.length, () => calls.map((_, index) => pin(app, index)));
  });
  stage.overlays.push((painter) => {
    const { state } = store;
    for (const [index, text] of callsOf(state).entries()) {
      const [element, gridPoint] = [/** @type {HTMLElement} */ (holder.children[index]), chart.locate(text)];
      const isUsed = showsTrip(state) && (index < 2 || uses(state, "via"));
      const at = isUsed && gridPoint ? painter.camera.project(painter.onGround(gridPoint)) : undefined;
      element.hidden = !at;
      if (!at) continue;
      const atEnds = [state.options.from_heading_deg, state.options.to_heading_deg];
      const heading_deg = index > 1 ? siteOf(state.via[index - 2]).heading_deg : atEnds[index];
      // A trip that returns has its last heading at the start.
      const foot = index === 1 && state.return && uses(state, "return") ? chart.locate(state.from) : gridPoint;
      if (foot && typeof heading_deg === "number") painter.arrow(foot, heading_deg);
      element.style.translate = `${at.x}px ${at.y}px`;
      painter.keepClear(at);
      painter.keepClear({ x: at.x, y: at.y - 22 });
    }
  });
}

/** @param {App} app @param {number} index @returns {HTMLElement} */
function pin({ chart, store, stage }, index) {
  const [kind, sign, name] = [
    ["start", "S", "Start"],
    ["goal", "G", "Goal"],
  ][index] ?? ["via", `${index - 1}`, `Waypoint ${index - 1}`];
  const element = make(
    "button",
    { className: `pin ${kind}`, ariaLabel: `${name}: drag it, or use the arrow keys`, title: name },
    sign,
  );
  const moveTo = (/** @type {GridPoint} */ gridPoint) => {
    const [calls, text] = [callsOf(store.state), textOf(chart.cellAt(gridPoint))];
    const [from, to, ...rest] = calls.with(index, text);
    const via = store.state.via.map((waypoint, each) => changed(waypoint, { at: rest[each] }));
    if (text !== calls[index]) store.change({ from, to, via });
  };
  const remove = () => index > 1 && store.change({ via: store.state.via.toSpliced(index - 2, 1) });
  /** From the pointer to the pin's foot. */
  let grip = { x: 0, y: 0 };

  element.onpointerdown = (event) => {
    const [x, y] = element.style.translate.split(" ").map(Number.parseFloat);
    const pointer = stage.pixelOf(event);
    grip = { x: x - pointer.x, y: (y || 0) - pointer.y };
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    const { x, y } = stage.pixelOf(event);
    const point = element.hasPointerCapture(event.pointerId) && stage.pick({ x: x + grip.x, y: y + grip.y });
    if (point) moveTo(point);
  };
  element.ondblclick = remove;
  element.onkeydown = (event) => {
    const from = chart.locate(callsOf(store.state)[index]);
    const to = from && stepped(event, from, stage.camera);
    if (to) {
      moveTo(to);
      bringIntoView(stage, to);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      remove();
    }
  };
  return element;
}
