// A mission's schedule on a time axis: its work and its charges, under the line of its stamina.

/** @import {App} from "../main.js" */
/** @import {Entry, Show} from "../types.js" */

import { fill, make, part, swatch } from "../dom.js";
import { clock, duration, energy } from "../numbers.js";
import { CHARGER, FAILURE, INK, PICKUP, WORK } from "../palette.js";
import { isMission } from "../waypoint.js";

/** Each kind of entry in words, and its colour. @type {Record<string, [string, string]>} */
const KINDS = {
  start: ["Start", INK],
  waypoint: ["Pass", INK],
  work: ["Work", WORK],
  charger: ["Charge", `repeating-linear-gradient(-45deg, ${CHARGER} 0 4px, ${INK} 4px 5px)`],
  pickup: ["Pickup", PICKUP],
  goal: ["Goal", INK],
  home: ["Home", INK],
  failure: ["Failure", FAILURE],
};
/** Steps between the marks of the axis. Past the last, they are whole days. */
const STEPS_S = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
const [DAY_S, MOST_TICKS] = [86400, 10];

/** @param {App} app */
export function setUpSchedule({ store, director, player, stage }) {
  const keys = ["work", "charger"].map((kind) => make("span", {}, swatch(KINDS[kind][1]), KINDS[kind][0]));
  part("schedule-keys").append(...keys, make("span", {}, swatch(INK, "swatch line"), "Stamina"));
  // Its height does not wait for a plan, or the map would shift under a drag.
  store.watch(() => {
    part("schedule").hidden = !isMission(store.state.via) || !["trip", "drive"].includes(store.state.show);
  });
  /** @type {Entry | undefined} */
  let pointed;
  const point = (/** @type {Entry | undefined} */ entry) => () => {
    pointed = entry;
    stage.redraw();
  };
  director.watch(() => {
    const { schedule = [], duration_s = 0 } = director.show ?? {};
    const share = (/** @type {number} */ time_s) => `${(100 * time_s) / (duration_s || 1)}%`;
    fill(part("entries"), [schedule, duration_s], () => {
      pointed = undefined;
      return schedule.map((entry) => {
        const { kind, name, start_s, end_s } = entry;
        const [onfocus, onblur, onclick] = [point(entry), point(undefined), () => player.seek(start_s)];
        const events = { onfocus, onblur, onclick, onpointerenter: onfocus, onpointerleave: onblur };
        const block = make("button", { ariaLabel: inWords(entry), ...events }, make("span", {}, name));
        Object.assign(block.style, { left: share(start_s), width: share(end_s - start_s), background: KINDS[kind][1] });
        return block;
      });
    });
    const step_s =
      STEPS_S.find((it) => it * MOST_TICKS >= duration_s) ?? DAY_S * Math.ceil(duration_s / DAY_S / MOST_TICKS);
    fill(part("hours"), duration_s, () =>
      Array.from({ length: duration_s ? Math.floor(duration_s / step_s) + 1 : 0 }, (_, at) => {
        const tick = make("span", {}, at ? duration(at * step_s).replace(/ 0 \w+$/, "") : "0");
        tick.style.left = share(at * step_s);
        return tick;
      }),
    );
    document.querySelector("#schedule polyline")?.setAttribute("points", staminaLine(director.show));
  });
  stage.overlays.push(() => {
    const { schedule = [], duration_s = 0 } = director.show ?? {};
    const now = schedule.find(({ start_s, end_s }) => start_s <= player.time_s && player.time_s < end_s);
    const [entry, sorties] = [pointed ?? now, schedule.at(-1)?.sortie];
    const whole = sorties ? `${sorties} ${sorties > 1 ? "sorties" : "sortie"} in ${duration(duration_s)}` : "";
    part("schedule-reading").textContent = entry ? inWords(entry) : whole;
    part("now").style.left = `${(100 * player.time_s) / (duration_s || 1)}%`;
  });
}

/** @param {Entry} entry @returns {string} */
function inWords({ sortie, kind, name, start_s, end_s, start_wh, end_wh }) {
  const span = (/** @type {string[]} */ ends) => [...new Set(ends)].join(" to ");
  const stamina = start_wh === null ? "" : `, ${span([start_wh, end_wh].map(energy))}`;
  return `${KINDS[kind][0]}${name && ` at ${name}`}, sortie ${sortie}: ${span([start_s, end_s].map(clock))}${stamina}`;
}

/** In a box of side 1, whose top is a full battery. @param {Show | undefined} show @returns {string} */
function staminaLine(show) {
  const [profile] = show?.profiles ?? [];
  const capacity_wh = profile?.battery.capacity_wh;
  if (!capacity_wh || !show?.duration_s) return "";
  return profile.track.frames
    .map((it) => `${it.time_s / show.duration_s},${1 - it.stamina_wh / capacity_wh}`)
    .join(" ");
}
