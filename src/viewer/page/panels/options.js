// A control for each option of a trip that the server lists, unless the page has one of its own for it.

/** @import {App} from "../main.js" */
/** @import {TripOption} from "../types.js" */

import { make, part } from "../dom.js";
import { inWords, labelOf } from "../words.js";

const OWN_CONTROLS = ["algorithm", "objective", "return", "via", "waypoints", "any_order", "smooth"];

/** @param {App} app */
export function setUpOptions({ served, chart, store }) {
  for (const option of served.trip_options.filter(({ key }) => !OWN_CONTROLS.includes(key))) {
    const { key, kind, help } = option;
    const control = controlFor(option);
    control.id = `option-${key}`;
    control.dataset.trip = key;
    control.addEventListener("change", () => {
      if (!control.reportValidity()) return;
      const { [key]: _, ...others } = store.state.options;
      const text = control.value.trim();
      const positions = text.split(";").map((position) => chart.positionOf(position));
      const value = { number: Number(text), flag: text === "true", choice: text }[kind.type] ?? positions;
      store.change({ options: text ? { ...others, [key]: value } : others });
    });
    /** @type {string | undefined} */
    let shown;
    store.watch(() => {
      const text = [store.state.options[key] ?? ""].flat().join("; ");
      if (text !== shown) control.value = text;
      shown = text;
    });
    const unit = { m: " (m)", deg: " (°)" }[key.split("_").at(-1) ?? ""] ?? "";
    part("trip-options").append(make("label", { title: inWords(help) }, `${labelOf(key)}${unit} `, control));
  }
}

/** An empty control leaves its option at the default. @param {TripOption} option */
function controlFor({ kind, default: usual }) {
  if (kind.type === "number") return make("input", { type: "number", step: "any", placeholder: String(usual ?? "") });
  if (kind.type === "positions") return make("input", { placeholder: "a; b", spellcheck: false });
  const choices = kind.names?.map((name) => new Option(name)) ?? [new Option("yes", "true"), new Option("no", "false")];
  return make("select", {}, new Option("default", ""), ...choices);
}
