// The rules side by side: a table of their counts, and their precision against recall.

import { find, setText, tag } from "../kit/static/dom.js";
import { drawSwatch } from "../kit/static/pen.js";
import { Stage } from "../kit/static/stage.js";
import { whole } from "../kit/static/swarm.js";
import { theme } from "../kit/static/theme.js";

/**
 * @import { Pen } from "../kit/static/pen.js"
 * @import { Choice, Scene, Setting, Tally } from "./tally.js"
 */

/** @param {string | number} rule */
export const ruleStroke = (rule) => ({
  colour: theme.ruleColours[rule] ?? theme.highlight,
  dash: theme.ruleDashes[rule] ?? "dashdot",
  width: 2,
});

/** A rule at its own threshold is a disc, and at any other a diamond. @param {Setting} setting */
const markOf = ({ ratio, cut_off }) => ({
  colour: ruleStroke(ratio).colour,
  symbol: cut_off === 0 ? "circle" : "diamond",
  outline: theme.paper,
  size: 11,
});

/** Return recall and precision. @param {number[]} counts */
const pointOf = ([, fp, fn, tp]) => [tp / (tp + fn), tp / (tp + fp || 1)];

export class RulePanel {
  /** @type {Tally | undefined} */
  #tally;

  /** @param {HTMLElement} element @param {(setting: Setting) => void} chosen */
  constructor(element, chosen) {
    this.element = element;
    this.chosen = chosen;
    this.curve = new Stage(find(element, ".curve"), { paint: (pen) => this.#paint(pen) });
  }

  /** @param {Scene} scene */
  layOut({ choices, missCost, words }) {
    const body = find(this.element, "tbody");
    const focused = [...body.children].findIndex((row) => row.contains(document.activeElement));
    body.replaceChildren(...choices.map((choice) => this.#row(choice)));
    body.children[focused]?.querySelector("button")?.focus();
    setText(find(this.element, "thead th:last-child"), missCost ? "cost" : "F1");
    setText(find(this.element, ".curves"), words.curves);
    const axis = { range: [0, 1], dtick: 0.5, showgrid: true };
    this.curve.setAxes({
      x: { ...axis, title: "Recall" },
      y: { ...axis, title: "Precision" },
      margin: { l: 46, r: 10, t: 9, b: 40 },
      bleed: 9,
    });
  }

  /** @param {Tally} tally */
  show(tally) {
    this.#tally = tally;
    this.element.querySelectorAll("tbody button").forEach((button, i) => {
      button.ariaCurrent = `${tally.isAt(tally.scene.choices[i].setting)}`;
    });
    this.curve.draw();
  }

  /** @param {Choice} choice */
  #row({ setting, name, remark, counts: [, alarm, missed, found], merit, range }) {
    const swatch = drawSwatch(tag("canvas"), (pen) => {
      if (setting.cut_off === 0) pen.path([[-1, 0], [1, 0]], ruleStroke(setting.ratio));
      pen.markers([[0, 0]], markOf(setting));
    });
    const button = tag("button", {}, swatch, name, tag("small", {}, remark));
    return tag(
      "tr",
      { onclick: () => this.chosen(setting) },
      tag("th", { scope: "row" }, button),
      ...[found, missed, alarm].map((count) => tag("td", {}, whole(count))),
      tag("td", {}, tag("b", {}, merit), tag("small", {}, range)),
    );
  }

  /** @param {Pen} pen */
  #paint(pen) {
    if (!this.#tally) return;
    const { scene, counts } = this.#tally;
    this.curve.layer("rules", [scene], (still) => {
      for (const [rule, points] of Object.entries(scene.curves).reverse()) {
        still.path(points, ruleStroke(rule));
      }
    });
    for (const { counts, setting } of scene.choices.toReversed()) {
      pen.markers([pointOf(counts)], markOf(setting));
    }
    pen.markers([pointOf(counts)], { colour: theme.ink, size: 17, hollow: true });
  }
}
