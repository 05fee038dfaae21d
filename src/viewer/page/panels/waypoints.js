// The list of waypoints, and the table of their work.

/** @import {App} from "../main.js" */
/** @import {Site} from "../types.js" */

import { byId, fill, make, part, remover } from "../dom.js";
import { changed, isMission, positionOf, siteOf, WORK } from "../waypoint.js";

/** The index of the row that sets every waypoint's work. */
const ALL = -1;

/** @param {App} app */
export function setUpWaypoints(app) {
  const { store } = app;
  byId("work", HTMLDetailsElement).open = isMission(store.state.via);
  store.watch(() => {
    const { via } = store.state;
    part("any-order").hidden = via.length < 2;
    part("work").hidden = via.length === 0;
    fill(part("waypoints"), via.length, () => via.map((_, index) => listed(app, index)));
    fill(part("work-table"), via.length, () => [
      make("span", {}),
      ...["Name", ...WORK.map(([, title, unit]) => `${title}\n${unit}`)].map((text) =>
        make("span", { className: "small" }, text),
      ),
      ...(via.length > 1 ? row(app, ALL) : []),
      ...via.flatMap((_, index) => row(app, index)),
    ]);
    for (const input of document.querySelectorAll("input[data-waypoint]")) {
      if (!(input instanceof HTMLInputElement)) continue;
      const [index, key] = [Number(input.dataset.waypoint), /** @type {keyof Site} */ (input.dataset.key)];
      const values = new Set((index === ALL ? via : [via[index]]).map((it) => String(siteOf(it)[key] ?? "")));
      const text = values.size === 1 ? [...values][0] : "";
      if (input.defaultValue !== text) input.value = input.defaultValue = text;
    }
  });
}

/** @param {number} index */
const badge = (index) => make("span", { className: "pin via" }, String(index + 1));

/** @param {App} app @param {number} index */
function listed(app, index) {
  const { store } = app;
  const remove = remover(`waypoint ${index + 1}`, () => store.change({ via: store.state.via.toSpliced(index, 1) }));
  return make("div", { className: "call" }, badge(index), field(app, index, "at", `Waypoint ${index + 1}`), remove);
}

/** @param {App} app @param {number} index */
function row(app, index) {
  const whose = index === ALL ? "every waypoint" : `waypoint ${index + 1}`;
  const head =
    index === ALL
      ? [make("span", {}), make("span", { className: "small" }, "All")]
      : [badge(index), field(app, index, "name", `Name of ${whose}`)];
  return [...head, ...WORK.map(([key, title, unit]) => field(app, index, key, `${title} at ${whose} (${unit})`))];
}

/** @param {App} app @param {number} index @param {keyof Site} key @param {string} ariaLabel */
function field({ chart, store }, index, key, ariaLabel) {
  const isText = key === "at" || key === "name";
  const min = key === "dwell_s" || key === "work_w" ? "0" : "";
  const input = make("input", { ariaLabel, spellcheck: false, ...(!isText && { type: "number", step: "any", min }) });
  Object.assign(input.dataset, { waypoint: index, key });
  input.onchange = () => {
    if (!input.reportValidity()) return;
    const text = key === "at" ? chart.positionOf(input.value) : input.value.trim();
    const value = isText ? text : input.value ? input.valueAsNumber : undefined;
    const via = store.state.via.map((it, at) => (index === ALL || at === index ? changed(it, { [key]: value }) : it));
    store.change({ via: via.filter(positionOf) });
  };
  return input;
}
