// The player's chart of both errors by iteration.

// A square-root scale holds a flip to 180° and still shows the last few degrees.
const ERROR_TICKS = [0, 5, 20, 45, 90, 180];

class Curves {
  /** `seek(iteration)` is called when the chart is clicked. */
  constructor(section, seek) {
    this.legend = section.querySelector(".legend");
    this.stage = new Stage(section.querySelector(".stage"), {
      paint: (pen) => this.#paint(pen),
      hover: ([time]) => this.#describe(Math.round(time)),
      tap: ([time]) => seek(Math.round(time)),
    });
  }

  show(runs, time) {
    Object.assign(this, { runs, time });
    this.stage.draw();
  }

  layOut(iterations) {
    this.series = [
      { name: "Gaussian", colour: theme.series[3], dash: "dash", symbol: "square" },
      { name: "Truncated", colour: theme.learner, dash: "solid", symbol: "circle" },
    ];
    this.stage.setAxes({
      x: { title: "iteration", range: [0, iterations], dtick: Math.ceil(iterations / 6) },
      y: {
        range: [0, Math.sqrt(186)],
        tickvals: ERROR_TICKS.map(Math.sqrt),
        ticktext: ERROR_TICKS.map((tick) => `${tick}°`),
        showgrid: true,
      },
      margin: { l: 38, r: 8, t: 4, b: 38 },
      bleed: 8,
    });
    const key = (style) => (pen) => {
      pen.path([[-1, 0], [1, 0]], { ...style, width: 3 });
      pen.markers([[0, 0]], { ...style, size: 9, outline: theme.paper });
    };
    drawLegend(this.legend, this.series.map((style) => [style.name, key(style)]));
  }

  #paint(pen) {
    const { time } = this;
    pen.path([[time, 0], [time, pen.frame.y[1]]], { colour: theme.guide, width: 1 });
    this.runs.forEach((run, i) => {
      const at = (t) => [t, Math.sqrt(errorOf(run.tiltAt(t)))];
      const curve = Array.from(run.tilts, (_, t) => at(t));
      const style = this.series[i];
      pen.path(curve, { ...style, width: 2.5, alpha: 0.55 });
      pen.path([...curve.slice(0, Math.ceil(time)), at(time)], { ...style, width: 3.5 });
      pen.markers([at(time)], { ...style, size: 12, outline: theme.paper });
    });
  }

  #describe(t) {
    const lines = this.runs.map((run, i) => `${this.series[i].name} ${degrees(errorOf(run.tilts[t]))}`);
    return [`Iteration ${t}`, ...lines].join("\n");
  }
}
