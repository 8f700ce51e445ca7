"""Run a paper's experiments on one data set, through joblib."""

import platform
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

from joblib import Parallel

from pu_core.plumbing.progress import Progress
from pu_core.plumbing.version import VERSION
from pu_core.studies.papers import density, pmpu, theory
from pu_core.studies.papers.datasets import CATALOGUE
from pu_core.studies.papers.results import Record


def quick_names(paper: str) -> list[str]:
    """Return the data sets that need no files."""
    return [name for name, dataset in CATALOGUE[paper].items() if not dataset.lacks_files()]


def run_dataset(
    paper: str, name: str, folder: Path | None = None, progress: Progress = lambda share: None
) -> Record:
    """Return the record of one data set. Its runs go where ``joblib.parallel_config`` says."""
    record, jobs = prepare(paper, name, folder)
    runs = []
    with warnings.catch_warnings():
        # The far end of the grid of C may not converge; it is then judged as it stands.
        warnings.filterwarnings("ignore", "Liblinear failed to converge")
        for run in Parallel(return_as="generator")(jobs):
            runs.append(run)
            progress(len(runs) / len(jobs))
    if CATALOGUE[paper][name].forms:
        record["summary"] = density.summarise(runs) if paper == "density" else pmpu.summarise(runs)
    return record | {"runs": runs}


def prepare(paper: str, name: str, folder: Path | None) -> tuple[Record, list[Any]]:
    """Return what describes a data set's runs, and a joblib job for each, in the stored order."""
    dataset = CATALOGUE[paper][name]
    versions = {"python": platform.python_version(), "pu-lab": VERSION}
    versions |= {library: version(library) for library in ("numpy", "scipy", "scikit-learn")}
    record: Record = {"title": dataset.title, "versions": versions}
    if not dataset.forms:
        return record | {"seeds": [*range(theory.N_SEEDS)], "notes": [theory.NOTE]}, theory.jobs()
    form, plan = dataset.forms_in(folder)[0], dataset.plan
    data, notes = form.load(folder), [form.note] if form.note else []
    record["size"] = {
        "train": len(data.y_train),
        "test": len(data.y_test),
        "features": data.X_train.shape[1],
        "classes": int(data.y_train.max()) + 1,
    }
    if paper == "density":
        record["size"]["test_positives"] = int(sum(data.y_test == 1))
        return record | {"seeds": [], "notes": notes}, density.jobs(data)
    notes += pmpu.reductions(plan, len(data.y_train))
    record |= {"seeds": [*range(plan.n_seeds)], "notes": notes, "departures": [*pmpu.DEPARTURES]}
    return record, pmpu.jobs(data, plan)
