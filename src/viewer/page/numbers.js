// Quantities as people read them, in the words of the command line, and a little arithmetic.

/** @param {number} value @param {number} low @param {number} high @returns {number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @param {number} from @param {number} to @param {number} share @returns {number} */
export const mix = (from, to, share) => from + (to - from) * share;

/** @param {Iterable<number>} values @returns {[number, number]} The least and the greatest. */
export function rangeOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return [low, high];
}

/** The least of 1, 2 and 5 times a power of ten that is not below a value. @param {number} value @returns {number} */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((power * ([1, 2, 5].find((digit) => digit * power >= value * (1 - 1e-9)) ?? 10)).toPrecision(1));
}

/** Three significant digits, or all those before the point. @param {number} value @returns {string} */
export const round = (value) => String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** @param {number} value @returns {string} */
export const count = (value) => value.toLocaleString("en-US");

/** @param {number} metres @returns {string} */
export const distance = (metres) => (metres < 999.5 ? `${round(metres)} m` : `${round(metres / 1000)} km`);

/** @param {number} area_m2 @returns {string} */
export const area = (area_m2) => (area_m2 < 1e5 ? `${round(area_m2)} m²` : `${round(area_m2 / 1e6)} km²`);

/** @param {number | null} wh @returns {string} */
export function energy(wh) {
  if (wh === null) return "–";
  return Math.abs(wh) < 9999.5 ? `${round(Math.abs(wh) < 1e-9 ? 0 : wh)} Wh` : `${round(wh / 1000)} kWh`;
}

/** @param {number} time_s @returns {string} */
export function duration(time_s) {
  const [seconds, minutes] = [Math.round(time_s), Math.round(time_s / 60)];
  if (seconds < 60) return `${round(time_s)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** As a stopwatch shows it. @param {number} time_s @returns {string} */
export function clock(time_s) {
  const seconds = Math.round(time_s);
  const [minute, second] = [Math.floor(seconds / 60) % 60, seconds % 60].map((it) => String(it).padStart(2, "0"));
  return seconds < 3600 ? `${minute}:${second}` : `${Math.floor(seconds / 3600)}:${minute}:${second}`;
}
