// Saves what an element shows (its charts, stages, legends and words) as a PNG or SVG file.

import { tag } from "./dom.js";
import { Pen } from "./pen.js";
import { plotly } from "./plotly.js";
import { stages } from "./stage.js";
import { escaped, SvgPen, svgTag } from "./svg.js";
import { theme } from "./theme.js";

/**
 * `heading` is written above the picture, and `settings` below. `name` has no file ending.
 * @typedef {{ heading: string, name: string, settings?: string[] }} Labels
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 */

const SCALE = 2;
const PADDING = 16;
const HEADING_HEIGHT = 34;

/** Return the buttons that save `element`. @param {Element} element @param {() => Labels} labels */
export function saveButtons(element, labels) {
  const buttons = ["png", "svg"].map((format) => {
    const onclick = () => saveSnapshot(element, labels(), format);
    return tag("button", { type: "button", onclick }, `Save ${format.toUpperCase()}`);
  });
  return tag("span", { className: "saves unsaved" }, ...buttons);
}

/** Whatever has the class "unsaved" is left out. @param {Element} element @param {Labels} labels */
export async function saveSnapshot(element, { heading, name, settings = [] }, format = "png") {
  if (element.classList.contains("saving")) return; // the second click of two
  const caption = tag("p", { hidden: !settings.length }, settings.join(" · "));
  caption.style.cssText =
    "width: 100%; grid-column: 1 / -1; margin: 0.4rem 0 0; font-size: 0.85rem";
  element.append(caption);
  element.classList.add("saving");
  try {
    const href = await imageOf(element, heading, format);
    tag("a", { download: `${name}.${format}`, href }).click();
  } finally {
    element.classList.remove("saving");
    caption.remove();
  }
}

/** Return the image's address. @param {Element} element @param {string} heading @param {string} format */
async function imageOf(element, heading, format) {
  const shown = (/** @type {string} */ selector) =>
    [...element.querySelectorAll(selector)].filter((node) => node.getClientRects().length);
  // Plotly's pictures come first: they are slow, and everything after them belongs to one frame.
  const plots = shown(".js-plotly-plot");
  const images = await Promise.all(plots.map((plot) => plotImage(plot, format)));
  const { x, y, width, height } = boxOf(element);
  const image = new (format === "svg" ? SvgImage : PngImage)({
    x: x - PADDING,
    y: y - PADDING - HEADING_HEIGHT,
    width: width + 2 * PADDING,
    height: height + 2 * PADDING + HEADING_HEIGHT,
  });
  for (const node of shown(":not(.stage *, .js-plotly-plot *)")) {
    const colour = getComputedStyle(node).backgroundColor;
    if (colour !== "rgba(0, 0, 0, 0)") image.fill(colour, boxOf(node));
    if (node instanceof HTMLCanvasElement) image.paste(node, boxOf(node));
  }
  plots.forEach((plot, i) => image.paste(images[i], boxOf(plot)));
  for (const node of shown(".stage")) {
    const pen = format === "svg" ? new SvgPen() : new Pen(tag("canvas"));
    stages.get(node)?.copyTo(pen, SCALE);
    image.paste(pen instanceof SvgPen ? pen.markup : pen.canvas, boxOf(node));
  }
  const above = { x, y: y - HEADING_HEIGHT, width, height: 24 };
  image.write(heading, `700 20px ${theme.font}`, theme.ink, above, false);
  copyWords(element, image);
  return image.address;
}

/** @param {Element | Range} node @returns {Box} */
function boxOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x, y, width, height };
}

/** Return a Plotly chart as SVG markup, or as a bitmap. @param {Element} plot @param {string} format */
async function plotImage(plot, format) {
  const { width, height } = boxOf(plot);
  // An image cannot use the page's web font, so it is laid out in one of the system's.
  const [data, layout] = [Reflect.get(plot, "data"), Reflect.get(plot, "layout")];
  const figure = { data, layout: { ...layout, font: { ...layout.font, family: "sans-serif" } } };
  const options = format === "svg" ? { imageDataOnly: true } : { scale: SCALE };
  const src = await plotly().toImage(figure, { format, width, height, ...options });
  if (format === "svg") return src;
  const bitmap = tag("img", { src });
  await bitmap.decode();
  return bitmap;
}

/**
 * Write each word outside the charts where the page has laid it out.
 * @param {Element} element @param {PngImage | SvgImage} image
 */
function copyWords(element, image) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const parent = /** @type {Element} */ (node.parentElement);
    if (parent.closest(".stage, .js-plotly-plot")) continue;
    const { color, fontWeight, fontSize, fontFamily } = getComputedStyle(parent);
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const box = boxOf(range);
      if (box.width) image.write(word, `${fontWeight} ${fontSize} ${fontFamily}`, color, box, true);
    }
  }
}

/** An image of a box of the window. Its methods take places in the window too. */
class PngImage {
  /** @param {Box} box */
  constructor(box) {
    const size = { width: box.width * SCALE, height: box.height * SCALE };
    this.context = new Pen(tag("canvas", size)).context;
    this.context.setTransform(SCALE, 0, 0, SCALE, -box.x * SCALE, -box.y * SCALE);
    this.fill(theme.paper, box);
  }

  /** @param {string} colour @param {Box} box */
  fill(colour, { x, y, width, height }) {
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, width, height);
  }

  /** @param {HTMLCanvasElement | HTMLImageElement | string} part @param {Box} box */
  paste(part, { x, y, width, height }) {
    this.context.drawImage(/** @type {CanvasImageSource} */ (part), x, y, width, height);
  }

  /** @param {string} words @param {string} font @param {string} colour @param {Box} box */
  write(words, font, colour, { x, y, width }) {
    const context = Object.assign(this.context, { font, fillStyle: colour });
    context.fillText(words, x, y + context.measureText(words).fontBoundingBoxAscent, width);
  }

  get address() {
    return this.context.canvas.toDataURL("image/png");
  }
}

/** The same in vector shapes. */
class SvgImage {
  markup = "";

  /** @param {Box} box */
  constructor(box) {
    this.box = box;
    this.fill(theme.paper, box);
  }

  /** @type {PngImage["fill"]} */
  fill(colour, box) {
    this.markup += svgTag("rect", { ...box, fill: colour });
  }

  /** @type {PngImage["paste"]} */
  paste(part, box) {
    this.markup += part instanceof HTMLCanvasElement
      ? svgTag("image", { ...box, href: part.toDataURL() })
      : svgTag("svg", box, `${part}`);
  }

  /**
   * A reader may lack the font, so words that must `fit` are held to their box's width.
   * @param {string} words @param {string} font @param {string} colour @param {Box} box @param {boolean} fit
   */
  write(words, font, colour, { x, y, width, height }, fit) {
    const length = fit ? { textLength: width, lengthAdjust: "spacingAndGlyphs" } : {};
    const look = { fill: colour, style: `font: ${font}`, ...length };
    this.markup += svgTag("text", { x, y: y + height / 2, dy: "0.35em", ...look }, escaped(words));
  }

  get address() {
    const { x, y, width, height } = this.box;
    const root = { xmlns: "http://www.w3.org/2000/svg", viewBox: [x, y, width, height] };
    const text = svgTag("svg", { ...root, width, height }, this.markup);
    return URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  }
}
