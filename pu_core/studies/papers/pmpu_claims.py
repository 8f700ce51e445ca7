"""What Gong et al. claim of real data. Only PMPU as published is judged."""

import pandas as pd

from pu_core.studies.papers import pmpu_views as views
from pu_core.studies.papers.claims import Claim, Measure, span
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.pmpu import CLASSIFIERS
from pu_core.studies.papers.pmpu_views import ALL_LABELS, LRPU, PAPER, START
from pu_core.studies.papers.results import PUBLISHED, Records
from pu_core.studies.papers.variants import VARIANTS

# In points. Smaller differences than this are within what another seed would change.
NOISE = 0.25
LAST, _SMALL_DRAW = VARIANTS["paper_tau"].title, VARIANTS["small_draw"].title


def claims(records: Records) -> list[Claim]:
    table = views.accuracies(records)
    return [
        *(_gain_on(name, records, table) for name in PUBLISHED),
        *_final_accuracy(table),
        *_rounds_and_labels(records, table),
        *_against_lrpu(table),
        *(_other_classifier(model, records) for model in CLASSIFIERS),
        _small_draw(table.dropna(subset=_SMALL_DRAW)),
    ]


def gain(table: pd.DataFrame) -> Measure:
    """That retraining gains accuracy. Only a loss beyond the noise is a clear counterexample."""
    return Measure("a gain of", table[LAST] - table[START], "above", NOISE, doubt=2 * NOISE)


def _gain_on(name: str, records: Records, table: pd.DataFrame) -> Claim:
    title, quoted = CATALOGUE["pmpu"][name].title, PUBLISHED[name]["svm"].values()
    return Claim(
        f"Retraining raises accuracy on {title}.",
        "Table 2, Figure 2",
        f"a gain of {span([last - first for first, last in quoted])} points",
        [gain(table[table["set"] == title])],
        views.rounds_chart(records[name]) if name in records else None,
        "" if name in records else f"Supply the data, and run “pu-lab reproduce” on {name}.",
    )


def _final_accuracy(table: pd.DataFrame) -> list[Claim]:
    fifth, chart = table[table["ratio"] == 0.2], views.levels_chart(table, PAPER, ALL_LABELS)
    short = [row["all_labels"] - row["svm"]["20%"][1] for row in PUBLISHED.values()]
    return [
        Claim(
            "PMPU reaches the accuracies that the paper reports.",
            "Table 2",
            "its best test accuracy in 30 rounds",
            [
                Measure(
                    "a lead over that of", (table[LAST] - table[PAPER]).dropna(), "above", -NOISE
                )
            ],
            chart,
            "Where our start is already higher, passing says nothing for retraining.",
        ),
        Claim(
            "With a fifth of the labels, retraining brings it close to training on all of them.",
            "Table 2",
            f"a shortfall of {span(short)} points",
            [Measure("a shortfall of", fifth[ALL_LABELS] - fifth[LAST], "below", 3), gain(fifth)],
            chart,
            "Being close from the start does not count.",
        ),
    ]


def _rounds_and_labels(records: Records, table: pd.DataFrame) -> list[Claim]:
    fewest, more = table[table["ratio"] == 0.01], table[table["ratio"] > 0.01]
    at_fewest = gain(fewest.set_index("set")).values
    extra = gain(more).values - at_fewest.reindex(more["set"]).to_numpy()
    rounds = views.paper_rounds_chart(records)
    return [
        Claim(
            "Accuracy settles within a few rounds.",
            "Figure 2",
            "“converges quickly to a stable level”",
            [Measure("a drift after round 10 of", table["drift"], "below", 1)],
            rounds,
        ),
        Claim(
            "Even with 1% of the labels, retraining does no harm.",
            "Results",
            "“doesn't degrade”",
            [Measure("a gain of", gain(fewest).values, "above", -NOISE, doubt=NOISE)],
            rounds,
            always=True,
        ),
        Claim(
            "Retraining gains more with more labels than it does at 1%.",
            "Results",
            "“remarkable” as the share grows",
            [Measure("a difference from 1% of", extra, "above", NOISE), gain(more)],
            views.gains_chart(table),
            "A smaller loss is not a gain.",
        ),
    ]


def _against_lrpu(table: pd.DataFrame) -> list[Claim]:
    lead, chart = table[LAST] - table[LRPU], views.levels_chart(table, LRPU)
    excepted = table["set"].str.startswith("CIFAR") & (table["ratio"] < 0.05)
    steps = table.groupby("set")[[LAST, LRPU]].diff().dropna()
    rises = pd.concat([steps[LAST].add_suffix(", PMPU"), steps[LRPU].add_suffix(", Elkan-Noto")])
    return [
        Claim(
            "PMPU is more accurate than Elkan and Noto's method, which the paper calls LRPU.",
            "Figure 3",
            "“for almost all datasets”",
            [Measure("a lead of", lead[~excepted], "above", NOISE)],
            chart,
        ),
        Claim(
            "Both methods improve as more rows are labelled.",
            "Figure 3",
            "rising curves",
            [Measure("a step of", rises, "above", 0)],
            chart,
        ),
        Claim(
            "On CIFAR with under 5% of the labels, Elkan-Noto is the better.",
            "Figure 3",
            "PMPU “performs worse”",
            [Measure("a lead for Elkan-Noto of", -lead[excepted], "above", NOISE)],
            chart,
            "It needs the CIFAR features.",
        ),
    ]


def _other_classifier(model: str, records: Records) -> Claim:
    table = views.accuracies(records, model)
    quoted = [last - first for rows in PUBLISHED.values() for first, last in rows[model].values()]
    return Claim(
        f"With {CLASSIFIERS[model].lower()} as the classifier, five rounds always raise accuracy.",
        "Table 3",
        f"a gain of {span(quoted)} points",
        [gain(table)],
        views.gains_chart(table),
        always=True,
    )


def _small_draw(table: pd.DataFrame) -> Claim:
    return Claim(
        "Drawing too few unlabelled rows in each round lowers accuracy.",
        "Discussion",
        "in words only",
        [Measure("a loss of", table[LAST] - table[_SMALL_DRAW], "above", NOISE)],
        views.gains_chart(table, [LAST, _SMALL_DRAW]),
        "We draw a tenth of them, against the paper's three quarters.",
    )
