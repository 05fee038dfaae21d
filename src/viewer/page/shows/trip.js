// A planned trip, beside those of other robots or algorithms.

/** @import {Chart} from "../map.js" */
/** @import {State} from "../state.js" */
/** @import {PlanAnswer, Report, Row, Show} from "../types.js" */

import { ApiError, ask, messageOf } from "../api.js";
import { count, distance, duration, energy, round } from "../numbers.js";
import { seriesColour } from "../palette.js";
import { sceneOf, tripOf, withAlgorithm } from "../state.js";
import { drawEvents, drawRobot, drawRoute, framing, summaryOf } from "./route.js";
import { Track } from "./track.js";

const HEAD = ["Robot", "Algorithm", "Outcome", "Distance", "Time", "Energy", "Left", "Expanded", "Planned in"];
/** The columns whose least is marked. */
const RANKED = /** @type {const} */ ([
  ["Distance", "distance_m"],
  ["Time", "time_s"],
  ["Energy", "energy_wh"],
]);

/**
 * Gives the trip as soon as it is planned, and again with any remedies and with each rival.
 * @param {Chart} chart @param {State} state @param {AbortSignal} signal
 * @returns {AsyncGenerator<Show>}
 */
export async function* trip(chart, state, signal) {
  let plan = await planned(state, signal, false);
  /** @type {(PlanAnswer | string[])[]} */
  const rivals = [];
  yield tripShow(chart, state, plan, rivals);
  if (plan.report.outcome !== "reached" && plan.report.proved) {
    const explained = await planned(state, signal, true);
    if (explained.report.proved) plan = explained;
    yield tripShow(chart, state, plan, rivals);
  }
  for (const rival of state.rivals) {
    const [, kind, name] = /^(\w*):?(.*)$/s.exec(rival) ?? [];
    const own = kind === "robot" ? { ...state, robot: name, set: {}, extraIncline: 0 } : withAlgorithm(state, name);
    const refused = (/** @type {unknown} */ error) => {
      if (!(error instanceof ApiError) || error.status === 429) throw error;
      return [kind === "robot" ? name : plan.robot.name, own.algorithm, messageOf(error)];
    };
    rivals.push(await planned(own, signal, true).catch(refused));
    yield tripShow(chart, state, plan, [...rivals]);
  }
}

/** @param {State} state @param {AbortSignal} signal @param {boolean} remedies @returns {Promise<PlanAnswer>} */
const planned = (state, signal, remedies) =>
  ask("/plan", { scene: sceneOf(state), trip: tripOf(state), remedies }, signal);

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
  const rows = all.map(({ answer, colour }) =>
    Array.isArray(answer)
      ? { colour, cells: answer }
      : {
          colour,
          cells: cellsOf(answer),
          best: bestOf(
            answer.report,
            routes.map((it) => it.report),
          ),
        },
  );
  const lines = [plan, ...rivals].flatMap((answer) => (Array.isArray(answer) ? [] : [answer]));
  return {
    ...framing(chart, plan.report, routes),
    summary: { ...summaryOf(plan), table: isAlone ? undefined : { head: HEAD, rows } },
    export: {
      subject: isAlone ? "The planned route" : `The first route, of ${plan.robot.name}`,
      route: "/export",
      body: { scene: sceneOf(state), trip: tripOf(state) },
      lines,
    },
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

/** The columns in which no trip that gets there does better. @param {Report} own @param {Report[]} all @returns {number[]} */
function bestOf(own, all) {
  const reached = all.filter(({ outcome }) => outcome === "reached");
  if (!reached.includes(own)) return [];
  return RANKED.flatMap(([column, key]) => {
    const [value, least] = [own[key], Math.min(...reached.map((report) => report[key] ?? Infinity))];
    return value !== null && value <= least + 1e-9 * Math.abs(least) ? [HEAD.indexOf(column)] : [];
  });
}

/** A trip that fails has its reason, since the totals of a part would look the best. @param {PlanAnswer} plan @returns {string[]} */
function cellsOf({ robot, report, plan_ms }) {
  if (report.outcome !== "reached") return [robot.name, report.algorithm, report.outcome, report.reason];
  const totals = [
    distance(report.distance_m),
    duration(report.time_s),
    energy(report.energy_wh),
    energy(report.final_stamina_wh),
  ];
  return [robot.name, report.algorithm, report.outcome, ...totals, count(report.expanded), `${round(plan_ms)} ms`];
}
