// Shows one of three views that Python computed: the speed, the map or a failure.

import { ThemedChart } from "../kit/static/chart.js";
import { Control } from "../kit/static/controls.js";
import { find, setText, tag } from "../kit/static/dom.js";
import { clamp } from "../kit/static/numbers.js";
import { inWords } from "../kit/static/settings.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { withTeaching } from "../kit/static/teaching.js";
import { degrees } from "../margin/narration.js";

/**
 * @import { Send } from "../kit/static/picture.js"
 * @import { Teaching } from "../kit/static/teaching.js"
 * @typedef {Record<string, unknown>} Watched The player's settings for one run.
 * @typedef {{ error: number, watch: Watched | null }} Cell
 * @typedef {{ title: string, taus: number[], rows: { label: string, cells: Cell[] }[] }} ErrorMap
 *
 * @typedef {object} View
 * @property {string} heading
 * @property {string} words
 * @property {{ figure: import("../kit/static/chart.js").Figure, alt: string }[]} [charts]
 * @property {ErrorMap} [map]
 * @property {Watched} [watch]
 * @property {number} [allRuns] Given when the charts show fewer.
 */

const [PALEST, DARKEST] = [0.3, 60]; // the map's errors, in degrees

class Convergence {
  /** @type {ThemedChart[]} */
  charts = [];
  /** @type {Record<string, Control>} */
  controls = {};
  /** @type {Record<string, unknown>} */
  settings = {};
  labels = { heading: "", name: "", settings: [""] };

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    find(root, ".toolbar").append(saveButtons(find(root, ".figure"), () => this.labels));
  }

  /** @param {Teaching<Record<string, string>> & View} data */
  update(data) {
    const { root } = this;
    const { heading, charts = [], map, watch, allRuns, offline, settings: { view } } = data;
    root.ariaBusy = "false";
    this.settings = data.settings;
    this.#showControl(".views", "view", data);
    this.#showControl(".choice", view, data);

    const holder = find(root, ".charts");
    if (charts.length !== this.charts.length) {
      this.destroy();
      this.charts = charts.map(() => new ThemedChart(tag("div")));
      holder.replaceChildren(...this.charts.map(({ element }) => element));
    }
    charts.forEach(({ figure, alt }, i) => this.charts[i].show(figure, alt));
    find(root, "table").replaceChildren(...(map ? this.#table(map, offline) : []));
    setText(find(root, ".words span"), data.words);
    setText(find(root, ".words .unsaved"), map ? mapHint(map, offline) : "");

    const onclick = () => watch && this.send(watch, "margin");
    Object.assign(find(root, "[name=watch]"), { hidden: !watch, onclick });
    Object.assign(find(root, "[name=more]"), {
      hidden: !allRuns,
      textContent: `Run all ${allRuns} samples`,
      onclick: () => this.#ask("runs", allRuns),
    });
    const sample = view === "failure" ? [] : ["size", "noise", "dimension", "start"];
    const fixed = [...sample.filter((name) => !map || name !== data.settings.map), "seed"];
    const settings = inWords(data.controls, data.settings, fixed);
    this.labels = { heading, name: `pu-lab-${view}`, settings };
  }

  destroy() {
    for (const chart of this.charts) chart.destroy();
  }

  /** @param {string} name @param {unknown} value */
  #ask(name, value) {
    this.root.ariaBusy = `${value !== this.settings[name]}`;
    this.send({ [name]: value });
  }

  /**
   * Put the control of the setting `name`, if there is one, in its place.
   * @param {string} place @param {string} name @param {Teaching} data
   */
  #showControl(place, name, { controls, settings }) {
    const holder = find(this.root, place);
    if (!controls[name]) return holder.replaceChildren();
    const control = this.controls[name] ??= new Control(controls[name], {
      change: (value) => this.#ask(name, value),
    });
    control.value = settings[name];
    if (!holder.contains(control.element)) holder.replaceChildren(control.element);
  }

  /**
   * The cells are buttons, so that they work by keyboard and touch.
   * @param {ErrorMap} map @param {boolean} offline
   */
  #table({ title, taus, rows }, offline) {
    const corner = tag("th", { rowSpan: 2, className: "corner" }, title);
    const across = tag("th", { colSpan: taus.length, scope: "colgroup" }, "Margin τ");
    const columns = taus.map((tau) => tag("th", { scope: "col" }, `${tau}`));
    const body = rows.map(({ label, cells }) => {
      const buttons = cells.map(({ error, watch }, c) => {
        const text = degrees(error);
        const ariaLabel = `${text} at τ = ${taus[c]}, ${title.toLowerCase()} ${label}`;
        const onclick = () => watch && this.send(watch, "margin");
        const button = tag("button", { ariaLabel, disabled: !watch || offline, onclick }, text);
        const darkness = clamp(Math.log(error / PALEST) / Math.log(DARKEST / PALEST), 0, 1);
        button.style.cssText = `--darkness: ${100 * darkness}%; color: ${
          darkness > 0.55 ? "white" : "black"
        }`;
        return tag("td", {}, button);
      });
      return tag("tr", {}, tag("th", { scope: "row" }, label), ...buttons);
    });
    const head = [tag("tr", {}, corner, across), tag("tr", {}, ...columns)];
    return [tag("thead", {}, ...head), tag("tbody", {}, ...body)];
  }
}

/** @param {ErrorMap} map @param {boolean} offline */
function mapHint({ rows }, offline) {
  const playable = rows.filter(({ cells }) => cells[0].watch).length;
  if (offline) return " Watching a cell's run needs the app.";
  if (!playable) return " The player shows two dimensions: set Dimension to 2 to watch these runs.";
  return ` Click a ${playable < rows.length ? "two-dimensional " : ""}cell to watch that run.`;
}

/** The view on which an offline link opens, as in settings.py. @param {Record<string, unknown>} named */
export function subject({ map, failure }) {
  if (failure && (failure !== "no-margin" || !map)) return { view: "failure" };
  return map && !failure ? { view: "map" } : {};
}

export default withTeaching(Convergence);
