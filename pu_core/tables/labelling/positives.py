"""Find the rows of a separate file of positives in the table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pu_core.tables.copies import distinct_rows
from pu_core.tables.labelling.labels import Outcomes
from pu_core.tables.labelling.matching import features_of, match_columns, pair_names
from pu_core.tables.labelling.selection import Selection
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
from pu_core.tables.reading.read import read_table
from pu_core.tables.reading.table import Table

_WHAT = "The file of positives"


def rows_with_positives(
    outcomes: Outcomes, selection: Selection, positives: Table | None
) -> tuple[Any, np.ndarray, np.ndarray]:
    """Return ``X``, ``y`` and ``rows``. Positives that the table lacks come last."""
    table, rows, y, key = selection.table, outcomes.rows, outcomes.y, selection.choices.get("key")
    if positives is None:
        return features_of(table, selection.used, rows), y, rows
    other = _read_like(table, positives, key)
    selection.notes += [Note(f"Positives: {n}", warning=True) for n in other.notes if n.warning]
    listed, found = _by_key(table, other, key) if key else _by_columns(table, other, selection)
    y, rest = y | np.isin(rows, listed), np.flatnonzero(~found)
    by = quote(key) if key else f"the {count(len(other.columns), 'column')} in both files"
    text = f"Matched {found.sum():,} of {count(len(found), 'positive')}"
    text += f" to {count(len(listed), 'row')} of the table, by {by}."
    ids = [key] if key else [column.name for column in other.columns if column.kind == "id"]
    if cut := [name for name in ids if _was_rounded(table.written(name), other.written(name))]:
        text += f" A spreadsheet seems to have cut {listing(cut)} to 15 digits or fewer, so they"
        text += " may name the wrong rows, or none. Export those long numbers again, as text."
    shared = {column.name for column in other.columns}
    lacking = [name for name in selection.used if name not in shared] if len(rest) else []
    if lacking and (found.mean() >= 0.5 or lacking == selection.used):
        text += f" The rest are left out, as their file lacks {listing(lacking, 3)}."
        rest = rest[:0]
    elif len(rest):
        text += " The rest serve as examples only."
        if lacking:  # Left blank, they would mark the positives.
            text += f" Not used: {listing(lacking)}, which their file lacks."
            selection.drop(dict.fromkeys(lacking, "not in the file of positives"))
    if not (y.any() or len(rest)):
        raise ChoiceError(f"{text} Check the key, and the files.", "key")
    selection.notes.append(Note(text, "key", warning=bool(cut or lacking or not found.any())))
    X, more = features_of(table, selection.used, rows), table.n_rows + np.arange(len(rest))
    if len(rest):
        X = _stacked(X, features_of(other, selection.used, rest))
    return X, np.r_[y, np.ones_like(more)], np.r_[rows, more]


def propose_key(table: Table, positives: Table | None) -> str | None:
    """A bare list holds keys: those of the column that it names, or else matches best."""
    if positives is None or not _is_list(table, positives):
        return None
    named = pair_names(table.their_columns, positives.headings[:1])
    ids = [c.name for c in table.columns if c.kind == "id"] or [table.columns[0].name]
    matches = {name: _listed_keys(table, name, positives)[1] for name in named or ids}
    best = max(matches, key=lambda name: matches[name])
    return best if matches[best] or len(positives.columns) == 1 else None


def _is_list(table: Table, positives: Table) -> bool:
    """Whether a file has only keys, or keys and scores, and not the table's own columns."""
    n = len(positives.columns)
    is_narrow = n <= 3 and n < len(table.columns) - 1 and len(table.label_columns) > 1
    return n == 1 or (is_narrow and not pair_names(table.their_columns, positives.headings))


def _listed_keys(table: Table, key: str, positives: Table) -> tuple[pd.Series, int]:
    """Return the column of a list, or the part of its lines, with most keys, and how many."""
    ours, parts = _normalised(table.written(key)), []
    for column, heading in zip(positives.columns, positives.headings, strict=True):
        cells = pd.concat([pd.Series([heading], dtype="str"), positives.written(column.name)])
        parts += [cells, *(cells.str.replace(end, "", regex=True) for end in (r"\s.*", r"\s+\S+$"))]
    cells = max(parts, key=lambda part: _paired(ours, _normalised(part))[1].sum())
    found = _paired(ours, _normalised(cells))[1]
    # A list may have no header, so that its first key was taken for one.
    return cells if found[0] else cells[1:], found.sum()


def _was_rounded(ours: pd.Series, theirs: pd.Series) -> bool:
    """Whether one file's long keys are rounded, or both files' are and some are now alike."""
    cut = []
    for keys in ours[:5_000], theirs[:5_000]:
        long = keys[keys.str.fullmatch(r"\s*([1-9]\d{15,}|\d[.,]?\d*[eE]\+\d\d)\s*")]
        cut.append(len(long) >= 3 and long.str.fullmatch(r"\s*(\d{15}0+\s*|.*\+.*)").mean() > 0.9)
    return ours.duplicated().any() if all(cut) else any(cut)


def _read_like(table: Table, positives: Table, key: str | None) -> Table:
    """Return the columns of the table that the file of positives has too."""
    if key and _is_list(table, positives):
        keys = _listed_keys(table, key, positives)[0].to_frame(key).reset_index(drop=True)
        return replace(read_table(keys).read_like(table, {key: key}), notes=())
    other = match_columns(table, positives, "", None, _WHAT)
    added = {*table.grid.cells.column_names} - {*table.their_columns}
    shared = {column.name: column for column in other.columns if column.name not in added}
    if not shared or (key and key not in shared):
        lack = f"has no column {quote(key)}" if key else "shares no column with the table"
        raise ChoiceError(f"{_WHAT} {lack}. Give the key one name in both files.", "key")
    return replace(other, columns=tuple(shared[c.name] for c in table.columns if c.name in shared))


def _by_key(table: Table, other: Table, key: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the matched rows of the table, and which positives were found."""
    written, listed = (file.written(key).str.strip() for file in (table, other))
    # Keys that differ only in case or zeros may be different keys, so exact matches come first.
    rows, found = _paired(written, listed.replace("", None))
    if not found.all():
        ours, loose = _comparable(table, other, key)
        more, found[~found] = _paired(ours, loose[~found])
        rows = np.union1d(rows, more)
    return rows, found


def _by_columns(table: Table, other: Table, selection: Selection) -> tuple[np.ndarray, np.ndarray]:
    """Return what ``_by_key`` does, for rows that are alike in every shared column."""
    hashes, n = _hashes(table, other, selection.used), table.n_rows
    shared = [column.name for column in other.columns]
    ids = [column.name for column in other.columns if column.kind == "id"]
    whole = np.sum(list(hashes.values()), axis=0)
    rows, found = _paired(whole[:n], whole[n:])
    if len(rows) > found.sum() and not set(selection.used) <= set(shared):
        text = f"The files share only {listing(shared)}, which does not tell the table's rows apart"
        raise ChoiceError(f"{text}. Choose a key, or add the other columns to both.", "key")
    doubts = []
    if len(rows) > 1.5 * found.sum():
        # These are not copies of a record, but records that look alike: any of them will do.
        ranks = pd.Series(whole[rows]).groupby(whole[rows]).cumcount().to_numpy()
        rows = rows[ranks < pd.Series(whole[n:]).value_counts()[whole[rows]].to_numpy()]
        doubts.append("Many rows look alike, so the first stand for the positives. Choose a key.")

    # One column may have changed between the two exports, or number each file's rows afresh.
    for name in dict.fromkeys([*ids, *hashes] if len(hashes) > 3 else ids):
        if found.all():
            break
        rest = whole - hashes[name]
        more, also = _paired(rest[:n], rest[n:][~found])
        chance = 1 - len(pd.unique(rest[:n])) / n if also.any() else 1
        # The other columns must tell rows apart, and short of an ID, most rows must agree.
        least = max((3 if name in ids else 20) * chance, 0 if set(ids) - {name} else 0.5)
        if also.mean() > least:
            rows, found[~found] = np.union1d(rows, more), also
            doubts.append(f"Matched {count(also.sum(), 'row')} despite differing in {quote(name)}.")
            ids = [other for other in ids if other != name]
    for name in ids:
        if same := np.isin(hashes[name][n:][~found], hashes[name][:n]).sum():
            text = f"The table has the {quote(name)} of {count(same, 'positive')} that matched no"
            doubts.append(f"{text} row. If that column names the rows, make it the key.")
    selection.notes += [Note(text, "key", warning=True) for text in doubts]
    return rows, found


def _hashes(table: Table, other: Table, used: list[str]) -> dict[str, np.ndarray]:
    """For each shared column, the table's cells and then the positives', to add up by row."""
    if table.grid.matrix is not None:
        # A LIBSVM row's label says nothing here.
        both = [features_of(file, used, np.arange(file.n_rows)) for file in (table, other)]
        return {"": pd.util.hash_array(distinct_rows(_stacked(*both)))}
    hashes = {}
    for place, column in enumerate(other.columns):
        codes, _ = pd.factorize(pd.concat(_comparable(table, other, column.name)))
        hashes[column.name] = pd.util.hash_array(codes + (place << 32))
    return hashes


def _paired(ours: Any, theirs: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return where in ``ours`` the shared values are, and which of ``theirs`` are shared."""
    ours, theirs = pd.Series(ours), pd.Series(theirs)
    rows = np.flatnonzero(ours.isin(theirs.dropna()))
    return rows, theirs.isin(ours.iloc[rows]).to_numpy(copy=True)


def _comparable(table: Table, other: Table, name: str) -> list[pd.Series]:
    """Both files' cells, in a form that is equal however a file spells them."""
    ours, theirs = table.column(name), other.column(name)
    if ours.kind in ("id", "text", "list"):
        return [_normalised(file.written(name)) for file in (table, other)]
    if ours.kind == "category":
        values = (column.values for column in (ours, theirs))
        return [_normalised(pd.Series(v.categories, dtype="str")).reindex(v.codes) for v in values]
    # One file may hold fewer decimal places, or single precision.
    places = min(_decimal_places(ours.values), _decimal_places(theirs.values))
    cells, listed = (column.values.round(places) + 0.0 for column in (ours, theirs))
    known = pd.Index(cells).dropna().unique().sort_values()
    if len(known):
        near = known.to_numpy()[known.get_indexer(np.nan_to_num(listed), method="nearest")]
        listed = np.where(np.isclose(listed, near, 2e-7, 0) & (near % 1 != 0), near, listed)
    return [pd.Series(cells), pd.Series(listed)]


def _decimal_places(values: np.ndarray) -> int:
    enough = (d for d in range(1, 12) if np.allclose(values.round(d), values, 1e-12, 0, True))
    return next(enough, 12)


def _normalised(cells: pd.Series) -> pd.Series:
    """Fold case and spacing, and write 007, 7.0 and 7 alike, as a spreadsheet makes them."""
    text = cells.str.normalize("NFKC").str.lower().str.replace(r"\s+", " ", regex=True).str.strip()
    grouped = text.str.fullmatch(r"\d{1,3}([,' ]\d{3})+(\.0+)?")
    text = text.mask(grouped, text.str.replace(r"[,' ]", "", regex=True))
    return text.str.replace(r"^'?0*(\d+?)([.,]0{1,2})?$", r"\1", regex=True).replace("", None)


def _stacked(X: Any, outside: Any) -> Any:
    """The table's rows, then those of the positives that it lacks."""
    if sparse.issparse(X):
        return sparse.vstack([X, outside], format="csr")
    # The positives' categories are the table's, and then any that are new.
    kinds = {name: kind for name, kind in outside.dtypes.items() if kind == "category"}
    return pd.concat([X.astype(kinds), outside], ignore_index=True)
