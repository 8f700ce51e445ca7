// Small arithmetic, and unpacking the arrays that pu_core/studies/packing.py packs.

/** @typedef {number[]} Point [x, y], and whatever its owner keeps after them. */

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * Write a number as Python does. `toFixed` alone rounds an exact tie up, where Python takes the
 * even digit.
 * @param {number} value @param {number} digits
 */
export function fixed(value, digits) {
  const isTie = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  const even = 2 * Math.round(value * 10 ** digits / 2) / 10 ** digits;
  return (isTie ? even : value).toFixed(digits);
}

/** @param {ArrayLike<number>} flat @returns {Point[]} */
export const pairs = (flat) =>
  Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);

/** @param {string} text */
export function unpackBytes(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** Return the flat array that pack_floats was given. @param {string} text */
export const unpackFloats = (text) => new Float32Array(unpackBytes(text).buffer);

/**
 * Return a function from a flat index to the boolean that pack_flags was given.
 * @param {string} text @returns {(i: number) => boolean}
 */
export function unpackFlags(text) {
  const bytes = unpackBytes(text);
  return (i) => (bytes[i >> 3] & (128 >> (i & 7))) !== 0;
}
