// A planned trip, beside those of other robots or algorithms; and its search, as that spreads.

/** @import {Chart} from "../map.js" */
/** @import {State} from "../state.js" */
/** @import {PlanAnswer, Row, Show} from "../types.js" */

import { ApiError, ask, messageOf } from "../api.js";
import { count, distance, duration, energy, round } from "../numbers.js";
import { seriesColour } from "../palette.js";
import { sceneOf, tripOf } from "../state.js";
import { drawEvents, drawRobot, drawRoute, figuresOf, framing, learnCalls } from "./route.js";
import { Track } from "./track.js";

const SEARCH_S = 6;
const HEAD = ["Robot", "Algorithm", "Outcome", "Distance", "Time", "Energy", "Left", "Expanded", "Planned in"];

/**
 * Gives the trip as soon as it is planned, and again with each rival.
 * @param {Chart} chart @param {State} state @param {AbortSignal} signal
 * @returns {AsyncGenerator<Show>}
 */
export async function* trip(chart, state, signal) {
  const plan = await planned(chart, state, signal, false);
  /** @type {(PlanAnswer | string[])[]} */
  const rivals = [];
  yield tripShow(chart, state, plan, rivals);
  for (const rival of state.rivals) {
    const [, kind, name] = /^(\w*):?(.*)$/s.exec(rival) ?? [];
    const own = kind === "robot" ? { robot: name, set: {}, extraIncline: 0 } : { algorithm: name };
    const refused = (/** @type {unknown} */ error) => {
      if (!(error instanceof ApiError) || error.status === 429) throw error;
      return [own.robot ?? plan.robot.name, own.algorithm ?? state.algorithm, messageOf(error)];
    };
    rivals.push(await planned(chart, { ...state, ...own }, signal, false).catch(refused));
    yield tripShow(chart, state, plan, [...rivals]);
  }
}

/** @param {Chart} chart @param {State} state @param {AbortSignal} signal @returns {AsyncGenerator<Show>} */
export async function* search(chart, state, signal) {
  const plan = await planned(chart, state, signal, true);
  const { report } = plan;
  const profile = { track: Track.of(chart, report.path, report.stops), battery: plan.robot };
  /** @type {[string, string][]} */
  const figures = [
    ["Algorithm", report.algorithm],
    ["Expanded", count(report.expanded)],
    ["Planned in", `${round(plan.plan_ms)} ms`],
  ];
  yield {
    ...framing(chart, report, [profile]),
    summary: { ...summaryOf(plan), figures: [...figures, ...figuresOf(report).slice(0, 3)] },
    duration_s: SEARCH_S,
    speed: 1,
    restsAtEnd: true,
    clock: (time_s) => `${Math.round((100 * time_s) / SEARCH_S)}% of the search`,
    focus: () => undefined,
    field: plan.field ? { id: plan.field, kind: "search" } : undefined,
    plan,
    draw(painter, time_s) {
      if (time_s < SEARCH_S) return;
      drawRoute(painter, profile);
      drawEvents(painter, report);
    },
  };
}

/** @param {Chart} chart @param {State} state @param {AbortSignal} signal @param {boolean} watch @returns {Promise<PlanAnswer>} */
async function planned(chart, state, signal, watch) {
  /** @type {PlanAnswer} */
  const plan = await ask("/plan", { scene: sceneOf(state), trip: tripOf(state), watch }, signal);
  learnCalls(chart, state, plan.report);
  return plan;
}

/** @param {PlanAnswer} plan */
function summaryOf({ report, remedies, warnings }) {
  const gap = report.outcome === "reached" && report.optimality_gap;
  const best = report.resolution ? "the best with turns on the spot" : "the best";
  const notes = gap ? [`This route is proved to be within ${round(100 * gap)}% of ${best}.`, ...warnings] : warnings;
  const unserved = report.unserved.map(({ name, reason }) => `Cannot serve ${name}. ${reason}`);
  const { outcome, reason } = report;
  return { outcome, reason, figures: figuresOf(report), remedies, notes: [...unserved, ...notes] };
}

/**
 * @param {Chart} chart @param {State} state @param {PlanAnswer} plan
 * @param {(PlanAnswer | string[])[]} rivals One that was refused is its row in the table.
 * @returns {Show}
 */
function tripShow(chart, state, plan, rivals) {
  const isAlone = state.rivals.length === 0;
  const all = [plan, ...rivals].map((answer, index) => ({ answer, colour: seriesColour(index) }));
  const routes = all.flatMap(({ answer, colour }) => {
    if (Array.isArray(answer)) return [];
    const { report, robot } = answer;
    return {
      report,
      track: Track.of(chart, report.path, report.stops),
      battery: robot,
      colour: isAlone ? undefined : colour,
    };
  });
  /** @type {Row[]} */
  const rows = all.map(({ answer, colour }) => ({ colour, cells: Array.isArray(answer) ? answer : cellsOf(answer) }));
  return {
    ...framing(chart, plan.report, routes),
    summary: { ...summaryOf(plan), table: isAlone ? undefined : { head: HEAD, rows } },
    plan,
    draw(painter, time_s) {
      // The first is the widest, so that all show where they share a way.
      for (const [index, route] of routes.entries()) {
        drawRoute(painter, route, isAlone ? {} : { width: Math.max(2, 8 - 2.5 * index) });
      }
      for (const { report, track, colour } of routes.slice(1)) {
        if (report.failure) painter.mark(track.end, "failure", { colour });
      }
      drawEvents(painter, plan.report);
      if (time_s > 0) for (const route of [...routes].reverse()) drawRobot(painter, route, time_s);
    },
  };
}

/** @param {PlanAnswer} plan @returns {string[]} */
function cellsOf({ robot, report, plan_ms }) {
  const totals = [
    distance(report.distance_m),
    duration(report.time_s),
    energy(report.energy_wh),
    energy(report.final_stamina_wh),
  ];
  return [robot.name, report.algorithm, report.outcome, ...totals, count(report.expanded), `${round(plan_ms)} ms`];
}
