"""Migrations that open what earlier releases stored. Each is tested on files that they wrote.

Format 1 of the sheet of answers (c06bee6) needs none: its columns mean what they did. Format 2
(af412ad) and format 1 of the browser's answers have older stamps and keys.
"""

import hashlib
import sys
from typing import Any

import numpy as np
import pandas as pd
from pandas.util import hash_array

from pu_core.tables.encoding import encoder, text
from pu_core.tables.messages import quote
from pu_core.tables.task import Task

_OLD_STAMP = r"^(list|d[0-9a-f]{8})\.(\d{1,9})\.(\d{1,9})\.\d+\.(\d{1,9})\."
_COPY_BITS = 20  # An old key ends in the number of its row among those with its hash.


def alias_moved_modules() -> None:
    """Let pickle find the encoders under the module names that release c06bee6 wrote."""
    sys.modules |= {"pu_core.tables.encoder": encoder, "pu_core.tables.text": text}


def upgrade_sheet(ours: pd.DataFrame) -> pd.DataFrame:
    """Rewrite format 2's stamps as today's rounds and stamps, and drop their Bloom filter."""
    old = ours.pu_stamp.str.extract(_OLD_STAMP).dropna()
    stamps, draws = {}, {}
    for line, name, n_answered, n_candidates, n_drawn in old.itertuples():
        stamps[line] = f"t{(time := int(n_answered) + 1)}"
        if name != "list":
            draws[line] = f"draw-{time}-{n_answered}-{n_candidates}-{n_drawn}-0-0-{int(name, 16)}"
    # The stamps were hidden, so sorting may have parted them from their lines.
    rounds = pd.Series(draws, ours.index, str).ffill().bfill()
    rounds = rounds.where(ours.pu_chance != "", pd.Series("review", old.index))
    return ours.assign(
        pu_stamp=pd.Series(stamps, ours.index, str).fillna(ours.pu_stamp),
        pu_round=rounds.fillna(ours.pu_round),
    )


def upgrade_browser_answers(name: str, entries: dict[str, list[str]]) -> dict[str, list[Any]]:
    """Return what a browser kept for one table as today's lines, with the old keys and name."""
    columns = ["pu_checked", "pu_chance", "pu_round", "pu_stamp", "origin"]
    ours, lines = upgrade_sheet(pd.DataFrame(entries.values(), None, columns, str)), {}
    for key, (word, chance, round, stamp, origin) in zip(entries, ours.to_numpy(), strict=True):
        answer = {"no": 0, "yes": 1}.get(word)
        time = 0 if answer is None else int(stamp[1:] or 1)
        line = [answer, time, float(chance) if chance else None, ""]
        lines[f"{name} {key}.{origin} {round}"] = line
    return lines


def old_browser_name(task: Task) -> str:
    """Return the name under which a browser kept the answers for this label and these columns."""
    ways = [f"where {quote(task.label)} is {quote(task.positive)}"] if task.label else []
    ways += [f"listed in {quote(task.positives.name)}"] if task.positives else []
    about = repr([" or ".join(ways), sorted(task.table.their_columns)])
    return hashlib.sha256(about.encode()).hexdigest()[:16]


def find_old_keys(task: Task, keys: pd.Series, whole_row: Any, labelled: Any) -> np.ndarray:
    """Return the row that each old key names, or -1.

    Old keys ignore the order of a row's cells. One that fits rows with different ``whole_row``
    hashes holds only on the very table that it came from, and numbers ``labelled`` rows last.
    """
    parts = keys.str.extract(r"^r([0-3][0-9a-f]{15})(?:\.(\w+))?$")
    if parts[0].isna().all():
        return np.full(len(keys), -1)
    order = np.argsort(np.isin(np.arange(len(whole_row)), labelled), kind="stable")
    hashes = pd.Series(_old_hashes(task)[order])
    numbered = pd.Index(hashes + 1 + hashes.groupby(hashes).cumcount())
    found = numbered.get_indexer([int(digits, 16) for digits in parts[0].fillna("0")])
    is_clear = pd.Series(whole_row[order]).groupby(hashes).transform("nunique").to_numpy() == 1
    is_sure = is_clear[found] | (parts[1] == task.table.digest[:8])
    return np.where((found >= 0) & is_sure, order[found], -1)


def _old_hashes(task: Task) -> np.ndarray:
    table, columns = task.table, {column.name: column for column in task.table.columns}
    key = task.key or next((name for name in columns if columns[name].kind == "id"), None)
    names = [name for name in table.their_columns if name != task.label][:100]
    salt, total = hash_array(np.array([None], object)), np.zeros(table.n_rows, np.uint64)
    for name in dict.fromkeys(filter(None, [*names, key])):
        if name in columns and columns[name].kind in ("number", "date"):
            values = pd.Series(columns[name].values)
            values = (values.where(values % 1 == 0, values.astype("float32")) + 0.0).fillna(np.inf)
        else:
            values = table.written(name).fillna("").str.strip().str.casefold()
            values = values.str.replace(r"^0+(\d+)$", r"\1", regex=True)
        total += hash_array(pd.util.hash_pandas_object(values, index=False).to_numpy() ^ salt)
    return (total >> (_COPY_BITS + 2) << _COPY_BITS).astype(np.int64)
