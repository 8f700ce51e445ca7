// The one copy of Plotly: served by the app, or already in the exported lesson.

import { tag } from "./dom.js";

/**
 * @typedef {object} Plotly
 * @property {(plot: Element, data: object[], layout: object, config: object) => Promise<void>} react
 * @property {(figure: object, options: object) => Promise<string>} toImage
 * @property {(plot: Element) => void} purge
 */

/** Return Plotly, once `loadPlotly` has finished. @returns {Plotly} */
export const plotly = () => Reflect.get(globalThis, "Plotly");

/** @type {Promise<unknown> | undefined} */
let loading;

export async function loadPlotly() {
  if (plotly()) return;
  loading ??= new Promise((onload, reject) => {
    const onerror = () => {
      loading = undefined;
      reject(new Error("The picture could not be loaded. Reload the page."));
    };
    const src = import.meta.resolve("../../plotly.min.js");
    document.head.append(tag("script", { src, onload, onerror }));
  });
  await loading;
}
