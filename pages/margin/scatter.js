// One of the player's two scatter plots.

import { find, setText } from "../kit/static/dom.js";
import { clamp } from "../kit/static/numbers.js";
import { drawLegend } from "../kit/static/pen.js";
import { Stage } from "../kit/static/stage.js";
import { theme } from "../kit/static/theme.js";
import { bandName, degrees, errorOf, narrate } from "./narration.js";
import { direction, tiltAt } from "./run.js";

/**
 * @import { Point } from "../kit/static/numbers.js"
 * @import { Pen, Stroke } from "../kit/static/pen.js"
 * @import { Replay, Run } from "./run.js"
 * @typedef {ReturnType<typeof stylesAt>} Styles
 *
 * `time` lies between two iterations while the boundary turns.
 * @typedef {{ run: Run, time: number, reveal: boolean, pinned?: { tilts: number[] } }} Scene
 */

const TRAIL = 8; // earlier boundaries on show
const FEW = 60; // points in the learner's band
const ARROW_RADIUS = 3;
const LABEL_RADIUS = 3.55;
const ARROW_LEAST_SWEEP = 0.12; // radians, so that a small push still shows which way it goes

/** @param {number} radius @param {number} angle */
const onCircle = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle)];

/** Return how each thing is drawn, given the size of an ordinary point. @param {number} size */
function stylesAt(size) {
  const { symbols, ink } = theme;
  return {
    unlabelled: { symbol: symbols.unlabelled, colour: theme.unlabelled, size, alpha: 0.65 },
    positive: { symbol: symbols.positive, colour: theme.positive, size: size * 1.1, alpha: 0.8 },
    negative: { symbol: symbols.negative, colour: theme.negative, size, alpha: 0.65 },
    known: { symbol: symbols.positive, colour: theme.positive, size: 9 + size, outline: ink },
    inBand: { colour: theme.learner, size: size + 3, hollow: true },
    truth: { colour: ink, width: 2, dash: "dash" },
    gap: { colour: theme.band },
    learner: { colour: theme.learner, width: 4.5 },
    pinned: { colour: theme.highlight, width: 3.5 },
    band: { colour: theme.learner, alpha: 0.17 },
    push: { colour: ink, width: 3 },
  };
}

/** @param {Element} list @param {Replay} replay @param {boolean} reveal */
export function showLegend(list, { retrain, noise }, reveal) {
  const styles = stylesAt(7);
  /** @type {Parameters<typeof drawLegend>[1]} */
  const entries = [["known positive", { ...styles.known, size: 12 }]];
  if (reveal) entries.push(["hidden positive", styles.positive], ["negative", styles.negative]);
  else entries.push(["unlabelled", styles.unlabelled]);
  entries.push(["true boundary", styles.truth], [bandName(noise), styles.gap]);
  entries.push(["learner", styles.learner]);
  if (!retrain) {
    entries.push(["its band", styles.band], ["sampled in its band", styles.inBand]);
    entries.push(["next turn", (pen) => pen.arrow([[-0.9, 0], [0.3, 0]], styles.push)]);
  }
  drawLegend(list, entries);
}

export class Scatter {
  scene = /** @type {Scene} */ ({});

  /** @param {Element} section */
  constructor(section) {
    this.section = section;
    /** @type {Stage} */
    this.stage = new Stage(find(section, ".stage"), {
      paint: (pen) => this.#paint(pen, this.scene),
      hover: (point) => this.#describe(point, this.scene),
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    const { run, time } = this.scene = scene;
    setText(find(this.section, "strong"), degrees(errorOf(tiltAt(run, time))));
    setText(find(this.section, ".narration"), narrate(run, time));
    this.stage.draw();
  }

  /** @param {Pen} pen @param {Scene} scene */
  #paint(pen, { run, time, reveal, pinned }) {
    // Points grow with the picture and shrink with the crowd.
    const styles = stylesAt(clamp((4.2 * pen.xScale) / Math.sqrt(run.replay.size), 2.5, 7));
    const tilt = tiltAt(run, time);
    const w = direction(tilt);

    if (run.gap > 0) pen.band([0, 1], 0, run.gap, styles.gap);
    if (run.learnerTau > 0) {
      pen.band(w, 0, run.learnerTau, styles.band);
      pen.line(w, run.learnerTau, { ...styles.learner, width: 1 });
    }
    const next = Math.floor(time) + 1;
    const inBand = next < run.tilts.length ? run.step(next).inBand : [];
    this.stage.layer("points", [run.points, reveal], (layer) => {
      if (reveal) paintClasses(layer, run.points, styles);
      else layer.markers(run.points, styles.unlabelled);
    });
    // A crowd would hide the boundary, and the boundary would hide the last few.
    const crowd = inBand.length > FEW;
    if (crowd) {
      this.stage.layer("inBand", [inBand, reveal], (layer) => {
        layer.markers(inBand, { ...styles.inBand, alpha: 0.6 });
        if (reveal) paintClasses(layer, inBand, styles);
      });
    }

    for (let t = Math.max(0, Math.ceil(time) - TRAIL); t < time; t++) {
      const alpha = 0.6 * (1 - (time - t) / (TRAIL + 1));
      pen.line(direction(run.tilts[t]), 0, { ...styles.learner, width: 1.5, alpha });
    }
    if (pinned) pen.line(direction(tiltAt(pinned, time)), 0, styles.pinned);
    pen.line(w, 0, { colour: theme.paper, width: 7, alpha: 0.8 });
    pen.line(w, 0, styles.learner);
    pen.line([0, 1], 0, styles.truth);
    pen.markers(run.known, styles.known);
    if (!crowd) pen.markers(inBand, { ...styles.inBand, size: styles.inBand.size + 6 });
    paintLabels(pen, run.gap, tilt);
    if (inBand.length > 0) paintPush(pen, run.tilts[next - 1], run.tilts[next], styles.push);
  }

  /** @param {Point} point @param {Scene} scene */
  #describe(point, { run, time, reveal }) {
    const points = [...run.known, ...run.points];
    const i = this.stage.nearest(points, point);
    if (i === undefined) return undefined;
    const [x, y] = points[i];
    const [wx, wy] = direction(tiltAt(run, time));
    const [truth, verdict] = [y, wx * x + wy * y].map((z) => (z >= 0 ? "positive" : "negative"));
    const hidden = reveal ? `Unlabelled, truly ${truth}` : "Unlabelled";
    const kind = i < run.known.length ? "Known positive" : hidden;
    return `${kind} (${x.toFixed(2)}, ${y.toFixed(2)})\nThe learner calls it ${verdict}`;
  }
}

/** @param {Pen} pen @param {Point[]} points @param {Styles} styles */
function paintClasses(pen, points, styles) {
  pen.markers(points.filter((point) => point[1] < 0), styles.negative);
  pen.markers(points.filter((point) => point[1] >= 0), styles.positive);
}

/**
 * Name the band's width, and the learner's two sides, which a flip exchanges.
 * @param {Pen} pen @param {number} gap @param {number} tilt
 */
function paintLabels(pen, gap, tilt) {
  const left = pen.frame.x[0];
  if (gap > 0) {
    pen.path([[left + 0.25, 0], [left + 0.25, gap]], { colour: theme.ink, width: 2 });
    pen.text([left + 0.45, Math.max(gap / 2, 0.3)], "τ", { size: 20 });
  }
  const style = { colour: theme.learner, size: 22, align: "center" };
  pen.text(onCircle(LABEL_RADIUS, tilt + 0.13), "+", style);
  pen.text(onCircle(LABEL_RADIUS, tilt - 0.13), "−", style);
}

/**
 * Draw a turn as an arc, from the end of the boundary that moves into the band.
 * @param {Pen} pen @param {number} from @param {number} to @param {Stroke} style
 */
function paintPush(pen, from, to, style) {
  const turn = to - from;
  if (turn === 0) return;
  const sweep = Math.sign(turn) * Math.max(Math.abs(turn), ARROW_LEAST_SWEEP);
  const start = from + (turn < 0 ? Math.PI : 0);
  const arc = Array.from({ length: 25 }, (_, i) => onCircle(ARROW_RADIUS, start + sweep * i / 24));
  pen.path(arc, { colour: theme.paper, width: 6, alpha: 0.8 });
  pen.arrow(arc, style);
}
