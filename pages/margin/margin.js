// Replays the runs that Python computed: the controls, two panels and their curves.

import { find, namedControls, setText } from "../kit/static/dom.js";
import { drawLegend } from "../kit/static/pen.js";
import { Playback } from "../kit/static/playback.js";
import { inWords } from "../kit/static/settings.js";
import { Sharing } from "../kit/static/sharing.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { withTeaching } from "../kit/static/teaching.js";
import { reducedMotion } from "../kit/static/theme.js";
import { Curves } from "./curves.js";
import { bandName } from "./narration.js";
import { readPin, writePin } from "./pin.js";
import { Run, unpackReplay } from "./run.js";
import { Scatter, scatterLegend } from "./scatter.js";

/**
 * @import { Send } from "../kit/static/picture.js"
 * @import { Teaching } from "../kit/static/teaching.js"
 * @import { Packed, Replay, Settings } from "./run.js"
 */

const SEND_DELAY_MS = 150;

class Player {
  data = /** @type {Teaching<Settings> & Packed} */ ({});
  /** The pinned run as the address holds it, and as it is drawn. */
  pin = "";
  /** @type {ReturnType<typeof readPin>} */
  pinned;
  replay = /** @type {Replay} */ ({});
  /** On the plain Gaussian, then on the truncated one. @type {Run[]} */
  runs = [];

  /** @param {HTMLElement} root @param {Send} send */
  constructor(root, send) {
    this.root = root;
    this.sharing = new Sharing(root, SEND_DELAY_MS, () => send(this.#view));
    this.controls = namedControls(root);
    this.panels = [...root.querySelectorAll(".panel")].map((section) => new Scatter(section));
    this.curves = new Curves(find(root, ".curves"), (t) => this.playback.seek(t));
    const nudgeTau = (/** @type {number} */ by) => () => {
      this.controls.tau.stepUp(by);
      this.#changeTau();
    };
    this.playback = new Playback(find(root, ".playback"), {
      word: "Step",
      draw: () => this.#draw(),
      changed: () => this.sharing.soon(),
      keys: { "+": nudgeTau(1), "=": nudgeTau(1), "-": nudgeTau(-1) },
    });
    this.#listen();
  }

  /** @param {Teaching<Settings> & Packed} data @param {boolean} opened */
  update(data, opened) {
    const { playback, controls: { tau, reveal } } = this;
    const { iterations, taus } = this.replay = unpackReplay(this.data = data);
    tau.max = `${taus.at(-1)}`;
    playback.rounds = iterations;
    if (opened) {
      this.sharing.cancel();
      tau.valueAsNumber = data.settings.tau;
      playback.speed = data.settings.speed;
      reveal.checked = data.settings.reveal;
      this.pin = data.settings.pinned;
    }
    this.#chooseRuns();
    if (opened) playback.jump(data.settings.iteration);
    if (opened && data.prompted && !reducedMotion()) playback.play();
    // Fewer iterations can cut the run short of the step that the address holds.
    if (data.settings.iteration > iterations) this.sharing.soon();
    this.#layOut();
  }

  get forPython() {
    return { iteration: this.playback.round };
  }

  #listen() {
    const { tau, reveal, pin } = this.controls;
    tau.oninput = () => this.#changeTau();
    pin.after(saveButtons(find(this.root, ".figure"), () => this.#pauseForImage()));
    pin.onclick = () => {
      this.pin = this.pinned ? "" : writePin(this.runs[1], this.data);
      this.#layOut();
      this.sharing.soon();
    };
    reveal.onchange = () => {
      this.#layOut();
      this.sharing.soon();
    };
  }

  #changeTau() {
    this.#chooseRuns();
    if (!this.playback.moving) this.#draw();
    this.sharing.soon();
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
    this.pinned = readPin(this.pin, this.data);
    setText(pin, this.pinned ? "Unpin" : "Pin this run");
    drawLegend(find(this.root, ".marks"), scatterLegend(this.replay, reveal.checked));
    this.#draw();
    for (const panel of this.panels) panel.layOut();
    this.curves.layOut(this.replay.iterations, this.pinned?.name);
  }

  #draw() {
    const { pinned, playback: { time, playing }, controls: { reveal: { checked: reveal } } } = this;
    this.panels[0].show({ run: this.runs[0], time, reveal });
    this.panels[1].show({ run: this.runs[1], time, reveal, pinned });
    this.curves.show(pinned ? [...this.runs, pinned] : this.runs, time);
    // A screen reader hears single steps, and is spared a stream of them.
    const live = playing ? "off" : "polite";
    for (const { narration } of this.panels) {
      if (narration.ariaLive !== live) narration.ariaLive = live;
    }
  }

  /** What the address holds. */
  get #view() {
    const { playback, controls: { tau, reveal } } = this;
    return {
      tau: tau.valueAsNumber,
      iteration: playback.round,
      reveal: reveal.checked,
      speed: playback.speed,
      pinned: this.pin,
    };
  }

  #pauseForImage() {
    this.playback.pause();
    const tau = this.controls.tau.valueAsNumber.toFixed(1);
    const [{ controls, settings, experiment }, step] = [this.data, this.playback.round];
    const learner = settings.retrain ? "Plain retraining" : "PMPU's update";
    return {
      heading: `${learner} with the margin τ = ${tau}, step ${step}`,
      name: `pu-lab-tau-${tau}-step-${step}`,
      settings: inWords(controls, settings, experiment),
    };
  }
}

export default withTeaching(Player);
