// Ties a picture to its host: a Streamlit page, or an offline file.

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
 * give up what the user is doing in it.
 * @typedef {{ update(data: Message, opened: boolean): void }} Picture
 * @typedef {new (root: HTMLElement, send: Send, first: Message) => Picture} PictureClass
 */

/** @type {WeakMap<Element, { picture: Picture, revision: number }>} */
const mounted = new WeakMap();

/**
 * Draw or redraw a picture, unless its element has left the page while the scripts loaded.
 * @param {HTMLElement | null} root @param {PictureClass} Class
 * @param {Message} data @param {Send} send
 */
export function showPicture(root, Class, data, send = () => {}) {
  if (!root?.isConnected) return;
  adoptTheme(root, data.theme);
  const last = mounted.get(root);
  const picture = last?.picture ?? new Class(root, send, data);
  mounted.set(root, { picture, revision: data.revision });
  picture.update(data, !last || last.revision !== data.revision);
  root.dataset.ready = "";
}
