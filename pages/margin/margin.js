// Replays the runs that Python computed: a clock, the controls, two panels and their curves.

import { find, setText } from "../kit/static/dom.js";
import { clamp } from "../kit/static/numbers.js";
import { drawLegend } from "../kit/static/pen.js";
import { saveSnapshot } from "../kit/static/snapshot.js";
import { reducedMotion } from "../kit/static/theme.js";
import { Curves } from "./curves.js";
import { bandName, pinnedName } from "./narration.js";
import { Run, unpackReplay } from "./run.js";
import { Scatter, scatterLegend } from "./scatter.js";

/**
 * @import { Message, Send } from "../kit/static/picture.js"
 * @import { Packed, Replay, Settings } from "./run.js"
 */

const SECONDS_PER_STEP = 0.8;
const SEND_DELAY_MS = 150;
const ICONS = { Play: "M3 1.5v13L14 8z", Pause: "M3 2h4v12H3zM9 2h4v12H9z" };

/** The run to compare with. It outlives a visit to another page. @type {Run | undefined} */
let pinned;

export default class Player {
  time = 0; // in iterations; between two of them while the boundary turns
  target = 0; // the whole iteration that the clock is heading for
  playing = false;
  held = false;
  frame = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  sending;
  replay = /** @type {Replay} */ ({});
  /** On the plain Gaussian, then on the truncated one. @type {Run[]} */
  runs = [];

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    const named = /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll("[name]"));
    this.controls = Object.fromEntries([...named].map((control) => [control.name, control]));
    this.panels = [...root.querySelectorAll(".panel")].map((section) => new Scatter(section));
    this.curves = new Curves(find(root, ".curves"), (t) => this.#seek(t));
    this.listening = new AbortController();
    this.#listen();
  }

  /** @param {Message<Settings> & Packed} data @param {boolean} opened */
  update(data, opened) {
    const { tau, iteration, reveal, speed } = this.controls;
    const { iterations, taus } = this.replay = unpackReplay(data);
    tau.max = `${taus.at(-1)}`;
    iteration.max = `${iterations}`;
    if (opened) {
      clearTimeout(this.sending);
      tau.valueAsNumber = data.settings.tau;
      speed.value = `${data.settings.speed}`;
      reveal.checked = data.settings.reveal;
      this.time = this.target = data.settings.iteration;
      this.#setPlaying(data.prompted && !reducedMotion());
    }
    this.time = Math.min(this.time, iterations);
    this.target = this.playing ? iterations : Math.min(this.target, iterations);
    this.#chooseRuns();
    this.#layOut();
    this.#wake();
  }

  destroy() {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.sending);
    this.listening.abort();
    for (const view of [...this.panels, this.curves]) view.stage.destroy();
  }

  #listen() {
    const { play, back, forward, iteration, tau, reveal, speed, pin, save } = this.controls;
    play.onclick = () => this.#toggle();
    back.onclick = () => this.#step(-1);
    forward.onclick = () => this.#step(1);
    iteration.oninput = () => this.#seek(iteration.valueAsNumber);
    tau.oninput = () => this.#changeTau();
    speed.onchange = () => this.#share();
    save.onclick = () => this.#save();
    pin.onclick = () => {
      pinned = pinned ? undefined : this.runs[1];
      this.#layOut();
    };
    reveal.onchange = () => {
      this.#layOut();
      this.#share();
    };

    // While a pointer is down the server hears nothing.
    const options = { signal: this.listening.signal };
    this.root.onpointerdown = () => (this.held = true);
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => (this.held = false), options);
    }
    addEventListener("keydown", (event) => this.#key(event), options);
  }

  /**
   * Take the keys that the focused element has no use for, in the player or outside any control.
   * @param {KeyboardEvent} event
   */
  #key(event) {
    const { key } = event;
    const target = /** @type {Element} */ (event.target);
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (!this.root.contains(target) && !target.contains(this.root)) return;
    const { top, bottom } = this.root.getBoundingClientRect();
    if (bottom < innerHeight / 3 || top > innerHeight) return;

    const { tau } = this.controls;
    const nudgeTau = (/** @type {number} */ by) => () => {
      tau.stepUp(by);
      this.#changeTau();
    };
    /** @type {Record<string, () => void>} */
    const actions = { "+": nudgeTau(1), "=": nudgeTau(1), "-": nudgeTau(-1) };
    if (!target.matches("button, select, [type=checkbox]")) actions[" "] = () => this.#toggle();
    if (!target.matches("select, [type=range]")) {
      actions.ArrowLeft = () => this.#step(-1);
      actions.ArrowRight = () => this.#step(1);
      actions.Home = () => this.#seek(0);
    }
    if (!Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  }

  #toggle() {
    if (this.playing) return this.#seek(Math.round(this.time));
    if (this.time >= this.replay.iterations) this.time = 0;
    this.#setPlaying(true);
    this.target = this.replay.iterations;
    this.#wake();
  }

  /** @param {number} by */
  #step(by) {
    const from = this.playing ? (by > 0 ? Math.floor : Math.ceil)(this.time) : this.target;
    this.#setPlaying(false);
    this.target = clamp(from + by, 0, this.replay.iterations);
    // Quick presses must not leave the picture many steps behind.
    this.time = reducedMotion() ? this.target : clamp(this.time, this.target - 1, this.target + 1);
    this.#draw();
    this.#share();
    this.#wake();
  }

  /** @param {number} t */
  #seek(t) {
    this.#setPlaying(false);
    this.time = this.target = t;
    this.#draw();
    this.#share();
  }

  #changeTau() {
    this.#chooseRuns();
    // A running clock draws this frame anyway.
    if (this.time === this.target) this.#draw();
    this.#share();
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.playing = playing;
    const word = playing ? "Pause" : "Play";
    setText(find(this.controls.play, "span"), word);
    find(this.controls.play, "path").setAttribute("d", ICONS[word]);
    // A screen reader hears single steps, and is spared a stream of them.
    for (const { narration } of this.panels) narration.ariaLive = playing ? "off" : "polite";
  }

  /** Run the clock until it reaches its target. */
  #wake() {
    cancelAnimationFrame(this.frame);
    let last = performance.now();
    const tick = (/** @type {number} */ now) => {
      // A hidden tab gets no frames, and should resume where it was.
      const seconds = clamp((now - last) / 1000, 0, 0.1);
      const pace = Math.max(Number(this.controls.speed.value), this.playing ? 0 : 2);
      const stride = (seconds * pace) / SECONDS_PER_STEP;
      last = now;
      this.time = clamp(this.target, this.time - stride, this.time + stride);
      this.#draw();
      if (this.time !== this.target) this.frame = requestAnimationFrame(tick);
      else if (this.playing) this.#seek(this.target);
    };
    if (this.time !== this.target) this.frame = requestAnimationFrame(tick);
  }

  #chooseRuns() {
    const tau = this.controls.tau.valueAsNumber;
    this.runs = [false, true].map((truncated) => new Run(this.replay, tau, truncated));
    const { balanced, noise } = this.replay;
    const positives = this.runs[1].points.some(([, y]) => y >= 0);
    const band = balanced ? "positives lifted by τ" : `${bandName(noise)} of width τ`;
    const subtitle = positives ? band : "no unlabelled positive left";
    setText(find(this.root, ".panel + .panel small"), subtitle);
    setText(find(this.root, "[data-reading=tau]"), `Margin τ = ${tau.toFixed(1)}`);
  }

  #layOut() {
    const { pin, reveal } = this.controls;
    setText(pin, pinned ? "Unpin" : "Pin this run");
    drawLegend(find(this.root, ".marks"), scatterLegend(this.replay, reveal.checked));
    this.#draw();
    for (const panel of this.panels) panel.layOut();
    this.curves.layOut(this.replay.iterations, pinned && pinnedName(pinned, this.replay));
  }

  #draw() {
    const { reveal: { checked: reveal }, iteration } = this.controls;
    const time = reducedMotion() ? Math.floor(this.time) : this.time;
    this.panels[0].show({ run: this.runs[0], time, reveal });
    this.panels[1].show({ run: this.runs[1], time, reveal, pinned });
    this.curves.show(pinned ? [...this.runs, pinned] : this.runs, time);
    const step = Math.ceil(time);
    if (iteration.valueAsNumber !== step) iteration.valueAsNumber = step;
    setText(find(this.root, "[data-reading=iteration]"), `Step ${step}`);
  }

  /** Put the view in the address, once the user's hand is off the controls. */
  #share() {
    clearTimeout(this.sending);
    this.sending = setTimeout(() => {
      if (this.held) return this.#share();
      const { tau, reveal, speed } = this.controls;
      this.send({
        tau: tau.valueAsNumber,
        iteration: this.playing ? Math.round(this.time) : this.target,
        reveal: reveal.checked,
        speed: Number(speed.value),
      });
    }, SEND_DELAY_MS);
  }

  #save() {
    this.#seek(this.playing ? Math.round(this.time) : this.target);
    const tau = this.controls.tau.valueAsNumber.toFixed(1);
    saveSnapshot(
      find(this.root, ".figure"),
      `${
        this.replay.retrain ? "Plain retraining" : "PMPU"
      } with margin τ = ${tau}, step ${this.time}`,
      `pu-lab-tau-${tau}-step-${this.time}.png`,
    );
  }
}
