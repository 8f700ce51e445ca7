import assert from "node:assert/strict";

import { closestOn, contours } from "../../pages/kit/static/contours.js";
import { normalCdf, normalQuantile, trainingDots } from "../../pages/one_c_or_two/clouds.js";
import { EditedSample } from "../../pages/one_c_or_two/edits.js";
import { uniformStream } from "../../pages/one_c_or_two/random.js";
import { RULES, RuleSolver } from "../../pages/one_c_or_two/rules.js";
import { Smo } from "../../pages/one_c_or_two/smo.js";
import { narrate } from "../../pages/one_c_or_two/watch.js";
import { figures, whyNoBoundary, workingOf } from "../../pages/one_c_or_two/score_table.js";

const CLOUDS = {
  positives: 15,
  negatives: 105,
  positive_spread: 1.8,
  negative_spread: 1.8,
  gap: 3.6,
  seed: 0,
};

/** @param {number} a @param {number} b */
const near = (a, b, within = 1e-9) => assert.ok(Math.abs(a - b) < within, `${a} is not ${b}`);

/** @param {Partial<typeof CLOUDS>} clouds @param {number} C @param {string} kernel */
function solved(clouds, C, kernel) {
  const solver = new RuleSolver();
  solver.setProblem(trainingDots({ ...CLOUDS, ...clouds }), { C, kernel, ratio: 1 });
  solver.work(Infinity);
  return solver;
}

/** Points on a line: 0 is negative and 2 is positive. @param {number[]} penalties */
const twoPoints = (penalties) =>
  new Smo([Float64Array.of(0, 0), Float64Array.of(0, 4)], [0, 1], penalties);

Deno.test("one step solves two points, and says why it stopped", () => {
  const [free, capped] = [twoPoints([1, 1]), twoPoints([0.1, 1])];
  free.step();
  assert.deepEqual([...free.alpha, ...free.f, free.converged], [0.5, 0.5, -1, 1, true]);
  capped.step();
  assert.deepEqual([...capped.alpha], [0.1, 0.1]);
  near(capped.f[1], 1);

  const svm = solved({}, 1, "linear").problem("density");
  const move = svm.step();
  assert.ok(move);
  assert.deepEqual(move.before, [0, 0]);
  assert.match(narrate(svm, move).join(" "), /^Step 1.*opposite classes, so both α rise alike/);
});

Deno.test("from any start, every step keeps α feasible, and stepping ends where batches do", () => {
  const [solver, next] = [solved({ negatives: 30 }, 3, "rbf"), uniformStream([1])];
  const svm = solver.problem("count", () => 2 * next());
  do {
    near(svm.alpha.reduce((sum, alpha, i) => sum + alpha * svm.y[i], 0), 0);
    assert.ok(svm.alpha.every((alpha, i) => alpha >= 0 && alpha <= svm.cap[i]));
  } while (svm.step());
  solver.svm("count").f.forEach((f, i) => near(svm.f[i], f, 1e-4));
});

Deno.test("a long solve hands control back, and says that it is not done", () => {
  const solver = new RuleSolver();
  solver.setProblem(trainingDots({ ...CLOUDS, positives: 200 }), {
    C: 1000,
    kernel: "rbf",
    ratio: 1,
  });
  solver.work(0);
  assert.deepEqual([solver.converged, solver.svm("uniform").steps], [false, 250]);
});

Deno.test("the density rule's working holds by hand", () => {
  for (const kernel of ["linear", "rbf"]) {
    for (const [positives, C] of [[40, 0.1], [30, 0.3], [15, 1], [60, 10]]) {
      const lines = workingOf(solved({ positives }, C, kernel), "density").slice(2, 5);
      const [plus, minus, [ratio]] = lines.map((line) => line.match(/[\d.]+/g) ?? []);
      for (const [farthest, nearest, count, D] of [plus, minus]) {
        const lastDigit = 10 ** -D.split(".")[1].length;
        near((+farthest - +nearest) / +count, +D, Math.min(lastDigit / 2, +D / 200) + 1e-12);
      }
      assert.equal(figures(+plus[3] / +minus[3]), ratio);
    }
  }
});

Deno.test("with almost no spread, density weights say that the counts stand in", () => {
  const solver = solved({ positives: 5 }, 0.01, "rbf");
  assert.match(workingOf(solver, "density").join(), /almost no spread/);
  assert.equal(solver.ratio("density"), 21);
});

Deno.test("a missing boundary is explained", () => {
  const words = whyNoBoundary(solved({ positives: 5 }, 0.01, "rbf"), RULES);
  assert.match(words, /^No weighting and Your own: no boundary .* negative\.$/);
  assert.equal(whyNoBoundary(solved({}, 1, "linear"), RULES), "");
});

Deno.test("edits keep to their points while the sample shrinks and grows", () => {
  const sample = new EditedSample();
  sample.draw(CLOUDS);
  sample.text = "d14_d15_n1.5y-2";
  sample.checkpoint();
  sample.move(sample.dots[0], [99, 0.126]);
  sample.draw({ ...CLOUDS, positives: 10, seed: 1 });
  assert.equal(sample.text, "d0_d10_n1.5y-2_p7y0.13");
  assert.equal(sample.dots.length, 115);
  sample.undo();
  sample.draw(CLOUDS);
  assert.equal(sample.text, "d14_d15_n1.5y-2");
});

Deno.test("the normal distribution matches its tables", () => {
  near(normalCdf(-1), 0.15865525393145707);
  near(normalQuantile(0.975), 1.959963984540054);
  near(normalQuantile(1e-7), -5.199337582192817, 1e-6);
});

Deno.test("a cone's contour is a closed circle, and a plane's an open line", () => {
  const axis = Array.from({ length: 21 }, (_, i) => i / 5 - 2);
  const grid = { x: axis, y: axis };
  const [circle, ...more] = contours(
    grid,
    axis.flatMap((y) => axis.map((x) => Math.hypot(x, y))),
    1.1,
  );
  assert.deepEqual([circle[0], more], [circle.at(-1), []]);
  for (const point of circle) near(Math.hypot(...point), 1.1, 0.01);
  const lines = contours({ x: [0, 4], y: [0, 2] }, [0, 4, 0, 4], 1);
  assert.deepEqual(lines, [[[1, 0], [1, 2]]]);
  assert.deepEqual([closestOn(lines, [3, 0.5]), closestOn([], [0, 0])], [[1, 0.5], undefined]);
});
