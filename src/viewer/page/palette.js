// Every ramp changes steadily in lightness, and no two marks differ by hue alone, so all reads with colour blindness.

import { clamp, mix } from "./numbers.js";

export const INK = "#1c2128";
export const MUTED = "#59636e";
export const RULE = "#dde1e6";
export const PAPER = "#ffffff";
export const FAILURE = "#b31b1b";
export const CAUTION = "#ffc72c";
export const CHARGER = "#0072b2";
export const PICKUP = "#c77700";
export const WORK = "#00775a";
export const STEEP = "#c43f86";
export const CLOSED = "#5b6472";
export const NO_GROUND = "#394150";
export const NO_VALUE = "#c5d0c4";
export const OBSTACLE = "#6b4226";
export const OPEN = "#f6f4ee";
export const UNSEEN = "#808a9c";
export const REPLAN = "#7a1fa2";
export const EARTH = "#7a6a4f";

/** Okabe and Ito's colours, less their pale yellow. */
const SERIES = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#1c2128", "#e69f00", "#56b4e9"];

/** The stamina ramp is sampled from viridis (CC0). */
export const RAMPS = {
  height: ["#5f8f73", "#8fae82", "#c2c795", "#e4d8b0", "#f3ead6", "#fffdf8"],
  slope: ["#fdfbf2", "#f9ecc4", "#f4c884", "#e08a5c", "#a3455f", "#45205a"],
  dearness: ["#f8f5ec", "#f0dca4", "#dda968", "#b27446", "#7c4a34"],
  stamina: ["#482878", "#3e4989", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6ece58", "#b5de2b", "#fde725"],
  search: ["#b4f2d8", "#5ccfd0", "#3a9fdc", "#5468d4", "#7a3fb0"],
};
/** The kinds of layer. Ground that is dearer is darker. @type {Record<string, {title: string, isDearWhenLow: boolean}>} */
export const LAYERS = {
  speed_factor: { title: "Speed factor", isDearWhenLow: true },
  rolling_resistance: { title: "Rolling resistance", isDearWhenLow: false },
  penalty: { title: "Penalty a metre", isDearWhenLow: false },
};
/** The end of the slope ramp. */
export const STEEPEST_DEG = 50;

/** @param {number} index @returns {string} */
export const seriesColour = (index) => SERIES[index % SERIES.length];

/** @param {string} colour As #rrggbb. @returns {number[]} */
export const channels = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** @param {string[]} ramp @param {number} share @returns {number[]} Red, green and blue. */
export function along(ramp, share) {
  const at = clamp(share, 0, 1) * (ramp.length - 1);
  const index = Math.min(Math.floor(at), ramp.length - 2);
  const [low, high] = [channels(ramp[index]), channels(ramp[index + 1])];
  return low.map((channel, each) => Math.round(mix(channel, high[each], at - index)));
}

const STAMINA = Array.from({ length: 65 }, (_, step) => `rgb(${along(RAMPS.stamina, step / 64)})`);

/** @param {number} share Of a full battery. @returns {string} */
export const staminaColour = (share) => STAMINA[Math.round(clamp(share, 0, 1) * 64)];
