// Adding, moving and deleting points, by pointer and by keyboard.

import { buttonGroup } from "../kit/static/controls.js";
import { find } from "../kit/static/dom.js";
import { pressOnPoints } from "../kit/static/point_keys.js";
import { Stage } from "../kit/static/stage.js";
import { EditedSample } from "./edits.js";

/**
 * @import { Point } from "../kit/static/numbers.js"
 * @import { Paint } from "../kit/static/pen.js"
 * @import { Dot } from "./clouds.js"
 */

// A press farther than this from a point can drag it, but as a tap it adds another.
const ON_A_POINT_PIXELS = 5;

export class DotEditor {
  sample = new EditedSample();
  /** How many points may be added or moved. */
  limit = 0;
  /** Whether the last edit was refused for want of room. */
  full = false;
  dragging = false;
  /** The id of the point that the pointer or the keys hold. @type {string | undefined} */
  #held;
  #tool = buttonGroup("A click", [[1, "adds ▲"], [0, "adds ■"], ["delete", "deletes"]]);

  /**
   * @param {HTMLElement} root
   * @param {{ paint: Paint, describe(dot?: Dot): string | undefined,
   *   changed(clouds?: object): void }} owner `changed` hears the clouds that Undo brings back.
   */
  constructor(root, { paint, describe, changed }) {
    this.changed = changed;
    /** @type {Stage<Dot>} */
    this.stage = new Stage(find(root, ".stage"), {
      paint,
      hover: (at) => describe(this.#dotAt(at)),
      grab: (at) => this.#dotAt(at),
      drag: (dot, at) => this.#drag(dot, at),
      drop: (dot, at, moved) => this.#drop(dot, at, moved),
      tap: (at) => this.#tool.value !== "delete" && this.#add(at, Number(this.#tool.value)),
    });
    this.stage.element.onkeydown = (event) => this.#press(event);
    this.stage.element.onblur = () => this.#hold(undefined);
    find(root, "[name=undo]").onclick = () => this.#undo();
    find(root, ".editing").prepend(this.#tool.element);
  }

  get held() {
    return this.sample.dots.find(({ id }) => id === this.#held);
  }

  /** @param {Point} at @param {number} [reach] @returns {Dot | undefined} */
  #dotAt(at, reach) {
    const { dots } = this.sample;
    return dots[this.stage.nearest(dots.map((dot) => dot.at), at, reach) ?? -1];
  }

  /** @param {Dot | undefined} dot */
  #hold(dot) {
    this.#held = dot?.id;
    this.stage.draw();
  }

  /** Begin an edit that can be undone, if there is room for it. @param {Dot} [moved] */
  #begin(moved) {
    this.full = this.sample.added.filter(({ id }) => id !== moved?.id).length >= this.limit;
    if (!this.full) this.sample.checkpoint();
    this.changed();
    return !this.full;
  }

  /** @param {Dot} dot @param {Point} at */
  #drag(dot, at) {
    this.dragging ||= this.#begin(dot);
    if (!this.dragging) return;
    this.#held = dot.id;
    this.sample.move(dot, at);
    this.changed();
  }

  /** @param {Dot} dot @param {Point} at @param {boolean} moved */
  #drop(dot, at, moved) {
    [this.dragging, this.#held] = [false, undefined];
    if (moved) this.changed();
    else if (this.#tool.value === "delete") this.#remove(dot);
    else if (!this.#dotAt(at, ON_A_POINT_PIXELS)) this.#add(at, Number(this.#tool.value));
  }

  /** @param {Point} at @param {number} y */
  #add(at, y) {
    return this.#begin() ? this.sample.add(at, y) : undefined;
  }

  /** @param {Dot} dot */
  #remove(dot) {
    this.sample.checkpoint();
    this.sample.remove(dot);
    this.stage.tip.hidden = true;
    this.full = false;
    this.changed();
  }

  #undo() {
    this.full = false;
    this.stage.tip.hidden = true;
    this.changed(this.sample.undo());
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { held, sample } = this;
    pressOnPoints(event, {
      points: sample.dots.map(({ at }) => at),
      held: held && sample.dots.indexOf(held),
      add: (at, y) => this.#hold(this.#add(at, y)),
      move: (to) => held && this.#begin(held) && sample.move(held, to),
      remove: () => held && this.#remove(held),
      hold: (i = -1) => this.#hold(sample.dots[i]),
      undo: () => this.#undo(),
    });
  }
}
