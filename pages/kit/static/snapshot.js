// Saves what an element shows (its charts, stages, legends and words) as an SVG or PNG file.
// Whatever has the class "unsaved" is left out.

import { plotly, tag } from "./dom.js";
import { markerInk, painters, Pen, SYMBOL_CORNERS } from "./pen.js";
import { theme } from "./theme.js";

/**
 * `heading` is written above the picture, and `settings` below. `name` has no file ending.
 * @typedef {{ heading: string, name: string, settings?: string[] }} Labels
 */

const PNG_SCALE = 2;
const PADDING = 16;

/** Return the buttons that save `element`. @param {Element} element @param {() => Labels} labels */
export function saveButtons(element, labels) {
  const buttons = ["png", "svg"].map((format) => {
    const onclick = () => saveSnapshot(element, labels(), format);
    return tag("button", { type: "button", onclick }, `Save ${format.toUpperCase()}`);
  });
  return tag("span", { className: "saves unsaved" }, ...buttons);
}

/** @param {Element} element @param {Labels} labels @param {string} format */
async function saveSnapshot(element, { heading, name, settings = [] }, format) {
  // Plotly's pictures come first: they are slow, and everything after them belongs to one frame.
  const plots = await Promise.all(shownIn(element, ".js-plotly-plot").map(plotMarkup));
  const title = tag("p", { className: "saved-heading" }, heading);
  const caption = tag("p", { className: "saved-caption" }, settings.join(" · "));
  element.prepend(title);
  element.append(caption);
  element.classList.add("saving");
  const svg = svgOf(element, plots);
  element.classList.remove("saving");
  title.remove();
  caption.remove();

  const address = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg.toWellFormed())}`;
  const href = format === "svg" ? address : await asPng(address);
  tag("a", { download: `${name}.${format}`, href }).click();
}

/** @param {Element} element @param {string} selector */
const shownIn = (element, selector) =>
  [...element.querySelectorAll(selector)].filter((node) => node.getClientRects().length);

/** @param {Element | Range} node */
function boxOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x, y, width, height };
}

/** Everything keeps its place in the window. @param {Element} element @param {[Element, string][]} plots */
function svgOf(element, plots) {
  const box = boxOf(element);
  const [x, y] = [box.x - PADDING, box.y - PADDING];
  const [width, height] = [box.width + 2 * PADDING, box.height + 2 * PADDING];
  const parts = [svgTag("rect", { x, y, width, height, fill: theme.paper })];
  for (const node of shownIn(element, ":not(.js-plotly-plot *, .tip)")) {
    const fill = getComputedStyle(node).backgroundColor;
    if (fill !== "rgba(0, 0, 0, 0)") parts.push(svgTag("rect", { ...boxOf(node), fill }));
  }
  for (const [plot, markup] of plots) parts.push(svgTag("svg", boxOf(plot), markup));
  for (const canvas of shownIn(element, "canvas")) {
    const pen = new SvgPen(tag("canvas"));
    painters.get(canvas)?.(pen);
    parts.push(svgTag("svg", boxOf(canvas), pen.markup));
  }
  const root = { xmlns: "http://www.w3.org/2000/svg", viewBox: [x, y, width, height] };
  return svgTag("svg", { ...root, width, height }, parts.join("") + wordsOf(element));
}

/** @param {Element} plot @returns {Promise<[Element, string]>} */
async function plotMarkup(plot) {
  // An image cannot use the page's web font, so it is laid out in one of the system's.
  const [data, layout] = [Reflect.get(plot, "data"), Reflect.get(plot, "layout")];
  const { width, height, font } = layout;
  const figure = { data, layout: { ...layout, font: { ...font, family: "sans-serif" } } };
  const options = { format: "svg", imageDataOnly: true, width, height };
  return [plot, await plotly().toImage(figure, options)];
}

/** Return each word outside the charts, fitted to where the page has laid it out. @param {Element} element */
function wordsOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  let markup = "";
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const parent = /** @type {Element} */ (node.parentElement);
    if (parent.closest(".stage, .js-plotly-plot")) continue;
    const { color, fontWeight, fontSize } = getComputedStyle(parent);
    const style = `font: ${fontWeight} ${fontSize} Arial, sans-serif; fill: ${color}`;
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { x, y, width, height } = boxOf(range);
      const place = { x, y: y + height / 2, dy: "0.35em" };
      const fitted = { textLength: width, lengthAdjust: "spacingAndGlyphs" };
      if (width) markup += svgTag("text", { ...place, ...fitted, style }, escaped(word));
    }
  }
  return markup;
}

/** @param {string} src An SVG image's address. */
async function asPng(src) {
  const image = tag("img", { src });
  await image.decode();
  const [width, height] = [image.width * PNG_SCALE, image.height * PNG_SCALE];
  const canvas = tag("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL("image/png");
}

/** @param {unknown} text */
const escaped = (text) => `${text}`.replace(/[<>&"]/g, (c) => `&#${c.charCodeAt(0)};`);

/** Return an element as text. `content` is markup. @param {string} name @param {object} attributes */
function svgTag(name, attributes, content = "") {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
  return `<${name}${written.join("")}>${content}</${name}>`;
}

/** @param {import("./pen.js").Ink} ink */
function attributesOf({ fill = "none", stroke = "none", width, dashes = [], alpha = 1 }) {
  const line = { stroke, "stroke-width": width, "stroke-dasharray": dashes.join() || "none" };
  return { fill, ...line, "fill-opacity": alpha, "stroke-opacity": alpha };
}

/** A pen that writes vector shapes in place of pixels. */
class SvgPen extends Pen {
  markup = "";

  /** @override @type {Pen["repaint"]} */
  repaint(paint, bleed = 0) {
    paint(this);
    const [x, y, width, height] = this.drawingArea(bleed);
    const clip = { x, y, width, height, viewBox: [x, y, width, height] };
    this.markup = svgTag("svg", { ...clip, "stroke-linecap": "round" }, this.markup);
  }

  /** @override @type {Pen["shape"]} */
  shape(points, ink) {
    this.markup += svgTag(ink.fill ? "polygon" : "polyline", { points, ...attributesOf(ink) });
  }

  /** @override @type {Pen["markers"]} */
  markers(points, style) {
    const [r, corners] = [style.size / 2, SYMBOL_CORNERS[style.symbol ?? "circle"]];
    const shapes = points.map((point) => this.toPixels(point)).map(([cx, cy]) => {
      if (!corners) return svgTag("circle", { cx, cy, r });
      return svgTag("polygon", { points: corners.map(([x, y]) => [cx + x * r, cy + y * r]) });
    });
    const ink = { ...markerInk(style), alpha: style.alpha };
    this.markup += svgTag("g", attributesOf(ink), shapes.join(""));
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
