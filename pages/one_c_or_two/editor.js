// Adding, moving and deleting points, by pointer and by keyboard.

import { find } from "../kit/static/dom.js";
import { Stage } from "../kit/static/stage.js";
import { EditedSample } from "./edits.js";

/**
 * @import { Point } from "../kit/static/numbers.js"
 * @import { Paint } from "../kit/static/pen.js"
 * @import { Dot } from "./clouds.js"
 */

/** @type {Record<string, number[]>} */
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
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
  #tool = "1"; // the class that a tap adds, or "delete"

  /**
   * @param {HTMLElement} root
   * @param {{ paint: Paint, describe(dot?: Dot): string | undefined, changed(): void }} owner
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
      tap: (at) => this.#tool !== "delete" && this.#add(at, Number(this.#tool)),
    });
    this.stage.element.onkeydown = (event) => this.#press(event);
    this.stage.element.onblur = () => this.#hold(undefined);
    find(root, "[name=undo]").onclick = () => this.#undo();
    const tools = [...find(root, ".tools").querySelectorAll("button")];
    for (const button of tools) {
      button.onclick = () => {
        this.#tool = button.value;
        for (const other of tools) other.ariaPressed = `${other === button}`;
      };
    }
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
    else if (this.#tool === "delete") this.#remove(dot);
    else if (!this.#dotAt(at, ON_A_POINT_PIXELS)) this.#add(at, Number(this.#tool));
  }

  /** @param {Point} at @param {number} y */
  #add(at, y) {
    return this.#begin() ? this.sample.add(at, y) : undefined;
  }

  /** @param {Dot} dot */
  #remove(dot) {
    this.sample.checkpoint();
    this.sample.remove(dot);
    this.full = false;
    this.changed();
  }

  #undo() {
    this.sample.undo();
    this.full = false;
    this.changed();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, shiftKey } = event;
    const { held } = this;
    const inOrder = this.sample.dots.toSorted((a, b) => b.at[0] - a.at[0]);
    const place = held ? inOrder.indexOf(held) : -1;
    if (event.ctrlKey || event.metaKey || event.altKey) {
      if (key !== "z") return;
      this.#undo();
    } else if (key === " ") {
      this.#hold(inOrder.at((place + (shiftKey ? -1 : 1)) % inOrder.length));
    } else if (key in KEY_STEPS && held) {
      const to = held.at.map((value, i) => value + KEY_STEPS[key][i] * (shiftKey ? 1 : 0.2));
      if (this.#begin(held)) this.sample.move(held, to);
    } else if (["Delete", "Backspace"].includes(key) && held) {
      this.#held = inOrder[(place + 1) % inOrder.length].id;
      this.#remove(held);
    } else if (/^[pn]$/i.test(key)) {
      this.#held = this.#add([0, 0], Number(/p/i.test(key)))?.id;
    } else {
      return;
    }
    event.preventDefault();
  }
}
