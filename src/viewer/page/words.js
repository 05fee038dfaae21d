// What the page calls the keys of its state, of a trip and of a profile, so that no key's own name is shown.

/** @type {Record<string, string>} */
const LABELS = {
  from: "Start",
  to: "Goal",
  via: "Waypoints",
  waypoints: "Waypoints",
  anyOrder: "Any order",
  any_order: "Any order",
  return: "And back",
  set: "Robot's changes",
  extraIncline: "Every limit +",
  extra_incline_deg: "Every limit +",
  rivals: "Compare with",
  versus: "Beside",
  options: "More options",
  edits: "Map's edits",
  base: "Ground colours",
  steep: "Too steep",
  edges: "Navmesh",
  show: "Tab",
  sense: "It sees",
  sense_m: "It sees",
  turnBack: "Turn back",
  fleet: "Robots",
  couriers: "Robots",
  since: "Hour",
  followed: "Followed robot",
  axis: "Profiles' axis",
  weight: "Heuristic weight",
  gap: "Allowed gap",
  charge: "Charging",
  skip_unserved: "Skip what it cannot serve",
  or_to: "Other goals",
  from_heading_deg: "Start heading",
  to_heading_deg: "Goal heading",
  spacing_m: "Point spacing",
  clearance_m: "Clearance",
  dwell_s: "Dwell",
  work_w: "Power",
  payload_kg: "Load",
  heading_deg: "Facing",
  power_w: "Power",
  energy_wh: "Energy",
  radius_m: "Radius",
  capacity_wh: "Battery",
  start_wh: "Sets out with",
  reserve_wh: "Reserve",
  climb_deg: "Climb",
  descent_deg: "Descent",
  side_deg: "Side slope",
};
/** A key as the server writes it: with an underscore and perhaps its table, or else a trip's option in backticks. */
const KEYS =
  /`?\b(?:(?:stamina|incline)\.)?([a-z]+(?:_[a-z]+)+)\b`?|`(smooth|tension|heuristic|weight|gap|charge|via|waypoints|return|algorithm|objective|moves)(?: = true)?`/g;

/** @param {string} key @returns {string} */
export const labelOf = (key) =>
  Object.hasOwn(LABELS, key) ? LABELS[key] : key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");

/** A message of the server's, with each key called as its control is. @param {string} text @returns {string} */
export const inWords = (text) =>
  text.replace(KEYS, (whole, long, short) =>
    short || Object.hasOwn(LABELS, long) ? `“${labelOf(long ?? short)}”` : whole,
  );
