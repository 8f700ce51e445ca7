"""A comparison put into words, a table and Python."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from pu_core.penalty import has_spread
from pu_core.studies.penalties.choices import Candidate
from pu_core.studies.penalties.fits import Fits
from pu_core.studies.penalties.splits import N_FOLDS
from pu_core.studies.penalties.verdict import shown
from pu_core.tables import Table
from pu_core.tables.messages import quote
from pu_core.tables.task import NewRows

if TYPE_CHECKING:
    from pu_core.studies.penalties.compare import PenaltyComparison

SCORE_NAMES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}
NO_FLAGS = "No rule is shown to beat chance, so pu_flag is left blank and pu_score means little."
RULES_EXPLAINED = (
    "The model is a linear SVM, which in training pays C+ for a missed positive and C− for a false "
    "alarm. The uniform rule makes the two equal, the count rule charges more for the rarer class, "
    "and the density rule for the more thinly spread one. A row is flagged if its score is above "
    "the cut-off: 0 as the rule has it, or else tuned."
)


def no_signal(fits: Fits) -> tuple[str, str]:
    if fits.seen.mean() > 0.5:
        return (
            "No rule is shown to beat chance.",
            "Too few test rows are new to the models, and scores on training rows prove nothing.",
        )
    return (
        "No rule beats chance here.",
        f"Shuffled labels can score as well, so use none of them. Add rows, or columns that bear "
        f"on {quote(fits.task.label)}.",
    )


def method(fits: Fits) -> str:
    """Say what was fitted and how it was scored."""
    y, n_scored, n_records = fits.task.y, len(fits.record), fits.record.max() + 1
    scored = (
        f"Scored on the {n_scored:,} rows of the test file."
        if fits.test
        else f"Scored by {N_FOLDS}-fold cross-validation."
    )
    if n_records < n_scored:
        scored += f" Copies of a row count once as evidence, which leaves {n_records:,}."
    return f"{len(y):,} rows, {y.sum():,} positive. C = {fits.C:g}. {scored}"


def measure(comparison: "PenaltyComparison") -> str:
    """Say what the choices are judged by."""
    if comparison.miss_cost is not None:
        return f"Cost is {comparison.miss_cost:g} for each miss plus 1 for each false alarm."
    return (
        "Precision is the share of flagged rows that are positive, recall the share of positives "
        "that are flagged, and F1 is high only when both are."
    ) + ("" if comparison.test else " The ± is one standard deviation over the folds.")


def outcome(comparison: "PenaltyComparison") -> str:
    """Give the advice, and what following it does, in rows."""
    if comparison.best is None:
        return comparison.verdict
    counts = comparison.best.confusion
    return (
        f"On held-out rows, the best model finds {counts.tp:,} of {counts.tp + counts.fn:,} "
        f"positives, and wrongly flags {counts.fp:,} of {counts.fp + counts.tn:,} other rows. "
        f"{comparison.advice}"
    )


def density(comparison: "PenaltyComparison") -> str:
    """Say why the density ratio is what it is: the count ratio times the ratio of the spans."""
    negative, positive = comparison.spreads
    by_count, ratio = (comparison.rules[rule].model.ratio_ for rule in ("count", "density"))
    if not has_spread(negative, positive):
        return f"The density rule takes the count ratio, {by_count:.3g}: a class has no spread."
    odds = f"are {by_count:.3g} negatives".replace("are 1 negatives", "is 1 negative")
    said = (
        f"The density rule sets C+/C− to {ratio:.3g} because there {odds} to a positive, and the "
        f"positives spread {ratio / by_count:.3g} times as far as the negatives in their distance "
        "from the uniform boundary."
    )
    if (ratio - 1) * (by_count - 1) < 0:
        commoner = "negatives" if by_count > 1 else "positives"
        said += f" So it favours the commoner class, the {commoner}: the reverse of the count rule."
    return said


def chart(comparison: "PenaltyComparison") -> str:
    """Say how to read the chart of cut-offs."""
    better = "Higher" if comparison.miss_cost is None else "Lower"
    return (
        f"Each curve tries every cut-off on one rule's score. {better} is better. Where the curves "
        "coincide, the rules rank rows alike and differ only in where they cut."
    )


def score_table(comparison: "PenaltyComparison") -> pd.DataFrame:
    """Return each choice's penalties and scores as text, with the figure that decides last."""
    pairs = [(rule, f"{rule}, tuned") for rule in comparison.rules]
    return pd.DataFrame(_row(comparison, comparison.choices[n]) for pair in pairs for n in pair)


def _row(comparison: "PenaltyComparison", choice: Candidate) -> dict[str, str]:
    model, counts = comparison.rules[choice.rule].model, choice.confusion
    row = {"Rule": choice.name, "C+": f"{model.C_pos_:.3g}", "C−": f"{model.C_neg_:.3g}"}
    row["Cut-off"] = f"{choice.cut_off:.3g}"
    scores = {name: f"{getattr(counts, score):.3f}" for score, name in SCORE_NAMES.items()}
    if comparison.miss_cost is None:
        if (deviation := choice.deviation("f1")) is not None:
            scores["F1"] += f" ±{deviation:.3f}"
        return row | scores
    row |= {"F1": scores["F1"], "Missed": f"{counts.fn:,}", "False alarms": f"{counts.fp:,}"}
    return row | {"Cost": shown(counts, comparison.miss_cost)}


def as_text(table: pd.DataFrame) -> str:
    width = table["Rule"].str.len().max()
    names = {"Rule": "Rule".ljust(width)} | {name: f" {name}" for name in table.columns[1:]}
    padded = table.assign(Rule=table["Rule"].str.ljust(width)).rename(columns=names)
    return padded.to_string(index=False, col_space=6)


def snippet(comparison: "PenaltyComparison", new: NewRows | None = None) -> str:
    """Return a program that prints the same numbers, run in the folder of the user's files."""
    task, test = comparison.task, comparison.test
    lines = ["from pu_core import compare_penalties, make_task, read_table", ""]
    lines.append(task.python_source())
    arguments, read = ["task"], [task.table]
    if test:
        lines.append(f"test = task.on({_reading(test.table, 'test', read, lines)})")
        arguments.append("test")
    options = {name: getattr(comparison, name) for name in ("C", "miss_cost", "max_rows")}
    arguments += [f"{name}={value!r}" for name, value in options.items() if value]
    lines += [
        f"result = compare_penalties({', '.join(arguments)})",
        "print(result.to_frame().round(3).to_string())",
        "print(result.verdict)",
    ]
    if new:
        source = _reading(new.table, "new", read, lines)
        lines.append(f"rows = result.predict({source}, reasons=True)")
    return "\n".join(lines) + "\n"


def _reading(table: Table, role: str, read: list[Table], lines: list[str]) -> str:
    """Two uploads may share a name, but two files in one folder cannot."""
    if any(other.source == table.source and other.digest != table.digest for other in read):
        name = f"{role}-{table.name}"
        lines.append(f"# Two of the files have one name. Save the {role} file as {name!r}.")
        table = replace(table, source=repr(name))
    read.append(table)
    return table.python_source()
