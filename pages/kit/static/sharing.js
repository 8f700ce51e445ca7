// Tells the server of a picture's view once the user's hand is off the controls.

import { whileOnPage } from "./dom.js";

export class Sharing {
  #held = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {HTMLElement} root @param {number} delay In milliseconds. @param {() => void} send */
  constructor(root, delay, send) {
    this.delay = delay;
    this.send = () => root.isConnected && send();
    root.addEventListener("pointerdown", () => this.#held = true);
    whileOnPage(root, "pointerup", () => this.#held = false);
    whileOnPage(root, "pointercancel", () => this.#held = false);
  }

  /** Send after the delay, which starts again with each call and while a pointer is down. */
  soon() {
    this.cancel();
    this.#timer = setTimeout(() => this.#held ? this.soon() : this.send(), this.delay);
  }

  cancel() {
    clearTimeout(this.#timer);
  }
}
