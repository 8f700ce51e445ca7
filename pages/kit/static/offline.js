// What every offline file needs: unpacking, and redrawing for a new theme or for print.

import { tag } from "./dom.js";

/** Return the text that `pack` in offline.py was given. @param {string} address */
export async function unpack(address) {
  const { body } = await fetch(address);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).text();
}

/** Run Plotly, load the font, and return the pictures' modules. @param {string} plotly @param {string[]} names */
export async function load(plotly, names) {
  document.head.append(tag("script", { text: await unpack(plotly) }));
  await document.fonts.load('1em "Source Sans"');
  const modules = names.map(async (name) => [name, await import(`${name}/${name}.js`)]);
  return Object.fromEntries(await Promise.all(modules));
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
