// Starts an offline file, and redraws its picture for a new theme or for print.

import { find, tag } from "./dom.js";
import { showPicture } from "./picture.js";

/** Return the text that `pack` in offline.py was given. @param {string} address */
export async function unpack(address) {
  const { body } = await fetch(address);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).text();
}

/** Run Plotly, and load the font. @param {string} plotly Packed. */
export async function load(plotly) {
  document.head.append(tag("script", { text: await unpack(plotly) }));
  await document.fonts.load('1em "Source Sans"');
}

/**
 * Draw the one picture or chart of a report or a notebook.
 * @param {import("./picture.js").Message} scene
 * @param {{ default: import("./picture.js").PictureClass }[]} modules
 */
export function start(scene, [module]) {
  const draw = () => showPicture(find(document, ".picture, .chart"), module.default, scene);
  draw();
  redrawForThemeAndPrint(draw);
}

/** @param {() => void} draw */
export function redrawForThemeAndPrint(draw) {
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;
  // No script runs once the printer's layout is known, so the page takes that layout beforehand.
  // Heights that follow the window's are held, since in print they would follow the sheet's.
  for (const type of ["beforeprint", "afterprint"]) {
    addEventListener(type, () => {
      const printing = document.documentElement.classList.toggle("paper", type === "beforeprint");
      for (const box of document.querySelectorAll(".stage, .picture :has(> .stage)")) {
        const { style, offsetHeight } = /** @type {HTMLElement} */ (box);
        style.minHeight = style.maxHeight = printing ? `${offsetHeight}px` : "";
      }
      draw();
    });
  }
}
