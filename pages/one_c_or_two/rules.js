// An SVM for each rule, kept up to date as the points and settings change.

import { Smo } from "./smo.js";

/**
 * @import { Dot } from "./clouds.js"
 * @typedef {{ C: number, kernel: string, ratio: number }} Fitting `ratio` is the free rule's.
 */

/** @type {Record<string, string>} */
export const RULE_NAMES = {
  uniform: "No weighting",
  count: "Count weights",
  density: "Density weights",
  free: "Your own",
};
export const RULES = Object.keys(RULE_NAMES);
// Fixed, so that moving one point does not change the kernel for all the others.
const RBF_GAMMA = 0.25;
const NO_SPREAD = 0.05; // as in pu_core/penalty.py

/** @type {Record<string, (a: number[], b: number[]) => number>} */
const KERNELS = {
  linear: (a, b) => a[0] * b[0] + a[1] * b[1],
  rbf: (a, b) => Math.exp(-RBF_GAMMA * ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)),
};

/**
 * For each list of places, a point's kernel with all of them, kept until that point moves.
 * @type {WeakMap<number[][], WeakMap<Dot, Float64Array>>}
 */
const rbfColumns = new WeakMap();

export class RuleSolver {
  /** @type {Dot[]} */
  dots = [];
  /** @type {Float64Array[]} */
  gram = [];
  /** @type {Fitting} */
  fitting = { C: 0, kernel: "", ratio: 1 };
  /** By rule. Empty while a class is missing. @type {Map<string, Smo>} */
  svms = new Map();
  /** The C being solved for, on the way up to the one wanted. */
  #currentC = 0;
  /** Each class's |f| under the last unweighted SVM to converge. */
  #distances = [[0], [0]];
  /** Whether those are of the present problem. */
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
    // A drag changes only one row and one column of the kernel matrix.
    const reuse = kernel === last.kernel && dots.length === before.length;
    const gram = this.gram = reuse ? this.gram : dots.map(() => new Float64Array(dots.length));
    dots.forEach((dot, i) => {
      if (reuse && dot === before[i]) return;
      dots.forEach(({ at }, j) => gram[i][j] = gram[j][i] = KERNELS[kernel](dot.at, at));
    });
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
        const distances = [...this.svm("uniform").f].map(Math.abs);
        this.#distances = [0, 1].map((y) => distances.filter((_, i) => this.dots[i].y === y));
        this.#restart(["density"]);
        this.#measured = true;
      } else if (!this.#unconverged().length) {
        this.#currentC = Math.min(10 * this.#currentC, this.fitting.C);
        this.#restart(RULES);
      }
      for (const svm of this.#unconverged()) svm.runBatch();
      if (performance.now() > end) break;
    }
  }

  /** The paper's equation 21, for the negatives and the positives. */
  get spreads() {
    return this.#distances.map((distances, y) => {
      const [nearest, farthest] = [Math.min(...distances), Math.max(...distances)];
      const count = this.dots.filter((dot) => dot.y === y).length;
      return { count, nearest, farthest, D: (farthest - nearest) / count };
    });
  }

  /** Whether the density rule is defined. */
  get hasSpread() {
    return this.spreads.every(({ nearest, farthest }) => farthest - nearest > NO_SPREAD);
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
    if (rule === "density" && this.hasSpread) return positive.D / negative.D;
    return negative.count / positive.count;
  }

  /**
   * A rule's problem with every α at 0, or at the given shares of its cap.
   * @param {string} rule @param {(dot: Dot) => number} share
   */
  problem(rule, share = () => 0, C = this.fitting.C) {
    const ratio = this.ratio(rule);
    const penalties = [1, ratio].map((weight) => (2 * C * weight) / (1 + ratio));
    const start = this.dots.map((dot) => share(dot) * penalties[dot.y]);
    return new Smo(this.gram, this.dots.map(({ y }) => y), penalties, start);
  }

  /** Return an SVM's w, if the kernel is linear. @param {Smo} svm */
  weights({ alpha, y }) {
    if (this.fitting.kernel !== "linear") return undefined;
    const along = (/** @type {number} */ axis) =>
      this.dots.reduce((sum, { at }, i) => sum + alpha[i] * y[i] * at[axis], 0);
    return [along(0), along(1)];
  }

  /** Return f(x) at each of `places`. @param {Smo} svm @param {number[][]} places */
  decisions(svm, places) {
    const [f, w] = [new Float64Array(places.length).fill(svm.b), this.weights(svm)];
    if (w) return f.map((b, k) => b + w[0] * places[k][0] + w[1] * places[k][1]);
    const columns = rbfColumns.get(places) ?? new WeakMap();
    rbfColumns.set(places, columns);
    this.dots.forEach((dot, i) => {
      const push = svm.alpha[i] * svm.y[i];
      if (!push) return;
      const column = columns.get(dot) ?? f.map((_, k) => KERNELS.rbf(dot.at, places[k]));
      columns.set(dot, column);
      for (let k = 0; k < f.length; k++) f[k] += push * column[k];
    });
    return f;
  }

  #unconverged() {
    return [...this.svms.values()].filter((svm) => !svm.converged);
  }

  /** @param {string[]} rules @param {Dot[]} before The points of the last answers. */
  #restart(rules, before = this.dots) {
    this.#measured = false;
    for (const rule of rules) {
      const last = this.svms.get(rule);
      const shares = new Map(last && before.map(({ id }, i) => [id, last.alpha[i] / last.cap[i]]));
      this.svms.set(rule, this.problem(rule, ({ id }) => shares.get(id) ?? 0, this.#currentC));
    }
  }
}
