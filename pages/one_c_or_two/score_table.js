// The playground's numbers and words: each rule's scores, its working, and why it has no boundary.

import { find, setText, tag } from "../kit/static/dom.js";
import { fixed } from "../kit/static/numbers.js";
import { drawLegend } from "../kit/static/pen.js";
import { CLASS_NAMES, FRESH_ROWS } from "./clouds.js";
import { ruleStyle } from "./painting.js";
import { RULE_NAMES, RULES } from "./rules.js";

/**
 * @import { RuleSolver } from "./rules.js"
 * @typedef {{ places: number[][], positives: number }} Fresh Points to score on, positives first.
 */

/** Write a number to so many significant figures. @param {number} value */
export const figures = (value, digits = 3) => String(Number(value.toPrecision(digits)));

export class ScoreTable {
  /** @type {Fresh} */
  fresh = { places: [], positives: 0 };

  /** @param {HTMLElement} element @param {(rule: string) => void} choose */
  constructor(element, choose) {
    this.working = find(element, ".working");
    setText(find(element, ".fresh"), FRESH_ROWS.toLocaleString("en"));
    this.rows = RULES.map((rule) => {
      const name = tag("ul", { className: "legend" });
      drawLegend(name, [[RULE_NAMES[rule], ruleStyle(rule)]]);
      const button = tag("button", { type: "button", onclick: () => choose(rule) }, name);
      const cells = Array.from({ length: 4 }, () => tag("td"));
      const row = tag("tr", {}, tag("th", { scope: "row" }, button), ...cells);
      row.dataset.rule = rule;
      find(element, "tbody").append(row);
      return { rule, button, cells };
    });
  }

  /** @param {RuleSolver} solver @param {string} chosen */
  show(solver, chosen) {
    const scores = RULES.map((rule) => scoresOf(solver, rule, this.fresh));
    const best = fixed(Math.max(...scores.map(({ f1 }) => f1)), 2);
    this.rows.forEach(({ rule, button, cells: [ratio, ...cells] }, row) => {
      const { recall, precision, f1 } = scores[row];
      button.ariaPressed = `${rule === chosen}`;
      setText(ratio, figures(solver.ratio(rule)));
      [recall, precision, f1].forEach((score, i) => setText(cells[i], fixed(score, 2)));
      cells[2].classList.toggle("best", f1 > 0 && fixed(f1, 2) === best);
    });
    setText(this.working, workingOf(solver, chosen).join("\n"));
  }
}

/** @param {RuleSolver} solver @param {string} rule @param {Fresh} fresh */
export function scoresOf(solver, rule, { places, positives }) {
  const f = solver.decisions(solver.svm(rule), places);
  const [found, flagged] = [f.subarray(0, positives), f].map((some) =>
    some.reduce((count, value) => count + Number(value > 0), 0)
  );
  const f1 = (2 * found) / (positives + flagged);
  return { recall: found / positives, precision: found / (flagged || 1), f1 };
}

/** Work out a rule's C+ and C−, in lines. @param {RuleSolver} solver @param {string} rule */
export function workingOf(solver, rule) {
  const [negatives, positives] = solver.spreads.map(({ count }) => count);
  const ratio = figures(solver.ratio(rule));
  const byCount = `C+/C− = negatives ÷ positives = ${negatives} ÷ ${positives} = ${ratio}`;
  const noSpread =
    "A class has almost no spread around the unweighted boundary, so counts stand in.";
  const lines = {
    uniform: ["Both classes pay the same: C+/C− = 1."],
    count: ["The smaller class pays more.", byCount],
    density: solver.hasSpread ? densityWorking(solver, ratio) : [noSpread, byCount],
  }[rule] ?? [];
  const [minus, plus] = solver.svm(rule).penalties.map((penalty) => figures(penalty));
  return [...lines, `So C+ = ${plus} and C− = ${minus}.`];
}

/**
 * Every number has the fewest digits with which the next follows by hand.
 * @param {RuleSolver} solver @param {string} ratio
 */
function densityWorking({ spreads }, ratio) {
  const [negative, positive] = spreads.map(({ D }) => D);
  const digits = fewest(3, (n) => figures(+figures(positive, n) / +figures(negative, n)) === ratio);
  const [minus, plus] = spreads.map(({ farthest, nearest, count, D }) => {
    const byHand = (/** @type {number} */ n) => (+fixed(farthest, n) - +fixed(nearest, n)) / count;
    const places = fewest(2, (n) => figures(byHand(n), digits) === figures(D, digits));
    return `(${fixed(farthest, places)} − ${fixed(nearest, places)}) ÷ ${count} = ${
      figures(D, digits)
    }`;
  });
  return [
    "More room per point, D, means a higher price.",
    "D = (farthest − nearest) ÷ count",
    `D+ = ${plus}`,
    `D− = ${minus}`,
    `C+/C− = D+ ÷ D− = ${ratio}`,
  ];
}

/** @param {number} digits @param {(digits: number) => boolean} suffice */
function fewest(digits, suffice) {
  while (digits < 12 && !suffice(digits)) digits++;
  return digits;
}

/**
 * Say why any of `rules` draws no line between the points. Empty if all do.
 * @param {RuleSolver} solver @param {string[]} rules
 */
export function whyNoBoundary(solver, rules) {
  const missing = CLASS_NAMES.filter((_, y) => !solver.spreads[y].count).join(" and a ");
  if (missing) return `A boundary needs both classes. Add a ${missing} point.`;
  return CLASS_NAMES.flatMap((name, y) => {
    const oneSided = rules.filter((rule) => solver.svm(rule).f.every((f) => Number(f > 0) === y));
    if (!oneSided.length) return [];
    const names = new Intl.ListFormat("en-GB").format(oneSided.map((rule) => RULE_NAMES[rule]));
    return `${names}: no boundary between the points, as the SVM calls every one ${name}.`;
  }).join(" ");
}
