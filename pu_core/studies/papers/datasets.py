"""The catalogue of data sets in data/papers/datasets.toml: their files, and how much is used."""

import tomllib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pu_core.plumbing.paths import DATA
from pu_core.studies.papers import files

CENSUS_SETS = ("a1a", "a2a", "a3a", "a4a")
WEB_SETS = ("w1a", "w2a", "w3a", "w4a")


class DatasetForm(NamedTuple):
    """One form that a data set may take: files below the data folder, and their reader.

    With ``positive``, that class is set against the rest.
    """

    read: Callable[..., files.TrainTest]
    paths: Sequence[str] = ()
    urls: Sequence[str] = ()
    note: str = ""
    positive: int | None = None


class Plan(NamedTuple):
    """The sizes of PMPU's experiments on one data set. A pool is the unlabelled rows used."""

    ratios: Sequence[float] = (0.01, 0.03, 0.05, 0.1, 0.2)
    n_seeds: int = 3
    pool: int | None = None
    other_readings: bool = False
    classifier_ratios: Sequence[float] = (0.01, 0.05, 0.1)
    classifier_seeds: int = 3
    classifier_pool: int = 2500


class Dataset(NamedTuple):
    """``forms`` are tried in order. A set with none generates its own rows as it runs."""

    title: str
    forms: Sequence[DatasetForm]
    plan: Plan

    @property
    def needs_files(self) -> bool:
        return any(form.paths for form in self.forms)


def _dataset(entry: dict[str, Any]) -> Dataset:
    listed = entry.get("forms", ())
    forms = [DatasetForm(**form | {"read": getattr(files, form["read"])}) for form in listed]
    return Dataset(entry["title"], forms, Plan(**entry.get("plan", {})))


_LISTED = tomllib.loads((DATA / "papers" / "datasets.toml").read_text(encoding="utf-8"))
CATALOGUE = {
    paper: {name: _dataset(entry) for name, entry in sets.items()}
    for paper, sets in _LISTED.items()
}
