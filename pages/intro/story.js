// A step of the story: its words, its one action, and the picture that answers.

import { find, setText } from "../kit/static/dom.js";
import { drawLegend } from "../kit/static/pen.js";
import { Playback } from "../kit/static/playback.js";
import { Stage } from "../kit/static/stage.js";
import { theme } from "../kit/static/theme.js";
import { legendOf, paintFrames } from "./probability_map.js";

/**
 * @import { Pen } from "../kit/static/pen.js"
 * @import { Frame } from "./probability_map.js"
 * @import { Data } from "./intro.js"
 * @typedef {Record<"name" | "title" | "text" | "action" | "result", string> &
 *   { frames: Frame[], margin?: { w: number[], b: number } }} Step
 */

export class StoryView {
  /** @type {{ data: Data, step: Step } | undefined} */
  #shown;
  #legend = "";

  /** @param {HTMLElement} element @param {() => void} next @param {() => void} pressed */
  constructor(element, next, pressed) {
    this.element = element;
    this.clock = new Playback(find(element, ".clock"), { draw: () => this.#draw() });
    this.stage = new Stage(find(element, ".stage"), { paint: (pen) => this.#paint(pen) });
    // One button does the action and then moves on, so a whole story is one key or one spot.
    find(element, "[name=act]").onclick = () => {
      if (this.clock.time === this.clock.rounds) return next();
      if (this.clock.playing) this.clock.jump(this.clock.rounds);
      else this.clock.play();
      pressed();
    };
    find(element, "[name=again]").onclick = () => this.clock.play();
  }

  /** @param {Data} data @param {Step} step @param {boolean} done Whether its button was pressed. */
  show(data, step, done) {
    const same = step.name === this.#shown?.step.name;
    [this.#shown, this.#legend] = [{ data, step }, ""];
    this.clock.rounds = step.frames.length - 1;
    setText(find(this.element, ".title"), step.title);
    setText(find(this.element, ".text"), step.text);
    if (same && done && this.clock.playing) this.#draw();
    else this.clock.jump(done ? this.clock.rounds : 0);
    const [x, y] = ["Amount paid →", "Distance from home →"].map((title, i) => {
      const half = data.limits.extent[i] + 0.1;
      return { title, range: [-half, half], ticks: "", showticklabels: false };
    });
    this.stage.setAxes({ x, y, margin: { l: 26, r: 2, t: 2, b: 26 } });
  }

  #draw() {
    if (!this.#shown) return;
    const { element, clock: { time, playing } } = this;
    const { data, step } = this.#shown;
    const done = time === this.clock.rounds;
    const onward = step === data.story.steps.at(-1) ? "Now try it yourself →" : "Next →";
    setText(find(element, "[name=act]"), done ? onward : step.action);
    find(element, "[name=again]").hidden = !done;
    setText(find(element, ".result"), done && !playing ? step.result : "");
    this.stage.draw();

    const { known, answer } = step.frames[Math.round(time)];
    const marks = known === null ? { positive: "fraud", negative: "honest" } : {
      positive: "known fraud",
      unlabelled: "unlabelled",
      ...(answer && answer.found < answer.hidden && { missed: "missed fraud" }),
      ...(answer?.alarms && { alarm: "false alarm" }),
    };
    const entries = legendOf(marks, answer && "score");
    const legend = entries.map(([words]) => words).join();
    if (legend !== this.#legend) drawLegend(find(element, ".legend"), entries);
    this.#legend = legend;
  }

  /** @param {Pen} pen */
  #paint(pen) {
    if (!this.#shown) return;
    const [{ data, step: { frames, margin } }, { time }] = [this.#shown, this.clock];
    paintFrames(pen, data.grid, data.story.points, frames, time);
    if (!margin) return;
    const [{ w, b }, { x: [left], y: [bottom, top] }] = [margin, pen.frame];
    pen.band(w, -1 - b, 1 - b, { colour: theme.band });
    const low = bottom + 0.25;
    pen.text([-(b + w[1] * low) / w[0], low], "the margin", { size: 16, align: "center" });
    const round = Math.round(time) - 1;
    const words = round ? `Round ${round}` : "First guess";
    if (round >= 0) pen.text([left, top], words, { size: 16, shift: [10, 18] });
  }
}
