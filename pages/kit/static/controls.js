// A setting's control as plain HTML, for a picture or for the exported lesson's sidebar.

import { setText, tag } from "./dom.js";

/**
 * What `describe` in controls.py sends. An option is a value, with the words for it.
 * @typedef {{ label: string, help: string | null, look: "slider" | "buttons" | "switch",
 *   options: [unknown, string][] }} Description
 */

/**
 * Return a row of buttons, of which one is pressed.
 * @param {string} label @param {[unknown, string][]} options
 */
export const buttonGroup = (label, options) =>
  new Control({ label, help: null, look: "buttons", options }, {});

export class Control {
  #index = 0;
  /** @type {() => void} */
  #show;

  /**
   * `input` hears every value as the user passes it, and `change` the one that they settle on.
   * @param {Description} description
   * @param {Partial<Record<"input" | "change", (value: unknown) => void>>} listeners
   */
  constructor({ label, help, look, options }, { input, change }) {
    this.options = options;
    const choose = (/** @type {number} */ index, settled = true) => {
      this.#index = index;
      this.#show();
      input?.(this.value);
      if (settled) change?.(this.value);
    };
    const name = tag("span", { className: "name" }, label);

    if (look === "slider") {
      const reading = tag("b");
      const range = tag("input", { type: "range", max: `${options.length - 1}`, ariaLabel: label });
      range.oninput = () => choose(range.valueAsNumber, false);
      range.onchange = () => change?.(this.value);
      this.element = tag("label", {}, name, reading, range);
      this.#show = () => {
        range.valueAsNumber = this.#index;
        setText(reading, range.ariaValueText = options[this.#index][1]);
      };
    } else if (look === "switch") {
      const box = tag("input", { type: "checkbox", onchange: () => choose(Number(box.checked)) });
      this.element = tag("label", {}, box, name);
      this.#show = () => box.checked = this.#index === 1;
    } else {
      const buttons = options.map(([, words], i) =>
        tag("button", { type: "button", onclick: () => choose(i) }, words)
      );
      this.element = tag("div", { role: "group", ariaLabel: label }, name, ...buttons);
      this.#show = () => buttons.forEach((b, i) => b.ariaPressed = `${i === this.#index}`);
    }
    Object.assign(this.element, { className: `control ${look}`, title: help ?? "" });
    this.#show();
  }

  /** @returns {unknown} */
  get value() {
    return this.options[this.#index][0];
  }

  set value(value) {
    this.#index = Math.max(0, this.options.findIndex(([option]) => option === value));
    this.#show();
  }
}
