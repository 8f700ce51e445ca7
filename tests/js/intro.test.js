import assert from "node:assert/strict";

import { marksOf } from "../../pages/intro/probability_map.js";
import { Sketch } from "../../pages/intro/sketch.js";
import { pressOnPoints } from "../../pages/kit/static/point_keys.js";

Deno.test("marks are named as Python numbers them", () => {
  const marks = marksOf({ marks: btoa("\x04\x01\x00\x03\x02") });
  assert.deepEqual(marks, ["positive", "negative", "unlabelled", "missed", "alarm"]);
});

Deno.test("a stroke stays within the limits, and is undone whole", () => {
  const sketch = new Sketch("n-1y0.5", { extent: [3, 2], most: 20 });
  for (const at of [[0, 2], [1, 2], [9, 2]]) sketch.spray(at, 1);
  sketch.lift();
  assert.match(sketch.text, /^n-1y0.5_p0y2(_p-?\d(\.\d\d?)?y(2|1\.\d\d?)){18}$/);
  sketch.add([0, 0], 1); // refused, and so no step of Undo
  sketch.open("");
  sketch.undo();
  assert.equal(sketch.points.length, 20);
  sketch.undo();
  assert.equal(sketch.text, "n-1y0.5");
});

Deno.test("the keys add, pick, move and delete points, and undo each", () => {
  const sketch = new Sketch("n-1y0.5", { extent: [3, 2], most: 20 });
  const type = (/** @type {(string | object)[]} */ ...keys) => {
    for (const key of keys) {
      const event = Object.assign(new Event("keydown"), typeof key === "string" ? { key } : key);
      pressOnPoints(/** @type {KeyboardEvent} */ (event), sketch);
    }
    return sketch.text;
  };
  assert.equal(type("ArrowUp", "Delete"), "n-1y0.5");
  assert.equal(type("p", { key: "ArrowUp", shiftKey: true }, "N"), "n-1y0.5_p0y1_n0.2y1");
  assert.equal(type(" ", "Delete", "ArrowLeft"), "n-1.2y0.5_n0.2y1");
  assert.equal(type(...Array(2).fill({ key: "z", ctrlKey: true })), "n-1y0.5_p0y1_n0.2y1");
});
