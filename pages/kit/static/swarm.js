// A table's rows as points, in lanes by their scores or in two of its own columns, with their counts.
// They glide to where they are sent, and each can say which row it is.

import { find, setText, tag } from "./dom.js";
import { clamp } from "./numbers.js";
import { drawSwatch } from "./pen.js";
import { Stage } from "./stage.js";
import { reducedMotion, theme } from "./theme.js";

/**
 * @import { Point } from "./numbers.js"
 * @import { Marker, Paint, Pen } from "./pen.js"
 * @typedef {{ points: Point[], titles: string[], ranges: number[][] }} PlaneData From dots.py.
 * @typedef {object} Owner
 * @property {(row: number) => string[]} card The lines that describe a row, its name first.
 * @property {(size: number) => Record<string, Marker>} looks By name. Later ones lie on top.
 * @property {Paint} under
 * @property {Paint} over
 */

const GLIDE_MS = 70; // for two thirds of the way
const TICKS = [0, 0.5, 1, 2, 4, 10, 30, 100, 1000];

/** Where a score goes across the picture. Far scores are drawn in, to leave room near 0. */
export const across = Math.asinh;

/** Plotly would read tags, templates and formulas in a column's name. @param {string} name */
const asTitle = (name) => name.replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const whole = (/** @type {number} */ value) => value.toLocaleString("en");

/** @param {string} title @param {number[]} range */
function scoreAxis(title, range) {
  const [low, high] = range.map(across);
  const sizes = TICKS.filter((size) => size !== 0.5 || high - low < 3.5);
  const ticks = [...new Set(sizes.flatMap((size) => [size, -size]))];
  const ticktext = ticks.map((tick) => `${tick}`.replace("-", "−"));
  return { title, range: [low, high], tickvals: ticks.map(across), ticktext, tickangle: 0 };
}

/**
 * Return the ends of the line on which rows have a `score`. A constant score has none.
 * @param {Pen} pen @param {number[] | null} line In a plane, the score is a·x + b·y + c.
 * @param {number} score
 */
export function boundary(pen, line, score) {
  if (!line) return pen.frame.y.map((y) => [across(score), y]);
  // The axes may differ in scale a millionfold, so the line ends at the edges that it runs between.
  const [a, b, c] = line, isSteep = Math.abs(a / pen.xScale) > Math.abs(b / pen.yScale);
  const ends = isSteep
    ? pen.frame.y.map((y) => [(score - c - b * y) / a, y])
    : pen.frame.x.map((x) => [x, (score - c - a * x) / b]);
  return a || b ? ends : [];
}

export class Swarm {
  /** @type {Point[]} */
  #points = [];
  /** @type {Point[]} */
  #places = [];
  /** @type {Record<string, Marker>} */
  #looks = {};
  /** @type {Map<Marker, Point[]>} */
  #groups = new Map();
  /** @type {number | undefined} */
  #chosen;
  /** @type {PlaneData | null} */
  #plane = null;
  #ranges = [[0, 1], [0, 1]];
  #frame = 0;
  #card = tag("div", { className: "tip card", hidden: true, role: "status" });
  #lanes = tag("ol", { className: "lanes" });

  /**
   * @param {HTMLElement} root Holds the classes "plot" and "merit", and each "data-count".
   * @param {Owner & Partial<import("./stage.js").Handlers<true>>} owner
   */
  constructor(root, owner) {
    this.root = root;
    this.owner = owner;
    const element = tag("div", { className: "stage swarm", role: "application", tabIndex: 0 });
    find(root, ".plot").replaceChildren(element, this.#lanes);
    /** @type {Stage<true>} */
    this.stage = new Stage(element, {
      ...owner,
      paint: (pen) => this.#paint(pen),
      hover: (point) => void this.#choose(this.stage.nearest(this.#points, point)),
    });
    element.append(this.#card);
    element.ariaLabel = "The rows. The arrow keys go from row to row.";
    element.onkeydown = (event) => this.#press(event);
    element.onblur = () => this.#choose(undefined);
    element.onpointerleave = (event) => event.pointerType === "touch" || this.#choose(undefined);
  }

  /**
   * Draw the axes of the `plane`, or else scores across and lanes, which may be those of a `column`.
   * @param {number} nRows @param {PlaneData | null} plane @param {string} title @param {number[]} range
   */
  layOut(nRows, plane, title, range, column = "") {
    const lanes = { title: asTitle(column), range: [0, 1], ticks: "", showticklabels: false };
    const own = plane?.ranges.map((range, i) => ({ title: asTitle(plane.titles[i]), range }));
    const [x, y] = own ?? [scoreAxis(title, range), lanes], left = column ? 26 : 2;
    [this.#plane, this.#ranges] = [plane, [x.range, y.range]];
    this.stage.setAxes({ x, y, margin: { l: plane ? 60 : left, r: 2, t: 2, b: 42 } });
    this.#lanes.style.left = `${left + 1}px`;
    this.#looks = this.owner.looks(nRows > 600 ? 5 : 7);
    for (const count of this.root.querySelectorAll("[data-count]")) {
      const canvas = /** @type {HTMLCanvasElement} */ (find(count, "canvas"));
      drawSwatch(canvas, { ...this.#looks[count.getAttribute("data-count") ?? ""], size: 11 });
    }
  }

  /** @param {string[][]} lanes From the top, each lane's name and anything that is said of it. */
  nameLanes(lanes) {
    if (this.#lanes.children.length !== lanes.length) {
      this.#lanes.replaceChildren(...lanes.map(() => tag("li", {}, tag("b"), tag("span"))));
      this.root.style.setProperty("--lanes", `${lanes.length}`);
    }
    const words = lanes.flatMap(([name, said = ""]) => [name, said]);
    this.#lanes.querySelectorAll("b, span").forEach((node, i) => setText(node, words[i]));
  }

  /** @param {number[]} counts In the order of their elements. @param {string} merit */
  showCounts(counts, merit) {
    this.root.querySelectorAll("[data-count] b").forEach((b, i) => setText(b, whole(counts[i])));
    setText(find(this.root, ".merit"), merit);
  }

  /**
   * Return a place between `left` and `right`, and between two shares of a lane's height from its
   * top. Irrational steps spread the rows evenly, and each keeps its own, for the eye to follow.
   * @param {number} row @param {number} left @param {number} right @param {number} lane
   */
  place(row, left, right, lane, depths = [0.22, 0.94]) {
    const [top, bottom] = depths, depth = lane + top + (bottom - top) * (row * 0.618034 % 1);
    return [left + (right - left) * (row * 0.414214 % 1), 1 - depth / this.#lanes.children.length];
  }

  /**
   * Send each row to its point in the plane or else its place, or to the edge if that is beyond it.
   * @param {Point[]} places @param {(row: number) => string} lookOf
   */
  show(places, lookOf) {
    const [x, y] = this.#ranges.map(([low, high]) => {
      const inset = (high - low) / 150;
      return (/** @type {number} */ value) => clamp(value, low + inset, high - inset);
    });
    this.#places = (this.#plane?.points ?? places).map((place) => [x(place[0]), y(place[1])]);
    const areOthers = this.#places.length !== this.#points.length;
    if (areOthers || reducedMotion()) this.#points = structuredClone(this.#places);
    this.#groups = new Map(Object.values(this.#looks).map((look) => [look, []]));
    this.#points.forEach((point, row) => this.#groups.get(this.#looks[lookOf(row)])?.push(point));
    this.#choose(areOthers ? undefined : this.#chosen);
  }

  /** Ring a row and show its card, or none. @param {number | undefined} row */
  #choose(row) {
    this.#chosen = row;
    this.#card.hidden = row === undefined;
    if (row !== undefined) setText(this.#card, this.owner.card(row).filter(Boolean).join("\n"));
    const start = performance.now();
    this.#frame ||= requestAnimationFrame((now) => this.#glide(start, now));
  }

  /** @param {number} last @param {number} now The times of two frames. */
  #glide(last, now) {
    const { xScale, yScale } = this.stage.pen;
    const share = 1 - Math.exp(-Math.max(now - last, 8) / GLIDE_MS);
    let pixelsLeft = 0;
    this.#points.forEach((point, row) => {
      const dx = this.#places[row][0] - point[0], dy = this.#places[row][1] - point[1];
      point[0] += share * dx;
      point[1] += share * dy;
      pixelsLeft = Math.max(pixelsLeft, Math.abs(dx * xScale), Math.abs(dy * yScale));
    });
    this.#frame = pixelsLeft > 0.3 ? requestAnimationFrame((next) => this.#glide(now, next)) : 0;
    this.stage.draw();
  }

  /** @param {Pen} pen */
  #paint(pen) {
    if (!this.#points.length) return;
    this.owner.under(pen);
    const nLanes = this.#lanes.children.length;
    for (let i = 1; i < nLanes; i++) pen.line([0, 1], i / nLanes, { colour: theme.band });
    for (const [look, points] of this.#groups) pen.markers(points, look);
    this.owner.over(pen);
    if (this.#chosen === undefined) return;
    const point = this.#points[this.#chosen];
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
    const from = this.#chosen === undefined ? undefined : this.#points[this.#chosen];
    const [x, y] = from ? pen.toPixels(from) : [width / 2, height / 2];
    const efforts = this.#points.map((point) => {
      const [px, py] = pen.toPixels(point);
      const ahead = (px - x) * way[0] + (py - y) * way[1];
      return ahead > 0.01 ? 2 * Math.hypot(px - x, py - y) - ahead : Infinity;
    });
    const least = Math.min(...efforts);
    if (least < Infinity) this.#choose(efforts.indexOf(least));
  }
}
