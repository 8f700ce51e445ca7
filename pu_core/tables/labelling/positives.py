"""Find the rows of a separate file of positives in the table."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pu_core.tables.labelling.matching import features_of, match_columns, match_names, pair_names
from pu_core.tables.labelling.outcomes import Outcomes
from pu_core.tables.labelling.selection import Selection
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
from pu_core.tables.reading.columns import Column, fold
from pu_core.tables.reading.read import read_table
from pu_core.tables.reading.table import Table

_WHAT = "The file of positives"
_KEYS_SEEN = 5_000


def rows_with_positives(
    table: Table, outcomes: Outcomes, selection: Selection, positives: Table | None, key: str | None
) -> tuple[Any, np.ndarray, np.ndarray]:
    """Return ``X``, ``y`` and ``rows``. Positives that the table lacks come last."""
    rows, y = outcomes.rows, outcomes.y
    if positives is None:
        return table.features(selection.columns(table), rows), y, rows
    listed, outside = _match(table, positives, table.column(key) if key else None, selection)
    X, y = table.features(selection.columns(table), rows), y | np.isin(rows, listed)
    if outside is not None:
        more = table.n_rows + np.arange(outside.shape[0])
        return _stacked(X, outside), np.r_[y, np.ones_like(more)], np.r_[rows, more]
    if not y.any():
        raise ChoiceError(f"{selection.notes[-1]} Check the key, and the files.", "key")
    return X, y, rows


def _match(
    table: Table, positives: Table, key: Column | None, selection: Selection
) -> tuple[np.ndarray, Any]:
    """Return the listed rows of the table, and the features of the other positives, or None.

    They are matched by ``key``, or else by all the columns that the files share.
    """
    used, notes = selection.columns(table), selection.notes
    other, theirs, on_reading = _read_like(table, positives, key)
    notes += on_reading
    if key:
        rows, found = _by_key(table, key, other, theirs[key.name])
    else:
        rows, found = _by_columns(table, other, theirs, used, notes)
    by = quote(key.name) if key else f"the {count(len(theirs), 'column')} in both files"
    text = (
        f"Matched {found.sum():,} of {count(len(found), 'positive')} to "
        f"{count(len(rows), 'row')} of the table, by {by}."
    )
    ids = [key] if key else [c for c in table.columns if c.kind == "id" and c.name in theirs]
    if cut := [
        c.name
        for c in ids
        if _was_rounded(table.written(c.name), other.written(theirs[c.name].name))
    ]:
        text += (
            f" A spreadsheet seems to have cut the long numbers in {listing(cut)} to 15 digits or "
            "fewer, so they may name the wrong rows, or none. Export them again, as text."
        )
    if found.all():
        notes.append(Note(text, "key", bool(cut)))
        return rows, None
    lacking = [column.name for column in used if column.name not in theirs]
    if lacking and (found.mean() >= 0.5 or len(lacking) == len(used)):
        text += f" The rest are left out, as their file lacks {listing(lacking, 3)}."
        notes.append(Note(text, "key", warning=True))
        return rows, None
    notes.append(
        Note(f"{text} The rest serve as examples only.", "key", bool(cut) or not found.any())
    )
    if lacking:
        # Left blank, they would mark the positives.
        text = f"Not used: {listing(lacking)}, which the file of positives lacks."
        notes.append(Note(text, warning=True))
        selection.drop(dict.fromkeys(lacking, "not in the file of positives"))
    columns = {column.name: theirs[column.name] for column in used if column.name in theirs}
    return rows, features_of(other, columns, np.flatnonzero(~found))


def propose_key(table: Table, positives: Table | None) -> str | None:
    """A bare list holds keys: those of the column that it names, or else matches best."""
    if positives is None or not _is_list(table, positives):
        return None
    name = fold(positives.columns[0].name)
    named = [c for c in table.columns if any(positives.headings) and fold(c.name) == name]
    ids = [column for column in table.columns if column.kind == "id"]
    matches = {c: _listed_keys(table, c, positives)[1] for c in named or ids or table.columns[:1]}
    best = max(matches, key=lambda column: matches[column])
    return best.name if matches[best] or len(positives.columns) == 1 else None


def _is_list(table: Table, positives: Table) -> bool:
    """Whether a file has only keys, or keys and scores, and not the table's own columns."""
    n = len(positives.columns)
    is_narrow = n <= 3 and n < len(table.columns) - 1 and len(table.label_columns) > 1
    shared = pair_names(table.their_columns, [name for name in positives.headings if name])
    return n == 1 or (is_narrow and not shared)


def _listed_keys(table: Table, key: Column, positives: Table) -> tuple[pd.Series, int]:
    """Return the column of a list, or the part of its lines, with most keys, and how many."""
    ours, parts = _normalised(table.written(key.name)), []
    for column, heading in zip(positives.columns, positives.headings, strict=True):
        cells = pd.concat([pd.Series([heading], dtype="str"), positives.written(column.name)])
        parts += [cells, *(cells.str.replace(end, "", regex=True) for end in (r"\s.*", r"\s+\S+$"))]
    cells = max(parts, key=lambda part: _paired(ours, _normalised(part))[1].sum())
    found = _paired(ours, _normalised(cells))[1]
    # A list may have no header, so that its first key was taken for one.
    return cells if found[0] else cells[1:], found.sum()


def _was_rounded(ours: pd.Series, theirs: pd.Series) -> bool:
    """Whether one file's long keys are rounded, or both files' are and some are now alike."""

    def rounded(keys: pd.Series) -> bool:
        long = keys[keys.str.fullmatch(r"\s*([1-9]\d{15,}|\d[.,]?\d*[eE]\+\d\d)\s*")]
        return len(long) >= 3 and long.str.fullmatch(r"\s*(\d{15}0+\s*|.*\+.*)").mean() > 0.9

    cut = [rounded(keys[:_KEYS_SEEN]) for keys in (ours, theirs)]
    return ours.duplicated().any() if all(cut) else any(cut)


def _read_like(
    table: Table, positives: Table, key: Column | None
) -> tuple[Table, dict[str, Column], list[Note]]:
    if key and _is_list(table, positives):
        keys = _listed_keys(table, key, positives)[0].to_frame(key.name).reset_index(drop=True)
        other = read_table(keys, positives.name)
        other = other.read_like(table, {other.columns[0].name: key.name})
        return other, {key.name: other.columns[0]}, []
    names = match_names(table, positives.aligned(table), "", _WHAT)
    shared = names if table.grid.matrix is not None else names.keys() & table.their_columns
    if not shared or (key and key.name not in shared):
        lack = f"has no column {quote(key.name)}" if key else "shares no column with the table"
        raise ChoiceError(f"{_WHAT} {lack}. Give the key one name in both files.", "key")
    other, theirs, notes = match_columns(
        table, positives, "", [n for n in names if n in shared], _WHAT
    )
    return other, theirs, [Note(f"Positives: {n}", warning=True) for n in notes if n.warning]


def _by_key(
    table: Table, key: Column, other: Table, theirs: Column
) -> tuple[np.ndarray, np.ndarray]:
    """Return the matched rows of the table, and which positives were found."""
    written, listed = (t.written(c.name).str.strip() for t, c in ((table, key), (other, theirs)))
    # Keys that differ only in case or zeros may be different keys, so exact matches come first.
    rows, found = _paired(written, listed.replace("", None))
    if not found.all():
        ours, loose = _comparable(table, key, other, theirs)
        more, found[~found] = _paired(ours, loose[~found])
        rows = np.union1d(rows, more)
    return rows, found


def _by_columns(
    table: Table, other: Table, theirs: dict[str, Column], used: list[Column], notes: list[Note]
) -> tuple[np.ndarray, np.ndarray]:
    hashes, n = _hashes(table, other, theirs, used), table.n_rows
    ids = [column.name for column in table.columns if column.kind == "id" and column.name in hashes]
    whole = np.sum(list(hashes.values()), axis=0)
    rows, found = _paired(whole[:n], whole[n:])
    if len(rows) > found.sum() and any(column.name not in theirs for column in used):
        raise ChoiceError(
            f"The files share only {listing(list(theirs))}, which does not tell the table's rows "
            "apart. Choose a key, or add the other columns to the file of positives.",
            "key",
        )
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
            doubts.append(
                f"Matched {count(also.sum(), 'row')} in spite of differing in {quote(name)}."
            )
            ids = [other for other in ids if other != name]
    for name in ids:
        if same := np.isin(hashes[name][n:][~found], hashes[name][:n]).sum():
            doubts.append(
                f"The table has the {quote(name)} of {count(same, 'positive')} that matched no "
                "row. If that column names the rows, make it the key."
            )
    notes += [Note(text, "key", warning=True) for text in doubts]
    return rows, found


def _hashes(
    table: Table, other: Table, theirs: dict[str, Column], used: list[Column]
) -> dict[str, np.ndarray]:
    """For each shared column, the table's cells and then the positives', to add up by row."""
    if any(column.values is None for column in used):
        # A LIBSVM row's label says nothing here, and its features sum to a signature.
        weights = np.random.default_rng(0).random(len(used))
        sums = [t.features(used, np.arange(t.n_rows)) @ weights for t in (table, other)]
        return {"": pd.util.hash_array(np.concatenate(sums))}
    hashes = {}
    for place, ours in enumerate(c for c in table.columns if c.name in theirs):
        codes, _ = pd.factorize(pd.concat(_comparable(table, ours, other, theirs[ours.name])))
        hashes[ours.name] = pd.util.hash_array(codes + (place << 32))
    return hashes


def _paired(ours: Any, theirs: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return where in ``ours`` the shared values are, and which of ``theirs`` are shared."""
    ours, theirs = pd.Series(ours), pd.Series(theirs)
    rows = np.flatnonzero(ours.isin(theirs.dropna()))
    return rows, theirs.isin(ours.iloc[rows]).to_numpy(copy=True)


def _comparable(table: Table, ours: Column, other: Table, theirs: Column) -> list[pd.Series]:
    """Both files' cells, in a form that is equal however a file spells them."""
    if ours.kind in ("id", "text", "list"):
        return [_normalised(t.written(c.name)) for t, c in ((table, ours), (other, theirs))]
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
    return next(
        (d for d in range(1, 12) if np.allclose(values.round(d), values, 1e-12, 0, True)), 12
    )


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
