// Chooses among the settings that the file carries, and reads and writes them in its address.

/**
 * @import { Description } from "../kit/static/controls.js"
 * @typedef {Record<string, unknown>} Values
 * @typedef {{ settings: Values, data: Record<string, number> }} Computed
 *
 * What export.py sends of a TeachingPage. The first of `computed` has the defaults.
 * @typedef {object} Page
 * @property {Record<string, Description>} controls
 * @property {string[]} sidebar
 * @property {string[]} folded
 * @property {Record<string, [string, unknown[]]>} onlyWhen
 * @property {string[]} live
 * @property {string[]} keptByReset
 * @property {Values[]} prompts
 * @property {Computed[]} computed
 */

/**
 * Return the carried settings that give most of what is `asked`, and then keep most of `current`.
 * `refused` names the settings asked for in vain, and `moved` the others that had to change.
 * @param {Pick<Page, "computed" | "live">} page @param {Values} current @param {Values} asked
 */
export function nearest({ computed, live }, current, asked) {
  const wanted = { ...current, ...asked };
  const applied = Object.fromEntries(live.map((name) => [name, wanted[name]]));
  const choices = computed.map(({ settings: carried, data }) => {
    const settings = { ...carried, ...applied };
    const other = Object.keys(settings).filter((name) => settings[name] !== wanted[name]);
    const refused = other.filter((name) => name in asked);
    return { settings, data, refused, moved: other.filter((name) => !(name in asked)) };
  });
  choices.sort((a, b) => a.refused.length - b.refused.length || a.moved.length - b.moved.length);
  return choices[0];
}

/**
 * Return a control with only the options that work with no server.
 * @param {Pick<Page, "computed" | "live" | "controls">} page @param {string} name
 * @returns {Description}
 */
export function offered({ computed, live, controls }, name) {
  const options = controls[name].options.filter(([value]) =>
    live.includes(name) || computed.some(({ settings }) => settings[name] === value)
  );
  return { ...controls[name], options };
}

/** Return a value as the app's addresses hold it. @param {unknown} value */
const written = (value) => `${typeof value === "boolean" ? Number(value) : value ?? "auto"}`;

/** @param {Values} settings @param {Values} defaults */
export function toQuery(settings, defaults) {
  const changed = Object.entries(settings).filter(([name, value]) => value !== defaults[name]);
  return `${new URLSearchParams(changed.map(([name, value]) => [name, written(value)]))}`;
}

/** Return the valid settings in `query`. @param {string} query @param {Page["controls"]} controls */
export function fromQuery(query, controls) {
  /** @type {Values} */
  const values = {};
  for (const [name, text] of new URLSearchParams(query)) {
    if (!Object.hasOwn(controls, name)) continue;
    const { options } = controls[name];
    const option = options.find(([value]) => written(value) === text);
    if (option || !options.length) values[name] = option ? option[0] : text;
  }
  return values;
}
