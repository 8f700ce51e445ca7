// The numbers beside the playground: a row of scores for each rule, and the chosen rule's working.

import { drawLegend } from "../kit/static/pen.js";
import { theme } from "../kit/static/theme.js";

const RULE_NAMES = { uniform: "Uniform", count: "Count", density: "Density", free: "Your own" };
export const CLASS_NAMES = ["negative", "positive"];

export function ruleStyle(rule, width) {
  const colour = theme.ruleColours[rule] ?? theme.highlight;
  return { colour, dash: theme.ruleDashes[rule] ?? "dashdot", width };
}

export function figures(value) {
  return String(Number(value.toPrecision(3)));
}

function tag(name, ...children) {
  const element = document.createElement(name);
  element.append(...children);
  return element;
}

function fraction(above, below) {
  return Object.assign(tag("span", tag("span", above), tag("span", below)), { className: "fraction" });
}

export class Panel {
  constructor(root, choose) {
    this.root = root;
    this.rows = Object.keys(RULE_NAMES).map((rule) => {
      const name = Object.assign(tag("ul"), { className: "legend" });
      const button = Object.assign(tag("button", name), { type: "button", onclick: () => choose(rule) });
      const cells = Array.from({ length: 4 }, () => tag("td"));
      const row = tag("tr", Object.assign(tag("th", button), { scope: "row" }), ...cells);
      row.dataset.rule = rule;
      root.querySelector("tbody").append(row);
      return { rule, name, button, cells };
    });
  }

  update(data, chosen) {
    const fitted = chosen in data.rules;
    const fresh = data.freshRows.toLocaleString("en");
    this.root.querySelector("caption").textContent = `Scores on ${fresh} fresh points. Pick a rule:`;
    this.root.querySelector("table").hidden = !fitted;
    this.root.querySelector(".working").replaceChildren(...(fitted ? working(data, chosen) : []));
    this.hint(hintFor(data, chosen));
    if (!fitted) return;

    const best = Math.max(...Object.values(data.rules).map(({ f1 }) => f1)).toFixed(2);
    for (const { rule, name, button, cells } of this.rows) {
      const { ratio, recall, precision, f1 } = data.rules[rule];
      drawLegend(name, [[RULE_NAMES[rule], (pen) => pen.line([0, 1], 0, ruleStyle(rule, 3))]]);
      button.setAttribute("aria-pressed", rule === chosen);
      [figures(ratio), ...[recall, precision, f1].map((score) => score.toFixed(2))].forEach(
        (text, i) => (cells[i].textContent = text),
      );
      cells[3].classList.toggle("best", f1 > 0 && f1.toFixed(2) === best);
    }
  }

  hint(words) {
    Object.assign(this.root.querySelector(".hint"), { textContent: words, hidden: !words });
  }
}

function hintFor({ points, rules }, chosen) {
  const missing = CLASS_NAMES.filter((_, y) => !points.y.includes(y));
  if (missing.length) {
    return `A boundary needs both classes. Add a ${missing.join(" and a ")} point, or pick a preset above.`;
  }
  return rules[chosen].converged ? "" : "This SVM did not converge. Lower C.";
}

function working({ rules, spreads, hasSpread }, chosen) {
  const [negative, positive] = spreads;
  const { ratio, penalties } = rules[chosen];
  const result = (...steps) => tag("p", "C+/C− =", ...steps, tag("strong", figures(ratio)));
  const byCount = result(
    fraction("negatives", "positives"), "=", fraction(`${negative.count}`, `${positive.count}`), "=",
  );
  const room = (name, { farthest, nearest, count, D }) =>
    tag("p", `${name} =`, fraction("farthest − nearest", "count"), "=",
      fraction(`${farthest.toFixed(2)} − ${nearest.toFixed(2)}`, `${count}`), `= ${figures(D)}`);
  const lines = {
    uniform: [tag("p", "Both classes pay the same."), result()],
    count: [tag("p", "The smaller class pays more."), byCount],
    density: hasSpread
      ? [
          tag("p", "More room per point (D) means a higher price."),
          room("D+", positive),
          room("D−", negative),
          result(fraction("D+", "D−"), "="),
        ]
      : [tag("p", "A class has no spread around the uniform boundary, so the counts stand in."), byCount],
    free: [tag("p", "Set this ratio in the sidebar."), result()],
  };
  return [...lines[chosen], tag("p", `So C+ = ${figures(penalties[1])} and C− = ${figures(penalties[0])}.`)];
}
