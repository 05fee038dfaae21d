// Keeps the show, the reach and the limits in force in step with what the user has chosen.

/** @import {Chart} from "../map.js" */
/** @import {State, Store} from "../state.js" */
/** @import {Field, ReachAnswer, SceneInfo, Show} from "../types.js" */

import { ask, Channel, messageOf } from "../api.js";
import { sceneOf, tripOf } from "../state.js";
import { positionOf } from "../waypoint.js";
import { courier } from "./courier.js";
import { drive } from "./drive.js";
import { fleet } from "./fleet.js";
import { search } from "./search.js";
import { trip } from "./trip.js";

/** @param {State} state */
const tripIn = (state) => tripOf(state) && [sceneOf(state), tripOf(state)];

/**
 * How each show is made, and all that it depends on: nothing, if it lacks a trip.
 * @type {Record<string, {make: typeof trip, inputs: (state: State) => unknown}>}
 */
const SHOWS = {
  trip: { make: trip, inputs: (state) => tripIn(state) && [tripIn(state), state.rivals] },
  search: { make: search, inputs: (state) => tripIn(state) && [tripIn(state), state.versus] },
  drive: { make: drive, inputs: (state) => tripIn(state) && [tripIn(state), state.sense, state.turnBack] },
  fleet: {
    make: fleet,
    inputs: (state) =>
      state.fleet > 0 ? tripIn(state) && [tripIn(state), state.fleet, state.seed] : [sceneOf(state), state.seed],
  },
  courier: { make: courier, inputs: (state) => [state.couriers, state.orders, state.order, state.since] },
};

export class Director {
  /** @type {Show | undefined} */
  show;
  /** Why there is no show, if one was asked for. */
  refusal = "";
  /** @type {ReachAnswer | undefined} */
  reach;
  /** The limits in force on each surface. @type {SceneInfo["surfaces"]} */
  surfaces = [];
  /** @type {(() => void)[]} */
  #listeners = [];
  #keys = { show: "", reach: "", scene: "" };
  /** What is wrong with a scene is told by its show. */
  #scenes = new Channel(
    () => {
      this.surfaces = [];
    },
    () => this.#tell(),
  );
  #shows = new Channel(
    (error) => this.#present(undefined, messageOf(error)),
    () => this.#tell(),
  );
  #reaches;
  #chart;
  #store;

  /** @param {Chart} chart @param {Store} store @param {(error: unknown) => void} onError */
  constructor(chart, store, onError) {
    const withoutReach = (/** @type {unknown} */ error) => {
      this.reach = undefined;
      onError(error);
    };
    this.#chart = chart;
    this.#store = store;
    this.#reaches = new Channel(withoutReach, () => this.#tell());
    store.watch(() => this.#update());
  }

  get isBusy() {
    return this.#shows.isBusy || this.#reaches.isBusy || this.#scenes.isBusy;
  }

  /** What the ground is coloured by. @returns {Field | undefined} */
  get field() {
    return this.show?.field ?? (this.reach?.field ? { id: this.reach.field, kind: "reach" } : undefined);
  }

  /** Calls the listener now, and whenever an answer comes or is awaited. @param {() => void} listener */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  /** Asks for everything anew. */
  refresh() {
    this.#keys = { show: "", reach: "", scene: "" };
    this.#update();
  }

  #update() {
    const { state } = this.#store;
    const { make, inputs } = SHOWS[state.show];
    const { from, options } = state;
    const reach = state.reach &&
      from && {
        scene: sceneOf(state),
        from,
        from_heading_deg: options.from_heading_deg,
        return: state.reach === "return",
      };
    const positions = [from, state.to, ...state.via.map(positionOf)].filter((text) => !/^[\d,]*$/.test(text));
    const scene = { scene: sceneOf(state), positions };
    const before = this.#keys;
    const keys = {
      show: JSON.stringify([state.show, inputs(state)]),
      reach: JSON.stringify(reach),
      scene: JSON.stringify(scene),
    };
    this.#keys = keys;
    if (keys.scene !== before.scene) {
      this.#scenes.run(async (signal) => {
        /** @type {SceneInfo} */
        const { surfaces, cells } = await ask("/scene", scene, signal);
        this.surfaces = surfaces;
        for (const [index, cell] of cells.entries()) {
          if (cell) this.#chart.known.set(positions[index], cell);
          else this.#chart.known.delete(positions[index]);
        }
      });
    }
    if (keys.show !== before.show && inputs(state)) {
      this.#shows.run(async (signal) => {
        for await (const show of make(this.#chart, state, signal)) this.#present(show, "");
      });
    } else if (keys.show !== before.show) {
      this.#shows.stop();
      this.#present(undefined, "");
    }
    if (keys.reach !== before.reach && reach) {
      this.#reaches.run(async (signal) => {
        this.reach = await ask("/reach", reach, signal);
        this.#tell();
      });
    } else if (keys.reach !== before.reach) {
      this.#reaches.stop();
      this.reach = undefined;
    }
    this.#tell();
  }

  /** @param {Show | undefined} show @param {string} refusal */
  #present(show, refusal) {
    this.show = show;
    this.refusal = refusal;
    this.#tell();
  }

  #tell() {
    this.show?.follow?.(this.#store.state.followed);
    for (const listener of this.#listeners) listener();
  }
}
