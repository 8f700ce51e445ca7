// Traces where a surface sampled on a grid crosses a level (marching squares).

import { clamp } from "./numbers.js";

/**
 * @import { Point } from "./numbers.js"
 * @typedef {{ x: number[], y: number[] }} Grid Values on it run along `x` first.
 * @typedef {{ point: Point, joined: Crossing[] }} Crossing
 */

/**
 * Return the curves, each a list of points. A closed one ends where it began.
 * @param {Grid} grid @param {ArrayLike<number>} values @param {number} level
 */
export function contours(grid, values, level) {
  // Curves that leave the grid are walked first, from one end; what remains is closed.
  const starts = crossingsOf(grid, values, level).sort((a, b) => a.joined.length - b.joined.length);
  const seen = new Set();
  const curves = [];
  for (const start of starts) {
    if (seen.has(start)) continue;
    const curve = [];
    /** @type {Crossing | undefined} */
    let at = start;
    for (; at; at = at.joined.find((next) => !seen.has(next))) {
      seen.add(at);
      curve.push(at.point);
    }
    curves.push(start.joined.length === 2 ? [...curve, start.point] : curve);
  }
  return curves;
}

/** @param {Grid} grid @param {ArrayLike<number>} values @param {number} level */
function crossingsOf(grid, values, level) {
  const width = grid.x.length;
  /** By the edge of the grid that each lies on. @type {Map<number, Crossing>} */
  const crossings = new Map();
  const above = (/** @type {number} */ i) => values[i] > level;
  const placeOf = (/** @type {number} */ i) => [grid.x[i % width], grid.y[Math.floor(i / width)]];
  /** @param {number[]} edge */
  const crossing = ([a, b]) => {
    const key = Math.min(a, b) * values.length + Math.max(a, b);
    const share = (level - values[a]) / (values[b] - values[a]);
    const point = placeOf(a).map((from, axis) => from + share * (placeOf(b)[axis] - from));
    const found = crossings.get(key) ?? { point, joined: [] };
    crossings.set(key, found);
    return found;
  };

  for (let i = 0; i < values.length - width; i++) {
    const side = above(i);
    const whole = side === above(i + 1) && side === above(i + width) &&
      side === above(i + 1 + width);
    if (whole || i % width === width - 1) continue;
    const cut = [i, i + 1, i + 1 + width, i + width]
      .map((corner, k, corners) => [corner, corners[(k + 1) % 4]])
      .filter(([a, b]) => above(a) !== above(b))
      .map(crossing);
    cut.forEach((end, k) => end.joined.push(cut[k ^ 1]));
  }
  return [...crossings.values()];
}

/**
 * Return the point on any of `curves` that is closest to `point`, if there is one.
 * @param {Point[][]} curves @param {Point} point
 */
export function closestOn(curves, [x, y]) {
  let found, least = Infinity;
  for (const curve of curves) {
    for (let i = 1; i < curve.length; i++) {
      const x0 = curve[i - 1][0], y0 = curve[i - 1][1];
      const dx = curve[i][0] - x0, dy = curve[i][1] - y0;
      const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      const squared = (x0 + along * dx - x) ** 2 + (y0 + along * dy - y) ** 2;
      if (squared < least) [found, least] = [[x0 + along * dx, y0 + along * dy], squared];
    }
  }
  return found;
}
