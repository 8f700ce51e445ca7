import assert from "node:assert/strict";

import { whileOnPage } from "../../pages/kit/static/dom.js";
import { clamp, fixed, pairs, unpackFlags, unpackFloats } from "../../pages/kit/static/numbers.js";
import { equalRanges } from "../../pages/kit/static/stage.js";

Deno.test("floats are unpacked from little-endian singles", () => {
  const text = btoa("\x00\x00\x80\x3f\x00\x00\x20\xc0");
  assert.deepEqual(pairs(unpackFloats(text)), [[1, -2.5]]);
});

Deno.test("flags are unpacked from the highest bit down, as NumPy packs them", () => {
  const flag = unpackFlags(btoa("\x81\x40"));
  assert.deepEqual([...Array(16).keys()].filter(flag), [0, 7, 9]);
});

Deno.test("clamp holds a value between its bounds", () => {
  assert.deepEqual([-1, 0.5, 2].map((value) => clamp(value, 0, 1)), [0, 0.5, 1]);
});

Deno.test("a figure is rounded as Python prints it, an exact tie to the even digit", () => {
  const written = [0.125, 0.375, 0.625, -0.125, 0.165, 0.145, 0.5].map((value) => fixed(value, 2));
  assert.deepEqual(written, ["0.12", "0.38", "0.62", "-0.12", "0.17", "0.14", "0.50"]);
  assert.deepEqual([fixed(2.5, 0), fixed(3.5, 0), fixed(0.25, 1)], ["2", "4", "0.2"]);
});

Deno.test("equal ranges widen the axis with room to spare, about its middle", () => {
  assert.deepEqual(equalRanges([[0, 2], [0, 2]], [200, 100]), [[-1, 3], [0, 2]]);
});

Deno.test("a listener ends for good once its element has left the page", () => {
  const [element, heard] = [{ isConnected: true }, /** @type {boolean[]} */ ([])];
  whileOnPage(/** @type {Element} */ (element), "resize", () => heard.push(element.isConnected));
  for (element.isConnected of [true, false, true]) dispatchEvent(new Event("resize"));
  assert.deepEqual(heard, [true]);
});
