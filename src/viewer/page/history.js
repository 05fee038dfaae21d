// The scenes that came before and after this one, for undo and redo.

const MOST_STEPS = 200;

/** @template Scene */
export class History {
  /** @type {Scene[]} */
  #past = [];
  /** @type {Scene[]} */
  #future = [];
  /** While a pointer is down: what its drag has been changing. @type {string | undefined} */
  #dragged;

  constructor() {
    const follow = (/** @type {string} */ type, /** @type {string | undefined} */ dragged) =>
      addEventListener(
        type,
        () => {
          this.#dragged = dragged;
        },
        { capture: true },
      );
    follow("pointerdown", "");
    follow("pointerup", undefined);
    follow("pointercancel", undefined);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Notes the scene before a change of these keys. A whole drag is one step. @param {Scene} before @param {string[]} keys */
  record(before, keys) {
    if (this.#dragged === keys.join()) return;
    if (this.#dragged !== undefined) this.#dragged = keys.join();
    this.#past = [...this.#past.slice(1 - MOST_STEPS), before];
    this.#future = [];
  }

  /** The scene a step back or forward, if there is one. @param {Scene} now @param {"undo" | "redo"} way */
  step(now, way) {
    const [from, to] = way === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    if (from.length > 0) to.push(now);
    return from.pop();
  }
}
