// Draws on a canvas in data coordinates. A point is [x, y]; widths and sizes are in CSS pixels.

import { tag } from "./dom.js";
import { theme } from "./theme.js";

/**
 * @import { Point } from "./numbers.js"
 * @typedef {{ l: number, r: number, t: number, b: number }} Margin
 * @typedef {{ width: number, height: number, x: number[], y: number[], margin: Margin,
 *   ratio: number }} Frame
 * @typedef {(pen: Pen) => void} Paint
 *
 * Dashes and symbols have Plotly's names, so that theme.ruleDashes and theme.symbols apply.
 * @typedef {{ colour: string, width?: number, dash?: string, alpha?: number }} Stroke
 * @typedef {{ colour: string, size: number, symbol?: string, alpha?: number,
 *   outline?: string | false, hollow?: boolean }} Marker
 */

/** @type {Record<string, number[]>} */
export const DASHES = { solid: [], dash: [3.5, 2.5], dot: [0.2, 2], dashdot: [4, 2, 0.2, 2] };
/** @type {Record<string, Point[]>} */
export const SYMBOL_CORNERS = {
  square: [[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
  "triangle-up": [[0, -1.3], [1.2, 0.8], [-1.2, 0.8]],
};

/** What repeats each canvas's latest drawing with another pen. @type {WeakMap<Element, Paint>} */
export const painters = new WeakMap();

export class Pen {
  /** @type {Frame} */
  frame = {
    width: 0,
    height: 0,
    x: [0, 1],
    y: [0, 1],
    margin: { l: 0, r: 0, t: 0, b: 0 },
    ratio: 1,
  };
  xScale = 0;
  yScale = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Size the canvas, and map the data ranges `x` and `y` onto the part inside `margin`.
   * @param {Partial<Frame>} frame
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

  /** @param {Point[]} points @param {Stroke} style */
  path(points, { colour, width = 2, dash = "solid", alpha = 1 }) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
    this.context.setLineDash(DASHES[dash].map((length) => length * width));
    this.#trace(points);
    this.context.stroke();
  }

  /** @param {Point[]} points @param {Stroke} style */
  area(points, { colour, alpha = 1 }) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha });
    this.#trace(points);
    this.context.fill();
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
    const { context, frame: { ratio } } = this;
    const sprite = markerSprite(style, ratio);
    const half = sprite.width / 2;
    context.save();
    context.resetTransform();
    context.globalAlpha = style.alpha ?? 1;
    const [left, top] = this.toPixels([0, 0]).map((pixels) => pixels * ratio - half);
    const [across, up] = [this.xScale * ratio, this.yScale * ratio];
    for (const point of points) {
      context.drawImage(
        sprite,
        Math.round(left + point[0] * across),
        Math.round(top - point[1] * up),
      );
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

  /** @param {Point[]} points */
  #trace(points) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...this.toPixels(point));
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

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();
const MAX_SPRITES = 500;

/** @param {Marker} style @param {number} ratio */
function markerSprite({ symbol = "circle", colour, size, outline, hollow = false }, ratio) {
  const radius = Math.round(size * ratio * 2) / 4;
  const key = [symbol, colour, radius, outline, hollow, ratio].join();
  const kept = sprites.get(key);
  if (kept) return kept;
  if (sprites.size >= MAX_SPRITES) sprites.clear();

  const { canvas: sprite, context } = new Pen(tag("canvas"));
  sprite.width = sprite.height = 2 * Math.ceil(1.3 * radius + (outline || hollow ? ratio : 0));
  context.translate(sprite.width / 2, sprite.height / 2);
  if (symbol === "circle") context.arc(0, 0, radius, 0, 2 * Math.PI);
  else for (const [x, y] of SYMBOL_CORNERS[symbol]) context.lineTo(x * radius, y * radius);
  context.closePath();
  Object.assign(context, {
    fillStyle: colour,
    strokeStyle: outline || colour,
    lineWidth: (hollow ? 2 : 1) * ratio,
    lineJoin: "round",
  });
  if (!hollow) context.fill();
  if (outline || hollow) context.stroke();
  sprites.set(key, sprite);
  return sprite;
}

/**
 * Fill `list` with a legend. Each entry paints around [0, 0].
 * @param {Element} list @param {[words: string, paint: Paint][]} entries
 */
export function drawLegend(list, entries) {
  list.replaceChildren(
    ...entries.map(([words, paint]) => tag("li", {}, drawSwatch(tag("canvas"), paint), words)),
  );
}

/** Paint a legend's small sample, around [0, 0]. @param {HTMLCanvasElement} canvas @param {Paint} paint */
export function drawSwatch(canvas, paint) {
  const pen = new Pen(canvas);
  pen.fit({ width: 24, height: 18, x: [-1, 1], y: [-1, 1] });
  pen.repaint(paint);
  return canvas;
}
