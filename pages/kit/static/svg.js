// Writes SVG: single elements, and a pen that draws vector shapes in place of pixels.

import { DASHES, Pen, SYMBOL_CORNERS } from "./pen.js";
import { theme } from "./theme.js";

/** @param {unknown} text */
export const escaped = (text) => `${text}`.replace(/[<>&"]/g, (c) => `&#${c.charCodeAt(0)};`);

/** Return an element as text. `content` is markup. @param {string} name @param {object} attributes */
export function svgTag(name, attributes, content = "") {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
  return `<${name}${written.join("")}>${content}</${name}>`;
}

export class SvgPen extends Pen {
  markup = "";

  /** @override @type {Pen["repaint"]} */
  repaint(paint, bleed = 0) {
    paint(this);
    const [x, y, width, height] = this.drawingArea(bleed);
    const clip = { x, y, width, height, viewBox: [x, y, width, height] };
    this.markup = svgTag("svg", { ...clip, "stroke-linecap": "round" }, this.markup);
  }

  /** @override @type {Pen["path"]} */
  path(points, { colour, width = 2, dash = "solid", alpha = 1 }) {
    this.markup += svgTag("polyline", {
      points: points.map((point) => this.toPixels(point)),
      fill: "none",
      stroke: colour,
      "stroke-width": width,
      "stroke-dasharray": DASHES[dash].map((length) => length * width),
      opacity: alpha,
    });
  }

  /** @override @type {Pen["area"]} */
  area(points, { colour, alpha = 1 }) {
    const corners = points.map((point) => this.toPixels(point));
    this.markup += svgTag("polygon", { points: corners, fill: colour, opacity: alpha });
  }

  /** @override @type {Pen["markers"]} */
  markers(points, { symbol = "circle", colour, size, outline, hollow, alpha = 1 }) {
    const r = size / 2;
    const shapes = points.map((point) => {
      const [cx, cy] = this.toPixels(point);
      const corners = SYMBOL_CORNERS[symbol]?.map(([x, y]) => [cx + x * r, cy + y * r]);
      return corners ? svgTag("polygon", { points: corners }) : svgTag("circle", { cx, cy, r });
    });
    const look = {
      fill: hollow ? "none" : colour,
      stroke: outline || (hollow ? colour : "none"),
      "stroke-width": hollow ? 2 : 1,
      "fill-opacity": alpha,
      "stroke-opacity": alpha,
    };
    this.markup += svgTag("g", look, shapes.join(""));
  }

  /** @override @type {Pen["image"]} */
  image(bitmap, topLeft, bottomRight, opacity) {
    const [[x, y], [right, bottom]] = [this.toPixels(topLeft), this.toPixels(bottomRight)];
    const box = { x, y, width: right - x, height: bottom - y, preserveAspectRatio: "none" };
    this.markup += svgTag("image", { ...box, opacity, href: bitmap.toDataURL() });
  }

  /** @override @type {Pen["text"]} */
  text(point, words, { colour = theme.ink, size = 14, align = "left", shift = [0, 0] } = {}) {
    const [x, y] = this.toPixels(point).map((pixels, axis) => pixels + shift[axis]);
    const anchor = { center: "middle", right: "end" }[align] ?? "start";
    const style =
      `font: 600 ${size}px Arial, sans-serif; text-anchor: ${anchor}; paint-order: stroke`;
    const look = { fill: colour, stroke: theme.paper, "stroke-width": 4, style };
    this.markup += svgTag("text", { x, y, dy: "0.35em", ...look }, escaped(words));
  }
}
