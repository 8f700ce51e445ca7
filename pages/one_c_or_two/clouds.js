// Two round Gaussian clouds, cut off at the edge of the picture.

import { uniformStream } from "./random.js";

/**
 * @typedef {object} Clouds The settings that decide the sample.
 * @property {number} positives
 * @property {number} negatives
 * @property {number} positive_spread
 * @property {number} negative_spread
 * @property {number} gap
 * @property {number} seed
 *
 * @typedef {object} Dot A point of either class. To move it is to replace it.
 * @property {string} id Outlasts a move.
 * @property {[number, number]} at
 * @property {number} y 1 or 0.
 */

export const EXTENT = [7, 4.5]; // points lie within ± this
export const FRESH_ROWS = 3000;

/**
 * The points to fit, positives first.
 * @param {Clouds} clouds
 * @returns {Dot[]}
 */
export function trainingDots(clouds) {
  return draw(clouds, clouds.positives, clouds.negatives, 0).map((dot) => placed(dot, dot.at));
}

/**
 * Other points from the same clouds, in the same shares, on which to score.
 * @param {Clouds} clouds
 */
export function freshDots(clouds) {
  const exact = FRESH_ROWS * (clouds.positives / (clouds.positives + clouds.negatives));
  const positives = exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact); // half to even
  return draw(clouds, positives, FRESH_ROWS - positives, 1);
}

/**
 * Put a point as near to `at` as a link can hold: within the picture, and to two decimals.
 * @param {{ id: string, y: number }} dot
 * @param {number[]} at
 * @returns {Dot}
 */
export function placed({ id, y }, at) {
  const [x1, x2] = EXTENT.map((half, i) => +Math.max(-half, Math.min(half, at[i])).toFixed(2));
  return { id, at: [x1, x2], y };
}

/**
 * Each class has its own random numbers, so a slider adds points or stretches them and never
 * reshuffles them.
 * @param {Clouds} clouds
 * @param {number} positives
 * @param {number} negatives
 * @param {number} stream
 * @returns {Dot[]}
 */
function draw(clouds, positives, negatives, stream) {
  return [1, 0].flatMap((y) => {
    const next = uniformStream([clouds.seed, stream, 1 - y]);
    const spread = y ? clouds.positive_spread : clouds.negative_spread;
    const [across, up] = [(y - 0.5) * clouds.gap, 0].map((centre, i) => {
      const [low, high] = [-1, 1].map((side) => normalShare((side * EXTENT[i] - centre) / spread));
      return () => centre + spread * normalQuantile(low + next() * (high - low));
    });
    const length = y ? positives : negatives;
    return Array.from({ length }, (_, i) => ({ id: `${y}:${i}`, at: [across(), up()], y }));
  });
}

/** @param {number} z */
function normalDensity(z) {
  return Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
}

/** The share of a standard normal below z: ½ + φ(z)(z + z³/3 + z⁵/(3·5) + …). @param {number} z */
export function normalShare(z) {
  if (Math.abs(z) > 8) return Number(z > 0);
  let sum = 0;
  for (let term = z, n = 3; sum + term !== sum; term *= z * z / n, n += 2) sum += term;
  return 0.5 + normalDensity(z) * sum;
}

/**
 * The inverse of `normalShare`, by Newton's method, which from 0 never overshoots.
 * @param {number} share
 */
export function normalQuantile(share) {
  let z = 0;
  for (let move = 1; Math.abs(move) > 1e-6; z += move) {
    move = (share - normalShare(z)) / normalDensity(z);
  }
  return z;
}
