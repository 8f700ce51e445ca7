// Animates "Watch it solve": one rule's SMO from the start, a pair at a time.

import { find, setText } from "../kit/static/dom.js";
import { Pen } from "../kit/static/pen.js";
import { reducedMotion, theme } from "../kit/static/theme.js";
import { classStyle } from "./painting.js";
import { figures } from "./score_table.js";

/**
 * @import { Dot } from "./clouds.js"
 * @import { Smo } from "./smo.js"
 * @typedef {{ pair: number[], before: number[] }} Move
 */

const LETTERS = ["A", "B"];
const MAX_STEPS_PER_FRAME = 2000;
const capName = (/** @type {number} */ sign) => (sign > 0 ? "C+" : "C−");

export class SolveWatcher {
  /** The solve on show. @type {Smo | undefined} */
  svm;
  playing = false;
  /** @type {Move | undefined} */
  #move;
  #stepsDue = 0;
  #lastFrameTime = 0;

  /** @param {HTMLElement} element @param {() => void} changed */
  constructor(element, changed) {
    this.element = element;
    this.play = find(element, "[name=play]");
    this.pen = new Pen(/** @type {HTMLCanvasElement} */ (find(element, "canvas")));
    this.play.onclick = () => {
      this.playing = !this.playing;
      changed();
    };
    find(element, "[name=step]").onclick = () => {
      this.playing = false;
      this.#stepsDue++;
      changed();
    };
  }

  /** @param {Smo} svm With every α at 0. */
  start(svm) {
    [this.svm, this.playing, this.#stepsDue] = [svm, !reducedMotion(), 1];
  }

  stop() {
    this.svm = this.#move = undefined;
    this.playing = false;
  }

  /** Take and show the steps that are due: slowly, and then ever faster. @param {number} now */
  advance(now) {
    const seconds = Math.min(Math.max(now - this.#lastFrameTime, 0) / 1000, 0.1);
    this.#lastFrameTime = now;
    if (!this.svm) return;
    if (this.playing) this.#stepsDue += seconds * (0.8 + (this.svm.steps / 9) ** 2);
    const count = Math.min(Math.floor(this.#stepsDue), MAX_STEPS_PER_FRAME);
    if (count) this.#move = this.svm.step(count) ?? this.#move;
    this.#stepsDue %= 1;
    this.playing &&= !this.svm.converged;
    if (this.#move) this.#show(this.svm, this.#move);
  }

  /** Mark the pair in the main picture. @param {Pen} pen @param {Dot[]} dots */
  paintPair(pen, dots) {
    if (!this.#move || this.svm?.converged) return;
    this.#move.pair.forEach((i, k) => {
      pen.markers([dots[i].at], { colour: theme.highlight, size: 28, hollow: true });
      pen.text(dots[i].at, LETTERS[k], { size: 18, align: "center", shift: [k ? 21 : -21, -15] });
    });
  }

  /** @param {Smo} svm @param {Move} move */
  #show(svm, move) {
    setText(this.play, this.playing ? "Pause" : "Play");
    for (const button of this.element.querySelectorAll("button")) button.disabled = svm.converged;
    const [title, words] = narrate(svm, move);
    setText(find(this.element, "b"), title);
    setText(find(this.element, "span"), words);
    find(this.element, "p").ariaLive = this.playing ? "off" : "polite";
    this.pen.fit({ width: 320, height: 190, x: [-0.95, 1.4], y: [-0.33, 1.12] });
    this.pen.repaint((pen) => paintBox(pen, svm, move));
  }
}

/** Return a heading and the words for a step. @param {Smo} svm @param {Move} move */
export function narrate({ alpha, cap, y, steps, converged }, { pair: [i, j], before }) {
  const count = steps.toLocaleString("en");
  if (converged) {
    const held = alpha.filter((value) => value > 0).length;
    return [
      `Solved at step ${count}.`,
      `No pair can do better. ${held} of the ${alpha.length} points push: the support vectors.`,
    ];
  }
  const way = y[i] === y[j]
    ? "are of one class, so one α gains what the other loses"
    : `are of opposite classes, so both α ${alpha[i] > before[0] ? "rise" : "fall"} alike`;
  const stopped = [i, j].findIndex((k) => alpha[k] === 0 || alpha[k] === cap[k]);
  const limit = [i, j].map((k) => (alpha[k] ? capName(y[k]) : "0"))[stopped];
  const end = limit ? `${LETTERS[stopped]} reaches ${limit}` : "no further move helps";
  return [`Step ${count}.`, `A and B ${way}, until ${end}.`];
}

/**
 * Draw the pair's two α as a point in the box of their caps, and the line that it must keep to.
 * @param {Pen} pen @param {Smo} svm @param {Move} move
 */
function paintBox(pen, { alpha, cap, y }, { pair, before }) {
  const from = pair.map((k, axis) => before[axis] / cap[k]);
  const to = pair.map((k) => alpha[k] / cap[k]);
  const box = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]];
  pen.area(box, { colour: theme.band });
  pen.path(box, { colour: theme.guide, width: 1 });

  const way = pair.map((k, axis) => (axis ? -y[k] : y[k]) / cap[k]);
  const ends = [1, -1].map((side) => {
    const room = from.map((at, axis) => (Number(side * way[axis] > 0) - at) / (side * way[axis]));
    return from.map((at, axis) => at + side * Math.min(...room) * way[axis]);
  });
  pen.path(ends, { colour: theme.guide, width: 1.5, dash: "dash" });
  pen.markers([from], { colour: theme.ink, size: 9, hollow: true });
  pen.path([from, to], { colour: theme.highlight, width: 3 });
  pen.markers([to], { colour: theme.highlight, size: 12, outline: theme.ink });

  const [a, b] = pair.map((k, axis) => ({
    colour: classStyle(Number(y[k] > 0)).colour,
    top: `${capName(y[k])} = ${figures(cap[k])}`,
    now: `α of ${LETTERS[axis]}: ${figures(alpha[k])}`,
  }));
  pen.text([0, 0], "0", { align: "right", shift: [-8, 13] });
  pen.text([1, 0], a.top, { align: "center", shift: [0, 15] });
  pen.text([0.5, 0], a.now, { colour: a.colour, align: "center", shift: [0, 33] });
  pen.text([0, 1], b.top, { align: "right", shift: [-9, 0] });
  pen.text([0, 0.5], b.now, { colour: b.colour, align: "right", shift: [-9, 0] });
}
