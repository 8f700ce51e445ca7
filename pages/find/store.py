"""A visitor's answers on all their tables, in the form that the browser keeps too.

Copies are merged, never overwritten: the later line under each key stands, and the copy that has
forgotten more often replaces the other. ``answers.js`` merges in the same way.
"""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pu_core.studies.find import answers
from pu_core.studies.find.sheet import write_sheet
from pu_core.tables import Task, migrations

_STORED = ["answer", "time", "chance", "source"]


@dataclass(eq=False)
class Store:
    """Answers, keys and the names of columns. It holds no cell."""

    epoch: int = 0  # how often answers were forgotten
    # By a table's name here, the identifier and then the other columns that its keys are made of.
    tables: dict[str, list[str]] = field(default_factory=dict)
    # "TABLE KEY ROUND": [answer, time, chance, source]
    lines: dict[str, list[Any]] = field(default_factory=dict)

    def merge(self, other: "Store") -> bool:
        """Take in another copy, and say whether that changed anything."""
        if other.epoch < self.epoch:
            return False
        before = self.epoch, dict(self.lines)
        if other.epoch > self.epoch:
            self.epoch, self.tables, self.lines = other.epoch, {}, {}
        self.tables |= other.tables
        for key, line in other.lines.items():
            if key not in self.lines or line[1] > self.lines[key][1]:
                self.lines[key] = line
        return before != (self.epoch, self.lines)

    def part(self, task: Task, lines: pd.DataFrame) -> "Store":
        """Return some lines of this task as a copy to merge, with one key for each."""
        columns = answers.key_columns(task)
        name = f"{_question(task)}.{_digest(columns)}"
        keys = answers.keys_of(task, lines)
        values = lines[_STORED].astype(object).where(lines.notna(), None).to_numpy().tolist()
        names = (f"{name} {key} {round}" for key, round in zip(keys, lines["round"], strict=True))
        return Store(self.epoch, {name: columns}, dict(zip(names, values, strict=True)))

    def add_sheet(self, task: Task, lines: pd.DataFrame) -> int:
        """Take a sheet's lines, and return how many of its answers give way to later ones."""
        known = self.answers(task)
        lines = lines.fillna({"time": answers.next_time(known)})
        before = known[known.row >= 0].set_index("row").reindex(lines.row).set_axis(lines.index)
        differs = lines.answer.notna() & (lines.answer != before.answer)
        # A sheet that comes again with a correction has the same time, and must still stand.
        lines.loc[differs & (lines.time == before.time // 1), "time"] = before.time + 0.001
        self.merge(self.part(task, lines))
        return int(np.sum(differs & (lines.time < before.time)))

    def answers(self, task: Task) -> pd.DataFrame:
        """Return the latest answers to this task's question, on this version of its table."""
        parts = []
        for name in self._names_for(task):
            kept = {k: line for k, line in self.lines.items() if k.startswith(f"{name} ")}
            records = [[*key.split(" ", 2)[1:], *line] for key, line in kept.items()]
            stored = pd.DataFrame(records, columns=["key", "round", *_STORED], dtype=object)
            rows = answers.find_keys(task, stored.key, self.tables[name])
            lines = answers.make_answers(rows, **stored)
            parts.append(lines := lines.dropna(subset=["answer", "chance"], how="all"))
            if self.tables[name] == [""]:  # Move an old release's answers to today's keys.
                found = lines[lines.row >= 0]
                self.merge(self.part(task, found))
                for key in np.array(list(kept))[found.index]:
                    self.lines[key] = [None, kept[key][1] + 1, None, ""]
        return answers.latest(*parts)

    def sheet(self, task: Task, first: pd.DataFrame) -> pd.DataFrame:
        """Return one sheet with some blank lines ``first``, and then every other answer."""
        known = self.answers(task)
        lines = answers.latest(first, known)
        lines["turn"] = lines.row.map(pd.Series(range(len(first)), first.row))
        lines = lines.dropna(subset=["turn", "answer", "chance"], how="all")
        return write_sheet(task, lines.sort_values("turn", kind="stable"), answers.next_time(known))

    def forget(self, task: Task | None) -> "Store":
        """Drop the answers on this task's table, or on all tables, and return what undoes that."""
        names = self._names_for(task) if task else list(self.tables)
        keys = [key for key in self.lines if key.partition(" ")[0] in names]
        self.epoch += 1
        tables, lines = {n: self.tables.pop(n) for n in names}, {k: self.lines.pop(k) for k in keys}
        return Store(self.epoch, tables, lines)

    def upgraded(self, old: dict[str, dict[str, list[str]]]) -> "Store":
        """Return the answers that an earlier release left in the browser, as a copy to merge."""
        store = Store(self.epoch, {name: [""] for name in old.keys() - self.tables.keys()})
        for name in store.tables:
            store.lines |= migrations.upgrade_browser_answers(name, old[name])
        return store

    def _names_for(self, task: Task) -> list[str]:
        """Name the tables that ask the same question, and have mostly the same columns."""
        columns, question = {"", *task.table.their_columns}, _question(task)
        return [
            name
            for name, theirs in self.tables.items()
            if name == migrations.old_browser_name(task)
            or (name.startswith(f"{question}.") and np.isin(theirs, list(columns)).mean() > 0.5)
        ]


def _question(task: Task) -> str:
    return _digest([task.label, task.positive] if task.label else [])


def _digest(parts: Any) -> str:
    return hashlib.sha256(repr([*map(str, parts)]).encode()).hexdigest()[:8]
