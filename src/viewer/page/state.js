// All that the user has chosen: one scene, with a history, and how it is viewed. Every tab, link and export reads it.
// It lives in the URL, so a link or a reload gives the same view.

/** @import {Chart} from "./map.js" */
/** @import {AddedOrder, Edit, Scene, SuggestedEnd} from "./types.js" */

import { History } from "./history.js";
import { textOf } from "./map.js";
import { clamp, roundUp } from "./numbers.js";
import { asToml, changed, isMission, isWaypoint } from "./waypoint.js";

/** @typedef {ReturnType<typeof defaults>} State */

const URL_DELAY_MS = 250;
/** The keys that only say how the scene is viewed, which undo leaves alone. */
const VIEW =
  "base contours steep edges resources reach view exaggeration follow followed camera show order since axis".split(" ");
/** Whether a tab uses a key of the trip. One that is not listed uses them all. @type {Record<string, (key: string) => boolean>} */
const USES = {
  search: (key) => key !== "rivals",
  drive: (key) => !["rivals", "smooth", "tension", "spacing_m", "clearance_m"].includes(key),
  fleet: (key) => key === "from_heading_deg" || key === "to_heading_deg",
};
/** The keys of the trip that a tab may leave unused, beside its `options`. */
export const TRIP_KEYS = /** @type {const} */ ([
  "return",
  "via",
  "anyOrder",
  "smooth",
  "algorithm",
  "objective",
  "rivals",
]);
/** The keys that may hold only these values. @param {Chart} chart @returns {Record<string, string[]>} */
export const choicesOf = ({ info }) => ({
  base: ["height", "slope", "surfaces", ...info.layers.map(({ kind }) => kind)],
  reach: ["", "one-way", "return"],
  show: ["trip", "search", "drive", "fleet", "courier"],
  view: ["3d", "top"],
  axis: ["distance", "time"],
});
/** What each item of a list must be. @type {Record<string, (item: any) => boolean>} */
const ITEMS = {
  via: isWaypoint,
  rivals: (item) => typeof item === "string",
  camera: Number.isFinite,
  orders: (item) => Number.isInteger(item?.minute) && typeof item.from === "string" && typeof item.to === "string",
  edits: (item) => typeof item?.kind === "string" && typeof item.at === "string",
};

/** @param {Chart} chart */
function defaults(chart) {
  const { id, suggested, is_grid, is_city, has_belief, scenario_robots, surfaces, layers } = chart.info;
  const end = (/** @type {SuggestedEnd} */ at) => {
    const text = at && typeof at === "object" ? textOf(at) : (at ?? "");
    return chart.info.places.find((place) => textOf(place) === text)?.name ?? text;
  };
  const show = (is_city && "courier") || (scenario_robots && "fleet") || (has_belief && "drive") || "trip";
  return {
    map: id,
    from: end(suggested.from),
    to: end(suggested.to),
    via: suggested.via.map(({ col, row, ...work }) => changed(end({ col, row }), work)),
    anyOrder: suggested.any_order,
    return: suggested.return,
    robot: suggested.robot,
    set: /** @type {Record<string, number>} */ (suggested.set),
    extraIncline: 0,
    algorithm: suggested.algorithm ?? "auto",
    objective: "",
    moves: 8,
    smooth: false,
    /** The trip's options that have no control of their own, by their keys in the API. */
    options: /** @type {Record<string, string | number | boolean | string[]>} */ ({}),
    edits: /** @type {Edit[]} */ ([]),
    /** Each is `robot:ID` or `algorithm:NAME`. */
    rivals: /** @type {string[]} */ ([]),
    base: layers.at(-1)?.kind ?? (is_grid || surfaces.length > 1 ? "surfaces" : "height"),
    contours: !is_grid,
    steep: true,
    edges: false,
    resources: true,
    reach: "",
    view: is_grid ? "top" : "3d",
    exaggeration: clamp(Math.round((0.1 * chart.side_m) / (chart.relief_m || Infinity)) / 2, 1, 2),
    follow: false,
    /** The name of the fleet's robot that the gauge and the camera follow; by default, the first. */
    followed: "",
    axis: "distance",
    camera: /** @type {number[]} */ ([]),
    show: /** @type {string} */ (show),
    /** The algorithm whose search plays beside the trip's own. */
    versus: "",
    sense: roundUp(5 * chart.cell_m),
    turnBack: false,
    /** 0 is the scenario's own. */
    fleet: scenario_robots ? 0 : 6,
    seed: 0,
    /** 0 is as many as pay. */
    couriers: 0,
    orders: /** @type {AddedOrder[]} */ ([]),
    /** 0 is none. */
    order: 0,
    since: 0,
  };
}

/** @returns {URLSearchParams} */
export const inUrl = () => new URLSearchParams(location.hash.slice(1));

/**
 * A value from the URL, if it is of the right kind.
 * @param {string} key @param {string} text @param {unknown} usual @param {string[] | undefined} choices
 */
function parse(key, text, usual, choices) {
  if (typeof usual === "string") return (choices?.includes(text) ?? true) ? text : undefined;
  try {
    const value = JSON.parse(text);
    if (key in ITEMS) return Array.isArray(value) && value.every(ITEMS[key]) ? value : undefined;
    return value !== null && !Array.isArray(value) && typeof value === typeof usual ? value : undefined;
  } catch {
    return undefined;
  }
}

/** @param {State} state @returns {Partial<State>} */
const withoutView = (state) => Object.fromEntries(Object.entries(state).filter(([key]) => !VIEW.includes(key)));

export class Store {
  /** The keys of the URL that could not be read. @type {string[]} */
  unread = [];
  /** @type {(() => void)[]} */
  #listeners = [];
  #timer = 0;
  /** @type {History<Partial<State>>} */
  history = new History();

  /** @param {Chart} chart */
  constructor(chart) {
    this.usual = defaults(chart);
    this.state = { ...this.usual };
    for (const [key, text] of inUrl()) {
      const usual = Object.hasOwn(this.usual, key) ? this.usual[/** @type {keyof State} */ (key)] : undefined;
      const value = parse(key, text, usual, choicesOf(chart)[key]);
      if (value === undefined) this.unread.push(key);
      else if (key !== "map") Object.assign(this.state, { [key]: value });
    }
  }

  /** Calls the listener now, and after each change. @param {() => void} listener */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /** @param {Partial<State>} changes */
  change(changes) {
    const [before, after] = [this.state, { ...this.state, ...changes }].map(withoutView);
    if (JSON.stringify(before) !== JSON.stringify(after)) this.history.record(before, Object.keys(changes));
    this.#take(changes);
  }

  /** @param {"undo" | "redo"} way */
  step(way) {
    const scene = this.history.step(withoutView(this.state), way);
    // An order's number may be another's in that scene.
    if (scene) this.#take({ ...scene, ...(scene.orders !== this.state.orders && { order: 0 }) });
  }

  /** @param {Partial<State>} changes */
  #take(changes) {
    this.state = { ...this.state, ...changes };
    for (const listener of this.#listeners) listener();
    // Browsers limit how often the URL may change.
    this.#timer ||= setTimeout(() => this.save(), URL_DELAY_MS);
  }

  save() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value : JSON.stringify(value));
    const pairs = Object.entries(this.state)
      .filter(([key, value]) => key === "map" || text(value) !== text(this.usual[/** @type {keyof State} */ (key)]))
      .map(([key, value]) => `${key}=${encodeURIComponent(text(value)).replace(/%2C|%3A/g, decodeURIComponent)}`);
    history.replaceState(null, "", `#${pairs.join("&")}`);
  }
}

/** @param {State} state @returns {Scene} */
export function sceneOf({ map, robot, set, extraIncline, moves, edits }) {
  return { map, robot, set, extra_incline_deg: extraIncline, moves, edits };
}

/** Whether what is shown depends on the start and the goal. @param {State} state @returns {boolean} */
export const showsTrip = ({ show, fleet }) => show !== "courier" && !(show === "fleet" && fleet === 0);

/** Whether the tab uses a key of the trip or of its options. @param {State} state @param {string} key @returns {boolean} */
export const uses = ({ show }, key) => USES[show]?.(key) ?? true;

/** The trip as the API takes it, with no more than the tab uses, if it has its ends. A round needs no goal. @param {State} state */
export function tripOf(state) {
  /** @type {<Key extends keyof State>(key: Key) => State[Key] | undefined} */
  const used = (key) => (uses(state, key) ? state[key] : undefined);
  const [{ from }, via, returns] = [state, used("via") ?? [], used("return") ?? false];
  const isRound = !state.to && returns && via.length > 0;
  if (!from || !(state.to || isRound)) return undefined;
  return {
    ...Object.fromEntries(Object.entries(state.options).filter(([key]) => uses(state, key))),
    from,
    to: state.to || from,
    ...(isMission(via) ? { waypoints: via.map(asToml) } : { via }),
    any_order: used("anyOrder") && via.length > 0,
    return: returns && !isRound,
    algorithm: used("algorithm"),
    objective: used("objective") || undefined,
    smooth: used("smooth"),
  };
}

/** The scene with another algorithm. Only A* takes a heuristic or a weight. @param {State} state @param {string} algorithm @returns {State} */
export function withAlgorithm(state, algorithm) {
  const { weight: _, heuristic: __, ...others } = state.options;
  return { ...state, algorithm, options: algorithm === "astar" || algorithm === "auto" ? state.options : others };
}
