// A waypoint in the state: its position alone or, with a name or work, a table as in a mission's file.

/** @import {Site, Waypoint} from "./types.js" */

/** The numbers of its work, each with its title and its unit. */
export const WORK = /** @type {const} */ ([
  ["dwell_s", "Dwell", "s"],
  ["work_w", "Power", "W"],
  ["payload_kg", "Load", "kg"],
  ["heading_deg", "Facing", "°"],
]);

/** @param {Waypoint} waypoint @returns {Site} */
export const siteOf = (waypoint) => (typeof waypoint === "string" ? { at: waypoint } : waypoint);

/** @param {Waypoint} waypoint @returns {string} */
export const positionOf = (waypoint) => siteOf(waypoint).at;

/** Keys at their defaults are left out. @param {Waypoint} waypoint @param {Partial<Site>} changes @returns {Waypoint} */
export function changed(waypoint, changes) {
  const { at, ...all } = { ...siteOf(waypoint), ...changes };
  const rest = Object.entries(all).filter(([key, value]) => value || (key === "heading_deg" && value === 0));
  return rest.length > 0 ? { at, ...Object.fromEntries(rest) } : at;
}

/** @param {any} item Of a link. @returns {boolean} */
export function isWaypoint(item) {
  const fits = (/** @type {[string, unknown]} */ [key, value]) =>
    key === "at" || key === "name"
      ? typeof value === "string"
      : WORK.some(([own]) => own === key) && Number.isFinite(value);
  return typeof item === "string" || (typeof item?.at === "string" && Object.entries(item).every(fits));
}

/** Whether any has a name or work. @param {Waypoint[]} via @returns {boolean} */
export const isMission = (via) => via.some((waypoint) => typeof waypoint !== "string");

/** An inline table of TOML, whose strings have the escapes of JSON. @param {Waypoint} waypoint @returns {string} */
export function asToml(waypoint) {
  const entries = Object.entries(siteOf(waypoint)).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return `{ ${entries.join(", ").replaceAll("\x7f", "\\u007f")} }`;
}
