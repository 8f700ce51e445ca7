"""Read LIBSVM's sparse format: a label, then ``index:value`` pairs."""

import io
import re

import numpy as np
from scipy import sparse

from pu_core.errors import InputError
from pu_core.solvers.gram import as_matrix
from pu_core.tables import limits
from pu_core.tables.formats import delimited, files
from pu_core.tables.formats.grid import Choices, Grid, table_of
from pu_core.tables.messages import Note, quote

# Unscaled values get squared in the solver, which must not overflow.
_LARGEST = 1e100
_LINE = re.compile(
    rb"[-+]?[\d.]+(e[-+]?\d+)?(?P<more>(,\d+)*)(\s+qid:\d+)?(?P<pairs>(\s+\d+:[^\s:,;|]+)*)"
)


def _content(line: bytes) -> bytes:
    return line.partition(b"#")[0].strip()


def recognises(text: bytes) -> bool:
    lines = list(filter(None, map(_content, text[:200_000].splitlines()[:1000])))
    matches = list(filter(None, map(_LINE.fullmatch, lines)))
    with_pairs = sum(bool(match["pairs"]) for match in matches)
    # Without pairs, "1,2" is a row of a CSV file.
    fitting = sum(bool(match["pairs"] or not match["more"]) for match in matches)
    return with_pairs > 0 and fitting >= len(lines) / 2


def _lines(text: bytes) -> dict[int, bytes]:
    return {n: line for n, line in enumerate(text.splitlines(), 1) if _content(line)}


def read(text: bytes, choices: Choices) -> Grid:
    """The cells are the label and the rest of each line."""
    if choices.get("separator"):
        return delimited.read(text, choices)
    limits.check_shape(max(map(text.count, b"\r\n")) - limits.MAX_HEADING_ROWS, 1)
    lines = _lines(text)
    limits.check_shape(len(lines), 1)
    parts = [[*line.decode().split(None, 1), ""][:2] for line in lines.values()]
    cells, numbers = table_of(zip(*parts, strict=True)), np.array(list(lines))
    matrix, _ = parse_libsvm(text)
    return Grid(cells, ["label", "features"], numbers, {"format": "LIBSVM"}, matrix=matrix)


def parse_libsvm(text: bytes) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Return the features and the labels. Column ``j`` is the file's index ``j``."""
    from sklearn.datasets import load_svmlight_file  # Slow to import, and rarely needed.

    lines = _lines(text)
    try:
        matrix, y = load_svmlight_file(io.BytesIO(b"\n".join(lines.values())), zero_based=True)
    except (ValueError, OverflowError) as error:
        _refuse_first_fault(lines)
        raise files.reader_failed("scikit-learn", error) from error
    if matrix.shape[1] - 1 > limits.MAX_SPARSE_COLUMNS or not (abs(matrix.data) < _LARGEST).all():
        _refuse_first_fault(lines)
    return sparse.csr_matrix(as_matrix(matrix)), y


def different_starts(training: sparse.csr_matrix, test: sparse.csr_matrix) -> tuple[Note, ...]:
    """Warn if only one file uses index 0, unless that feature is so rare that it may be chance."""
    shares = [np.count_nonzero(m.indices == 0) / m.shape[0] for m in (training, test)]
    without = test if shares[0] else training
    if all(shares) or max(shares) * without.shape[0] < 2:
        return ()
    theirs, ours = (0 if share else 1 for share in shares)
    text = f"The training file counts its features from {theirs} and this one from {ours}"
    return (Note(f"{text}, so each may be shifted by one. Write both the same way.", warning=True),)


def _refuse_first_fault(lines: dict[int, bytes]) -> None:
    most = limits.MAX_SPARSE_COLUMNS
    for number, line in lines.items():
        token, *pairs = _content(line).decode().split()
        needed, last = "a single numeric label, such as 1 or 0", -1
        try:
            float(token)
            needed = f"index:value pairs, with finite values and rising indices up to {most:,}"
            for token in (pair for pair in pairs if not pair.startswith("qid:")):
                index, value = token.split(":")
                if not (last < int(index) <= most and abs(float(value)) < _LARGEST):
                    raise ValueError(token)
                last = int(index)
        except ValueError:
            fault = f"Row {number:,} has {quote(token)} where LIBSVM format needs {needed}."
            raise InputError(f"{fault} Correct it.") from None
