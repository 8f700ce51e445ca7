// The numbers beside the playground: a row of scores for each rule, and the chosen rule's working.

import { find, setText, tag } from "../kit/static/dom.js";
import { fixed } from "../kit/static/numbers.js";
import { drawLegend } from "../kit/static/pen.js";
import { FRESH_ROWS, freshDots } from "./clouds.js";
import { ruleStyle } from "./painting.js";
import { RULES } from "./rules.js";
import { DecisionGrid, scoresOf } from "./scores.js";
import { figures, RULE_NAMES, workingOf } from "./words.js";

/**
 * @import { Clouds, Dot } from "./clouds.js"
 * @import { RuleSolver } from "./rules.js"
 */

export class Scoreboard {
  /** @type {Dot[]} */
  #fresh = [];
  #decisions = new DecisionGrid([]);
  #written = "";

  /** @param {HTMLElement} element @param {(rule: string) => void} choose */
  constructor(element, choose) {
    this.working = find(element, ".working");
    const fresh = FRESH_ROWS.toLocaleString("en");
    setText(find(element, "small span"), `Scores on ${fresh} fresh points.`);
    this.rows = RULES.map((rule) => {
      const name = tag("ul", { className: "legend" });
      const button = tag("button", { type: "button", onclick: () => choose(rule) }, name);
      const cells = Array.from({ length: 4 }, () => tag("td"));
      const row = tag("tr", {}, tag("th", { scope: "row" }, button), ...cells);
      row.dataset.rule = rule;
      find(element, "tbody").append(row);
      return { rule, name, button, cells };
    });
  }

  /** @param {Clouds} clouds */
  scoreOn(clouds) {
    this.#fresh = freshDots(clouds);
    this.#decisions = new DecisionGrid(this.#fresh.map(({ at }) => at));
  }

  /** @param {string} chosen */
  drawNames(chosen) {
    for (const { rule, name, button } of this.rows) {
      drawLegend(name, [[RULE_NAMES[rule], (pen) => pen.line([0, 1], 0, ruleStyle(rule))]]);
      button.ariaPressed = `${rule === chosen}`;
    }
  }

  /** @param {RuleSolver} solver @param {string} chosen */
  show(solver, chosen) {
    const scores = RULES.map((rule) =>
      scoresOf(this.#fresh, this.#decisions.f(solver.svm(rule), solver))
    );
    const best = fixed(Math.max(...scores.map(({ f1 }) => f1)), 2);
    this.rows.forEach(({ rule, cells }, row) => {
      const { recall, precision, f1 } = scores[row];
      const texts = [
        figures(solver.ratio(rule)),
        ...[recall, precision, f1].map((n) => fixed(n, 2)),
      ];
      cells.forEach((cell, i) => setText(cell, texts[i]));
      cells[3].classList.toggle("best", f1 > 0 && texts[3] === best);
    });

    const lines = workingOf(solver, chosen);
    if (this.#written === lines.join()) return;
    this.#written = lines.join();
    this.working.replaceChildren(...lines.map((line) => tag("p", {}, ...line.map(written))));
  }
}

/** @param {string | string[]} part */
function written(part) {
  if (typeof part === "string") return part;
  const [above, bar, below] = [part[0], "", part[1]].map((words) => tag("span", {}, words));
  return tag("span", { className: "fraction" }, above, bar, below);
}
