// Finding and making elements. Text only ever goes in as text, so no name from a file can become markup.

/**
 * @template {Element} T
 * @param {string} id @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${kind.name} #${id}`);
}

/** @param {string} id @returns {HTMLElement} */
export const part = (id) => byId(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} background A CSS colour or gradient. @param {string} [className] @returns {HTMLElement} */
export function swatch(background, className = "swatch") {
  const element = make("span", { className });
  element.style.background = background;
  return element;
}

/** @param {string} name Of what it removes. @param {() => void} onclick @returns {HTMLElement} */
export const remover = (name, onclick) =>
  make("button", { className: "icon", ariaLabel: `Remove ${name}`, onclick }, "×");

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills an element anew, unless it already shows this data. If it had the focus, that goes to the nearest control.
 * @param {Element} element @param {unknown} data @param {() => (Node | string)[]} children
 */
export function fill(element, data, children) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  const controls = () => [...element.querySelectorAll("button, input")].filter((it) => it instanceof HTMLElement);
  const focused = controls().indexOf(/** @type {HTMLElement} */ (document.activeElement));
  element.replaceChildren(...children());
  if (focused >= 0) (controls()[focused] ?? controls().at(-1) ?? part("surface")).focus();
}

/**
 * Matches a canvas to its size on the screen, and clears it.
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D} It draws in CSS pixels.
 */
export function blank(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.lineCap = "round";
  context.lineJoin = "round";
  return context;
}

/**
 * Calls back once an option is picked. Arrow keys on a closed list only browse it, until Enter.
 * @param {HTMLSelectElement} select @param {() => void} picked
 */
export function onPick(select, picked) {
  let isBrowsing = false;
  select.onkeydown = ({ key }) => {
    isBrowsing = true;
    setTimeout(() => {
      isBrowsing = false;
    });
    if (key === "Enter") picked();
  };
  select.onchange = () => isBrowsing || picked();
}

let toastTimer = 0;

/** Shows a message for a few seconds. @param {string} text */
export function toast(text) {
  const element = part("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), 6000);
}
