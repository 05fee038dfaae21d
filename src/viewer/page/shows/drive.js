// A robot that learns the ground as it drives, and replans.

/** @import {Chart} from "../map.js" */
/** @import {State} from "../state.js" */
/** @import {DriveAnswer, Show, UnseenMask} from "../types.js" */

import { ask } from "../api.js";
import { distance, mix, rangeOf, round } from "../numbers.js";
import { CHARGER, INK, PAPER, REPLAN, UNSEEN } from "../palette.js";
import { sceneOf, tripOf } from "../state.js";
import { drawEvents, drawRobot, drawRoute, figuresOf, framing, turnedBackAt } from "./route.js";
import { Track } from "./track.js";

const UNSEEN_SIDE = 384;

/** @param {Chart} chart @param {State} state @param {AbortSignal} signal @returns {AsyncGenerator<Show>} */
export async function* drive(chart, state, signal) {
  const body = { scene: sceneOf(state), trip: tripOf(state), sense_m: state.sense, turn_back: state.turnBack };
  /** @type {DriveAnswer} */
  const answer = await ask("/drive", body, signal);
  const { report, robot } = answer;
  const track = Track.of(chart, report.path, report.stops);
  const profile = { track, battery: robot };
  const intentions = answer.intentions.map(({ index, cells }) => ({
    time_s: index > 0 ? report.path[index].time_s : 0,
    replanned: index > 0 ? chart.pointOf(report.path[index]) : undefined,
    bends: cells.map(([col, row]) => chart.gridPointOf({ col, row })),
  }));
  const figures = figuresOf(report).slice(0, 4);
  figures.push(["Replans", String(report.replans)]);
  if (report.excess !== null) figures.push(["Over the best", `${round(Math.round(1000 * report.excess) / 10)}%`]);
  const notes = [];
  if (report.sense_m > state.sense) {
    notes.push(
      `It sees ${distance(report.sense_m)}, not ${distance(state.sense)}: the least that shows whether its next move is safe.`,
    );
  }
  const outcome = turnedBackAt(report) === null ? report.outcome : "turned back";
  yield {
    ...framing(chart, report, [profile]),
    summary: { outcome, reason: report.reason, figures, notes },
    export: { subject: "The driven route", route: "/drive", body, lines: [answer] },
    keys: [
      [chart.belief ? "unseen: as its own map has it" : "unseen: it knows nothing", UNSEEN],
      ["where it means to go", `repeating-linear-gradient(90deg, ${CHARGER} 0 4px, ${PAPER} 4px 6px)`],
      ["replanned", `radial-gradient(${PAPER} 30%, ${REPLAN} 35% 60%, transparent 65%)`],
    ],
    unseenMask: unseenMaskOf(chart, track, report.sense_m),
    progress: (time_s) => (track.end.time_s ? time_s / track.end.time_s : 1),
    draw(painter, time_s) {
      const moment = track.at("time_s", time_s);
      const intention = intentions.findLast((it) => it.time_s <= time_s);
      if (intention && time_s < track.end.time_s) {
        painter.line(painter.draped(intention.bends), { colour: CHARGER, casing: PAPER, width: 2.5, dash: [6, 8] });
      }
      drawRoute(painter, profile, { to: moment.index });
      if (time_s >= track.end.time_s) drawEvents(painter, report);
      const replans = intentions.flatMap((it) => (it.replanned && it.time_s <= time_s ? [it.replanned] : []));
      for (const point of painter.apart(replans)) painter.mark(point, "replan", { size: 1.5 });
      painter.ring(moment, report.sense_m, INK);
      drawRobot(painter, profile, time_s);
    },
  };
}

/** @param {Chart} chart @param {Track} track @param {number} sense_m @returns {UnseenMask} */
function unseenMaskOf(chart, track, sense_m) {
  const { cols, rows, cell_size_m } = chart.info;
  const [u, v] = [rangeOf(track.frames.map((it) => it.u)), rangeOf(track.frames.map((it) => it.v))];
  const [wide, tall] = cell_size_m.map((size_m) => sense_m / size_m);
  const low = { u: Math.max(u[0] - wide, -1), v: Math.max(v[0] - tall, -1) };
  const high = { u: Math.min(u[1] + wide, cols), v: Math.min(v[1] + tall, rows) };
  const [across, down] = [UNSEEN_SIDE / (high.u - low.u), UNSEEN_SIDE / (high.v - low.v)];
  const seen = new Uint8Array(UNSEEN_SIDE * UNSEEN_SIDE).fill(255);
  // The latest first, so that the earliest sight of each texel stays.
  for (let step = 254; step >= 0; step -= 0.25) {
    const at = track.at("time_s", mix(0, track.end.time_s, step / 254));
    const [x, y] = [(at.u - low.u) * across, (at.v - low.v) * down];
    for (let row = Math.max(0, Math.round(y - tall * down)); row < Math.min(UNSEEN_SIDE, y + tall * down); row++) {
      const half = wide * across * Math.sqrt(Math.max(0, 1 - ((row + 0.5 - y) / (tall * down)) ** 2));
      const [first, end] = [Math.max(0, Math.round(x - half)), Math.min(UNSEEN_SIDE, Math.round(x + half))];
      seen.fill(step, row * UNSEEN_SIDE + first, row * UNSEEN_SIDE + end);
    }
  }
  return { low, high, side: UNSEEN_SIDE, seen };
}
