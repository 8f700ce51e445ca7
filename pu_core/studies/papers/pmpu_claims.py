"""What Gong et al. claim of real data. Only the variant with the paper's τ is judged."""

import pandas as pd

from pu_core.studies.papers import pmpu_views as views
from pu_core.studies.papers.claims import Claim, Measure, span
from pu_core.studies.papers.datasets import PMPU
from pu_core.studies.papers.pmpu import CLASSIFIERS
from pu_core.studies.papers.pmpu_views import ALL_LABELS, LRPU, PAPER, START
from pu_core.studies.papers.published import TABLE_2, TABLE_3
from pu_core.studies.papers.results import Records
from pu_core.studies.papers.variants import VARIANTS

# In points. Smaller differences than this are within what another seed would change.
NOISE = 0.25
LAST, _SMALL_DRAW = VARIANTS["paper_tau"].title, VARIANTS["small_draw"].title


def claims(records: Records) -> list[Claim]:
    table = views.accuracies(records)
    return [
        *(_gain_on(name, records, table) for name in TABLE_2),
        *_levels(table),
        *_course(records, table),
        *_against_lrpu(table),
        *(_other_classifier(model, records) for model in CLASSIFIERS),
        _small_draw(table.dropna(subset=_SMALL_DRAW)),
    ]


def gain(table: pd.DataFrame) -> Measure:
    """Only a loss beyond the noise is a clear counterexample."""
    return Measure("a gain of", table[LAST] - table[START], "above", NOISE, doubt=2 * NOISE)


def _gain_on(name: str, records: Records, table: pd.DataFrame) -> Claim:
    title, quoted = PMPU[name].title, TABLE_2[name].by_ratio.values()
    return Claim(
        f"Retraining raises accuracy on {title}.",
        "Table 2, Figure 2",
        f"a gain of {span([last - first for first, last in quoted])} points",
        [gain(table[table["set"] == title])],
        views.rounds_chart(records[name]) if name in records else None,
        "" if name in records else f"Supply the data, and run “pu-lab reproduce” on {name}.",
    )


def _levels(table: pd.DataFrame) -> list[Claim]:
    fifth, chart = table[table["ratio"] == 0.2], views.levels_chart(table, PAPER, ALL_LABELS)
    short = [row.optimal - row.by_ratio[0.2][1] for row in TABLE_2.values()]
    return [
        Claim(
            "PMPU reaches the accuracies that the paper reports.",
            "Table 2",
            "the highest of 30 rounds",
            [Measure("a lead over it of", (table[LAST] - table[PAPER]).dropna(), "above", -NOISE)],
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


def _course(records: Records, table: pd.DataFrame) -> list[Claim]:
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
    rises = pd.concat([steps[LAST].add_suffix(", PMPU"), steps[LRPU].add_suffix(", LRPU")])
    return [
        Claim(
            "PMPU is more accurate than Elkan and Noto's method, LRPU.",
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
            "On CIFAR with under 5% of the labels, LRPU is the better.",
            "Figure 3",
            "PMPU “performs worse”",
            [Measure("a lead for LRPU of", -lead[excepted], "above", NOISE)],
            chart,
            "It needs the CIFAR features.",
        ),
    ]


def _other_classifier(model: str, records: Records) -> Claim:
    table = views.accuracies(records, model)
    quoted = [last - first for rows in TABLE_3.values() for first, last in rows[model].values()]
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
        "no figure",
        [Measure("a loss of", table[LAST] - table[_SMALL_DRAW], "above", NOISE)],
        views.gains_chart(table, [LAST, _SMALL_DRAW]),
        "We draw a tenth of them, against the paper's three quarters.",
    )
