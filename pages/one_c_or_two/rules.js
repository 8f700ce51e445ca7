// An SVM for each rule, kept up to date as the points and settings change.

import { Smo } from "./smo.js";

/**
 * @import { Dot } from "./clouds.js"
 * @typedef {{ C: number, kernel: string, ratio: number }} Fitting `ratio` is the free rule's.
 * @typedef {{ count: number, nearest: number, farthest: number, D: number }} Spread
 */

export const RULES = ["uniform", "count", "density", "free"];
// Fixed, so that moving one point does not change the kernel for all the others.
const RBF_GAMMA = 0.25;
const NO_SPREAD = 0.05; // as in pu_core/penalty.py

/** @type {Record<string, (a: number[], b: number[]) => number>} */
export const KERNELS = {
  linear: (a, b) => a[0] * b[0] + a[1] * b[1],
  rbf: (a, b) => Math.exp(-RBF_GAMMA * ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)),
};

/** Whether the density rule is defined. @param {Spread[]} spreads */
export function hasSpread(spreads) {
  return spreads.every(({ nearest, farthest }) => farthest - nearest > NO_SPREAD);
}

export class RuleSolver {
  /** @type {Dot[]} */
  dots = [];
  /** @type {Float64Array[]} */
  gram = [];
  /** @type {Fitting} */
  fitting = { C: 0, kernel: "", ratio: 1 };
  /** By rule. Empty while a class is missing. @type {Map<string, Smo>} */
  svms = new Map();
  /** Of the negatives and the positives around the uniform SVM. @type {Spread[]} */
  spreads = [];
  /** The C being solved for, on the way up to the one wanted. */
  #currentC = 0;
  /** Whether the spreads are those of the converged uniform SVM. Until then the last ones serve. */
  #measured = false;

  /**
   * Set a problem, to be solved from the answers to the last one. Return whether it is a new one.
   * @param {Dot[]} dots @param {Fitting} fitting
   */
  setProblem(dots, { C, kernel, ratio }) {
    const [before, last] = [this.dots, this.fitting];
    if (dots === before && kernel === last.kernel && C === last.C && ratio === last.ratio) {
      return false;
    }
    this.gram = gramOf(dots, kernel, kernel === last.kernel ? before : [], this.gram);
    [this.dots, this.fitting] = [dots, { C, kernel, ratio }];
    const twoClasses = new Set(dots.map(({ y }) => y)).size === 2;
    if (kernel !== last.kernel || !twoClasses) this.svms.clear();
    // With a linear kernel SMO needs steps in proportion to C, but few from a tenth of that C.
    const kept = new Set(before);
    const similar = this.svms.size && dots.filter((dot) => !kept.has(dot)).length <= 1;
    this.#currentC = kernel === "linear" ? Math.min(C, similar ? this.#currentC : 1) : C;
    if (twoClasses) this.#restart(RULES, before);
    return true;
  }

  get converged() {
    if (!this.svms.size) return true;
    return this.#currentC === this.fitting.C && this.#measured && !this.#unconverged().length;
  }

  /** @param {number} milliseconds Roughly how long to go on for. */
  work(milliseconds) {
    const end = performance.now() + milliseconds;
    while (!this.converged) {
      if (!this.#measured && this.svm("uniform").converged) {
        this.#measure();
        this.#restart(["density"]);
      } else if (!this.#unconverged().length) {
        this.#currentC = Math.min(10 * this.#currentC, this.fitting.C);
        this.#restart(RULES);
      }
      for (const svm of this.#unconverged()) svm.runBatch();
      if (performance.now() > end) break;
    }
  }

  /** @param {string} rule */
  svm(rule) {
    return /** @type {Smo} */ (this.svms.get(rule));
  }

  /** A rule's C+/C−. @param {string} rule */
  ratio(rule) {
    if (rule === "uniform") return 1;
    if (rule === "free") return this.fitting.ratio;
    const [negative, positive] = this.spreads;
    if (rule === "density" && hasSpread(this.spreads)) return positive.D / negative.D;
    return negative.count / positive.count;
  }

  /**
   * A rule's problem with every α at 0, or at the given shares of its cap.
   * @param {string} rule
   * @param {(dot: Dot) => number} share
   */
  problem(rule, share = () => 0, C = this.fitting.C) {
    const ratio = this.ratio(rule);
    const penalties = [1, ratio].map((weight) => (2 * C * weight) / (1 + ratio));
    const start = this.dots.map((dot) => share(dot) * penalties[dot.y]);
    return new Smo(this.gram, this.dots.map(({ y }) => y), penalties, start);
  }

  #countsHold() {
    return this.spreads.every(({ count }, y) =>
      count === this.dots.filter((dot) => dot.y === y).length
    );
  }

  #unconverged() {
    return [...this.svms.values()].filter((svm) => !svm.converged);
  }

  /**
   * @param {string[]} rules In the order of RULES.
   * @param {Dot[]} before The points of the last answers.
   */
  #restart(rules, before = this.dots) {
    for (const rule of rules) {
      const last = this.svms.get(rule);
      const shares = new Map(last && before.map(({ id }, i) => [id, last.alpha[i] / last.cap[i]]));
      this.svms.set(rule, this.problem(rule, ({ id }) => shares.get(id) ?? 0, this.#currentC));
      if (rule !== "uniform") continue;
      this.#measured = false;
      if (!last || !this.#countsHold()) this.#measure();
    }
  }

  /** The paper's equation 21. */
  #measure() {
    const { f, converged } = this.svm("uniform");
    this.#measured = converged;
    this.spreads = [0, 1].map((y) => {
      const distances = f.filter((_, i) => this.dots[i].y === y).map(Math.abs);
      const [nearest, farthest] = [Math.min(...distances), Math.max(...distances)];
      const count = distances.length;
      return { count, nearest, farthest, D: (farthest - nearest) / count };
    });
  }
}

/**
 * Return the kernel matrix of `dots`. A drag changes one row and one column of the last one.
 * @param {Dot[]} dots @param {string} kernel @param {Dot[]} before @param {Float64Array[]} last
 */
function gramOf(dots, kernel, before, last) {
  const kept = before.length === dots.length;
  const gram = kept ? last : dots.map(() => new Float64Array(dots.length));
  dots.forEach((dot, i) => {
    if (kept && dot === before[i]) return;
    dots.forEach(({ at }, j) => gram[i][j] = gram[j][i] = KERNELS[kernel](dot.at, at));
  });
  return gram;
}
