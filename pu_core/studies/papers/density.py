"""Liu et al.'s experiment, three rules at five values of C, and the checks of what they claim.

Our text of the paper has no tables, so the claims are those that it makes in words.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from joblib import delayed

from pu_core.errors import InputError
from pu_core.penalty import PenaltySVC, fit_each_rule
from pu_core.studies.confusion import Confusion
from pu_core.studies.papers.claims import Chart, Claim, Measure, claim
from pu_core.studies.papers.datasets import CENSUS_SETS, WEB_SETS
from pu_core.studies.papers.files import TrainTest
from pu_core.studies.papers.results import Records

C_VALUES = (0.5, 1, 10, 50, 100)
RULES = {
    "uniform": "No weighting",
    "count": "Count weights",
    "density": "Density weights",
    "inverted": "Swapped weights",
}
MEASURES = {"accuracy": "Accuracy", "recall": "Recall", "paper_f": "The paper's F", "f1": "F1"}


def jobs(data: TrainTest) -> list[Any]:
    if data.y_train.max() != 1 or set(data.y_test) != {0, 1}:
        raise InputError(
            "The density experiment needs the same two labels in the training and the test file. "
            "Check the files against docs/papers.md."
        )
    return [delayed(compare_rules)(data, C) for C in C_VALUES]


def compare_rules(data: TrainTest, C: float) -> dict[str, Any]:
    """Return each rule's C₊/C₋ and its test scores in percent."""
    models = fit_each_rule(PenaltySVC(C=C), data.X_train, data.y_train)
    models["inverted"] = PenaltySVC(1 / models["density"].ratio_, C).fit(*data[:2])
    rules = {rule: {"ratio": round(model.ratio_, 4)} for rule, model in models.items()}
    for rule, model in models.items():
        rules[rule] |= scores(Confusion.of(data.y_test, model.decision_function(data.X_test)))
    return {"C": C, "rules": rules}


def scores(counts: Confusion) -> dict[str, float]:
    """The paper's "precision" is accuracy, so its F is the harmonic mean of that and recall."""
    accuracy, recall = counts.accuracy, counts.recall
    paper_f = 2 * accuracy * recall / (accuracy + recall) if recall else 0.0
    values = accuracy, recall, paper_f, counts.f1
    return {name: round(100 * value, 3) for name, value in zip(MEASURES, values, strict=True)}


def summarise(runs: list[dict[str, Any]]) -> dict[str, dict[str, float]]:
    """Return each rule's scores averaged over C, as in the paper's Figures 6 and 7."""
    return {
        rule: {
            measure: round(float(np.mean([run["rules"][rule][measure] for run in runs])), 2)
            for measure in MEASURES
        }
        for rule in RULES
    }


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


def claims(records: Records) -> Iterator[Claim]:
    """Yield every claim, judged on ``records``."""
    sets = means(records, CENSUS_SETS + WEB_SETS)
    leads = [lead(sets, "paper_f", "density", other) for other in ("uniform", "inverted")]
    bars = chart(sets, "paper_f", "f1", with_swapped=True)
    yield claim("sparser_class_weighs_more", *leads, chart=bars)
    bars = chart(sets, "recall", with_swapped=True)
    yield claim("swapped", lead(sets, "recall", "inverted", "uniform"), chart=bars)
    yield from _on_census_sets(records)
    yield from _on_web_sets(records)


def _on_census_sets(records: Records) -> Iterator[Claim]:
    sets = means(records, CENSUS_SETS)
    runs = {f"{n}, C = {run['C']}": run["rules"] for n in sets for run in records[n]["runs"]}
    yield claim("count_trades_accuracy", *_trade(runs), chart=chart(sets, "recall", "accuracy"))

    between = lead(runs, "recall", "density", "uniform"), lead(runs, "recall", "count", "density")
    yield claim("density_raises_recall", *between, chart=chart(sets, "recall"))

    close = lead(runs, "accuracy", "density", "uniform", slack=3)
    ahead, bars = lead(runs, "accuracy", "density", "count"), chart(sets, "accuracy")
    yield claim("density_costs_little", close, ahead, chart=bars)

    share = pd.Series({"All runs": 100 * (close.values > 0).mean()} if runs else {})
    often = Measure("a gain in", share, "above", 20, "% of the runs")
    yield claim("density_raises_accuracy", often, chart=bars)

    order = lead(sets, "paper_f", "count", "density"), lead(sets, "paper_f", "density", "uniform")
    yield claim("order_by_f", *order, chart=chart(sets, "paper_f", "f1"))


def _on_web_sets(records: Records) -> Iterator[Claim]:
    sets = means(records, WEB_SETS)
    bars = chart(sets, "recall", "accuracy")
    yield claim("count_trades_accuracy_again", *_trade(sets), chart=bars)

    for name, measure, other in [
        ("density_most_accurate", "accuracy", "uniform"),
        ("density_best_recall", "recall", "count"),
        ("density_best_f", "paper_f", "count"),
    ]:
        yield claim(name, lead(sets, measure, "density", other), chart=chart(sets, measure, "f1"))

    sizes = {name: records[name]["size"] for name in sets if name == "w1a"}
    shares = {name: size["test_positives"] / size["test"] for name, size in sizes.items()}
    all_negative = 100 - 100 * pd.Series(shares)
    at_least = Measure("an accuracy of", all_negative, "above", 97.015, "%")
    at_most = Measure("an accuracy of", all_negative, "below", 97.025, "%")
    yield claim("accuracy_misleads", at_least, at_most, chart=chart(sets, "accuracy", "recall"))


def _trade(cases: Records) -> tuple[Measure, Measure]:
    """That count weights have the higher recall, and no weighting the higher accuracy."""
    return lead(cases, "recall", "count", "uniform"), lead(cases, "accuracy", "uniform", "count")
