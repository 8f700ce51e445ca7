// Redraws an offline file's picture when the colours change, and for printing.

/** @param {() => void} draw */
export function redrawForThemeAndPrint(draw) {
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;
  // No script runs once the printer's layout is known, so the page takes that layout beforehand.
  for (const type of ["beforeprint", "afterprint"]) {
    addEventListener(type, () => {
      const printing = document.documentElement.classList.toggle("paper", type === "beforeprint");
      const stages = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".stage"));
      for (const { style, clientHeight } of stages) {
        style.minHeight = style.maxHeight = printing ? `${clientHeight}px` : "";
      }
      draw();
    });
  }
}
