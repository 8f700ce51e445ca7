// A table's rows as points. They glide to where they are sent, and each can say which row it is.
//
//   const swarm = new Swarm(element, { card: (i) => ["Row 7", "…"], under: (pen) => … });
//   swarm.layOut(scoreAxes("Score", [-3, 3]));
//   swarm.show(places, { found: marker }, (i) => "found");

import { find, setText, tag } from "./dom.js";
import { clamp } from "./numbers.js";
import { drawSwatch } from "./pen.js";
import { Stage } from "./stage.js";
import { reducedMotion, theme } from "./theme.js";

/**
 * @import { Point } from "./numbers.js"
 * @import { Marker, Paint, Pen, Stroke } from "./pen.js"
 * @import { Axes, Handlers } from "./stage.js"
 * @typedef {[bottom: number, top: number]} Lane
 * @typedef {{ points: Point[], titles: string[], ranges: number[][] }} PlaneData From plane.py.
 * @typedef {object} Owner
 * @property {(row: number) => string[]} card The lines that describe a row, its name first.
 * @property {Paint} under
 * @property {Paint} over
 */

const GLIDE_MS = 70; // for two thirds of the way
const TICKS = [0, 0.5, 1, 2, 4, 10, 30, 100, 1000];

/** Where a score goes across the picture. Far scores are drawn in, to leave room near 0. */
export const across = Math.asinh;

/** Plotly would read tags, templates and formulas in a column's name. @param {string} name */
const asTitle = (name) => name.replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/**
 * Scores across, and lanes from 0 to 1 upwards, which may be those of a `column`.
 * @param {string} title @param {number[]} range
 */
export function scoreAxes(title, range, column = "") {
  const [low, high] = range.map(across);
  const sizes = TICKS.filter((size) => size !== 0.5 || high - low < 3.5);
  const ticks = [...new Set(sizes.flatMap((size) => [size, -size]))];
  const ticktext = ticks.map((tick) => `${tick}`.replace("-", "−"));
  return {
    x: { title, range: [low, high], tickvals: ticks.map(across), ticktext, tickangle: 0 },
    y: { title: asTitle(column), range: [0, 1], ticks: "", showticklabels: false },
    margin: { l: column ? 26 : 2, r: 2, t: 2, b: 42 },
  };
}

/** The axes of a table's own two columns. @param {PlaneData} plane */
export function planeAxes({ titles, ranges }) {
  const [x, y] = ranges.map((range, i) => ({ title: asTitle(titles[i]), range }));
  return { x, y, margin: { l: 60, r: 2, t: 2, b: 42 } };
}

/**
 * Draw the line on which the score a·x + b·y + c equals `level`. A constant score has none.
 * @param {Pen} pen @param {number[]} line @param {Stroke} style
 */
export function drawBoundary(pen, [a, b, c], style, level = 0) {
  // The axes may differ in scale a millionfold, so the line ends at the edges that it runs between.
  const isSteep = Math.abs(a / pen.xScale) > Math.abs(b / pen.yScale);
  const ends = isSteep
    ? pen.frame.y.map((y) => [(level - c - b * y) / a, y])
    : pen.frame.x.map((x) => [x, (level - c - a * x) / b]);
  if (ends.flat().every(Number.isFinite)) pen.path(ends, style);
}

/**
 * A row keeps its height, so that the eye can follow it. The golden ratio spreads rows evenly.
 * @param {Lane} lane @param {number} row
 */
export const heightIn = ([bottom, top], row) => bottom + (top - bottom) * (row * 0.618034 % 1);

export const whole = (/** @type {number} */ value) => value.toLocaleString("en");

/** Fill in the counts beside a swarm. @param {Element} root @param {Record<string, number>} counts */
export function showCounts(root, counts) {
  for (const [name, count] of Object.entries(counts)) {
    setText(find(root, `[data-count="${name}"] b`), whole(count));
  }
}

/** Draw each count's marker beside it. @param {Element} root @param {Record<string, Marker>} looks */
export function showSwatches(root, looks) {
  for (const count of root.querySelectorAll("[data-count]")) {
    const look = { ...looks[count.getAttribute("data-count") ?? ""], size: 11 };
    const canvas = /** @type {HTMLCanvasElement} */ (find(count, "canvas"));
    drawSwatch(canvas, (pen) => pen.markers([[0, 0]], look));
  }
}

export class Swarm {
  /** @type {Point[]} */
  points = [];
  /** @type {Point[]} */
  #places = [];
  /** @type {Map<Marker, Point[]>} */
  #groups = new Map();
  /** @type {number | undefined} */
  #chosen;
  #ranges = [[0, 1], [0, 1]];
  #frame = 0;
  #last = 0;
  #card = tag("div", { className: "tip card", hidden: true, role: "status" });
  #owner;

  /** @param {HTMLElement} element @param {Owner & Partial<Handlers<true>>} owner */
  constructor(element, owner) {
    this.#owner = owner;
    /** @type {Stage<true>} */
    this.stage = new Stage(element, {
      ...owner,
      paint: (pen) => this.#paint(pen),
      hover: (point) => void this.#choose(this.stage.nearest(this.points, point)),
    });
    element.append(this.#card);
    element.tabIndex = 0;
    element.onkeydown = (event) => this.#press(event);
    element.onblur = () => this.#choose(undefined);
    element.onpointerleave = (event) => event.pointerType === "touch" || this.#choose(undefined);
  }

  /** @param {Axes} axes */
  layOut(axes) {
    this.#ranges = [axes.x.range, axes.y.range];
    this.stage.setAxes(axes);
  }

  /**
   * Send each row to its place, or to the edge if that is beyond it. Later looks lie on top.
   * @param {Point[]} places @param {Record<string, Marker>} looks
   * @param {(row: number) => string} lookOf
   */
  show(places, looks, lookOf) {
    const [x, y] = this.#ranges.map(([low, high]) => {
      const inset = (high - low) / 150;
      return (/** @type {number} */ value) => clamp(value, low + inset, high - inset);
    });
    this.#places = places.map((place) => [x(place[0]), y(place[1])]);
    if (places.length !== this.points.length) this.#chosen = undefined;
    if (places.length !== this.points.length || reducedMotion()) {
      this.points = structuredClone(this.#places);
    }
    this.#groups = new Map(Object.values(looks).map((look) => [look, []]));
    this.points.forEach((point, row) => this.#groups.get(looks[lookOf(row)])?.push(point));
    this.#choose(this.#chosen);
  }

  destroy() {
    cancelAnimationFrame(this.#frame);
    this.stage.destroy();
  }

  /** Ring a row and show its card, or none. @param {number | undefined} row */
  #choose(row) {
    this.#chosen = row;
    this.#card.hidden = row === undefined;
    const lines = row === undefined ? [] : this.#owner.card(row).filter(Boolean);
    if (this.#card.textContent !== lines.join("")) {
      this.#card.replaceChildren(...lines.map((line) => tag("div", {}, line)));
    }
    if (this.#frame) return;
    this.#last = performance.now();
    this.#frame = requestAnimationFrame((now) => this.#glide(now));
  }

  /** @param {number} now */
  #glide(now) {
    const { xScale, yScale } = this.stage.pen;
    const share = 1 - Math.exp(-Math.max(now - this.#last, 8) / GLIDE_MS);
    let pixelsLeft = 0;
    this.points.forEach((point, row) => {
      const dx = this.#places[row][0] - point[0], dy = this.#places[row][1] - point[1];
      point[0] += share * dx;
      point[1] += share * dy;
      pixelsLeft = Math.max(pixelsLeft, Math.abs(dx * xScale), Math.abs(dy * yScale));
    });
    this.#last = now;
    this.#frame = pixelsLeft > 0.3 ? requestAnimationFrame((next) => this.#glide(next)) : 0;
    this.stage.draw();
  }

  /** @param {Pen} pen */
  #paint(pen) {
    if (!this.points.length) return;
    this.#owner.under(pen);
    for (const [look, points] of this.#groups) pen.markers(points, look);
    this.#owner.over(pen);
    if (this.#chosen === undefined) return;
    const point = this.points[this.#chosen];
    pen.markers([point], { colour: theme.ink, size: 18, hollow: true });
    const [px, py] = pen.toPixels(point), { offsetWidth: width, offsetHeight: height } = this.#card;
    this.#card.style.left = `${clamp(px - width / 2, 0, pen.frame.width - width)}px`;
    this.#card.style.top = `${py > height + 16 ? py - height - 16 : py + 16}px`;
  }

  /** An arrow key moves to the nearest row that way. @param {KeyboardEvent} event */
  #press(event) {
    const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    const way = Reflect.get(ways, event.key);
    if (event.key === "Escape") this.#choose(undefined);
    if (!way) return;
    event.preventDefault();
    const { pen } = this.stage, { width, height } = pen.frame;
    const from = this.#chosen === undefined ? undefined : this.points[this.#chosen];
    const [x, y] = from ? pen.toPixels(from) : [width / 2, height / 2];
    const efforts = this.points.map((point) => {
      const [px, py] = pen.toPixels(point);
      const ahead = (px - x) * way[0] + (py - y) * way[1];
      return ahead > 0.01 ? 2 * Math.hypot(px - x, py - y) - ahead : Infinity;
    });
    const least = Math.min(...efforts);
    if (least < Infinity) this.#choose(efforts.indexOf(least));
  }
}
