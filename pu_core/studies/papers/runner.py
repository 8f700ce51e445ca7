"""Run a paper's experiments on one data set, through joblib."""

import platform
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel

from pu_core.errors import InputError
from pu_core.studies.papers import density, loading, pmpu, theory
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.results import Record

Progress = Callable[[int, int], object]


def quick_names(paper: str) -> list[str]:
    """Return the data sets that need no files."""
    return [name for name, dataset in CATALOGUE[paper].items() if not dataset.needs_files]


def run_dataset(
    paper: str, name: str, folder: Path | None = None, progress: Progress = lambda done, total: None
) -> Record:
    """Return the record of one data set, calling ``progress(done, total)`` as its runs finish.

    The runs go wherever ``joblib.parallel_config`` sends them: by default, this process.
    """
    record, jobs = prepare(paper, name, folder)
    runs: list[dict[str, Any]] = []
    progress(0, len(jobs))
    for run in Parallel(return_as="generator")(jobs):
        runs.append(run)
        progress(len(runs), len(jobs))
    if CATALOGUE[paper][name].sources:
        record["summary"] = density.summarise(runs) if paper == "density" else pmpu.summarise(runs)
    return record | {"runs": runs}


def prepare(paper: str, name: str, folder: Path | None) -> tuple[Record, list[Any]]:
    """Return what describes a data set's runs, and a joblib job for each, in the stored order."""
    dataset = CATALOGUE[paper][name]
    record: Record = {"title": dataset.title, "versions": _versions()}
    if not dataset.sources:
        return record | {
            "seeds": list(range(theory.N_SEEDS)),
            "notes": [theory.NOTE],
        }, theory.jobs()

    source = loading.locate(dataset, folder)
    if source is None:
        raise missing_files(paper, name)
    split = loading.load(source, folder)
    record["size"] = {
        "train": len(split.y_train),
        "test": len(split.y_test),
        "features": split.X_train.shape[1],
        "classes": int(split.y_train.max()) + 1,
    }
    notes = [source.note] if source.note else []
    if paper == "density":
        record["size"]["test_positives"] = int(np.sum(split.y_test == 1))
        return record | {"seeds": [], "notes": notes}, density.jobs(split)
    return record | {
        "seeds": list(range(dataset.plan.n_seeds)),
        "notes": notes + pmpu.reductions(dataset.plan, len(split.y_train)),
        "departures": list(pmpu.DEPARTURES),
    }, pmpu.jobs(split, dataset.plan)


def missing_files(paper: str, name: str) -> InputError:
    dataset = CATALOGUE[paper][name]
    fetch = ", or add --download" if any(source.urls for source in dataset.sources) else ""
    return InputError(
        f"{name} needs {loading.wanted_files(dataset)}. Put that in the --data folder{fetch}."
    )


def _versions() -> dict[str, str]:
    packages = ("pu-lab", "numpy", "scipy", "scikit-learn")
    return {"python": platform.python_version()} | {name: version(name) for name in packages}
