// Finding, making and filling elements.

/** Return Plotly, which the app or the offline file loads before it draws a picture. */
export const plotly = () => Reflect.get(globalThis, "Plotly");

/** Return an element that must be there. @param {ParentNode} parent @param {string} selector */
export function find(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/** Return the elements that have a name, by that name. @param {ParentNode} parent */
export function namedControls(parent) {
  const named = /** @type {NodeListOf<HTMLInputElement>} */ (parent.querySelectorAll("[name]"));
  return Object.fromEntries([...named].map((control) => [control.name, control]));
}

/**
 * Make an element. Strings among `children` stay text.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name @param {NoInfer<Partial<HTMLElementTagNameMap[Name]>>} properties
 * @param {...(Node | string)} children @returns {HTMLElementTagNameMap[Name]}
 */
export function tag(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/**
 * Change an element's text only if it differs, which spares the browser a layout.
 * @param {Element} element @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Listen to the window for as long as `element` is on the page, so that nothing needs taking down.
 * @template {keyof WindowEventMap} Type
 * @param {Element} element @param {Type} type @param {(event: WindowEventMap[Type]) => void} listener
 */
export function whileOnPage(element, type, listener) {
  addEventListener(type, function hear(event) {
    if (element.isConnected) listener(event);
    else removeEventListener(type, hear);
  });
}
