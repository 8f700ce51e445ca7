"""The few things that the rerun found, in plain words. Each answer and figure is computed."""

from typing import NamedTuple

import pandas as pd

from pu_core.studies.papers import pmpu_claims, theory
from pu_core.studies.papers.claims import Chart, Claim, Measure, span
from pu_core.studies.papers.datasets import CENSUS_SETS, WEB_SETS
from pu_core.studies.papers.density import chart, lead, means
from pu_core.studies.papers.pmpu_claims import LAST, PAPER, START
from pu_core.studies.papers.results import Records


class PaperSummary(NamedTuple):
    answers: dict[str, tuple[str, str]]  # by question: the verdict, and its evidence
    chart: Chart
    caption: str


def _verdict(measure: Measure) -> str:
    return Claim("", "", "", [measure]).verdict


def of_pmpu(records: Records) -> PaperSummary:
    """Return the answers, with a chart of what retraining gains from the fewest labels."""
    table = pmpu_claims.accuracies(records)
    gain, gains = pmpu_claims.gain(table), pmpu_claims.gains(table, [LAST])
    errors = theory.measured(records, "convergence")
    first, last, widest = errors.iloc[0], errors.iloc[-1], errors.columns[-1]
    always = [claim for claim in theory.claims(records) if claim.always]
    refuted = [claim.where for claim in always if claim.counterexamples]
    answers = {
        "Does a margin between the classes help?": (
            "holds" if last[widest] < min(first[widest], last[0]) / 10 else "does not hold",
            f"On simulated data, a boundary that starts {first[0]:.0f}° off the true one ends "
            f"{last[widest]:.1f}° off with a wide margin, and {last[0]:.0f}° off with none.",
        ),
        "Is the theory right as stated?": (
            "does not hold" if refuted else "holds",
            f"{len(refuted)} of its {len(always)} general statements have a counterexample"
            + (f": {', '.join(refuted)}." if refuted else "."),
        ),
        "Does the paper's retraining on guessed labels help on real data?": (
            _verdict(gain),
            f"It changes accuracy by {span(gain.values, 1)} points, where the paper gains "
            f"{span(gains[PAPER], 1)}.",
        ),
    }
    fewest = table[table["ratio"] == 0.01]
    bars = gains.loc[fewest.index].rename(index=fewest["set"], columns={LAST: "Ours"})
    starts = ", ".join(
        f"{row['set']} {row[START]:.0f}% against {row['published_start']:.0f}%"
        for _, row in fewest.iterrows()
    )
    return PaperSummary(
        answers,
        Chart("data set", "Points of accuracy gained", {"": bars}, "bars"),
        "With 1% of rows labelled. Before retraining, our accuracy is already above the paper's, "
        f"which leaves less to gain: {starts}.",
    )


def of_density(records: Records) -> PaperSummary:
    """Return the answers, with a chart of the share of positives that each rule finds."""
    census, web = means(records, CENSUS_SETS), means(records, WEB_SETS)
    found = lead(census | web, "recall", "density", "uniform")
    lost = lead(census | web, "accuracy", "uniform", "density")
    ahead = lead(web, "recall", "density", "count")
    f1 = lead(census | web, "f1", "density", "count")
    beaten = lead(census | web, "f1", "uniform", "density").lead > 0
    answers = {
        "Do density weights find more positives than no weighting?": (
            _verdict(found),
            f"They find {span(found.values, 0)} more in each hundred, at a cost of "
            f"{span(lost.values, 1)} points of accuracy.",
        ),
        "Do they find the most on web pages, as the paper reports?": (
            _verdict(ahead),
            f"Count weights find {span(-ahead.values, 0)} more in each hundred there.",
        ),
        "Do they balance misses and false alarms better than count weights?": (
            _verdict(f1),
            f"They lead by {span(f1.values, 1)} points of F1, but trail no weighting on "
            f"{beaten.sum()} of {len(beaten)} data sets.",
        ),
    }
    recalls = [chart(sets, "recall").panels["Recall"].mean() for sets in (census, web)]
    bars = pd.DataFrame(recalls, ["Census", "Web pages"])
    return PaperSummary(
        answers,
        Chart("data set", "Positives found (%)", {"": bars}, "bars"),
        "Count weights favour the rarer class, and density weights the more thinly spread. Means "
        "over the paper's runs. A quarter of the census rows are positive, and 3% of the pages.",
    )
