// A Plotly figure in the page's theme, as wide as its element.

import { find, onceGone } from "./dom.js";
import { loadPlotly, plotly } from "./plotly.js";
import { saveButtons } from "./snapshot.js";
import { adoptTheme, theme } from "./theme.js";

/**
 * @typedef {{ data: object[], layout: { height: number } }} Figure
 * @typedef {{ figure: string, alt: string, theme: object, saveAs?: string | null }} Sent
 */

export class ThemedChart {
  /** @type {Figure | undefined} */
  #figure;
  #width = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    // A chart in a closed fold or tab has no width, and is drawn when it gets one.
    this.observer = new ResizeObserver(() => element.clientWidth !== this.#width && this.#draw());
    this.observer.observe(element);
  }

  /** @param {Figure} figure @param {string} alt */
  show(figure, alt) {
    this.#figure = structuredClone(figure); // Plotly writes into it
    Object.assign(this.element, { role: "figure", ariaLabel: alt });
    this.element.style.contain = "inline-size";
    this.#draw();
  }

  destroy() {
    this.observer.disconnect();
    plotly().purge(this.element);
  }

  #draw() {
    const width = this.#width = this.element.clientWidth;
    if (!this.#figure || !width) return;
    const { data, layout } = this.#figure;
    const config = {
      ...theme.plotlyConfig,
      toImageButtonOptions: { filename: "pu-lab", scale: 2 },
    };
    plotly().react(this.element, data, { ...layout, width, template: template() }, config);
  }
}

function template() {
  const { ink, paper, guide, band } = theme;
  const lines = { gridcolor: band, linecolor: guide, zerolinecolor: guide };
  const axis = { ...lines, automargin: true, title: { standoff: 10 } };
  const layout = {
    font: { family: theme.font, color: ink },
    paper_bgcolor: paper,
    plot_bgcolor: paper,
    colorway: theme.series,
    hoverlabel: { bgcolor: paper, bordercolor: guide, font: { color: ink } },
    legend: { bgcolor: "transparent" },
    modebar: { bgcolor: "transparent", color: guide, activecolor: ink },
    xaxis: { ...axis, showgrid: false },
    yaxis: axis,
  };
  return { layout };
}

/** @type {WeakMap<Element, ThemedChart>} */
const mounted = new WeakMap();

/**
 * Draw what charts.py sent. Return what takes it down.
 * @param {ParentNode} parent @param {Sent} data
 */
export async function showChart(parent, data) {
  await loadPlotly();
  const element = find(parent, ".chart");
  if (!element?.isConnected) return undefined;
  adoptTheme(element, data.theme);
  const chart = mounted.get(element) ?? new ThemedChart(element);
  mounted.set(element, chart);
  chart.show(JSON.parse(data.figure), data.alt);
  const [frame, name] = [/** @type {Element} */ (element.parentElement), data.saveAs];
  parent.querySelector(".saves")?.remove();
  if (name) frame.append(saveButtons(frame, () => ({ heading: data.alt, name })));
  return onceGone(element, () => chart.destroy());
}
