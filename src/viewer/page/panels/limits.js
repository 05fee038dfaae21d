// The sliders for a robot's battery and inclines, and the limits that are then in force on each surface.

/** @import {App} from "../main.js" */
/** @import {State} from "../state.js" */
/** @import {RobotInfo, SceneInfo} from "../types.js" */

import { fill, make, part, toast } from "../dom.js";
import { energy, round, roundUp } from "../numbers.js";

/** @typedef {ReturnType<typeof limitsOf>} Limits */

/** The profile's values, with the user's changes. @param {RobotInfo} robot @param {State} state */
function limitsOf(robot, { set, extraIncline }) {
  const capacity = set["stamina.capacity_wh"] ?? robot.capacity_wh ?? 0;
  return {
    capacity,
    start: set["stamina.start_wh"] ?? (robot.start_wh === robot.capacity_wh ? capacity : (robot.start_wh ?? 0)),
    climb: set["incline.climb_deg"] ?? robot.climb_deg ?? 90,
    descent: set["incline.descent_deg"] ?? robot.descent_deg ?? 90,
    side: set["incline.side_deg"] ?? robot.side_deg ?? 90,
    extra: extraIncline,
  };
}

/**
 * Each slider's label, its unit, and the keys that it sets.
 * @type {Record<keyof Limits, [string, string, (value: number, now: Limits) => Record<string, number>]>}
 */
const SLIDERS = {
  capacity: [
    "Battery",
    "Wh",
    (wh, now) => ({
      "stamina.capacity_wh": wh,
      "stamina.start_wh": now.start < now.capacity ? Math.min(now.start, wh) : wh,
    }),
  ],
  start: ["Sets out with", "Wh", (wh) => ({ "stamina.start_wh": wh })],
  // A profile's descent and side slope may default to its climb, and would then move with it unseen.
  climb: [
    "Climb",
    "°",
    (deg, now) => ({ "incline.climb_deg": deg, "incline.descent_deg": now.descent, "incline.side_deg": now.side }),
  ],
  descent: ["Descent", "°", (deg) => ({ "incline.descent_deg": deg })],
  side: ["Side slope", "°", (deg) => ({ "incline.side_deg": deg })],
  extra: ["Every limit +", "°", () => ({})],
};

/** @param {App} app */
export function setUpLimits({ served, store, director }) {
  const robotNow = () => served.robots.find(({ id }) => id === store.state.robot);
  for (const name of /** @type {(keyof Limits)[]} */ (Object.keys(SLIDERS))) {
    const [label, unit, keysOf] = SLIDERS[name];
    const slider = make("input", { type: "range", id: `limit-${name}` });
    const box = make("input", {
      type: "number",
      step: "any",
      min: "0",
      required: true,
      ariaLabel: `${label} in ${unit}`,
    });
    /** As they were when a drag began: passing a low value on the way must lose nothing. @type {Limits | undefined} */
    let before;
    const change = (/** @type {HTMLInputElement} */ input) => {
      const [robot, { state }, value] = [robotNow(), store, input.valueAsNumber];
      if (!robot || !input.reportValidity()) return;
      before ??= limitsOf(robot, state);
      if (name === "capacity" && before.start < before.capacity && value < before.start) {
        toast(`It now sets out with ${energy(value)}, not ${energy(before.start)}, as the battery holds no more.`);
      }
      store.change(name === "extra" ? { extraIncline: value } : { set: { ...state.set, ...keysOf(value, before) } });
    };
    slider.oninput = () => change(slider);
    slider.onchange = () => {
      before = undefined;
    };
    slider.onpointerup = slider.onchange;
    box.onchange = () => {
      change(box);
      before = undefined;
    };
    const title = make("label", { htmlFor: slider.id }, label);
    part("limits").append(make("div", { className: "limit" }, title, slider, box, make("span", {}, unit)));
    let shown = "";
    store.watch(() => {
      const robot = robotNow();
      if (!robot?.capacity_wh) return;
      const now = limitsOf(robot, store.state);
      const step = roundUp(robot.capacity_wh / 500);
      const least = Math.ceil((robot.reserve_wh ?? 0) / step + 0.5) * step;
      const ranges = {
        capacity: [least, Math.max(3 * robot.capacity_wh, now.capacity, before ? Number(slider.max) : 0), step],
        start: [least, now.capacity, step],
      };
      const [min, max, by] =
        name === "capacity" || name === "start"
          ? ranges[name]
          : [name === "extra" ? 0 : 1, name === "extra" ? 45 : 90, 0.5];
      Object.assign(slider, { min, max, step: by, value: now[name], ariaValueText: `${now[name]} ${unit}` });
      if (shown !== String(now[name])) box.value = String(now[name]);
      shown = String(now[name]);
    });
  }
  director.watch(() => {
    part("surface-limits").hidden = !robotNow()?.capacity_wh;
    fill(part("surface-rows"), director.surfaces, () => director.surfaces.map(surfaceRow));
  });
  part("reset").addEventListener("click", () => store.change({ set: {}, extraIncline: 0 }));
  store.watch(() => {
    part("limits").hidden = !robotNow()?.capacity_wh;
    part("reset").hidden = Object.keys(store.state.set).length === 0 && store.state.extraIncline === 0;
  });
}

/** @param {SceneInfo["surfaces"][number]} surface @returns {HTMLElement} */
function surfaceRow({ name, is_known, climb_deg, descent_deg, side_deg }) {
  const limits = [climb_deg, descent_deg, side_deg].flatMap((deg) =>
    deg === null ? [] : make("td", {}, `${round(deg)}°`),
  );
  const none = make("td", { colSpan: 3 }, is_known ? "impassable" : "not in its profile");
  return make("tr", {}, make("th", { scope: "row" }, name), ...(limits.length > 0 ? limits : [none]));
}
