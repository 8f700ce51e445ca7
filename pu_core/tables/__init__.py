"""From a person's file to a feature matrix.

``read_table`` goes from bytes to a grid of cells (``formats``), then finds the table in it and
types its columns (``reading``). ``make_task`` adds the label or a file of positives
(``labelling``), and its encoder makes the numbers (``encoding``).
"""

from pu_core.tables import migrations
from pu_core.tables.examples import EXAMPLES
from pu_core.tables.export import to_csv
from pu_core.tables.reading.read import read_table
from pu_core.tables.reading.table import Table
from pu_core.tables.task import Task, make_task

__all__ = ["EXAMPLES", "Table", "Task", "make_task", "read_table", "to_csv"]

migrations.alias_moved_modules()
