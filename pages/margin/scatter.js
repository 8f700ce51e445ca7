// One of the player's two scatter plots.

import { find, setText } from "../kit/static/dom.js";
import { clamp } from "../kit/static/numbers.js";
import { Stage } from "../kit/static/stage.js";
import { theme } from "../kit/static/theme.js";
import { bandName, degrees, errorOf, narrate } from "./narration.js";
import { direction, tiltAt } from "./run.js";

/**
 * @import { Point } from "../kit/static/numbers.js"
 * @import { Marker, Paint, Pen, Stroke } from "../kit/static/pen.js"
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

/** @param {Replay} replay @param {boolean} reveal @returns {[string, Paint][]} */
export function scatterLegend({ retrain, noise }, reveal) {
  const styles = stylesAt(7);
  /** @type {(style: Marker) => Paint} */
  const marker = (style) => (pen) => pen.markers([[0, 0]], { ...style, alpha: 1 });
  /** @type {(style: Stroke) => Paint} */
  const line = (style) => (pen) => pen.path([[-1, 0], [1, 0]], style);
  /** @type {(style: Stroke) => Paint} */
  const band = (style) => (pen) => pen.band([0, 1], -0.8, 0.8, style);
  /** @type {[string, Paint, boolean][]} */
  const entries = [
    ["known positive", marker({ ...styles.known, size: 12 }), true],
    ["unlabelled", marker(styles.unlabelled), !reveal],
    ["hidden positive", marker(styles.positive), reveal],
    ["negative", marker(styles.negative), reveal],
    ["true boundary", line(styles.truth), true],
    [bandName(noise), band(styles.gap), true],
    ["learner", line(styles.learner), true],
    ["its band", band(styles.band), !retrain],
    ["sampled in its band", marker(styles.inBand), !retrain],
    ["next turn", (pen) => pen.arrow([[-0.9, 0], [0.3, 0]], styles.push), !retrain],
  ];
  return entries.filter(([, , shown]) => shown).map(([words, paint]) => [words, paint]);
}

export class Scatter {
  /** @type {Scene | undefined} */
  scene;

  /** @param {Element} section */
  constructor(section) {
    this.error = find(section, "strong");
    this.narration = find(section, ".narration");
    /** @type {Stage} */
    this.stage = new Stage(find(section, ".stage"), {
      paint: (pen) => this.scene && this.#paint(pen, this.scene),
      hover: (point) => this.scene && this.#describe(point, this.scene),
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    setText(this.error, degrees(errorOf(tiltAt(scene.run, scene.time))));
    setText(this.narration, narrate(scene.run, scene.time));
    this.stage.draw();
  }

  layOut() {
    const [x, y] = [1, 2].map((i) => ({ title: `feature ${i}`, range: [-3.8, 3.8], dtick: 2 }));
    this.stage.setAxes({ x, y, equal: true, margin: { l: 38, r: 8, t: 4, b: 38 } });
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
