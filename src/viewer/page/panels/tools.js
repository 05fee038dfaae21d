// What a click or a drag on the map does, and the places and resources that are on it.

/** @import {App} from "../main.js" */
/** @import {Item} from "../items.js" */
/** @import {Edit, GridPoint} from "../types.js" */

import { messageOf } from "../api.js";
import { byId, part, toast } from "../dom.js";
import { isTaken, itemsOf, moved, without } from "../items.js";
import { textOf } from "../map.js";
import { roundUp } from "../numbers.js";
import { showsTrip, uses } from "../state.js";
import { positionOf } from "../waypoint.js";

/** How near a click or a press must be to take hold of something. */
const NEAR_PX = 16;
const MOST_MARKS = 3000;
/** The key of the amount that each edit has. @type {Record<string, string>} */
const AMOUNTS = { charger: "power_w", pickup: "energy_wh", obstacle: "radius_m" };
/** The end that each pose tool sets, and the option that is its heading. @type {Record<string, [string, string]>} */
const POSES = { "start-pose": ["from", "from_heading_deg"], "goal-pose": ["to", "to_heading_deg"] };

export class Tools {
  #buttons = [...part("tools").querySelectorAll("input")];
  /** @type {Item[]} */
  #items = [];
  /** The drag in progress: where it began, what it holds, and the edits before it. @type {{from: GridPoint, item?: Item, edits: Edit[]} | undefined} */
  #drag;
  /** Where a new order waits, until its destination is clicked. @type {GridPoint | undefined} */
  #pickup;
  #app;

  /** @param {App} app */
  constructor(app) {
    const { chart, store, stage } = app;
    this.#app = app;
    byId("obstacle-amount", HTMLInputElement).valueAsNumber = chart.info.is_grid ? 0 : roundUp(chart.side_m / 200);
    for (const [index, button] of this.#buttons.entries()) button.onchange = () => this.take(index);
    this.take(0);
    /** @type {Partial<typeof store.state>} */
    let before = {};
    store.watch(() => {
      const { from, to, edits, show } = store.state;
      if (edits !== before.edits) this.#items = itemsOf(chart, edits);
      if (show !== before.show) this.#pickup = undefined;
      // The next click sets the end that the banner asks for, however the other was given.
      const hasNewEnds = from !== before.from || to !== before.to;
      if (hasNewEnds && !(from && to) && ["start", "goal"].includes(this.#tool)) this.take(from ? 1 : 0);
      before = store.state;
    });
    stage.overlays.push((painter) => {
      const { resources, show } = store.state;
      if (this.#pickup) painter.mark(this.#pickup, "parcel", { label: "Now click its destination", size: 1.4 });
      if (show === "courier") return;
      for (const place of chart.info.places.slice(0, MOST_MARKS)) {
        if (!chart.info.is_grid) painter.mark(chart.gridPointOf(place), "place", { label: place.name });
      }
      if (!resources) return;
      const inView = this.#items.flatMap(({ kind, at, name }) => {
        const gridPoint = chart.locate(at);
        return gridPoint && (kind === "charger" || kind === "pickup") && painter.pixel(gridPoint)
          ? [{ gridPoint, kind, name }]
          : [];
      });
      const size = inView.length > 100 ? 0.5 : 1;
      for (const { gridPoint, kind, name } of inView.slice(-MOST_MARKS))
        painter.mark(gridPoint, kind, { label: name, size });
    });
  }

  get #tool() {
    return this.#buttons.find((button) => button.checked)?.value ?? "start";
  }

  /** The radius of the obstacle that a click would place. @returns {number} */
  get radius_m() {
    return this.#tool === "obstacle" ? byId("obstacle-amount", HTMLInputElement).valueAsNumber || 0 : 0;
  }

  /** @param {number} index */
  take(index) {
    if (!this.#buttons[index]) return;
    this.#buttons[index].checked = true;
    for (const hint of part("hints").children)
      hint.toggleAttribute("hidden", hint.getAttribute("data-tool") !== this.#tool);
  }

  /** @param {GridPoint} gridPoint @param {boolean} isShifted */
  use(gridPoint, isShifted) {
    const { chart, store, director, player } = this.#app;
    const [tool, at] = [isShifted ? "via" : this.#tool, textOf(chart.cellAt(gridPoint))];
    if (store.state.show === "courier") return void this.#order(gridPoint).catch((error) => toast(messageOf(error)));
    const robot = this.#nearest(gridPoint, director.show?.robots?.(player.time_s) ?? [], (it) => [it]);
    if (robot && (tool === "start" || tool === "goal")) return store.change({ followed: robot.name, follow: true });
    const isUnused = !showsTrip(store.state) || (tool === "via" && !uses(store.state, "via"));
    if (["start", "goal", "via"].includes(tool) && isUnused) store.change({ show: "trip" });
    if (tool in POSES) {
      this.#pose(gridPoint, undefined);
    } else if (tool === "start") {
      store.change({ from: at });
      this.take(1);
    } else if (tool === "goal") {
      store.change({ to: at });
    } else if (tool === "via") {
      store.change({ via: [...store.state.via, at] });
    } else if (tool === "erase") {
      this.#erase(gridPoint);
    } else {
      this.#place(tool, gridPoint).catch((error) => toast(messageOf(error)));
    }
  }

  /**
   * Takes a drag as a pose, if the tool is for one, or else to move what it began on.
   * @param {GridPoint} from @param {GridPoint} to @returns {boolean} Whether it is taken.
   */
  aim(from, to) {
    const { chart, store, stage } = this.#app;
    if (store.state.show === "courier") return false;
    if (this.#tool in POSES) {
      if (chart.run_m(from, to) > 0) this.#pose(from, Math.round(chart.headingOf(from, to)) % 360);
      return true;
    }
    if (this.#drag?.from !== from) this.#drag = { from, item: this.#itemAt(from), edits: store.state.edits };
    const { item, edits } = this.#drag;
    const centre = item && chart.locate(item.at);
    if (!item || !centre) return false;
    const cell = chart.cellAt({ u: centre.u + to.u - from.u, v: centre.v + to.v - from.v });
    const [at, target] = [textOf(cell), chart.gridPointOf(cell)];
    const isFree = !stage.tiles.at(target)?.isHole(target) && !isTaken(itemsOf(chart, edits), at);
    if (at === item.at) store.change({ edits });
    else if (item.kind === "obstacle" || isFree) store.change({ edits: moved(edits, item, at) });
    return true;
  }

  /** Takes one click as a new order's pickup, and the next as its destination. @param {GridPoint} gridPoint */
  async #order(gridPoint) {
    const { chart, store, stage, director, player } = this.#app;
    const [cell, run] = [chart.cellAt(gridPoint), director.show?.part];
    if ((await chart.describe(cell)).z === null) return toast(`There is a wall at ${textOf(cell)}. Click a street.`);
    const pickup = this.#pickup;
    this.#pickup = pickup ? undefined : chart.gridPointOf(cell);
    stage.redraw();
    if (!pickup || textOf(chart.cellAt(pickup)) === textOf(cell)) return;
    const minute = run ? Math.floor(Math.min(run.from_s + player.time_s, run.duration_s - 1) / 60) : 0;
    const order = { minute, from: textOf(chart.cellAt(pickup)), to: textOf(cell) };
    store.change({ orders: [...store.state.orders, order], order: 0, since: 3600 * Math.floor(minute / 60) });
  }

  /** A resource that is shown there, or else an obstacle. @param {GridPoint} gridPoint @returns {Item | undefined} */
  #itemAt(gridPoint) {
    const { chart, store } = this.#app;
    const among = (/** @type {boolean} */ isObstacle) =>
      this.#nearest(
        gridPoint,
        this.#items.filter(({ kind }) => (kind === "obstacle") === isObstacle),
        (it) => [chart.locate(it.at), it.radius_m],
      );
    return (store.state.resources ? among(false) : undefined) ?? among(true);
  }

  /**
   * The nearest of some things, if a grid point is on it or beside it on the screen.
   * @template Thing
   * @param {GridPoint} gridPoint @param {Thing[]} things @param {(thing: Thing) => [GridPoint | undefined, number?]} discOf Its centre and radius.
   * @returns {Thing | undefined}
   */
  #nearest(gridPoint, things, discOf) {
    const { chart, stage } = this.#app;
    const zoom = stage.camera.project({ ...gridPoint, h: stage.tiles.heightAt(gridPoint) })?.zoom ?? Infinity;
    const hits = things.flatMap((thing) => {
      const [centre, radius_m = 0] = discOf(thing);
      const run_m = centre ? chart.run_m(centre, gridPoint) : Infinity;
      return run_m <= Math.max(radius_m, NEAR_PX / zoom, 0.7 * chart.cell_m) ? [{ thing, run_m }] : [];
    });
    return hits.sort((a, b) => a.run_m - b.run_m)[0]?.thing;
  }

  /** @param {GridPoint} gridPoint @param {number | undefined} heading_deg */
  #pose(gridPoint, heading_deg) {
    const { chart, store } = this.#app;
    const [end, key] = POSES[this.#tool];
    const { [key]: _, ...others } = store.state.options;
    store.change({
      [end]: textOf(chart.cellAt(gridPoint)),
      options: heading_deg === undefined ? others : { ...others, [key]: heading_deg },
      show: showsTrip(store.state) ? store.state.show : "trip",
    });
  }

  /** @param {string} kind @param {GridPoint} gridPoint */
  async #place(kind, gridPoint) {
    const { chart, store } = this.#app;
    const [cell, amount] = [chart.cellAt(gridPoint), byId(`${kind}-amount`, HTMLInputElement)];
    const at = textOf(cell);
    if (!amount.reportValidity()) return;
    if ((await chart.describe(cell)).z === null) return toast(`There is no ground at ${at}.`);
    if (kind !== "obstacle" && isTaken(this.#items, at)) return toast(`There is already something at ${at}.`);
    store.change({
      edits: [...store.state.edits, { kind, at, [AMOUNTS[kind]]: amount.valueAsNumber }],
      resources: true,
    });
  }

  /** @param {GridPoint} gridPoint */
  #erase(gridPoint) {
    const { chart, store } = this.#app;
    const { edits, via } = store.state;
    const item = this.#itemAt(gridPoint);
    const waypoint = this.#nearest(
      gridPoint,
      showsTrip(store.state) && uses(store.state, "via") ? [...via.keys()] : [],
      (index) => [chart.locate(positionOf(via[index]))],
    );
    if (item) store.change({ edits: without(edits, item) });
    else if (waypoint !== undefined) store.change({ via: via.toSpliced(waypoint, 1) });
    else toast("There is no charger, pickup, waypoint or obstacle of yours there.");
  }
}
