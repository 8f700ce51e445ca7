// The playground's text: its numbers, the working of a rule, and why a boundary is missing.

import { hasSpread } from "./rules.js";

/**
 * @import { RuleSolver, Spread } from "./rules.js"
 * @typedef {(string | [above: string, below: string])[]} Line Words and fractions.
 */

export const CLASS_NAMES = /** @type {const} */ (["negative", "positive"]);
/** @type {Record<string, string>} */
export const RULE_NAMES = {
  uniform: "No weighting",
  count: "Count weights",
  density: "Density weights",
  free: "Your own",
};

/** @param {number} value */
export function figures(value, digits = 3) {
  return String(Number(value.toPrecision(digits)));
}

/**
 * How a rule comes to its penalties.
 * @param {RuleSolver} solver @param {string} rule @returns {Line[]}
 */
export function workingOf(solver, rule) {
  const [negative, positive] = solver.spreads;
  const ratio = figures(solver.ratio(rule));
  /** @type {Line} */
  const byCount = [
    "C+/C− =",
    ["negatives", "positives"],
    "=",
    [`${negative.count}`, `${positive.count}`],
    `= ${ratio}`,
  ];
  /** @type {Record<string, Line[]>} */
  const lines = {
    uniform: [["Both classes pay the same: C+/C− = 1."]],
    count: [["The smaller class pays more."], byCount],
    density: hasSpread(solver.spreads) ? densityWorking(negative, positive) : [
      ["A class has almost no spread around the unweighted boundary, so the counts stand in."],
      byCount,
    ],
    free: [],
  };
  const [minus, plus] = solver.svm(rule).penalties.map((penalty) => figures(penalty));
  return [...lines[rule], [`So C+ = ${plus} and C− = ${minus}.`]];
}

/**
 * Every number has the fewest digits with which the next follows by hand.
 * @param {Spread} negative @param {Spread} positive @returns {Line[]}
 */
function densityWorking(negative, positive) {
  const ratio = figures(positive.D / negative.D);
  const digits = fewest(3, (n) => {
    return figures(+figures(positive.D, n) / +figures(negative.D, n)) === ratio;
  });
  /** @param {string} name @param {Spread} spread @returns {Line} */
  const room = (name, { farthest, nearest, count, D }) => {
    const places = fewest(2, (n) => {
      const byHand = (+farthest.toFixed(n) - +nearest.toFixed(n)) / count;
      return figures(byHand, digits) === figures(D, digits);
    });
    const difference = `${farthest.toFixed(places)} − ${nearest.toFixed(places)}`;
    return [`${name} =`, [difference, `${count}`], `= ${figures(D, digits)}`];
  };
  return [
    ["More room per point, D, means a higher price."],
    ["D = (farthest − nearest) ÷ count"],
    room("D+", positive),
    room("D−", negative),
    ["C+/C− =", ["D+", "D−"], `= ${ratio}`],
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
  const missing = CLASS_NAMES.filter((_, y) => !solver.dots.some((dot) => dot.y === y));
  if (missing.length) {
    return `A boundary needs both classes. Add a ${missing.join(" and a ")} point.`;
  }
  return CLASS_NAMES.flatMap((name, y) => {
    const oneSided = rules.filter((rule) => solver.svm(rule).f.every((f) => Number(f > 0) === y));
    if (!oneSided.length) return [];
    const names = new Intl.ListFormat("en-GB").format(oneSided.map((rule) => RULE_NAMES[rule]));
    return `${names}: no boundary between the points, as the SVM calls every one ${name}.`;
  }).join(" ");
}
