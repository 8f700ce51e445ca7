// The player's chart of both errors by iteration, as far as the run has played.

import { find } from "../kit/static/dom.js";
import { drawLegend } from "../kit/static/pen.js";
import { Stage } from "../kit/static/stage.js";
import { theme } from "../kit/static/theme.js";
import { degrees, errorOf } from "./narration.js";
import { tiltAt } from "./run.js";

/** @typedef {{ tilts: ArrayLike<number> }} Run */

// A square-root scale holds a flip to 180° and still shows the last few degrees.
const ERROR_TICKS = [0, 5, 20, 45, 90, 180];
export const AXES_MARGIN = { l: 38, r: 8, t: 4, b: 38 };
const PINNED = 2; // the one run that is drawn whole

const series = () => [
  { name: "No margin", colour: theme.series[3], dash: "dash", symbol: "square" },
  { name: "With a margin", colour: theme.learner, dash: "solid", symbol: "circle" },
  { name: "Pinned", colour: theme.highlight, dash: "solid", symbol: "diamond" },
];

export class Curves {
  /** In the order of `series`. @type {Run[]} */
  runs = [];
  time = 0;

  /** @param {Element} section @param {(iteration: number) => void} seek Hears a click. */
  constructor(section, seek) {
    this.legend = find(section, ".legend");
    this.stage = new Stage(find(section, ".stage"), {
      paint: (pen) => this.#paint(pen),
      hover: ([time]) => this.#describe(Math.round(time)),
      tap: ([time]) => seek(Math.round(time)),
    });
  }

  /** @param {Run[]} runs @param {number} time */
  show(runs, time) {
    Object.assign(this, { runs, time });
    this.stage.element.classList.toggle("unplayed", time === 0);
    this.stage.draw();
  }

  /** @param {number} iterations @param {string} [pinnedName] */
  layOut(iterations, pinnedName) {
    this.stage.setAxes({
      x: { title: "step", range: [0, iterations], dtick: Math.ceil(iterations / 6) },
      y: {
        range: [0, Math.sqrt(186)],
        tickvals: ERROR_TICKS.map(Math.sqrt),
        ticktext: ERROR_TICKS.map((tick) => `${tick}°`),
        ticklabeloverflow: "allow",
        showgrid: true,
      },
      margin: AXES_MARGIN,
      bleed: 8,
    });
    const shown = series().slice(0, PINNED);
    if (pinnedName) shown.push({ ...series()[PINNED], name: pinnedName });
    drawLegend(this.legend, shown.map((style) => [style.name, { ...style, width: 3, size: 9 }]));
  }

  /** @param {import("../kit/static/pen.js").Pen} pen */
  #paint(pen) {
    const { time } = this;
    pen.path([[time, 0], [time, pen.frame.y[1]]], { colour: theme.guide, width: 1 });
    for (const [i, run] of [...this.runs.entries()].reverse()) {
      const at = (/** @type {number} */ t) => [t, Math.sqrt(errorOf(tiltAt(run, t)))];
      const curve = Array.from(run.tilts, (_, t) => at(t));
      const head = at(Math.min(time, curve.length - 1));
      const style = series()[i];
      if (i === PINNED) pen.path(curve, { ...style, width: 2.5, alpha: 0.55 });
      pen.path([...curve.slice(0, Math.ceil(time)), head], { ...style, width: 3.5 });
      pen.markers([head], { ...style, size: 12, outline: theme.paper });
    }
  }

  /** @param {number} t */
  #describe(t) {
    const errors = this.runs.map((run) => degrees(errorOf(tiltAt(run, t))));
    const lines = errors.map((error, i) => `${series()[i].name} ${error}`);
    return [`Step ${t}`, ...lines.slice(t <= this.time ? 0 : PINNED)].join("\n");
  }
}
