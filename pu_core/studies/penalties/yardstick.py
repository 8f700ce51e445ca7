# type: ignore
"""Former names that the page still uses."""

from dataclasses import replace

from pu_core.studies.penalties.tree_baseline import fit_trees  # noqa: F401
from pu_core.studies.penalties.words import tree_remark


def measure_up(decision, odds):
    return None, tree_remark(replace(decision, trees=odds))
