// The rows at their held-out scores, in a lane for each class or for each level of a column; or, for
// a table of two numeric columns, in its own axes.

import { across, boundary, Swarm, whole } from "../kit/static/swarm.js";
import { theme } from "../kit/static/theme.js";
import { describe } from "./mistakes.js";
import { ruleStroke } from "./rules.js";
import { DISPUTED, OUTCOMES } from "./tally.js";

/** Where each class lies in a lane that holds both, as shares of its height from the top. */
const DEPTHS = [[0.68, 0.93], [0.38, 0.58]];

/** Mistakes are large and solid. @param {number} size */
function looks(size) {
  const wrong = { size: size + 2, outline: theme.ink };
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

/** @param {number} some @param {number} all */
const share = (some, all) =>
  `${whole(some)} of ${whole(all)}${all ? ` (${Math.round(100 * some / all)}%)` : ""}`;

export class PenaltyRows {
  #tally = /** @type {import("./tally.js").Tally} */ ({});

  /** @param {HTMLElement} root @param {(score: number) => void} dragged Hears the new threshold. */
  constructor(root, dragged) {
    this.swarm = new Swarm(root, {
      looks,
      card: (row) => describe(this.#tally, row),
      under: (pen) => {
        const flagged = across(this.#tally.threshold);
        if (!this.#line) pen.band([1, 0], flagged, pen.frame.x[1], { colour: theme.band });
      },
      over: (pen) => this.#paintThreshold(pen),
      grab: (point) => this.#isOnThreshold(point) || undefined,
      drag: (_, point) => dragged(this.#scoreAt(point)),
    });
  }

  /** @param {import("./tally.js").Tally} tally */
  show(tally) {
    const { scene, split, rows: { nDrawn }, y, lanes, levels, outcomes, state } = tally;
    const { swarm } = this, last = this.#tally;
    this.#tally = tally;
    swarm.nameLanes(this.#line ? [] : this.#lanes());
    if (scene !== last.scene || split !== last.split) {
      const range = [Math.min, Math.max].map((end) => 1.05 * end(...scene.thresholds));
      const plane = split ? null : scene.plane;
      swarm.layOut(nDrawn, plane, "Held-out score (shaded: flagged)", range, split?.column);
    }
    // A row's score is known to lie between two thresholds, and it is put somewhere there.
    const inner = scene.thresholds.map(across);
    const edges = [inner[0] - 1, ...inner, inner[inner.length - 1] + 1];
    const places = Array.from(levels.subarray(0, nDrawn), (level, row) => {
      const lane = lanes?.[row] ?? 1 - y[row];
      return swarm.place(row, edges[level], edges[level + 1], lane, split && DEPTHS[y[row]]);
    });
    swarm.show(places, (row) => {
      if (state.lit && !tally.isLit(row)) return "unlit";
      return state.lit === DISPUTED ? `${tally.onlyBy(row)} ${y[row]}` : OUTCOMES[outcomes[row]];
    });
  }

  /** The model's score in the plane, if that is on show. */
  get #line() {
    return this.#tally.split ? null : this.#tally.stop.line;
  }

  /** Return each lane's name, and what is said of it. */
  #lanes() {
    const { scene, split, counts, byLane } = this.#tally;
    if (split) {
      return byLane.map(([tn, fp, fn, tp], i) => [
        split.labels[i],
        `found ${share(tp, tp + fn)} · false alarms ${share(fp, fp + tn)}`,
      ]);
    }
    const [tn, fp, fn, tp] = counts, [negative, positive] = scene.words.classes;
    return [[`${whole(tp + fn)} positives`, positive], [`${whole(tn + fp)} negatives`, negative]];
  }

  /** @param {number[]} point */
  #scoreAt([x, y], line = this.#line) {
    return line ? line[0] * x + line[1] * y + line[2] : Math.sinh(x);
  }

  /** Whether scores on both sides of it are within reach. @param {number[]} point @returns {boolean} */
  #isOnThreshold([x, y]) {
    const { pen, touched } = this.swarm.stage, reach = touched ? 20 : 8;
    const [dx, dy] = [reach / pen.xScale, reach / pen.yScale];
    const near = [[x - dx, y], [x + dx, y], [x, y - dy], [x, y + dy]];
    return new Set(near.map((point) => this.#scoreAt(point) > this.#tally.threshold)).size > 1;
  }

  /** @param {import("../kit/static/pen.js").Pen} pen */
  #paintThreshold(pen) {
    const { threshold, scene } = this.#tally, width = this.#line ? 5 : 2;
    pen.path(boundary(pen, this.#line, threshold), { colour: theme.ink, width });
    if (this.#line) {
      for (const { given, line } of scene.stops) {
        if (typeof given === "string") pen.path(boundary(pen, line, 0), ruleStroke(given));
      }
      return;
    }
    const handle = [across(threshold), 11 / pen.yScale];
    pen.markers([handle], { colour: theme.paper, outline: theme.ink, size: 20 });
    pen.text(handle, "↔", { align: "center" });
  }
}
