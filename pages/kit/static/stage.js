// A chart for things that move. Plotly draws the axes, and again only when their size, ranges or
// colours change; a canvas on top is repainted for every frame.
//
//   const stage = new Stage(element, { paint: (pen) => pen.markers(points, style) });
//   stage.setAxes({ x: { title: "x₁", range: [-4, 4] }, y: { ... }, equal: true });  // in update()
//   stage.draw();
//
// `element` has class "stage" and takes its size from CSS. An axis may hold any of Plotly's axis
// options. `equal` widens one range until a unit is as long across as up.
//
// Handlers, all but `paint` optional, get points in data coordinates:
//   hover(point)    Return a tooltip's text, or nothing.
//   grab(point)     Return the thing under the pointer, or undefined. It is also asked while
//                   hovering, so it must change nothing. A touch that grabs nothing scrolls the page.
//   drag(thing, point), drop(thing, point, moved)
//   tap(point)      A click or a touch that grabbed nothing.

const TAP_PIXELS = 4;
const REACH_PIXELS = { mouse: 12, pen: 12, touch: 24 };

class Stage {
  #layers = new Map();
  #pointerType = "mouse";

  constructor(element, handlers) {
    this.element = element;
    this.handlers = handlers;
    element.innerHTML = '<div class="axes"></div><canvas></canvas><div class="tip" hidden></div>';
    [this.plot, this.canvas, this.tip] = element.children;
    this.pen = new Pen(this.canvas);
    this.observer = new ResizeObserver(() => this.#layOut());
    this.observer.observe(element);
    // Moving to a screen of another pixel ratio resizes the window but maybe not the element.
    this.listening = new AbortController();
    addEventListener("resize", () => this.#layOut(), { signal: this.listening.signal });
    this.#listen();
  }

  /** `bleed` is how many pixels the drawing may reach past the axes. */
  setAxes({ x, y, equal = false, margin = { l: 46, r: 8, t: 6, b: 42 }, bleed = 0 }) {
    this.axes = { x, y, equal, margin, bleed };
    this.#layOut();
  }

  draw() {
    if (this.pen.frame) this.pen.repaint(this.handlers.paint, this.axes.bleed);
  }

  /** Draw the same picture with another pen, as for an image file. */
  drawWith(pen) {
    const own = this.pen;
    this.pen = pen;
    this.#layers.clear();
    this.draw();
    this.pen = own;
    this.#layers.clear();
  }

  /** Within `paint`, draw something slow from a copy that is kept until one of `keys` changes. */
  layer(name, keys, paint) {
    const layer = this.#layers.get(name) ?? { pen: new Pen(document.createElement("canvas")) };
    if (!this.#layers.has(name)) layer.pen.fit(this.pen.frame);
    if (keys.some((key, i) => key !== layer.keys?.[i])) layer.pen.repaint(paint);
    this.#layers.set(name, Object.assign(layer, { keys }));
    const { context } = this.pen;
    context.save();
    context.resetTransform();
    context.globalAlpha = 1;
    context.drawImage(layer.pen.canvas, 0, 0);
    context.restore();
  }

  /** Return the index of the one of `points` that a pointer at `point` is on, or undefined. */
  nearest(points, [x, y]) {
    let [found, least] = [undefined, REACH_PIXELS[this.#pointerType] ?? REACH_PIXELS.mouse];
    points.forEach(([px, py], i) => {
      const distance = Math.hypot((px - x) * this.pen.xScale, (py - y) * this.pen.yScale);
      if (distance < least) [found, least] = [i, distance];
    });
    return found;
  }

  destroy() {
    this.observer.disconnect();
    this.listening.abort();
    Plotly.purge(this.plot);
  }

  #layOut() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!this.axes) return;
    const { x, y, equal, margin } = this.axes;
    const spans = [width - margin.l - margin.r, height - margin.t - margin.b];
    const key = JSON.stringify([this.axes, width, height, devicePixelRatio, theme.ink]);
    if (key === this.layoutKey || Math.min(...spans) <= 0) return;
    this.layoutKey = key;

    const ranges = equal ? equalRanges([x.range, y.range], spans) : [x.range, y.range];
    const axis = ({ title, ...options }, range) => ({
      title: { text: title, standoff: 4 },
      showgrid: false,
      zeroline: false,
      showline: true,
      mirror: true,
      linecolor: theme.guide,
      gridcolor: theme.band,
      ticks: "outside",
      ticklen: 3,
      tickcolor: theme.guide,
      ...options,
      range: [...range],
    });
    const layout = {
      width,
      height,
      margin: { ...margin, autoexpand: false },
      font: { family: theme.font, size: 13, color: theme.ink },
      paper_bgcolor: "rgba(0, 0, 0, 0)",
      plot_bgcolor: "rgba(0, 0, 0, 0)",
      xaxis: axis(x, ranges[0]),
      yaxis: axis(y, ranges[1]),
    };
    Plotly.react(this.plot, [], layout, { ...theme.plotlyConfig, staticPlot: true });
    this.pen.fit({ width, height, margin, x: ranges[0], y: ranges[1] });
    // The ranges on show, for tools that drive the page.
    this.element.dataset.frame = JSON.stringify(this.pen.frame);
    this.#layers.clear();
    this.draw();
  }

  #listen() {
    const { canvas, handlers } = this;
    let press; // while a pointer is down: its id, where it began, what it holds, whether it moved

    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || press) return;
      const { point, inside } = this.#locate(event);
      if (!inside) return;
      const thing = handlers.grab?.(point);
      press = { id: event.pointerId, x: event.clientX, y: event.clientY, thing, point, moved: false };
      canvas.setPointerCapture(event.pointerId);
      this.#showTip(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!press) return this.#showTip(event);
      if (event.pointerId !== press.id) return undefined;
      press.moved ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > TAP_PIXELS;
      if (!press.moved) return undefined;
      this.tip.hidden = true;
      press.point = this.#locate(event).point;
      return press.thing === undefined ? undefined : handlers.drag?.(press.thing, press.point);
    });
    const release = (event) => {
      if (event.pointerId !== press?.id) return;
      const { thing, point, moved } = press;
      press = undefined;
      if (thing !== undefined) handlers.drop?.(thing, point, moved);
      else if (!moved && event.type === "pointerup") handlers.tap?.(point);
    };
    canvas.addEventListener("pointerup", release);
    canvas.addEventListener("pointercancel", release);
    canvas.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.tip.hidden = true;
    });
    const holdPage = (event) => press?.thing !== undefined && event.preventDefault();
    canvas.addEventListener("touchstart", holdPage, { passive: false });
  }

  /** Return the pointer's place, held within the axes, and whether it really is within them. */
  #locate(event) {
    this.#pointerType = event.pointerType;
    const box = this.canvas.getBoundingClientRect();
    const pixels = [event.clientX - box.left, event.clientY - box.top];
    const [x, y] = this.pen.toData(pixels);
    const point = [clamp(x, ...this.pen.frame.x), clamp(y, ...this.pen.frame.y)];
    return { pixels, point, inside: point[0] === x && point[1] === y };
  }

  #showTip(event) {
    const { pixels: [px, py], point, inside } = this.#locate(event);
    const words = inside && this.handlers.hover?.(point);
    const grabbable = inside && this.handlers.grab?.(point) !== undefined;
    this.canvas.style.cursor = grabbable ? "grab" : "";
    this.tip.hidden = !words;
    if (!words) return;
    this.tip.textContent = words;
    const { offsetWidth: width, offsetHeight: height } = this.tip;
    this.tip.style.left = `${clamp(px - width / 2, 0, this.pen.frame.width - width)}px`;
    this.tip.style.top = `${py > height + 14 ? py - height - 14 : py + 20}px`;
  }
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

function equalRanges(ranges, spans) {
  const unitsPerPixel = Math.max(...ranges.map(([low, high], i) => (high - low) / spans[i]));
  return ranges.map(([low, high], i) =>
    [-1, 1].map((side) => (low + high + side * unitsPerPixel * spans[i]) / 2),
  );
}
