// Traces where a surface sampled on a grid crosses a level (marching squares).

import { clamp } from "./numbers.js";

/**
 * @import { Point } from "./numbers.js"
 * @typedef {{ x: number[], y: number[] }} Grid Values on it run along `x` first.
 */

/**
 * Return the curves, each a list of points. A closed one ends where it began.
 * @param {Grid} grid @param {ArrayLike<number>} values @param {number} level
 */
export function contours(grid, values, level) {
  const [width, n] = [grid.x.length, values.length];
  const above = (/** @type {number} */ i) => values[i] > level;
  const placeOf = (/** @type {number} */ i) => [grid.x[i % width], grid.y[Math.floor(i / width)]];
  // An edge that a curve crosses is one number, made of its end above the level and its end below.
  const edgeOf = (/** @type {number[]} */ [a, b]) => above(a) ? a * n + b : b * n + a;
  const crossingOn = (/** @type {number} */ edge) => {
    const [a, b] = [Math.floor(edge / n), edge % n];
    const share = (level - values[a]) / (values[b] - values[a]);
    return placeOf(a).map((from, axis) => from + share * (placeOf(b)[axis] - from));
  };

  // From the edge by which a curve enters a cell, to that by which it leaves.
  const onward = new Map();
  for (let i = 0; i < n - width; i++) {
    const count = +above(i) + +above(i + 1) + +above(i + width) + +above(i + 1 + width);
    if (count === 0 || count === 4 || i % width === width - 1) continue;
    const cut = [i, i + 1, i + 1 + width, i + width]
      .map((corner, k, corners) => [corner, corners[(k + 1) % 4]])
      .filter(([a, b]) => above(a) !== above(b));
    cut.forEach((ends, k) => above(ends[1]) && onward.set(edgeOf(ends), edgeOf(cut[k ^ 1])));
  }

  // Curves that leave the grid are walked first, from their start; what remains is closed.
  const reached = new Set(onward.values());
  const starts = [...onward.keys()].sort((a, b) => +reached.has(a) - +reached.has(b));
  return starts.flatMap((start) => {
    const edges = [start];
    while (onward.has(edges.at(-1))) {
      edges.push(onward.get(edges.at(-1)));
      onward.delete(edges.at(-2));
    }
    return edges.length > 1 ? [edges.map(crossingOn)] : [];
  });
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
