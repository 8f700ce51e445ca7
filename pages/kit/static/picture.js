// Ties a picture to its host: a Streamlit page, or the exported lesson.

import { find, onceGone } from "./dom.js";
import { loadPlotly } from "./plotly.js";
import { adoptTheme } from "./theme.js";

/**
 * What every picture gets, beside its page's own data.
 * @template [Settings=Record<string, unknown>]
 * @typedef {object} Message
 * @property {Settings} settings
 * @property {Record<string, import("./controls.js").Description>} controls
 * @property {number} revision Changes when a link or a card replaces the settings.
 * @property {boolean} prompted Whether it was a card.
 * @property {boolean} offline Whether this is the exported lesson.
 * @property {object} theme
 */

/**
 * Change some of the page's settings, and so its address; or open a `page` with just these.
 * @typedef {(settings: Record<string, unknown>, page?: string) => void} Send
 */

/**
 * `update` is called at once, after each change of settings and when the theme changes. `opened`
 * is true at first and when a link or a card replaced the settings: only then need the picture
 * give up what the user is doing in it. `destroy` is called on leaving the page.
 * @typedef {{ update(data: Message, opened: boolean): void, destroy(): void }} Picture
 * @typedef {new (root: HTMLElement, send: Send) => Picture} PictureClass
 */

/** @type {WeakMap<Element, { picture: Picture, revision?: number }>} */
const mounted = new WeakMap();

/**
 * Draw or redraw the element of class "picture" in `parent`. Return what takes it down.
 * @param {ParentNode} parent @param {PictureClass} Class @param {Message} data @param {Send} send
 */
export async function showPicture(parent, Class, data, send) {
  await loadPlotly();
  const root = find(parent, ".picture");
  if (!root?.isConnected) return undefined;
  adoptTheme(root, data.theme);

  const entry = mounted.get(root) ?? { picture: new Class(root, send) };
  const opened = entry.revision !== data.revision || !mounted.has(root);
  mounted.set(root, { ...entry, revision: data.revision });
  entry.picture.update(data, opened);
  root.dataset.ready = "";
  return onceGone(root, () => entry.picture.destroy());
}
