// The rows at their held-out scores, in a lane for each class; or, for a table of two columns of
// numbers, in its own axes.

import { unpackFlags, unpackFloats } from "../kit/static/numbers.js";
import {
  across,
  heightIn,
  nameLane,
  planeAxes,
  scoreAxes,
  Swarm,
  whole,
} from "../kit/static/swarm.js";
import { theme } from "../kit/static/theme.js";

/**
 * @import { Point } from "../kit/static/numbers.js"
 * @import { Marker, Pen } from "../kit/static/pen.js"
 * @import { Lane, PlaneData } from "../kit/static/swarm.js"
 */

/**
 * @typedef {object} Stop
 * @property {string | number} given A rule's name, or else the ratio.
 * @property {number} ratio
 * @property {string} scores Of the rows drawn, packed.
 * @property {number[][]} flagged For the negatives and the positives, the count at each cut.
 * @property {number[] | null} line In a plane, the score is line[0]·x + line[1]·y + line[2].
 */

/** @typedef {{ cut_off: number, flagged: number[], flags: string }} Tuned */

/**
 * What scene.py sends. Pairs are for the negatives, then the positives.
 * @typedef {object} Scene
 * @property {Stop[]} stops
 * @property {number[]} cuts
 * @property {number[]} range
 * @property {number[]} totals
 * @property {string[]} labels
 * @property {number[]} y
 * @property {string[]} names
 * @property {string[]} drivers
 * @property {number | null} missCost
 * @property {{ ratio: string | number, cut_off: number, tuned: boolean }} start What flags rows.
 * @property {boolean} isApplied Whether that was set by hand.
 * @property {Record<string, Tuned>} tuned By rule.
 * @property {string} difference
 * @property {PlaneData | null} plane
 */

/** @type {Lane[]} */
const LANES = [[0.03, 0.5], [0.61, 0.9]];
/** By class, then by whether the row is flagged. */
const OUTCOMES = [["cleared", "alarm"], ["missed", "found"]];
/** @type {Record<string, string>} */
const WORDS = { cleared: "cleared", alarm: "a false alarm", missed: "missed", found: "found" };

/** Mistakes are large and solid. @param {Scene} scene @returns {Record<string, Marker>} */
export function looks({ y }) {
  const size = y.length > 600 ? 5 : 7;
  const [negative, positive] = /** @type {const} */ (["negative", "positive"]).map((name) => ({
    colour: theme[name],
    symbol: theme.symbols[name],
  }));
  const right = { size, alpha: 0.55 }, wrong = { size: size + 2.5, outline: theme.ink };
  const duel = [negative, positive].flatMap(({ symbol }, label) => [
    [`neither ${label}`, { symbol, colour: theme.unlabelled, size, alpha: 0.3 }],
    ...["count", "density"].map((rule) => [`${rule} ${label}`, {
      ...wrong,
      symbol,
      colour: theme.ruleColours[rule],
      size: size + 4,
    }]),
  ]);
  return {
    cleared: { ...negative, ...right },
    found: { ...positive, ...right },
    alarm: { ...negative, ...wrong },
    missed: { ...positive, ...wrong },
    ...Object.fromEntries(duel),
  };
}

export class PenaltyRows {
  #scene = /** @type {Scene} */ ({});
  /** Each stop's scores. @type {Map<string | number, Float32Array>} */
  #scores = new Map();
  #stop = /** @type {Stop} */ ({});
  #cut = 0;
  #isFlagged = (/** @type {number} */ _row) => false;

  /** @param {HTMLElement} element @param {(score: number) => void} dragged The cut-off was. */
  constructor(element, dragged) {
    this.swarm = new Swarm(element, {
      card: (row) => this.#card(row),
      under: (pen) => this.#paintMargin(pen),
      over: (pen) => this.#paintCut(pen),
      grab: (point) => this.#isOnCut(point) || undefined,
      drag: (_, [x, y]) => {
        const { line } = this.#stop;
        dragged(line ? line[0] * x + line[1] * y + line[2] : Math.sinh(x));
      },
    });
  }

  /** @param {Scene} scene */
  layOut(scene) {
    const { stops, plane, range } = this.#scene = scene;
    this.#scores = new Map(stops.map(({ given, scores }) => [given, unpackFloats(scores)]));
    this.#stop = stops[0];
    const title = "Score, from a model that has not seen the row";
    this.swarm.layOut(plane ? planeAxes(plane) : scoreAxes(title, range));
  }

  /** @param {Stop} stop @param {number} cut @param {boolean} duel @param {Tuned} [tuned] */
  show(stop, cut, duel, tuned) {
    [this.#stop, this.#cut] = [stop, cut];
    const { y, plane } = this.#scene, scores = this.#of(stop.given);
    this.#isFlagged = tuned ? unpackFlags(tuned.flags) : (row) => scores[row] > cut;
    const [count, density] = [this.#of("count"), this.#of("density")];
    const onlyBy = (/** @type {number} */ row) =>
      count[row] > 0 === density[row] > 0 ? "neither" : count[row] > 0 ? "count" : "density";
    this.swarm.show(
      plane?.points ?? y.map((label, row) => [across(scores[row]), heightIn(LANES[label], row)]),
      looks(this.#scene),
      (row) => duel ? `${onlyBy(row)} ${y[row]}` : this.#outcome(row),
    );
  }

  /** Say what is drawn, and what can be done with it. @param {boolean} tuned */
  about(tuned) {
    const { y, totals, plane, drivers } = this.#scene, all = totals[0] + totals[1];
    const [drawn, counted] = [y.length, all].map(whole);
    return [
      y.length < all ? `${drawn} rows are drawn, and all ${counted} are counted.` : "",
      plane ? "The line is fitted on all rows; a row is judged by a fit without it." : "",
      tuned && !plane ? "Each fold tunes its own cut-off, so some rows lie across the line." : "",
      drivers.length ? "Point at a row to see which it is." : "More ratios are being fitted…",
    ].join(" ").trim();
  }

  /** @param {string | number} given */
  #of(given) {
    return /** @type {Float32Array} */ (this.#scores.get(given));
  }

  /** @param {number} row */
  #outcome(row) {
    return OUTCOMES[this.#scene.y[row]][Number(this.#isFlagged(row))];
  }

  /** @param {number} row */
  #card(row) {
    const { names, labels, y, drivers } = this.#scene;
    const score = this.#of(this.#stop.given)[row].toPrecision(3).replace("-", "−");
    const outcome = WORDS[this.#outcome(row)];
    return [names[row], `${labels[y[row]]}. Score ${score}: ${outcome}.`, drivers[row]];
  }

  /**
   * Return `w` and `level`, for which the line w·x = level has this score.
   * @param {number} score @returns {[Point, number]}
   */
  #lineAt(score) {
    const { line } = this.#stop;
    return line ? [line.slice(0, 2), score - line[2]] : [[1, 0], across(score)];
  }

  /** @param {Point} point @returns {boolean} */
  #isOnCut([x, y]) {
    const [w, level] = this.#lineAt(this.#cut), { pen, touched } = this.swarm.stage;
    const perPixel = Math.hypot(w[0] / pen.xScale, w[1] / pen.yScale);
    return Math.abs(w[0] * x + w[1] * y - level) < (touched ? 20 : 8) * perPixel;
  }

  /** @param {Pen} pen */
  #paintMargin(pen) {
    const [[w, low], [, high]] = [this.#lineAt(-1), this.#lineAt(1)];
    pen.band(w, low, high, { colour: theme.band, alpha: 0.8 });
    pen.line(...this.#lineAt(0), { colour: theme.guide, width: 1.5, dash: "dash" });
    const words = { colour: theme.guide, size: 13, align: "right", shift: [-4, 0] };
    if (!this.#scene.plane) pen.text([high, 0.555], "margin", words);
  }

  /** @param {Pen} pen */
  #paintCut(pen) {
    pen.line(...this.#lineAt(this.#cut), { colour: theme.ink, width: 2.5 });
    const { plane, totals } = this.#scene, x = across(this.#cut), right = pen.frame.x[1];
    if (plane) return;
    pen.markers([[x, 0.555]], { colour: theme.paper, outline: theme.ink, size: 22 });
    pen.text([x, 0.555], "↔", { align: "center" });
    const fits = (right - x) * pen.xScale > 75;
    if (fits) pen.text([x, 1], "flagged →", { shift: [8, 13], size: 13 });
    /** @type {const} */ (["negative", "positive"]).forEach((name, label) => {
      nameLane(pen, LANES[label], `${whole(totals[label])} ${name}s`, theme[name]);
    });
  }
}
