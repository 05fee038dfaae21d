// A search as it spreads, or two side by side at the same cells a second.

/** @import {Chart} from "../map.js" */
/** @import {State} from "../state.js" */
/** @import {Pane, PlanAnswer, Show} from "../types.js" */

import { ask } from "../api.js";
import { count, round } from "../numbers.js";
import { sceneOf, tripOf, withAlgorithm } from "../state.js";
import { drawEvents, drawRoute, figuresOf, framing, summaryOf } from "./route.js";
import { Track } from "./track.js";

/** How long the larger search plays. */
const SEARCH_S = 6;

/** @param {Chart} chart @param {State} state @param {AbortSignal} signal @returns {AsyncGenerator<Show>} */
export async function* search(chart, state, signal) {
  const [scene, trip] = [sceneOf(state), tripOf(state)];
  // A comparison gives a heuristic or a weight only to A* by name, which is what `auto` then is.
  const isGuided = "weight" in state.options || "heuristic" in state.options;
  const named = (/** @type {string} */ algorithm) => (isGuided && algorithm === "auto" ? "astar" : algorithm);
  const algorithms = [...new Set([state.algorithm, state.versus || state.algorithm].map(named))];
  const trips = algorithms.map((algorithm, index) =>
    index ? tripOf(withAlgorithm(state, algorithm)) : { ...trip, algorithm },
  );
  /** @type {PlanAnswer[]} */
  const plans = [];
  for (const trip of trips) plans.push(await ask("/plan", { scene, trip, watch: true }, signal));
  const [plan, other] = plans;
  const most = Math.max(1, ...plans.map(({ explored = 0 }) => explored));
  const takenBy = (/** @type {number} */ time_s) => Math.round((most * time_s) / SEARCH_S);
  const profiles = plans.map(({ report, robot }) => ({
    track: Track.of(chart, report.path, report.stops),
    battery: robot,
  }));
  /** @type {Pane[]} */
  const [first, beside] = plans.map(({ report, field, explored = 0 }, index) => ({
    field: field ? { id: field, kind: "search" } : undefined,
    progress: (time_s) => Math.min(1, takenBy(time_s) / (explored || 1)),
    draw(painter, time_s) {
      const isDone = takenBy(time_s) >= explored;
      const taken = count(Math.min(explored, takenBy(time_s)));
      if (other) painter.caption(`${report.algorithm}: ${taken} cells${isDone ? `, ${report.outcome}` : ""}`);
      // The pins are in the first view alone.
      if (index > 0) painter.mark(chart.gridPointOf(report.start), "dot", { label: "Start" });
      if (index > 0) painter.mark(chart.gridPointOf(report.goal), "flag", { label: "Goal" });
      if (!isDone) return;
      drawRoute(painter, profiles[index]);
      drawEvents(painter, report);
    },
  }));
  const each = (/** @type {(plan: PlanAnswer) => string} */ text) => plans.map(text).join(" | ");
  /** @type {[string, string][]} */
  const figures = [
    ["Algorithm", each(({ report }) => report.algorithm)],
    ["Expanded", each(({ report }) => count(report.expanded))],
    ["Planned in", each(({ plan_ms }) => `${round(plan_ms)} ms`)],
  ];
  const totals = plans.map(({ report }) =>
    report === plan.report || report.outcome === "reached" ? figuresOf(report) : [],
  );
  for (const [index, [name]] of totals[0].slice(0, 3).entries())
    figures.push([name, totals.map((own) => own[index]?.[1] ?? "–").join(" | ")]);
  const verdicts = other &&
    other.report.outcome !== plan.report.outcome && {
      outcome: each(({ report }) => report.outcome),
      reason: each(({ report }) => report.reason),
    };
  const command = [plan.compare_command, ...algorithms.slice(1)].join(" --algorithm ");
  yield {
    ...framing(chart, plan.report, profiles.slice(0, 1)),
    ...first,
    beside,
    summary: { ...summaryOf(plan), ...verdicts, figures },
    export: {
      subject: other ? "The searches" : "The search",
      route: "/export",
      body: { scene, trip: { ...trip, algorithm: undefined }, algorithms },
      formats: ["json", "png", "svg"],
      lines: [{ command, terrain_file: plan.terrain_file }],
    },
    duration_s: SEARCH_S,
    speed: 1,
    restsAtEnd: true,
    clock: (time_s) => `${count(takenBy(time_s))} of ${count(most)} distinct cells`,
    focus: () => undefined,
    plan,
  };
}
