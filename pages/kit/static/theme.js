// The colours and symbols of studies/theme.py, with the page's own ink, paper and font.

/**
 * @typedef {"positive" | "negative" | "unlabelled" | "learner" | "highlight" | "guide" | "band" |
 *   "ink" | "paper" | "font"} Named
 * @typedef {Record<"symbols" | "ruleColours" | "ruleDashes", Record<string, string>>} Tables
 * @typedef {Record<Named, string> & Tables & { series: string[], plotlyConfig: object }} Theme
 */

export const theme = /** @type {Theme} */ ({});

/** @param {HTMLElement} element @param {object} shared What Python sent. */
export function adoptTheme(element, shared) {
  element.style.backgroundColor = "var(--st-background-color)";
  const { color, backgroundColor, fontFamily } = getComputedStyle(element);
  Object.assign(theme, shared, { ink: color, paper: backgroundColor, font: fontFamily });
}

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
