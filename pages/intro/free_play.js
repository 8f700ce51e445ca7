// Three learners side by side, on a ready-made shape or on the visitor's own points.

import { buttonGroup, Control } from "../kit/static/controls.js";
import { find, setText } from "../kit/static/dom.js";
import { fixed, unpackFloats } from "../kit/static/numbers.js";
import { Playback } from "../kit/static/playback.js";
import { pressOnPoints } from "../kit/static/point_keys.js";
import { inWords } from "../kit/static/settings.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { Stage } from "../kit/static/stage.js";
import { theme } from "../kit/static/theme.js";
import { axesOf, markStyle, paintFrames, showLegend } from "./probability_map.js";
import { Sketch } from "./sketch.js";

/**
 * @import { Data } from "./intro.js"
 * @typedef {typeof LEARNERS[number]} Learner
 */

const LEARNERS = /** @type {const} */ (["naive", "elkan_noto", "pmpu"]);
const SCENE = ["shape", "gap", "labelled", "obvious", "tau", "guard", "weighted", "seed", "round"];
const PAPERS_QUANTILE = 0.75;
const MARKS = {
  positive: "known positive",
  unlabelled: "unlabelled",
  missed: "missed positive",
  alarm: "false alarm",
};

export class FreePlayView {
  #brush = buttonGroup("Draw", [[1, "▲ positives"], [0, "■ negatives"]]);

  /** @param {HTMLElement} element @param {Data} data @param {import("../kit/static/picture.js").Send} send */
  constructor(element, data, send) {
    this.element = element;
    this.data = data;
    this.send = send;
    const sketch = this.sketch = new Sketch(data.settings.drawing, data.limits);
    const shapes = data.offered?.("shape") ?? data.controls.shape;
    this.shape = new Control(shapes, { input: (shape) => send({ shape }) });
    this.weighted = new Control(data.controls.weighted, { input: (on) => send({ weighted: on }) });
    const saves = saveButtons(find(element, ".figure"), () => this.#pauseForImage());
    find(element, ".choices").append(this.shape.element, find(element, ".aside"), saves);
    find(element, ".playback").after(this.weighted.element);
    this.stages = LEARNERS.map((learner) => this.#stageFor(learner));
    this.playback = new Playback(find(element, ".playback"), {
      draw: () => this.#draw("pmpu"),
      changed: () => {
        // A run that stopped early counts as played to its end.
        const { round, rounds } = this.playback;
        const linked = round === rounds ? data.defaults.round : round;
        if (linked !== this.data.settings.round) send({ round: linked });
      },
    });

    find(element, ".sketching").prepend(this.#brush.element);
    find(element, "[name=undo]").onclick = () => this.#edit(() => sketch.undo());
    find(element, "[name=clear]").onclick = () => this.#edit(() => sketch.open(""));
    this.learners = find(element, ".learners");
    this.learners.onkeydown = (event) => {
      if (event.target === this.learners) pressOnPoints(event, sketch);
      for (const learner of LEARNERS) this.#draw(learner);
    };
    this.learners.onkeyup = () => this.#sendDrawing();
    this.learners.onblur = () => this.#edit(() => sketch.hold());
  }

  /** @param {Data} data @param {boolean} opened */
  show(data, opened) {
    const same = JSON.stringify(data.fits) === JSON.stringify(this.data.fits);
    const { settings, limits, fits: { pmpu } } = this.data = data;
    if (opened) this.sketch.open(settings.drawing);
    // A message that another control interrupts can be lost.
    this.#sendDrawing();
    this.shape.value = settings.shape;
    this.element.classList.toggle("drawing", this.#drawing);
    this.learners.role = this.#drawing ? "application" : null;
    if (this.#drawing) this.learners.tabIndex = 0;
    else this.learners.removeAttribute("tabindex");
    this.weighted.value = settings.weighted;
    const marks = pmpu[0].answer ? MARKS : { positive: "positive", negative: "negative" };
    showLegend(find(this.element, ".legend"), marks, !!pmpu[0].answer);
    this.#showAdvice();

    const { playback } = this;
    playback.rounds = pmpu.length - 1;
    if (opened) playback.jump(settings.round);
    else if (!same) playback.seek(playback.rounds);
    if (opened && data.prompted) playback.play();
    const axes = { ...axesOf(limits.extent), margin: { l: 1, r: 2, t: 1, b: 2 } };
    for (const stage of this.stages) stage.setAxes(axes);
    for (const learner of LEARNERS) this.#draw(learner);
  }

  get #drawing() {
    return this.data.settings.shape === "drawn" && !this.data.offline;
  }

  #pauseForImage() {
    this.playback.pause();
    const { controls, settings } = this.data;
    const names = SCENE.filter((name) => name !== "gap" || settings.shape !== "drawn");
    return {
      heading: "Three ways to learn from few labels",
      name: "pu-lab-free-play",
      settings: inWords(controls, { ...settings, round: this.playback.round }, names),
    };
  }

  /** @param {() => void} change */
  #edit(change) {
    change();
    for (const learner of LEARNERS) this.#draw(learner);
    this.#sendDrawing();
  }

  /** @param {Learner} learner */
  #stageFor(learner) {
    const { sketch } = this;
    const spray = (/** @type {number[]} */ at) => sketch.spray(at, Number(this.#brush.value));
    return new Stage(find(this.element, `[data-learner=${learner}] .stage`), {
      paint: (pen) => this.#paint(pen, learner),
      grab: (at) => this.#drawing ? at : undefined,
      drag: (start, at) => this.#edit(() => (sketch.stroking ? [at] : [start, at]).forEach(spray)),
      drop: (_, at) => {
        spray(at);
        this.#edit(() => sketch.lift());
      },
      cancel: () => this.#edit(() => sketch.stroking && sketch.undo()),
    });
  }

  #sendDrawing() {
    const [{ settings, offline }, { text, stroking }] = [this.data, this.sketch];
    if (!offline && !stroking && text !== settings.drawing) this.send({ drawing: text });
  }

  #showAdvice() {
    const { fits, offline, settings, limits: { least, most } } = this.data;
    let advice = "Only some positives keep their label. Draw more, in any of the pictures.";
    if (this.sketch.full) {
      advice = `${most} points is the most. Undo or clear some.`;
    } else if (!fits.naive[0].answer) {
      advice = `Drag sideways across a picture to spray points: at least ${least} of each class.`;
    }
    setText(find(this.element, ".advice"), advice);
    const kept = settings.drawing && !this.#drawing && "Your points are kept in “Draw your own”.";
    setText(find(this.element, ".aside"), offline ? "Drawing needs the app." : kept || "");
  }

  /** @param {Learner} learner */
  #draw(learner) {
    const round = learner === "pmpu" ? Math.ceil(this.playback.time) : 0;
    const { answer } = this.data.fits[learner][round];
    const section = find(this.element, `[data-learner=${learner}]`);
    const alarms = `${answer?.alarms} false alarm${answer?.alarms === 1 ? "" : "s"}`;
    setText(find(section, "strong"), answer ? `F1 ${fixed(answer.f1, 2)}` : "");
    const tally = answer ? `Finds ${answer.found} of ${answer.hidden} hidden; ${alarms}` : "";
    setText(find(section, ".tally"), tally);
    this.stages[LEARNERS.indexOf(learner)].draw();
    if (learner === "pmpu") this.#showTrainingSet(round);
  }

  /** Show τ, and how the classes weigh in what a round learnt from. @param {number} round */
  #showTrainingSet(round) {
    const { fits: { tau, classSizes }, settings } = this.data;
    const holder = find(this.element, ".training");
    holder.hidden = !classSizes;
    if (!classSizes) return;
    const [negatives, positives] = classSizes[round];
    const share = settings.weighted ? 0.5 : positives / (positives + negatives);
    const weights = settings.weighted ? `, C+/C− = ${fixed(negatives / positives, 1)}` : "";
    const whose = settings.tau === PAPERS_QUANTILE ? "the paper's " : "";
    setText(find(holder, "b"), `Margin τ = ${tau?.toFixed(2)}`);
    setText(find(holder, "small"), `${whose}${Math.round(100 * settings.tau)}% quantile`);
    setText(find(holder, "p"), `Fits ${positives} positives, ${negatives} negatives${weights}`);
    const bar = find(holder, ".balance");
    bar.style.background = theme.negative;
    find(bar, "div").style.cssText = `width: ${100 * share}%; background: ${theme.positive}`;
  }

  /** @param {import("../kit/static/pen.js").Pen} pen @param {Learner} learner */
  #paint(pen, learner) {
    const { grid, fits } = this.data;
    paintFrames(pen, grid, fits.points, fits[learner], learner === "pmpu" ? this.playback.time : 0);
    if (!this.#drawing) return;
    const held = this.sketch.points[this.sketch.held ?? -1];
    if (held) pen.markers([held], { colour: theme.highlight, size: 24, hollow: true });
    // What Python has not yet seen.
    for (const point of this.sketch.points.slice(unpackFloats(fits.points).length / 2)) {
      pen.markers([point], markStyle(point[2] ? "positive" : "negative"));
    }
  }
}
