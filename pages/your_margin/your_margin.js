// Replays PMPU retraining on the user's rows: the controls, the counts and their curve.

import { find, namedControls, setText } from "../kit/static/dom.js";
import { fixed } from "../kit/static/numbers.js";
import { Playback } from "../kit/static/playback.js";
import { Sharing } from "../kit/static/sharing.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { Stage } from "../kit/static/stage.js";
import { showCounts, showSwatches, whole } from "../kit/static/swarm.js";
import { theme } from "../kit/static/theme.js";
import { looks, PSEUDO_LABELS, RoundRows } from "./rows.js";

/**
 * @import { Message, Send } from "../kit/static/picture.js"
 * @import { Pen } from "../kit/static/pen.js"
 * @import { Run, Scene } from "./rows.js"
 * @typedef {{ tau: number, guard: boolean, round: number, reveal: boolean }} Position
 */

const SEND_DELAY_MS = 150;
const PAPERS_QUANTILE = 0.75;
const PLANE_KEY = "Known positives are outlined. Rows between the dashed lines get no label.";

export default class YourMargin {
  scene = /** @type {Scene} */ ({});
  run = /** @type {Run} */ ({});

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    this.sharing = new Sharing(root, SEND_DELAY_MS, () => send(this.#position));
    this.controls = namedControls(root);
    this.rows = new RoundRows(find(root, ".swarm"));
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
    for (const control of Object.values(this.controls)) {
      control.oninput = () => {
        this.#choose(this.scene.quantiles[this.controls.tau.valueAsNumber]);
        this.sharing.soon();
      };
    }
    find(root, ".extras").append(saveButtons(root, () => ({
      heading: `${this.run.guard ? "PMPU" : "PMPU as published"} at round ${this.playback.round}`,
      name: `pmpu-round-${this.playback.round}`,
    })));
  }

  /** @param {Message<Position> & Scene} scene @param {boolean} opened */
  update(scene, opened) {
    const { playback, controls: { tau, guard, reveal } } = this, { settings, runs } = scene;
    const position = opened || runs.length === 1 ? settings : this.#position;
    this.scene = scene;
    tau.max = `${scene.quantiles.length - 1}`;
    tau.disabled = guard.disabled = runs.length === 1;
    [guard.checked, reveal.checked] = [position.guard, position.reveal];
    /** @type {HTMLElement} */ (reveal.parentElement).hidden = !scene.truth;
    showSwatches(this.root, looks(scene));
    playback.rounds = runs[0].rounds.length - 1;
    this.#choose(position.tau);
    if (opened) playback.jump(settings.round);
  }

  destroy() {
    for (const part of [this.sharing, this.playback, this.rows.swarm, this.curve]) part.destroy();
  }

  get #revealed() {
    return this.controls.reveal.checked && this.scene.truth !== null;
  }

  /** @returns {Position} */
  get #position() {
    const { quantile: tau, guard } = this.run;
    return { tau, guard, round: this.playback.round, reveal: this.controls.reveal.checked };
  }

  /** @param {number} quantile */
  #choose(quantile) {
    const { root, scene, controls: { tau, guard } } = this;
    this.run = scene.runs.find((run) => run.quantile === quantile && run.guard === guard.checked) ??
      scene.runs[0];
    const reading = `Margin τ = ${fixed(this.run.tau, 2)}`;
    const share = `${100 * quantile}% quantile`;
    const whose = quantile === PAPERS_QUANTILE ? `the paper's ${share}` : share;
    setText(find(root, ".knob .reading span"), reading);
    setText(find(root, ".knob small"), whose);
    tau.valueAsNumber = scene.quantiles.indexOf(quantile);
    tau.ariaValueText = `${reading}, ${whose}`;
    setText(find(root, ".note"), this.#note());
    this.rows.layOut(scene, this.run);
    this.#layOutCurve();
    this.#draw();
  }

  #draw() {
    const { root, run, playback: { time } } = this;
    const { given, flagged, f1 } = run.rounds[Math.round(time)];
    showCounts(root, Object.fromEntries(PSEUDO_LABELS.map((name, i) => [name, given[i]])));
    const truth = this.#revealed ? `, true F1 ${fixed(f1, 2)}` : "";
    setText(find(root, ".merit"), `${whole(flagged)} flagged${truth}`);
    this.rows.show(time, this.#revealed);
    this.curve.draw();
  }

  #note() {
    const { plane, known, totals } = this.scene;
    const total = totals["known positives"] + totals["unlabelled rows"];
    const key = plane ? PLANE_KEY : "Rows in the shaded band get no label.";
    return known.length < total ? `${key} ${whole(known.length)} of the rows are drawn.` : key;
  }

  /** @param {Run} run */
  #figures(run) {
    return run.rounds.map(({ f1, flagged }) => this.#revealed ? f1 : flagged);
  }

  #layOutCurve() {
    const top = Math.max(...this.scene.runs.flatMap((run) => this.#figures(run))) || 1;
    this.curve.setAxes({
      x: { title: "Round", range: [-1.5, this.playback.rounds + 1.5] },
      y: { title: this.#revealed ? "F1" : "Flagged", range: [-0.25 * top, 1.3 * top], nticks: 4 },
      margin: { l: 56, r: 8, t: 6, b: 42 },
    });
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
