// The shapes of the API's answers, and of what the page's parts hand each other. Only the type checker reads this.

/**
 * @typedef {{col: number, row: number}} Cell
 * @typedef {{u: number, v: number}} GridPoint In the terrain's own columns and rows, with whole numbers at cell centres.
 * @typedef {GridPoint & {h: number}} Point With its height above the map's lowest ground.
 * @typedef {{x: number, y: number}} Pixel In CSS pixels from the stage's top left.
 */

/**
 * @typedef {object} RobotInfo
 * @property {string} id
 * @property {string} name
 * @property {boolean} is_given
 * @property {number | null} capacity_wh
 * @property {number | null} start_wh
 * @property {number | null} reserve_wh
 * @property {number | null} climb_deg
 * @property {number | null} descent_deg
 * @property {number | null} side_deg
 */

/**
 * @typedef {object} Served
 * @property {string} version
 * @property {{id: string, name: string}[]} maps
 * @property {string[]} algorithms
 * @property {string[]} objectives
 * @property {TripOption[]} trip_options
 * @property {RobotInfo[]} robots
 */

/**
 * @typedef {object} TripOption
 * @property {string} key
 * @property {string} help
 * @property {{type: "flag" | "number" | "choice" | "positions" | "sites", names?: string[]}} kind
 * @property {string | number | boolean | string[] | null} default
 */

/**
 * @typedef {Cell & {kind: string, name: string | null}} Resource
 * @typedef {Cell | string | null} SuggestedEnd
 * @typedef {{at: string, name?: string, dwell_s?: number, work_w?: number, payload_kg?: number, heading_deg?: number}} Site
 * @typedef {Site | string} Waypoint
 * @typedef {object} MapInfo
 * @property {string} id
 * @property {string} name
 * @property {number} cols
 * @property {number} rows
 * @property {Cell} first_cell
 * @property {number} resample
 * @property {[number, number]} cell_size_m
 * @property {number} min_height_m
 * @property {number} max_height_m
 * @property {string | null} crs
 * @property {boolean} is_grid
 * @property {boolean} is_weighted
 * @property {boolean} is_city
 * @property {boolean} has_belief
 * @property {number | null} scenario_robots
 * @property {number} tile_cells
 * @property {{name: string, colour: string | null, weight: number}[]} surfaces
 * @property {{kind: string, min: number, max: number}[]} layers
 * @property {(Cell & {name: string})[]} places
 * @property {Resource[]} resources
 * @property {{format: string, refusal: string | null}[]} formats
 * @property {string[]} warnings
 * @property {{robot: string, from: SuggestedEnd, to: SuggestedEnd, via: (Cell & Partial<Site>)[], any_order: boolean,
 *   return: boolean, algorithm: string | null, set: Record<string, number>}} suggested
 */

/**
 * @typedef {Cell & {x: number, y: number, lon: number | null, lat: number | null, z: number | null,
 *   slope_deg: number | null, surface: string | null, layers: Record<string, number | null>}} CellInfo
 * @typedef {{kind: string, at: string, power_w?: number, energy_wh?: number, radius_m?: number}} Edit
 * @typedef {{map: string, robot: string, set: Record<string, number>, extra_incline_deg: number, moves: number,
 *   edits: Edit[]}} Scene
 */

/**
 * @typedef {Cell & {x: number, y: number, z: number, time_s: number, stamina_wh: number | null, distance_m?: number,
 *   pitch_deg?: number, roll_deg?: number, turn_energy_wh?: number | null, turns_on_spot?: boolean,
 *   reversing?: boolean, cusp?: boolean}} PathPoint
 * @typedef {{index: number, kind: string, name: string | null, gained_wh: number | null, time_s: number}} Stop
 * @typedef {{sortie: number, kind: string, name: string, start_s: number, end_s: number, start_wh: number | null,
 *   end_wh: number | null}} Entry Of a schedule.
 * @typedef {object} Report
 * @property {string} outcome
 * @property {string} reason
 * @property {boolean} proved
 * @property {string} algorithm
 * @property {string} objective
 * @property {Cell} start
 * @property {Cell} goal
 * @property {(Cell & {given: number, index: number | null})[]} waypoints
 * @property {{cause: string, index: number, value: number | null, limit: number | null} | null} failure
 * @property {number} distance_m
 * @property {number} time_s
 * @property {number | null} energy_wh
 * @property {number | null} energy_upper_wh
 * @property {number} penalty
 * @property {number | null} cost
 * @property {number} ascent_m
 * @property {number} max_climb_deg
 * @property {number} turned_deg
 * @property {number | null} turn_energy_wh
 * @property {{position_m: number, heading_deg: number} | null} resolution
 * @property {number | null} final_stamina_wh
 * @property {number | null} optimality_gap
 * @property {number} expanded
 * @property {number | null} work_energy_wh
 * @property {{binds_at: Cell | null, charger: Cell | null}} needs
 * @property {(Cell & {given: number, name: string, reason: string})[]} unserved
 * @property {Entry[]} schedule
 * @property {Stop[]} stops
 * @property {PathPoint[]} path
 */

/**
 * @typedef {{name: string, capacity_wh: number | null, reserve_wh: number | null}} Battery
 * @typedef {{text: string, scene: Partial<Scene>}} Remedy
 * @typedef {{report: Report, plan_ms: number, robot: Battery, warnings: string[], command: string,
 *   terrain_file: string | null, remedies: Remedy[], field?: string | null}} PlanAnswer
 * @typedef {{reach: {reachable_cells: number, area_m2: number, proved: boolean, returns: boolean}, field: string,
 *   most_wh: number | null}} ReachAnswer
 * @typedef {{report: Report & {replans: number, sense_m: number, excess: number | null, turned_back_at: number | null},
 *   robot: Battery, intentions: {index: number, cells: [number, number][]}[]}} DriveAnswer
 * @typedef {{name: string, outcome: string, reason: string | null, goal: Cell, arrival_s: number | null,
 *   waited_s: number, distance_m: number, stops: Stop[], path: PathPoint[]}} Journey
 * @typedef {{report: {outcome: string, reason: string, makespan_s: number, sum_of_costs_s: number,
 *   lower_bound_s: number, robots: Journey[]}, capacities_wh: (number | null)[]}} FleetAnswer
 * @typedef {{order: number, from: Cell, to: Cell, appears_s: number, taken_s: number | null,
 *   delivered_s: number | null, robot: number | null, tip: number | null}} Order
 * @typedef {{day: {score: number, robots: number, delivered: number, orders: number, baseline_score: number,
 *   warnings: string[]}, duration_s: number, from_s: number, to_s: number, robots: (Cell & {actions: string})[],
 *   orders: Order[], orders_left_out: number}} CourierAnswer
 */

/**
 * @typedef {{id: string, kind: "reach" | "search"}} Field
 * @typedef {{low: GridPoint, high: GridPoint, side: number, seen: Uint8Array}} UnseenMask When each part of a box is first seen.
 * @typedef {{colour: string, cells: string[], choose?: Partial<import("./state.js").State>}} Row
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
 * @property {Field} [field]
 * @property {UnseenMask} [unseenMask]
 * @property {PlanAnswer} [plan]
 * @property {Entry[]} [schedule]
 * @property {{from_s: number, to_s: number, duration_s: number}} [part] Of a longer run.
 */

export {};
