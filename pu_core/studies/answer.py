"""What a study hands over. The page, the command, the report and the notebook each render it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from pu_core.studies.scored import ScoredRows, named_after
from pu_core.tables import to_csv
from pu_core.tables.messages import Note

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True)
class Download:
    """A file that is made only when it is asked for. All but the main ones are folded away."""

    label: str
    file_name: str
    make: Callable[[], bytes]
    main: bool = False


@dataclass(frozen=True)
class LivePicture:
    """The interactive picture of an answer, for a report, a lesson or a notebook to replay.

    ``name`` is the folder in ``pages/`` that holds its HTML, CSS and script. ``data(cells)``
    returns the JSON that the script draws, with every slider position fitted. Unless ``cells`` is
    true, it holds the cells of only the few rows that the picture lists by itself.
    """

    name: str
    data: Callable[[bool], Mapping[str, Any]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer:
    """All text is plain, and may hold the user's own. What is slow to make is a function."""

    title: str
    headline: str
    support: str  # the rest of the headline's paragraph
    notes: tuple[Note, ...]  # the warnings among them stand beside the headline
    details: tuple[str, ...]  # what follows from it
    basis: tuple[str, ...]  # what it rests on
    afterword: Callable[[], str] = str  # what is worked out only once the rest has been shown
    scores: pd.DataFrame | None = None  # text, with a name in the first column
    picture: LivePicture | None = None
    figure: Callable[[], "go.Figure"] | None = None  # a still chart, where there is no picture
    caption: str = ""
    rows: ScoredRows
    new_rows: ScoredRows | None = None
    code: str  # the Python that repeats it
    json: Callable[[], Mapping[str, Any]]
    downloads: tuple[Download, ...]
    finish: "Callable[[], Answer] | None" = None  # does the slow work that is still to come

    def whole(self) -> "Answer":
        """Return the answer with nothing left to come, for a file that is passed on."""
        return self.finish() if self.finish else self

    @property
    def lead(self) -> str:
        return f"{self.headline} {self.support}".strip()

    @property
    def warnings(self) -> tuple[Note, ...]:
        return tuple(dict.fromkeys(note for note in self._all_notes if note.warning))

    @property
    def remarks(self) -> tuple[Note, ...]:
        return tuple(dict.fromkeys(note for note in self._all_notes if not note.warning))

    @property
    def _all_notes(self) -> tuple[Note, ...]:
        return (*self.notes, *(self.new_rows.notes if self.new_rows else ()))


def csv_of(make_frame: Callable[..., pd.DataFrame], *arguments: Any, **keywords: Any) -> bytes:
    """Make a frame and write it, for a `Download` to call."""
    return to_csv(make_frame(*arguments, **keywords))


def rows_download(rows: ScoredRows, ending: str = "scored.csv") -> Download:
    label = f"Download all {rows.table.n_rows:,} rows, scored"
    make = partial(csv_of, rows.to_frame, reasons=True)
    return Download(label, named_after(rows.table, ending), make, main=True)
