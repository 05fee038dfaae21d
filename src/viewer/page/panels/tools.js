// What a click on the map does, and the places and resources that are on it.

/** @import {App} from "../main.js" */
/** @import {GridPoint} from "../types.js" */

import { messageOf } from "../api.js";
import { byId, part, toast } from "../dom.js";
import { textOf } from "../map.js";
import { roundUp } from "../numbers.js";
import { showsTrip } from "../state.js";
import { positionOf } from "../waypoint.js";

const ERASER_PX = 18;
const MOST_MARKS = 3000;
/** The key of the amount that each edit has. @type {Record<string, string>} */
const AMOUNTS = { charger: "power_w", pickup: "energy_wh", obstacle: "radius_m" };
/** The end that each pose tool sets, and the option that is its heading. @type {Record<string, [string, string]>} */
const POSES = { "start-pose": ["from", "from_heading_deg"], "goal-pose": ["to", "to_heading_deg"] };

export class Tools {
  #buttons = [...part("tools").querySelectorAll("input")];
  #app;

  /** @param {App} app */
  constructor(app) {
    const { chart, store, stage } = app;
    this.#app = app;
    byId("obstacle-amount", HTMLInputElement).valueAsNumber = chart.info.is_grid ? 0 : roundUp(chart.side_m / 200);
    for (const [index, button] of this.#buttons.entries()) button.onchange = () => this.take(index);
    this.take(0);
    stage.overlays.push((painter) => {
      const { resources, edits, show } = store.state;
      if (show === "courier") return;
      for (const place of chart.info.places.slice(0, MOST_MARKS)) {
        if (!chart.info.is_grid) painter.mark(chart.gridPointOf(place), "place", { label: place.name });
      }
      if (!resources) return;
      const inView = chart.info.resources.filter((resource) => painter.pixel(chart.gridPointOf(resource)));
      const size = inView.length > 100 ? 0.5 : 1;
      for (const it of inView.slice(0, MOST_MARKS))
        painter.mark(chart.gridPointOf(it), it.kind, { label: it.name ?? undefined, size });
      for (const { kind, at } of edits) {
        const gridPoint = chart.locate(at);
        if (gridPoint && (kind === "charger" || kind === "pickup")) painter.mark(gridPoint, kind);
      }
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
    const { chart, store } = this.#app;
    const [tool, at] = [isShifted ? "via" : this.#tool, textOf(chart.cellAt(gridPoint))];
    if (store.state.show === "courier") return;
    if (["start", "goal", "via"].includes(tool) && !showsTrip(store.state)) store.change({ show: "trip" });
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

  /** Takes a drag as a pose, if the tool is for one. @param {GridPoint} from @param {GridPoint} to @returns {boolean} */
  aim(from, to) {
    const { chart, store } = this.#app;
    if (!(this.#tool in POSES) || store.state.show === "courier") return false;
    if (chart.run_m(from, to) > 0) this.#pose(from, Math.round(chart.headingOf(from, to)) % 360);
    return true;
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
    const held = [...chart.info.resources.map(textOf), ...store.state.edits.map((edit) => edit.at)];
    if (kind !== "obstacle" && held.includes(at)) return toast(`There is already something at ${at}.`);
    store.change({
      edits: [...store.state.edits, { kind, at, [AMOUNTS[kind]]: amount.valueAsNumber }],
      resources: true,
    });
  }

  /** @param {GridPoint} gridPoint */
  #erase(gridPoint) {
    const { chart, store, stage } = this.#app;
    const { edits, via } = store.state;
    const zoom = stage.camera.project({ ...gridPoint, h: stage.tiles.heightAt(gridPoint) })?.zoom ?? Infinity;
    const isHit = (/** @type {string} */ text, radius_m = 0) => {
      const centre = chart.locate(text);
      return (
        centre !== undefined &&
        chart.run_m(centre, gridPoint) <= Math.max(radius_m, ERASER_PX / zoom, 0.7 * chart.cell_m)
      );
    };
    const [edit, waypoint] = [
      edits.findLastIndex((it) => isHit(it.at, it.radius_m)),
      via.findLastIndex((it) => isHit(positionOf(it))),
    ];
    if (edit >= 0) store.change({ edits: edits.toSpliced(edit, 1) });
    else if (waypoint >= 0) store.change({ via: via.toSpliced(waypoint, 1) });
    else toast("Nothing that you placed is there.");
  }
}
