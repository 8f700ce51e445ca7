import assert from "node:assert/strict";

import { fromQuery, toQuery } from "../../pages/kit/static/settings.js";
import { nearest, offered } from "../../pages/lesson/lesson.js";

/** @param {...unknown} values @returns {import("../../pages/kit/static/controls.js").Description} */
const control = (...values) => (
  { label: "", help: null, look: "slider", options: values.map((value) => [value, `${value}`]) }
);
const defaults = { size: 1, start: 40, tau: 2, reveal: false, edits: "" };
const page = {
  controls: {
    size: control(1, 2, 3),
    start: control(null, 40, 90),
    tau: control(0.5, 2),
    reveal: control(false, true),
    edits: control(),
  },
  live: ["tau", "reveal", "edits"],
  computed: [{}, { size: 2 }, { start: null }, { start: 90 }, { size: 2, start: 90 }].map(
    (changes, place) => ({ settings: { ...defaults, ...changes }, data: { place } }),
  ),
};

Deno.test("a change keeps the other settings where the file carries them together", () => {
  const current = { ...defaults, size: 2, tau: 0.5 };
  assert.deepEqual(nearest(page, current, { start: 90 }), {
    settings: { ...current, start: 90 },
    data: { place: 4 },
    refused: [],
    moved: [],
  });
});

Deno.test("what had to move, and what is not carried at all, is named", () => {
  assert.deepEqual(nearest(page, { ...defaults, size: 2 }, { start: null }).moved, ["size"]);
  assert.deepEqual(nearest(page, defaults, { size: 3, tau: 0.5 }).refused, ["size"]);
});

Deno.test("a control offers its computed values, or all if it is live", () => {
  const values = (/** @type {string} */ name) => offered(page, name).options.map(([v]) => v);
  assert.deepEqual([values("size"), values("tau")], [[1, 2], [0.5, 2]]);
});

Deno.test("an address is written as the app's is, and its bad values are named", () => {
  const changes = { start: null, tau: 0.5, reveal: true, edits: "p1y-2" };
  const query = toQuery({ ...defaults, ...changes }, defaults);
  assert.equal(query, "start=auto&tau=0.5&reveal=1&edits=p1y-2");
  assert.deepEqual(fromQuery(`${query}&size=9&constructor=1`, page.controls), {
    values: changes,
    invalid: ["size"],
  });
  assert.deepEqual(fromQuery("tau=.50&size=2.0", page.controls).values, { tau: 0.5, size: 2 });
});
