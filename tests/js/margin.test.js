import assert from "node:assert/strict";

import { bandName, degrees, errorOf, narrate } from "../../pages/margin/narration.js";
import { readPin, Run, tiltAt, writePin } from "../../pages/margin/run.js";

/** @import { Replay } from "../../pages/margin/run.js" */

// Point 1 lies in the band, spared by noise, and only the second step samples it.
/** @type {Replay} */
const replay = {
  ...{ size: 4, known: 0, noise: 0.5, iterations: 2, tau: 1, iteration: 0, speed: 1 },
  ...{ retrain: false, balanced: false, reveal: false, learner_tau: null },
  taus: [1],
  pinned: "",
  points: [[0, -1, 0], [2, 0.5, 1], [0, 0.25, 2], [0, 2, 3]],
  knownPoints: [],
  knownHeights: new Float32Array(),
  tilts: Float32Array.of(1, 1, 1, 0, 0, Math.PI / 18),
  spared: (i) => i === 1,
  drawn: (i) => i !== 1,
};
const heights = (/** @type {Run} */ run) => run.points.map(([, y]) => y);

Deno.test("the band removes or lifts the positives that noise does not spare", () => {
  assert.deepEqual(heights(new Run(replay, 1, false)), [-1, 0.5, 0.25, 2]);
  assert.deepEqual(heights(new Run(replay, 1, true)), [-1, 0.5, 2]);
  assert.deepEqual(heights(new Run({ ...replay, balanced: true }, 1, true)), [-1, 0.5, 1.25, 3]);
});

Deno.test("a turn is half done at half time, and a run stays at its end", () => {
  const run = new Run(replay, 1, true);
  const errors = [1, 1.5, 2, 9].map((time) => degrees(errorOf(tiltAt(run, time))));
  assert.deepEqual(errors, ["0.0°", "5.0°", "10°", "10°"]);
});

Deno.test("the error goes the short way round", () => {
  assert.equal(degrees(errorOf(1.5 * Math.PI)), "90°");
});

Deno.test("a step with an empty band also tells of the point that is drawn for the next", () => {
  const run = new Run(replay, 1, true);
  assert.match(narrate(run, 1), /held none of 2 sampled points.*A new sample has 1 in it/);
  assert.match(narrate(run, 2), /held 1 of 3 sampled points.*0\.0° → 10°\.$/);
});

Deno.test("only a band with no noise is called empty", () => {
  assert.deepEqual([0, 0.05, 1].map(bandName), ["empty band", "thinned band", "full band"]);
});

Deno.test("a pinned run comes back from its text, named by what differs", () => {
  /** @param {string} label @param {[number, string][]} options */
  const control = (label, ...options) => (
    { label, help: null, look: /** @type {const} */ ("slider"), options }
  );
  const shown = {
    experiment: ["seed", "noise"],
    controls: {
      tau: control("τ", [1, "1"]),
      seed: control("Seed", [0, "0"], [7, "7"]),
      noise: control("Noise", [0.5, "50%"]),
    },
    defaults: { tau: 2, seed: 0, noise: 0 },
    settings: { seed: 0, noise: 0.5 },
  };
  const text = writePin(new Run(replay, 1, true), shown);
  assert.deepEqual(readPin(text, { ...shown, settings: { seed: 7, noise: 0.5 } }), {
    tilts: [0, 0, 0.1745],
    name: "Pinned: τ = 1.0, Seed: 0",
  });
  for (const bad of ["", "tau=1", "tilts=1_x"]) assert.equal(readPin(bad, shown), undefined);
});
