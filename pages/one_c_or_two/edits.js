// The points on show: the drawn sample, less those deleted, and those added. A move is one of each.

import { placed, trainingDots } from "./clouds.js";

/**
 * @import { Clouds, Dot } from "./clouds.js"
 * @typedef {Map<string, Dot | undefined>} Edits Each edited point as it now is, or nothing if it
 *   was deleted. They go by id, so that they last when a slider changes the sample.
 */

const DELETED = /d(\d+)/g;
const ADDED = /([pn])(-?[\d.]+)y(-?[\d.]+)/g;

export class EditedSample {
  /** A new array after every change. @type {Dot[]} */
  dots = [];
  /** @type {{ edits: Edits, settings?: object }[]} */
  history = [];
  /** @type {Dot[]} */
  #drawn = [];
  /** @type {Edits} */
  #edits = new Map();
  #nextId = 0;

  /** Draw another sample, with the same edits. @param {Clouds} clouds */
  draw(clouds) {
    this.#drawn = trainingDots(clouds);
    this.#apply(this.#edits);
  }

  /** The edits as a link holds them, which settings.py describes. */
  get text() {
    const added = this.added.map(({ at, y }) => `${y ? "p" : "n"}${at.join("y")}`);
    return [...this.deleted.map((row) => `d${row}`), ...added].join("_");
  }

  set text(text) {
    const deleted = [...text.matchAll(DELETED)].flatMap(([, row]) => this.#drawn[+row] ?? []);
    this.#apply(new Map(deleted.map(({ id }) => [id, undefined])));
    for (const [, kind, x1, x2] of text.matchAll(ADDED)) this.add([+x1, +x2], Number(kind === "p"));
  }

  /** The rows of the drawn sample that were deleted or moved. */
  get deleted() {
    return this.#drawn.flatMap(({ id }, row) => (this.#edits.has(id) ? row : []));
  }

  /** The points that were added or moved. */
  get added() {
    return [...this.#edits.values()].filter((dot) => dot !== undefined);
  }

  /** Mark the state to which `undo` returns. @param {object} [settings] For `undo` to give back. */
  checkpoint(settings) {
    this.history.push({ edits: this.#edits, settings });
  }

  undo() {
    const last = this.history.pop();
    if (last) this.#apply(last.edits);
    return last?.settings;
  }

  /** @param {number[]} at @param {number} y */
  add(at, y) {
    return this.move({ id: `added ${this.#nextId++}`, at, y }, at);
  }

  /** Move a point or, given nowhere to go, delete it. @param {Dot} dot @param {number[]} [to] */
  move(dot, to) {
    const moved = to && placed(dot, to);
    this.#apply(new Map(this.#edits).set(dot.id, moved));
    return moved;
  }

  /** @param {Edits} edits */
  #apply(edits) {
    this.#edits = edits;
    this.dots = [...this.#drawn.filter(({ id }) => !edits.has(id)), ...this.added];
  }
}
