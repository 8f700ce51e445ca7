// Draws on a canvas in data coordinates. A point is [x, y]; widths and sizes are in CSS pixels.

import { tag } from "./dom.js";
import { theme } from "./theme.js";

/**
 * @import { Point } from "./numbers.js"
 * @typedef {{ l: number, r: number, t: number, b: number }} Margin
 * @typedef {(pen: Pen) => void} Paint
 *
 * Dashes and symbols have Plotly's names, so that theme.ruleDashes and theme.symbols apply.
 * @typedef {{ colour: string, width?: number, dash?: string, alpha?: number }} Stroke
 * @typedef {{ colour: string, size: number, symbol?: string, alpha?: number,
 *   outline?: string | false, hollow?: boolean }} Marker
 * @typedef {{ fill?: string, stroke?: string, width: number, dashes?: number[], alpha?: number }} Ink
 */

/** @type {Record<string, number[]>} */
const DASHES = { solid: [], dash: [3.5, 2.5], dot: [0.2, 2], dashdot: [4, 2, 0.2, 2] };
/** @type {Record<string, Point[]>} */
export const SYMBOL_CORNERS = {
  square: [[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
  "triangle-up": [[0, -1.3], [1.2, 0.8], [-1.2, 0.8]],
};
const NO_MARGIN = { l: 0, r: 0, t: 0, b: 0 };

/** What repeats each canvas's latest drawing with another pen. @type {WeakMap<Element, Paint>} */
export const painters = new WeakMap();

export class Pen {
  frame = { width: 0, height: 0, x: [-1, 1], y: [-1, 1], margin: NO_MARGIN, ratio: 1 };
  xScale = 0;
  yScale = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Size the canvas, and map the data ranges `x` and `y` onto the part inside `margin`.
   * @param {Partial<Pen["frame"]>} frame
   */
  fit(frame) {
    this.frame = { ...this.frame, ratio: devicePixelRatio, ...frame };
    const { width, height, x, y, margin, ratio } = this.frame;
    this.canvas.width = Math.round(width * ratio);
    this.canvas.height = Math.round(height * ratio);
    this.context.scale(ratio, ratio);
    this.context.lineJoin = this.context.lineCap = "round";
    this.xScale = (width - margin.l - margin.r) / (x[1] - x[0]);
    this.yScale = (height - margin.t - margin.b) / (y[1] - y[0]);
  }

  /** @param {Point} point @returns {[number, number]} */
  toPixels([x, y]) {
    const { margin, x: [left], y: [, top] } = this.frame;
    return [margin.l + (x - left) * this.xScale, margin.t + (top - y) * this.yScale];
  }

  /** @param {Point} pixels */
  toData([px, py]) {
    const { margin, x: [left], y: [, top] } = this.frame;
    return [left + (px - margin.l) / this.xScale, top - (py - margin.t) / this.yScale];
  }

  /** Return the left, top, width and height of the axes, grown by `bleed`. @param {number} bleed */
  drawingArea(bleed) {
    const { width, height, margin: { l, r, t, b } } = this.frame;
    return [l - bleed, t - bleed, width - l - r + 2 * bleed, height - t - b + 2 * bleed];
  }

  /** Clear and paint anew, to within `bleed` of the axes. @param {Paint} paint */
  repaint(paint, bleed = 0) {
    const { context, frame: { width, height } } = this;
    const [left, top, across, down] = this.drawingArea(bleed);
    context.clearRect(0, 0, width, height);
    context.save();
    context.beginPath();
    context.rect(left, top, across, down);
    context.clip();
    paint(this);
    context.restore();
    painters.set(this.canvas, (other) => {
      other.fit(this.frame);
      other.repaint(paint, bleed);
    });
  }

  /** Join up some corners, in pixels. @param {Point[]} corners @param {Ink} ink */
  shape(corners, ink) {
    const path = new Path2D();
    for (const [x, y] of corners) path.lineTo(x, y);
    inkIn(this.context, path, ink);
  }

  /** @param {Point[]} points @param {Stroke} style */
  path(points, { colour, width = 2, dash = "solid", alpha }) {
    const dashes = DASHES[dash].map((length) => length * width);
    this.shape(points.map((at) => this.toPixels(at)), { stroke: colour, width, dashes, alpha });
  }

  /** @param {Point[]} points @param {Stroke} style */
  area(points, { colour, alpha }) {
    this.shape(points.map((at) => this.toPixels(at)), { fill: colour, width: 0, alpha });
  }

  /** Draw the line w·x = level. @param {Point} w @param {number} level @param {Stroke} style */
  line(w, level, style) {
    this.path(this.#ends(w, level), style);
  }

  /**
   * Fill the strip in which w·x lies between `low` and `high`.
   * @param {Point} w @param {number} low @param {number} high @param {Stroke} style
   */
  band(w, low, high, style) {
    this.area([...this.#ends(w, low), ...this.#ends(w, high).reverse()], style);
  }

  /** Draw a path with a head on its last point. @param {Point[]} points @param {Stroke} style */
  arrow(points, style) {
    const [[x0, y0], [x1, y1]] = points.slice(-2).map((point) => this.toPixels(point));
    const heading = Math.atan2(y1 - y0, x1 - x0);
    const corner = (/** @type {number} */ turn, /** @type {number} */ length) =>
      this.toData([x1 + length * Math.cos(heading + turn), y1 + length * Math.sin(heading + turn)]);
    const size = 2 * (style.width ?? 2);
    const head = [corner(0, 1.4 * size), corner(1.8, size), corner(-1.8, size)];
    this.path(points, style);
    this.area(head, style);
    this.path([...head, head[0]], { ...style, width: 1 });
  }

  /** Draw one marker, `size` across, at each point. @param {Point[]} points @param {Marker} style */
  markers(points, style) {
    // Copying a small bitmap to whole pixels is many times faster than filling thousands of shapes.
    const { ratio } = this.frame;
    const sprite = markerSprite(style, ratio);
    const [left, top] = this.toPixels([0, 0]).map((pixels) => pixels * ratio - sprite.width / 2);
    const [across, up] = [this.xScale * ratio, this.yScale * ratio];
    this.stamp(sprite, points.map((at) => [left + at[0] * across, top - at[1] * up]), style.alpha);
  }

  /** Copy a bitmap to places in the screen's own pixels. @param {HTMLCanvasElement} bitmap @param {Point[]} places */
  stamp(bitmap, places, alpha = 1) {
    const { context } = this;
    context.save();
    context.resetTransform();
    context.globalAlpha = alpha;
    for (const place of places) {
      context.drawImage(bitmap, Math.round(place[0]), Math.round(place[1]));
    }
    context.restore();
  }

  /**
   * Stretch a bitmap between two corners.
   * @param {HTMLCanvasElement} bitmap @param {Point} topLeft @param {Point} bottomRight
   * @param {number} alpha
   */
  image(bitmap, topLeft, bottomRight, alpha) {
    const [[x, y], [right, bottom]] = [this.toPixels(topLeft), this.toPixels(bottomRight)];
    this.context.globalAlpha = alpha;
    this.context.drawImage(bitmap, x, y, right - x, bottom - y);
  }

  /**
   * Write `words` at a point, moved by `shift` pixels, on a halo that keeps them legible.
   * @param {Point} point @param {string} words
   */
  text(point, words, { colour = theme.ink, size = 14, align = "left", shift = [0, 0] } = {}) {
    const [px, py] = this.toPixels(point);
    Object.assign(this.context, {
      font: `600 ${size}px ${theme.font}`,
      textAlign: align,
      textBaseline: "middle",
      fillStyle: colour,
      strokeStyle: theme.paper,
      lineWidth: 4,
      globalAlpha: 1,
    });
    this.context.setLineDash([]);
    this.context.strokeText(words, px + shift[0], py + shift[1]);
    this.context.fillText(words, px + shift[0], py + shift[1]);
  }

  /** Return where w·x = level is just outside the picture. @param {Point} w @param {number} level */
  #ends([wx, wy], level) {
    const length = Math.hypot(wx, wy);
    const [nx, ny, distance] = [wx / length, wy / length, level / length];
    const { x, y } = this.frame;
    const reach = Math.hypot(Math.max(...x.map(Math.abs)), Math.max(...y.map(Math.abs)));
    return [-reach, reach].map((along) => [nx * distance + ny * along, ny * distance - nx * along]);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Path2D} path @param {Ink} ink */
function inkIn(context, path, { fill, stroke, width, dashes = [], alpha = 1 }) {
  context.globalAlpha = alpha;
  context.setLineDash(dashes);
  if (fill) Object.assign(context, { fillStyle: fill }).fill(path);
  if (stroke) Object.assign(context, { strokeStyle: stroke, lineWidth: width }).stroke(path);
}

/** @param {Marker} style @returns {Ink} */
export function markerInk({ colour, outline, hollow }) {
  if (hollow) return { stroke: outline || colour, width: 2 };
  return { fill: colour, stroke: outline || undefined, width: 1 };
}

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();
const MAX_SPRITES = 500;

/** @param {Marker} style @param {number} ratio */
function markerSprite(style, ratio) {
  const [ink, corners] = [markerInk(style), SYMBOL_CORNERS[style.symbol ?? "circle"]];
  const radius = Math.round(style.size * ratio * 2) / 4;
  const key = JSON.stringify([style.symbol, ink, radius, ratio]);
  const kept = sprites.get(key);
  if (kept) return kept;
  if (sprites.size >= MAX_SPRITES) sprites.clear();

  const half = Math.ceil(1.3 * radius + (ink.stroke ? ratio : 0));
  const { canvas, context } = new Pen(tag("canvas", { width: 2 * half, height: 2 * half }));
  const path = new Path2D();
  if (corners) corners.forEach(([x, y]) => path.lineTo(half + x * radius, half + y * radius));
  else path.arc(half, half, radius, 0, 2 * Math.PI);
  path.closePath();
  context.lineJoin = "round";
  inkIn(context, path, { ...ink, width: ink.width * ratio });
  sprites.set(key, canvas);
  return canvas;
}

/**
 * Fill `list` with a legend. Each entry has a style, or paints its own sample around [0, 0].
 * @param {Element} list @param {[words: string, sample: Paint | Marker | Stroke][]} entries
 */
export function drawLegend(list, entries) {
  const items = entries.map(([words, how]) => tag("li", {}, drawSwatch(tag("canvas"), how), words));
  list.replaceChildren(...items);
}

/**
 * Paint a legend's sample. A style with a width is a line, with a size a marker, and else a strip.
 * @param {HTMLCanvasElement} canvas @param {Paint | Stroke & Partial<Marker>} sample
 */
export function drawSwatch(canvas, sample) {
  const swatch = new Pen(canvas);
  swatch.fit({ width: 24, height: 18 });
  swatch.repaint((pen) => {
    if (typeof sample === "function") return sample(pen);
    const { width, size } = sample;
    if (width) pen.path([[-1, 0], [1, 0]], sample);
    if (size) pen.markers([[0, 0]], { ...sample, size, alpha: 1 });
    if (!width && !size) pen.band([0, 1], -0.8, 0.8, sample);
  });
  return canvas;
}
