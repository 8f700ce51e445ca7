// The list of a table's columns, in which roles are changed. See columns.py.

import { find, namedControls, tag } from "../static/dom.js";

/**
 * @typedef {{ bins: string[], positive: number[], other: number[], ordered: boolean,
 *   missing: { positive: number, other: number } }} Distribution
 * @typedef {{ name: string, role: string, reason: string | null, missing: number,
 *   auc?: number | null, values?: Distribution | null }} Column
 * @typedef {{ file: string, columns: Column[], roles: string[], classes: string[], only: boolean,
 *   lastEdit: number, scroll: boolean, theme: Record<string, string> }} Data
 * @typedef {{ file: string, number: number, column?: string, role?: string, only?: string[] }} Edit
 */

const PAGE_SIZE = 40;
const UNUSED = ["identifier", "group", "left out"];

/** @type {WeakMap<Element, ColumnList>} */
const lists = new WeakMap();

/** @param {ParentNode} parent @param {Data} data @param {(edits: Edit[]) => void} send */
export function showColumns(parent, data, send) {
  const root = find(parent, ".columns");
  const list = lists.get(root) ?? new ColumnList(root, data, send);
  lists.set(root, list);
  list.update(data);
  if (data.scroll) root.scrollIntoView({ behavior: "smooth" });
}

class ColumnList {
  /** The edits that the server has yet to apply. @type {Edit[]} */
  #edits = [];
  /** @type {Set<string>} */
  #ticked = new Set();
  #shown = PAGE_SIZE;
  #drawn = "";

  /** @param {HTMLElement} root @param {Data} data @param {(edits: Edit[]) => void} send */
  constructor(root, data, send) {
    this.root = root;
    this.data = data;
    this.send = send;
    this.controls = namedControls(root);
    const { search, only, all, reset, more } = this.controls;
    search.oninput = () => this.#draw();
    only.onclick = () => this.#edit({ only: [...this.#ticked] });
    all.onclick = () => this.#edit({ only: [] });
    reset.onclick = () => this.#edit({});
    more.onclick = () => {
      this.#shown += 5 * PAGE_SIZE;
      this.#draw();
    };
  }

  /** @param {Data} data */
  update(data) {
    if (data.file !== this.data.file) this.#ticked.clear();
    this.data = data;
    this.#edits = this.#edits.filter((edit) => edit.number > data.lastEdit);
    // Drawing again would close a list of roles that the user has open.
    const content = JSON.stringify([data.columns, data.only, data.lastEdit]);
    if (this.#edits.length || content === this.#drawn) return;
    this.#drawn = content;
    this.#draw();
  }

  /** @param {Partial<Edit>} change */
  #edit(change) {
    const number = Math.max(this.data.lastEdit, ...this.#edits.map((edit) => edit.number)) + 1;
    this.#edits.push({ ...change, file: this.data.file, number });
    this.send([...this.#edits]);
  }

  #draw() {
    const { columns, classes: [positive, other], theme, only } = this.data;
    const { search, all, more } = this.controls;
    this.root.style.setProperty("--positive", theme.positive);
    this.root.style.setProperty("--other", theme[other] ?? theme.negative);
    const key = (/** @type {string} */ text, /** @type {string} */ colour) => {
      const element = tag("span", {}, text);
      element.style.color = `var(--${colour})`;
      return element;
    };
    const legend = [key(`▲ ${positive}`, "positive"), " ", key(`▼ ${other}`, "other")];
    find(this.root, ".legend").replaceChildren(...(other ? legend : []));

    const sought = search.value.toLowerCase();
    const matching = columns.filter(({ name }) => name.toLowerCase().includes(sought));
    const rows = matching.slice(0, this.#shown).map((column) => this.#row(column));
    const focused = find(this.root, ":focus")?.ariaLabel;
    find(this.root, ".rows").replaceChildren(...rows);
    [...this.root.querySelectorAll("select")].find((one) => one.ariaLabel === focused)?.focus();
    search.hidden = columns.length <= 15;
    all.hidden = !only;
    more.hidden = matching.length <= this.#shown;
    more.textContent = `Show more of the ${matching.length.toLocaleString("en")} columns`;
    this.#countTicks();
  }

  #countTicks() {
    const { size } = this.#ticked;
    this.controls.only.disabled = !size;
    this.controls.only.textContent = size ? `Use only these ${size}` : "Use only these";
  }

  /** @param {Column} column */
  #row(column) {
    const { name, role, reason, auc } = column;
    const isLabel = role === "label";
    const tick = tag("input", { type: "checkbox", checked: this.#ticked.has(name) });
    tick.disabled = isLabel;
    tick.onchange = () => {
      this.#ticked[tick.checked ? "add" : "delete"](name);
      this.#countTicks();
    };
    const roles = [...new Set([...this.data.roles, role])];
    const options = roles.map((one) => tag("option", { selected: one === role }, one));
    const select = tag("select", { ariaLabel: `Role of ${name}`, disabled: isLabel }, ...options);
    select.onchange = () => this.#edit({ column: name, role: select.value });

    const title = tag("span", {}, name, tag("small", {}, reason ?? ""));
    const cells = [
      tag("label", { className: "name" }, tick, title),
      select,
      histogram(column),
      typeof auc === "number" ? meter(auc) : "",
    ];
    return tag(
      "div",
      { className: UNUSED.includes(role) ? "row unused" : "row", role: "row" },
      ...cells.map((cell) => tag("div", { role: "cell" }, cell)),
    );
  }
}

/** Return each class's shares of a column's values, with its blanks apart. @param {Column} column */
function histogram({ values, missing }) {
  const blanks = missing ? `${percent(missing)} blank` : "";
  if (!values?.bins.length) return tag("small", {}, blanks);
  const bars = values.bins.map((bin, i) => ({
    bin,
    up: values.positive[i],
    down: values.other[i],
  }));
  if (missing) bars.push({ bin: "blank", up: values.missing.positive, down: values.missing.other });
  const tallest = Math.max(...bars.flatMap(({ up, down }) => [up, down]));
  const drawn = bars.map(({ bin, up, down }) => {
    const title = `${bin}: ${percent(up)} of the positives, ${percent(down)} of the other rows`;
    const bar = tag("span", { title });
    bar.style.setProperty("--up", `${up / tallest}rem`);
    bar.style.setProperty("--down", `${down / tallest}rem`);
    return bar;
  });
  if (missing) drawn.at(-1)?.classList.add("blank");
  const { bins, ordered } = values;
  const edges = bins.flatMap((bin) => bin.split(" to "));
  const span = ordered && edges.length > 2 ? `${edges[0]} … ${edges.at(-1)}` : listed(bins);
  const caption = [span, blanks].filter(Boolean).join("; ");
  return tag("div", {}, tag("div", { className: "bars" }, ...drawn), tag("small", {}, caption));
}

/** @param {string[]} levels */
function listed(levels) {
  const text = levels.join(", ");
  return text.length > 40 ? `${text.slice(0, 39)}…` : text;
}

/** @param {number} share */
const percent = (share) => share > 0 && share < 0.005 ? "under 1%" : `${Math.round(100 * share)}%`;

/** @param {number} auc */
function meter(auc) {
  const bar = tag("span", { className: "meter" });
  bar.style.setProperty("--share", `${Math.max(0, 200 * (auc - 0.5))}%`);
  return tag("div", { className: "auc" }, auc.toFixed(2), bar);
}
