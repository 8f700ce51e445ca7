// Three learners side by side, on a ready-made shape or on the visitor's own points.

import { Control } from "../kit/static/controls.js";
import { find, setText } from "../kit/static/dom.js";
import { unpackFloats } from "../kit/static/numbers.js";
import { drawLegend } from "../kit/static/pen.js";
import { Stage } from "../kit/static/stage.js";
import { FrameClock, legendOf, markStyle, paintFrames } from "./chance_map.js";
import { Sketch } from "./sketch.js";

/**
 * @import { Pen } from "../kit/static/pen.js"
 * @import { Send } from "../kit/static/picture.js"
 * @import { Data } from "./intro.js"
 * @typedef {"naive" | "elkan_noto" | "pmpu"} Learner
 */

/** @type {Learner[]} */
const LEARNERS = ["naive", "elkan_noto", "pmpu"];
const MARKS = {
  positive: "known positive",
  unlabelled: "unlabelled",
  missed: "missed positive",
  alarm: "false alarm",
};

export class FreePlayView {
  clock = new FrameClock(() => this.#draw("pmpu"));
  #brush = 1; // the class that it draws

  /** @param {HTMLElement} element @param {Data} data @param {Send} send */
  constructor(element, data, send) {
    this.element = element;
    this.data = data;
    this.send = send;
    this.sketch = new Sketch(data.settings.drawing, data.limits);
    // Fitting to a drawing needs Python.
    const options = data.controls.shape.options.filter(([to]) => !data.offline || to !== "drawn");
    this.shape = new Control({ ...data.controls.shape, options }, {
      change: (shape) => send({ shape }),
    });
    find(element, ".choices").prepend(this.shape.element);
    find(element, ".offline").hidden = !data.offline;
    this.stages = LEARNERS.map((learner) => this.#stageFor(learner));

    this.round = /** @type {HTMLInputElement} */ (find(element, "[name=round]"));
    this.round.oninput = () => this.clock.seek(this.round.valueAsNumber);
    find(element, "[name=replay]").onclick = () => {
      if (this.clock.playing) this.clock.seek(Math.round(this.clock.time));
      else this.clock.play(this.data.contest.pmpu.length - 1);
    };
    const brushes = [...find(element, ".brushes").querySelectorAll("button")];
    for (const button of brushes) {
      button.onclick = () => {
        this.#brush = Number(button.value);
        for (const other of brushes) other.ariaPressed = `${other === button}`;
      };
    }
    for (const name of /** @type {const} */ (["undo", "clear"])) {
      find(element, `[name=${name}]`).onclick = () => {
        this.sketch[name]();
        this.#sendDrawing();
      };
    }
  }

  /** @param {Data} data @param {boolean} opened */
  show(data, opened) {
    const same = JSON.stringify(data.contest) === JSON.stringify(this.data.contest);
    const { settings, limits, contest: { pmpu } } = this.data = data;
    if (opened) this.sketch = new Sketch(settings.drawing, limits);
    // A message that another control interrupts can be lost.
    if (!this.sketch.stroking) this.#sendDrawing();
    this.shape.value = settings.shape;
    this.element.classList.toggle("drawing", settings.shape === "drawn");
    find(this.element, ".rounds").hidden = pmpu.length < 2;
    this.round.max = `${pmpu.length - 1}`;
    const legend = pmpu[0].answer
      ? legendOf(MARKS, "score")
      : legendOf({ positive: "positive", negative: "negative" });
    drawLegend(find(this.element, ".legend"), legend);
    this.#showAdvice();

    if (opened && data.prompted) this.clock.play(pmpu.length - 1);
    else if (opened || !same) this.clock.seek(pmpu.length - 1);
    const [x, y] = limits.extent.map((half) => {
      return { range: [-half - 0.1, half + 0.1], ticks: "", showticklabels: false };
    });
    for (const stage of this.stages) stage.setAxes({ x, y, margin: { l: 1, r: 2, t: 1, b: 2 } });
    for (const learner of LEARNERS) this.#draw(learner);
  }

  /** @param {Learner} learner */
  #stageFor(learner) {
    const spray = (/** @type {number[]} */ at) => {
      this.sketch.spray(at, this.#brush);
      for (const learner of LEARNERS) this.#draw(learner);
    };
    return new Stage(find(this.element, `[data-learner=${learner}] .stage`), {
      paint: (pen) => this.#paint(pen, learner),
      grab: (at) => this.data.settings.shape === "drawn" ? at : undefined,
      drag: (start, at) => {
        if (!this.sketch.stroking) spray(start);
        spray(at);
      },
      drop: (_, at) => {
        spray(at);
        this.sketch.lift();
        this.#sendDrawing();
      },
    });
  }

  #sendDrawing() {
    if (this.sketch.text !== this.data.settings.drawing) this.send({ drawing: this.sketch.text });
  }

  #showAdvice() {
    const { contest, limits: { least, most } } = this.data;
    let advice = "Only some positives keep their label. Draw more, in any of the pictures.";
    if (this.sketch.points.length >= most) {
      advice = `${most} points is the most. Undo or clear some.`;
    } else if (!contest.naive[0].answer) {
      advice = `Drag across a picture to spray points: at least ${least} of each class.`;
    }
    setText(find(this.element, ".advice"), advice);
  }

  /** @param {Learner} learner */
  #timeOf(learner) {
    return Math.min(this.clock.time, this.data.contest[learner].length - 1);
  }

  /** @param {Learner} learner */
  #draw(learner) {
    const round = Math.round(this.#timeOf(learner));
    const { answer } = this.data.contest[learner][round];
    const section = find(this.element, `[data-learner=${learner}]`);
    const alarms = `${answer?.alarms} false alarm${answer?.alarms === 1 ? "" : "s"}`;
    setText(find(section, "strong"), answer ? `F1 ${answer.f1.toFixed(2)}` : "");
    setText(
      find(section, ".tally"),
      answer ? `Finds ${answer.found} of ${answer.hidden} hidden; ${alarms}` : "",
    );
    this.stages[LEARNERS.indexOf(learner)].draw();
    if (learner !== "pmpu") return;
    this.round.valueAsNumber = round;
    setText(find(section, "output"), round ? `Round ${round}` : "Start");
    setText(find(section, "[name=replay]"), this.clock.playing ? "Pause" : "Replay");
  }

  /** @param {Pen} pen @param {Learner} learner */
  #paint(pen, learner) {
    const { grid, contest, settings } = this.data;
    paintFrames(pen, grid, contest.points, contest[learner], this.#timeOf(learner));
    if (settings.shape !== "drawn") return;
    // What Python has not yet seen.
    for (const point of this.sketch.points.slice(unpackFloats(contest.points.places).length / 2)) {
      pen.markers([point], markStyle(point[2] ? "positive" : "negative"));
    }
  }
}
