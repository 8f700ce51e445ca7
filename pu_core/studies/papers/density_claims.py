"""The claims of Liu et al. Our text of the paper has no tables, so these are the ones in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pu_core.studies.papers.claims import Chart, Check, Claim, Series, span
from pu_core.studies.papers.datasets import A_SETS, W_SETS
from pu_core.studies.papers.density import MEASURES, RULES
from pu_core.studies.papers.results import Records

SLIGHT = 3


@dataclass(frozen=True)
class Comparison:
    """That ``rule`` scores above ``other`` on ``measure``, or no more than ``slack`` below."""

    measure: str
    rule: str
    other: str
    slack: float = 0

    @property
    def wording(self) -> str:
        return f"{MEASURES[self.measure].replace('The p', 'P')}, {self.rule} − {self.other}"


def chart(records: Records, names: Sequence[str], measures: Sequence[str], inverted: bool) -> Chart:
    """Bars of each rule's mean over C, as in the paper's Figures 6 and 7."""
    found = [records[name] for name in names if name in records]
    titles = [record["title"] for record in found]
    panels = {
        MEASURES[measure]: [
            Series(rule, titles, [record["summary"][rule][measure] for record in found])
            for rule in (RULES if inverted else RULES[:3])
        ]
        for measure in measures
    }
    return Chart("Data set", "Mean over five values of C (%)", panels, kind="bars")


def claims(records: Records) -> list[Claim]:
    def on(names: Sequence[str], each_C: bool = False) -> Callable[..., Claim]:
        return lambda *args: _compared(records, names, each_C, *args)

    both, a_runs, a_means, w_means = on(A_SETS + W_SETS), on(A_SETS, True), on(A_SETS), on(W_SETS)
    return [
        both(
            "The class with fewer or more scattered rows should get the larger penalty.",
            "Hypotheses 1 to 3",
            "argued from drawings",
            Comparison("paper_f", "density", "uniform"),
            Comparison("paper_f", "density", "inverted"),
        ),
        both(
            "Read literally, one sentence says the reverse: a larger D gets the smaller penalty.",
            "After equation 21",
            "“a smaller C can be assigned”",
            Comparison("recall", "inverted", "uniform"),
        ),
        a_runs(
            "On the a sets, the count rule gives up accuracy for recall.",
            "Tables 2 and 3",
            "recall up “in a large scale”",
            Comparison("recall", "count", "uniform"),
            Comparison("accuracy", "uniform", "count"),
        ),
        a_runs(
            "On the a sets, the density rule always raises recall, but less than the count rule.",
            "Table 3",
            "in all 20 runs",
            Comparison("recall", "density", "uniform"),
            Comparison("recall", "count", "density"),
        ),
        a_runs(
            "On the a sets, the density rule costs only a little accuracy.",
            "Table 2",
            "“slightly decreased” in 12 of 20 runs",
            Comparison("accuracy", "density", "uniform", SLIGHT),
            Comparison("accuracy", "density", "count"),
        ),
        _sometimes_more_accurate(records),
        a_means(
            "On the a sets, the paper's F ranks count first, then density, then one C.",
            "Figure 6, Table 4",
            "that order",
            Comparison("paper_f", "density", "uniform"),
            Comparison("paper_f", "count", "density"),
        ),
        w_means(
            "On the w sets, the count rule again gives up accuracy for recall.",
            "Tables 2 and 3",
            "as on the a sets",
            Comparison("recall", "count", "uniform"),
            Comparison("accuracy", "uniform", "count"),
        ),
        w_means(
            "On the w sets, the density rule is more accurate than one C.",
            "Table 2",
            "best of the three",
            Comparison("accuracy", "density", "uniform"),
        ),
        w_means(
            "On the w sets, the density rule has higher recall than the count rule.",
            "Table 3",
            "best of the three",
            Comparison("recall", "density", "count"),
        ),
        w_means(
            "On the w sets, the density rule also beats the count rule on the paper's F.",
            "Figure 7, Table 4",
            "best of the three",
            Comparison("paper_f", "density", "count"),
        ),
        _always_negative(records),
    ]


def _checks(records: Records, names: Sequence[str], each_C: bool, test: Comparison) -> list[Check]:
    checks = []
    for name in filter(records.__contains__, names):
        cases = {name: records[name]["summary"]}
        if each_C:
            cases = {f"{name}, C = {run['C']}": run["rules"] for run in records[name]["runs"]}
        for case, rules in cases.items():
            lead = rules[test.rule][test.measure] - rules[test.other][test.measure]
            checks.append(Check(f"{case}: {test.wording}", lead, lead > -test.slack))
    return checks


def _compared(
    records: Records,
    names: Sequence[str],
    each_C: bool,
    text: str,
    where: str,
    published: str,
    *tests: Comparison,
) -> Claim:
    groups = [_checks(records, names, each_C, test) for test in tests]
    rule = "; ".join(f"{test.wording} must be above {-test.slack:g}" for test in tests)
    measures = list(dict.fromkeys(test.measure for test in tests))
    return Claim(
        text,
        where,
        published,
        f"In points, {'at each C' if each_C else 'averaged over C'}, on each set: {rule}.",
        span(groups[0], f"{tests[0].wording}: {{}}"),
        [check for group in groups for check in group],
        chart(
            records,
            names,
            measures + ["f1"] * ("paper_f" in measures),
            inverted=any("inverted" in (test.rule, test.other) for test in tests),
        ),
    )


def _sometimes_more_accurate(records: Records) -> Claim:
    runs = _checks(records, A_SETS, True, Comparison("accuracy", "density", "uniform"))
    wins = sum(run.passed for run in runs)
    return Claim(
        "On the a sets, the density rule often raises accuracy too.",
        "Table 2",
        "in 8 of 20 runs",
        "Runs in which density is more accurate than one C. Passes at half the published share.",
        f"in {wins} of {len(runs)} runs" if runs else "not run",
        [Check("Runs with higher accuracy", wins, 5 * wins >= len(runs))] if runs else [],
        chart(records, A_SETS, ["accuracy"], inverted=False),
    )


def _always_negative(records: Records) -> Claim:
    checks = []
    if "w1a" in records:
        size = records["w1a"]["size"]
        accuracy = 100 * (1 - size["test_positives"] / size["test"])
        checks.append(Check("w1a", accuracy, round(accuracy, 2) == 97.02))
    return Claim(
        "Accuracy alone misleads: on w1a, answering “negative” every time scores well.",
        "Section 5",
        "97.02%",
        "The share of negatives in the test file. Passes if it rounds to the published figure.",
        span(checks, "{}%", ".2f"),
        checks,
        chart(records, W_SETS, ["accuracy", "recall"], inverted=False),
    )
