"""A paper's results as tables and verdicts, for the page and the terminal alike."""

import pandas as pd

from pu_core.studies.papers import density, pmpu_claims, theory
from pu_core.studies.papers.claims import VERDICT_RULE, Claim
from pu_core.studies.papers.density import MEASURES, RULES
from pu_core.studies.papers.pmpu import CLASSIFIERS, VARIANTS
from pu_core.studies.papers.results import Record, Records, not_run

TABLE_NOTES = {
    "density": "Percent of the test file. The paper's F combines accuracy, which it calls "
    "precision, with recall. “Swapped” exchanges the two density weights.",
    "pmpu": "Test accuracy in percent, averaged over the seeds. “Last” is what you would get. "
    "“Lowest” and “highest” pick a round by looking at the test set, which no user can do.",
}


def claims(paper: str, records: Records) -> list[Claim]:
    """Return every claim of the paper, judged on ``records``."""
    if paper == "density":
        return list(density.claims(records))
    return [*pmpu_claims.claims(records), *theory.claims(records)]


def description(record: Record) -> str:
    """Say how much was run, and where it falls short of the paper."""
    sizes = "{train:,} training rows, {test:,} test rows, {features:,} features, {classes} classes."
    size = [sizes.format(**record["size"])] if "size" in record else []
    return " ".join(size + record["notes"])


def departures(records: Records) -> list[str]:
    """Return the ways in which the runs differ from the paper's, each once."""
    listed = (text for record in records.values() for text in record.get("departures", ()))
    return list(dict.fromkeys(listed))


def as_text(paper: str, records: Records) -> str:
    """Return the tables and the verdicts, for the terminal."""
    parts = []
    for record in records.values():
        parts.append(f"{record['title']}: {description(record)}")
        if "summary" in record:
            cells = table(paper, record).to_string(index=False, float_format="%.2f", na_rep="")
            parts[-1] += f"\n{cells}"
    parts.append("\n".join([TABLE_NOTES[paper], *departures(records)]))
    lines = [VERDICT_RULE]
    for claim in claims(paper, records):
        lines.append(f"{claim.verdict:<14}{claim.text}")
        if claim.verdict != "not run":
            lines.append(f"{'':<14}{claim.where}: {claim.published}. Ours: {claim.ours}.")
    parts.append("\n".join(lines))
    if absent := not_run(paper, records):
        parts.append(f"Not run: {', '.join(absent)}.")
    return "\n\n".join(parts)


def table(paper: str, record: Record) -> pd.DataFrame:
    """Return every figure of one data set."""
    if paper == "density":
        by_C = {f"{run['C']:g}": run["rules"] for run in record["runs"]}
        return pd.DataFrame(
            {"Rule": RULES[rule], "C": C, "C+/C−": scores[rule].get("ratio")}
            | {title: scores[rule][measure] for measure, title in MEASURES.items()}
            for rule in RULES
            for C, scores in (by_C | {"mean": record["summary"]}).items()
        )
    return pd.DataFrame(
        {
            "Classifier": CLASSIFIERS.get(row["model"], "Linear SVM"),
            "Labelled": f"{row['ratio']:.0%}",
            "Variant": VARIANTS[row["variant"]].title,
            "Seeds": row["n_seeds"],
            "First": row["first"],
            "Last": row["last"],
            "Last, by seed": f"{row['worst_last']:.1f} to {row['best_last']:.1f}",
            "Lowest": row["lowest"],
            "Highest": row["highest"],
        }
        | (pmpu_claims.baselines(record, row["ratio"]) if row["model"] == "svm" else {})
        for row in record["summary"]
    )
