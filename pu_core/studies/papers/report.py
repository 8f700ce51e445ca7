"""A paper's results as tables and verdicts, for the page and the terminal alike."""

import pandas as pd

from pu_core.studies.papers import density_claims, pmpu_claims, pmpu_views, theory_claims
from pu_core.studies.papers.claims import VERDICT_RULE, Claim
from pu_core.studies.papers.density import MEASURES, RULES
from pu_core.studies.papers.pmpu import CLASSIFIERS
from pu_core.studies.papers.results import Record, Records, not_run
from pu_core.studies.papers.variants import VARIANTS

TABLE_NOTES = {
    "density": "Percent of the test file. The paper's F combines accuracy, which it calls "
    "precision, with recall. “inverted” swaps the density rule's two penalties.",
    "pmpu": "Test accuracy in percent, averaged over the seeds. “Last” is what you would get. "
    "“Lowest” and “highest” pick a round by looking at the test set, which no user can do.",
}


def claims(paper: str, records: Records) -> list[Claim]:
    if paper == "density":
        return density_claims.claims(records)
    return pmpu_claims.claims(records) + theory_claims.claims(records)


def table(paper: str, record: Record) -> pd.DataFrame:
    return _density_table(record) if paper == "density" else _pmpu_table(record)


def description(record: Record) -> str:
    """Say how much was run, and where it falls short of the paper."""
    if "size" not in record:
        return " ".join(record["notes"])
    size = record["size"]
    facts = [
        f"{size['train']:,} training rows, {size['test']:,} test rows, "
        f"{size['features']:,} features, {size['classes']} classes."
    ]
    return " ".join(facts + record["notes"])


def departures(records: Records) -> list[str]:
    return list(
        dict.fromkeys(d for record in records.values() for d in record.get("departures", ()))
    )


def as_text(paper: str, records: Records) -> str:
    parts = []
    for record in records.values():
        parts.append(f"{record['title']}: {description(record)}")
        if "summary" in record:
            cells = table(paper, record).to_string(index=False, float_format="%.2f", na_rep="")
            parts[-1] += f"\n{cells}"
    parts.append("\n".join([TABLE_NOTES[paper], *departures(records)]))
    lines = [
        f"{claim.verdict:<14}{claim.text}\n{'':<14}{claim.where}: {claim.published}. "
        f"Ours: {claim.ours}; {claim.n_passed} of {len(claim.checks)} checks pass."
        if claim.checks
        else f"{claim.verdict:<14}{claim.text}"
        for claim in claims(paper, records)
    ]
    parts.append("\n".join([VERDICT_RULE, *lines]))
    if absent := not_run(paper, records):
        parts.append(f"Not run: {', '.join(absent)}.")
    return "\n\n".join(parts)


def _density_table(record: Record) -> pd.DataFrame:
    rows = []
    for rule in RULES:
        cases = {f"{run['C']:g}": run["rules"][rule] for run in record["runs"]}
        for C, scores in (cases | {"mean": record["summary"][rule]}).items():
            measures = {title: scores[measure] for measure, title in MEASURES.items()}
            rows.append({"Rule": rule, "C": C, "C+/C−": scores.get("ratio")} | measures)
    return pd.DataFrame(rows)


def _pmpu_table(record: Record) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Classifier": CLASSIFIERS.get(row["model"], "Linear SVM"),
            "Labelled": pmpu_views.percent(row),
            "Variant": VARIANTS[row["variant"]].title,
            "Seeds": row["n_seeds"],
            "First": row["first"],
            "Last": row["last"],
            "Last, by seed": f"{row['worst_last']:.1f} to {row['best_last']:.1f}",
            "Lowest": row["lowest"],
            "Highest": row["highest"],
            "LRPU": pmpu_views.lrpu(record, row["ratio"]) if row["model"] == "svm" else None,
            "All labels": pmpu_views.fully_labelled(record) if row["model"] == "svm" else None,
        }
        for row in record["summary"]
    )
