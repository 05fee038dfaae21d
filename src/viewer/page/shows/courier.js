// A part of a courier run, or the life of one order in it.

/** @import {Chart} from "../map.js" */
/** @import {Painter} from "../stage/painter.js" */
/** @import {State} from "../state.js" */
/** @import {Cell, CourierAnswer, Order, Show} from "../types.js" */

import { ask } from "../api.js";
import { textOf } from "../map.js";
import { clamp, clock, count, duration } from "../numbers.js";
import { MUTED, PAPER, PICKUP, seriesColour } from "../palette.js";
import { drawRover } from "../stage/rover.js";
import { Track } from "./track.js";

const MOST_LISTED = 200;
const HEAD = ["Order", "From", "To", "Appears", "Taken", "Delivered", "Robot", "Tip"];
/** @type {Record<string, number[]>} */
const MOVES = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };

/** @param {Chart} chart @param {State} state @param {AbortSignal} signal @returns {AsyncGenerator<Show>} */
export async function* courier(chart, state, signal) {
  const part = state.order ? { order: state.order } : { from_s: state.since };
  const body = { map: state.map, robots: state.couriers || undefined, orders: state.orders };
  /** @type {CourierAnswer} */
  const run = await ask("/courier", { ...body, ...part }, signal);
  const { day, orders } = run;
  const tracks = run.robots.map((robot) => trackOf(chart, robot, run.from_s));
  const chosen = orders.find(({ order }) => order === state.order);
  const [from_s, to_s] = chosen ? [chosen.appears_s, chosen.delivered_s ?? run.to_s] : [run.from_s, run.to_s];
  const carrier = chosen && chosen.robot !== null ? tracks[chosen.robot] : undefined;
  const when = (/** @type {number | null} */ time_s) => (time_s === null ? "–" : clock(time_s));
  // Orders that nobody ever takes wait for good, and would fill every later table.
  const current = orders.filter((it) => it.appears_s >= run.from_s || it.robot !== null);
  const isAdded = (/** @type {Order} */ it) => run.added.includes(it.order);
  current.sort((a, b) => Number(isAdded(b)) - Number(isAdded(a)));
  const listed = chosen ? [chosen] : current.slice(0, MOST_LISTED);
  const notes = [...day.warnings];
  if (!chosen && listed.length < current.length)
    notes.unshift(`The table has the first ${MOST_LISTED} orders of this hour. Type the number of any other.`);
  if (run.orders_left_out > 0) notes.unshift(`${count(run.orders_left_out)} waiting orders are not drawn.`);
  const newest = orders.find(({ order }) => order === run.added.at(-1));
  if (newest && !chosen) notes.unshift(`Your order is number ${newest.order}. ${storyOf(newest)}`);
  const rows = listed.map((it) => ({
    colour: it.robot === null ? MUTED : seriesColour(it.robot),
    cells: [
      `${it.order}${isAdded(it) ? " (yours)" : ""}`,
      textOf(it.from),
      textOf(it.to),
      ...[it.appears_s, it.taken_s, it.delivered_s].map(when),
      `${it.robot === null ? "–" : it.robot + 1}`,
      `${it.tip ?? "–"}`,
    ],
    choose: chosen ? undefined : { order: it.order },
  }));
  const all = `${count(day.delivered)} of ${count(day.orders)} orders are delivered. Choose one in the table to follow it.`;
  yield {
    summary: {
      outcome: chosen ? outcomeOf(Number(chosen.delivered_s !== null), 1) : outcomeOf(day.delivered, day.orders),
      reason: chosen ? storyOf(chosen) : all,
      figures: [
        ["Score", count(day.score)],
        ["Baseline", count(day.baseline_score)],
        ["Robots", count(day.robots)],
        ["Whole run", duration(run.duration_s)],
      ],
      notes,
      table: { head: HEAD, rows },
    },
    duration_s: to_s - from_s,
    speed: chosen ? undefined : 10,
    part: { from_s, duration_s: run.duration_s },
    export: { subject: "The whole run", route: "/courier", body, formats: ["json", "log"], lines: [run] },
    clock: (time_s) => `${clock(from_s + time_s)} / ${clock(to_s)}`,
    focus: (time_s) => (carrier ?? tracks[0]).at("time_s", from_s + time_s),
    extent: chart.corners,
    profiles: [],
    draw(painter, time_s) {
      const now_s = from_s + time_s;
      const size_px = clamp(1.5 * painter.camera.zoomAt(painter.camera.pose.distance_m) * chart.cell_m, 16, 32);
      if (chosen) drawOrder(painter, chosen, carrier, run.from_s);
      for (const it of chosen ? [] : orders) {
        if (it.appears_s > now_s || now_s >= (it.delivered_s ?? Infinity)) continue;
        if (it.robot === null || now_s < (it.taken_s ?? Infinity)) painter.mark(chart.gridPointOf(it.from), "parcel");
        else drawCarried(painter, it, tracks[it.robot], now_s - run.from_s, run.from_s);
      }
      for (const [index, track] of tracks.entries()) {
        const [moment, colour] = [track.at("time_s", now_s), seriesColour(index)];
        if (chosen ? track !== carrier : tracks.length > 24)
          painter.mark(moment, "dot", { colour: chosen ? "#9aa3ad" : colour });
        else drawRover(painter, moment, moment.heading, { colour, size_px });
      }
    },
  };
}

/** @param {number} delivered @param {number} orders @returns {string} */
function outcomeOf(delivered, orders) {
  if (delivered === 0) return "not delivered";
  return delivered < orders ? "partly delivered" : "delivered";
}

/** A frame for each second. @param {Chart} chart @param {Cell & {actions: string}} robot @param {number} from_s */
function trackOf(chart, robot, from_s) {
  let { u, v } = chart.gridPointOf(robot);
  const frames = [..."S", ...robot.actions].map((action, second) => {
    const [across, down] = MOVES[action] ?? [0, 0];
    [u, v] = [u + across, v + down];
    return { u, v, h: 0, time_s: from_s + second, distance_m: 0, stamina_wh: Number.NaN, pitch_deg: 0, roll_deg: 0 };
  });
  return new Track(frames);
}

/** @param {Order} order @returns {string} */
function storyOf({ order, appears_s, taken_s, delivered_s, robot, tip }) {
  if (robot === null || taken_s === null)
    return `Order ${order} appears at ${clock(appears_s)}, and no robot takes it.`;
  const taken = `Robot ${robot + 1} takes order ${order} after ${duration(taken_s - appears_s)}`;
  if (delivered_s === null) return `${taken}, and still has it when the run ends.`;
  return `${taken}, and delivers it ${duration(delivered_s - taken_s)} later, for a tip of ${tip}.`;
}

/** @param {Painter} painter @param {Order} order @param {Track} track @param {number} frame @param {number} from_s */
function drawCarried(painter, order, track, frame, from_s) {
  const colour = seriesColour(order.robot ?? 0);
  painter.line(track.frames, {
    colour,
    width: 3,
    from: Math.ceil(frame),
    to: (order.delivered_s ?? Infinity) - from_s,
  });
  painter.mark(painter.camera.chart.gridPointOf(order.to), "flag", { colour });
}

/** @param {Painter} painter @param {Order} order @param {Track | undefined} track @param {number} from_s */
function drawOrder(painter, order, track, from_s) {
  const [{ chart }, colour] = [painter.camera, seriesColour(order.robot ?? 0)];
  const [appears, taken, delivered] = [order.appears_s, order.taken_s, order.delivered_s].map(
    (it) => (it ?? Infinity) - from_s,
  );
  if (track) {
    painter.line(track.frames, { colour, width: 2.5, dash: [1, 7], from: appears, to: taken });
    painter.line(track.frames, { colour, casing: PAPER, from: taken, to: delivered });
  }
  painter.mark(chart.gridPointOf(order.from), "parcel", { colour: PICKUP, size: 1.4, label: `Order ${order.order}` });
  painter.mark(chart.gridPointOf(order.to), "flag", { colour, size: 1.3, label: "Destination" });
}
