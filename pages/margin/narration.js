// Says in words what a step did, and what the picture holds.

/** @import { Run } from "./run.js" */

/** @param {number} radians */
const toDegrees = (radians) => (radians * 180) / Math.PI;

/** Return the error, 0° to 180°, of a boundary tilted by so many radians. @param {number} tilt */
export const errorOf = (tilt) => Math.abs(toDegrees(Math.atan2(Math.sin(tilt), Math.cos(tilt))));

/** @param {number} angle */
export const degrees = (angle) => `${angle.toFixed(angle < 9.95 ? 1 : 0)}°`;

/** @param {number} n */
const count = (n) => n.toLocaleString("en");

/**
 * Describe the step that is under way at `time` or has just ended, or at 0 the start.
 * @param {Run} run @param {number} time
 */
export function narrate(run, time) {
  const t = Math.ceil(time);
  const before = run.tilts[Math.max(t - 1, 0)];
  const after = run.tilts[t];
  const turn = degrees(Math.abs(toDegrees(after - before)));
  const change = `error ${degrees(errorOf(before))} → ${degrees(errorOf(after))}`;
  if (run.replay.retrain) {
    return t === 0
      ? "Start: plain retraining has no band. Each step refits the boundary to its own labels."
      : `Step ${t}: refitted to its own labels, the boundary turned ${turn}: ${change}.`;
  }
  if (run.learnerTau === 0) {
    return `${t ? `Step ${t}` : "Start"}: at τ = 0 the learner has no band, so nothing turns it.`;
  }

  const { sampled, inBand } = run.step(Math.max(t, 1));
  const held = inBand.length ? count(inBand.length) : "none";
  const share = `${held} of ${count(sampled)} sampled points`;
  if (t === 0) {
    return `Start: the learner's band holds ${share}. Only points in it can turn the boundary.`;
  }
  const effect = inBand.length
    ? `which turned the boundary ${turn}: ${change}`
    : "so the boundary stayed";
  // Between two steps the picture already shows the next one's sample.
  const resting = time === t && t < run.replay.iterations;
  const now = resting ? ` A new sample has ${count(run.step(t + 1).inBand.length)} in it.` : "";
  return `Step ${t}: the band held ${share}, ${effect}.${now}`;
}

/** Name the data's band for what noise has left in it. @param {number} noise */
export const bandName = (noise) => `${noise === 0 ? "empty" : noise < 1 ? "thinned" : "full"} band`;
