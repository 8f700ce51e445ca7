"""Look up and chart one data set's PMPU results."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pu_core.studies.papers.claims import Chart, Series
from pu_core.studies.papers.pmpu import CLASSIFIERS
from pu_core.studies.papers.published import TABLE_2, TABLE_3, TABLE_3_RATIOS
from pu_core.studies.papers.results import Record, Records
from pu_core.studies.papers.variants import MAIN, VARIANTS

PAPER = "Published"
START = "Before retraining"
FULLY_LABELLED = "All labels"
_ACCURACY, _LABELLED = "Test accuracy (%)", "Share of rows labelled"
_GAIN = "Change in accuracy (points)"


def rows(record: Record, variant: str = "paper_tau", model: str = "svm") -> list[dict[str, Any]]:
    """Return the summary rows of one variant, by rising ratio."""
    return [r for r in record["summary"] if (r["variant"], r["model"]) == (variant, model)]


def gain(row: dict[str, Any]) -> float:
    return round(row["last"] - row["first"], 2)


def percent(row: dict[str, Any]) -> str:
    return f"{row['ratio']:.0%}"


def fully_labelled(record: Record) -> float:
    return next(run["accuracy"] for run in record["runs"] if run["model"] == "fully_labelled")


def lrpu(record: Record, ratio: float) -> float:
    return float(np.mean([run["lrpu"] for run in _svm_runs(record, ratio)]))


def curve(record: Record, ratio: float, variant: str = "paper_tau") -> np.ndarray:
    """Return the accuracy after each round, averaged over the seeds."""
    return np.mean([run["curves"][variant] for run in _svm_runs(record, ratio)], axis=0)


def variants(record: Record) -> list[str]:
    return [variant for variant in VARIANTS if rows(record, variant)]


def rounds_chart(record: Record, shown: Iterable[str] = MAIN) -> Chart:
    """The paper's Figure 2, with a panel for each variant."""
    panels = {}
    for variant in shown:
        curves = {percent(row): curve(record, row["ratio"], variant) for row in rows(record)}
        series = [Series(name, range(len(y)), y.round(2).tolist()) for name, y in curves.items()]
        ceiling = Series(FULLY_LABELLED, [0, series[0].x[-1]], [fully_labelled(record)] * 2)
        panels[VARIANTS[variant].title] = [*series, ceiling]
    return Chart("Round", _ACCURACY, panels, one_scale=True)


def paper_rounds_chart(records: Records) -> Chart:
    """The paper's Figure 2, with a panel for each data set."""
    title = VARIANTS["paper_tau"].title
    panels = {r["title"]: rounds_chart(r, ["paper_tau"]).panels[title] for r in records.values()}
    return Chart("Round", _ACCURACY, panels)


def levels_chart(records: Records, against_lrpu: bool = False) -> Chart:
    """Final accuracy by ratio, beside Table 2's highest or, as in Figure 3, beside LRPU."""
    panels = {}
    for name, record in records.items():
        base = rows(record)
        x = [percent(row) for row in base]
        series = [Series(START, x, [row["first"] for row in base])]
        series += [Series(MAIN[v].title, x, [row["last"] for row in rows(record, v)]) for v in MAIN]
        if against_lrpu:
            series.append(Series("LRPU", x, [lrpu(record, row["ratio"]) for row in base]))
        else:
            series.append(Series(PAPER, x, TABLE_2[name].highest))
            series.append(Series(FULLY_LABELLED, x, [fully_labelled(record)] * len(x)))
        panels[record["title"]] = series
    return Chart(_LABELLED, _ACCURACY, panels)


def published_gains(name: str) -> list[float]:
    """Table 2's highest less its lowest, which we take to be the start."""
    return [
        high - low for low, high in zip(TABLE_2[name].lowest, TABLE_2[name].highest, strict=True)
    ]


def gains_chart(records: Records, shown: Iterable[str] = MAIN) -> Chart:
    """What 30 rounds change, by ratio."""
    panels = {}
    for name, record in records.items():
        x = [percent(row) for row in rows(record)]
        series = [Series(PAPER, x, published_gains(name))] if name in TABLE_2 else []
        for variant in filter(variants(record).__contains__, shown):
            series.append(Series(VARIANTS[variant].title, x, [*map(gain, rows(record, variant))]))
        panels[record["title"]] = series
    return Chart(_LABELLED, _GAIN, panels)


def overview_chart(records: Records, ratio: float) -> Chart:
    """What 30 rounds change on each of the paper's sets, at one ratio."""
    found = {name: records[name] for name in TABLE_2 if name in records}
    x = [record["title"] for record in found.values()]
    quoted = [published_gains(name)[TABLE_2[name].ratios.index(ratio)] for name in found]
    series = [Series(PAPER, x, quoted)]
    for name, variant in MAIN.items():
        y = [gain(row) for r in found.values() for row in rows(r, name) if row["ratio"] == ratio]
        series.append(Series(variant.title, x, y))
    return Chart(
        f"Data set, {ratio:.0%} of its rows labelled", "Points gained", {"": series}, "bars"
    )


def starts(records: Records) -> str:
    """Our accuracy before retraining beside the paper's, with the fewest labels."""
    return ", ".join(
        f"{records[name]['title']} {rows(records[name])[0]['first']:.0f}% "
        f"against {table.lowest[0]:.0f}%"
        for name, table in TABLE_2.items()
        if name in records
    )


def classifiers_chart(records: Records, model: str) -> Chart:
    """One classifier's rows of Table 3."""
    x = [f"{ratio:.0%}" for ratio in TABLE_3_RATIOS]
    panels = {
        f"{record['title']}, {CLASSIFIERS[model].lower()}": [
            Series(PAPER, x, [after - before for before, after in TABLE_3[name][model]]),
            *(Series(MAIN[v].title, x, [*map(gain, rows(record, v, model))]) for v in MAIN),
        ]
        for name, record in records.items()
    }
    return Chart(_LABELLED, _GAIN, panels, kind="bars")


def _svm_runs(record: Record, ratio: float) -> list[dict[str, Any]]:
    return [run for run in record["runs"] if run["model"] == "svm" and run["ratio"] == ratio]
