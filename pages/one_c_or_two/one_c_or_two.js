// The playground. It draws its own points and solves its own SVMs; the server only keeps the link.

import { Control } from "../kit/static/controls.js";
import { find, namedControls, setText, tag } from "../kit/static/dom.js";
import { inWords } from "../kit/static/settings.js";
import { Sharing } from "../kit/static/sharing.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { withTeaching } from "../kit/static/teaching.js";
import { theme } from "../kit/static/theme.js";
import { CLASS_NAMES, EXTENT, freshPoints } from "./clouds.js";
import { DotEditor } from "./editor.js";
import { paintBoundary, paintDots, paintExtremes, showLegend } from "./painting.js";
import { RULE_NAMES, RULES, RuleSolver } from "./rules.js";
import { figures, ScoreTable, whyNoBoundary } from "./score_table.js";
import { SolveWatcher } from "./watch.js";

/**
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
const SIDEBAR = ["positives", "negatives", "positive_spread", "negative_spread", "gap", "seed"];
const FITTED = [...SIDEBAR, "C", "kernel"];

class Playground {
  /** What is on show. The link follows it. */
  settings = /** @type {Settings} */ ({});
  solver = new RuleSolver();
  /** @type {Record<string, Control>} */
  #controls = {};
  #frame = 0;

  /** @param {HTMLElement} root @param {Send} send @param {Data} data */
  constructor(root, send, data) {
    this.root = root;
    /** The latest message, with the settings that the link holds. */
    this.data = data;
    this.buttons = namedControls(root);
    this.sharing = new Sharing(root, SEND_DELAY_MS, () => {
      const linked = this.data.settings;
      const changes = Object.entries(this.#edited).filter(([name, now]) => now !== linked[name]);
      if (changes.length) send(Object.fromEntries(changes));
    });
    this.editor = new DotEditor(root, data.maxAdded, {
      paint: (pen) => this.#paint(pen),
      describe: (dot) => this.#describe(dot),
      changed: (settings) => settings ? this.#set(settings) : this.#changed(),
    });
    this.scoreTable = new ScoreTable(find(root, ".scores"), (rule) => this.#set({ rule }));
    this.watcher = new SolveWatcher(find(root, ".watching"), () => this.#requestFrame());
    this.buttons.watch.onclick = () => this.#toggleWatch();
    find(root, ".foot").append(saveButtons(find(root, ".figure"), () => this.#labels));
    for (const name of ["C", "kernel", "ratio"]) {
      const input = (/** @type {unknown} */ value) => this.#set({ [name]: value });
      this.#controls[name] = new Control(data.controls[name], { input });
      find(root, `[data-control=${name}]`).append(this.#controls[name].element);
    }
    for (const { label, settings } of data.presets) {
      const button = tag("button", { type: "button", onclick: () => this.#open(settings) }, label);
      find(root, ".presets").append(button);
    }
  }

  /** @param {Data} data @param {boolean} opened */
  update(data, opened) {
    const [before, now] = [this.data.settings, data.settings];
    this.data = data;
    if (opened) this.#open(now);
    // Only the sidebar's settings are news. Anything else is an echo, and may be old.
    const moved = SIDEBAR.filter((name) =>
      ![before[name], this.settings[name]].includes(now[name])
    );
    this.#set(Object.fromEntries(moved.map((name) => [name, now[name]])));
    this.#tick(performance.now());
    const [x, y] = EXTENT.map((half) => ({ range: [-half - 0.2, half + 0.2] }));
    this.editor.stage.setAxes({ x: { ...x, title: "x₁" }, y: { ...y, title: "x₂" }, equal: true });
  }

  get forPython() {
    const { deleted, added } = this.editor.sample;
    return { deleted, added: added.map(({ at, y }) => [...at, y]) };
  }

  /** Replace all the settings and edits, in a way that can be undone. @param {Settings} settings */
  #open(settings) {
    if (this.settings.rule) this.editor.sample.checkpoint(this.settings);
    this.#set(settings);
    this.editor.sample.text = settings.edits;
  }

  /** @param {Partial<Settings>} values */
  #set(values) {
    const settings = this.settings = { ...this.settings, ...values };
    if (SIDEBAR.some((name) => name in values)) {
      this.editor.sample.draw(settings);
      this.scoreTable.fresh = freshPoints(settings);
    }
    if (values.rule) this.watcher.stop();
    for (const [name, control] of Object.entries(this.#controls)) control.value = settings[name];
    this.#controls.ratio.element.hidden = settings.rule !== "free";
    showLegend(find(this.root, ".marks"), settings.rule);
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
    const settings = inWords(this.data.controls, this.settings, FITTED);
    if (this.editor.sample.text) settings.push("Some points were edited");
    return { heading, name: "pu-lab-one-c-or-two", settings };
  }

  #toggleWatch() {
    if (this.watcher.svm) this.watcher.stop();
    else this.watcher.start(this.solver.problem(this.settings.rule));
    this.#tick(performance.now());
    this.watcher.element.scrollIntoView({ block: "nearest" });
  }

  #requestFrame() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame((now) => this.root.isConnected && this.#tick(now));
  }

  /** One frame: solve a little further, and show how far that is. @param {number} now */
  #tick(now) {
    const { editor, solver, watcher } = this;
    const moving = solver.setProblem(editor.sample.dots, this.settings);
    if (moving) watcher.stop();
    solver.work(moving || editor.dragging ? SOLVE_MS.moving : SOLVE_MS.still);
    watcher.advance(now);
    editor.stage.draw();
    if (!watcher.svm && solver.svms.size) this.scoreTable.show(solver, this.settings.rule);
    this.#showState();
    if (!solver.converged || watcher.playing) this.#requestFrame();
  }

  #showState() {
    const { root, buttons, editor, solver, watcher: { svm: watched } } = this;
    if (root.ariaBusy !== `${!solver.converged}`) root.ariaBusy = `${!solver.converged}`;
    root.classList.toggle("watched", !!watched);
    find(root, ".scores").hidden = !solver.svms.size || !!watched;
    buttons.undo.disabled = !editor.sample.history.length;
    buttons.watch.disabled = !solver.svms.size || !solver.converged;
    setText(buttons.watch, watched ? "Stop watching" : "Watch it solve");
    const full = `${editor.limit} points can be added or moved. Delete one of them first.`;
    const missing = solver.converged && !watched ? whyNoBoundary(solver, this.#rulesDrawn) : "";
    setText(find(root, ".hint"), editor.full ? full : missing);

    // A preset's words are only known to be true of its own points, fitted in its own way.
    const now = this.#edited;
    const preset = this.data.presets.find(({ settings }) =>
      [...FITTED, "edits"].every((name) => settings[name] === now[name])
    );
    for (const button of find(root, ".presets").children) {
      button.ariaPressed = `${button.textContent === preset?.label}`;
    }
    setText(find(root, ".claim"), preset?.claim ?? "");
  }

  get #rulesDrawn() {
    return RULES.filter((rule) => rule !== "free" || rule === this.settings.rule);
  }

  /** The SVM whose margins and α are on show. */
  get #chosen() {
    return this.watcher.svm ?? this.solver.svms.get(this.settings.rule);
  }

  /** @param {import("../kit/static/pen.js").Pen} pen */
  #paint(pen) {
    const { solver, watcher, editor: { held }, settings: { rule } } = this;
    // Where boundaries coincide, the solid line goes underneath and the chosen one on top.
    const order = (/** @type {string} */ name) => name === "density" ? 0 : name === rule ? 2 : 1;
    const compared = !watcher.svm && solver.svms.size > 0;
    for (const name of compared ? this.#rulesDrawn.sort((a, b) => order(a) - order(b)) : []) {
      paintBoundary(pen, solver, name, solver.svm(name), { margins: name === rule });
    }
    if (watcher.svm) {
      paintBoundary(pen, solver, rule, watcher.svm, { slack: watcher.svm.converged });
    }
    paintDots(pen, solver.dots, this.#chosen);
    if (compared && rule === "density") paintExtremes(pen, solver);
    watcher.paintPair(pen, solver.dots);
    if (held) pen.markers([held.at], { colour: theme.highlight, size: 30, hollow: true });
  }

  /** @param {Dot} [dot] */
  #describe(dot) {
    const [svm, i] = [this.#chosen, this.solver.dots.findIndex((other) => other === dot)];
    if (!dot || !svm || i < 0) return undefined;
    const [f, alpha] = [svm.f[i], figures(svm.alpha[i])];
    const slack = Math.max(0, 1 - svm.y[i] * f);
    return `${CLASS_NAMES[dot.y]}: f = ${f.toFixed(2)}, slack ${slack.toFixed(2)}, α = ${alpha}`;
  }
}

export default withTeaching(Playground);
