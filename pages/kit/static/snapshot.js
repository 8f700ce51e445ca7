// Saves what an element shows (its charts, stages, legends and words) as an SVG or PNG file.
// Whatever has the class "unsaved" is left out.

import { tag } from "./dom.js";
import { painters } from "./pen.js";
import { plotly } from "./plotly.js";
import { escaped, SvgPen, svgTag } from "./svg.js";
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

  const address = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  const href = format === "svg" ? address : await asPng(address);
  tag("a", { download: `${name}.${format}`, href }).click();
}

/** @param {Element} element @param {string} selector */
const shownIn = (element, selector) =>
  [...element.querySelectorAll(selector)].filter((node) => node.getClientRects().length);

/** @param {Element | Range} node */
function boxOf(node, padding = 0) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return {
    x: x - padding,
    y: y - padding,
    width: width + 2 * padding,
    height: height + 2 * padding,
  };
}

/** Everything keeps its place in the window. @param {Element} element @param {[Element, string][]} plots */
function svgOf(element, plots) {
  const whole = boxOf(element, PADDING);
  const parts = [svgTag("rect", { ...whole, fill: theme.paper })];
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
  const { x, y, width, height } = whole;
  const root = { xmlns: "http://www.w3.org/2000/svg", viewBox: [x, y, width, height] };
  return svgTag("svg", { ...root, width, height }, parts.join("") + wordsOf(element));
}

/** @param {Element} plot @returns {Promise<[Element, string]>} */
async function plotMarkup(plot) {
  // An image cannot use the page's web font, so it is laid out in one of the system's.
  const [data, layout] = [Reflect.get(plot, "data"), Reflect.get(plot, "layout")];
  const figure = { data, layout: { ...layout, font: { ...layout.font, family: "sans-serif" } } };
  const options = {
    format: "svg",
    imageDataOnly: true,
    width: layout.width,
    height: layout.height,
  };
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
  const canvas = tag("canvas", {
    width: image.width * PNG_SCALE,
    height: image.height * PNG_SCALE,
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}
