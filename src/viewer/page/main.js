// Starts the page, and joins its parts.

/** @import {Served} from "./types.js" */

import { ApiError, ask, messageOf } from "./api.js";
import { byId, part, toast } from "./dom.js";
import { Chart } from "./map.js";
import { setUpControls } from "./panels/controls.js";
import { setUpExport } from "./panels/export.js";
import { setUpLegend } from "./panels/legend.js";
import { setUpLimits } from "./panels/limits.js";
import { setUpPins } from "./panels/pins.js";
import { Player } from "./panels/player.js";
import { Profiles } from "./panels/profiles.js";
import { setUpReadout } from "./panels/readout.js";
import { setUpResult } from "./panels/result.js";
import { setUpSchedule } from "./panels/schedule.js";
import { Tools } from "./panels/tools.js";
import { setUpViews } from "./panels/views.js";
import { setUpWaypoints } from "./panels/waypoints.js";
import { Director } from "./shows/director.js";
import { listenToGestures } from "./stage/gestures.js";
import { Stage } from "./stage/stage.js";
import { inUrl, Store, sceneOf } from "./state.js";
import { labelOf } from "./words.js";

/** @typedef {{served: Served, chart: Chart, store: Store, stage: Stage, director: Director, player: Player}} App */

const GONE = 410;
const NO_WEBGL =
  "The viewer draws with WebGL 2, which this browser lacks or has turned off. Turn on its graphics acceleration, " +
  "or open this address in a current Firefox, Chrome, Edge or Safari. `hillwise plan --out route.png` needs no browser.";

async function start() {
  const canvas = byId("ground", HTMLCanvasElement);
  // With no graphics card, smooth edges would take most of the time.
  const gl =
    canvas.getContext("webgl2", { failIfMajorPerformanceCaveat: true }) ??
    canvas.getContext("webgl2", { antialias: false });
  if (!gl) throw new Error(NO_WEBGL);
  /** @type {Served} */
  const served = await ask("/");
  const wanted = inUrl().get("map");
  const map = served.maps.find(({ id }) => id === wanted);
  if (wanted && !map) {
    toast(`This link is for the map “${wanted}”, which is not being served.`);
    history.replaceState(null, "", location.pathname);
  }
  const chart = await Chart.open((map ?? served.maps[0]).id);
  const store = new Store(chart);
  if (store.unread.length > 0)
    toast(`These parts of the link cannot be read, and are left out: ${store.unread.map(labelOf).join(", ")}.`);
  document.title = `${chart.info.name} – Hillwise`;

  const onError = (/** @type {unknown} */ error) => {
    if (error instanceof ApiError && error.status === GONE) director.refresh();
    else if (messageOf(error) !== director.refusal) toast(messageOf(error));
  };
  const onSettle = () => {
    part("app").ariaBusy = String(stage.isBusy || director.isBusy);
  };
  const director = new Director(chart, store, onError);
  const stage = new Stage(gl, chart, store, { onError, onSettle });
  const player = new Player(stage, director, store);
  const app = { served, chart, store, stage, director, player };
  director.watch(() => {
    stage.tiles.want(sceneOf(store.state), director.field);
    stage.besideTiles.want(sceneOf(store.state), director.show?.beside?.field);
    part("result").classList.toggle("working", director.isBusy);
    stage.redraw();
    onSettle();
  });

  // Each part draws over those before it.
  const tools = new Tools(app);
  stage.overlays.push((painter) => director.show?.draw(painter, player.time_s));
  const profiles = new Profiles(app);
  const readOut = setUpReadout(app, tools);
  for (const setUp of [setUpPins, setUpControls, setUpWaypoints, setUpLimits, setUpResult, setUpSchedule]) setUp(app);
  for (const setUp of [setUpLegend, setUpViews, setUpExport]) setUp(app);
  listenToGestures(stage, {
    onPoint(gridPoint) {
      readOut(gridPoint);
      profiles.pointNear(gridPoint);
    },
    onChoose: (gridPoint, isShifted) => tools.use(gridPoint, isShifted),
    onAim: (from, to) => tools.aim(from, to),
  });
  listenToShortcuts(app, tools);

  // The state is in the URL, so loading the page again loses nothing.
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    store.save();
    toast("The browser has reset its graphics. The map returns when it allows.");
  });
  canvas.addEventListener("webglcontextrestored", () => location.reload());
}

/** @param {App} app @param {Tools} tools */
function listenToShortcuts({ store, player }, tools) {
  /** @type {Record<string, () => void>} */
  const shortcuts = {
    p: () => player.toggle(),
    f: () => part("fit").click(),
    t: () => store.change({ view: store.state.view === "top" ? "3d" : "top" }),
    "?": () => byId("help", HTMLDialogElement).showModal(),
  };
  part("open-help").onclick = shortcuts["?"];
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const isTyping =
      target instanceof Element &&
      target.closest("dialog, select, input:not([type=radio], [type=checkbox], [type=range])");
    if (isTyping || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (!/^[yz]$/i.test(key)) return;
      event.preventDefault();
      return store.step(key.toLowerCase() === "y" || event.shiftKey ? "redo" : "undo");
    }
    if (key === " " && (target === document.body || target === part("surface"))) {
      event.preventDefault();
      player.toggle();
    } else if (/^[1-9]$/.test(key)) {
      tools.take(Number(key) - 1);
    } else {
      shortcuts[key.toLowerCase()]?.();
    }
  });
}

addEventListener("hashchange", () => location.reload());
start().catch((error) => {
  part("app").hidden = true;
  part("fatal").hidden = false;
  part("fatal-reason").textContent = messageOf(error);
});
