// The plain controls. One that has a `name` shows and sets that key of the state.

/** @import {App} from "../main.js" */
/** @import {State} from "../state.js" */

import { byId, fill, make, onPick, part, remover, swatch, toast } from "../dom.js";
import { count, distance } from "../numbers.js";
import { seriesColour } from "../palette.js";
import { showsTrip, TRIP_KEYS, uses } from "../state.js";
import { labelOf } from "../words.js";
import { setUpOptions } from "./options.js";

const MOST_RIVALS = 6;

/** @param {App} app */
export function setUpControls(app) {
  const { served, chart, store } = app;
  const { info } = chart;
  const offer = (/** @type {string} */ id, /** @type {HTMLOptionElement[]} */ options) => part(id).append(...options);
  offer(
    "map",
    served.maps.map(({ id, name }) => new Option(name, id, false, id === info.id)),
  );
  offer(
    "robot",
    served.robots.map(({ id, name }) => new Option(id === "none" ? "none (no limits)" : name, id)),
  );
  offer(
    "algorithm",
    served.algorithms.map((name) => new Option(name)),
  );
  offer(
    "objective",
    served.objectives.filter((name) => name !== "cost" || info.is_weighted).map((name) => new Option(name)),
  );
  offer(
    "places",
    [...chart.known.keys()].slice(0, 500).map((name) => new Option(name)),
  );
  offer(
    "rival-robots",
    served.robots.map(({ id, name }) => new Option(name, `robot:${id}`)),
  );
  offer(
    "rival-algorithms",
    served.algorithms.map((name) => new Option(name, `algorithm:${name}`)),
  );

  offer(
    "versus",
    served.algorithms.map((name) => new Option(name)),
  );

  setUpOptions(app);
  // A value that cannot be used stays in its box, which is marked.
  document.addEventListener(
    "invalid",
    ({ target }) => target instanceof HTMLInputElement && toast(`That value is not used. ${target.validationMessage}`),
    { capture: true },
  );

  const map = byId("map", HTMLSelectElement);
  map.disabled = served.maps.length === 1;
  onPick(map, () => {
    if (map.value === info.id) return;
    store.save();
    location.hash = `map=${encodeURIComponent(map.value)}`;
  });
  const size = [...new Set(info.cell_size_m.map(distance))].join(" × ");
  part("about-map").textContent = [`${count(info.cols)} × ${count(info.rows)} cells of ${size}`, info.crs]
    .filter(Boolean)
    .join(", ");
  part("map-warnings").append(...info.warnings.map((text) => make("p", { className: "note" }, text)));
  for (const { kind } of info.layers) document.querySelector(`label:has([value="${kind}"])`)?.removeAttribute("hidden");
  part("courier-tab").hidden = !info.is_city;
  byId("fleet", HTMLInputElement).placeholder = info.scenario_robots ? String(info.scenario_robots) : "";
  byId("fleet", HTMLInputElement).required = !info.scenario_robots;

  for (const control of document.querySelectorAll("[name]")) {
    if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement) bind(app, control);
  }
  const on = (/** @type {string} */ id, /** @type {(state: State) => Partial<State>} */ changes) =>
    part(id).addEventListener("click", () => store.change(changes(store.state)));
  on("swap", ({ from, to, via }) => ({ ...(to && { from: to, to: from }), via: via.toReversed() }));
  part("undo").onclick = () => store.step("undo");
  part("redo").onclick = () => store.step("redo");
  on("shuffle", ({ seed }) => ({ seed: seed + 1 }));
  on("all-orders", () => ({ order: 0 }));
  on("earlier", ({ since }) => ({ order: 0, since: Math.max(0, since - 3600) }));
  on("later", ({ since }) => ({ order: 0, since: since + 3600 }));
  const rival = byId("rival", HTMLSelectElement);
  onPick(rival, () => {
    if (!rival.value) return;
    store.change({ show: "trip", rivals: [...new Set([...store.state.rivals, rival.value])] });
    rival.value = "";
  });
  store.watch(() => {
    showLists(app);
    showUnused(app);
  });
  app.director.watch(() => {
    const run = app.director.show?.part;
    byId("earlier", HTMLButtonElement).disabled = store.state.since <= 0;
    byId("later", HTMLButtonElement).disabled = !run || store.state.since + 3600 >= run.duration_s;
  });
}

/** @param {App} app @param {HTMLInputElement | HTMLSelectElement} control */
function bind({ chart, store }, control) {
  const key = /** @type {keyof State} */ (control.name);
  if (!(key in store.state)) return;
  const box = control instanceof HTMLInputElement && ["checkbox", "radio"].includes(control.type) ? control : undefined;
  // An empty number stands for 0, which is the default.
  const text = () => (control.type === "number" && !store.state[key] ? "" : String(store.state[key]));
  control.addEventListener(control.type === "range" ? "input" : "change", () => {
    if (!control.reportValidity()) return;
    if (key === "from" || key === "to") control.value = chart.positionOf(control.value);
    const typed = typeof store.usual[key] === "number" ? Number(control.value) : control.value.trim();
    // One robot's changes would make no sense for another.
    const reset = key === "robot" && { set: {}, extraIncline: 0 };
    store.change({ [key]: box?.type === "checkbox" ? box.checked : typed, ...reset });
  });
  /** @type {string | undefined} */
  let shown;
  store.watch(() => {
    if (box) box.checked = box.type === "radio" ? box.value === text() : store.state[key] === true;
    else if (shown !== text()) control.value = text();
    shown = text();
  });
}

/** @param {App} app */
function showLists({ served, store, chart }) {
  const { state } = store;
  fill(part("rivals"), state.rivals, () =>
    state.rivals.map((rival, index) => {
      const name = served.robots.find(({ id }) => rival === `robot:${id}`)?.name ?? rival.slice(rival.indexOf(":") + 1);
      const remove = remover(name, () => store.change({ rivals: store.state.rivals.toSpliced(index, 1) }));
      return make("span", { className: "chip" }, swatch(seriesColour(index + 1)), name, remove);
    }),
  );
  byId("rival", HTMLSelectElement).disabled = state.rivals.length >= MOST_RIVALS || !uses(state, "rivals");
  const isFeatureless = chart.relief_m === 0 && state.robot === "none";
  part("profiles").hidden = isFeatureless || state.show === "fleet" || state.show === "courier";
  for (const section of document.querySelectorAll(".of-trip")) section.toggleAttribute("hidden", !showsTrip(state));
  // The table's height does not wait for its rows, or the map would shift under a drag.
  const rows = { trip: state.rivals.length && state.rivals.length + 1, fleet: 4, courier: 4 }[state.show] ?? 0;
  part("table").hidden = rows === 0;
  part("table").style.height = `${26 * (rows + 1) + 2}px`;
  byId("undo", HTMLButtonElement).disabled = !store.history.canUndo;
  byId("redo", HTMLButtonElement).disabled = !store.history.canRedo;
  part("exaggerated").textContent = `${state.exaggeration}×`;
  for (const element of document.querySelectorAll("[data-shows]")) {
    element.toggleAttribute("hidden", !element.getAttribute("data-shows")?.split(" ").includes(state.show));
  }
}

/** Turns off the controls that the tab does not use, and names those of them that are set. @param {App} app */
function showUnused({ store: { state } }) {
  for (const element of document.querySelectorAll("[data-trip]")) {
    element.toggleAttribute("disabled", !uses(state, element.getAttribute("data-trip") ?? ""));
  }
  const isSet = (/** @type {unknown} */ value) => [value].flat().some((it) => it && it !== "auto");
  const set = [...TRIP_KEYS.filter((key) => isSet(state[key])), ...Object.keys(state.options)];
  const unused = showsTrip(state) ? set.filter((key) => !uses(state, key)).map((key) => `“${labelOf(key)}”`) : [];
  const trip = state.show === "fleet" ? " Each robot goes one way, straight to its goal." : "";
  part("unused").textContent = unused.length > 0 ? `This tab does not use ${unused.join(", ")}.${trip}` : "";
}
