// The buttons that move the camera, the compass and the scale bar.

/** @import {App} from "../main.js" */

import { byId, part } from "../dom.js";
import { distance, roundUp } from "../numbers.js";

/** @param {App} app */
export function setUpViews({ chart, store, stage, director }) {
  const [share, extent] = [chart.info.is_grid ? 0.95 : 0.75, () => director.show?.extent ?? chart.corners];
  const go = (/** @type {string} */ id, /** @type {() => typeof stage.camera} */ view) =>
    part(id).addEventListener("click", () => {
      store.change({ follow: false });
      stage.glide(view());
    });
  go("fit", () => stage.camera.fitted(extent(), share));
  go("whole", () => stage.camera.fitted(chart.corners, 1));
  part("zoom-in").onclick = () => stage.glide(stage.camera.zoomed(0.6));
  part("zoom-out").onclick = () => stage.glide(stage.camera.zoomed(1 / 0.6));
  part("compass").onclick = () => {
    const turns = Math.round((stage.camera.pose.yaw - chart.north_rad) / (2 * Math.PI));
    stage.glide(stage.camera.moved({ yaw: chart.north_rad + 2 * Math.PI * turns }));
  };

  // A small map is best seen whole. On a large one, the trip that it opens with would be a speck.
  let isOpening = !stage.isAimed && Math.max(chart.info.cols, chart.info.rows) > 100;
  director.watch(() => {
    if (isOpening && director.show) stage.frame({ points: extent(), share });
    isOpening &&= director.isBusy;
  });

  stage.overlays.push(({ camera }) => {
    const zoom = camera.zoomAt(camera.pose.distance_m);
    const length_m = roundUp(50 / zoom);
    byId("needle", SVGElement).style.rotate = `${chart.north_rad - camera.yaw}rad`;
    part("scale").style.width = `${length_m * zoom}px`;
    part("scale").textContent = distance(length_m);
  });
}
