// Says in words what a step did.

const toDegrees = (radians) => (radians * 180) / Math.PI;

/** Return the error, 0° to 180°, of a boundary tilted by so many radians. */
const errorOf = (tilt) => Math.abs(toDegrees(Math.atan2(Math.sin(tilt), Math.cos(tilt))));

const degrees = (angle) => `${angle.toFixed(angle < 9.95 ? 1 : 0)}°`;
const count = (n) => n.toLocaleString("en");

/** Describe the step that is under way at `time` or has just ended, or at 0 the start. */
function narrate(run, time) {
  const t = Math.ceil(time);
  const before = run.tilts[Math.max(t - 1, 0)];
  const after = run.tilts[t];
  const turn = degrees(Math.abs(toDegrees(after - before)));
  const change = `error ${degrees(errorOf(before))} → ${degrees(errorOf(after))}`;
  if (run.retrain) {
    return t === 0
      ? "Start: plain retraining has no band. Each step refits the boundary to its own labels."
      : `Step ${t}: refitted to its own labels, the boundary turned ${turn}: ${change}.`;
  }

  const { sampled, pushers } = run.step(Math.max(t, 1));
  const share = `${count(pushers.length)} of ${count(sampled)} sampled points`;
  if (run.learnerTau === 0) {
    return `${t ? `Step ${t}` : "Start"}: at τ = 0 the learner has no band, so nothing turns it.`;
  }
  if (t === 0) {
    return `Start: the learner's band holds ${share}. Only points in it can turn the boundary.`;
  }
  if (pushers.length === 0) {
    return `Step ${t}: the band held none of ${count(sampled)} sampled points, so the boundary stayed.`;
  }
  const resting = time === t && t + 1 < run.tilts.length;
  const now = resting ? ` Now it holds ${count(run.step(t + 1).pushers.length)}.` : "";
  return `Step ${t}: the band held ${share}, which turned the boundary ${turn}: ${change}.${now}`;
}
