// Sequential minimal optimisation, the algorithm by which the density paper trains its SVMs.
//
// It maximises Σ αᵢ − ½ ΣΣ αᵢ αⱼ yᵢ yⱼ K(xᵢ, xⱼ), where Σ αᵢ yᵢ = 0 and each αᵢ lies between 0 and its
// class's penalty, by changing two α at a time. The pair is chosen by the second-order rule of Fan,
// Chen and Lin (JMLR 2005).

const TOLERANCE = 1e-6; // in units of f, whose margins are at ±1
const STEPS_PER_BATCH = 250;

export class Smo {
  steps = 0;
  lowerB = -Infinity;
  upperB = Infinity;

  /**
   * @param {Float64Array[]} gram K(xᵢ, xⱼ), a row for each point.
   * @param {number[]} classes 1 or 0 for each point. Both must occur.
   * @param {number[]} penalties C− and C+.
   * @param {number[]} [start] Any guess at α, such as the answer to a similar problem.
   */
  constructor(gram, classes, penalties, start) {
    this.gram = gram;
    this.penalties = penalties;
    this.y = Float64Array.from(classes, (k) => 2 * k - 1);
    this.cap = Float64Array.from(classes, (k) => penalties[k]);
    this.alpha = this.cap.map((cap, i) => Math.min(start?.[i] ?? 0, cap));
    /** For each point, the intercept that would put it on its margin. */
    this.intercepts = new Float64Array(classes.length);
    this.allPoints = Int32Array.from(classes.keys());
    this.#balance();
    this.#recompute();
  }

  /** Whether no pair can improve the answer. */
  get converged() {
    return this.lowerB - this.upperB < TOLERANCE;
  }

  /** The intercept. Where a whole interval of them is optimal, its middle. */
  get b() {
    return (this.lowerB + this.upperB) / 2;
  }

  /** The score f(x) of each point. */
  get f() {
    const { b } = this;
    return this.y.map((y, i) => y - this.intercepts[i] + b);
  }

  /** Take up to `count` steps, and return the last: its pair, and their α before it. */
  step(count = 1, among = this.allPoints) {
    let last, move;
    while (count-- > 0 && (move = this.#improve(among))) last = move;
    this.#recompute();
    return last;
  }

  /** Take a millisecond or so of steps, leaving out points that can stay at 0 or at their cap. */
  runBatch() {
    const { intercepts, lowerB, upperB } = this;
    const activeSet = this.allPoints.filter((i) =>
      (this.#room(i, 1) > 0 && intercepts[i] >= upperB) ||
      (this.#room(i, -1) > 0 && intercepts[i] <= lowerB)
    );
    this.step(STEPS_PER_BATCH, activeSet);
  }

  /** How far αᵢyᵢ may rise (`way` is 1) or fall (−1). @param {number} i @param {number} way */
  #room(i, way) {
    return this.y[i] === way ? this.cap[i] - this.alpha[i] : this.alpha[i];
  }

  /** @param {number} i @param {number} way @param {number} length */
  #shift(i, way, length) {
    const { alpha, cap, y } = this;
    const moved = alpha[i] + way * y[i] * length;
    // Rounding must not leave a trace of room, which would pin the intercept.
    const epsilon = 1e-10 * cap[i];
    alpha[i] = moved < epsilon ? 0 : moved > cap[i] - epsilon ? cap[i] : moved;
  }

  /** Step with the best pair. For-of loops are slower here. @param {Int32Array} among */
  #improve(among) {
    const { gram, intercepts } = this;
    let i = -1, j = -1, highest = -Infinity, bestGain = 0, length = 0;
    for (let n = 0; n < among.length; n++) {
      const k = among[n];
      if (intercepts[k] > highest && this.#room(k, 1) > 0) highest = intercepts[i = k];
    }
    if (i < 0) return undefined;
    const row = gram[i];
    for (let n = 0; n < among.length; n++) {
      const k = among[n], slope = highest - intercepts[k];
      if (slope < TOLERANCE || this.#room(k, -1) <= 0) continue;
      const best = slope / Math.max(row[i] + gram[k][k] - 2 * row[k], 1e-12);
      if (slope * best <= bestGain) continue;
      bestGain = slope * best;
      length = best;
      j = k;
    }
    if (j < 0) return undefined;

    const before = [this.alpha[i], this.alpha[j]];
    length = Math.min(length, this.#room(i, 1), this.#room(j, -1));
    this.#shift(i, 1, length);
    this.#shift(j, -1, length);
    const other = gram[j];
    for (let n = 0; n < among.length; n++) {
      const k = among[n];
      intercepts[k] -= length * (row[k] - other[k]);
    }
    this.steps++;
    return { pair: [i, j], before };
  }

  /** Make Σ αᵢyᵢ zero, by the α that lie between their limits if they suffice. */
  #balance() {
    const { alpha, cap, y } = this;
    const sum = alpha.reduce((total, value, i) => total + value * y[i], 0);
    const between = this.allPoints.filter((i) => alpha[i] > 0 && alpha[i] < cap[i]);
    const way = -Math.sign(sum);
    let left = Math.abs(sum);
    for (const i of [...between, ...this.allPoints.filter((i) => y[i] !== way)]) {
      if (left <= 0) break;
      const length = Math.min(left, this.#room(i, way));
      this.#shift(i, way, length);
      left -= length;
    }
  }

  /** Work out each point's intercept afresh, and the bounds that they set on b. */
  #recompute() {
    const { alpha, gram, intercepts, y } = this;
    intercepts.set(y);
    alpha.forEach((value, i) => {
      const push = value * y[i], row = gram[i];
      if (!push) return;
      for (let k = 0; k < row.length; k++) intercepts[k] -= push * row[k];
    });
    [this.lowerB, this.upperB] = [-Infinity, Infinity];
    intercepts.forEach((value, i) => {
      if (this.#room(i, 1) > 0) this.lowerB = Math.max(this.lowerB, value);
      if (this.#room(i, -1) > 0) this.upperB = Math.min(this.upperB, value);
    });
  }
}
