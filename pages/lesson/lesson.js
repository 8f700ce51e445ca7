// The exported lesson's navigation: shows one page at a time, at settings that the file carries.

import { Control } from "../kit/static/controls.js";
import { find, tag } from "../kit/static/dom.js";
import { redrawForThemeAndPrint, unpack } from "../kit/static/offline.js";
import { showPicture } from "../kit/static/picture.js";
import { fromQuery, toQuery } from "../kit/static/settings.js";

/**
 * @import { Message, PictureClass, Send } from "../kit/static/picture.js"
 * @import { Values } from "../kit/static/settings.js"
 * @import { Teaching } from "../kit/static/teaching.js"
 * @typedef {{ default: PictureClass, subject?(named: Values): Values }} PictureModule
 *
 * What export.py sends of a TeachingPage.
 * @typedef {Pick<Teaching, "defaults" | "controls">
 *   & Record<"sidebar" | "folded" | "live" | "keptByReset" | "kept", string[]>
 *   & { onlyWhen: Record<string, [string, unknown[]]>,
 *     computed: { settings: Values, data: Record<string, number> }[] }} Page
 *
 * All that it sends. The teaching `pages` point to `values`; a table page has only its scene.
 * @typedef {{ pages: Record<string, Page>, values: string, scenes: Record<string, object>,
 *   opening: [string, Values] | null, theme: object }} Content
 */

const NOTICE_MS = 6000;
const PRESETS_NOTE = "These controls step through computed presets. Other values need the app. ";

/** @param {Content} content @param {PictureModule[]} modules Those of its pages, in order. */
export async function start(content, modules) {
  new OfflineLesson(content, JSON.parse(await unpack(content.values)), modules);
}

class OfflineLesson {
  name = "";
  revision = 0;
  /** Each page's latest settings. @type {Record<string, Values>} */
  settings = {};
  /** @type {Record<string, Control>} */
  controls = {};
  redraw = () => {};

  /** @param {Content} content @param {unknown[]} values @param {PictureModule[]} modules */
  constructor({ pages, scenes, opening, theme }, values, modules) {
    this.pages = pages;
    this.scenes = scenes;
    this.theme = theme;
    this.values = values;
    const names = Object.keys({ ...pages, ...scenes });
    this.pictures = Object.fromEntries(names.map((name, i) => [name, modules[i]]));
    find(document, "#settings").toggleAttribute("open", innerWidth >= 768);
    addEventListener("hashchange", () => this.#follow());
    redrawForThemeAndPrint(() => this.redraw());
    if (opening && !location.hash) this.#open(...opening);
    else this.#follow();
  }

  get page() {
    return this.pages[this.name];
  }

  #follow() {
    const [asked, query] = location.hash.slice(1).split("?");
    if (Object.hasOwn(this.scenes, asked)) {
      this.#turnTo(asked);
      return this.#draw(this.scenes[asked], () => {});
    }
    const name = Object.hasOwn(this.pages, asked) ? asked : Object.keys(this.pages)[0];
    if (query === undefined) return this.#open(name, this.settings[name] ?? {});
    const { values, invalid } = fromQuery(query, this.pages[name].controls);
    this.#open(name, { ...this.pictures[name].subject?.(values), ...values });
    if (invalid.length) this.#tell(`This link has no valid value for ${this.#named(invalid)}.`);
  }

  /** Replace all of a page's settings. @param {string} name @param {Values} asked */
  #open(name, asked, prompted = false) {
    if (name !== this.name) this.#turnTo(name);
    const choice = nearest(this.page, this.page.defaults, asked);
    const named = this.#named([...choice.refused, ...choice.moved], choice.settings);
    const other = choice.refused.length ? named || "its points" : named;
    if (other) this.#tell(`This link needs the app. The closest picture differs in ${other}.`);
    this.revision++;
    this.#show(choice, prompted);
  }

  /** Return a page's latest values of some settings. @param {string} name @param {string[]} names */
  #current(name, names) {
    const settings = this.settings[name] ?? this.pages[name].defaults;
    return Object.fromEntries(names.map((each) => [each, settings[each]]));
  }

  /** Change some of this page's settings, and stay in its view. @param {Values} asked */
  #change(asked) {
    const view = this.#current(this.name, this.page.keptByReset);
    const choice = nearest(this.page, this.settings[this.name], { ...view, ...asked });
    if (choice.refused.length) {
      this.#tell("That needs the app: this file carries only some computed settings.");
      return this.#show(nearest(this.page, this.settings[this.name], {}), false);
    }
    this.#show(choice, false);
    const moved = this.#named(choice.moved, choice.settings);
    if (moved) this.#tell(`${moved} changed too: that combination needs the app.`);
  }

  /** Quote the labels of those `names` that matter at `settings`. @param {string[]} names */
  #named(names, settings = this.settings[this.name]) {
    const shown = names.filter((name) => this.#matters(name, settings));
    const labels = shown.map((name) => this.page.controls[name].label).filter(Boolean);
    return labels.map((label) => `“${label}”`).join(" and ");
  }

  /** @param {string} name @param {Values} settings */
  #matters(name, settings) {
    const [other, values] = this.page.onlyWhen[name] ?? [];
    return !values || values.includes(settings[other]);
  }

  /** @param {ReturnType<typeof nearest>} choice @param {boolean} prompted */
  #show({ settings, data }, prompted) {
    const { name, page, revision } = this;
    this.settings[name] = settings;
    // The view is always named, so that the other settings cannot suggest another.
    const unsaid = Object.entries(page.defaults).filter(([key]) => !page.keptByReset.includes(key));
    history.replaceState(null, "", `#${name}?${toQuery(settings, Object.fromEntries(unsaid))}`);
    for (const [setting, control] of Object.entries(this.controls)) {
      control.element.hidden = !this.#matters(setting, settings);
      control.value = settings[setting];
    }

    const own = Object.entries(data).map(([key, place]) => [key, this.values[place]]);
    const message = { ...page, ...Object.fromEntries(own), settings, revision, prompted };
    this.#draw({ ...message, offered: offered.bind(null, page) }, (asked, to) => {
      if (!to) return queueMicrotask(() => this.#change(asked));
      history.pushState(null, "");
      this.#open(to, { ...asked, ...this.#current(to, this.pages[to].kept) }, true);
    });
  }

  /** @param {object} data @param {Send} send */
  #draw(data, send) {
    const controls = Object.values(this.controls);
    find(document, "#settings").hidden = controls.every(({ element }) => element.hidden);
    const message = /** @type {Message} */ ({ ...data, theme: this.theme, offline: true });
    const Picture = this.pictures[this.name].default;
    this.redraw = () => showPicture(find(document, "main .picture"), Picture, message, send);
    this.redraw();
  }

  /** @param {string} name */
  #turnTo(name) {
    this.name = name;
    const template = /** @type {HTMLTemplateElement} */ (find(document, `#${name}-page`));
    find(document, "main").replaceChildren(document.importNode(template.content, true));
    document.title = `${find(document, "h1").textContent} · PU Lab`;
    for (const link of document.querySelectorAll("body > nav a")) {
      link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
    }
    scrollTo(0, 0);
    this.controls = {};
    if (this.page) this.#buildSidebar();
  }

  #buildSidebar() {
    const { page } = this;
    const names = [...page.sidebar, ...page.folded];
    const usable = names.filter((name) => offered(page, name).options.length > 1);
    for (const name of usable) {
      const input = (/** @type {unknown} */ value) => this.#change({ [name]: value });
      this.controls[name] = new Control(offered(page, name), { input });
    }
    const [open, folded] = [page.sidebar, page.folded].map((group) =>
      group.flatMap((name) => this.controls[name]?.element ?? [])
    );
    const missing = names.filter((name) => !usable.includes(name));
    const only = missing.map((name) => page.controls[name].label).join(", ");
    const hasPresets = usable.some((name) => !page.live.includes(name));
    const kept = [...page.keptByReset, ...page.kept];
    const reset = () => this.#open(this.name, this.#current(this.name, kept));
    find(document, "#settings .picture").replaceChildren(
      ...open,
      tag("details", { hidden: !folded.length }, tag("summary", {}, "More settings"), ...folded),
      tag("button", { onclick: reset }, "Reset"),
      tag("p", {}, hasPresets ? PRESETS_NOTE : "", only && `Only in the app: ${only}.`),
    );
  }

  /** @param {string} words */
  #tell(words) {
    const notice = new Text(words);
    find(document, "#notice").replaceChildren(notice);
    setTimeout(() => notice.remove(), NOTICE_MS);
  }
}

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
 */
export function offered({ computed, live, controls }, name) {
  const options = controls[name].options.filter(([value]) =>
    live.includes(name) || computed.some(({ settings }) => settings[name] === value)
  );
  return { ...controls[name], options };
}
