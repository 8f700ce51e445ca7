// Replays PMPU retraining on the user's rows: their places, labels and counts at each round.

import { find, namedControls, setText } from "../kit/static/dom.js";
import { fixed, unpackBytes } from "../kit/static/numbers.js";
import { Playback } from "../kit/static/playback.js";
import { Sharing } from "../kit/static/sharing.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { Stage } from "../kit/static/stage.js";
import { across, boundary, Swarm, whole } from "../kit/static/swarm.js";
import { theme } from "../kit/static/theme.js";

/**
 * @import { Message, Send } from "../kit/static/picture.js"
 * @import { Marker, Pen } from "../kit/static/pen.js"
 * @typedef {{ tau: number, guard: boolean, round: number, reveal: boolean }} Position
 * @typedef {object} Run
 * @property {number} quantile
 * @property {boolean} guard
 * @property {number} tau
 * @property {number[]} range The ends of the axis of scores.
 * @property {string} places Round by round, a byte for each row: its place across the range.
 * @property {number[][] | null} lines Each round's score in the plane, if there is one.
 * @property {{ band: number[], given: number[], flagged: number, f1: number }[]} rounds
 * @typedef {object} Scene What scene.py sends.
 * @property {Run[]} runs
 * @property {number[]} quantiles
 * @property {number[]} kinds Each drawn row's lane once the truth is revealed.
 * @property {number[]} totals The rows of each kind, drawn or not.
 * @property {boolean} hasTruth
 * @property {string[]} names
 * @property {import("../kit/static/swarm.js").PlaneData | null} plane
 */

const SEND_DELAY_MS = 150;
const PSEUDO_LABELS = ["negative", "left out", "positive"];
const KINDS = ["known positives", "hidden positives", "negatives"];

/** Colour is the label given, and shape what the row is. @param {number} size */
function looks(size) {
  const colours = [theme.negative, theme.guide, theme.positive];
  /** @type {Record<string, Marker>} */
  const found = {};
  const positive = { symbol: theme.symbols.positive, size: size + 2, alpha: 0.9 };
  PSEUDO_LABELS.forEach((given, i) => {
    const look = found[given] = { colour: colours[i], size, alpha: i ? 0.9 : 0.5 };
    found[`${given} negatives`] = { ...look, symbol: theme.symbols.negative };
    found[`${given} hidden positives`] = { ...look, ...positive };
  });
  const known = { ...positive, colour: theme.positive, size: size + 3.5, outline: theme.ink };
  return { ...found, known };
}

export default class YourMargin {
  scene = /** @type {Scene} */ ({});
  run = /** @type {Run} */ ({});
  #places = new Uint8Array();
  /** The label that each row is given at the time on show. @type {string[]} */
  #given = [];

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    const controls = this.controls = namedControls(root);
    this.sharing = new Sharing(root, SEND_DELAY_MS, () => {
      const { quantile: tau, guard } = this.run;
      send({ tau, guard, round: this.playback.round, reveal: controls.reveal.checked });
    });
    this.swarm = new Swarm(root, {
      looks,
      card: (row) => this.#card(row),
      under: (pen) => this.#paintBand(pen),
      over: (pen) => this.#paintBoundary(pen),
    });
    /** @type {Playback} */
    this.playback = new Playback(find(root, ".playback"), {
      draw: () => this.#draw(),
      changed: () => this.sharing.soon(),
    });
    this.playback.speed = 4;
    this.curve = new Stage(find(root, ".curve"), {
      paint: (pen) => this.#paintCurve(pen),
      tap: ([round]) => this.playback.seek(Math.round(round)),
    });
    for (const control of Object.values(controls)) {
      control.oninput = () => {
        this.#layOut();
        this.sharing.soon();
      };
    }
    find(root, ".foot").append(saveButtons(find(root, ".columns"), () => ({
      heading: `${this.run.guard ? "PMPU" : "PMPU as published"} at round ${this.playback.round}`,
      settings: [`${controls.tau.ariaValueText}`, find(root, ".said").innerText],
      name: `pmpu-round-${this.playback.round}`,
    })));
  }

  /** @param {Message<Position> & Scene} scene @param {boolean} opened */
  update(scene, opened) {
    const { tau, guard, reveal } = this.controls, { settings, runs, quantiles } = scene;
    this.scene = scene;
    tau.max = `${quantiles.length - 1}`;
    tau.disabled = guard.disabled = runs.length === 1;
    if (opened || tau.disabled) {
      tau.valueAsNumber = quantiles.indexOf(settings.tau);
      [guard.checked, reveal.checked] = [settings.guard, settings.reveal];
    }
    /** @type {HTMLElement} */ (reveal.parentElement).hidden = !scene.hasTruth;
    this.playback.rounds = runs[0].rounds.length - 1;
    this.#layOut();
    if (opened) this.playback.jump(settings.round);
  }

  get #revealed() {
    return this.controls.reveal.checked && this.scene.hasTruth;
  }

  get #lanes() {
    return this.#revealed ? KINDS : [KINDS[0], "unlabelled rows"];
  }

  get #band() {
    return [0, 1].map((edge) => this.#now((t) => this.run.rounds[t].band[edge]));
  }

  get #line() {
    const { lines } = this.run;
    return lines && [0, 1, 2].map((term) => this.#now((t) => lines[t][term]));
  }

  /** Return a figure at the time on show, which may be between rounds. @param {(t: number) => number} at */
  #now(at, time = this.playback.time) {
    return at(Math.floor(time)) * (1 - time % 1) + at(Math.ceil(time)) * (time % 1);
  }

  /** Set up the run that the controls have chosen. */
  #layOut() {
    const { root, scene: { runs, quantiles, plane, kinds, totals }, controls } = this;
    const quantile = quantiles[controls.tau.valueAsNumber], guard = controls.guard.checked;
    this.run = runs.find((run) => run.quantile === quantile && run.guard === guard) ?? runs[0];
    this.#places = unpackBytes(this.run.places);
    const reading = `Margin τ = ${fixed(this.run.tau, 2)}`;
    const share = `${quantile === 0.75 ? "the paper's " : ""}${100 * quantile}% quantile`;
    setText(find(root, ".knob b"), reading);
    setText(find(root, ".knob span"), share);
    controls.tau.ariaValueText = `${reading}, ${share}`;

    const [known, hidden, negative] = totals, isWhole = kinds.length === known + hidden + negative;
    const sizes = this.#revealed ? totals : [known, hidden + negative];
    this.swarm.nameLanes(plane ? [] : this.#lanes.map((name, i) => [`${whole(sizes[i])} ${name}`]));
    this.swarm.layOut(kinds.length, plane, "Score. Rows above 0 are flagged", this.run.range);
    const shapes = plane && this.#revealed
      ? "▲ is truly positive (outlined if known), and ■ negative."
      : "Known positives are outlined.";
    const key = `Rows in the shaded band get no label. ${shapes}`;
    setText(find(root, ".said"), isWhole ? key : `${key} ${whole(kinds.length)} rows are drawn.`);

    const top = Math.max(...runs.flatMap((run) => this.#figures(run))) || 1;
    this.curve.setAxes({
      x: { title: "Round", range: [-1.5, this.playback.rounds + 1.5] },
      y: { title: this.#revealed ? "F1" : "Flagged", range: [-0.3 * top, 1.3 * top], nticks: 4 },
      margin: { l: 56, r: 8, t: 6, b: 42 },
    });
    this.#draw();
  }

  #draw() {
    const { swarm, run, scene: { kinds }, playback: { time } } = this,
      last = this.#lanes.length - 1;
    const { given, flagged, f1 } = run.rounds[Math.round(time)];
    const truth = this.#revealed ? `, true F1 ${fixed(f1, 2)}` : "";
    swarm.showCounts(given, `${whole(flagged)} flagged${truth}`);
    const [low, high] = run.range.map(across), step = (high - low) / 256;
    const places = kinds.map((kind, row) => {
      const left = low + step * this.#now((t) => this.#places[t * kinds.length + row], time);
      return swarm.place(row, left, left + step, Math.min(kind, last));
    });
    const band = this.#band.map(across);
    this.#given = places.map(([x]) => PSEUDO_LABELS[band.filter((edge) => x >= edge).length]);
    swarm.show(places, (row) => {
      if (!kinds[row]) return "known";
      return this.#revealed ? `${this.#given[row]} ${KINDS[kinds[row]]}` : this.#given[row];
    });
    this.curve.draw();
  }

  /** @param {number} row */
  #card(row) {
    const { names, kinds } = this.scene, given = this.#given[row];
    const kind = `One of the ${this.#lanes[kinds[row]] ?? this.#lanes[1]}`;
    const fate = given === "left out" ? "left out of the next round" : `given the label ${given}`;
    return [names[row], kinds[row] ? `${kind}, ${fate}.` : `${kind}.`];
  }

  /** @param {Pen} pen */
  #paintBand(pen) {
    const [lower, upper] = this.#band.map((edge) => boundary(pen, this.#line, edge));
    pen.area([...lower, ...upper.toReversed()], { colour: theme.highlight, alpha: 0.25 });
  }

  /** @param {Pen} pen */
  #paintBoundary(pen) {
    pen.path(boundary(pen, this.#line, 0), { colour: theme.ink });
    const [lower, upper] = this.#band.map(across), middle = [(lower + upper) / 2, 0.96];
    if (!this.#line && upper > lower) pen.text(middle, "← τ →", { align: "center" });
  }

  /** @param {Run} run */
  #figures(run) {
    return run.rounds.map(({ f1, flagged }) => this.#revealed ? f1 : flagged);
  }

  /** Draw the runs at the τ on show, with the guard and without. @param {Pen} pen */
  #paintCurve(pen) {
    const pair = this.scene.runs.filter(({ quantile }) => quantile === this.run.quantile);
    const lines = pair.map((run) => this.#figures(run).map((value, t) => [t, value]));
    const ends = lines.map((line) => line[line.length - 1]);
    const highest = ends.reduce((best, end) => end[1] > best[1] ? end : best);
    pair.forEach((run, i) => {
      const colour = run.guard ? theme.learner : theme.positive;
      pen.path(lines[i], { colour, width: run === this.run ? 3 : 1.5 });
      const shift = [0, ends[i] === highest ? -16 : 14];
      pen.text(ends[i], run.guard ? "guarded" : "as published", { colour, align: "right", shift });
    });
    const now = lines[pair.indexOf(this.run)][Math.round(this.playback.time)];
    pen.markers([now], { colour: theme.ink, size: 13, hollow: true });
  }
}
