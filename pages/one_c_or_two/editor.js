// Adding, moving and deleting points, by pointer and by keyboard.

import { buttonGroup } from "../kit/static/controls.js";
import { find } from "../kit/static/dom.js";
import { pressOnPoints } from "../kit/static/point_keys.js";
import { Stage } from "../kit/static/stage.js";
import { EditedSample } from "./edits.js";

/** @import { Dot } from "./clouds.js" */

// A press farther than this from a point can drag it, but as a tap it adds another.
const ON_A_POINT_PIXELS = 5;

export class DotEditor {
  sample = new EditedSample();
  /** Whether the last edit was refused for want of room. */
  full = false;
  dragging = false;
  /** The id of the point that the pointer or the keys hold. @type {string | undefined} */
  #held;
  #tool = buttonGroup("A click", [[1, "adds ▲"], [0, "adds ■"], ["delete", "deletes"]]);

  /**
   * @param {HTMLElement} root @param {number} limit How many points may be added or moved.
   * @param {{ paint: import("../kit/static/pen.js").Paint, describe(dot?: Dot): string | undefined,
   *   changed(settings?: object): void }} owner `changed` hears any settings that Undo brings back.
   */
  constructor(root, limit, { paint, describe, changed }) {
    this.limit = limit;
    this.changed = changed;
    /** @type {Stage<Dot>} */
    this.stage = new Stage(find(root, ".stage"), {
      paint,
      hover: (at) => describe(this.#dotAt(at)),
      grab: (at) => this.#dotAt(at),
      drag: (dot, at) => {
        this.dragging ||= this.#begin(dot);
        if (this.dragging) this.#hold(this.sample.move(dot, at));
      },
      drop: (dot, at, moved) => {
        this.dragging = false;
        this.#hold(undefined);
        if (!moved) this.#tap(at, dot);
      },
      tap: (at) => this.#tap(at),
    });
    this.stage.element.onkeydown = (event) => this.#press(event);
    this.stage.element.onblur = () => this.#hold(undefined);
    find(root, "[name=undo]").onclick = () => this.#undo();
    find(root, ".editing").prepend(this.#tool.element);
  }

  get held() {
    return this.sample.dots.find(({ id }) => id === this.#held);
  }

  /** @param {number[]} at @param {number} [reach] @returns {Dot | undefined} */
  #dotAt(at, reach) {
    const { dots } = this.sample;
    return dots[this.stage.nearest(dots.map((dot) => dot.at), at, reach) ?? -1];
  }

  /** @param {Dot | undefined} dot */
  #hold(dot) {
    this.#held = dot?.id;
    this.changed();
  }

  /** Begin an edit that can be undone, if there is room for it. @param {Dot} [moved] */
  #begin(moved) {
    this.full = this.sample.added.filter(({ id }) => id !== moved?.id).length >= this.limit;
    if (!this.full) this.sample.checkpoint();
    this.changed();
    return !this.full;
  }

  /** @param {number[]} at @param {Dot} [near] */
  #tap(at, near) {
    const tool = this.#tool.value;
    if (tool === "delete") this.#remove(near);
    else if (!this.#dotAt(at, ON_A_POINT_PIXELS) && this.#begin()) {
      this.sample.add(at, Number(tool));
    }
  }

  /** @param {Dot | undefined} dot */
  #remove(dot) {
    if (!dot) return;
    this.sample.checkpoint();
    this.sample.move(dot, undefined);
    this.stage.tip.hidden = true;
    this.full = false;
    this.changed();
  }

  #undo() {
    this.stage.tip.hidden = true;
    this.full = false;
    this.changed(this.sample.undo());
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { held, sample } = this;
    pressOnPoints(event, {
      points: sample.dots.map(({ at }) => at),
      held: held && sample.dots.indexOf(held),
      add: (at, y) => this.#begin() && this.#hold(sample.add(at, y)),
      move: (to) => held && this.#begin(held) && sample.move(held, to),
      remove: () => this.#remove(held),
      hold: (i = -1) => this.#hold(sample.dots[i]),
      undo: () => this.#undo(),
    });
  }
}
