// One of the player's two scatter plots.

const TRAIL = 8; // earlier boundaries on show
const FEW = 60; // points in the learner's band
const ARROW_RADIUS = 3;
const LABEL_RADIUS = 3.55;
const ARROW_LEAST_SWEEP = 0.12; // radians, so that a small push still shows which way it goes

const onCircle = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle)];

/** Return how each thing is drawn, given the size of an ordinary point. */
function panelStyles(size) {
  const { symbols, ink } = theme;
  return {
    unlabelled: { symbol: symbols.unlabelled, colour: theme.unlabelled, size, alpha: 0.65 },
    positive: { symbol: symbols.positive, colour: theme.positive, size: size * 1.1, alpha: 0.8 },
    negative: { symbol: symbols.negative, colour: theme.negative, size, alpha: 0.65 },
    known: { symbol: symbols.positive, colour: theme.positive, size: 9 + size, outline: ink },
    pusher: { symbol: "diamond", colour: theme.highlight, size: size + 1.5, outline: "#94660099" },
    truth: { colour: ink, width: 2, dash: "dash" },
    gap: { colour: theme.band },
    learner: { colour: theme.learner, width: 4.5 },
    band: { colour: theme.learner, alpha: 0.17 },
    push: { colour: ink, width: 3 },
  };
}

function panelLegend(reveal, retrain) {
  const styles = panelStyles(7);
  const marker = (style) => (pen) => pen.markers([[0, 0]], { ...style, alpha: 1 });
  const line = (style) => (pen) => pen.path([[-1, 0], [1, 0]], style);
  const band = (style) => (pen) => pen.band([0, 1], -0.8, 0.8, style);
  const classes = [["hidden positive", marker(styles.positive)], ["negative", marker(styles.negative)]];
  const pushing = [
    ["its band", band(styles.band)],
    ["sampled in it", marker(styles.pusher)],
    ["their push", (pen) => pen.arrow([[-0.9, 0], [0.3, 0]], { ...styles.push, width: 2.5 })],
  ];
  return [
    ["known positive", marker({ ...styles.known, size: 12 })],
    ...(reveal ? classes : [["unlabelled", marker(styles.unlabelled)]]),
    ["true boundary", line(styles.truth)],
    ["empty band", band(styles.gap)],
    ["learner", line(styles.learner)],
    ...(retrain ? [] : pushing),
  ];
}

class Panel {
  constructor(section) {
    this.error = section.querySelector("strong");
    this.narration = section.querySelector(".narration");
    this.stage = new Stage(section.querySelector(".stage"), {
      paint: (pen) => this.#paint(pen),
      hover: (point) => this.#describe(point),
    });
  }

  /** Show `run` at `time`, which lies between two iterations while the boundary turns. */
  show(run, time, reveal) {
    Object.assign(this, { run, time, reveal });
    setText(this.error, degrees(errorOf(run.tiltAt(time))));
    setText(this.narration, narrate(run, time));
    this.stage.draw();
  }

  layOut() {
    const axis = (title) => ({ title, range: [-3.8, 3.8], dtick: 2 });
    const margin = { l: 38, r: 8, t: 4, b: 38 };
    this.stage.setAxes({ x: axis("feature 1"), y: axis("feature 2"), equal: true, margin });
  }

  #paint(pen) {
    const { run, time, reveal } = this;
    // Points grow with the picture and shrink with the crowd.
    const styles = panelStyles(clamp((4.2 * pen.xScale) / Math.sqrt(run.replay.size), 2.5, 7));
    const tilt = run.tiltAt(time);
    const w = direction(tilt);

    if (run.gap > 0) pen.band([0, 1], 0, run.gap, styles.gap);
    if (run.learnerTau > 0) {
      pen.band(w, 0, run.learnerTau, styles.band);
      pen.line(w, run.learnerTau, { ...styles.learner, width: 1 });
    }
    const next = Math.floor(time) + 1;
    const pushers = next < run.tilts.length ? run.step(next).pushers : [];
    this.stage.layer("points", [run.points, reveal], (layer) => this.#paintPoints(layer, styles));
    // A crowd would hide the boundary, and the boundary would hide the last few.
    const crowd = pushers.length > FEW;
    if (crowd) {
      const paint = (layer) => this.#paintPushers(layer, pushers, styles, styles.pusher.size);
      this.stage.layer("pushers", [pushers, reveal], paint);
    }

    for (let t = Math.max(0, Math.ceil(time) - TRAIL); t < time; t++) {
      const alpha = 0.6 * (1 - (time - t) / (TRAIL + 1));
      pen.line(direction(run.tilts[t]), 0, { ...styles.learner, width: 1.5, alpha });
    }
    pen.line(w, 0, { colour: theme.paper, width: 7, alpha: 0.8 });
    pen.line(w, 0, styles.learner);
    pen.line([0, 1], 0, styles.truth);
    pen.markers(run.known, styles.known);
    if (!crowd) this.#paintPushers(pen, pushers, styles, styles.pusher.size + 3);
    this.#paintLabels(pen, tilt);
    if (pushers.length > 0) this.#paintPush(pen, next, styles.push);
  }

  #paintPoints(pen, styles) {
    if (this.reveal) this.#paintClasses(pen, this.run.points, styles);
    else pen.markers(this.run.points, styles.unlabelled);
  }

  #paintPushers(pen, pushers, styles, size) {
    pen.markers(pushers, { ...styles.pusher, size: this.reveal ? size + 2 : size });
    if (this.reveal) this.#paintClasses(pen, pushers, styles);
  }

  #paintClasses(pen, points, styles) {
    pen.markers(points.filter((point) => point[1] < 0), styles.negative);
    pen.markers(points.filter((point) => point[1] >= 0), styles.positive);
  }

  /** Name the band's width, and the learner's two sides, which a flip exchanges. */
  #paintLabels(pen, tilt) {
    const { gap } = this.run;
    const left = pen.frame.x[0];
    if (gap > 0) {
      pen.path([[left + 0.25, 0], [left + 0.25, gap]], { colour: theme.ink, width: 2 });
      pen.text([left + 0.45, Math.max(gap / 2, 0.3)], "τ", { size: 20 });
    }
    for (const [sign, offset] of [["+", 0.13], ["−", -0.13]]) {
      const style = { colour: theme.learner, size: 22, align: "center" };
      pen.text(onCircle(LABEL_RADIUS, tilt + offset), sign, style);
    }
  }

  /** Draw the turn of step `t` as an arc, from the end of the boundary that moves into the band. */
  #paintPush(pen, t, style) {
    const from = this.run.tilts[t - 1];
    const turn = this.run.tilts[t] - from;
    if (turn === 0) return;
    const sweep = Math.sign(turn) * Math.max(Math.abs(turn), ARROW_LEAST_SWEEP);
    const arc = Array.from({ length: 25 }, (_, i) =>
      onCircle(ARROW_RADIUS, from + (turn < 0 ? Math.PI : 0) + (sweep * i) / 24),
    );
    pen.path(arc, { colour: theme.paper, width: 6, alpha: 0.8 });
    pen.arrow(arc, style);
  }

  #describe(point) {
    const { run } = this;
    const points = [...run.known, ...run.points];
    const i = this.stage.nearest(points, point);
    if (i === undefined) return undefined;
    const [x, y] = points[i];
    const [wx, wy] = direction(run.tiltAt(this.time));
    const side = (z) => (z >= 0 ? "positive" : "negative");
    const hidden = this.reveal ? `Unlabelled, truly ${side(y)}` : "Unlabelled";
    const kind = i < run.known.length ? "Known positive" : hidden;
    return `${kind} (${x.toFixed(2)}, ${y.toFixed(2)})\nThe learner calls it ${side(wx * x + wy * y)}`;
  }
}

/** Change an element's text only if it differs, which spares the browser a layout. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
