// The playground. It draws its own points and solves its own SVMs; the server only keeps the link.

import { Control } from "../kit/static/controls.js";
import { find, setText, tag } from "../kit/static/dom.js";
import { drawLegend } from "../kit/static/pen.js";
import { inWords } from "../kit/static/settings.js";
import { Sharing } from "../kit/static/sharing.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { withTeaching } from "../kit/static/teaching.js";
import { theme } from "../kit/static/theme.js";
import { EXTENT } from "./clouds.js";
import { DotEditor } from "./editor.js";
import { legendOf, paintBoundary, paintDots, paintExtremes } from "./painting.js";
import { RULES, RuleSolver } from "./rules.js";
import { Scoreboard } from "./scoreboard.js";
import { SolveWatcher } from "./watch.js";
import { CLASS_NAMES, figures, RULE_NAMES, whyNoBoundary } from "./words.js";

/**
 * @import { Pen } from "../kit/static/pen.js"
 * @import { Send } from "../kit/static/picture.js"
 * @import { Teaching } from "../kit/static/teaching.js"
 * @import { Clouds, Dot } from "./clouds.js"
 * @import { Fitting } from "./rules.js"
 * @typedef {Clouds & Fitting & { rule: string, edits: string, [name: string]: unknown }} Settings
 * @typedef {{ label: string, claim: string, settings: Settings }} Preset
 * @typedef {Teaching<Settings> & { presets: Preset[], maxAdded: number }} Data
 */

const SOLVE_MS = { moving: 6, still: 24 }; // of each frame
const SEND_DELAY_MS = 200;
const SPREADS = ["positive_spread", "negative_spread"];
const CLOUD_SETTINGS = ["positives", "negatives", ...SPREADS, "gap", "seed"];
const FITTED = [...CLOUD_SETTINGS, "C", "kernel"];

class Playground {
  /** What is on show. The link follows it. */
  settings = /** @type {Settings} */ ({});
  /** What the link last held. */
  #linked = /** @type {Settings} */ ({});
  /** @type {Data["controls"]} */
  #described = {};
  solver = new RuleSolver();
  /** @type {Record<string, Control>} */
  #controls = {};
  /** @type {(Preset & { button: HTMLElement })[]} */
  #presets = [];
  #frame = 0;

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    this.sharing = new Sharing(root, SEND_DELAY_MS, () => {
      const changes = Object.entries(this.#edited).filter(([name, now]) =>
        now !== this.#linked[name]
      );
      if (changes.length) send(Object.fromEntries(changes));
    });
    this.editor = new DotEditor(root, {
      paint: (pen) => this.#paint(pen),
      describe: (dot) => this.#describe(dot),
      changed: (clouds) => clouds ? this.#set({ ...clouds, edits: undefined }) : this.#changed(),
    });
    this.scoreboard = new Scoreboard(find(root, ".scores"), (rule) => this.#set({ rule }));
    this.watcher = new SolveWatcher(find(root, ".watching"), () => this.#requestFrame());
    find(root, "[name=watch]").onclick = () => this.#toggleWatch();
    find(root, ".foot").append(saveButtons(find(root, ".figure"), () => this.#labels));
  }

  /** @param {Data} data @param {boolean} opened */
  update(data, opened) {
    if (!this.#presets.length) this.#build(data);
    // The sidebar sets the clouds. Anything else that comes back is an echo, and may be old.
    const moved = CLOUD_SETTINGS.filter((name) =>
      ![this.#linked[name], this.settings[name]].includes(data.settings[name])
    );
    this.#linked = data.settings;
    this.#set(opened ? data.settings : Object.fromEntries(moved.map((n) => [n, data.settings[n]])));

    const [across, up] = EXTENT.map((half) => [-half - 0.2, half + 0.2]);
    const axes = { x: { title: "x₁", range: across }, y: { title: "x₂", range: up } };
    this.#tick(performance.now());
    this.editor.stage.setAxes({ ...axes, equal: true, margin: { l: 44, r: 4, t: 2, b: 38 } });
  }

  get forPython() {
    const { deleted, added } = this.editor.sample;
    return { deleted, added: added.map(({ at, y }) => [...at, y]) };
  }

  destroy() {
    cancelAnimationFrame(this.#frame);
    this.sharing.destroy();
    this.editor.stage.destroy();
  }

  /** @param {Data} data */
  #build({ controls, presets, maxAdded }) {
    [this.editor.limit, this.#described] = [maxAdded, controls];
    for (const name of ["C", "kernel", "ratio"]) {
      this.#controls[name] = new Control(controls[name], {
        input: (value) => this.#set({ [name]: value }),
      });
      find(this.root, `[data-control=${name}]`).append(this.#controls[name].element);
    }
    this.#presets = presets.map((preset) => {
      const onclick = () => this.#set(preset.settings);
      return { ...preset, button: tag("button", { type: "button", onclick }, preset.label) };
    });
    find(this.root, ".presets").append(...this.#presets.map(({ button }) => button));
  }

  /** @param {Partial<Settings>} values */
  #set(values) {
    const settings = this.settings = { ...this.settings, ...values };
    if (CLOUD_SETTINGS.some((name) => name in values)) {
      this.editor.sample.draw(settings, values.edits);
      this.scoreboard.scoreOn(settings);
    }
    if (values.rule) this.watcher.stop();
    for (const [name, control] of Object.entries(this.#controls)) control.value = settings[name];
    find(this.root, "[data-control=ratio]").hidden = settings.rule !== "free";
    this.scoreboard.drawNames(settings.rule);
    drawLegend(find(this.root, ".marks"), legendOf(settings.rule));
    this.#changed();
  }

  /** Redraw, and put the settings in the link once the user's hand is off. */
  #changed() {
    this.#requestFrame();
    this.sharing.soon();
  }

  /** @returns {Settings} */
  get #edited() {
    return { ...this.settings, edits: this.editor.sample.text };
  }

  get #labels() {
    const heading = `One C or two (rule: ${RULE_NAMES[this.settings.rule].toLowerCase()})`;
    const settings = inWords(this.#described, this.settings, FITTED);
    if (this.editor.sample.text) settings.push("Some points were edited");
    return { heading, name: "pu-lab-one-c-or-two", settings };
  }

  #toggleWatch() {
    if (this.watcher.svm) this.watcher.stop();
    else this.watcher.start(this.solver.problem(this.settings.rule));
    this.#tick(performance.now());
    find(this.root, ".watching").scrollIntoView({ block: "nearest" });
  }

  #requestFrame() {
    this.#frame ||= requestAnimationFrame((now) => {
      this.#frame = 0;
      this.#tick(now);
    });
  }

  /** One frame: solve a little further, and show how far that is. @param {number} now */
  #tick(now) {
    const { editor, solver, watcher } = this;
    const moving = solver.setProblem(editor.sample.dots, this.settings);
    if (moving) watcher.stop();
    solver.work(moving || editor.dragging ? SOLVE_MS.moving : SOLVE_MS.still);
    watcher.advance(now);
    editor.stage.draw();
    if (watcher.svm) watcher.show();
    else if (solver.svms.size) this.scoreboard.show(solver, this.settings.rule);
    this.#showState();
    if (!solver.converged || watcher.playing) this.#requestFrame();
  }

  #showState() {
    const { root, editor, solver, watcher: { svm: watched } } = this;
    if (root.ariaBusy !== `${!solver.converged}`) root.ariaBusy = `${!solver.converged}`;
    find(root, ".scores").hidden = !solver.svms.size || !!watched;
    root.classList.toggle("watched", !!watched);
    find(root, "[name=undo]").toggleAttribute("disabled", !editor.sample.canUndo);
    const watch = find(root, "[name=watch]");
    watch.toggleAttribute("disabled", !solver.svms.size || !solver.converged);
    setText(watch, watched ? "Stop watching" : "Watch it solve");
    const full = `${editor.limit} points can be added or moved. Delete one of them first.`;
    const missing = solver.converged && !watched ? whyNoBoundary(solver, this.#rulesDrawn) : "";
    setText(find(root, ".hint"), editor.full ? full : missing);

    // A preset's words are only known to be true of its own points, fitted in its own way.
    const now = this.#edited;
    const matching = this.#presets.find(({ settings }) =>
      [...FITTED, "edits"].every((name) => settings[name] === now[name])
    );
    for (const { button } of this.#presets) button.ariaPressed = `${button === matching?.button}`;
    setText(find(root, ".claim"), matching?.claim ?? "");
  }

  get #rulesDrawn() {
    return RULES.filter((rule) => rule !== "free" || rule === this.settings.rule);
  }

  /** @returns {import("./smo.js").Smo | undefined} */
  get #chosen() {
    return this.watcher.svm ?? this.solver.svms.get(this.settings.rule);
  }

  /** @param {Pen} pen */
  #paint(pen) {
    const { solver, watcher, editor: { held }, settings: { rule } } = this;
    const svm = this.#chosen;
    const compared = svm && !watcher.svm;
    // Where boundaries coincide, the solid line goes underneath and the chosen one on top.
    const order = (/** @type {string} */ name) => name === "density" ? 0 : name === rule ? 2 : 1;
    for (const name of compared ? this.#rulesDrawn.sort((a, b) => order(a) - order(b)) : []) {
      paintBoundary(pen, solver, name, solver.svm(name), { margins: name === rule, slack: true });
    }
    if (svm && !compared) {
      paintBoundary(pen, solver, rule, svm, { margins: true, slack: svm.converged });
    }
    paintDots(pen, solver.dots, svm);
    if (compared && rule === "density") paintExtremes(pen, solver);
    watcher.paintPair(pen, solver.dots);
    if (held) pen.markers([held.at], { colour: theme.highlight, size: 30, hollow: true });
  }

  /** @param {Dot} [dot] */
  #describe(dot) {
    const [svm, i] = [this.#chosen, this.solver.dots.findIndex((other) => other === dot)];
    if (!dot || !svm || i < 0) return undefined;
    const f = svm.f[i];
    const slack = Math.max(0, 1 - svm.y[i] * f).toFixed(2);
    return `${CLASS_NAMES[dot.y]}: f = ${f.toFixed(2)}, slack ${slack}, α = ${
      figures(svm.alpha[i])
    }`;
  }
}

export default withTeaching(Playground);
