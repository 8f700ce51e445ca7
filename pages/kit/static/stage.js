// A chart for things that move. Plotly draws the axes, and again only when their size, ranges or
// colours change; a canvas on top is repainted for every frame.
//
//   const stage = new Stage(element, { paint: (pen) => pen.markers(points, style) });
//   stage.setAxes({ x: { title: "x₁", range: [-4, 4] }, y: { ... }, equal: true });  // in update()
//   stage.draw();

import { plotly, tag, whileOnPage } from "./dom.js";
import { clamp } from "./numbers.js";
import { Pen } from "./pen.js";
import { theme } from "./theme.js";

/**
 * @import { Point } from "./numbers.js"
 * @import { Margin, Paint } from "./pen.js"
 * @typedef {{ title?: string, range: number[], [plotlyOption: string]: unknown }} Axis
 * @typedef {{ x: Axis, y: Axis, equal?: boolean, margin?: Margin, bleed?: number }} Axes
 */

/**
 * Points are in data coordinates.
 * @template Thing
 * @typedef {object} Handlers
 * @property {Paint} paint
 * @property {(point: Point) => string | undefined} [hover] Return a tooltip's text.
 * @property {(point: Point) => Thing | undefined} [grab] Return the thing under the pointer. It is
 *   also asked while hovering, so it must change nothing. A touch that grabs nothing scrolls.
 * @property {(thing: Thing, point: Point) => void} [drag]
 * @property {(thing: Thing, point: Point, moved: boolean) => void} [drop]
 * @property {() => void} [cancel] Given this, a touch that grabs may still scroll, as far as the
 *   canvas's `touch-action` allows, and then ends here and not in `drop`.
 * @property {(point: Point) => void} [tap] A click or a touch that grabbed nothing.
 */

const TAP_PIXELS = { mouse: 4, finger: 10 };

/** @template [Thing=never] */
export class Stage {
  /** @type {Map<string, { pen: Pen, keys?: unknown[] }>} */
  #layers = new Map();
  /** @type {Axes | undefined} */
  #axes;
  #layoutKey = "";
  /** The pen that is painting: the canvas's own, or that of a saved image. */
  #painting;
  /** Whether the latest pointer was a finger. */
  touched = false;

  /**
   * @param {HTMLElement} element Has class "stage", and takes its size from CSS.
   * @param {Handlers<Thing>} handlers
   */
  constructor(element, handlers) {
    this.element = element;
    this.handlers = handlers;
    this.plot = tag("div", { className: "axes" });
    this.canvas = tag("canvas");
    this.tip = tag("div", { className: "tip", hidden: true });
    element.replaceChildren(this.plot, this.canvas, this.tip);
    this.pen = this.#painting = new Pen(this.canvas);
    new ResizeObserver(() => this.#layOut()).observe(element);
    // Moving to a screen of another pixel ratio resizes the window but maybe not the element.
    whileOnPage(element, "resize", () => this.#layOut());
    this.#listen();
  }

  /**
   * `equal` widens one range until a unit is as long across as up. `bleed` is how many pixels the
   * drawing may reach past the axes.
   * @param {Axes} axes
   */
  setAxes(axes) {
    this.#axes = axes;
    this.#layOut();
  }

  draw() {
    if (!this.pen.frame.width) return;
    this.pen.repaint((pen) => this.handlers.paint(this.#painting = pen), this.#axes?.bleed);
  }

  /**
   * Within `paint`, draw something slow from a copy that is kept until one of `keys` changes.
   * @param {string} name @param {unknown[]} keys @param {Paint} paint
   */
  layer(name, keys, paint) {
    if (this.#painting !== this.pen) return paint(this.#painting);
    const layer = this.#layers.get(name) ?? { pen: new Pen(tag("canvas")) };
    if (!this.#layers.has(name)) layer.pen.fit(this.pen.frame);
    if (keys.some((key, i) => key !== layer.keys?.[i])) layer.pen.repaint(paint);
    this.#layers.set(name, { ...layer, keys });
    this.pen.stamp(layer.pen.canvas, [[0, 0]], 1);
  }

  /**
   * Return the index of the closest of `points` within `reach` pixels, or undefined.
   * @param {Point[]} points @param {Point} point @returns {number | undefined}
   */
  nearest(points, [x, y], reach = this.touched ? 24 : 12) {
    let found;
    points.forEach(([px, py], i) => {
      const distance = Math.hypot((px - x) * this.pen.xScale, (py - y) * this.pen.yScale);
      if (distance < reach) [found, reach] = [i, distance];
    });
    return found;
  }

  #layOut() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!this.#axes) return;
    const { x, y, equal, margin = { l: 46, r: 8, t: 6, b: 42 } } = this.#axes;
    const spans = [width - margin.l - margin.r, height - margin.t - margin.b];
    const key = JSON.stringify([this.#axes, width, height, devicePixelRatio, theme.ink]);
    if (key === this.#layoutKey || Math.min(...spans) <= 0) return;
    this.#layoutKey = key;

    const ranges = equal ? equalRanges([x.range, y.range], spans) : [x.range, y.range];
    /** @param {Axis} axis @param {number[]} range */
    const axis = ({ title, ...options }, range) => ({
      title: { text: title, standoff: 4 },
      showgrid: false,
      zeroline: false,
      showline: true,
      mirror: true,
      linecolor: theme.guide,
      gridcolor: theme.band,
      ticks: "outside",
      ticklen: 3,
      tickcolor: theme.guide,
      ...options,
      range: [...range],
    });
    const layout = {
      width,
      height,
      margin: { ...margin, autoexpand: false },
      font: { family: theme.font, size: 13, color: theme.ink },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      xaxis: axis(x, ranges[0]),
      yaxis: axis(y, ranges[1]),
    };
    plotly().react(this.plot, [], layout, { ...theme.plotlyConfig, staticPlot: true });
    this.pen.fit({ width, height, margin, x: ranges[0], y: ranges[1] });
    // The ranges on show, for tests and benchmarks.
    this.element.dataset.frame = JSON.stringify(this.pen.frame);
    this.#layers.clear();
    this.draw();
  }

  #listen() {
    const { canvas, handlers } = this;
    /**
     * While a pointer is down: where it began, what it holds, and whether it has moved.
     * @type {{ start: PointerEvent, thing?: Thing, point: Point, moved: boolean } | undefined}
     */
    let press;

    canvas.addEventListener("pointerdown", (event) => {
      const { point, inside } = this.#locate(event);
      if (event.button !== 0 || press || !inside) return;
      press = { start: event, thing: handlers.grab?.(point), point, moved: false };
      canvas.setPointerCapture(event.pointerId);
      this.#showTip(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!press) return this.#showTip(event);
      if (event.pointerId !== press.start.pointerId) return;
      press.moved ||= Math.hypot(event.x - press.start.x, event.y - press.start.y) >
        TAP_PIXELS[this.touched ? "finger" : "mouse"];
      if (!press.moved) return;
      this.tip.hidden = true;
      press.point = this.#locate(event).point;
      if (press.thing !== undefined) handlers.drag?.(press.thing, press.point);
    });
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (event.pointerId !== press?.start.pointerId) return;
      const { thing, point, moved } = press;
      press = undefined;
      if (event.type === "pointercancel" && handlers.cancel) handlers.cancel();
      else if (thing !== undefined) handlers.drop?.(thing, point, moved);
      else if (!moved && event.type === "pointerup") handlers.tap?.(point);
    };
    canvas.onpointerleave = (event) => this.tip.hidden ||= event.pointerType !== "touch";
    canvas.addEventListener("touchstart", (event) => {
      if (press?.thing !== undefined && !handlers.cancel) event.preventDefault();
    }, { passive: false });
  }

  /** Return the pointer's place, held within the axes. @param {PointerEvent} event */
  #locate(event) {
    this.touched = event.pointerType === "touch";
    const box = this.canvas.getBoundingClientRect();
    const pixels = [event.clientX - box.left, event.clientY - box.top];
    const [x, y] = this.pen.toData(pixels);
    const { x: [left, right], y: [bottom, top] } = this.pen.frame;
    const point = [clamp(x, left, right), clamp(y, bottom, top)];
    return { pixels, point, inside: point[0] === x && point[1] === y };
  }

  /** @param {PointerEvent} event */
  #showTip(event) {
    const { pixels: [px, py], point, inside } = this.#locate(event);
    const words = inside && this.handlers.hover?.(point);
    const grabbable = inside && this.handlers.grab?.(point) !== undefined;
    this.canvas.style.cursor = grabbable ? "grab" : "";
    this.tip.hidden = !words;
    if (!words) return;
    this.tip.textContent = words;
    const { offsetWidth: width, offsetHeight: height } = this.tip;
    this.tip.style.left = `${clamp(px - width / 2, 0, this.pen.frame.width - width)}px`;
    this.tip.style.top = `${py > height + 14 ? py - height - 14 : py + 20}px`;
  }
}

/**
 * Widen `ranges` about their middles until a unit takes as many of its `spans` pixels in each.
 * @param {number[][]} ranges @param {number[]} spans
 */
export function equalRanges(ranges, spans) {
  const unitsPerPixel = Math.max(...ranges.map(([low, high], i) => (high - low) / spans[i]));
  return ranges.map(([low, high], i) =>
    [-1, 1].map((side) => (low + high + side * unitsPerPixel * spans[i]) / 2)
  );
}
