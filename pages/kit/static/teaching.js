// Adds a teaching page's address, questions and Python code to its picture.

import { find, setText, tag } from "./dom.js";
import { card } from "./questions.js";
import { toQuery } from "./settings.js";
import { reducedMotion } from "./theme.js";

/**
 * @import { Message, Picture, Send } from "./picture.js"
 * @import { Question } from "./questions.js"
 * @import { Values } from "./settings.js"
 *
 * A picture's `forPython` fills the code where the settings cannot.
 * @typedef {new (root: HTMLElement, send: Send, first: never) => Picture & { forPython?: Values }} PageClass
 */

/**
 * What a TeachingPage adds. `query` is the settings as the app's address holds them, and `python`
 * has `$name` for each setting that the picture applies by itself. In the exported lesson,
 * `offered` gives a control with only the options that the file carries.
 * @template [Settings=Values]
 * @typedef {Message<Settings> & { name: string, defaults: Settings, query?: Values, python: string,
 *   prompts: Question[], exercises: Question[], offered?(name: string): Message["controls"][string] }} Teaching
 */

const CONNECTION = "data-test-connection-state";
const BENEATH = `<div class="beneath">
  <details class="fold python">
    <summary>The same in Python</summary>
    <p>This prints the picture's numbers at the current settings. <button>Copy</button></p>
    <pre tabindex="0"></pre>
  </details>
  <div>
    <h3>Try this</h3>
    Guess first. Your choice sets up the picture, and then you can ask for the answer.
  </div>
  <div class="questions guesses"></div>
  <details class="fold"><summary>Exercises</summary><div class="questions exercises"></div></details>
</div>`;

/** The card that is setting up a picture, which may be on another page. @type {Element | undefined} */
let cardInHand;

/** Return the class that a teaching page's script exports. @param {PageClass} Class */
export const withTeaching = (Class) => TeachingPicture.bind(null, Class);

class TeachingPicture {
  /** The changes that the host has not yet sent back. @type {Values} */
  #unconfirmed = {};
  #data;
  #asked = tag("div", { className: "questions asked" });

  /** @param {PageClass} Class @param {HTMLElement} root @param {Send} send @param {Teaching} data */
  constructor(Class, root, send, data) {
    this.#data = data;
    root.before(this.#asked);
    root.insertAdjacentHTML("afterend", BENEATH);
    this.beneath = /** @type {Element} */ (root.nextElementSibling);
    find(this.beneath, "button").onclick = () => {
      getSelection()?.selectAllChildren(find(this.beneath, "pre"));
      document.execCommand("copy"); // navigator.clipboard is missing on a class's plain HTTP
    };
    // Streamlit drops what is sent while its connection is down.
    const app = document.querySelector(`[${CONNECTION}]`);
    const connected = () => !app || app.getAttribute(CONNECTION) === "CONNECTED";
    const watcher = new MutationObserver(() => {
      if (!root.isConnected) watcher.disconnect();
      else if (!connected()) this.#writeAddress();
      else if (Object.keys(this.#unconfirmed).length) send({ ...this.#unconfirmed });
    });
    if (app) watcher.observe(app, { attributeFilter: [CONNECTION] });
    this.#showQuestions(data, send);
    /** @type {Send} */
    const sendAndKeep = (settings, page) => {
      if (!page) Object.assign(this.#unconfirmed, settings);
      this.#showPython();
      if (connected()) send(settings, page);
      else this.#writeAddress();
    };
    this.picture = new Class(root, sendAndKeep, /** @type {never} */ (data));
  }

  /** @param {Teaching} data @param {boolean} opened */
  update(data, opened) {
    this.#data = data;
    for (const [name, value] of Object.entries(this.#unconfirmed)) {
      if (opened || data.offline || value === data.settings[name]) delete this.#unconfirmed[name];
    }
    if (opened && data.query) this.#writeAddress();
    this.picture.update(data, opened);
    this.#showPython();
    if (opened) this.#asked.replaceChildren();
    if (!opened || !data.prompted || !cardInHand) return;
    this.#asked.append(cardInHand);
    cardInHand = undefined;
    find(this.#asked, ".feedback").focus({ preventScroll: true });
    this.#asked.scrollIntoView({ behavior: reducedMotion() ? "auto" : "smooth" });
  }

  /** @param {Teaching} data @param {Send} send */
  #showQuestions({ name, prompts, exercises }, send) {
    for (const [kind, questions] of Object.entries({ guesses: prompts, exercises })) {
      const guess = kind === "guesses";
      // The picture is a screen away from the cards, so the question goes there with the reader.
      const setUp = (/** @type {Question} */ question) => {
        const copy = card(question, { guess });
        const close = { className: "close", ariaLabel: "Close", onclick: () => copy.remove() };
        copy.append(tag("button", close, "×"));
        cardInHand = copy;
        send({ ...question.settings }, question.page ?? name);
      };
      find(this.beneath, `.${kind}`).append(...questions.map((q) => card(q, { guess, setUp })));
    }
  }

  #showPython() {
    const { python, settings } = this.#data;
    /** @type {Values} */
    const values = { python, ...settings, ...this.#unconfirmed, ...this.picture.forPython };
    const code = `${values.python}`.replace(/\$(\w+)/g, (_, name) => JSON.stringify(values[name]));
    setText(find(this.beneath, "pre"), code);
  }

  /** Name every setting, with no new entry in the history. */
  #writeAddress() {
    const kept = [...new URLSearchParams(location.search)].filter(([k]) => k.startsWith("embed"));
    const settings = new URLSearchParams(toQuery({ ...this.#data.query, ...this.#unconfirmed }));
    history.replaceState(history.state, "", `?${new URLSearchParams([...settings, ...kept])}`);
  }
}
