// The points on show: the drawn sample, less those deleted, and those added. A move is one of each.

import { placed, trainingDots } from "./clouds.js";

/**
 * @import { Clouds, Dot } from "./clouds.js"
 * @typedef {{ deleted: string[], added: Dot[] }} Edits Deleted points go by their id, so that they
 *   stay deleted when a slider changes the sample.
 */

const DELETED = /d(\d+)/g;
const ADDED = /([pn])(-?\d(?:\.\d+)?)y(-?\d(?:\.\d+)?)/g;

export class EditedSample {
  /** A new array after every change. @type {Dot[]} */
  dots = [];
  /** @type {Dot[]} */
  #drawn = [];
  /** @type {Edits} */
  #edits = { deleted: [], added: [] };
  /** `clouds` is kept where a whole sample was replaced. @type {{ edits: Edits, clouds?: Clouds }[]} */
  #history = [];
  /** @type {Clouds | undefined} */
  #clouds;
  #made = 0;

  /**
   * Draw another sample. The edits stay, unless `text` gives others as settings.py describes them.
   * That can be undone.
   * @param {Clouds} clouds @param {string} [text]
   */
  draw(clouds, text) {
    const before = { edits: this.#edits, clouds: this.#clouds };
    [this.#clouds, this.#drawn] = [clouds, trainingDots(clouds)];
    if (text === undefined) return this.#apply(this.#edits);
    if (before.clouds) this.#history.push(before);
    this.#apply({
      deleted: [...text.matchAll(DELETED)].flatMap(([, row]) => this.#drawn[+row]?.id ?? []),
      added: [...text.matchAll(ADDED)].map(([, k, x1, x2]) =>
        this.#make([+x1, +x2], Number(k === "p"))
      ),
    });
  }

  /** The edits as a link holds them. */
  get text() {
    const added = this.added.map(({ at, y }) => `${y ? "p" : "n"}${at.join("y")}`);
    return [...this.deleted.map((row) => `d${row}`), ...added].join("_");
  }

  /** The rows of the drawn sample that were deleted or moved. */
  get deleted() {
    return this.#drawn.flatMap(({ id }, row) => (this.#edits.deleted.includes(id) ? row : []));
  }

  /** The points that were added or moved. */
  get added() {
    return this.#edits.added;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** Mark the state to which the next `undo` returns. */
  checkpoint() {
    this.#history.push({ edits: this.#edits });
  }

  /** Return the clouds to draw again, if what was undone had replaced them. */
  undo() {
    const { edits = this.#edits, clouds } = this.#history.pop() ?? {};
    this.#apply(edits);
    return clouds;
  }

  /** @param {number[]} at @param {number} y */
  add(at, y) {
    const dot = this.#make(at, y);
    this.#apply({ ...this.#edits, added: [...this.added, dot] });
    return dot;
  }

  /** @param {Dot} dot @param {number[]} at */
  move(dot, at) {
    this.remove(dot);
    this.#apply({ ...this.#edits, added: [...this.added, placed(dot, at)] });
  }

  /** @param {Dot} dot */
  remove({ id }) {
    const deleted = [...new Set([...this.#edits.deleted, id])];
    this.#apply({ deleted, added: this.added.filter((dot) => dot.id !== id) });
  }

  /** @param {number[]} at @param {number} y */
  #make(at, y) {
    return placed({ id: `added ${this.#made++}`, y }, at);
  }

  /** @param {Edits} edits */
  #apply(edits) {
    this.#edits = edits;
    this.dots = [...this.#drawn.filter(({ id }) => !edits.deleted.includes(id)), ...edits.added];
  }
}
