// The rows at their held-out scores, in a lane for each class or for each level of a column; or, for
// a table of two numeric columns, in its own axes.

import { find, setText, tag } from "../kit/static/dom.js";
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
import { ruleStroke } from "./rules.js";
import { DISPUTED, OUTCOMES } from "./tally.js";

/**
 * @import { Point } from "../kit/static/numbers.js"
 * @import { Marker, Pen } from "../kit/static/pen.js"
 * @import { Tally } from "./tally.js"
 */

/** Where each class lies, as shares of a lane's height from its top. The name stands above. */
const DEPTHS = { whole: [[0.18, 0.94], [0.18, 0.94]], split: [[0.68, 0.93], [0.38, 0.58]] };

/** Mistakes are large and solid. @param {number} nDrawn @returns {Record<string, Marker>} */
export function looks(nDrawn) {
  const size = nDrawn > 600 ? 5 : 7, wrong = { size: size + 2, outline: theme.ink };
  const negative = { colour: theme.negative, symbol: theme.symbols.negative };
  const positive = { colour: theme.positive, symbol: theme.symbols.positive };
  const disputed = [negative, positive].flatMap(({ symbol }, label) => [
    [`count ${label}`, { ...wrong, symbol, colour: theme.ruleColours.count }],
    [`density ${label}`, { ...wrong, symbol, colour: theme.ruleColours.density }],
  ]);
  return {
    unlit: { colour: theme.unlabelled, size: size - 1, alpha: 0.25 },
    cleared: { ...negative, size, alpha: 0.6 },
    found: { ...positive, size, alpha: 0.8 },
    "false alarms": { ...negative, ...wrong },
    missed: { ...positive, ...wrong },
    ...Object.fromEntries(disputed),
  };
}

export class PenaltyRows {
  #tally = /** @type {Tally} */ ({});
  /** @type {Point[]} */
  #points = [];

  /**
   * @param {HTMLElement} element @param {(row: number) => string[]} card
   * @param {(score: number) => void} dragged Hears where the threshold is dragged to.
   */
  constructor(element, card, dragged) {
    this.element = element;
    this.swarm = new Swarm(find(element, ".swarm"), {
      card,
      under: (pen) => this.#plane || this.#paintLanes(pen),
      over: (pen) => this.#paintThreshold(pen),
      grab: (point) => this.#isOnThreshold(point) || undefined,
      drag: (_, [x, y]) => {
        const [a, b, c] = this.#line;
        dragged(this.#plane ? a * x + b * y + c : Math.sinh(x));
      },
    });
  }

  /** @param {Tally} tally */
  show(tally) {
    const { scene, split, rows, y, outcomes, state } = tally;
    const isNew = scene !== this.#tally.scene || split !== this.#tally.split;
    const hasMoved = isNew || tally.levels !== this.#tally.levels;
    this.#tally = tally;
    if (hasMoved) this.#points = this.#plane?.points ?? this.#places();
    if (isNew) {
      const range = [Math.min, Math.max].map((end) => 1.05 * end(...scene.thresholds));
      const title = "Held-out score (shaded: flagged)";
      const axes = this.#plane ? planeAxes(this.#plane) : scoreAxes(title, range, split?.column);
      this.swarm.layOut(axes);
      find(this.element, ".lanes").style.left = `${axes.margin.l}px`;
    }
    this.#writeLanes();
    this.swarm.show(this.#points, looks(rows.nDrawn), (row) => {
      if (state.lit && !tally.isLit(row)) return "unlit";
      return state.lit === DISPUTED ? `${tally.onlyBy(row)} ${y[row]}` : OUTCOMES[outcomes[row]];
    });
  }

  get #plane() {
    return this.#tally.split ? null : this.#tally.scene.plane;
  }

  /** The score in the plane, or else the place across, is a·x + b·y + c. */
  get #line() {
    return this.#plane && this.#tally.stop.line || [1, 0, 0];
  }

  get #level() {
    return this.#plane ? this.#tally.threshold : across(this.#tally.threshold);
  }

  /** A row's score is known to lie between two thresholds, and it is put somewhere there. */
  #places() {
    const { scene, split, rows, y, lanes, levels } = this.#tally;
    const inner = scene.thresholds.map(across), nLanes = split?.labels.length ?? 2;
    const edges = [inner[0] - 1, ...inner, inner[inner.length - 1] + 1];
    return Array.from({ length: rows.nDrawn }, (_, row) => {
      const [left, right] = [edges[levels[row]], edges[levels[row] + 1]];
      const lane = lanes ? lanes[row] : 1 - y[row];
      const [top, bottom] = DEPTHS[split ? "split" : "whole"][y[row]];
      const depth = (lane + heightIn([bottom, top], row)) / nLanes;
      return [left + (right - left) * (row * 0.414214 % 1), 1 - depth];
    });
  }

  #writeLanes() {
    const { scene, split, counts, byLane } = this.#tally, list = find(this.element, ".lanes");
    const ofClass = (/** @type {number} */ label, /** @type {string} */ name) => [
      `${whole(counts[2 * label] + counts[2 * label + 1])} ${name}`,
      scene.words.classes[label],
    ];
    const share = (/** @type {number} */ some, /** @type {number} */ rest) =>
      `${whole(some)} of ${whole(some + rest)}` +
      (some + rest ? ` (${Math.round(100 * some / (some + rest))}%)` : "");
    const lanes = split?.labels.map((label, i) => {
      const [cleared, alarm, missed, found] = byLane[i];
      return [label, `found ${share(found, missed)} · false alarms ${share(alarm, cleared)}`];
    }) ?? (this.#plane ? [] : [ofClass(1, "positives"), ofClass(0, "negatives")]);
    if (list.children.length !== lanes.length) {
      list.replaceChildren(...lanes.map(() => tag("li", {}, tag("b"), tag("span"))));
      this.element.style.setProperty("--lanes", `${lanes.length}`);
    }
    list.querySelectorAll("b, span").forEach((node, i) => setText(node, lanes.flat()[i]));
  }

  /** @param {Point} point @returns {boolean} */
  #isOnThreshold([x, y]) {
    const [a, b, c] = this.#line, { pen, touched } = this.swarm.stage;
    const perPixel = Math.hypot(a / pen.xScale, b / pen.yScale);
    return Math.abs(a * x + b * y + c - this.#level) < (touched ? 20 : 8) * perPixel;
  }

  /** Shade the flagged side, and rule off the lanes. @param {Pen} pen */
  #paintLanes(pen) {
    pen.band([1, 0], this.#level, pen.frame.x[1], { colour: theme.band });
    const nLanes = this.#tally.split?.labels.length ?? 2;
    for (let i = 1; i < nLanes; i++) pen.line([0, 1], i / nLanes, { colour: theme.band, width: 2 });
  }

  /** @param {Pen} pen */
  #paintThreshold(pen) {
    drawBoundary(pen, this.#line, { colour: theme.ink, width: this.#plane ? 5 : 2 }, this.#level);
    if (this.#plane) {
      for (const { given, line } of this.#tally.scene.stops) {
        if (line && typeof given === "string") drawBoundary(pen, line, ruleStroke(given));
      }
      return;
    }
    const handle = [this.#level, 11 / pen.yScale];
    pen.markers([handle], { colour: theme.paper, outline: theme.ink, size: 20 });
    pen.text(handle, "↔", { align: "center" });
  }
}
