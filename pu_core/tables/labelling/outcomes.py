"""Which rows a label column makes positive, known negative or neither."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pu_core.tables.labelling import proposals
from pu_core.tables.labelling.labels import FEW_ROWS, Classes, classes_of
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
from pu_core.tables.reading.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes:
    """The label's part of a task. Without a label column, the names are empty."""

    rows: np.ndarray
    y: np.ndarray
    label: str = ""
    positive: str = ""
    blank: str = "negative"
    known_positive: str = ""  # A search's positive value: "yes", even where that is common.
    negative: str | None = None
    choices: dict[str, Any] = field(default_factory=lambda: {"label": ""})  # to read it again
    negatives: Any = ()  # Where the known negatives are in the table.
    notes: tuple[Note, ...] = ()
    search_notes: tuple[Note, ...] = ()  # What matters only to a search for hidden positives.


def read_label(
    table: Table,
    label: object,
    positive: object,
    negative: object,
    blank: str | None,
    has_file: bool,
) -> Outcomes:
    """Read the label, proposing what was not chosen. ``has_file`` means a file of positives."""
    notes: list[Note] = []
    if has_file and label is None and positive is None and negative is None:
        label, notes = proposals.propose_label_beside_file(table)
    if has_file and label == "":
        rows = np.arange(table.n_rows)
        return Outcomes(rows=rows, y=np.zeros_like(rows), notes=tuple(notes))
    if label in (None, ""):
        column, notes = proposals.propose_label(table, blank == "negative", positive)
    else:
        column = table.column(label, "label")
    if column not in table.label_columns:
        raise ChoiceError("A LIBSVM file's label is the first value in each row.", "label")
    name, classes = column.name, classes_of(table, column, positive, negative)
    given = None
    if negative not in (None, ""):
        given = proposals.find_value(name, classes, negative, "negative")
    chosen, said = proposals.choose_positive(name, classes, positive, given)
    # Blank labels are dropped, unless they are all there is beside the positives.
    has_one_value = len(classes.names) - len(classes.typos()) == 1
    blank = "negative" if has_file else blank or ("negative" if has_one_value else "drop")
    known_positive = classes.names[chosen]
    is_proposed = positive is None and negative is None and not has_file
    if is_proposed and _is_the_common_class(classes, chosen, blank):
        chosen = 1
        text = (
            f"Took {quote(classes.names[1])} as the positive value, since it is the rare class: "
            f"{classes.counts[0] / sum(classes.counts):.0%} of rows are {quote(known_positive)}."
        )
        said = [Note(text, "positive", warning=True, undo=known_positive)]
    notes += said
    rows, y = outcomes_of(name, classes, chosen, blank, notes)

    against, doubt = [] if given is None else [given], ""
    if negative is None:
        against, doubt = proposals.propose_negatives(classes, chosen)
    names = [classes.names[i] for i in against]
    negatives = np.flatnonzero(np.isin(classes.codes, against))
    took = f"Took {count(len(negatives), 'row')} marked {listing(names)} as known negatives."
    text = f"{took} {doubt}".strip() if names else doubt
    search_notes = [Note(text, "negative", bool(doubt))] if text else []
    if classes.as_blank:
        text = f"Took {listing(classes.as_blank)} in {quote(name)} as unlabelled."
        search_notes.append(Note(text))
    choices = {"label": name, "positive": classes.names[chosen]}
    if classes.blank or blank != "drop":
        choices["blank"] = blank
    if negative is not None:
        choices["negative"] = "".join(names)
    return Outcomes(
        rows=rows,
        y=y,
        label=name,
        positive=classes.names[chosen],
        blank=blank,
        known_positive=known_positive,
        negative=names[0] if names else None,
        choices=choices,
        negatives=negatives,
        notes=tuple(notes),
        search_notes=tuple(search_notes),
    )


def _is_the_common_class(classes: Classes, chosen: int, blank: str) -> bool:
    """Whether the chosen one of two classes is clearly the larger. Weights are for the other."""
    n_rows = sum(classes.counts) if blank == "drop" else len(classes.codes)
    has_rare_class = len(classes.counts) == 2 and classes.counts[1] >= FEW_ROWS
    return has_rare_class and chosen == 0 and classes.counts[0] > 0.6 * n_rows


def outcomes_of(
    label: str, classes: Classes, positive: int, blank: str, notes: list[Note]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that are kept and which of them are positive."""
    rows = np.flatnonzero(classes.codes >= 0) if blank == "drop" else np.arange(len(classes.codes))
    y = (classes.codes[rows] == positive).astype(int)
    if y.all():
        only = f"{quote(label)} has only one class, {quote(classes.names[positive])}"
        if classes.blank:
            raise ChoiceError(f"{only}, once blanks are dropped. Count them as negative.", "blank")
        raise ChoiceError(f"{only}. Add rows of another, or choose another label.", "label")
    if classes.blank:
        fate = "left out" if blank == "drop" else "counted as not known to be positive"
        words = f" (or {listing(classes.as_blank)})" if classes.as_blank else ""
        text = f"{count(classes.blank, 'row')} with a blank {quote(label)}{words}: {fate}."
        notes.append(Note(text, "blank", warning=blank == "drop"))
    return rows, y
