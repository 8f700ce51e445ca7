// Traces where a surface sampled on a grid crosses a level (marching squares).

import { clamp } from "../kit/static/numbers.js";

/** `values` runs along `grid.x` first. Return the curves, each a list of points. */
export function contours(grid, values, level) {
  const width = grid.x.length;
  const crossings = new Map(); // a grid edge -> its point, and the crossings joined to it

  const crossing = (a, b) => {
    const key = Math.min(a, b) * values.length + Math.max(a, b);
    if (!crossings.has(key)) {
      const share = (level - values[a]) / (values[b] - values[a]);
      const between = (axis, i, j) => axis[i] + share * (axis[j] - axis[i]);
      const x = between(grid.x, a % width, b % width);
      const y = between(grid.y, Math.floor(a / width), Math.floor(b / width));
      crossings.set(key, { point: [x, y], joined: [] });
    }
    return crossings.get(key);
  };

  for (let row = 0; row < grid.y.length - 1; row++) {
    for (let i = row * width; i < (row + 1) * width - 1; i++) {
      const corners = [i, i + 1, i + 1 + width, i + width];
      const cut = corners
        .map((corner, k) => [corner, corners[(k + 1) % 4]])
        .filter(([a, b]) => values[a] > level !== values[b] > level)
        .map(([a, b]) => crossing(a, b));
      cut.forEach((end, k) => end.joined.push(cut[k ^ 1]));
    }
  }

  // Curves that leave the grid are walked first, from one end; what remains is closed.
  const starts = [...crossings.values()].sort((a, b) => a.joined.length - b.joined.length);
  const seen = new Set();
  const curves = [];
  for (const start of starts) {
    if (seen.has(start)) continue;
    const curve = [];
    for (let at = start; at; at = at.joined.find((next) => !seen.has(next))) {
      seen.add(at);
      curve.push(at.point);
    }
    curves.push(start.joined.length === 2 ? [...curve, start.point] : curve);
  }
  return curves;
}

/** Return the point on any of `curves` that is closest to [x, y], or undefined. */
export function closestOn(curves, [x, y]) {
  let [found, least] = [undefined, Infinity];
  for (const curve of curves) {
    for (let i = 1; i < curve.length; i++) {
      const [[x0, y0], [x1, y1]] = [curve[i - 1], curve[i]];
      const [dx, dy] = [x1 - x0, y1 - y0];
      const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      const point = [x0 + along * dx, y0 + along * dy];
      const distance = Math.hypot(point[0] - x, point[1] - y);
      if (distance < least) [found, least] = [point, distance];
    }
  }
  return found;
}
