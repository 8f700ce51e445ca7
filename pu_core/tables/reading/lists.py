"""Cells that hold a list: several answers, as in "Email;Billing", or a vector of numbers."""

import pyarrow as pa
import pyarrow.compute as pc

_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_NUMBERS = rf"^{_NUMBER}([,;|\s]+{_NUMBER})+$"
_EDGES = " \t\r\n[]{}'\""


def answers_in(cells: pa.Array) -> pa.ListArray:
    """Split each cell into its answers."""
    return pc.split_pattern_regex(pc.utf8_trim(cells, _EDGES), r"""['"]?\s*[,;|\n][,;|\s]*['"]?""")


def numbers_in(cells: pa.Array) -> pa.ListArray:
    """Split each cell into its numbers. A cell that is no list of numbers gives null."""
    cells = pc.utf8_trim(cells, _EDGES + "()")
    cells = pc.if_else(pc.match_substring_regex(cells, _NUMBERS), cells, None)
    return pc.split_pattern_regex(cells, r"[,;|\s]+").cast(pa.list_(pa.float64()))


def vector_length(cells: pa.Array) -> int:
    """How many numbers each cell holds, if nearly all hold equally many, or else 0."""
    cells = cells.drop_null()[:100]
    # Without brackets or decimals, "020 7946 0958" is no vector, and "1;3" is a pair of answers.
    marked = cells.filter(pc.match_substring_regex(cells, r"[\])]$|\.|([,;|].*){3}"))
    lengths = pc.list_value_length(numbers_in(marked)).drop_null().to_pylist()
    return lengths[0] if len(lengths) > 0.9 * len(cells) and len(set(lengths)) == 1 else 0


def are_lists(distinct: pa.Array) -> bool:
    """Whether a column's distinct cells are vectors, or combine a smaller number of answers."""
    cells = distinct[:300]
    if len(cells) < 4 or pc.match_substring_regex(cells, r"[,;|\n]|\d \s*-?\d").true_count < 2:
        return False
    rows = answers_in(cells).to_pylist()
    answers = {answer for row in rows for answer in row}
    # In "Leeds, UK" and "Smith, Ann" each part keeps its place.
    last = {row[-1] for row in rows if row[1:]}
    move_about = sum(row[0] in last for row in rows) > len(rows) / 10
    are_sentences = sum(answer.endswith((".", "!", "?")) for answer in answers) > len(answers) / 4
    combined = move_about and len(answers) < len(rows) and not are_sentences
    return combined or vector_length(cells) > 0
