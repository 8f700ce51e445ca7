// The first lesson: a row of steps, under which stands either the story or the free play.

import { find, tag } from "../kit/static/dom.js";
import { inWords } from "../kit/static/settings.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { withTeaching } from "../kit/static/teaching.js";
import { FreePlayView } from "./free_play.js";
import { StoryView } from "./story.js";

/**
 * @import { Grid } from "../kit/static/contours.js"
 * @import { Send } from "../kit/static/picture.js"
 * @import { Teaching } from "../kit/static/teaching.js"
 * @import { Frame, Points } from "./probability_map.js"
 * @typedef {Teaching<{ step: number, done: boolean, round: number, tau: number, shape: string,
 *   drawing: string, weighted: boolean, guard: boolean }> & {
 *   story: { points: Points, steps: import("./story.js").Step[], python: string[] },
 *   fits: { points: Points, python: string, tau?: number, classSizes?: number[][] }
 *     & Record<import("./free_play.js").Learner, Frame[]>,
 *   grid: Grid,
 *   limits: { extent: number[], most: number, least: number },
 * }} Data
 */

const SCENE = ["shape", "gap", "labelled", "obvious", "tau", "guard", "weighted", "seed", "round"];

class Intro {
  #step = 1;
  #done = false;
  /** @type {Data | undefined} */
  #data;
  /** @type {FreePlayView | undefined} */
  #freePlay;

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    const next = () => this.#go(this.#step + 1);
    this.story = new StoryView(find(root, ".story"), next, () => this.#go(this.#step, true));
    for (const [view, holder] of [[".story", ".words"], [".free-play", ".choices"]]) {
      find(root, holder).append(saveButtons(find(root, `${view} .figure`), () => this.#labels));
    }
  }

  get forPython() {
    const { story, fits, defaults } = this.#data ?? {};
    const python = story?.python[this.#step - 1];
    return python ? { python, round: defaults?.round } : { python: fits?.python };
  }

  /** @param {Data} data @param {boolean} opened */
  update(data, opened) {
    if (!this.#freePlay) {
      this.#freePlay = new FreePlayView(find(this.root, ".free-play"), data, this.send);
      const names = [...data.story.steps.map(({ name }) => name), "Free play"];
      find(this.root, "nav").append(...names.map((name, i) => {
        const label = [tag("b", {}, `${i + 1}`), tag("span", {}, ` ${name}`)];
        return tag("button", { ariaLabel: name, onclick: () => this.#go(i + 1) }, ...label);
      }));
    }
    this.#data = data;
    if (opened) [this.#step, this.#done] = [data.settings.step, data.settings.done];
    this.#show(opened);
  }

  /** What a saved image is headed, named and captioned. */
  get #labels() {
    const { story, controls, settings } = /** @type {Data} */ (this.#data);
    const title = story.steps[this.#step - 1]?.title;
    const names = SCENE.filter((name) => name !== "gap" || settings.shape !== "drawn");
    this.#freePlay?.playback.pause();
    const round = this.#freePlay?.playback.round;
    return {
      heading: title ?? "Three ways to learn from few labels",
      name: `pu-lab-intro-${this.#step}`,
      settings: title ? [] : inWords(controls, { ...settings, round }, names),
    };
  }

  /** @param {number} step */
  #go(step, done = false) {
    const freePlay = (this.#data?.story.steps.length ?? 0) + 1;
    [this.#step, this.#done] = [Math.min(step, freePlay), done];
    this.#show(false);
  }

  /** @param {boolean} opened */
  #show(opened) {
    const data = this.#data;
    if (!data) return;
    const step = data.story.steps[this.#step - 1];
    this.root.querySelectorAll("nav button").forEach((button, i) => {
      button.ariaPressed = `${i + 1 === this.#step}`;
    });
    find(this.root, ".story").hidden = !step;
    find(this.root, ".free-play").hidden = !!step;
    if (step) this.story.show(data, step, this.#done);
    this.#freePlay?.show(data, opened);
    const place = { step: this.#step, done: this.#done };
    if (place.step !== data.settings.step || place.done !== data.settings.done) this.send(place);
  }
}

export default withTeaching(Intro);
