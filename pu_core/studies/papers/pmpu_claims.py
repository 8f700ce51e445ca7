"""Checks of what Gong et al. claim of real data, with the table and the charts behind them.

Only PMPU as published is judged.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from pu_core.studies.papers.claims import Chart, Claim, Measure, claim, span
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.pmpu import CLASSIFIERS, MAIN, VARIANTS
from pu_core.studies.papers.results import PUBLISHED, Record, Records

PAPER, START, ALL_LABELS, LRPU = "Paper's figure", "Our start", "All labels", "Elkan-Noto"
OURS = [variant.title for variant in MAIN.values()]
_ACCURACY, _CHANGE = "Test accuracy (%)", "Change in accuracy (points)"
# In points. Smaller differences than this are within what another seed would change.
NOISE = 0.25
LAST, _SMALL_DRAW = VARIANTS["paper_tau"].title, VARIANTS["small_draw"].title


def accuracies(records: Records, model: str = "svm") -> pd.DataFrame:
    """Return a row for each of the paper's data sets and shares of labels, averaged over seeds.

    The column with a variant's title holds its last round. ``PAPER`` is Table 2's highest, and
    ``published_start`` its lowest, which we take to be the start; or else those of Table 3.
    """
    rows: dict[str, dict] = {}
    for name, record in ((name, records[name]) for name in PUBLISHED if name in records):
        for row in (row for row in record["summary"] if row["model"] == model):
            title, ratio = record["title"], row["ratio"]
            case = rows.setdefault(f"{title}, {ratio:.0%}", {"set": title, "ratio": ratio})
            case[VARIANTS[row["variant"]].title] = row["last"]
            if row["variant"] == "paper_tau":
                quoted = PUBLISHED[name][model].get(f"{ratio:.0%}", (None, None))
                case["published_start"], case[PAPER] = quoted
                case[START] = row["first"]
                if model == "svm":
                    late = curves(record, "paper_tau")[f"{ratio:.0%}"][10:]
                    case |= baselines(record, ratio) | {"drift": np.ptp(late)}
    numbers = ["ratio", START, PAPER, "published_start", ALL_LABELS, LRPU, "drift"]
    numbers += [variant.title for variant in VARIANTS.values()]
    table = pd.DataFrame(rows.values(), list(rows), ["set", *numbers])
    return table.astype({"set": str} | dict.fromkeys(numbers, float))


def baselines(record: Record, ratio: float) -> dict[str, float]:
    """Return the accuracies that the SVM's is compared with."""
    by_seed = [run["lrpu"] for run in record["runs"] if "lrpu" in run and run["ratio"] == ratio]
    return {LRPU: np.mean(by_seed), ALL_LABELS: record["runs"][0]["accuracy"]}


def curves(record: Record, variant: str) -> dict[str, np.ndarray]:
    """Return the SVM's accuracy after each round, averaged over seeds, by share of labels."""
    seeds: dict[str, list] = {}
    for run in record["runs"]:
        if run["model"] == "svm":
            seeds.setdefault(f"{run['ratio']:.0%}", []).append(run["curves"][variant])
    return {share: np.mean(found, axis=0) for share, found in seeds.items()}


def gains(table: pd.DataFrame, variants: list[str] = OURS) -> pd.DataFrame:
    """Return what retraining changes, in the paper and in each of our variants."""
    published = (table[PAPER] - table["published_start"]).rename(PAPER)
    return pd.concat([published, table[variants].sub(table[START], axis=0)], axis=1).round(2)


def rounds_chart(record: Record, variants: Iterable[str] = MAIN) -> Chart:
    """The paper's Figure 2, with a panel for each variant."""
    ceiling = {ALL_LABELS: record["runs"][0]["accuracy"]}
    panels = {VARIANTS[v].title: pd.DataFrame(curves(record, v) | ceiling) for v in variants}
    return Chart("Round", _ACCURACY, panels, one_scale=True)


def _chart_by_set(shown: pd.DataFrame, y_title: str = _ACCURACY) -> Chart:
    """Draw columns of `accuracies` against the share of labels, with a panel for each data set."""
    by_set = shown.groupby(lambda case: case.split(", ")[0], sort=False)
    panels = {name: rows.rename(index=lambda case: case.split(", ")[1]) for name, rows in by_set}
    return Chart("Share of rows labelled", y_title, panels)


def claims(records: Records) -> Iterator[Claim]:
    """Yield every claim, judged on ``records``."""
    table = accuracies(records)
    for name in PUBLISHED:
        title, was_run = CATALOGUE["pmpu"][name].title, name in records
        yield claim(
            "gain",
            gain(table[table["set"] == title]),
            chart=rounds_chart(records[name]) if was_run else None,
            title=title,
            gains=_published_gains([name], "svm"),
            advice="" if was_run else f"Supply the data, and run “pu-lab reproduce” on {name}.",
        )
    yield from _final_accuracy(table)
    yield from _rounds_and_labels(records, table)
    yield from _against_elkan_noto(table)
    for model, title in CLASSIFIERS.items():
        other = accuracies(records, model)
        quoted = _published_gains(PUBLISHED, model)
        chart, name = _chart_by_set(gains(other), _CHANGE), title.lower()
        yield claim("other_classifier", gain(other), chart=chart, classifier=name, gains=quoted)

    tried = table.dropna(subset=_SMALL_DRAW)
    loss = Measure("a loss of", tried[LAST] - tried[_SMALL_DRAW], "above", NOISE)
    chart = _chart_by_set(gains(tried, [LAST, _SMALL_DRAW]), _CHANGE)
    yield claim("small_draw_hurts", loss, chart=chart)


def _published_gains(names: Iterable[str], model: str) -> str:
    return span([last - first for name in names for first, last in PUBLISHED[name][model].values()])


def gain(table: pd.DataFrame) -> Measure:
    """That retraining gains accuracy. Only a loss beyond the noise is a clear counterexample."""
    return Measure("a gain of", table[LAST] - table[START], "above", NOISE, doubt=2 * NOISE)


def _final_accuracy(table: pd.DataFrame) -> Iterator[Claim]:
    chart = _chart_by_set(table[[START, *OURS, PAPER, ALL_LABELS]])
    lead = Measure("a lead over that of", (table[LAST] - table[PAPER]).dropna(), "above", -NOISE)
    yield claim("reaches_published", lead, chart=chart)

    fifth = table[table["ratio"] == 0.2]
    close = Measure("a shortfall of", fifth[ALL_LABELS] - fifth[LAST], "below", 3)
    quoted = span([row["all_labels"] - row["svm"]["20%"][1] for row in PUBLISHED.values()])
    yield claim("nears_all_labels", close, gain(fifth), chart=chart, shortfalls=quoted)


def _rounds_and_labels(records: Records, table: pd.DataFrame) -> Iterator[Claim]:
    found = (records[name] for name in PUBLISHED if name in records)
    rounds = Chart("Round", _ACCURACY, {r["title"]: rounds_chart(r).panels[LAST] for r in found})
    drift = Measure("a drift after round 10 of", table["drift"], "below", 1)
    yield claim("settles", drift, chart=rounds)

    fewest, more = table[table["ratio"] == 0.01], table[table["ratio"] > 0.01]
    no_loss = Measure("a gain of", gain(fewest).values, "above", -NOISE, doubt=NOISE)
    yield claim("harmless_at_1_percent", no_loss, chart=rounds)

    at_fewest = gain(fewest.set_index("set")).values.reindex(more["set"]).to_numpy()
    extra = Measure("a difference from 1% of", gain(more).values - at_fewest, "above", NOISE)
    chart = _chart_by_set(gains(table), _CHANGE)
    yield claim("gains_grow_with_labels", extra, gain(more), chart=chart)


def _against_elkan_noto(table: pd.DataFrame) -> Iterator[Claim]:
    lead, chart = table[LAST] - table[LRPU], _chart_by_set(table[[START, *OURS, LRPU]])
    excepted = table["set"].str.startswith("CIFAR") & (table["ratio"] < 0.05)
    ahead = Measure("a lead of", lead[~excepted], "above", NOISE)
    yield claim("beats_elkan_noto", ahead, chart=chart)

    steps = table.groupby("set")[[LAST, LRPU]].diff().dropna()
    rises = pd.concat([steps[LAST].add_suffix(", PMPU"), steps[LRPU].add_suffix(", Elkan-Noto")])
    yield claim("both_rise", Measure("a step of", rises, "above", 0), chart=chart)

    behind = Measure("a lead for Elkan-Noto of", -lead[excepted], "above", NOISE)
    yield claim("loses_on_cifar", behind, chart=chart)
