// Draws the rows at one round: by their scores, or in the table's own two columns.

import { unpackBytes } from "../kit/static/numbers.js";
import {
  across,
  drawBoundary,
  heightIn,
  planeAxes,
  scoreAxes,
  Swarm,
  whole,
} from "../kit/static/swarm.js";
import { theme } from "../kit/static/theme.js";

/**
 * @import { Marker, Pen } from "../kit/static/pen.js"
 * @import { Lane, PlaneData } from "../kit/static/swarm.js"
 */

/**
 * What scene.py sends. Each array from `bands` on has an entry for each round.
 * @typedef {object} Run
 * @property {number} quantile
 * @property {boolean} guard
 * @property {number} tau
 * @property {number[]} range The ends of the axis of scores.
 * @property {string} places Round by round, a byte for each row: its place across the range.
 * @property {number[][]} bands The lower and the upper edge.
 * @property {number[][] | null} lines The model's score in the plane, if there is one.
 * @property {number[][]} given How many unlabelled rows get each of PSEUDO_LABELS.
 * @property {number[]} flagged
 * @property {number[]} f1 If there is a truth.
 *
 * @typedef {object} Scene
 * @property {Run[]} runs
 * @property {Record<string, number>} totals The rows of each lane, drawn or not.
 * @property {number[]} known
 * @property {number[] | null} truth
 * @property {string[]} names
 * @property {string[][] | null} reasons What lowers each row at the start, and what raises it.
 * @property {PlaneData | null} plane
 */

export const PSEUDO_LABELS = ["negative", "left out", "positive"];
/** @type {Record<string, Lane>} */
const LANES = {
  "known positives": [0.76, 0.89],
  "unlabelled rows": [0.03, 0.65],
  "hidden positives": [0.48, 0.65],
  negatives: [0.03, 0.37],
};

/** Colour is the label given, and shape what the row is. @param {Scene} scene */
export function looks({ known }) {
  const size = known.length > 600 ? 5.5 : 7.5,
    colours = [theme.negative, theme.guide, theme.positive];
  /** @type {Record<string, Marker>} */
  const found = {};
  PSEUDO_LABELS.forEach((given, i) => {
    const look = found[given] = { colour: colours[i], size, alpha: i ? 0.9 : 0.5 };
    found[`${given} 0`] = { ...look, symbol: theme.symbols.negative };
    found[`${given} 1`] = { ...look, symbol: theme.symbols.positive, size: size + 1.5, alpha: 0.9 };
  });
  found.known = { ...found["positive 1"], size: size + 3, outline: theme.ink };
  return found;
}

export class RoundRows {
  #scene = /** @type {Scene} */ ({});
  #run = /** @type {Run} */ ({});
  #bytes = new Uint8Array();
  /** The band's edges, as scores. */
  #band = [0, 0];
  /** @type {number[] | undefined} */
  #line;
  /** What each row is given, and the name of its lane. @type {string[][]} */
  #states = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    /** @type {Swarm} */
    this.swarm = new Swarm(element, {
      card: (row) => this.#card(row),
      under: (pen) => this.#line || this.#paintBand(pen),
      over: (pen) => this.#line ? this.#paintBoundary(pen, this.#line) : this.#paintLanes(pen),
    });
  }

  /** @param {Scene} scene @param {Run} run */
  layOut(scene, run) {
    [this.#scene, this.#run, this.#bytes] = [scene, run, unpackBytes(run.places)];
    const title = "Score. Rows above 0 are flagged";
    this.swarm.layOut(scene.plane ? planeAxes(scene.plane) : scoreAxes(title, run.range));
  }

  /** @param {number} time Between two rounds, or at one. @param {boolean} reveal */
  show(time, reveal) {
    const { known, plane } = this.#scene, { range, bands, lines } = this.#run;
    const truth = reveal ? this.#scene.truth : null;
    const now = (/** @type {(round: number) => number} */ at) =>
      at(Math.floor(time)) * (1 - time % 1) + at(Math.ceil(time)) * (time % 1);
    this.#band = [0, 1].map((edge) => now((t) => bands[t][edge]));
    this.#line = lines?.[0].map((_, term) => now((t) => lines[t][term]));
    const [low, high] = range.map(across), [lower, upper] = this.#band.map(across);
    const xs = known.map((_, row) => {
      // Rows that share a byte are spread over its width, or they would stand in stripes.
      const place = now((t) => this.#bytes[t * known.length + row]) + row * 0.414214 % 1;
      return low + (high - low) * place / 256;
    });
    this.#states = xs.map((x, row) => {
      if (known[row]) return ["known", "known positives"];
      const lane = truth ? ["negatives", "hidden positives"][truth[row]] : "unlabelled rows";
      return [PSEUDO_LABELS[[lower, upper].filter((edge) => x >= edge).length], lane];
    });
    this.swarm.show(
      plane?.points ?? xs.map((x, row) => [x, heightIn(LANES[this.#states[row][1]], row)]),
      looks(this.#scene),
      (row) => this.#states[row][0] + (truth && !known[row] ? ` ${truth[row]}` : ""),
    );
  }

  /** @param {number} row */
  #card(row) {
    const { names, reasons } = this.#scene, [given, lane] = this.#states[row];
    const why = reasons?.[given === "negative" ? 0 : 1][row];
    const fate = given === "left out" ? "left out of the next round" : `given the label ${given}`;
    return [
      names[row],
      `One of the ${lane}${given === "known" ? "" : `, ${fate}`}.`,
      why ? `At the start, ${given === "negative" ? "lowered" : "raised"} by: ${why}.` : "",
    ];
  }

  /** @param {Pen} pen */
  #paintBand(pen) {
    const [lower, upper] = this.#band.map(across);
    pen.band([1, 0], lower, upper, { colour: theme.highlight, alpha: 0.25 });
  }

  /** @param {Pen} pen */
  #paintLanes(pen) {
    const [lower, upper] = this.#band.map(across);
    pen.line([1, 0], 0, { colour: theme.ink, width: 2 });
    if (upper > lower) pen.text([(lower + upper) / 2, 0.95], "← τ →", { align: "center" });
    for (const name of new Set(this.#states.map(([, lane]) => lane))) {
      const corner = [pen.frame.x[0], LANES[name][1] + 0.055];
      pen.text(corner, `${whole(this.#scene.totals[name])} ${name}`, { shift: [8, 0] });
    }
  }

  /** @param {Pen} pen @param {number[]} line */
  #paintBoundary(pen, line) {
    for (const edge of this.#band) {
      drawBoundary(pen, line, { colour: theme.highlight, dash: "dash" }, edge);
    }
    drawBoundary(pen, line, { colour: theme.ink, width: 2.5 });
  }
}
