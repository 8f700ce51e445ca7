// The controls, keys and clock that play a run of rounds. The owner draws each round.
//
//   const playback = new Playback(element, { draw: (time) => …, word: "Round" });
//   playback.rounds = 30;
//   playback.play();

import { find, setText, tag, whileOnPage } from "./dom.js";
import { clamp } from "./numbers.js";
import { reducedMotion } from "./theme.js";

/**
 * @typedef {object} Owner
 * @property {(time: number) => void} draw Show this round, which is fractional between two. It is
 *   called for each frame and each move, and not by the constructor or by setting `rounds`.
 * @property {() => void} [changed] The user has paused, stepped, scrubbed or chosen a speed, or the
 *   run has reached its end.
 * @property {string} [word] What a round is called.
 * @property {Record<string, () => void>} [keys] More actions, by `KeyboardEvent.key`.
 */

const SECONDS_PER_ROUND = 0.8;
const SPEEDS = [["½×", "0.5"], ["1×", "1"], ["2×", "2"], ["4×", "4"]];
const ICONS = {
  Play: "M3 1.5v13L14 8z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  back: "M2 2h2v12H2zM14 2v12L5 8z",
  forward: "M12 2h2v12h-2zM2 2v12l9-6z",
};

/** @param {keyof ICONS} icon @param {Partial<HTMLButtonElement>} properties */
function iconButton(icon, properties) {
  const button = tag("button", { type: "button", ...properties });
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  return button;
}

export class Playback {
  playing = false;
  #time = 0;
  #target = 0; // the whole round that the clock is heading for
  #frame = 0;
  #owner;
  #toggle = iconButton("Play", { className: "primary", name: "play", ariaKeyShortcuts: "Space" });
  #reading = tag("span", { className: "reading", ariaHidden: "true" });
  #slider = tag("input", { type: "range", max: "0", value: "0" });
  #speed = tag("select", { ariaLabel: "Speed", title: "Speed" });

  /**
   * Fill `element` with the controls. Space, ←, → and Home work while the enclosing element of
   * class "picture" is on screen.
   * @param {HTMLElement} element @param {Owner} owner
   */
  constructor(element, owner) {
    this.#owner = { word: "Round", changed() {}, keys: {}, ...owner };
    this.#toggle.append(tag("span", {}, "Play"));
    this.#toggle.onclick = () => this.playing ? this.pause() : this.play();
    this.#slider.ariaLabel = this.#owner.word;
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    this.#speed.append(...SPEEDS.map(([text, value]) => tag("option", { text, value })));
    this.#speed.onchange = () => this.#owner.changed();
    this.speed = 1;
    const steps = [
      iconButton("back", { title: "Step back", onclick: () => this.#step(-1) }),
      iconButton("forward", { title: "Step forward", onclick: () => this.#step(1) }),
    ];
    element.classList.add("playback");
    element.replaceChildren(this.#toggle, ...steps, this.#reading, this.#slider, this.#speed);
    const picture = element.closest(".picture") ?? element;
    whileOnPage(element, "keydown", (event) => this.#press(event, picture));
  }

  /** The last round; the first is 0. Setting it keeps the place, and a run that is playing. */
  get rounds() {
    return Number(this.#slider.max);
  }

  set rounds(rounds) {
    this.#slider.max = `${rounds}`;
    this.#time = Math.min(this.#time, rounds);
    this.#target = this.playing ? rounds : Math.min(this.#target, rounds);
    this.#showPlace();
  }

  /** What `draw` should show now. It is always whole if the system asks for reduced motion. */
  get time() {
    return reducedMotion() ? Math.floor(this.#time) : this.#time;
  }

  /** The whole round to report, for a link or a download. */
  get round() {
    return this.playing ? Math.round(this.#time) : this.#target;
  }

  /** Whether the clock is running, and so will call `draw` in the next frame. */
  get moving() {
    return this.#time !== this.#target;
  }

  /** 0.5, 1, 2 or 4. At 1 a round takes 0.8 seconds. */
  get speed() {
    return Number(this.#speed.value);
  }

  set speed(speed) {
    this.#speed.value = `${speed}`;
  }

  /** Play on to the last round, or from the start if that is on show. */
  play() {
    if (this.#time >= this.rounds) this.#time = 0;
    this.#runTo(this.rounds, this.rounds > 0);
  }

  pause() {
    this.seek(this.round);
  }

  /** Stop at a whole round, as if the user had. @param {number} round */
  seek(round) {
    this.jump(round);
    this.#owner.changed();
  }

  /** Stop at a whole round without calling `changed`. @param {number} round */
  jump(round) {
    this.#time = clamp(round, 0, this.rounds);
    this.#runTo(this.#time, false);
  }

  /** @param {number} by */
  #step(by) {
    const from = this.playing ? (by > 0 ? Math.floor : Math.ceil)(this.#time) : this.#target;
    const to = clamp(from + by, 0, this.rounds);
    // Quick presses must not leave the picture many rounds behind.
    this.#time = reducedMotion() ? to : clamp(this.#time, to - 1, to + 1);
    this.#runTo(to, false);
    this.#owner.changed();
  }

  /** Draw, and run the clock until it reaches `target`. @param {number} target @param {boolean} playing */
  #runTo(target, playing) {
    [this.#target, this.playing] = [target, playing];
    const word = playing ? "Pause" : "Play";
    setText(find(this.#toggle, "span"), word);
    find(this.#toggle, "path").setAttribute("d", ICONS[word]);

    cancelAnimationFrame(this.#frame);
    let last = performance.now();
    const tick = (/** @type {number} */ now) => {
      // A hidden tab gets no frames, and should resume where it was.
      const seconds = clamp((now - last) / 1000, 0, 0.1);
      const stride = (seconds * Math.max(this.speed, playing ? 0 : 2)) / SECONDS_PER_ROUND;
      last = now;
      this.#time = clamp(this.#target, this.#time - stride, this.#time + stride);
      if (playing && !this.moving) return this.pause();
      if (this.moving && this.#toggle.isConnected) this.#frame = requestAnimationFrame(tick);
      this.#showPlace();
      this.#owner.draw(this.time);
    };
    tick(last);
  }

  #showPlace() {
    const round = Math.ceil(this.time);
    if (this.#slider.valueAsNumber !== round) this.#slider.valueAsNumber = round;
    setText(this.#reading, `${this.#owner.word} ${round}`);
  }

  /**
   * Take the keys that the focused element has no use for, in the picture, on the question above
   * it, or outside any control.
   * @param {KeyboardEvent} event @param {Element} picture
   */
  #press(event, picture) {
    const target = /** @type {Element} */ (event.target);
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    const isNear = picture.contains(target) || target.contains(picture) || target.closest(".asked");
    if (!isNear || !this.#toggle.getClientRects().length) return;
    const { top, bottom } = picture.getBoundingClientRect();
    if (bottom < innerHeight / 3 || top > innerHeight) return;

    /** @type {Record<string, () => void>} */
    const actions = { ...this.#owner.keys };
    if (!target.matches("button, select, summary, [type=checkbox]")) {
      actions[" "] = () => this.#toggle.click();
    }
    if (!target.matches("select, [type=range]")) {
      actions.ArrowLeft = () => this.#step(-1);
      actions.ArrowRight = () => this.#step(1);
      actions.Home = () => this.seek(0);
    }
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  }
}
