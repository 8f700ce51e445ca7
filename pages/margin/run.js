// One run of the player, as Python sent it or as it is pinned in the address.

import { pairs, unpackFlags, unpackFloats } from "../kit/static/numbers.js";
import { fromQuery, inWords, toQuery } from "../kit/static/settings.js";

/**
 * @import { Point } from "../kit/static/numbers.js"
 * @typedef {Record<"size" | "known" | "noise" | "iterations" | "tau" | "iteration" | "speed", number>
 *   & Record<"retrain" | "balanced" | "reveal", boolean> & { learner_tau: number | null, pinned: string }} Settings
 * @typedef {Record<"points" | "known" | "knownHeights" | "tilts" | "spared" | "drawn", string>
 *   & { settings: Settings, taus: number[], experiment: string[] }} Packed
 * @typedef {Pick<import("../kit/static/teaching.js").Teaching, "controls" | "defaults" | "settings">
 *   & { experiment: string[] }} Shown
 * @typedef {ReturnType<typeof unpackReplay>} Replay
 */

/** @param {number} tilt Radians anticlockwise from the truth. */
export const direction = (tilt) => [-Math.sin(tilt), Math.cos(tilt)];

/**
 * Return the tilt at any time, whole or not, and past the end the last.
 * @param {{ tilts: ArrayLike<number> }} run @param {number} time
 */
export function tiltAt({ tilts }, time) {
  time = Math.min(time, tilts.length - 1);
  const [before, after, part] = [tilts[Math.floor(time)], tilts[Math.ceil(time)], time % 1];
  return before + (after - before) * part * part * (3 - 2 * part);
}

/** @param {Packed} data */
export function unpackReplay(data) {
  return {
    ...data.settings,
    taus: data.taus,
    // Each point is [x, y, its index in the sample].
    points: pairs(unpackFloats(data.points)).map(([x, y], i) => [x, y, i]),
    knownPoints: pairs(unpackFloats(data.known)),
    knownHeights: unpackFloats(data.knownHeights),
    tilts: unpackFloats(data.tilts),
    spared: unpackFlags(data.spared),
    drawn: unpackFlags(data.drawn),
  };
}

/** @param {Replay} replay @param {number} tau */
function withBand({ points, spared, balanced }, tau) {
  const stays = (/** @type {Point} */ point) => point[1] < 0 || spared(point[2]);
  if (!balanced) return points.filter((point) => point[1] >= tau || stays(point));
  return points.map((point) => (stays(point) ? point : point.with(1, point[1] + tau)));
}

/** One learner on one data set: the plain Gaussian, or (`truncated`) the same with a band. */
export class Run {
  /** @type {{ sampled: number, inBand: Point[] }[]} */
  #steps = [];

  /** @param {Replay} replay @param {number} tau @param {boolean} truncated */
  constructor(replay, tau, truncated) {
    const { taus, iterations, known } = replay;
    const row = taus.indexOf(tau);
    const first = (Number(truncated) * taus.length + row) * (iterations + 1);
    this.replay = replay;
    this.tilts = replay.tilts.subarray(first, first + iterations + 1);
    this.gap = truncated ? tau : 0;
    this.learnerTau = replay.retrain ? 0 : (replay.learner_tau ?? tau);
    this.known = replay.knownPoints.map(([x, y], i) => [
      x,
      truncated ? replay.knownHeights[row * known + i] : y,
    ]);
    this.points = truncated ? withBand(replay, tau) : replay.points;
  }

  /** Return how many points a step sampled, and those in the learner's band. @param {number} t */
  step(t) {
    if (!this.#steps[t]) {
      const { drawn, size } = this.replay;
      const [wx, wy] = direction(this.tilts[t - 1]);
      const sample = this.points.filter((point) => drawn((t - 1) * size + point[2]));
      const inBand = sample.filter((point) => {
        const z = wx * point[0] + wy * point[1];
        return z >= 0 && z < this.learnerTau;
      });
      this.#steps[t] = { sampled: sample.length, inBand };
    }
    return this.#steps[t];
  }
}

/** Write a run whole, so that it needs no server. @param {Run} run @param {Shown} shown */
export function writePin({ gap, tilts }, { experiment, settings, defaults }) {
  const values = Object.fromEntries(experiment.map((name) => [name, settings[name]]));
  const text = Array.from(tilts, (tilt) => +tilt.toFixed(4)).join("_");
  return toQuery({ tau: gap, ...values, tilts: text }, defaults);
}

/**
 * Return a pinned run's tilts, and a name made of its τ and of how it differs from the run on show.
 * @param {string} text @param {Shown} shown
 */
export function readPin(text, { experiment, settings, defaults, controls }) {
  const tilts = new URLSearchParams(text).get("tilts")?.split("_").map(Number);
  if (!tilts?.every(Number.isFinite)) return undefined;
  const own = { ...defaults, ...fromQuery(text, controls).values };
  const differences = inWords(controls, own, experiment.filter((n) => own[n] !== settings[n]));
  return { tilts, name: [`Pinned: τ = ${Number(own.tau).toFixed(1)}`, ...differences].join(", ") };
}
