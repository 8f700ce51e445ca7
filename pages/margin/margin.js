// Replays the runs that Python computed: a clock, the controls, two panels and their curves.

const SECONDS_PER_STEP = 0.8;
const SEND_DELAY_MS = 150;
const ICONS = { Play: "M3 1.5v13L14 8z", Pause: "M3 2h4v12H3zM9 2h4v12H9z" };

class Player {
  time = 0; // in iterations; between two of them while the boundary turns
  target = 0; // the whole iteration that the clock is heading for
  playing = false;

  constructor(root, send) {
    this.root = root;
    this.send = send;
    this.controls = Object.fromEntries([...root.querySelectorAll("[name]")].map((c) => [c.name, c]));
    this.panels = [...root.querySelectorAll(".panel")].map((section) => new Panel(section));
    this.curves = new Curves(root.querySelector(".curves"), (t) => this.#seek(t));
    this.views = [...this.panels, this.curves];
    this.listening = new AbortController();
    this.#listen();
  }

  update(data, opened) {
    const { tau, iteration, reveal, speed } = this.controls;
    this.replay = unpackReplay(data);
    const { iterations, taus } = this.replay;
    tau.max = taus.at(-1);
    iteration.max = iterations;
    if (opened) {
      clearTimeout(this.sending);
      tau.value = data.settings.tau;
      speed.value = data.settings.speed;
      reveal.checked = data.settings.reveal;
      this.time = this.target = data.settings.iteration;
      this.#setPlaying(data.prompted && !reducedMotion.matches);
    }
    this.time = Math.min(this.time, iterations);
    this.target = this.playing ? iterations : Math.min(this.target, iterations);

    this.#chooseRuns();
    this.#drawLegend();
    this.#draw();
    for (const view of this.views) view.layOut(iterations);
    this.#wake();
  }

  destroy() {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.sending);
    this.listening.abort();
    for (const view of this.views) view.stage.destroy();
  }

  #listen() {
    const { play, back, forward, iteration, tau, reveal, speed, save } = this.controls;
    play.onclick = () => this.#toggle();
    back.onclick = () => this.#step(-1);
    forward.onclick = () => this.#step(1);
    iteration.oninput = () => this.#seek(iteration.valueAsNumber);
    tau.oninput = () => this.#changeTau();
    speed.onchange = () => this.#share();
    save.onclick = () => this.#save();
    reveal.onchange = () => {
      this.#drawLegend();
      this.#draw();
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

  /** Take the keys that the focused element has no use for, in the player or outside any control. */
  #key(event) {
    const { target, key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (!this.root.contains(target) && !target.contains(this.root)) return;
    const { top, bottom } = this.root.getBoundingClientRect();
    if (bottom < innerHeight / 3 || top > innerHeight) return;

    const { tau } = this.controls;
    const nudgeTau = (by) => () => {
      tau.stepUp(by);
      this.#changeTau();
    };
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
    return this.#wake();
  }

  #step(by) {
    const from = this.playing ? (by > 0 ? Math.floor : Math.ceil)(this.time) : this.target;
    this.#setPlaying(false);
    this.target = clamp(from + by, 0, this.replay.iterations);
    // Quick presses must not leave the picture many steps behind.
    this.time = reducedMotion.matches ? this.target : clamp(this.time, this.target - 1, this.target + 1);
    this.#draw();
    this.#share();
    this.#wake();
  }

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

  #setPlaying(playing) {
    this.playing = playing;
    const word = playing ? "Pause" : "Play";
    this.controls.play.querySelector("span").textContent = word;
    this.controls.play.querySelector("path").setAttribute("d", ICONS[word]);
    // A screen reader hears single steps, and is spared a stream of them.
    for (const { narration } of this.panels) narration.ariaLive = playing ? "off" : "polite";
  }

  /** Run the clock until it reaches its target. */
  #wake() {
    cancelAnimationFrame(this.frame);
    let last = performance.now();
    const tick = (now) => {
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
    const band = balanced ? "positives lifted by τ" : `band of width τ ${noise ? "thinned" : "removed"}`;
    const subtitle = positives ? band : "no unlabelled positive left";
    setText(this.root.querySelector(".panel + .panel small"), subtitle);
    setText(this.root.querySelector("[data-reading=tau]"), `Margin τ = ${tau.toFixed(1)}`);
  }

  #drawLegend() {
    const entries = panelLegend(this.controls.reveal.checked, this.replay.retrain);
    drawLegend(this.root.querySelector(".marks"), entries);
  }

  #draw() {
    const time = reducedMotion.matches ? Math.floor(this.time) : this.time;
    this.panels.forEach((panel, i) => panel.show(this.runs[i], time, this.controls.reveal.checked));
    this.curves.show(this.runs, time);
    const step = Math.ceil(time);
    if (this.controls.iteration.valueAsNumber !== step) this.controls.iteration.value = step;
    setText(this.root.querySelector("[data-reading=iteration]"), `Step ${step}`);
  }

  /** Put the view in the address, once the user's hand is off the controls. */
  #share() {
    clearTimeout(this.sending);
    this.sending = setTimeout(() => {
      if (this.held) return this.#share();
      const { tau, reveal, speed } = this.controls;
      return this.send({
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
      this.root.querySelector(".figure"),
      this.views.map((view) => view.stage),
      `${this.replay.retrain ? "Plain retraining" : "PMPU"} with margin τ = ${tau}, step ${this.time}`,
      `pu-lab-tau-${tau}-step-${this.time}.png`,
    );
  }
}
