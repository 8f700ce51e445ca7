"""The claims of Liu et al. Our text of the paper has no tables, so these are the ones in words."""

from collections.abc import Iterable

import pandas as pd

from pu_core.studies.papers.claims import Chart, Claim, Measure
from pu_core.studies.papers.datasets import A_SETS, W_SETS
from pu_core.studies.papers.density import MEASURES, RULES
from pu_core.studies.papers.results import Records


def means(records: Records, names: Iterable[str]) -> Records:
    """Return each data set's scores, averaged over C: case → rule → measure → percent."""
    return {records[name]["title"]: records[name]["summary"] for name in names if name in records}


def lead(cases: Records, measure: str, rule: str, other: str, slack: float = 0) -> Measure:
    """That ``rule`` scores above ``other``, or less than ``slack`` below it."""
    values = {case: of[rule][measure] - of[other][measure] for case, of in cases.items()}
    name = f"a lead in {measure.replace('paper_f', 'F')} for {rule} over {other} of"
    return Measure(name, pd.Series(values), "above", -slack)


def chart(cases: Records, *measures: str, rules: Iterable[str] = RULES[:3]) -> Chart:
    """Bars of each rule's mean over C, as in the paper's Figures 6 and 7."""
    panels = {
        MEASURES[measure]: pd.DataFrame(
            {rule: {case: of[rule][measure] for case, of in cases.items()} for rule in rules}
        )
        for measure in measures
    }
    return Chart("Data set", "Mean over five values of C (%)", panels, kind="bars")


def claims(records: Records) -> list[Claim]:
    return [*_hypotheses(records), *_on_a_sets(records), *_on_w_sets(records)]


def _hypotheses(records: Records) -> list[Claim]:
    sets = means(records, A_SETS + W_SETS)
    return [
        Claim(
            "The class with fewer or more scattered rows should get the larger penalty.",
            "Hypotheses 1 to 3",
            "argued from drawings",
            [lead(sets, "paper_f", "density", other) for other in ("uniform", "inverted")],
            chart(sets, "paper_f", "f1", rules=RULES),
        ),
        Claim(
            "Read literally, one sentence says the reverse: a larger D gets the smaller penalty.",
            "After equation 21",
            "“a smaller C can be assigned”",
            [lead(sets, "recall", "inverted", "uniform")],
            chart(sets, "recall", rules=RULES),
        ),
    ]


def _on_a_sets(records: Records) -> list[Claim]:
    sets = means(records, A_SETS)
    runs = {f"{n}, C = {run['C']}": run["rules"] for n in sets for run in records[n]["runs"]}
    wins = lead(runs, "accuracy", "density", "uniform").values > 0
    share = pd.Series({"All runs": 100 * wins.mean()} if runs else {})
    return [
        Claim(
            "On the a sets, the count rule gives up accuracy for recall.",
            "Tables 2 and 3",
            "recall up “in a large scale”",
            [lead(runs, "recall", "count", "uniform"), lead(runs, "accuracy", "uniform", "count")],
            chart(sets, "recall", "accuracy"),
        ),
        Claim(
            "On the a sets, the density rule always raises recall, but less than the count rule.",
            "Table 3",
            "in all 20 runs",
            [lead(runs, "recall", "density", "uniform"), lead(runs, "recall", "count", "density")],
            chart(sets, "recall"),
            always=True,
        ),
        Claim(
            "On the a sets, the density rule costs only a little accuracy.",
            "Table 2",
            "“slightly decreased” in 12 of 20 runs",
            [
                lead(runs, "accuracy", "density", "uniform", slack=3),
                lead(runs, "accuracy", "density", "count"),
            ],
            chart(sets, "accuracy"),
        ),
        Claim(
            "On the a sets, the density rule often raises accuracy too.",
            "Table 2",
            "in 8 of 20 runs",
            [Measure("a gain in", share, "above", 20, "% of the runs")],
            chart(sets, "accuracy"),
            "That is half the published share.",
        ),
        Claim(
            "On the a sets, the paper's F ranks count first, then density, then one C.",
            "Figure 6, Table 4",
            "that order",
            [
                lead(sets, "paper_f", "count", "density"),
                lead(sets, "paper_f", "density", "uniform"),
            ],
            chart(sets, "paper_f", "f1"),
        ),
    ]


def _on_w_sets(records: Records) -> list[Claim]:
    sets = means(records, W_SETS)
    sizes = {name: records[name]["size"] for name in sets if name == "w1a"}
    idle = pd.Series({n: 100 - 100 * s["test_positives"] / s["test"] for n, s in sizes.items()})
    best = [
        ("is more accurate than one C", "Table 2", "accuracy", "uniform"),
        ("has higher recall than the count rule", "Table 3", "recall", "count"),
        ("also beats the count rule on the paper's F", "Figure 7, Table 4", "paper_f", "count"),
    ]
    return [
        Claim(
            "On the w sets, the count rule again gives up accuracy for recall.",
            "Tables 2 and 3",
            "as on the a sets",
            [lead(sets, "recall", "count", "uniform"), lead(sets, "accuracy", "uniform", "count")],
            chart(sets, "recall", "accuracy"),
        ),
        *(
            Claim(
                f"On the w sets, the density rule {does}.",
                where,
                "best of the three",
                [lead(sets, measure, "density", other)],
                chart(sets, measure, "f1"),
            )
            for does, where, measure, other in best
        ),
        Claim(
            "Accuracy alone misleads: on w1a, answering “negative” every time scores well.",
            "Section 5",
            "97.02%",
            [
                Measure("an accuracy of", idle, "above", 97.015, "%"),
                Measure("an accuracy of", idle, "below", 97.025, "%"),
            ],
            chart(sets, "accuracy", "recall"),
        ),
    ]
