// The playground's picture. It owns the points while they are edited; Python fits them.

import { clamp, unpackFloats } from "../kit/static/numbers.js";
import { drawLegend } from "../kit/static/pen.js";
import { Stage } from "../kit/static/stage.js";
import { theme } from "../kit/static/theme.js";
import { closestOn, contours } from "./contours.js";
import { CLASS_NAMES, figures, Panel, ruleStyle } from "./panel.js";

const RESEND_MS = 2000;
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Return the pixel near `at` where a label fits in the picture and covers least of `crowd`. */
function clearPlace(pen, at, crowd) {
  const [px, py] = pen.toPixels(at);
  const { width, height, margin } = pen.frame;
  let best;
  for (const reach of [0, 22, 44, 66]) {
    for (let turn = 0; turn < 12; turn++) {
      const angle = (turn * Math.PI) / 6;
      const x = clamp(px + (55 + reach) * Math.cos(angle), margin.l + 38, width - margin.r - 38);
      const y = clamp(py + (26 + reach) * Math.sin(angle), margin.t + 11, height - margin.b - 11);
      const covered = crowd.filter(([cx, cy]) => Math.abs(cx - x) < 42 && Math.abs(cy - y) < 17);
      const cost = covered.length + reach / 50;
      if (!best || cost < best.cost) best = { cost, place: [x, y] };
    }
  }
  return best.place;
}

export default class Playground {
  /** Each has a place `at`, a class `y`, an `origin` (−1 once added or moved) and a `row` in the fit. */
  points = [];
  tool = "positive";

  constructor(root, send) {
    this.root = root;
    this.send = send;
    this.panel = new Panel(root, (rule) => send({ rule }));
    this.stage = new Stage(root.querySelector(".stage"), {
      paint: (pen) => this.paint(pen),
      hover: (at) => this.describe(this.pointAt(at)),
      grab: (at) => this.pointAt(at),
      drag: (point, at) => {
        this.held = point;
        this.move(point, at);
      },
      drop: (point, _, moved) => {
        this.held = undefined;
        if (!moved && this.tool === "delete") this.remove(point);
        else this.edited();
      },
      tap: (at) => this.tool !== "delete" && this.add(at, CLASS_NAMES.indexOf(this.tool)),
    });
    const tools = root.querySelectorAll("[data-tool]");
    for (const button of tools) {
      button.onclick = () => {
        this.tool = button.dataset.tool;
        for (const other of tools) other.setAttribute("aria-pressed", other === button);
      };
    }
    this.stage.element.onkeydown = (event) => this.press(event);
    this.stage.element.onblur = () => this.pick(undefined);
  }

  update(data, opened) {
    this.data = data;
    if (opened || data.settings.edits === this.awaited) this.stopWaiting();
    const editing = this.awaited !== undefined || this.held || this.changed;
    if (opened || !editing) this.adopt(data.points);
    else this.matchRows(data.points);

    this.rule = data.settings.rule;
    this.curves = Object.fromEntries(
      Object.entries(data.rules).map(([rule, fit]) => [rule, levelCurves(fit, data.grid)]),
    );
    this.panel.update(data, this.rule);
    drawLegend(this.root.querySelector(".canvas-side > .legend"), this.legend());
    const [across, up] = data.extent.map((half) => [-half - 0.2, half + 0.2]);
    const margin = { l: 44, r: 4, t: 2, b: 38 };
    this.stage.setAxes({ x: { title: "x₁", range: across }, y: { title: "x₂", range: up }, equal: true, margin });
    this.stage.draw();
    this.sendEdits();
  }

  destroy() {
    this.stopWaiting();
    this.stage.destroy();
  }

  // Keeping in step with Python: one set of edits is under way at a time, and the latest follows it.

  adopt({ X, y, origin }) {
    // A point that stays where it was stays the same object, since a pointer or the keys may hold it.
    const before = new Map(this.points.map((point) => [placeOf(point), point]));
    this.points = X.map((at, row) => {
      const point = { at, y: y[row], origin: origin[row], row };
      const same = before.get(placeOf(point));
      before.delete(placeOf(point));
      return Object.assign(same ?? {}, point);
    });
    if (!this.points.includes(this.picked)) this.picked = undefined;
    this.changed = false;
  }

  matchRows({ X, y }) {
    const rows = new Map(X.map((at, row) => [placeOf({ at, y: y[row] }), row]));
    for (const point of this.points) point.row = rows.get(placeOf(point));
  }

  edited() {
    this.stage.draw();
    this.sendEdits();
  }

  sendEdits() {
    if (!this.changed || this.awaited !== undefined) return;
    const kept = new Set(this.points.map(({ origin }) => origin));
    const deleted = [...Array(this.data.drawn).keys()].filter((i) => !kept.has(i));
    const added = this.points.filter(({ origin }) => origin < 0);
    this.awaited = [...deleted.map((i) => `d${i}`), ...added.map(placeOf)].join("_");
    this.changed = false;
    this.send({ edits: this.awaited });
    // A run that another control interrupts can lose the message.
    this.timer = setTimeout(() => {
      this.changed ||= this.awaited !== this.data.settings.edits;
      this.stopWaiting();
      this.sendEdits();
    }, RESEND_MS);
  }

  stopWaiting() {
    clearTimeout(this.timer);
    this.awaited = undefined;
  }

  // Editing.

  pointAt(at) {
    return this.points[this.stage.nearest(this.points.map((point) => point.at), at)];
  }

  hasRoom() {
    const full = this.points.filter(({ origin }) => origin < 0).length >= this.data.maxAdded;
    if (full) this.panel.hint(`${this.data.maxAdded} points can be added or moved. Delete one of them first.`);
    return !full;
  }

  add(at, y) {
    if (!this.hasRoom()) return undefined;
    const point = { y, origin: -1 };
    this.points.push(point);
    this.move(point, at);
    return point;
  }

  move(point, at) {
    if (point.origin >= 0 && !this.hasRoom()) return;
    point.at = this.data.extent.map((half, i) => Number(clamp(at[i], -half, half).toFixed(2)));
    Object.assign(point, { origin: -1, row: undefined });
    this.changed = true;
    this.edited();
  }

  remove(point) {
    this.points = this.points.filter((other) => other !== point);
    this.changed = true;
    this.edited();
  }

  pick(point) {
    this.picked = point;
    this.stage.draw();
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, shiftKey } = event;
    const { picked } = this;
    const inOrder = [...this.points].sort((a, b) => b.at[0] - a.at[0]);
    const next = (step) => inOrder.at((inOrder.indexOf(picked) + step) % inOrder.length);
    if (key === " ") {
      this.pick(next(shiftKey ? -1 : 1));
    } else if (key in KEY_STEPS && picked) {
      this.move(picked, picked.at.map((value, i) => value + KEY_STEPS[key][i] * (shiftKey ? 1 : 0.2)));
    } else if (["Delete", "Backspace"].includes(key) && picked) {
      this.picked = inOrder.length > 1 ? next(1) : undefined;
      this.remove(picked);
    } else if (/^[pn]$/i.test(key)) {
      this.pick(this.add([0, 0], Number(/p/i.test(key))));
    } else {
      return;
    }
    event.preventDefault();
  }

  // Drawing.

  paint(pen) {
    const fit = this.data.rules[this.rule];
    if (fit) this.paintRules(pen, fit);
    const largest = fit && Math.max(...fit.alpha);
    const scale = clamp(pen.xScale / 38, 0.75, 1.6);
    // The larger class goes underneath.
    const sizes = [0, 1].map((y) => this.points.filter((point) => point.y === y).length);
    for (const { at, y, row } of [...this.points].sort((a, b) => sizes[b.y] - sizes[a.y])) {
      const alpha = fit?.alpha[row] ?? 0;
      const size = scale * (alpha > 0 ? 7 + 6 * Math.sqrt(alpha / largest) : 7);
      const solid = alpha > 0 || !fit || row === undefined;
      pen.markers([at], { ...classStyle(y), size, alpha: solid ? 1 : 0.55, outline: solid && theme.paper });
      if (alpha > 0 && alpha >= fit.penalties[y] * (1 - 1e-6)) pen.markers([at], ringStyle(size));
    }
    if (fit && this.rule === "density") this.paintExtremes(pen);
    const marked = this.held ?? this.picked;
    if (marked) pen.markers([marked.at], { colour: theme.highlight, size: 30, hollow: true });
  }

  paintRules(pen, fit) {
    const { margins } = this.curves[this.rule];
    const { colour } = ruleStyle(this.rule);
    if (fit.w && margins[0].length) pen.band(fit.w, -1 - fit.b, 1 - fit.b, { colour, alpha: 0.1 });
    for (const curve of margins.flat()) pen.path(curve, { colour, width: 1.2 });
    for (const { at, y, row } of this.points) {
      const end = (2 * y - 1) * fit.f[row] < 0.999 && closestOn(margins[y], at);
      if (end) pen.path([at, end], { ...classStyle(y), width: 1.2, alpha: 0.55 });
    }
    for (const rule of new Set(["uniform", "count", "density", this.rule])) {
      const style = ruleStyle(rule, rule === this.rule ? 4 : 3);
      for (const curve of this.curves[rule].boundary) pen.path(curve, style);
    }
  }

  /** Name the two points of each class whose distances from the uniform boundary give D. */
  paintExtremes(pen) {
    const { f } = this.data.rules.uniform;
    const crowd = this.points.map(({ at }) => pen.toPixels(at));
    for (const y of [0, 1]) {
      const members = this.points.filter((point) => point.y === y && point.row !== undefined);
      if (members.length < 2) continue;
      members.sort((a, b) => Math.abs(f[a.row]) - Math.abs(f[b.row]));
      for (const [words, { at }] of [["nearest", members[0]], ["farthest", members.at(-1)]]) {
        const place = clearPlace(pen, at, crowd);
        // Later labels keep off this one.
        for (const dx of [-36, -18, 0, 18, 36]) crowd.push(...Array(4).fill([place[0] + dx, place[1]]));
        const label = pen.toData(place);
        const [px, py] = pen.toPixels(at);
        const edge = [clamp(px, place[0] - 35, place[0] + 35), clamp(py, place[1] - 9, place[1] + 9)];
        pen.path([at, pen.toData(edge)], { colour: theme.ink, width: 1.2 });
        pen.markers([at], { ...classStyle(y), size: 11, outline: theme.ink });
        pen.text(label, `${words} ${y ? "+" : "−"}`, { align: "center" });
      }
    }
  }

  legend() {
    const marker = (...styles) => (pen) => styles.forEach((style) => pen.markers([[0, 0]], style));
    const { colour } = ruleStyle(this.rule);
    const neutral = { colour: theme.guide, symbol: theme.symbols.negative };
    return [
      ["positive", marker({ ...classStyle(1), size: 10 })],
      ["negative", marker({ ...classStyle(0), size: 10 })],
      ["support vector", marker({ ...neutral, size: 14 })],
      ["α at C+ or C−", marker({ ...neutral, size: 8 }, ringStyle(9))],
      ["margin", (pen) => pen.line([1, 0], 0, { colour, width: 1.2 })],
      ["slack", (pen) => pen.line([0, 1], 0, { ...classStyle(1), width: 1.2 })],
    ];
  }

  describe(point) {
    const fit = this.data.rules[this.rule];
    if (!fit || point?.row === undefined) return undefined;
    const f = fit.f[point.row];
    const slack = Math.max(0, 1 - (2 * point.y - 1) * f);
    const alpha = figures(fit.alpha[point.row]);
    return `${CLASS_NAMES[point.y]}: f = ${f.toFixed(2)}, slack ${slack.toFixed(2)}, α = ${alpha}`;
  }
}

/** A point as the link's `edits` writes it. */
function placeOf({ at: [x1, x2], y }) {
  return `${y ? "p" : "n"}${x1}y${x2}`;
}

function classStyle(y) {
  return { colour: theme[CLASS_NAMES[y]], symbol: theme.symbols[CLASS_NAMES[y]] };
}

function ringStyle(size) {
  return { colour: "transparent", outline: theme.ink, size: 1.55 * size, alpha: 0.6 };
}

/** Return the curves on which f is 0, and −1 and 1 in the order of the classes. */
function levelCurves({ w, b, surface }, grid) {
  let values;
  if (surface) {
    values = unpackFloats(surface);
  } else {
    // A plane needs only its corners. Where it is flat, its slope is rounding and has no contours.
    grid = { x: [-40, 40], y: [-40, 40] };
    const flat = Math.hypot(...w) < 1e-3;
    values = grid.y.flatMap((y) => grid.x.map((x) => (flat ? b : w[0] * x + w[1] * y + b)));
  }
  return { boundary: contours(grid, values, 0), margins: [-1, 1].map((f) => contours(grid, values, f)) };
}
