"""Margin-based PU learning and density-based SVM penalties.

The modules at this level are the small core: the two papers' estimators, their baseline and their
toy problems. The folders hold the solvers, the work on tables and the command. The names in
``__all__`` are the public API, and submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pu_core.plumbing.version import VERSION

if TYPE_CHECKING:
    from pu_core.elkan_noto import ElkanNoto as ElkanNoto
    from pu_core.errors import CollapseWarning as CollapseWarning
    from pu_core.errors import InputError as InputError
    from pu_core.errors import NoSpreadWarning as NoSpreadWarning
    from pu_core.errors import SwappedLabelsWarning as SwappedLabelsWarning
    from pu_core.penalty import PenaltySVC as PenaltySVC
    from pu_core.pmpu import PMPU as PMPU
    from pu_core.retraining import PMPURetrainer as PMPURetrainer
    from pu_core.scoring import pu_scorer as pu_scorer
    from pu_core.shapes import NeighbourVote as NeighbourVote
    from pu_core.shapes import make_shapes as make_shapes
    from pu_core.studies.find import Findings as Findings
    from pu_core.studies.find import find_positives as find_positives
    from pu_core.studies.penalties.compare import PenaltyComparison as PenaltyComparison
    from pu_core.studies.penalties.compare import compare_penalties as compare_penalties
    from pu_core.studies.penalties.weak_spots import WeakSpot as WeakSpot
    from pu_core.studies.your_margin.compare import MethodComparison as MethodComparison
    from pu_core.studies.your_margin.compare import compare_pu_methods as compare_pu_methods
    from pu_core.studies.your_margin.rounds import retrain_pmpu as retrain_pmpu
    from pu_core.tables import Table as Table
    from pu_core.tables import Task as Task
    from pu_core.tables import make_task as make_task
    from pu_core.tables import read_table as read_table
    from pu_core.toys import make_gaussian as make_gaussian
    from pu_core.toys import make_truncated_gaussian as make_truncated_gaussian

__version__ = VERSION

# Each name is imported on first use, so that `pu-lab --help` does not wait for scikit-learn.
_EXPORTS = {
    "elkan_noto": ["ElkanNoto"],
    "errors": ["CollapseWarning", "InputError", "NoSpreadWarning", "SwappedLabelsWarning"],
    "penalty": ["PenaltySVC"],
    "pmpu": ["PMPU"],
    "retraining": ["PMPURetrainer"],
    "scoring": ["pu_scorer"],
    "shapes": ["NeighbourVote", "make_shapes"],
    "studies.find": ["Findings", "find_positives"],
    "studies.penalties.compare": ["PenaltyComparison", "compare_penalties"],
    "studies.penalties.weak_spots": ["WeakSpot"],
    "studies.your_margin.compare": ["MethodComparison", "compare_pu_methods"],
    "studies.your_margin.rounds": ["retrain_pmpu"],
    "tables": ["Table", "Task", "make_task", "read_table"],
    "toys": ["make_gaussian", "make_truncated_gaussian"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
