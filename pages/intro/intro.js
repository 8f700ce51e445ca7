// The first lesson: the steps of a story, each with one action and a picture, and then free play.

import { find, setText, tag } from "../kit/static/dom.js";
import { Playback } from "../kit/static/playback.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { Stage } from "../kit/static/stage.js";
import { withTeaching } from "../kit/static/teaching.js";
import { theme } from "../kit/static/theme.js";
import { FreePlayView } from "./free_play.js";
import { axesOf, marksOf, paintFrames, showLegend } from "./probability_map.js";

/**
 * @import { Teaching } from "../kit/static/teaching.js"
 * @import { Frame } from "./probability_map.js"
 * @typedef {Record<"name" | "title" | "text" | "action" | "result", string> &
 *   { frames: Frame[], margin?: { w: number[], b: number } }} Step
 * @typedef {Teaching<{ step: number, done: boolean, round: number, tau: number, shape: string,
 *   drawing: string, weighted: boolean, guard: boolean }> & {
 *   story: { points: string, steps: Step[], python: string[] },
 *   fits: { points: string, python: string, tau?: number, classSizes?: number[][] }
 *     & Record<"naive" | "elkan_noto" | "pmpu", Frame[]>,
 *   grid: import("../kit/static/contours.js").Grid,
 *   limits: { extent: number[], most: number, least: number },
 * }} Data
 */

class Intro {
  /** The step's number, from 1, and whether its button has been pressed. */
  #place = { step: 0, done: false };

  /** @param {HTMLElement} root @param {import("../kit/static/picture.js").Send} send @param {Data} data */
  constructor(root, send, data) {
    this.root = root;
    this.send = send;
    this.data = data;
    this.freePlay = new FreePlayView(find(root, ".free-play"), data, send);
    this.stage = new Stage(find(root, ".story .stage"), { paint: (pen) => this.#paint(pen) });
    // Its controls are not shown: the story has one button.
    const clock = this.clock = new Playback(find(root, ".clock"), { draw: () => this.#draw() });
    // That button does the action and then moves on, so a whole story is one key or one spot.
    find(root, "[name=act]").onclick = () => {
      if (!this.#step) return;
      if (clock.time === clock.rounds) return this.#go(this.#place.step + 1, false);
      if (clock.playing) clock.jump(clock.rounds);
      else clock.play();
      this.#go(this.#place.step, true);
    };
    find(root, "[name=again]").onclick = () => clock.play();

    const names = [...data.story.steps.map(({ name }) => name), "Free play"];
    this.buttons = names.map((name, i) => {
      const label = [tag("b", {}, `${i + 1}`), tag("span", {}, ` ${name}`)];
      return tag("button", { ariaLabel: name, onclick: () => this.#go(i + 1, false) }, ...label);
    });
    find(root, "nav").append(...this.buttons);
    const labels = () => ({ heading: this.#step.title, name: `pu-lab-intro-${this.#place.step}` });
    find(root, ".words").append(saveButtons(find(root, ".story .figure"), labels));
  }

  /** There is none in the free play. */
  get #step() {
    return this.data.story.steps[this.#place.step - 1];
  }

  get forPython() {
    const { story, fits, defaults: { round } } = this.data;
    return this.#step
      ? { python: story.python[this.#place.step - 1], round }
      : { python: fits.python };
  }

  /** @param {Data} data @param {boolean} opened */
  update(data, opened) {
    this.data = data;
    const { step, done } = opened ? data.settings : this.#place;
    this.#go(step, done, opened);
  }

  /** @param {number} step @param {boolean} done */
  #go(step, done, opened = false) {
    const { root, data, clock } = this;
    const playsOn = step === this.#place.step && done && clock.playing;
    this.#place = { step, done };
    this.buttons.forEach((button, i) => button.ariaPressed = `${i + 1 === step}`);
    find(root, ".story").hidden = !this.#step;
    find(root, ".free-play").hidden = !!this.#step;
    if (this.#step) {
      clock.rounds = this.#step.frames.length - 1;
      if (!playsOn) clock.jump(done ? clock.rounds : 0);
      const axes = axesOf(data.limits.extent, ["Amount paid →", "Distance from home →"]);
      this.stage.setAxes({ ...axes, margin: { l: 26, r: 2, t: 2, b: 26 } });
    }
    this.freePlay.show(data, opened);
    if (step !== data.settings.step || done !== data.settings.done) this.send(this.#place);
  }

  #draw() {
    const [step, { root, clock: { time, playing, rounds } }] = [this.#step, this];
    if (!step) return;
    const onward = step === this.data.story.steps.at(-1) ? "Now try it yourself →" : "Next →";
    setText(find(root, ".title"), step.title);
    setText(find(root, ".text"), step.text);
    setText(find(root, "[name=act]"), time === rounds ? onward : step.action);
    find(root, "[name=again]").hidden = time !== rounds;
    setText(find(root, ".result"), time === rounds && !playing ? step.result : "");
    this.stage.draw();

    const frame = step.frames[Math.round(time)];
    const used = new Set(marksOf(frame));
    const marks = used.has("negative") ? { positive: "fraud", negative: "honest" } : {
      positive: "known fraud",
      unlabelled: "unlabelled",
      ...(used.has("missed") && { missed: "missed fraud" }),
      ...(used.has("alarm") && { alarm: "false alarm" }),
    };
    showLegend(find(root, ".story .legend"), marks, !!frame.answer);
  }

  /** @param {import("../kit/static/pen.js").Pen} pen */
  #paint(pen) {
    if (!this.#step) return;
    const [{ frames, margin }, { data, clock: { time } }] = [this.#step, this];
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

export default withTeaching(Intro);
