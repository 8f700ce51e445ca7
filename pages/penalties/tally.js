// What scene.py sends, and the outcome of every row at one ratio and threshold.

import { unpackBytes } from "../kit/static/numbers.js";

/**
 * @typedef {{ ratio: string | number, cut_off: number | "tuned" }} Setting As Python takes it.
 * @typedef {{ given: string | number, ratio: number, line: number[] | null }} Stop
 * @typedef {{ setting: Setting, name: string, remark: string, counts: number[], merit: string,
 *   range: string }} Choice A row of the table of rules.
 * @typedef {{ y: string, levels: string[], nDrawn: number }} Rows See `_rows` in scene.py.
 * @typedef {{ column: string, labels: string[], lanes: string, rows: Rows | null }} Split
 * @typedef {object} Scene Pairs are for the negatives, then the positives.
 * @property {Stop[]} stops The ratios of the slider. `given` is a rule's name, or else the ratio.
 * @property {number[]} thresholds
 * @property {Record<string, { threshold: number, source: number }>} tuned By rule.
 * @property {Setting} start
 * @property {boolean} isInUse Whether `start` flags the rows that are handed over.
 * @property {Choice[]} choices
 * @property {Record<string, number[][]>} curves By rule, points of recall and precision.
 * @property {Rows} rows
 * @property {{ names: string[], scores: string[], reasons: string[][] }} named The first rows.
 * @property {string[]} columns All that the rows can be split by.
 * @property {Split[]} splits Those that have been sent.
 * @property {{ spots: string[][], leans: [string, number][] } | null} insights
 * @property {string[] | null} pair The best two columns; empty if columns have been chosen.
 * @property {{ name: string, bytes: string }} [file] A list that was asked for, from page.py.
 * @property {import("../kit/static/swarm.js").PlaneData | null} plane
 * @property {number | null} missCost
 * @property {string} split
 * @property {boolean} isDraft Whether more ratios are being fitted.
 * @property {{ classes: string[], rules: Record<string, string>, curves: string,
 *   difference: string }} words
 * @typedef {object} State What the user has set.
 * @property {number} stop A place in `stops`.
 * @property {number} threshold A place in `thresholds`.
 * @property {boolean} tuned Whether that is the rule's tuned threshold.
 * @property {string} lit One of OUTCOMES, DISPUTED, or "" for none.
 * @property {string} column
 */

/** In the order of 2 × class + flag. */
export const OUTCOMES = ["cleared", "false alarms", "missed", "found"];
export const DISPUTED = "density against count";

/** @type {WeakMap<object, Record<string, Uint8Array>>} */
const unpacked = new WeakMap();

/** Unpack an array of `owner` only once. @param {object} owner @param {string | number} key */
function bytesOf(owner, key) {
  if (!unpacked.has(owner)) unpacked.set(owner, {});
  return (unpacked.get(owner) ?? {})[key] ??= unpackBytes(Reflect.get(owner, key));
}

export class Tally {
  /** @param {Scene} scene @param {State} state */
  constructor(scene, state) {
    this.scene = scene;
    this.state = { ...state };
    this.stop = scene.stops[state.stop];
    this.threshold = scene.thresholds[state.threshold];
    // A split with rows of its own keeps only their counts, and so cannot set rule against rule.
    this.split = scene.splits.find(({ column, rows }) =>
      column === state.column && !(rows && state.lit === DISPUTED)
    );
    this.rows = this.split?.rows ?? scene.rows;
    this.y = bytesOf(this.rows, "y");
    this.lanes = this.split && bytesOf(this.split, "lanes");
    // A tuned rule has scores of its own.
    const source = state.tuned ? scene.tuned[this.stop.given].source : state.stop;
    const levels = this.levels = bytesOf(this.rows.levels, source);
    /** The exact scores of the first rows, which are named. */
    this.scores = new Float32Array(bytesOf(scene.named.scores, source).buffer);
    this.outcomes = this.y.map((label, row) => 2 * label + Number(levels[row] > state.threshold));

    /** The count of each outcome over every scored row, drawn or not; and the same by lane. */
    this.counts = [0, 0, 0, 0];
    this.byLane = (this.split?.labels ?? []).map(() => [0, 0, 0, 0]);
    this.outcomes.forEach((outcome, row) => {
      this.counts[outcome] += 1;
      if (this.lanes) this.byLane[this.lanes[row]][outcome] += 1;
    });
    this.zero = scene.thresholds.indexOf(0);
    this.rivals = ["count", "density"].map((rule) =>
      bytesOf(this.rows.levels, scene.stops.findIndex(({ given }) => given === rule))
    );
  }

  /** @returns {Setting} */
  get setting() {
    return { ratio: this.stop.given, cut_off: this.state.tuned ? "tuned" : this.threshold };
  }

  /** @param {Setting} other */
  isAt({ ratio, cut_off }) {
    return ratio === this.setting.ratio && cut_off === this.setting.cut_off;
  }

  /** Return which one of count and density flags a row, if just one does. @param {number} row */
  onlyBy(row) {
    const [count, density] = this.rivals.map((levels) => levels[row] > this.zero);
    if (count === density) return undefined;
    return count ? "count" : "density";
  }

  /** @param {number} row */
  isLit(row) {
    const { lit } = this.state;
    return lit === DISPUTED ? Boolean(this.onlyBy(row)) : lit === OUTCOMES[this.outcomes[row]];
  }
}
