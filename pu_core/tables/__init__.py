"""From a person's file to a feature matrix.

``read_table`` (``reading``) goes from bytes to a grid of cells (``formats``), finds the table in it
(``layout``, ``header``) and types its columns (``conventions``, ``columns``).
``make_task`` adds the label (``outcomes``, from ``labels`` and ``proposals``) or a file of
``positives``, and its encoder makes the numbers (``encoder``, ``text``).
"""

from pu_core.tables.examples import EXAMPLES
from pu_core.tables.export import to_csv
from pu_core.tables.reading import read_table
from pu_core.tables.table import Table
from pu_core.tables.task import Task, make_task

__all__ = ["EXAMPLES", "Table", "Task", "make_task", "read_table", "to_csv"]
