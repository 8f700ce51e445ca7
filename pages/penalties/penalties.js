// The controls of the picture of class weights, which redraw its rows, rules and lists.

import { find, namedControls, setText, tag } from "../kit/static/dom.js";
import { fixed, unpackBytes } from "../kit/static/numbers.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { whole } from "../kit/static/swarm.js";
import { showInsights, showList } from "./mistakes.js";
import { PenaltyRows } from "./rows.js";
import { RulePanel } from "./rules.js";
import { Tally } from "./tally.js";

/**
 * @import { Message, Send } from "../kit/static/picture.js"
 * @import { Scene, Setting, State } from "./tally.js"
 */

const LIST_DELAY_MS = 120; // The list waits for a slider to rest.

export default class Penalties {
  scene = /** @type {Scene} */ ({});
  tally = /** @type {Tally} */ ({});
  /** @type {State} */
  state = { stop: 0, threshold: 0, tuned: false, lit: "", column: "" };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #listing;
  #awaitsFile = false;

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    this.rules = new RulePanel(root, (setting) => this.#goTo(setting));
    this.rows = new PenaltyRows(root, (score) => this.#move({ threshold: this.#nearest(score) }));
    const controls = this.controls = namedControls(root);
    controls.ratio.oninput = () => this.#move({ stop: controls.ratio.valueAsNumber });
    controls.threshold.oninput = () => this.#move({ threshold: controls.threshold.valueAsNumber });
    controls.tuned.onclick = () =>
      this.#goTo({ ratio: this.tally.stop.given, cut_off: this.state.tuned ? 0 : "tuned" });
    controls.split.onchange = () => this.#split(controls.split.value);
    controls.cost.onchange = () => send({ miss_cost: controls.cost.value.trim() });
    controls.apply.onclick = () => send(this.tally.setting);
    controls.back.onclick = () => send({ ratio: "", cut_off: "" });
    controls.list.onclick = () => {
      this.#awaitsFile = true;
      send({ list: { ...this.tally.setting, lit: this.state.lit } });
    };
    controls.pair.onclick = () => this.#split("", { only: this.scene.pair });
    this.lights = [...root.querySelectorAll("button")].filter((button) => button.value);
    for (const button of this.lights) button.onclick = () => this.#light(button.value);
    const caption = () => ({ heading: "Class weights on held-out rows", name: "class-weights" });
    find(root, ".foot").append(saveButtons(find(root, ".figure"), caption));
  }

  /** @param {Message & Scene} scene @param {boolean} opened */
  update(scene, opened) {
    const { root, controls } = this, last = this.scene;
    // The picture follows what flags the rows whenever that changes, and otherwise stays put.
    const follows = opened || JSON.stringify(scene.start) !== JSON.stringify(last.start) ||
      !scene.stops.some(({ given }) => given === this.tally.stop.given);
    this.scene = { ...scene }; // A new theme comes with the same scene, and needs new axes too.
    if (opened) Object.assign(this.state, { lit: "", column: scene.split });
    root.classList.toggle("offline", scene.offline);
    controls.ratio.max = `${scene.stops.length - 1}`;
    controls.threshold.max = `${scene.thresholds.length - 1}`;
    if (opened || scene.missCost !== last.missCost) controls.cost.value = `${scene.missCost ?? ""}`;
    if (`${scene.columns}` !== `${last.columns}`) { // An open menu must not be rebuilt.
      const options = scene.columns.map((column) => new Option(column, column));
      controls.split.replaceChildren(new Option("nothing", ""), ...options);
    }
    controls.back.hidden = !scene.settings?.ratio && !scene.settings?.cut_off;
    this.rules.layOut(scene);
    showInsights(find(root, ".insights"), scene, (column) => this.#split(column));
    this.#goTo(follows ? scene.start : this.tally.setting);
    setText(find(root, ".said"), aboutDrawing(this.tally));
    if (scene.file && this.#awaitsFile) {
      const href = URL.createObjectURL(new Blob([unpackBytes(scene.file.bytes)]));
      tag("a", { download: scene.file.name, href }).click();
      this.#awaitsFile = false;
    }
  }

  /** @param {number} score */
  #nearest(score) {
    const gaps = this.scene.thresholds.map((threshold) => Math.abs(threshold - score));
    return gaps.indexOf(Math.min(...gaps));
  }

  /** @param {Setting} setting */
  #goTo({ ratio, cut_off }) {
    const { stops, tuned } = this.scene;
    this.#move({
      stop: stops.findIndex(({ given }) => given === ratio),
      threshold: this.#nearest(cut_off === "tuned" ? tuned[ratio].threshold : cut_off),
      tuned: cut_off === "tuned",
    });
  }

  /** @param {string} column @param {object} message What else to send. */
  #split(column, message = {}) {
    this.#move({ column });
    this.send({ split: column, ...message });
    find(this.root, ".lanes").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  /** @param {string} name */
  #light(name) {
    const lit = this.state.lit === name ? "" : name;
    this.#move({ lit });
    if (lit) find(this.root, ".about").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  /** @param {Partial<State>} change */
  #move(change) {
    const { root, scene, controls } = this, state = Object.assign(this.state, change);
    const { given, ratio } = scene.stops[state.stop], threshold = scene.thresholds[state.threshold];
    // As in Python, a rule at its tuned threshold is the tuned rule. Only 0 can be either.
    state.tuned = scene.tuned[given]?.threshold === threshold && (threshold !== 0 || state.tuned);
    const tally = this.tally = new Tally(scene, state);

    const weights = `${Number(ratio.toPrecision(3))}`, rule = scene.words.rules[given];
    const cut = `${threshold}`.replace("-", "−");
    controls.ratio.value = `${state.stop}`;
    controls.ratio.ariaValueText = rule ? `${weights}, ${rule}` : weights;
    Object.assign(controls.threshold, { value: state.threshold, ariaValueText: cut });
    setText(find(root, ".ratio b"), `${rule ?? "class weights"}: C+/C− = ${weights}`);
    setText(find(root, ".threshold b"), `Threshold ${cut}`);
    controls.tuned.ariaPressed = `${state.tuned}`;
    controls.tuned.disabled = !rule;
    controls.apply.disabled = scene.isInUse && tally.isAt(scene.start);
    controls.list.hidden = !state.lit;
    controls.split.value = tally.split?.column ?? "";
    for (const button of this.lights) button.ariaPressed = `${button.value === state.lit}`;

    const [cleared, alarm, missed, found] = tally.counts;
    const merit = scene.missCost
      ? `Cost ${whole(scene.missCost * missed + alarm)}`
      : `F1 ${fixed(2 * found / (2 * found + missed + alarm), 3)}`;
    this.rows.swarm.showCounts([found, missed, alarm, cleared], merit);
    this.rows.show(tally);
    this.rules.show(tally);
    clearTimeout(this.#listing);
    this.#listing = setTimeout(() => showList(find(root, ".listing"), tally), LIST_DELAY_MS);
  }
}

/** @param {Tally} tally */
function aboutDrawing({ scene: { rows: { nDrawn }, plane, isDraft }, y }) {
  const [drawn, all] = [nDrawn, y.length].map(whole);
  return [
    drawn === all ? "" : `All ${all} scored rows are counted; ${drawn} are drawn, mistakes first.`,
    plane ? "Trained on these two columns alone. A row is judged by a fit without it." : "",
    isDraft ? "More ratios are being fitted…" : "Point at a row to see which it is.",
  ].join(" ").trim();
}
