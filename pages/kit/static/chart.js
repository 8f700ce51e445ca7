// A Plotly figure in the page's theme, as wide as its element.

import { plotly } from "./dom.js";
import { saveButtons } from "./snapshot.js";
import { theme } from "./theme.js";

/** @typedef {{ data: object[], layout: { height: number } }} Figure */

const SAVED_IMAGE = { filename: "pu-lab", scale: 2 };

export class ThemedChart {
  /** @type {Figure | undefined} */
  #figure;
  #width = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    // A chart in a closed fold or tab has no width, and is drawn when it gets one.
    new ResizeObserver(() => element.clientWidth !== this.#width && this.#draw()).observe(element);
  }

  /** @param {Figure} figure @param {string} alt */
  show(figure, alt) {
    this.#figure = structuredClone(figure); // Plotly writes into it
    Object.assign(this.element, { role: "figure", ariaLabel: alt });
    this.element.style.contain = "inline-size";
    this.#draw();
  }

  #draw() {
    const width = this.#width = this.element.clientWidth;
    if (!this.#figure || !width) return;
    const { data, layout } = this.#figure;
    const config = { ...theme.plotlyConfig, toImageButtonOptions: SAVED_IMAGE };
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

/** The picture that is only a chart, as charts.py and a report send it. */
export default class ChartPicture extends ThemedChart {
  /** @param {{ figure: string, alt: string, saveAs?: string }} data */
  update({ figure, alt, saveAs: name }) {
    this.show(JSON.parse(figure), alt);
    const frame = /** @type {Element} */ (this.element.parentElement);
    frame.querySelector(":scope > .saves")?.remove();
    if (name) frame.append(saveButtons(frame, () => ({ heading: alt, name })));
  }
}
