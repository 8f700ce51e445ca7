"""Margin-based PU learning and density-based SVM penalties.

The names in ``__all__`` are the public API. Submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pu_core.elkan_noto import ElkanNoto
    from pu_core.errors import InputError
    from pu_core.penalty import PenaltySVC
    from pu_core.pmpu import PMPU
    from pu_core.retraining import PMPURetrainer
    from pu_core.scoring import pu_scorer
    from pu_core.shapes import NeighbourVote, make_shapes
    from pu_core.studies.find import find_positives
    from pu_core.studies.penalties.compare import compare_penalties
    from pu_core.studies.your_margin.rounds import retrain_pmpu
    from pu_core.tables import make_task, read_table
    from pu_core.toys import make_gaussian, make_truncated_gaussian

__version__ = "0.4.0"

# Each name is imported on first use, so that `pu-lab --help` does not wait for scikit-learn.
_HOMES = {
    "PMPU": "pmpu",
    "ElkanNoto": "elkan_noto",
    "InputError": "errors",
    "NeighbourVote": "shapes",
    "PMPURetrainer": "retraining",
    "PenaltySVC": "penalty",
    "compare_penalties": "studies.penalties.compare",
    "find_positives": "studies.find",
    "make_gaussian": "toys",
    "make_shapes": "shapes",
    "make_task": "tables",
    "make_truncated_gaussian": "toys",
    "pu_scorer": "scoring",
    "read_table": "tables",
    "retrain_pmpu": "studies.your_margin.rounds",
}

__all__ = [
    "PMPU",
    "ElkanNoto",
    "InputError",
    "NeighbourVote",
    "PMPURetrainer",
    "PenaltySVC",
    "compare_penalties",
    "find_positives",
    "make_gaussian",
    "make_shapes",
    "make_task",
    "make_truncated_gaussian",
    "pu_scorer",
    "read_table",
    "retrain_pmpu",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
