import assert from "node:assert/strict";

import { marksOf } from "../../pages/intro/chance_map.js";
import { Sketch } from "../../pages/intro/sketch.js";

/** @param {string} bits */
const flags = (bits) => btoa(String.fromCharCode(parseInt(bits.padEnd(8, "0"), 2)));

Deno.test("a hidden class shows only where the learner is wrong", () => {
  const points = { places: "", positive: flags("11100") };
  const answer = { surface: "", flagged: flags("01010"), found: 1, hidden: 2, alarms: 1, f1: 0.5 };
  const shown = [{ known: null }, { known: flags("1") }, { known: flags("1"), answer }]
    .map((frame) => [0, 1, 2, 3, 4].map(marksOf(points, frame)).join(" "));
  assert.deepEqual(shown, [
    "positive positive positive negative negative",
    "positive unlabelled unlabelled unlabelled unlabelled",
    "positive unlabelled missed alarm unlabelled",
  ]);
});

Deno.test("a stroke stays within the limits, and is undone whole", () => {
  const sketch = new Sketch("n-1y0.5", { extent: [3, 2], most: 20 });
  for (const at of [[0, 2], [1, 2], [9, 2]]) sketch.spray(at, 1);
  sketch.lift();
  assert.match(sketch.text, /^n-1y0.5_p0y2(_p-?\d(\.\d\d?)?y(2|1\.\d\d?)){18}$/);
  sketch.clear();
  sketch.undo();
  assert.equal(sketch.points.length, 20);
  sketch.undo();
  assert.equal(sketch.text, "n-1y0.5");
});
