// The points that a visitor draws, a stroke at a time.

import { clamp } from "../kit/static/numbers.js";

/** @import { Point } from "../kit/static/numbers.js" */

const DRAWN = /([pn])(-?\d(?:\.\d+)?)y(-?\d(?:\.\d+)?)/g;
const SPACING = 0.16; // along a stroke
const SCATTER = 0.2; // either side of it

/** @param {string} text */
const pointsIn = (text) =>
  [...text.matchAll(DRAWN)].map(([, k, x1, x2]) => [+x1, +x2, +(k === "p")]);

export class Sketch {
  /** Each is x₁, x₂ and the class. @type {Point[]} */
  points = [];
  /** The index of the point that the keys hold. @type {number | undefined} */
  held;
  /** @type {Point[][]} */
  #history = [];
  /** The last place sprayed, while a stroke is under way. @type {Point | undefined} */
  #lastSprayed;

  /** @param {string} text As the link holds it. @param {{ extent: number[], most: number }} limits */
  constructor(text, limits) {
    this.limits = limits;
    this.points = pointsIn(text);
  }

  get text() {
    return this.points.map(([x1, x2, y]) => `${y ? "p" : "n"}${x1}y${x2}`).join("_");
  }

  get full() {
    return this.points.length >= this.limits.most;
  }

  get stroking() {
    return this.#lastSprayed !== undefined;
  }

  /** Begin a stroke with a point, or carry it on to `at`. @param {Point} at @param {number} y */
  spray(at, y) {
    if (this.full) return;
    const from = this.#lastSprayed;
    if (!from) return this.#replace([...this.points, this.#placed(this.#lastSprayed = at, y)]);
    const way = at.map((to, i) => to - from[i]);
    const length = Math.hypot(...way);
    for (let gone = SPACING; gone <= length && !this.full; gone += SPACING) {
      this.#lastSprayed = from.map((start, i) => start + (way[i] * gone) / length);
      const scattered = this.#lastSprayed.map((value) => value + SCATTER * (2 * Math.random() - 1));
      this.points.push(this.#placed(scattered, y));
    }
  }

  lift() {
    this.#lastSprayed = undefined;
  }

  /** Take other points, as the link holds them. @param {string} text */
  open(text) {
    if (text !== this.text) this.#replace(pointsIn(text));
  }

  /** @param {number} [index] */
  hold(index) {
    this.held = index;
  }

  /** @param {Point} at @param {number} y */
  add(at, y) {
    this.spray(at, y);
    this.lift();
    this.held = this.points.length - 1;
  }

  /** @param {Point} to */
  move(to) {
    this.#replace(this.points.map((old, i) => i === this.held ? this.#placed(to, old[2]) : old));
  }

  remove() {
    this.#replace(this.points.filter((_, i) => i !== this.held));
  }

  undo() {
    this.lift();
    this.points = this.#history.pop() ?? this.points;
  }

  /** @param {Point[]} points */
  #replace(points) {
    this.#history.push(this.points);
    this.points = points;
  }

  /** @param {Point} at @param {number} y */
  #placed(at, y) {
    return [...this.limits.extent.map((half, i) => +clamp(at[i], -half, half).toFixed(2)), y];
  }
}
