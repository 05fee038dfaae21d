// Files, commands and a link that take what is shown out of the page.

/** @import {App} from "../main.js" */

import { messageOf, send } from "../api.js";
import { byId, fill, make, part } from "../dom.js";
import { sceneOf, showsTrip, tripOf } from "../state.js";

/** @type {Record<string, string>} */
const TITLES = { geojson: "GeoJSON", plan: "QGroundControl", png: "Picture", log: "Action log", schedule: "Schedule" };

/** @param {App} app */
export function setUpExport({ chart, store, director }) {
  const [dialog, command] = [byId("export", HTMLDialogElement), byId("command", HTMLTextAreaElement)];
  const say = (/** @type {string} */ text) => part("export-status").replaceChildren(text);
  const complain = (/** @type {unknown} */ error) => say(messageOf(error));

  /** @param {string} route @param {object} body @param {string} format */
  async function download(route, body, format) {
    say("Preparing the file…");
    const response = await send(route, { ...body, format });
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

  /** @param {string} format @param {string | null} refusal */
  function offer(format, refusal) {
    const onclick = () => {
      const { route = "", body = {}, formats } = director.show?.export ?? {};
      if (refusal) complain(refusal);
      else download(route, formats ? body : { ...body, profile_axis: store.state.axis }, format).catch(complain);
    };
    return make("button", { onclick, ariaDisabled: refusal && "true" }, TITLES[format] ?? format.toUpperCase());
  }

  for (const format of ["robot", "terrain", "mission"]) {
    part(`save-${format}`).onclick = () =>
      download("/export", { scene: sceneOf(store.state), trip: tripOf(store.state) }, format).catch(complain);
  }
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

  director.watch(() => {
    // Until the answer comes, the show is of an earlier scene.
    const shown = director.isBusy ? undefined : director.show?.export;
    const ofRoute = [...chart.info.formats, { format: "schedule", refusal: null }];
    const formats = shown ? (shown.formats?.map((format) => ({ format, refusal: null })) ?? ofRoute) : [];
    fill(part("formats"), formats, () => formats.map(({ format, refusal }) => offer(format, refusal)));
    part("export-subject").textContent =
      shown?.subject ??
      (director.isBusy ? "Planning…" : director.refusal || "Set a start and a goal to export a route.");
    const axis = store.state.axis === "time" && !shown?.formats ? " --profile-axis time" : "";
    command.value = shown?.lines.map((line) => line.command + axis).join("\n") ?? "";
    const file = shown?.lines[0].terrain_file;
    part("needs-terrain").textContent = file
      ? `It reads your edits from ${file}: download the terrain into the same folder.`
      : "";
  });
  part("open-export").onclick = () => {
    const { state } = store;
    store.save();
    byId("link", HTMLInputElement).value = location.href;
    byId("save-robot", HTMLButtonElement).disabled = state.robot === "none" || !showsTrip(state);
    byId("save-mission", HTMLButtonElement).disabled = !tripOf(state) || !showsTrip(state);
    say("");
    dialog.showModal();
  };
}
