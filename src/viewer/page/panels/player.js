// Plays a show by the clock, so that its pace does not depend on the frame rate.

/** @import {Director} from "../shows/director.js" */
/** @import {Stage} from "../stage/stage.js" */
/** @import {Store} from "../state.js" */
/** @import {Show} from "../types.js" */

import { byId, part } from "../dom.js";
import { clamp, clock, energy, roundUp } from "../numbers.js";
import { staminaColour } from "../palette.js";

const SPEEDS = [0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000];
/** The longest that a show takes to play, unless the user chooses a speed. */
const USUAL_S = 30;

export class Player {
  time_s = 0;
  /** The time of the show, and that of the clock, when it last started or changed speed. @type {number[] | undefined} */
  #started;
  /** @type {Show | undefined} */
  #show;
  #speed = byId("speed", HTMLSelectElement);
  #scrubber = byId("scrubber", HTMLInputElement);
  #stage;

  /** @param {Stage} stage @param {Director} director @param {Store} store */
  constructor(stage, director, store) {
    this.#stage = stage;
    this.#speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
    /** The speeds that the user chose, by kind of show. @type {Record<string, string>} */
    const chosen = {};
    this.#speed.onchange = () => {
      chosen[store.state.show] = this.#speed.value;
      this.seek(this.time_s);
    };
    this.#scrubber.oninput = () => this.seek(this.#scrubber.valueAsNumber * (this.#show?.duration_s ?? 0));
    part("play").onclick = () => this.toggle();
    director.watch(() => {
      const { show } = director;
      if (show === this.#show) return;
      const gainsRival = show?.plan !== undefined && show.plan === this.#show?.plan;
      this.#show = show;
      if (gainsRival && this.time_s > 0) return;
      const usual = show?.speed ?? clamp(roundUp((show?.duration_s || 1) / USUAL_S), 1, 10000);
      this.#speed.value = chosen[store.state.show] ?? String(usual);
      this.#started = undefined;
      this.seek(show?.restsAtEnd ? show.duration_s : 0);
    });
    stage.beforeFrame.push((now_ms) => {
      this.#advance(now_ms);
      const show = this.#show;
      const [{ time_s }, pane] = [this, show?.beside];
      stage.play = {
        progress: show?.progress?.(time_s) ?? 1,
        unseenMask: show?.unseenMask,
        beside: pane && { progress: pane.progress(time_s), draw: (painter) => pane.draw(painter, time_s) },
      };
      const focus = store.state.follow && show?.focus(this.time_s);
      if (focus) stage.follow(focus);
      this.#display();
    });
  }

  /** Where the first robot is, unless the show is not of robots on their way. */
  get moment() {
    return this.#show?.clock ? undefined : this.#show?.profiles[0]?.track.at("time_s", this.time_s);
  }

  toggle() {
    if (!this.#show?.duration_s) return;
    this.#advance(performance.now());
    this.#started = this.#started ? undefined : [];
    this.seek(this.#started && this.time_s >= this.#show.duration_s ? 0 : this.time_s);
  }

  /** @param {number} time_s */
  seek(time_s) {
    this.time_s = time_s;
    this.#started &&= [time_s, performance.now()];
    this.#stage.redraw();
  }

  /** @param {number} now_ms */
  #advance(now_ms) {
    if (!this.#started || !this.#show) return;
    const [from_s, from_ms] = this.#started;
    this.time_s = clamp(
      from_s + ((now_ms - from_ms) / 1000) * Number(this.#speed.value),
      from_s,
      this.#show.duration_s,
    );
    if (this.time_s < this.#show.duration_s) this.#stage.redraw();
    else this.#started = undefined;
  }

  #display() {
    const [show, { time_s, moment }, play] = [this.#show, this, byId("play", HTMLButtonElement)];
    const duration_s = show?.duration_s ?? 0;
    const time = show?.clock?.(time_s) ?? `${clock(time_s)} / ${clock(duration_s)}`;
    Object.assign(play, { disabled: !duration_s, ariaLabel: this.#started ? "Pause" : "Play" });
    Object.assign(this.#scrubber, { disabled: !duration_s, value: time_s / (duration_s || 1), ariaValueText: time });
    part("clock").textContent = time;
    const capacity_wh = show?.profiles[0]?.battery.capacity_wh;
    part("gauge").hidden = !(moment && capacity_wh);
    if (!moment || !capacity_wh) return;
    const share = clamp(moment.stamina_wh / capacity_wh, 0, 1);
    Object.assign(part("charge").style, { width: `${100 * share}%`, background: staminaColour(share) });
    part("stamina").textContent = energy(moment.stamina_wh);
  }
}
