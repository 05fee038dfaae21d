// What the shows of one robot share: its figures, its line, and the marks of its failure.

/** @import {Chart} from "../map.js" */
/** @import {Painter} from "../stage/painter.js" */

/** @import {PathPoint, Pixel, PlanAnswer, Point, Profile, Report, Show, Summary} from "../types.js" */

import { textOf } from "../map.js";
import { distance, duration, energy, round } from "../numbers.js";
import { CAUTION, FAILURE, INK, PAPER, seriesColour, staminaColour } from "../palette.js";
import { drawRover } from "../stage/rover.js";

/** Turns that are nearer than this on the screen share one circle. */
const TURN_GAP_PX = 16;
/** @type {Record<string, string>} */
const CAUSES = {
  stamina: "Out of stamina",
  climb: "Climb too steep",
  descent: "Descent too steep",
  side: "Side slope too steep",
  surface: "Impassable surface",
  layer: "No speed here",
  obstacle: "Obstacle ahead",
  no_ground: "No ground ahead",
  radius: "Too narrow",
  ledge: "Ledge too high",
  turn: "Turn too steep",
  turn_radius: "Turn too tight",
  dead_end: "Dead end",
};

/** @param {Report} report @returns {[string, string][]} */
export function figuresOf(report) {
  const refills = report.stops.filter(({ kind }) => kind !== "work");
  /** @type {[string, string | false][]} */
  const figures = [
    ["Distance", distance(report.distance_m)],
    ["Time", duration(report.time_s)],
    ["Energy", report.energy_wh !== null && energy(report.energy_wh)],
    ["Turning", !!report.turn_energy_wh && `${Math.round(report.turned_deg)}°, ${energy(report.turn_energy_wh)}`],
    ["Work", !!report.work_energy_wh && energy(report.work_energy_wh)],
    ["Energy with margin", report.energy_upper_wh !== report.energy_wh && energy(report.energy_upper_wh ?? 0)],
    ["Stamina left", report.final_stamina_wh !== null && energy(report.final_stamina_wh)],
    ["Penalty", report.penalty > 0 && round(report.penalty)],
    ["Cost", report.cost !== null && round(report.cost)],
    ["Ascent", report.ascent_m > 0 && distance(report.ascent_m)],
    ["Steepest climb", report.ascent_m > 0 && `${round(report.max_climb_deg)}°`],
    ["Stops", refills.length > 0 && String(refills.length)],
  ];
  return figures.flatMap(([name, text]) => (text ? [[name, text]] : []));
}

/** The colour of each frame. @param {Profile} profile @returns {(index: number) => string} */
export function colourOf({ track, colour, battery: { capacity_wh } }) {
  if (colour || !capacity_wh) return () => colour ?? seriesColour(1);
  return (index) => staminaColour(track.frames[index].stamina_wh / capacity_wh);
}

/** @param {Painter} painter @param {Profile} profile @param {{width?: number, to?: number}} [style] */
export function drawRoute(painter, profile, style) {
  const casing = profile.colour || !profile.battery.capacity_wh ? PAPER : INK;
  painter.line(profile.track.frames, { colour: colourOf(profile), casing, width: 4.5, ...style });
  for (const [from, to] of profile.track.reversals) {
    painter.line(profile.track.frames, { colour: PAPER, casing: INK, width: 3, dash: [3, 7], from, to });
  }
}

/** @param {Painter} painter @param {Profile} profile @param {number} time_s */
export function drawRobot(painter, { track, colour }, time_s) {
  const moment = track.at("time_s", time_s);
  drawRover(painter, moment, moment.heading, { colour: colour ?? CAUTION });
}

/**
 * Marks each change of gear, and the turns on the spot that cost energy, with areas in proportion to that.
 * @param {Painter} painter @param {PathPoint[]} path
 */
function drawTurns(painter, path) {
  const { chart } = painter.camera;
  /** @type {{point: Point, pixel: Pixel, energy_wh: number}[]} */
  const circles = [];
  for (const at of path.filter((it) => it.turns_on_spot && it.turn_energy_wh)) {
    const [point, last, energy_wh] = [chart.pointOf(at), circles.at(-1), at.turn_energy_wh ?? 0];
    const pixel = painter.camera.project(point);
    if (!pixel) continue;
    if (last && Math.hypot(pixel.x - last.pixel.x, pixel.y - last.pixel.y) < TURN_GAP_PX) last.energy_wh += energy_wh;
    else circles.push({ point, pixel, energy_wh });
  }
  const most_wh = circles.reduce((most, { energy_wh }) => Math.max(most, energy_wh), 0);
  for (const { point, energy_wh } of circles) painter.mark(point, "turn", { size: Math.sqrt(energy_wh / most_wh) });
  for (const at of path.filter(({ cusp }) => cusp)) painter.mark(chart.pointOf(at), "cusp");
}

/** The point of its path at which a drive turned back, if it did. @param {Report} report @returns {number | null} */
export const turnedBackAt = (report) => ("turned_back_at" in report ? report.turned_back_at : null);

/** Marks the turns, the stops, and where and why the trip fails. @param {Painter} painter @param {Report} report */
export function drawEvents(painter, report) {
  const { stops, path, failure, needs, goal, waypoints, unserved, outcome } = report;
  const { chart } = painter.camera;
  drawTurns(painter, path);
  for (const { index, kind, name, gained_wh } of stops) {
    const label = kind === "work" ? name : gained_wh && `+${energy(gained_wh)}`;
    painter.mark(chart.pointOf(path[index]), kind, { label: label || undefined });
  }
  for (const site of unserved) painter.mark(chart.gridPointOf(site), "failure", { label: `Cannot serve ${site.name}` });
  if (!failure) return;
  const turned = turnedBackAt(report);
  const end = chart.pointOf(path[turned ?? failure.index]);
  const hasBeenThere = path.some((at) => textOf(at) === textOf(goal));
  const missed = waypoints.find(({ index }) => index === null) ?? (hasBeenThere ? path[0] : goal);
  painter.line(painter.draped([end, chart.gridPointOf(missed)]), { colour: FAILURE, width: 2, dash: [1, 6] });
  if (needs.binds_at && textOf(needs.binds_at) !== textOf(goal)) {
    const label = outcome === "blocked" ? "Easiest way through" : "Lowest stamina, if mended";
    painter.mark(chart.gridPointOf(needs.binds_at), "binds", { label });
  }
  if (needs.charger)
    painter.mark(chart.gridPointOf(needs.charger), "charger", { label: "A charger here would do", colour: CAUTION });
  const { cause, value, limit } = failure;
  const isSlope = ["climb", "descent", "side", "turn"].includes(cause) && value !== null && limit !== null;
  const label = `${CAUSES[cause] ?? "The search stopped"}${isSlope ? `: ${round(value)}°, limit ${round(limit)}°` : ""}`;
  painter.mark(end, "failure", { label: turned === null ? label : "Turned back", size: 1.15 });
}

/** @param {PlanAnswer} plan @returns {Summary} */
export function summaryOf({ report, remedies, warnings }) {
  const gap = report.outcome === "reached" && report.optimality_gap;
  const best = report.resolution ? "the best with turns on the spot" : "the best";
  const notes = gap ? [`This route is proved to be within ${round(100 * gap)}% of ${best}.`, ...warnings] : warnings;
  const unserved = report.unserved.map(({ name, reason }) => `Cannot serve ${name}. ${reason}`);
  const { outcome, reason } = report;
  return { outcome, reason, figures: figuresOf(report), remedies, notes: [...unserved, ...notes] };
}

/**
 * What is the same for any show of routes to one goal.
 * @param {Chart} chart @param {Report} report @param {Profile[]} profiles
 * @returns {Pick<Show, "duration_s" | "focus" | "extent" | "profiles" | "schedule">}
 */
export function framing(chart, report, profiles) {
  const [{ track }] = profiles;
  const calls = [report.goal, ...report.waypoints, ...report.unserved].map((cell) => ({
    ...chart.gridPointOf(cell),
    h: track.end.h,
  }));
  return {
    duration_s: Math.max(...profiles.map((profile) => profile.track.end.time_s)),
    focus: (time_s) => track.at("time_s", time_s),
    extent: [...profiles.flatMap((profile) => profile.track.frames), ...calls],
    profiles,
    schedule: report.schedule,
  };
}
