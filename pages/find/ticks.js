// A sheet of rows with Yes and No beside each. Every tick sends all the answers, so that none is
// lost when ticks come faster than the server replies.

/** @typedef {{id: string, names: string[], rows: string[][], answers: (number | null)[]}} Sheet */

/** @param {HTMLElement} row @param {string} name @param {string} text */
function add(row, name, text) {
  return row.appendChild(Object.assign(document.createElement(name), { textContent: text }));
}

/**
 * @param {{parentElement: ParentNode, data: Sheet,
 *   setStateValue: (name: string, value: unknown) => void}} component
 */
export default function ticks({ parentElement, data, setStateValue }) {
  const table = /** @type {HTMLTableElement} */ (parentElement.querySelector("table"));
  if (table.dataset.sheet === data.id) return;
  table.dataset.sheet = data.id;
  table.replaceChildren();
  const head = table.createTHead().insertRow();
  for (const name of ["Positive?", ...data.names]) add(head, "th", name);

  const answers = [...data.answers];
  const body = table.createTBody();
  data.rows.forEach((cells, i) => {
    const row = body.insertRow();
    const choice = add(row, "th", "");
    const buttons = ["No", "Yes"].map((word) => add(choice, "button", word));
    choice.append(buttons[0]);
    const paint = () => buttons.forEach((b, answer) => b.ariaPressed = `${answers[i] === answer}`);
    buttons.forEach((button, answer) => {
      button.ariaLabel = `${button.textContent}, row ${i + 1}`;
      button.onclick = () => {
        answers[i] = answers[i] === answer ? null : answer;
        paint();
        setStateValue("ticked", { id: data.id, answers: [...answers] });
      };
    });
    paint();
    for (const cell of cells) add(row, "td", cell).classList.toggle("long", cell.length > 40);
  });
}
