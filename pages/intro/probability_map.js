// One picture of the intro: the points, a learner's score as shading, and its boundary.

import { contours } from "../kit/static/contours.js";
import { tag } from "../kit/static/dom.js";
import { clamp, pairs, unpackBytes, unpackFloats } from "../kit/static/numbers.js";
import { drawLegend, Pen } from "../kit/static/pen.js";
import { theme } from "../kit/static/theme.js";

/**
 * The shapes that frames.py sends.
 * @import { Grid } from "../kit/static/contours.js"
 * @import { Marker } from "../kit/static/pen.js"
 * @typedef {{ marks: string, surface?: string,
 *   answer?: Record<"found" | "hidden" | "alarms" | "f1", number> }} Frame
 * @typedef {typeof MARKS[number]} Mark
 */

const DEEPEST_SHADE = 0.44;
// As frames.py numbers them, from bottom to top.
const MARKS = /** @type {const} */ (["unlabelled", "negative", "alarm", "missed", "positive"]);

/** @param {Mark} mark @returns {Marker} */
export function markStyle(mark, scale = 1) {
  const { positive, negative, unlabelled, symbols, paper } = theme;
  const style = {
    positive: { colour: positive, symbol: symbols.positive, size: 10, outline: paper },
    negative: { colour: negative, symbol: symbols.negative, size: 7, outline: paper },
    unlabelled: { colour: unlabelled, size: 6 },
    missed: { colour: paper, symbol: symbols.positive, size: 9, outline: theme.ink },
    alarm: { colour: negative, symbol: symbols.negative, size: 9, outline: theme.ink },
  }[mark];
  return { ...style, size: style.size * scale };
}

/** Return how a frame shows each point. @param {Frame} frame */
export const marksOf = (frame) => [...unpackBytes(frame.marks)].map((number) => MARKS[number]);

/**
 * Name each of `marks`, and if a learner has `answered` also its shading and its boundary.
 * @param {Element} list @param {Partial<Record<Mark, string>>} marks @param {boolean} answered
 */
export function showLegend(list, marks, answered) {
  /** @type {Parameters<typeof drawLegend>[1]} */
  const entries = Object.entries(marks)
    .map(([mark, words]) => [words, markStyle(/** @type {Mark} */ (mark), 1.15)]);
  const shading = { colour: theme.positive, alpha: DEEPEST_SHADE };
  if (answered) entries.push(["score", shading], ["boundary", { colour: theme.learner, width: 3 }]);
  drawLegend(list, entries);
}

/** Return axes with no ticks, round all the points. @param {number[]} extent @param {string[]} titles */
export function axesOf(extent, titles = []) {
  const [x, y] = extent.map((half, i) => {
    return { title: titles[i], range: [-half - 0.1, half + 0.1], ticks: "", showticklabels: false };
  });
  return { x, y };
}

/**
 * Draw frame number `time`, or a blend of the two frames that it lies between.
 * @param {Pen} pen @param {Grid} grid @param {string} points @param {Frame[]} frames
 * @param {number} time
 */
export function paintFrames(pen, grid, points, frames, time) {
  const [from, to, share] = [frames[Math.floor(time)], frames[Math.ceil(time)], time % 1];
  const blank = new Uint8Array(grid.x.length * grid.y.length);
  const [before, after] = [from, to].map(({ surface }) => surface ? unpackBytes(surface) : blank);
  const probabilities = [...before].map((byte, i) => (byte + share * (after[i] - byte)) / 255);
  shade(pen, grid, probabilities);

  const scale = clamp(pen.xScale / 65, 0.8, 1.35);
  const places = pairs(unpackFloats(points));
  const [was, is] = [from, to].map(marksOf);
  // The points change one after another, in an order that looks random.
  const marks = places.map((_, i) => ((i * 0.618) % 1 < share ? is[i] : was[i]));
  for (const mark of MARKS) {
    pen.markers(places.filter((_, i) => marks[i] === mark), markStyle(mark, scale));
  }
  // Log-odds change evenly across the boundary, so it traces smoothly on a coarse grid.
  const odds = probabilities.map((p) => Math.log((p + 0.01) / (1.01 - p)));
  for (const curve of contours(grid, odds, 0)) pen.path(curve, { colour: theme.learner, width: 3 });
}

/** Stretch an image of one pixel a grid node. @param {Pen} pen @param {Grid} grid @param {number[]} probabilities */
function shade(pen, { x, y }, probabilities) {
  const { canvas, context } = new Pen(tag("canvas", { width: x.length, height: y.length }));
  context.fillStyle = theme.positive;
  probabilities.forEach((probability, i) => {
    context.globalAlpha = probability;
    context.fillRect(i % x.length, y.length - 1 - Math.floor(i / x.length), 1, 1);
  });
  const [across, up] = [(x[1] - x[0]) / 2, (y[1] - y[0]) / 2];
  const [right, top] = [x[x.length - 1] + across, y[y.length - 1] + up];
  pen.image(canvas, [x[0] - across, top], [right, y[0] - up], DEEPEST_SHADE);
}
