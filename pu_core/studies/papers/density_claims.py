"""The claims of Liu et al. Our text of the paper has no tables, so these are the ones in words."""

from collections.abc import Iterable

import pandas as pd

from pu_core.studies.papers.claims import Chart, Claim, Measure
from pu_core.studies.papers.datasets import CENSUS_SETS, WEB_SETS
from pu_core.studies.papers.density import MEASURES, RULES
from pu_core.studies.papers.results import Records


def means(records: Records, names: Iterable[str]) -> Records:
    """Return each data set's scores, averaged over C: case → rule → measure → percent."""
    return {records[name]["title"]: records[name]["summary"] for name in names if name in records}


def lead(cases: Records, measure: str, rule: str, other: str, slack: float = 0) -> Measure:
    """That ``rule`` scores above ``other``, or less than ``slack`` below it."""
    values = {case: of[rule][measure] - of[other][measure] for case, of in cases.items()}
    rules = f"{RULES[rule]} over {RULES[other]}".lower()
    name = f"a lead in {measure.replace('paper_f', 'F')} for {rules} of"
    return Measure(name, pd.Series(values), "above", -slack)


def chart(cases: Records, *measures: str, with_swapped: bool = False) -> Chart:
    """Return bars of each rule's mean over C, as in the paper's Figures 6 and 7."""
    rules = [rule for rule in RULES if with_swapped or rule != "inverted"]
    panels = {
        MEASURES[measure]: pd.DataFrame(
            {RULES[rule]: {case: of[rule][measure] for case, of in cases.items()} for rule in rules}
        )
        for measure in measures
    }
    return Chart("Data set", "Mean over five values of C (%)", panels, kind="bars")


def claims(records: Records) -> list[Claim]:
    """Return every claim, judged on ``records``."""
    sets = means(records, CENSUS_SETS + WEB_SETS)
    return [
        Claim(
            "The class with fewer or more scattered rows should get the larger weight.",
            "Section 4",
            "argued from drawings",
            [lead(sets, "paper_f", "density", other) for other in ("uniform", "inverted")],
            chart(sets, "paper_f", "f1", with_swapped=True),
        ),
        Claim(
            "Read literally, one sentence swaps them: the more scattered class gets the smaller.",
            "After equation 21",
            "“a smaller C can be assigned”",
            [lead(sets, "recall", "inverted", "uniform")],
            chart(sets, "recall", with_swapped=True),
        ),
        *_on_census_sets(records),
        *_on_web_sets(records),
    ]


def _on_census_sets(records: Records) -> list[Claim]:
    sets = means(records, CENSUS_SETS)
    runs = {f"{n}, C = {run['C']}": run["rules"] for n in sets for run in records[n]["runs"]}
    wins = lead(runs, "accuracy", "density", "uniform").values > 0
    share = pd.Series({"All runs": 100 * wins.mean()} if runs else {})
    return [
        Claim(
            "On census data, weighting by count gives up accuracy for recall.",
            "Tables 2 and 3",
            "recall up “in a large scale”",
            [lead(runs, "recall", "count", "uniform"), lead(runs, "accuracy", "uniform", "count")],
            chart(sets, "recall", "accuracy"),
        ),
        Claim(
            "On census data, weighting by density always raises recall, but less than by count.",
            "Table 3",
            "in all 20 runs",
            [lead(runs, "recall", "density", "uniform"), lead(runs, "recall", "count", "density")],
            chart(sets, "recall"),
            always=True,
        ),
        Claim(
            "On census data, weighting by density costs only a little accuracy.",
            "Table 2",
            "“slightly decreased” in 12 of 20 runs",
            [
                lead(runs, "accuracy", "density", "uniform", slack=3),
                lead(runs, "accuracy", "density", "count"),
            ],
            chart(sets, "accuracy"),
        ),
        Claim(
            "On census data, weighting by density often raises accuracy too.",
            "Table 2",
            "in 8 of 20 runs",
            [Measure("a gain in", share, "above", 20, "% of the runs")],
            chart(sets, "accuracy"),
            "That is half the published share.",
        ),
        Claim(
            "On census data, the paper's F ranks count first, then density, then no weighting.",
            "Figure 6, Table 4",
            "that order",
            [
                lead(sets, "paper_f", "count", "density"),
                lead(sets, "paper_f", "density", "uniform"),
            ],
            chart(sets, "paper_f", "f1"),
        ),
    ]


def _on_web_sets(records: Records) -> list[Claim]:
    sets = means(records, WEB_SETS)
    sizes = {name: records[name]["size"] for name in sets if name == "w1a"}
    shares = {name: size["test_positives"] / size["test"] for name, size in sizes.items()}
    all_negative = 100 - 100 * pd.Series(shares)
    best = [
        ("is more accurate than no weighting", "Table 2", "accuracy", "uniform"),
        ("has higher recall than by count", "Table 3", "recall", "count"),
        ("also beats count weights on the paper's F", "Figure 7, Table 4", "paper_f", "count"),
    ]
    return [
        Claim(
            "On web pages, weighting by count again gives up accuracy for recall.",
            "Tables 2 and 3",
            "as on census data",
            [lead(sets, "recall", "count", "uniform"), lead(sets, "accuracy", "uniform", "count")],
            chart(sets, "recall", "accuracy"),
        ),
        *(
            Claim(
                f"On web pages, weighting by density {does}.",
                where,
                "best of the three",
                [lead(sets, measure, "density", other)],
                chart(sets, measure, "f1"),
            )
            for does, where, measure, other in best
        ),
        Claim(
            "Accuracy alone misleads: on one set of web pages, flagging nothing scores well.",
            "Section 5",
            "97.02%",
            [
                Measure("an accuracy of", all_negative, "above", 97.015, "%"),
                Measure("an accuracy of", all_negative, "below", 97.025, "%"),
            ],
            chart(sets, "accuracy", "recall"),
        ),
    ]
