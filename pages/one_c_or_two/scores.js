// Evaluates a solved SVM at new points: its decision function, recall, precision and F1.

import { KERNELS } from "./rules.js";

/**
 * @import { Dot } from "./clouds.js"
 * @import { RuleSolver } from "./rules.js"
 * @import { Smo } from "./smo.js"
 */

/**
 * The w of a linear SVM.
 * @param {Smo} svm
 * @param {Dot[]} dots
 * @returns {[number, number]}
 */
export function weightsOf({ alpha, y }, dots) {
  /** @param {number} axis */
  const along = (axis) => dots.reduce((sum, { at }, i) => sum + alpha[i] * y[i] * at[axis], 0);
  return [along(0), along(1)];
}

/** Fixed places at which to work out f(x) in every frame. */
export class DecisionGrid {
  /** A point's RBF kernel with each place, kept until it moves. @type {WeakMap<Dot, Float64Array>} */
  #columns = new WeakMap();

  /** @param {number[][]} places */
  constructor(places) {
    this.places = places;
  }

  /**
   * @param {Smo} svm
   * @param {RuleSolver} solver The source of its points and kernel.
   */
  f(svm, { dots, fitting }) {
    const f = new Float64Array(this.places.length).fill(svm.b);
    if (fitting.kernel === "linear") {
      const [[across, up], { places }] = [weightsOf(svm, dots), this];
      for (let k = 0; k < f.length; k++) f[k] += across * places[k][0] + up * places[k][1];
      return f;
    }
    dots.forEach((dot, i) => {
      const push = svm.alpha[i] * svm.y[i];
      if (!push) return;
      const column = this.#columns.get(dot) ?? f.map((_, k) => KERNELS.rbf(dot.at, this.places[k]));
      this.#columns.set(dot, column);
      for (let k = 0; k < f.length; k++) f[k] += push * column[k];
    });
    return f;
  }
}

/**
 * Recall, precision and F1 of flagging the points whose f is above 0.
 * @param {{ y: number }[]} dots
 * @param {ArrayLike<number>} f
 */
export function scoresOf(dots, f) {
  let [positives, flagged, found] = [0, 0, 0];
  dots.forEach(({ y }, i) => {
    positives += y;
    flagged += Number(f[i] > 0);
    found += Number(f[i] > 0) * y;
  });
  return {
    recall: found / (positives || 1),
    precision: found / (flagged || 1),
    f1: (2 * found) / (positives + flagged || 1),
  };
}
