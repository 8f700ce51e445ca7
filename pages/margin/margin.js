// Replays the runs that Python computed: the controls, two panels and their curves.

import { find, namedControls, setText } from "../kit/static/dom.js";
import { Playback } from "../kit/static/playback.js";
import { inWords } from "../kit/static/settings.js";
import { Sharing } from "../kit/static/sharing.js";
import { saveButtons } from "../kit/static/snapshot.js";
import { withTeaching } from "../kit/static/teaching.js";
import { reducedMotion } from "../kit/static/theme.js";
import { AXES_MARGIN, Curves } from "./curves.js";
import { bandName } from "./narration.js";
import { readPin, Run, unpackReplay, writePin } from "./run.js";
import { Scatter, showLegend } from "./scatter.js";

/**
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

  /** @param {HTMLElement} root @param {import("../kit/static/picture.js").Send} send */
  constructor(root, send) {
    this.root = root;
    this.sharing = new Sharing(root, SEND_DELAY_MS, () => send(this.#view));
    const { tau, reveal, pin } = this.controls = namedControls(root);
    this.panels = [...root.querySelectorAll(".panel")].map((section) => new Scatter(section));
    this.curves = new Curves(find(root, ".curves"), (t) => this.playback.seek(t));
    const nudgeTau = (/** @type {number} */ by) => () => {
      tau.stepUp(by);
      this.#changeTau();
    };
    this.playback = new Playback(find(root, ".playback"), {
      word: "Step",
      draw: () => this.#draw(),
      changed: () => this.sharing.soon(),
      keys: { "+": nudgeTau(1), "=": nudgeTau(1), "-": nudgeTau(-1) },
    });
    tau.oninput = () => this.#changeTau();
    reveal.onchange = () => this.#layOut();
    pin.onclick = () => {
      this.pin = this.pinned ? "" : writePin(this.runs[1], this.data);
      this.#layOut();
    };
    find(root, ".extras").onclick = () => this.sharing.soon();
    pin.after(saveButtons(find(root, ".figure"), () => this.#pauseForImage()));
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
    this.#layOut();
    if (opened && data.prompted && !reducedMotion()) playback.play();
    // Fewer iterations can cut the run short of the step that the address holds.
    if (data.settings.iteration > iterations) this.sharing.soon();
  }

  get forPython() {
    return { iteration: this.playback.round };
  }

  #changeTau() {
    this.#chooseRuns();
    if (!this.playback.moving) this.#draw();
    this.sharing.soon();
  }

  #chooseRuns() {
    const [{ root, replay }, tau] = [this, this.controls.tau.valueAsNumber];
    this.runs = [false, true].map((truncated) => new Run(replay, tau, truncated));
    const positives = this.runs[1].points.some(([, y]) => y >= 0);
    const band = replay.balanced ? "positives lifted by τ" : `${bandName(replay.noise)} of width τ`;
    setText(find(root, ".panel + .panel small"), positives ? band : "no unlabelled positive left");
    setText(find(root, ".margin .reading"), `Margin τ = ${tau.toFixed(1)}`);
  }

  #layOut() {
    this.pinned = readPin(this.pin, this.data);
    setText(this.controls.pin, this.pinned ? "Unpin" : "Pin this run");
    showLegend(find(this.root, ".marks"), this.replay, this.controls.reveal.checked);
    this.#draw();
    const [x, y] = [1, 2].map((i) => ({ title: `feature ${i}`, range: [-3.8, 3.8], dtick: 2 }));
    for (const { stage } of this.panels) stage.setAxes({ x, y, equal: true, margin: AXES_MARGIN });
    this.curves.layOut(this.replay.iterations, this.pinned?.name);
  }

  #draw() {
    const { pinned, playback: { time, playing }, controls: { reveal: { checked: reveal } } } = this;
    this.panels[0].show({ run: this.runs[0], time, reveal });
    this.panels[1].show({ run: this.runs[1], time, reveal, pinned });
    this.curves.show(pinned ? [...this.runs, pinned] : this.runs, time);
    // A screen reader hears single steps, and is spared a stream of them.
    for (const words of this.root.querySelectorAll(".narration")) {
      words.ariaLive = playing ? "off" : "polite";
    }
  }

  /** What the address holds. */
  get #view() {
    const { playback: { round: iteration, speed }, controls: { tau, reveal } } = this;
    return { tau: tau.valueAsNumber, iteration, speed, reveal: reveal.checked, pinned: this.pin };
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
