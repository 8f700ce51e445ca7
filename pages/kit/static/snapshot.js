// Saves what an element shows (its stages, legend and words) as a PNG file.

const SNAPSHOT_SCALE = 2;
const SNAPSHOT_PADDING = 16;

/** `stages` are those inside `element`; `heading` is written above them. */
async function saveSnapshot(element, stages, heading, filename) {
  // The axes come first: they are slow, and everything after them belongs to one frame.
  const axes = await Promise.all(stages.map(axesImage));
  const box = element.getBoundingClientRect();
  const headingHeight = 34;
  const canvas = document.createElement("canvas");
  canvas.width = (box.width + 2 * SNAPSHOT_PADDING) * SNAPSHOT_SCALE;
  canvas.height = (box.height + headingHeight + 2 * SNAPSHOT_PADDING) * SNAPSHOT_SCALE;
  const context = canvas.getContext("2d");
  context.fillStyle = theme.paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(SNAPSHOT_SCALE, SNAPSHOT_SCALE);
  context.translate(SNAPSHOT_PADDING - box.left, SNAPSHOT_PADDING + headingHeight - box.top);

  const place = (image, node) => {
    const { left, top, width, height } = node.getBoundingClientRect();
    context.drawImage(image, left, top, width, height);
  };
  stages.forEach((stage, i) => {
    const sharp = new Pen(document.createElement("canvas"));
    sharp.fit({ ...stage.pen.frame, ratio: SNAPSHOT_SCALE });
    stage.drawWith(sharp);
    place(axes[i], stage.element);
    place(sharp.canvas, stage.element);
  });
  for (const key of element.querySelectorAll(".legend canvas")) place(key, key);

  Object.assign(context, { fillStyle: theme.ink, font: `700 20px ${theme.font}` });
  context.fillText(heading, box.left, box.top - headingHeight / 2, box.width);
  copyWords(element, context);

  const link = document.createElement("a");
  Object.assign(link, { download: filename, href: canvas.toDataURL("image/png") });
  link.click();
}

async function axesImage(stage) {
  const { width, height } = stage.pen.frame;
  const image = new Image();
  image.src = await Plotly.toImage(stage.plot, { format: "png", width, height, scale: SNAPSHOT_SCALE });
  await image.decode();
  return image;
}

/** Write each word outside the stages where the page has laid it out. */
function copyWords(element, context) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(".stage")) continue;
    const { color, fontWeight, fontSize, fontFamily } = getComputedStyle(node.parentElement);
    Object.assign(context, { fillStyle: color, font: `${fontWeight} ${fontSize} ${fontFamily}` });
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { left, top, width } = range.getBoundingClientRect();
      const baseline = top + context.measureText(word).fontBoundingBoxAscent;
      if (width > 0) context.fillText(word, left, baseline, width);
    }
  }
}
