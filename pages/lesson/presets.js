// Chooses among the settings that the file carries.

/**
 * @import { Description } from "../kit/static/controls.js"
 * @import { Values } from "../kit/static/settings.js"
 * @import { Teaching } from "../kit/static/teaching.js"
 *
 * What export.py sends of a TeachingPage.
 * @typedef {Pick<Teaching, "defaults" | "controls">
 *   & Record<"sidebar" | "folded" | "live" | "keptByReset" | "kept", string[]>
 *   & { onlyWhen: Record<string, [string, unknown[]]>,
 *     computed: { settings: Values, data: Record<string, number> }[] }} Page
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
