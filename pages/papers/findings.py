"""The few things that the rerun found, in plain words. Each answer and figure is computed."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from pu_core.studies.papers import density_claims, pmpu_claims, pmpu_views, theory_claims
from pu_core.studies.papers.claims import Chart, Claim, Measure, span
from pu_core.studies.papers.datasets import CENSUS_SETS, WEB_SETS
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
            f"On simulated data, a boundary that starts {first[0]:.0f}° off the true one ends "
            f"{last[widest]:.1f}° off with a wide margin, and {last[0]:.0f}° off with none.",
        ),
        PaperFinding(
            "Is the theory right as stated?",
            "does not hold" if refuted else "holds",
            f"{len(refuted)} of its {len(always)} general statements have a counterexample"
            + (f": {', '.join(refuted)}." if refuted else "."),
        ),
        PaperFinding(
            "Does the paper's retraining on guessed labels help on real data?",
            _verdict(pmpu_claims.gain(table)),
            f"It changes accuracy by {span(pmpu_claims.gain(table).values, 1)} points, where the "
            f"paper gains {span(pmpu_views.gains(table)[pmpu_views.PAPER], 1)}.",
        ),
    ]


def of_density(records: Records) -> list[PaperFinding]:
    sets = density_claims.means(records, CENSUS_SETS + WEB_SETS)
    found = density_claims.lead(sets, "recall", "density", "uniform")
    lost = density_claims.lead(sets, "accuracy", "uniform", "density")
    ahead = density_claims.lead(
        density_claims.means(records, WEB_SETS), "recall", "density", "count"
    )
    f1 = density_claims.lead(sets, "f1", "density", "count")
    beaten = density_claims.lead(sets, "f1", "uniform", "density").lead > 0
    return [
        PaperFinding(
            "Do density weights find more positives than no weighting?",
            _verdict(found),
            f"They find {span(found.values, 0)} more in each hundred, at a cost of "
            f"{span(lost.values, 1)} points of accuracy.",
        ),
        PaperFinding(
            "Do they find the most on web pages, as the paper reports?",
            _verdict(ahead),
            f"Count weights find {span(-ahead.values, 0)} more in each hundred there.",
        ),
        PaperFinding(
            "Do they balance misses and false alarms better than count weights?",
            _verdict(f1),
            f"They lead by {span(f1.values, 1)} points of F1, but trail no weighting on "
            f"{beaten.sum()} of {len(beaten)} data sets.",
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
        "With 1% of rows labelled. Before retraining, our accuracy is already above the paper's, "
        f"which leaves less to gain: {starts}.",
    )


def density_chart(records: Records) -> tuple[Chart, str]:
    """Return the share of positives that each rule finds, and its caption."""

    def recall(names: Iterable[str]) -> pd.Series:
        sets = density_claims.means(records, names)
        return density_claims.chart(sets, "recall").panels["Recall"].mean()

    found = pd.DataFrame({"Census": recall(CENSUS_SETS), "Web pages": recall(WEB_SETS)}).T
    return (
        Chart("data set", "Positives found (%)", {"": found}, "bars"),
        "Count weights favour the rarer class, and density weights the more thinly spread. Means "
        "over the paper's runs. A quarter of the census rows are positive, and 3% of the pages.",
    )
