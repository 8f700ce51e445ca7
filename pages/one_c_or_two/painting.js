// The playground's picture: points, boundaries, and the chosen rule's margins and slack.

import { closestOn, contours } from "../kit/static/contours.js";
import { clamp } from "../kit/static/numbers.js";
import { drawLegend } from "../kit/static/pen.js";
import { theme } from "../kit/static/theme.js";
import { CLASS_NAMES, EXTENT } from "./clouds.js";

/**
 * @import { Pen } from "../kit/static/pen.js"
 * @import { Dot } from "./clouds.js"
 * @import { RuleSolver } from "./rules.js"
 * @import { Smo } from "./smo.js"
 */

// Curves are traced on a grid that covers the picture at any shape of window. A plane needs only
// its corners.
const GRID_LINES = Array.from({ length: 71 }, (_, i) => 0.3 * (i - 35));
const FINE = gridOf(GRID_LINES, GRID_LINES.slice(10, -10));
const CORNERS = gridOf([-40, 40], [-40, 40]);

/** @param {number[]} x @param {number[]} y */
function gridOf(x, y) {
  return { x, y, places: y.flatMap((up) => x.map((across) => [across, up])) };
}

/** @param {string} rule */
export function ruleStyle(rule, width = 3) {
  const colour = theme.ruleColours[rule] ?? theme.highlight;
  return { colour, dash: theme.ruleDashes[rule] ?? "dashdot", width };
}

/** @param {number} y */
export function classStyle(y) {
  const name = CLASS_NAMES[y];
  return { colour: theme[name], symbol: theme.symbols[name] };
}

/** @param {number} size */
function ringStyle(size) {
  return { colour: "transparent", outline: theme.ink, size: 1.55 * size, alpha: 0.6 };
}

/** @param {Element} list @param {string} rule */
export function showLegend(list, rule) {
  const neutral = { colour: theme.guide, symbol: theme.symbols.negative };
  const ringed = [{ ...neutral, size: 8 }, ringStyle(9)];
  drawLegend(list, [
    ["positive", { ...classStyle(1), size: 10 }],
    ["negative", { ...classStyle(0), size: 10 }],
    ["support vector", { ...neutral, size: 14 }],
    ["α at C+ or C−", (pen) => ringed.forEach((style) => pen.markers([[0, 0]], style))],
    ["margin", (pen) => pen.line([1, 0], 0, { colour: ruleStyle(rule).colour, width: 1.2 })],
    ["slack", { colour: theme.positive, width: 1.2 }],
  ]);
}

/**
 * Draw an SVM's boundary and, on request, its margins and each point's slack.
 * @param {Pen} pen @param {RuleSolver} solver @param {string} rule @param {Smo} svm
 */
export function paintBoundary(pen, solver, rule, svm, { margins = true, slack = true }) {
  const w = solver.weights(svm);
  if (w && Math.hypot(...w) < 1e-3) return; // flat: its slope is rounding
  const grid = w ? CORNERS : FINE;
  const surface = solver.decisions(svm, grid.places);
  if (margins) {
    const [{ colour }, { b, f }] = [ruleStyle(rule), svm];
    const curves = [-1, 1].map((level) => contours(grid, surface, level));
    if (w) pen.band(w, -1 - b, 1 - b, { colour, alpha: 0.1 });
    for (const curve of curves.flat()) pen.path(curve, { colour, width: 1.2 });
    solver.dots.forEach(({ at, y }, i) => {
      const end = slack && svm.y[i] * f[i] < 0.999 && closestOn(curves[y], at);
      if (end) pen.path([at, end], { colour: classStyle(y).colour, width: 1.2, alpha: 0.45 });
    });
  }
  for (const curve of contours(grid, surface, 0)) pen.path(curve, ruleStyle(rule, margins ? 4 : 3));
}

/** Draw each point as large as its α. @param {Pen} pen @param {Dot[]} dots @param {Smo} [svm] */
export function paintDots(pen, dots, svm) {
  const largest = Math.max(...svm?.alpha ?? []);
  const extras = dots.map((_, i) =>
    svm?.alpha[i] ? Math.ceil(6 * Math.sqrt(svm.alpha[i] / largest)) : 0
  );
  const scale = clamp(pen.xScale / 38, 0.75, 1.6);
  const mostlyPositive = 2 * dots.filter(({ y }) => y).length > dots.length;
  // The larger class goes underneath. Points of one size are drawn together, which is far quicker.
  for (const y of mostlyPositive ? [1, 0] : [0, 1]) {
    for (let extra = 0; extra <= 6; extra++) {
      const members = [...dots.keys()].filter((i) => dots[i].y === y && extras[i] === extra);
      const size = scale * (7 + extra);
      const look = extra || !svm ? { outline: theme.paper } : { alpha: 0.55 };
      const capped = members.filter((i) => svm && svm.alpha[i] === svm.cap[i]);
      pen.markers(members.map((i) => dots[i].at), { ...classStyle(y), size, ...look });
      pen.markers(capped.map((i) => dots[i].at), ringStyle(size));
    }
  }
}

/**
 * Name the two points of each class whose distances from the unweighted boundary give D.
 * @param {Pen} pen @param {RuleSolver} solver
 */
export function paintExtremes(pen, solver) {
  const distances = solver.svm("uniform").f.map(Math.abs);
  const inOrder = [...distances.keys()].sort((i, j) => distances[i] - distances[j]);
  const classes = [0, 1].map((y) =>
    inOrder.map((i) => solver.dots[i]).filter((dot) => dot.y === y)
  );
  for (const [words, end] of Object.entries({ nearest: 0, farthest: -1 })) {
    const pair = classes.map((members) => members.slice(end)[0].at);
    pair.forEach((at, y) => {
      if (classes[y].length < 2) return;
      // The two may lie close together, so their labels part up and down, but keep off the edges.
      const isUp = Math.abs(at[1]) < 3 ? at[1] > pair[1 - y][1] : at[1] < 0;
      const reach = EXTENT[0] - 34 / pen.xScale;
      const label = [clamp(at[0], -reach, reach), at[1] + (isUp ? 30 : -30) / pen.yScale];
      pen.path([at, label], { colour: theme.ink, width: 1.2 });
      pen.markers([at], { ...classStyle(y), size: 11, outline: theme.ink });
      pen.text(label, `${words} ${y ? "+" : "−"}`, { align: "center" });
    });
  }
}
