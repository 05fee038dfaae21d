// The shapes of what the page's parts hand each other, and names for those of the API's answers. Only the type checker
// reads this.

/** @import * as Api from "./answers.js" */

/**
 * @typedef {{col: number, row: number}} Cell
 * @typedef {{u: number, v: number}} GridPoint In the terrain's own columns and rows, with whole numbers at cell centres.
 * @typedef {GridPoint & {h: number}} Point With its height above the map's lowest ground.
 * @typedef {{x: number, y: number}} Pixel In CSS pixels from the stage's top left.
 */

/**
 * @typedef {Api.Served} Served
 * @typedef {Served["robots"][number]} RobotInfo
 * @typedef {Served["trip_options"][number]} TripOption
 * @typedef {Api.MapInfo} MapInfo
 * @typedef {MapInfo["resources"][number]} Resource
 * @typedef {Api.CellInfo} CellInfo
 * @typedef {Api.SceneInfo} SceneInfo
 * @typedef {Api.Plan} PlanAnswer
 * @typedef {PlanAnswer["robot"]} Battery
 * @typedef {PlanAnswer["remedies"][number]} Remedy
 * @typedef {Api.Reach} ReachAnswer
 * @typedef {Api.Drive} DriveAnswer
 * @typedef {Api.Fleet} FleetAnswer
 * @typedef {Api.Courier} CourierAnswer
 * @typedef {CourierAnswer["orders"][number]} Order
 * @typedef {PlanAnswer["report"] | DriveAnswer["report"]} Report
 * @typedef {Report["stops"][number]} Stop
 * @typedef {Report["schedule"][number]} Entry Of a schedule.
 * @typedef {FleetAnswer["report"]["robots"][number]["path"][number]} Visit
 * @typedef {Pick<Visit, "col" | "row" | "x" | "y" | "z" | "time_s" | "stamina_wh"> & Partial<PlanAnswer["report"]["path"][number]>} PathPoint
 */

/**
 * @typedef {Cell | string | null} SuggestedEnd
 * @typedef {{at: string, name?: string | null, dwell_s?: number, work_w?: number, payload_kg?: number, heading_deg?: number | null}} Site
 * @typedef {Site | string} Waypoint
 * @typedef {{kind: string, at: string, name?: string, power_w?: number | null, energy_wh?: number | null, radius_m?: number}} Edit
 * @typedef {{minute: number, from: string, to: string}} AddedOrder
 * @typedef {{map: string, robot: string, set: Record<string, number>, extra_incline_deg: number, moves: number,
 *   edits: Edit[]}} Scene
 */

/**
 * @typedef {{id: number, kind: "reach" | "search"}} Field
 * @typedef {{low: GridPoint, high: GridPoint, side: number, seen: Uint8Array}} UnseenMask When each part of a box is first seen.
 * @typedef {{colour: string, cells: string[], best?: number[], choose?: Partial<import("./state.js").State>}} Row
 * @typedef {object} Summary
 * @property {string} outcome
 * @property {string} reason
 * @property {[string, string][]} figures
 * @property {Remedy[]} [remedies]
 * @property {string[]} [notes]
 * @property {{head: string[], rows: Row[]}} [table]
 * @typedef {{track: import("./shows/track.js").Track, colour?: string, battery: Battery}} Profile
 */

/**
 * How to take a show away.
 * @typedef {object} Export
 * @property {string} subject What its files hold.
 * @property {string} route The one that answers with a file, given `body` and a format.
 * @property {object} body
 * @property {string[]} [formats] In place of those of one robot's route.
 * @property {{command: string, terrain_file: string | null}[]} lines The commands that give what is shown.
 */

/**
 * A second view of the map, to the right of the first.
 * @typedef {object} Pane
 * @property {Field} [field]
 * @property {(time_s: number) => number} progress
 * @property {Show["draw"]} draw
 */

/**
 * Something to play on the map. Times run from 0 to `duration_s`.
 * @typedef {object} Show
 * @property {Summary} summary
 * @property {number} duration_s
 * @property {(painter: import("./stage/painter.js").Painter, time_s: number) => void} draw
 * @property {(time_s: number) => Point | undefined} focus What the camera follows.
 * @property {Point[]} extent What the camera fits.
 * @property {Profile[]} profiles The first has the gauge.
 * @property {(time_s: number) => string} [clock] In place of the time.
 * @property {boolean} [restsAtEnd] Whether it is shown finished until it is played.
 * @property {number} [speed] In place of the one that plays it in some twenty seconds.
 * @property {Export} export
 * @property {Field} [field]
 * @property {(time_s: number) => number} [progress] How much of the field, or of the unseen mask, has been played.
 * @property {Pane} [beside]
 * @property {(name: string) => void} [follow] Makes one of its robots the first.
 * @property {(time_s: number) => (Point & {name: string})[]} [robots] Those that can be followed.
 * @property {[string, string][]} [keys] What its own marks mean, each with a CSS background.
 * @property {UnseenMask} [unseenMask]
 * @property {PlanAnswer} [plan]
 * @property {Entry[]} [schedule]
 * @property {{from_s: number, duration_s: number}} [part] When it begins in a longer run, and how long that is.
 */

export {};
