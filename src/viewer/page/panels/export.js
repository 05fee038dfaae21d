// Files and commands that take the result out of the page.

/** @import {App} from "../main.js" */
/** @import {PlanAnswer} from "../types.js" */

import { ask, Channel, messageOf, send } from "../api.js";
import { byId, make, part } from "../dom.js";
import { sceneOf, tripOf } from "../state.js";

/** @type {Record<string, string>} */
const TITLES = { geojson: "GeoJSON", plan: "QGroundControl", png: "Picture" };

/** @param {App} app */
export function setUpExport({ chart, store }) {
  const [dialog, command] = [byId("export", HTMLDialogElement), byId("command", HTMLTextAreaElement)];
  const say = (/** @type {string} */ text) => part("export-status").replaceChildren(text);
  const complain = (/** @type {unknown} */ error) => say(messageOf(error));

  /** @param {string} format */
  async function download(format) {
    say("Preparing the file…");
    const response = await send("/export", { scene: sceneOf(store.state), trip: tripOf(store.state), format });
    const disposition = response.headers.get("Content-Disposition") ?? "";
    const [encoded, plain] = [/filename\*=UTF-8''([^;]+)/i, /filename="([^"]+)"/].map(
      (it) => it.exec(disposition)?.[1],
    );
    const name = encoded ? decodeURIComponent(encoded) : (plain ?? `route.${format}`);
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    say(`Downloaded ${name}.`);
  }

  const routes = chart.info.formats.map(({ format, refusal }) => {
    const title = TITLES[format] ?? format.toUpperCase();
    const onclick = () => (refusal ? complain(refusal) : download(format).catch(complain));
    return make("button", { onclick, ariaDisabled: refusal && "true" }, title);
  });
  routes.push(make("button", { onclick: () => download("schedule").catch(complain) }, "Schedule"));
  part("formats").append(...routes);
  for (const format of ["robot", "terrain", "mission"])
    part(`save-${format}`).onclick = () => download(format).catch(complain);
  for (const [id, field] of /** @type {const} */ ([
    ["copy-command", command],
    ["copy-link", byId("link", HTMLInputElement)],
  ])) {
    part(id).onclick = async () => {
      field.select();
      // Only a page on loopback or HTTPS may write to the clipboard.
      const isCopied = await navigator.clipboard?.writeText(field.value).then(
        () => true,
        () => false,
      );
      say(isCopied ? "Copied." : "It is selected: press Ctrl+C to copy it.");
    };
  }

  const channel = new Channel(complain);
  dialog.addEventListener("close", () => channel.stop());
  part("open-export").onclick = () => {
    // What is exported is the planned trip, so that is what the page shows.
    store.change({ show: "trip" });
    const [scene, trip] = [sceneOf(store.state), tripOf(store.state)];
    store.save();
    byId("link", HTMLInputElement).value = location.href;
    byId("save-robot", HTMLButtonElement).disabled = scene.robot === "none";
    for (const button of [...routes, byId("save-mission", HTMLButtonElement)]) button.disabled = !trip;
    command.value = "";
    part("needs-terrain").textContent = "";
    say(trip ? "" : "Set a start and a goal to export a route.");
    dialog.showModal();
    if (!trip) return;
    channel.run(async (signal) => {
      /** @type {PlanAnswer} */
      const plan = await ask("/plan", { scene, trip }, signal);
      command.value = plan.command;
      if (plan.terrain_file)
        part("needs-terrain").textContent =
          `It reads your edits from ${plan.terrain_file}: download the terrain into the same folder.`;
    });
  };
}
