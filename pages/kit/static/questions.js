// Questions with choices and feedback, in the app and in the exported lesson.

import { find, tag } from "./dom.js";

/**
 * What questions.py sends.
 * @typedef {Record<"label" | "text" | "why", string> &
 *   { choices: string[], right: number, settings: object | null, page: string | null }} Question
 */

/**
 * Each question's answer, by its text, and what redraws its cards. It outlives a page.
 * @type {Map<string, { choice?: number, marked?: boolean, cards: (() => void)[] }>}
 */
const answers = new Map();

/**
 * Fill the element of class "questions" in `parent`, unless that has been done.
 * @param {ParentNode} parent @param {Question[]} questions
 */
export function showQuestions(parent, questions) {
  const root = find(parent, ".questions");
  if (root && !root.firstChild) root.append(...questions.map((question) => card(question, {})));
}

/**
 * `setUp` ties the card to a picture. A guess calls it, and is marked only on request.
 * @param {Question} question @param {{ guess?: boolean, setUp?(question: Question): void }} options
 */
export function card(question, { guess, setUp }) {
  const { label, text, choices, right, why } = question;
  const answer = answers.get(text) ?? { cards: [] };
  answers.set(text, answer);
  const change = (/** @type {Partial<typeof answer>} */ changes) =>
    Object.assign(answer, changes).cards.forEach((draw) => draw());

  const buttons = choices.map((words, choice) =>
    button(words, () => {
      change({ choice, marked: !guess });
      if (guess) setUp?.(question);
    })
  );
  const feedback = tag("p", { className: "feedback", role: "status", tabIndex: -1 });
  const mark = button("Show the answer", () => {
    change({ marked: true });
    feedback.focus({ preventScroll: true });
  });
  const draw = () => {
    buttons.forEach((each, i) => each.ariaPressed = `${i === answer.choice}`);
    const verdict = answer.choice === right ? "✓ Right. " : `✗ The answer is “${choices[right]}”. `;
    if (answer.marked) feedback.replaceChildren(tag("b", {}, verdict), why);
    else if (answer.choice !== undefined) feedback.replaceChildren(mark);
  };
  answer.cards.push(draw);
  draw();
  const opener = setUp && !guess ? button("↑ Set up the picture", () => setUp(question)) : "";
  const words = [tag("b", {}, label), tag("p", {}, text.replaceAll(" = ", "\u00a0=\u00a0"))];
  const row = tag("div", { className: "answers" }, opener, ...buttons);
  return tag("div", { role: "group", ariaLabel: label }, ...words, row, feedback);
}

/** @param {string} words @param {() => void} onclick */
const button = (words, onclick) => tag("button", { type: "button", onclick }, words);
