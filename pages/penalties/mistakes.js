// Where the model is wrong: what is said of a row, the list of rows, the weak spots, and the columns
// that the model leans on.

import { find, setText, tag } from "../kit/static/dom.js";
import { whole } from "../kit/static/swarm.js";
import { DISPUTED, Tally } from "./tally.js";

const MOST_LISTED = 300;
const HARDEST = 10; // All that a report without cells can name.
const FATES = ["Cleared", "False alarm", "Missed", "Found"];

/** Return a row's name, what became of it, and why. @param {Tally} tally @param {number} row */
export function describe(tally, row) {
  const { scene: { named, words }, y, scores, outcomes, state, split } = tally;
  const fate = state.lit === DISPUTED && tally.onlyBy(row)
    ? `Flagged only by ${words.rules[tally.onlyBy(row) ?? ""]}; ${words.classes[y[row]]}`
    : FATES[outcomes[row]];
  if (split?.rows || row >= scores.length) return [fate, "This file does not say which row it is."];
  const score = scores[row].toPrecision(3).replace("-", "−");
  const flag = outcomes[row] % 2, reasons = named.reasons[flag][row];
  const why = reasons ? `${flag ? "Raised" : "Held down"} by ${reasons}.` : "";
  return [named.names[row], `${fate}, score ${score}.`, why];
}

/** List the lit rows, or else the hardest. @param {HTMLElement} element @param {Tally} shown */
export function showList(element, shown) {
  const tally = new Tally(shown.scene, { ...shown.state, column: "" }), { lit } = tally.state;
  const { scores } = tally, named = [...scores.keys()];
  const distance = (/** @type {number} */ row) => Math.abs(scores[row] - tally.threshold);
  const chosen = lit ? named.filter((row) => tally.isLit(row)) : named.slice(0, HARDEST);
  const rows = chosen.sort((a, b) => distance(b) - distance(a)).slice(0, MOST_LISTED);
  const nLit = tally.y.filter((_, row) => tally.isLit(row)).length;
  const about = lit
    ? `${whole(rows.length)} of ${whole(nLit)} listed, farthest from the threshold first.`
    : "Press a count above to light and list its rows.";
  const difference = lit === DISPUTED ? tally.scene.words.difference : "";
  setText(find(element, "h3"), lit || "the hardest rows");
  setText(find(element, ".about"), `${difference} ${about}`);
  find(element, "ol").replaceChildren(...rows.map((row) => {
    const [name, fate, why] = describe(tally, row);
    return tag("li", {}, tag("b", {}, name), ` ${fate} `, tag("span", {}, why));
  }));
}

/** @param {HTMLElement} element @param {Tally["scene"]} scene @param {(by: string) => void} split */
export function showInsights(element, { insights, columns, pair }, split) {
  /** @param {string} column @param {(Node | string)[]} children */
  const button = (column, ...children) => {
    const disabled = !columns.includes(column), onclick = () => split(column);
    return tag("button", { title: `Split by ${column}`, disabled, onclick }, ...children);
  };
  const spots = insights?.spots.map(([column, words]) => button(column, words));
  const leans = insights?.leans.map(([column, value]) =>
    button(column, tag("span", {}, column), tag("progress", { value }))
  );
  const none = insights ? "None stands out." : "Looking…";
  find(element, ".spots").replaceChildren(...spots?.length ? spots : [none]);
  find(element, ".leans").replaceChildren(...leans?.length ? leans : [none]);
  const offer = pair?.length
    ? `See the boundaries: train on the best two numeric columns alone, ${pair.join(" and ")}`
    : "The model is trained on the chosen columns alone. Use all columns again";
  Object.assign(find(element, "[name=pair]"), { hidden: !pair, textContent: offer });
}
