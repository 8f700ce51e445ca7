// The playground's picture: points, boundaries, and the chosen rule's margins and slack.

import { closestOn, contours } from "../kit/static/contours.js";
import { clamp } from "../kit/static/numbers.js";
import { theme } from "../kit/static/theme.js";
import { DecisionGrid, weightsOf } from "./scores.js";
import { CLASS_NAMES } from "./words.js";

/**
 * @import { Point } from "../kit/static/numbers.js"
 * @import { Marker, Paint, Pen } from "../kit/static/pen.js"
 * @import { Dot } from "./clouds.js"
 * @import { RuleSolver } from "./rules.js"
 * @import { Smo } from "./smo.js"
 */

// Curves are traced on a grid that covers the picture at any shape of window. A plane needs only
// its corners.
const [FINE, CORNERS] = [
  [[10.5, 71], [7.5, 51]],
  [[40, 2], [40, 2]],
].map((axes) => {
  const [x, y] = axes.map(([half, length]) =>
    Array.from({ length }, (_, i) => half * (2 * i / (length - 1) - 1))
  );
  return { x, y, decisions: new DecisionGrid(y.flatMap((up) => x.map((across) => [across, up]))) };
});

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

/** @param {string} rule @returns {[string, Paint][]} */
export function legendOf(rule) {
  /** @param {Marker[]} styles @returns {Paint} */
  const marker = (...styles) => (pen) => styles.forEach((style) => pen.markers([[0, 0]], style));
  const neutral = { colour: theme.guide, symbol: theme.symbols.negative };
  return [
    ["positive", marker({ ...classStyle(1), size: 10 })],
    ["negative", marker({ ...classStyle(0), size: 10 })],
    ["support vector", marker({ ...neutral, size: 14 })],
    ["α at C+ or C−", marker({ ...neutral, size: 8 }, ringStyle(9))],
    ["margin", (pen) => pen.line([1, 0], 0, { colour: ruleStyle(rule).colour, width: 1.2 })],
    ["slack", (pen) => pen.line([0, 1], 0, { ...classStyle(1), width: 1.2 })],
  ];
}

/**
 * Draw an SVM's boundary and, on request, its margins and each point's slack.
 * @param {Pen} pen @param {RuleSolver} solver @param {string} rule @param {Smo} svm
 */
export function paintBoundary(pen, solver, rule, svm, { margins = false, slack = false } = {}) {
  const w = solver.fitting.kernel === "linear" ? weightsOf(svm, solver.dots) : undefined;
  if (w && Math.hypot(...w) < 1e-3) return; // flat: its slope is rounding
  const grid = w ? CORNERS : FINE;
  const surface = grid.decisions.f(svm, solver);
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

/** Draw the points, each as large as its α. @param {Pen} pen @param {Dot[]} dots @param {Smo} [svm] */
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
 * Name the two points of each class whose distances from the uniform boundary give D.
 * @param {Pen} pen @param {RuleSolver} solver
 */
export function paintExtremes(pen, solver) {
  const distances = solver.svm("uniform").f.map(Math.abs);
  const inOrder = [...distances.keys()].sort((i, j) => distances[i] - distances[j]);
  const { width, height, margin } = pen.frame;
  for (const y of [0, 1]) {
    const members = inOrder.map((i) => solver.dots[i]).filter((dot) => dot.y === y);
    if (members.length < 2) continue;
    const ends = { nearest: members[0].at, farthest: members[members.length - 1].at };
    for (const [words, at] of Object.entries(ends)) {
      // The nearest points of both classes lie close together, so their labels part up and down.
      const [px, py] = pen.toPixels(at);
      const label = pen.toData([
        clamp(px, margin.l + 38, width - margin.r - 38),
        clamp(py + (y ? -30 : 30), margin.t + 11, height - margin.b - 11),
      ]);
      pen.path([at, label], { colour: theme.ink, width: 1.2 });
      pen.markers([at], { ...classStyle(y), size: 11, outline: theme.ink });
      pen.text(label, `${words} ${y ? "+" : "−"}`, { align: "center" });
    }
  }
}
