// Shows one of three views that Python computed: the speed, the map or a failure.

import { ThemedChart } from "../kit/static/chart.js";
import { Control } from "../kit/static/controls.js";
import { find, namedControls, setText, tag } from "../kit/static/dom.js";
import { clamp } from "../kit/static/numbers.js";
import { inWords } from "../kit/static/settings.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { withTeaching } from "../kit/static/teaching.js";
import { degrees } from "../margin/narration.js";

/**
 * @import { Figure } from "../kit/static/chart.js"
 * @import { Send } from "../kit/static/picture.js"
 * @import { Teaching } from "../kit/static/teaching.js"
 * @import { Values } from "../kit/static/settings.js"
 * @typedef {{ tau: number, error: number, watch: Values | null }} Cell `watch` opens its run.
 * @typedef {{ title: string, rows: [label: string, cells: Cell[]][] }} ErrorMap
 * @typedef {{ heading: string, words: string, fixed: string[], charts?: [Figure, alt: string][],
 *   map?: ErrorMap, hint?: string, watch?: Values }} View
 */

const [PALEST, DARKEST] = [0.3, 60]; // the map's errors, in degrees

class Convergence {
  labels = { heading: "", name: "", settings: [""] };

  /** @param {HTMLElement} root @param {Send} send @param {Teaching} data */
  constructor(root, send, { controls }) {
    this.root = root;
    this.send = send;
    this.choices = ["view", "map", "failure"].map((name) => {
      const control = new Control(controls[name], { change: (value) => this.#ask(name, value) });
      find(root, ".figure").before(control.element);
      return { name, control };
    });
    this.charts = [...find(root, ".charts").querySelectorAll("div")].map((e) => new ThemedChart(e));
    find(root, ".toolbar").append(saveButtons(find(root, ".figure"), () => this.labels));
  }

  /** @param {Teaching & View} data */
  update({ settings, controls, defaults, offline, charts = [], map, watch, ...view }) {
    const { root } = this;
    this.settings = settings;
    root.ariaBusy = "false";
    for (const { name, control } of this.choices) {
      control.value = settings[name];
      control.element.hidden = name !== "view" && name !== settings.view;
    }

    find(root, ".charts").hidden = !charts.length;
    this.charts.forEach(({ element }, i) => element.hidden = !charts[i]);
    charts.forEach(([figure, alt], i) => this.charts[i].show(figure, alt));
    find(root, "table").replaceChildren(...(map ? this.#table(map, offline) : []));
    setText(find(root, ".words"), view.words);
    setText(
      find(root, ".hint"),
      map && offline ? "Watching a run needs the app." : view.hint ?? "",
    );

    const buttons = namedControls(root);
    buttons.watch.hidden = !watch;
    buttons.watch.onclick = () => watch && this.send(watch, "margin");
    buttons.more.hidden = settings.view !== "speed" || settings.runs === defaults.runs;
    buttons.more.onclick = () => this.#ask("runs", defaults.runs);
    setText(buttons.more, `Run all ${defaults.runs} samples`);
    const fixed = inWords(controls, settings, view.fixed);
    this.labels = { heading: view.heading, name: `pu-lab-${settings.view}`, settings: fixed };
  }

  /** @param {string} name @param {unknown} value */
  #ask(name, value) {
    this.root.ariaBusy = `${value !== this.settings?.[name]}`;
    this.send({ [name]: value });
  }

  /** Cells are buttons, for keys and touch. @param {ErrorMap} map @param {boolean} offline */
  #table({ title, rows }, offline) {
    const columns = rows[0][1].map(({ tau }) => tag("th", { scope: "col" }, `${tau}`));
    const corner = tag("th", { rowSpan: 2, className: "corner" }, title);
    const across = tag("th", { colSpan: columns.length, scope: "colgroup" }, "Margin τ");
    const body = rows.map(([label, cells]) => {
      const buttons = cells.map(({ tau, error, watch }) => {
        const text = degrees(error);
        const ariaLabel = `${text} at τ = ${tau}, ${title.toLowerCase()} ${label}`;
        const onclick = () => watch && this.send(watch, "margin");
        const button = tag("button", { ariaLabel, disabled: !watch || offline, onclick }, text);
        const darkness = clamp(Math.log(error / PALEST) / Math.log(DARKEST / PALEST), 0, 1);
        button.style.background = `color-mix(in oklab, #0b2a6b ${100 * darkness}%, #f4f9c8)`;
        button.style.color = darkness > 0.55 ? "white" : "black";
        return tag("td", {}, button);
      });
      return tag("tr", {}, tag("th", { scope: "row" }, label), ...buttons);
    });
    return [tag("tr", {}, corner, across), tag("tr", {}, ...columns), ...body];
  }
}

/** The view on which an offline link opens, as in settings.py. @param {Values} named */
export function subject({ map, failure }) {
  if (failure && (failure !== "no-margin" || !map)) return { view: "failure" };
  return map && !failure ? { view: "map" } : {};
}

export default withTeaching(Convergence);
