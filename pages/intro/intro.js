// The first lesson: a row of steps, under which stands either the story or the free play.

import { find, tag } from "../kit/static/dom.js";
import { saveSnapshot } from "../kit/static/snapshot.js";
import { FreePlayView } from "./free_play.js";
import { StoryView } from "./story.js";

/**
 * @import { Grid } from "../kit/static/contours.js"
 * @import { Message, Send } from "../kit/static/picture.js"
 * @import { Frame, Points } from "./chance_map.js"
 * @typedef {Message<{ step: number, shape: string, drawing: string }> & {
 *   story: { points: Points, steps: import("./story.js").Step[] },
 *   contest: { points: Points } & Record<import("./free_play.js").Learner, Frame[]>,
 *   grid: Grid,
 *   limits: { extent: number[], most: number, least: number },
 * }} Data
 */

export default class Intro {
  #step = 1;
  /** @type {Data | undefined} */
  #data;
  /** @type {FreePlayView | undefined} */
  #freePlay;

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    this.story = new StoryView(find(root, ".story"), () => this.#go(this.#step + 1));
    for (const button of root.querySelectorAll("[name=save]")) {
      button.addEventListener("click", () => {
        const figure = find(root, "section:not([hidden]) .figure");
        const title = this.#data?.story.steps[this.#step - 1]?.title ??
          "Three ways to learn from few labels";
        saveSnapshot(figure, title, `pu-lab-intro-${this.#step}.png`);
      });
    }
  }

  /** @param {Data} data @param {boolean} opened */
  update(data, opened) {
    if (!this.#freePlay) {
      this.#freePlay = new FreePlayView(find(this.root, ".free-play"), data, this.send);
      const names = [...data.story.steps.map(({ name }) => name), "Free play"];
      find(this.root, "nav").append(...names.map((name, i) => {
        const properties = {
          type: /** @type {const} */ ("button"),
          ariaLabel: name,
          onclick: () => this.#go(i + 1),
        };
        return tag("button", properties, tag("b", {}, `${i + 1}`), tag("span", {}, name));
      }));
    }
    this.#data = data;
    if (opened) this.#step = data.settings.step;
    this.#show(opened);
  }

  destroy() {
    this.story.clock.stop();
    this.#freePlay?.clock.stop();
    for (const stage of [this.story.stage, ...this.#freePlay?.stages ?? []]) stage.destroy();
  }

  /** @param {number} step */
  #go(step) {
    this.#step = step;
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
    if (step) this.story.show(data, step);
    this.#freePlay?.show(data, opened);
    if (this.#step !== data.settings.step) this.send({ step: this.#step });
  }
}
