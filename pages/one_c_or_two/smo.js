// Sequential minimal optimisation, the algorithm by which the density paper trains its SVMs.
//
// It maximises Σ αᵢ − ½ ΣΣ αᵢ αⱼ yᵢ yⱼ K(xᵢ, xⱼ), where Σ αᵢ yᵢ = 0 and each αᵢ lies between 0 and its
// class's penalty, by changing two α at a time. The pair is chosen by the second-order rule of Fan,
// Chen and Lin (JMLR 2005).

const TOLERANCE = 1e-6; // in units of f, whose margins are at ±1
const STEPS_PER_BURST = 250;

export class Smo {
  steps = 0;
  floor = -Infinity;
  ceiling = Infinity;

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
    this.wish = new Float64Array(classes.length);
    this.everyone = Int32Array.from(classes.keys());
    this.#balance();
    this.#recount();
  }

  /** Whether no pair can improve the answer. */
  get settled() {
    return this.floor - this.ceiling < TOLERANCE;
  }

  /** The intercept. Where a whole interval of them is optimal, its middle. */
  get b() {
    return (this.floor + this.ceiling) / 2;
  }

  /** The score f(x) of each point. */
  get f() {
    const { b } = this;
    return this.y.map((y, i) => y - this.wish[i] + b);
  }

  /** Take `count` steps, and return the last: its pair, and their α before it. None once settled. */
  step(count = 1) {
    let last;
    while (count-- > 0) last = this.#improve(this.everyone) ?? last;
    this.#recount();
    return last;
  }

  /** Take a millisecond or so of steps, leaving out points that are content at 0 or at their cap. */
  burst() {
    const { wish, floor, ceiling } = this;
    const restless = this.everyone.filter((i) =>
      (this.#room(i, 1) > 0 && wish[i] >= ceiling) || (this.#room(i, -1) > 0 && wish[i] <= floor)
    );
    for (let n = 0; n < STEPS_PER_BURST && this.#improve(restless); n++);
    this.#recount();
  }

  /**
   * How far αᵢyᵢ may rise (`way` is 1) or fall (−1).
   * @param {number} i
   * @param {number} way
   */
  #room(i, way) {
    return this.y[i] === way ? this.cap[i] - this.alpha[i] : this.alpha[i];
  }

  /**
   * @param {number} i
   * @param {number} way
   * @param {number} length
   */
  #shift(i, way, length) {
    const { alpha, cap, y } = this;
    const moved = alpha[i] + way * y[i] * length;
    // Rounding must not leave a sliver of room, which would pin the intercept.
    const sliver = 1e-10 * cap[i];
    alpha[i] = moved < sliver ? 0 : moved > cap[i] - sliver ? cap[i] : moved;
  }

  /** @param {Int32Array} among */
  #improve(among) {
    const { gram, wish } = this;
    let i = -1, j = -1, highest = -Infinity, bestGain = 0, length = 0;
    for (let n = 0; n < among.length; n++) {
      const k = among[n];
      if (wish[k] > highest && this.#room(k, 1) > 0) highest = wish[i = k];
    }
    if (i < 0) return undefined;
    const row = gram[i];
    for (let n = 0; n < among.length; n++) {
      const k = among[n], slope = highest - wish[k];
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
      wish[k] -= length * (row[k] - other[k]);
    }
    this.steps++;
    return { pair: [i, j], before };
  }

  /** Make Σ αᵢyᵢ zero, by the α that lie between their limits if they suffice. */
  #balance() {
    const { alpha, cap, y } = this;
    const sum = alpha.reduce((total, value, i) => total + value * y[i], 0);
    const between = this.everyone.filter((i) => alpha[i] > 0 && alpha[i] < cap[i]);
    const way = -Math.sign(sum);
    let left = Math.abs(sum);
    for (const i of [...between, ...this.everyone.filter((i) => y[i] !== way)]) {
      if (left <= 0) break;
      const length = Math.min(left, this.#room(i, way));
      this.#shift(i, way, length);
      left -= length;
    }
  }

  /** Work out every wish afresh, and the limits that they set on the intercept. */
  #recount() {
    const { alpha, gram, wish, y } = this;
    wish.set(y);
    alpha.forEach((value, i) => {
      const push = value * y[i], row = gram[i];
      if (push) { for (let k = 0; k < row.length; k++) wish[k] -= push * row[k]; }
    });
    [this.floor, this.ceiling] = [-Infinity, Infinity];
    wish.forEach((value, i) => {
      if (this.#room(i, 1) > 0) this.floor = Math.max(this.floor, value);
      if (this.#room(i, -1) > 0) this.ceiling = Math.min(this.ceiling, value);
    });
  }
}
