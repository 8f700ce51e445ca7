"""Checks of what Gong et al. claim of real data. Only PMPU as published is judged."""

from collections.abc import Iterator

import pandas as pd

from pu_core.studies.papers import pmpu_views as views
from pu_core.studies.papers.claims import Claim, Measure, claim, span
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.pmpu import CLASSIFIERS
from pu_core.studies.papers.pmpu_views import ALL_LABELS, LRPU, PAPER, START
from pu_core.studies.papers.results import PUBLISHED, Records
from pu_core.studies.papers.variants import VARIANTS

# In points. Smaller differences than this are within what another seed would change.
NOISE = 0.25
LAST, _SMALL_DRAW = VARIANTS["paper_tau"].title, VARIANTS["small_draw"].title


def claims(records: Records) -> Iterator[Claim]:
    """Yield every claim, judged on ``records``."""
    table = views.accuracies(records)
    yield from (_gain_on(name, records, table) for name in PUBLISHED)
    yield from _final_accuracy(table)
    yield from _rounds_and_labels(records, table)
    yield from _against_elkan_noto(table)
    yield from (_other_classifier(model, records) for model in CLASSIFIERS)

    tried = table.dropna(subset=_SMALL_DRAW)
    loss = Measure("a loss of", tried[LAST] - tried[_SMALL_DRAW], "above", NOISE)
    yield claim("small_draw_hurts", loss, chart=views.gains_chart(tried, [LAST, _SMALL_DRAW]))


def gain(table: pd.DataFrame) -> Measure:
    """That retraining gains accuracy. Only a loss beyond the noise is a clear counterexample."""
    return Measure("a gain of", table[LAST] - table[START], "above", NOISE, doubt=2 * NOISE)


def _gain_on(name: str, records: Records, table: pd.DataFrame) -> Claim:
    title, was_run = CATALOGUE["pmpu"][name].title, name in records
    return claim(
        "gain",
        gain(table[table["set"] == title]),
        chart=views.rounds_chart(records[name]) if was_run else None,
        title=title,
        gains=span([last - first for first, last in PUBLISHED[name]["svm"].values()]),
        advice="" if was_run else f"Supply the data, and run “pu-lab reproduce” on {name}.",
    )


def _final_accuracy(table: pd.DataFrame) -> Iterator[Claim]:
    chart = views.levels_chart(table, PAPER, ALL_LABELS)
    lead = Measure("a lead over that of", (table[LAST] - table[PAPER]).dropna(), "above", -NOISE)
    yield claim("reaches_published", lead, chart=chart)

    fifth = table[table["ratio"] == 0.2]
    close = Measure("a shortfall of", fifth[ALL_LABELS] - fifth[LAST], "below", 3)
    quoted = span([row["all_labels"] - row["svm"]["20%"][1] for row in PUBLISHED.values()])
    yield claim("nears_all_labels", close, gain(fifth), chart=chart, shortfalls=quoted)


def _rounds_and_labels(records: Records, table: pd.DataFrame) -> Iterator[Claim]:
    rounds = views.paper_rounds_chart(records)
    drift = Measure("a drift after round 10 of", table["drift"], "below", 1)
    yield claim("settles", drift, chart=rounds)

    fewest, more = table[table["ratio"] == 0.01], table[table["ratio"] > 0.01]
    no_loss = Measure("a gain of", gain(fewest).values, "above", -NOISE, doubt=NOISE)
    yield claim("harmless_at_1_percent", no_loss, chart=rounds)

    at_fewest = gain(fewest.set_index("set")).values.reindex(more["set"]).to_numpy()
    extra = Measure("a difference from 1% of", gain(more).values - at_fewest, "above", NOISE)
    yield claim("gains_grow_with_labels", extra, gain(more), chart=views.gains_chart(table))


def _against_elkan_noto(table: pd.DataFrame) -> Iterator[Claim]:
    lead, chart = table[LAST] - table[LRPU], views.levels_chart(table, LRPU)
    excepted = table["set"].str.startswith("CIFAR") & (table["ratio"] < 0.05)
    ahead = Measure("a lead of", lead[~excepted], "above", NOISE)
    yield claim("beats_elkan_noto", ahead, chart=chart)

    steps = table.groupby("set")[[LAST, LRPU]].diff().dropna()
    rises = pd.concat([steps[LAST].add_suffix(", PMPU"), steps[LRPU].add_suffix(", Elkan-Noto")])
    yield claim("both_rise", Measure("a step of", rises, "above", 0), chart=chart)

    behind = Measure("a lead for Elkan-Noto of", -lead[excepted], "above", NOISE)
    yield claim("loses_on_cifar", behind, chart=chart)


def _other_classifier(model: str, records: Records) -> Claim:
    table, name = views.accuracies(records, model), CLASSIFIERS[model].lower()
    quoted = [last - first for rows in PUBLISHED.values() for first, last in rows[model].values()]
    chart = views.gains_chart(table)
    return claim("other_classifier", gain(table), chart=chart, classifier=name, gains=span(quoted))
