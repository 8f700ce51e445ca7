"""What Gong et al. claim of real data. Only the variant with the paper's τ is judged."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from pu_core.studies.papers import pmpu_views as views
from pu_core.studies.papers.claims import Check, Claim, span
from pu_core.studies.papers.datasets import PMPU
from pu_core.studies.papers.pmpu import CLASSIFIERS
from pu_core.studies.papers.published import TABLE_2, TABLE_3
from pu_core.studies.papers.results import Records

# In points. Smaller differences than this are within what another seed would change.
NOISE = 0.25
_GAIN_RULE = (
    "Last accuracy less the first, in points, with the paper's τ, averaged over the seeds. "
    f"Passes if above {NOISE}."
)


def claims(records: Records) -> list[Claim]:
    found = {name: records[name] for name in TABLE_2 if name in records}
    return [
        *(_gain_on(name, found) for name in TABLE_2),
        *_levels(found),
        *_course(found),
        *_against_lrpu(found),
        *(_other_classifier(model, found) for model in CLASSIFIERS),
        _small_draw(found),
    ]


def _checks(
    records: Records,
    value: Callable[[str, dict[str, Any]], float],
    passes: Callable[[float], bool],
    ratios: Callable[[float], bool] = lambda ratio: True,
    model: str = "svm",
) -> list[Check]:
    """Return a check for each data set and ratio, of ``value(data set's name, summary row)``."""
    checks = []
    for name, record in records.items():
        for row in views.rows(record, model=model):
            if ratios(row["ratio"]):
                measured = value(name, row)
                case = f"{record['title']}, {views.percent(row)}"
                checks.append(Check(case, measured, passes(measured)))
    return checks


def _gains(records: Records, model: str = "svm") -> list[Check]:
    return _checks(records, lambda _, row: views.gain(row), lambda g: g > NOISE, model=model)


def _quoted(gains: list[float]) -> str:
    return f"{min(gains):+.1f} to {max(gains):+.1f} points"


def _gain_on(name: str, records: Records) -> Claim:
    text = f"Retraining raises accuracy on {PMPU[name].title}."
    start = ", starting from {:.1f}% with the fewest labels".format
    published = _quoted(views.published_gains(name)) + start(TABLE_2[name].lowest[0])
    quoted = (text, "Table 2, Figure 2", published)
    if name not in records:
        return Claim(*quoted, f"Needs the data. Supply it and run “pu-lab reproduce” on {name}.")
    checks = _gains({name: records[name]})
    ours = span(checks, "{} points") + start(views.rows(records[name])[0]["first"])
    return Claim(*quoted, _GAIN_RULE, ours, checks, views.rounds_chart(records[name]))


def _levels(records: Records) -> list[Claim]:
    def above_table(name: str, row: dict[str, Any]) -> float:
        return row["last"] - TABLE_2[name].highest[TABLE_2[name].ratios.index(row["ratio"])]

    reached = _checks(records, above_table, lambda lead: lead >= -NOISE)
    gaps = [row.optimal - row.highest[row.ratios.index(0.2)] for row in TABLE_2.values()]
    close = _checks(
        records,
        lambda name, row: views.fully_labelled(records[name]) - row["last"],
        lambda gap: gap <= 3,
        lambda ratio: ratio == 0.2,
    )
    chart = views.levels_chart(records)
    return [
        Claim(
            "PMPU reaches the accuracies that the paper reports.",
            "Table 2",
            "the highest of 30 rounds",
            f"Our last accuracy less the paper's highest, in points. Passes from −{NOISE} up. "
            "Where our start is already higher, passing says nothing for retraining.",
            span(reached, "{} points from the table"),
            reached,
            chart,
        ),
        Claim(
            "With a fifth of the labels, it comes close to training on all of them.",
            "Table 2",
            f"{min(gaps):.1f} to {max(gaps):.1f} points short",
            "Accuracy with every label less the last at 20%, in points. Passes if 3 or less.",
            span(close, "{} points short", ".1f"),
            close,
            chart,
        ),
    ]


def _course(records: Records) -> list[Claim]:
    settled = _checks(
        records,
        lambda name, row: float(np.ptp(views.curve(records[name], row["ratio"])[10:])),
        lambda moved: moved <= 1,
    )
    harmless = _checks(
        records, lambda _, row: views.gain(row), lambda g: g >= -NOISE, lambda ratio: ratio == 0.01
    )
    growing = _checks(
        records,
        lambda name, row: views.gain(row) - max(views.gain(views.rows(records[name])[0]), 0),
        lambda extra: extra > NOISE,
        lambda ratio: ratio > 0.01,
    )
    rounds = views.paper_rounds_chart(records)
    return [
        Claim(
            "Accuracy settles within a few rounds.",
            "Figure 2",
            "“converges quickly to a stable level”",
            "Range of the mean accuracy over rounds 10 to 30, in points. Passes if 1 or less.",
            span(settled, "moves {} points after round 10", ".1f"),
            settled,
            rounds,
        ),
        Claim(
            "Even with 1% of the labels, retraining does no harm.",
            "Results",
            "“doesn't degrade”",
            f"Last accuracy less the first at 1%, in points. Passes from −{NOISE} up.",
            span(harmless, "{} points"),
            harmless,
            rounds,
        ),
        Claim(
            "Retraining gains more with more labels than it does at 1%.",
            "Results",
            "“remarkable” as the share grows",
            "The gain less that at 1% (or less 0, if 1% lost), in points. "
            f"Passes if above {NOISE}.",
            span(growing, "{} points more"),
            growing,
            views.gains_chart(records),
        ),
    ]


def _against_lrpu(records: Records) -> list[Claim]:
    def lead(name: str, row: dict[str, Any]) -> float:
        return row["last"] - views.lrpu(records[name], row["ratio"])

    cifar = {name: record for name, record in records.items() if name.startswith("cifar")}
    others = {name: record for name, record in records.items() if name not in cifar}
    ahead = _checks(others, lead, lambda points: points > NOISE)
    ahead += _checks(cifar, lead, lambda points: points > NOISE, lambda ratio: ratio >= 0.05)
    behind = _checks(cifar, lead, lambda points: points < -NOISE, lambda ratio: ratio < 0.05)
    rising = []
    for record in records.values():
        for fewer, more in pairwise(views.rows(record)):
            case = f"{record['title']}, {views.percent(fewer)} to {views.percent(more)}"
            steps = {
                "PMPU": more["last"] - fewer["last"],
                "LRPU": views.lrpu(record, more["ratio"]) - views.lrpu(record, fewer["ratio"]),
            }
            rising += [Check(f"{case}, {name}", step, step > 0) for name, step in steps.items()]
    chart = views.levels_chart(records, against_lrpu=True)
    return [
        Claim(
            "PMPU is more accurate than Elkan and Noto's method, LRPU.",
            "Figure 3",
            "“for almost all datasets”",
            f"PMPU's last accuracy less LRPU's, in points. Passes if above {NOISE}.",
            span(ahead, "{} points"),
            ahead,
            chart,
        ),
        Claim(
            "Both methods improve as more rows are labelled.",
            "Figure 3",
            "rising curves",
            "Change in accuracy from one share to the next, in points. Passes if above 0.",
            span(rising, "{} points a step"),
            rising,
            chart,
        ),
        Claim(
            "On CIFAR with under 5% of the labels, LRPU is the better.",
            "Figure 3",
            "PMPU “performs worse”",
            f"Needs the CIFAR features. PMPU's last accuracy less LRPU's; passes below −{NOISE}.",
            span(behind, "{} points"),
            behind,
            views.levels_chart(cifar, against_lrpu=True),
        ),
    ]


def _other_classifier(model: str, records: Records) -> Claim:
    quoted = [
        after - before for name in records or TABLE_3 for before, after in TABLE_3[name][model]
    ]
    checks = _gains(records, model)
    return Claim(
        f"With {CLASSIFIERS[model].lower()} as the classifier, five rounds always raise accuracy.",
        "Table 3",
        _quoted(quoted),
        _GAIN_RULE,
        span(checks, "{} points"),
        checks,
        views.classifiers_chart(records, model),
    )


def _small_draw(records: Records) -> Claim:
    tried = {name: r for name, r in records.items() if "small_draw" in views.variants(r)}

    def change(name: str, row: dict[str, Any]) -> float:
        small = {other["ratio"]: other for other in views.rows(tried[name], "small_draw")}
        return small[row["ratio"]]["last"] - row["last"]

    checks = _checks(tried, change, lambda points: points < -NOISE)
    return Claim(
        "Drawing too few unlabelled rows in each round lowers accuracy.",
        "Discussion",
        "no figure",
        f"Last accuracy drawing a tenth less that drawing 3/4, in points. Passes below −{NOISE}.",
        span(checks, "{} points"),
        checks,
        views.gains_chart(tried, ["paper_tau", "small_draw"]),
    )
