// Draws the picture or chart of a report or a notebook.

import { showChart } from "./chart.js";
import { redrawForThemeAndPrint } from "./offline.js";
import { showPicture } from "./picture.js";

/**
 * @param {{ scene: import("./picture.js").Message, chart?: import("./chart.js").Sent, theme: object }} content
 * @param {Record<string, { default: import("./picture.js").PictureClass }>} pictures One, or none.
 */
export function start({ scene, chart, theme }, pictures) {
  const [picture] = Object.values(pictures);
  const draw = () => {
    if (chart) showChart(document, { ...chart, theme });
    if (picture) {
      showPicture(document, picture.default, { ...scene, theme, offline: true }, () => {});
    }
  };
  draw();
  redrawForThemeAndPrint(draw);
}
