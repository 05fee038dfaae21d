// Many robots at once.

/** @import {Chart} from "../map.js" */
/** @import {State} from "../state.js" */
/** @import {FleetAnswer, Show} from "../types.js" */

import { ask } from "../api.js";
import { clamp, distance, duration, energy, round } from "../numbers.js";
import { PAPER, seriesColour } from "../palette.js";
import { drawRover } from "../stage/rover.js";
import { sceneOf, tripOf } from "../state.js";

import { Track } from "./track.js";

/** A larger fleet is drawn as dots, with no routes. */
const MOST_IN_FULL = 24;
const HEAD = ["Robot", "Outcome", "Arrival", "Waited", "Distance", "Stops", "Left"];

/** @param {Chart} chart @param {State} state @param {AbortSignal} signal @returns {AsyncGenerator<Show>} */
export async function* fleet(chart, state, signal) {
  const seeded = state.fleet > 0 && { trip: tripOf(state), count: state.fleet };
  const body = { scene: sceneOf(state), seed: state.seed, ...seeded };
  /** @type {FleetAnswer} */
  const answer = await ask("/fleet", body, signal);
  const { report, capacities_wh } = answer;
  const members = report.robots.map((journey, index) => ({
    journey,
    track: Track.of(chart, journey.path),
    colour: seriesColour(index),
    battery: { name: journey.name, capacity_wh: capacities_wh[index], reserve_wh: null },
  }));
  const rows = members.map(({ journey, colour }) => {
    const { name, outcome, reason, arrival_s, waited_s, distance_m, stops, path } = journey;
    const choose = { followed: name, follow: true };
    if (arrival_s === null) return { colour, choose, cells: [name, outcome, reason ?? ""] };
    const left = energy(path[path.length - 1].stamina_wh);
    return {
      colour,
      choose,
      cells: [name, outcome, duration(arrival_s), duration(waited_s), distance(distance_m), String(stops.length), left],
    };
  });
  /** @type {[string, string][]} */
  const figures = [
    ["Robots", String(members.length)],
    ["Moves", String(Math.min(state.moves, 8))],
    ["Seed", String(state.seed)],
  ];
  if (report.outcome === "reached") {
    figures.push(["Last arrival", duration(report.makespan_s)], ["Sum of times", duration(report.sum_of_costs_s)]);
    if (report.lower_bound_s > 0)
      figures.push(["Of its bound", `${round(report.sum_of_costs_s / report.lower_bound_s)}×`]);
  }
  const isSmall = members.length <= MOST_IN_FULL;
  const notes = state.moves > 8 ? [`A fleet has at most 8 moves, so it uses those in place of ${state.moves}.`] : [];
  let [lead] = members;
  yield {
    summary: { outcome: report.outcome, reason: report.reason, figures, notes, table: { head: HEAD, rows } },
    export: {
      subject: "The fleet's plan",
      route: "/fleet",
      body,
      formats: ["json", "csv", "png", "svg"],
      lines: [answer],
    },
    follow(name) {
      lead = members.find(({ journey }) => journey.name === name) ?? members[0];
    },
    robots: (time_s) => members.map(({ track, journey }) => ({ ...track.at("time_s", time_s), name: journey.name })),
    duration_s: Math.max(...members.map(({ track }) => track.end.time_s)),
    focus: (time_s) => lead.track.at("time_s", time_s),
    extent: members.flatMap(({ track, journey }) => [
      ...track.frames,
      { ...chart.gridPointOf(journey.goal), h: track.end.h },
    ]),
    get profiles() {
      return [lead];
    },
    draw(painter, time_s) {
      const cell_px = painter.camera.zoomAt(painter.camera.pose.distance_m) * chart.cell_m;
      const moments = members.map(({ track }) => track.at("time_s", time_s));
      for (const [index, { track, colour, journey }] of isSmall ? members.entries() : []) {
        painter.line(track.frames, { colour, width: 2, opacity: 0.55 });
        painter.line(track.frames, { colour, width: 3, casing: PAPER, to: moments[index].index });
        painter.mark(chart.gridPointOf(journey.goal), "flag", { colour });
      }
      for (const [index, { colour, journey }] of members.entries()) {
        if (isSmall)
          drawRover(painter, moments[index], moments[index].heading, { colour, size_px: clamp(cell_px, 20, 34) });
        else painter.mark(moments[index], "dot", { colour, size: clamp(cell_px / 14, 0.6, 2) });
        if (journey !== lead.journey) painter.label(moments[index], journey.name);
      }
      painter.label(moments[members.indexOf(lead)], lead.journey.name, lead.colour);
    },
  };
}
