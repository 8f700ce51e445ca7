// Reads a list of settings as JSON, and prints what the playground's scripts make of each.

import { freshPoints } from "../../pages/one_c_or_two/clouds.js";
import { EditedSample } from "../../pages/one_c_or_two/edits.js";
import { RuleSolver } from "../../pages/one_c_or_two/rules.js";
import { scoresOf } from "../../pages/one_c_or_two/score_table.js";

// One solver serves them all, so that each starts from the answer before it, as on the page.
const solver = new RuleSolver();
const answers = [];
for (const settings of await new Response(Deno.stdin.readable).json()) {
  const sample = new EditedSample();
  sample.draw(settings);
  sample.text = settings.edits;
  const { dots } = sample;
  const fresh = freshPoints(settings);
  solver.setProblem(dots, settings);
  solver.work(60_000);
  const rules = [...solver.svms].map(([rule, svm]) => [rule, {
    ratio: solver.ratio(rule),
    penalties: svm.penalties,
    alpha: [...svm.alpha],
    f: [...svm.f],
    w: solver.weights(svm),
    ...scoresOf(solver, rule, fresh),
  }]);
  const [X, y] = [dots.map(({ at }) => at), dots.map(({ y }) => y)];
  answers.push({ X, y, converged: solver.converged, rules: Object.fromEntries(rules) });
}
console.log(JSON.stringify(answers));
