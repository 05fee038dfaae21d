// The verdict, its figures, what would mend a failure, and the table.

/** @import {App} from "../main.js" */
/** @import {Remedy, Row, Summary} from "../types.js" */

import { fill, make, part, swatch } from "../dom.js";
import { inWords } from "../words.js";

/** Each outcome has a sign as well as a colour. @type {Record<string, [string, string]>} */
const BADGES = {
  reached: ["good", "✓"],
  delivered: ["good", "✓"],
  "partly delivered": ["doubt", "!"],
  undecided: ["doubt", "?"],
  "": ["idle", ""],
};

/** @param {App} app */
export function setUpResult({ director, store }) {
  /** @param {Remedy} remedy */
  const mend = ({ scene }) => {
    const { set, moves, extraIncline, edits } = store.state;

    store.change({
      edits: scene.edits ?? edits,
      set: { ...set, ...scene.set },
      moves: scene.moves ?? moves,
      extraIncline: scene.extra_incline_deg ?? extraIncline,
    });
  };
  /** @param {Row} row @param {number} columns */
  const rowOf = ({ colour, cells: [name, ...rest], best, choose }, columns) => {
    const first = choose ? make("button", { className: "link", onclick: () => store.change(choose) }, name) : name;
    const cells = rest.map((text, at) =>
      make(
        "td",
        {
          colSpan: at + 1 === rest.length ? columns - rest.length : 1,
          className: best?.includes(at + 1) ? "best" : "",
          title: text,
        },
        text,
      ),
    );
    return make("tr", {}, make("th", { scope: "row" }, swatch(colour), first), ...cells);
  };

  director.watch(() => {
    const missing = store.state.from ? "goal" : "start";
    const waiting = director.isBusy ? "Planning…" : `Click the map to set the ${missing}.`;
    /** @type {Summary} */
    const none = { outcome: director.refusal && "cannot plan", reason: director.refusal || waiting, figures: [] };
    const { outcome, reason, figures, remedies = [], notes = [], table } = director.show?.summary ?? none;
    const [tone, sign] = BADGES[outcome] ?? ["bad", "✕"];
    part("outcome").className = `badge ${tone}`;
    part("outcome").dataset.sign = sign;
    fill(part("outcome"), outcome, () => [outcome]);
    fill(part("reason"), reason, () => [inWords(reason)]);
    fill(part("figures"), figures, () =>
      figures.map(([name, text]) => make("div", {}, make("dt", {}, name), make("dd", {}, text))),
    );
    fill(part("remedies"), remedies, () =>
      remedies.flatMap((remedy, index) => [
        index ? "or" : "It would get there with",
        make("button", { onclick: () => mend(remedy) }, inWords(remedy.text)),
      ]),
    );
    fill(part("notes"), notes, () => notes.slice(0, 3).map((text) => make("p", { className: "note" }, inWords(text))));
    fill(part("table"), table ?? null, () => {
      if (!table) return [];
      const head = make("thead", {}, make("tr", {}, ...table.head.map((text) => make("th", { scope: "col" }, text))));
      return [make("table", {}, head, make("tbody", {}, ...table.rows.map((row) => rowOf(row, table.head.length))))];
    });
  });
}
