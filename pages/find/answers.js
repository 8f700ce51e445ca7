// A table of rows with Yes and No beside each, and the browser's copy of the answers.
// store.py describes that copy, and merges in the same way.

/** @typedef {[answer: ?number, time: number, chance: ?number, source: string]} Line */
/** @typedef {{epoch: number, tables: object, lines: Record<string, Line>}} Store */
/** @typedef {(name: string, value: unknown) => void} Send */

const ITEM = "pu-lab.answers";
const OLD_PREFIX = "pu-lab.ticks.";
const WITHDRAWN = -1;
const BUTTONS = /** @type {const} */ ([["Yes", 1], ["No", 0], ["Withdraw", WITHDRAWN]]);
/** @type {Record<string, number>} */
const KEYS = { y: 1, n: 0, delete: WITHDRAWN, backspace: WITHDRAWN };

/** @returns {Store} */
const load = () => JSON.parse(localStorage.getItem(ITEM) ?? '{"epoch":0,"tables":{},"lines":{}}');

/** Merge a copy into the stored one, which another tab may have changed. @param {Store} copy */
function save(copy) {
  const stored = load();
  if (copy.epoch < stored.epoch) return stored;
  const merged = copy.epoch > stored.epoch ? copy : stored;
  Object.assign(merged.tables, copy.tables);
  for (const [key, line] of Object.entries(copy.lines)) {
    if (line[1] > (merged.lines[key]?.[1] ?? -1)) merged.lines[key] = line;
  }
  const text = JSON.stringify(merged); // A needless write could undo another tab's newest answer.
  if (text !== localStorage.getItem(ITEM)) localStorage.setItem(ITEM, text);
  return merged;
}

/**
 * Keep the server's copy and the browser's in step, also with other tabs.
 * @param {{data: Store, setStateValue: Send}} component
 */
export function syncStore({ data, setStateValue }) {
  const sync = () => {
    try {
      const store = save(data);
      /** @type {Record<string, unknown>} */
      const old = {};
      for (const item of Object.keys(localStorage).filter((item) => item.startsWith(OLD_PREFIX))) {
        const name = item.slice(OLD_PREFIX.length);
        if (name in store.tables) localStorage.removeItem(item);
        else old[name] = JSON.parse(localStorage[item]);
      }
      const isAhead = store.epoch > data.epoch ||
        Object.entries(store.lines).some(([key, line]) => line[1] !== data.lines[key]?.[1]);
      if (isAhead || Object.keys(old).length) setStateValue("stored", { store, old });
    } catch { /* The table of rows says so at the first answer. */ }
  };
  sync();
  globalThis.onstorage = document.onvisibilitychange = () => document.hidden || sync();
  return () => globalThis.onstorage = document.onvisibilitychange = null;
}

/** @param {Element} parent @param {string} tag @param {string} text */
function add(parent, tag, text) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

/**
 * Draw the rows. Each answer is stored at once, and sent with all those before it, so that none is
 * lost when they come faster than the server replies. `blank` has a line for each row.
 * @param {{parentElement: ParentNode, setStateValue: Send, data: {id: string, names: string[],
 *   rows: string[][], answers: (number | null)[], blank: Store, time: number, isKept: boolean}}} _
 */
export function showRows({ parentElement, data, setStateValue }) {
  const table = /** @type {HTMLTableElement} */ (parentElement.querySelector("table"));
  const status = /** @type {Element} */ (parentElement.querySelector("p"));
  if (table.dataset.batch === data.id) return;
  table.dataset.batch = data.id;
  table.replaceChildren();
  table.parentElement?.scrollTo(0, 0);
  const head = table.createTHead().insertRow();
  for (const name of ["Positive?", ...data.names]) add(head, "th", name);

  const { answers, blank } = data;
  const keys = Object.keys(blank.lines);
  // A draw is kept whole, since its blank lines tell whether it was answered at random.
  const lines = Object.fromEntries(
    Object.entries(blank.lines).filter(([, line]) => line[2] != null),
  );
  let trouble = "";
  const body = table.createTBody();
  const showAnswers = () => {
    const [no, yes] = [0, 1].map((answer) => answers.filter((given) => given === answer).length);
    status.textContent = `${no + yes} of ${answers.length} answered, ${yes} yes. ${trouble}`;
    answers.forEach((answer, i) => {
      const [yesButton, noButton] = body.rows[i].querySelectorAll("button");
      [yesButton.ariaPressed, noButton.ariaPressed] = [`${answer === 1}`, `${answer === 0}`];
    });
  };
  const give = (/** @type {number} */ i, /** @type {number} */ answer) => {
    answers[i] = answer;
    data.time = Math.max(data.time + 1, Date.now());
    lines[keys[i]] = [answer, data.time, blank.lines[keys[i]][2], ""];
    setStateValue("given", { ...blank, lines: { ...lines } });
    try {
      if (data.isKept) save({ ...blank, lines, epoch: Math.max(blank.epoch, load().epoch) });
    } catch {
      trouble = "This browser cannot keep your answers. Download the sheet to keep them.";
    }
    showAnswers();
  };

  data.rows.forEach((cells, i) => {
    const row = body.insertRow();
    const choice = add(row, "th", "");
    for (const [word, answer] of BUTTONS) {
      const button = add(choice, "button", answer === WITHDRAWN ? "×" : word);
      button.ariaLabel = button.title = `${word}, row ${i + 1}`;
      button.onclick = () => give(i, answer);
    }
    row.onkeydown = (event) => {
      const answer = KEYS[event.key.toLowerCase()];
      if (answer === undefined || event.ctrlKey || event.metaKey || event.repeat) return;
      give(i, answer);
      row.nextElementSibling?.querySelector("button")?.focus();
    };
    cells.forEach((text, j) => {
      const cell = add(row, "td", text);
      cell.classList.toggle("long", text.length > 40);
      cell.dataset.name = data.names[j];
    });
  });
  showAnswers();
}
