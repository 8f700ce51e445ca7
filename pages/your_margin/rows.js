// Draws the rows at one round: by their scores, or in the table's own two columns.

import { unpackBytes } from "../kit/static/numbers.js";
import * as dots from "../kit/static/swarm.js";
import { theme } from "../kit/static/theme.js";

/**
 * @import { Marker, Pen } from "../kit/static/pen.js"
 * @import { Lane, PlaneData } from "../kit/static/swarm.js"
 */

/**
 * What scene.py sends.
 * @typedef {object} Run
 * @property {number} quantile
 * @property {boolean} guard
 * @property {number} tau
 * @property {number[]} range The ends of the axis of scores.
 * @property {string} places Round by round, a byte for each row: its place across the range.
 * @property {number[][] | null} lines Each round's score in the plane, if there is one.
 * @property {{ band: number[], given: number[], flagged: number, f1: number }[]} rounds
 *
 * @typedef {object} Scene
 * @property {Run[]} runs
 * @property {number[]} quantiles
 * @property {Record<string, number>} totals The rows of each lane, drawn or not.
 * @property {number[]} known
 * @property {number[] | null} truth
 * @property {string[]} names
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
    /** @type {dots.Swarm} */
    this.swarm = new dots.Swarm(element, {
      card: (row) => this.#card(row),
      under: (pen) => this.#line || this.#paintBand(pen),
      over: (pen) => this.#line ? this.#paintBoundary(pen, this.#line) : this.#paintLanes(pen),
    });
  }

  /** @param {Scene} scene @param {Run} run */
  layOut(scene, run) {
    [this.#scene, this.#run, this.#bytes] = [scene, run, unpackBytes(run.places)];
    this.#states = []; // New axes repaint at once, before `show` has sorted this scene's rows.
    const title = "Score. Rows above 0 are flagged";
    this.swarm.layOut(scene.plane ? dots.planeAxes(scene.plane) : dots.scoreAxes(title, run.range));
  }

  /** @param {number} time Between two rounds, or at one. @param {boolean} reveal */
  show(time, reveal) {
    const { known, plane } = this.#scene, { range, rounds, lines } = this.#run;
    const truth = reveal ? this.#scene.truth : null;
    const now = (/** @type {(round: number) => number} */ at) =>
      at(Math.floor(time)) * (1 - time % 1) + at(Math.ceil(time)) * (time % 1);
    this.#band = [0, 1].map((edge) => now((t) => rounds[t].band[edge]));
    this.#line = lines?.[0].map((_, term) => now((t) => lines[t][term]));
    const [low, high] = range.map(dots.across), [lower, upper] = this.#band.map(dots.across);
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
      plane?.points ?? xs.map((x, row) => [x, dots.heightIn(LANES[this.#states[row][1]], row)]),
      looks(this.#scene),
      (row) => this.#states[row][0] + (truth && !known[row] ? ` ${truth[row]}` : ""),
    );
  }

  /** @param {number} row */
  #card(row) {
    const [given, lane] = this.#states[row];
    const fate = given === "left out" ? "left out of the next round" : `given the label ${given}`;
    return [this.#scene.names[row], `One of the ${lane}${given === "known" ? "" : `, ${fate}`}.`];
  }

  /** @param {Pen} pen */
  #paintBand(pen) {
    const [lower, upper] = this.#band.map(dots.across);
    pen.band([1, 0], lower, upper, { colour: theme.highlight, alpha: 0.25 });
  }

  /** @param {Pen} pen */
  #paintLanes(pen) {
    const [lower, upper] = this.#band.map(dots.across);
    pen.line([1, 0], 0, { colour: theme.ink, width: 2 });
    if (upper > lower) pen.text([(lower + upper) / 2, 0.95], "← τ →", { align: "center" });
    for (const name of new Set(this.#states.map(([, lane]) => lane))) {
      const corner = [pen.frame.x[0], LANES[name][1] + 0.055];
      pen.text(corner, `${dots.whole(this.#scene.totals[name])} ${name}`, { shift: [8, 0] });
    }
  }

  /** @param {Pen} pen @param {number[]} line */
  #paintBoundary(pen, line) {
    for (const edge of this.#band) {
      dots.drawBoundary(pen, line, { colour: theme.highlight, dash: "dash" }, edge);
    }
    dots.drawBoundary(pen, line, { colour: theme.ink, width: 2.5 });
  }
}
