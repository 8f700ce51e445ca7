"""The few things that the rerun found, in plain words. Each answer and figure is computed."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from pu_core.studies.papers import density_claims, pmpu_claims, pmpu_views, theory_claims
from pu_core.studies.papers.claims import Chart, Claim, Measure, span
from pu_core.studies.papers.datasets import A_SETS, W_SETS
from pu_core.studies.papers.results import Records


class PaperFinding(NamedTuple):
    question: str
    verdict: str
    evidence: str


def _verdict(measure: Measure) -> str:
    return Claim("", "", "", [measure]).verdict


def of_pmpu(records: Records) -> list[PaperFinding]:
    table = pmpu_views.accuracies(records)
    errors = theory_claims.measured(records, "convergence")
    first, last, widest = errors.iloc[0], errors.iloc[-1], errors.columns[-1]
    always = [claim for claim in theory_claims.claims(records) if claim.always]
    refuted = [claim.where for claim in always if claim.counterexamples]
    return [
        PaperFinding(
            "Does a margin between the classes help?",
            "holds" if last[widest] < min(first[widest], last[0]) / 10 else "does not hold",
            f"On the paper's toy, a boundary {first[0]:.0f}° off ends {last[widest]:.1f}° off with "
            f"a wide margin, and {last[0]:.0f}° off with none.",
        ),
        PaperFinding(
            "Is the theory right as stated?",
            "does not hold" if refuted else "holds",
            f"{len(refuted)} of its {len(always)} general statements have a counterexample"
            + (f": {', '.join(refuted)}." if refuted else "."),
        ),
        PaperFinding(
            "Does its retraining help on real data?",
            _verdict(pmpu_claims.gain(table)),
            f"It changes accuracy by {span(pmpu_claims.gain(table).values, 1)} points, where the "
            f"paper gains {span(pmpu_views.gains(table)[pmpu_views.PAPER], 1)}.",
        ),
    ]


def of_density(records: Records) -> list[PaperFinding]:
    sets, w_sets = (density_claims.means(records, names) for names in (A_SETS + W_SETS, W_SETS))
    found = density_claims.lead(sets, "recall", "density", "uniform")
    lost = density_claims.lead(sets, "accuracy", "uniform", "density")
    ahead = density_claims.lead(w_sets, "recall", "density", "count")
    f1 = density_claims.lead(sets, "f1", "density", "count")
    beaten = density_claims.lead(sets, "f1", "uniform", "density").lead > 0
    return [
        PaperFinding(
            "Does the density rule find more positives than one C?",
            _verdict(found),
            f"It finds {span(found.values, 0)} more in each hundred, for {span(lost.values, 1)} "
            "points of accuracy.",
        ),
        PaperFinding(
            "Does it find the most, as reported of the w sets?",
            _verdict(ahead),
            f"Weighting by count finds {span(-ahead.values, 0)} more in each hundred there.",
        ),
        PaperFinding(
            "Does it balance finds and false alarms better than counts?",
            _verdict(f1),
            f"It leads by {span(f1.values, 1)} points of F1, though one C does better still on "
            f"{beaten.sum()} of {len(beaten)} sets.",
        ),
    ]


def pmpu_chart(records: Records) -> tuple[Chart, str]:
    """Return what retraining gains with the fewest labels, and its caption."""
    fewest = pmpu_views.accuracies(records).query("ratio == 0.01").set_index("set")
    gains = pmpu_views.gains(fewest, [pmpu_claims.LAST]).rename(columns={pmpu_claims.LAST: "Ours"})
    starts = ", ".join(
        f"{name} {row[pmpu_views.START]:.0f}% against {row['published_start']:.0f}%"
        for name, row in fewest.iterrows()
    )
    return (
        Chart("data set", "Points of accuracy gained", {"": gains}, "bars"),
        f"With 1% of rows labelled. We start higher, which leaves less to gain: {starts}.",
    )


def density_chart(records: Records) -> tuple[Chart, str]:
    """Return the share of positives that each rule finds, and its caption."""

    def recall(names: Iterable[str]) -> pd.Series:
        sets = density_claims.means(records, names)
        return density_claims.chart(sets, "recall").panels["Recall"].mean()

    found = pd.DataFrame({"a sets": recall(A_SETS), "w sets": recall(W_SETS)}).T
    return (
        Chart("data set", "Positives found (%)", {"": found}, "bars"),
        "Averaged over the paper's five values of C. The a sets are census records, a quarter "
        "positive. The w sets are web pages, 3% positive. Uniform is one C for both classes.",
    )
