"""Find the row that names the columns."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pyarrow as pa

from pu_core.tables.reading.dates import read_dates
from pu_core.tables.reading.numerals import read_numbers

#: Enough rows to see what each column usually holds.
TOP_ROWS = 200
_MOST_COLUMNS = 60
_BRACKETS = "(", "[", "{"
_PLACEHOLDER = re.compile(r"(Open-Ended )?Response")


class TopRows:
    """The first non-empty rows of a grid, with each cell classed as a value, a word or blank.

    A value is a number or a date. ``typed`` marks the columns of values, and ``full`` the rows
    with enough cells to be data or a header. ``values`` and ``words`` count each row's cells of
    that class in the typed columns.
    """

    def __init__(self, rows: list[list[str]]) -> None:
        cells = np.array(rows, dtype=object)
        cells = cells[:, (cells != "").any(axis=0)]
        if cells.shape[1] > _MOST_COLUMNS:
            cells = np.hstack([cells[:, : _MOST_COLUMNS // 2], cells[:, -_MOST_COLUMNS // 2 :]])
        flat = pa.array(cells.ravel(), pa.string())
        numbers = read_numbers(flat)
        self.cells = cells
        self.numbers = numbers.values(False).reshape(cells.shape)
        value = numbers.readable
        value[~value] = read_dates(flat.filter(~value)).readable
        self.value = value.reshape(cells.shape)
        self.word = ~self.value & ~numbers.blank.reshape(cells.shape)
        # The lower half of the wide rows is taken to be data, and shows where values belong.
        filled = (cells != "").sum(axis=1)
        wide = np.flatnonzero(filled > filled.max() / 2)
        self.body = slice(max(int(wide[len(wide) // 2]), len(cells) // 2), None)
        self.typed = self.value[self.body].sum(axis=0) > 2 * self.word[self.body].sum(axis=0)
        self.values, self.words = (a[:, self.typed].sum(axis=1) for a in (self.value, self.word))
        usual = np.median(filled[self.body])
        self.full = filled >= max(min(2, usual), usual / 2)

    def find(self) -> tuple[int | None, int]:
        """Return the header's position, if there is one, and that of the first row of data."""
        first_full = int(self.full.argmax())
        # "Year,2024" above the header looks like data, so ask for a run of such rows.
        data = self.full & (self.values > 0) & (self.words == 0)
        start = next((i for i in range(len(data)) if data[i : i + 5].all()), self.body.start)
        naming = [i for i in range(start) if self._names_value_columns(i)]
        # Under a whole row of names, a row with both words and values is data with a slip in it.
        whole = [i for i in naming if self.word[i, self.typed].all() and self.full[i]]
        later = [i for i in naming if whole and i > whole[0]]
        slips = [i for i in later if self.value[i].any() or self._like_those_below(i)]
        if naming := [i for i in naming if i not in slips]:
            header = max(naming, key=self._score_as_header)
            # A lone word over the first column is a title; over a later one, a name.
            if self.full[header] or (self.cells.shape[1] == 2 and not self.cells[header, 0]):
                return header, self.data_after(header)
        if self._is_numbered_header(first_full) or self._is_unlike_data(first_full):
            return first_full, self.data_after(first_full)
        return None, int(np.argmax(self.full | (self.values > 0)))

    def like_data(self, i: int, header: int | None) -> bool:
        """Whether a row that was passed over could be a case, and is not plainly a heading."""
        if header is not None and i > header:
            could = self.word[i, ~self.typed].any()
        else:
            could = self.full[i] and self.words[i] <= self.values[i]
        marked = any(_PLACEHOLDER.fullmatch(c) or c.startswith(_BRACKETS) for c in self.cells[i])
        return bool(could) and not marked and not self._is_ruled_line(i)

    def is_doubtful(self, header: int | None) -> bool:
        """Whether the header has values like those below it, or data starts with strange words."""
        if header is None:
            first = int(self.full.argmax())
            alone = self.word[first] & self.typed & ~self.word[first + 1 :].any(axis=0)
            return bool(alone.any()) and not self._recurring(first).any()
        numbers, below = self.numbers[header], self.numbers[header + 1 :]
        within = (below <= numbers).any(axis=0) & (below >= numbers).any(axis=0)
        return bool((within & self.typed).any()) and not self._is_numbered_header(header)

    def data_after(self, header: int) -> int:
        """Skip units, a ruled line or a second row of names: words unlike those below them."""
        start = header + 1
        while start < min(header + 4, self.body.start) and self._is_subheading(start):
            start += 1
        return start

    def _is_subheading(self, i: int) -> bool:
        if self._is_ruled_line(i):
            return True
        if self.value[i].any() or self._like_those_below(i):
            return False
        # A survey tool writes "Response" or a question above answers that are never that.
        below = self.cells[i + 1 :, self.word[i] & ~self.typed].T
        repeats = [len(column) / len(set(column)) for column in below if any(column)]
        twice = len(set(self.cells[i, self.word[i]])) < self.word[i].sum()
        # Blanks are common in data, and a sign of a heading only under names that have some too.
        blank, gap = ((self.cells[row] == "").any() for row in (i, i - 1))
        least = 1 if twice or (blank and gap) else np.inf if blank else 10
        unlike = sum(r > least for r in repeats)
        return bool(self.words[i] or unlike >= 2 or any(map(_PLACEHOLDER.fullmatch, self.cells[i])))

    def _is_ruled_line(self, i: int) -> bool:
        return all(re.fullmatch(r":?[-=+]*:?", cell) for cell in self.cells[i])

    def _like_those_below(self, i: int) -> bool:
        """Whether a word of the row, or a code of its form such as C0123, is in a row of data."""
        forms = np.vectorize(lambda cell: re.sub(r"\d+", "0", cell), otypes=[object])
        data = self.cells[i + 1 :][self.value[i + 1 :].any(axis=1) | ~self.typed.any()]
        return bool((forms(data) == forms(self.cells[i]))[:, self.word[i] & ~self.typed].any())

    def _is_unlike_data(self, i: int) -> bool:
        """Whether a row has no values and mostly new words, or else words too unlikely for data."""
        recurring, chance = self._recurring(i), 1.0
        mostly_new = not len(recurring) or recurring.mean() < 0.5
        if mostly_new and self.word[i].any() and not self.values[i]:
            return True
        for j in np.flatnonzero(self.word[i]):
            cell, times = self.cells[i, j], Counter(self.cells[i + 1 :, j])
            if cell in times:
                return False
            # A new word is about as likely as one that stands only once (Good and Turing).
            has_digit = re.search(r"\d", cell)
            alike = [w for w in times if times[w] == 1 and (has_digit or not re.search(r"\d", w))]
            chance *= 1 if self.typed[j] else (len(alike) + 1) / (times.total() + 1)
        return chance < 0.01

    def _names_value_columns(self, i: int) -> bool:
        words, values = self.words[i], self.values[i]
        if words == 0 or (values and self._recurring(i).any()):
            return False
        numbers = self.numbers[i][~np.isnan(self.numbers[i])]
        # Beside rising numbers, as in "400,450,500,class", a word is a name if no other is below.
        alone = self.word[:, self.typed & self.word[i]].sum() == words
        return bool(words >= values or (alone and (numbers[1:] > numbers[:-1]).all()))

    def _score_as_header(self, i: int) -> tuple[int, int]:
        """Names are distinct words, and longer than units or codes such as X1."""
        names = {cell for cell in self.cells[i] if cell and not cell.startswith(_BRACKETS)}
        return len(names), sum(len(name) for name in names)

    def _is_numbered_header(self, i: int) -> bool:
        """Columns named by numbers: 0, 1, 2, or years, or wavelengths."""
        numeric = np.isfinite(self.numbers[i])
        row, below = self.numbers[i, numeric], self.numbers[i + 1 :, numeric]
        is_rising = len(row) >= 2 and (row[1:] > row[:-1]).all()
        if not is_rising or len(below) < 2 or self._recurring(i).any():
            return False
        named = self.word[i].any()
        if _counts_up(row) and (len(row) >= 3 or (named and row[0] > 1900)):
            return not any(map(_counts_up, below)) and not (below == row).any(axis=0).all()
        below = np.nan_to_num(below, posinf=0, neginf=0) / 4
        apart = np.abs(row / 4 - np.median(below, axis=0)) / 3 > np.ptp(below, axis=0)
        return bool((named or len(row) >= 3) and apart.all())

    def _recurring(self, i: int) -> np.ndarray:
        """For each column of words, whether row ``i``'s cell appears again below it."""
        columns = ~self.typed & (self.cells[i] != "")
        return (self.cells[i + 1 :, columns] == self.cells[i, columns]).any(axis=0)


def _counts_up(numbers: np.ndarray) -> bool:
    # A wide table's middle columns are not looked at, which leaves one jump.
    with np.errstate(all="ignore"):
        return bool((np.diff(numbers) == 1).mean() > 0.95)


def join_headings(rows: list[list[str]], upper_chosen: bool) -> list[str] | None:
    """Make one row of names from two, if the chosen one has gaps or repeats that the other mends.

    The upper row holds a question or a group, over the first of its columns.
    """
    upper, lower = rows
    chosen, other = (upper, lower) if upper_chosen else (lower, upper)
    times = Counter(chosen)
    weak = [not name or times[name] > 1 or bool(_PLACEHOLDER.fullmatch(name)) for name in chosen]
    mended = any(is_weak and name for is_weak, name in zip(weak, other, strict=True))
    if not mended or sum(map(bool, upper)) < 2:  # A lone cell is a title.
        return None
    names, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above or group
        if not below or _PLACEHOLDER.fullmatch(below):
            names.append(above)
        else:
            names.append(f"{group}: {below}" if group and lower.count(below) > 1 else below)
    return names


def name_columns(written: list[str]) -> list[str]:
    """Tidy names, call a nameless column ``column 3``, and a second ``x`` ``x (2)``."""
    tidy = [" ".join(unicodedata.normalize("NFC", name).split()) for name in written]
    tidy = [name or f"column {i}" for i, name in enumerate(tidy, 1)]
    taken, seen, names = set(tidy), Counter[str](), []
    for name in tidy:
        seen[name] += 1
        unique, n = name, seen[name]
        while seen[name] > 1 and unique in taken:
            unique, n = f"{name} ({n})", n + 1
        taken.add(unique)
        names.append(unique)
    return names
