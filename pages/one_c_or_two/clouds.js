// Two round Gaussian clouds, cut off at the edge of the picture.

import { clamp, fixed } from "../kit/static/numbers.js";
import { uniformStream } from "./random.js";

/**
 * @typedef {{ positives: number, negatives: number, positive_spread: number,
 *   negative_spread: number, gap: number, seed: number }} Clouds What decides the sample.
 * @typedef {{ id: string, at: number[], y: number }} Dot A point of the class `y`, 1 or 0. A move
 *   replaces it by another with the same id.
 */

export const CLASS_NAMES = /** @type {const} */ (["negative", "positive"]);
export const EXTENT = [7, 4.5]; // points lie within ± this
export const FRESH_ROWS = 3000;

/** Return the points to fit, positives first. @param {Clouds} clouds */
export function trainingDots(clouds) {
  return draw(clouds, 0).map((dot) => placed(dot, dot.at));
}

/** Return other points from the same clouds, on which to score. @param {Clouds} clouds */
export function freshPoints(clouds) {
  const share = clouds.positives / (clouds.positives + clouds.negatives);
  const positives = Number(fixed(FRESH_ROWS * share, 0));
  const dots = draw({ ...clouds, positives, negatives: FRESH_ROWS - positives }, 1);
  return { places: dots.map(({ at }) => at), positives };
}

/**
 * Put a point as near to `at` as a link can hold: within the picture, and to two decimals.
 * @param {Dot} dot @param {number[]} at @returns {Dot}
 */
export function placed(dot, at) {
  return { ...dot, at: EXTENT.map((half, i) => +clamp(at[i], -half, half).toFixed(2)) };
}

/**
 * Each class has its own random numbers, so a slider adds points or stretches them and never
 * reshuffles them.
 * @param {Clouds} clouds @param {number} stream @returns {Dot[]}
 */
function draw(clouds, stream) {
  return [1, 0].flatMap((y) => {
    const next = uniformStream([clouds.seed, stream, 1 - y]);
    const spread = y ? clouds.positive_spread : clouds.negative_spread;
    const [across, up] = [(y - 0.5) * clouds.gap, 0].map((centre, i) => {
      const [low, high] = [-1, 1].map((side) => normalCdf((side * EXTENT[i] - centre) / spread));
      return () => centre + spread * normalQuantile(low + next() * (high - low));
    });
    const length = y ? clouds.positives : clouds.negatives;
    return Array.from({ length }, (_, i) => ({ id: `${y}:${i}`, at: [across(), up()], y }));
  });
}

/** @param {number} z */
function normalDensity(z) {
  return Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
}

/** The share of a standard normal below z: ½ + φ(z)(z + z³/3 + z⁵/(3·5) + …). @param {number} z */
export function normalCdf(z) {
  if (Math.abs(z) > 8) return Number(z > 0);
  let sum = 0;
  for (let term = z, n = 3; sum + term !== sum; term *= z * z / n, n += 2) sum += term;
  return 0.5 + normalDensity(z) * sum;
}

/** Invert `normalCdf` by Newton's method, which from 0 never overshoots. @param {number} share */
export function normalQuantile(share) {
  let z = 0;
  for (let move = 1; Math.abs(move) > 1e-6; z += move) {
    move = (share - normalCdf(z)) / normalDensity(z);
  }
  return z;
}
